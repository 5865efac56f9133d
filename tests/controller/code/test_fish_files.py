"""A student's species in the window."""

import pygame
import pytest

from wator import Tuna
from wator.controller.notices import UNTIL_CLICKED
from wator.model.fish.registry import registry
from wator.model.species import all_species, find_species, load_species

SWIMMER = '''
from wator import BasicFish

class Swimmer(BasicFish):
    """Goes <b>straight</b> on."""

    def act(self):
        {act}
'''


def write_swimmer(folder, act="self.move(self.ahead())"):
    path = folder / "swimmer.py"
    path.write_text(SWIMMER.format(act=act))
    return path


def swimmer_in_tank(tank, folder, **rule):
    tank.click("Load fish")
    tank.answer_with(write_swimmer(folder, **rule))
    tank.click_cell(5, 5)


def cells(player):
    return [(fish.row, fish.col) for fish in player.ocean()]


def test_a_dropped_py_file_runs_only_after_a_yes(tank, tmp_path):
    tank.drop(write_swimmer(tmp_path))
    tank.key(pygame.K_ESCAPE)
    assert "Swimmer" not in [species.__name__ for species in all_species()]
    tank.drop(tmp_path / "swimmer.py")
    tank.click("Load it")
    assert tank.game.brush.paint is find_species("Swimmer")


def test_saving_the_file_reloads_it_into_the_living_ocean(tank, tmp_path):
    swimmer_in_tank(tank, tmp_path)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 6)]
    write_swimmer(tmp_path, "self.move(self.behind())")
    tank.until(lambda: "Reloaded Swimmer" in tank.notices)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 5)]
    tank.key(pygame.K_LEFT)
    assert cells(tank) == [(5, 6)]


def test_a_rule_that_is_mended_after_stepping_back_decides_the_next_step(tank, tmp_path):
    swimmer_in_tank(tank, tmp_path)
    tank.key(pygame.K_RIGHT, times=2)
    tank.key(pygame.K_LEFT)
    write_swimmer(tmp_path, "self.move(self.behind())")
    tank.until(lambda: "Reloaded Swimmer" in tank.notices)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 5)]


def test_loading_a_species_that_is_not_in_the_ocean_keeps_the_future(player, tmp_path):
    player.key(pygame.K_RIGHT, times=3)
    player.key(pygame.K_LEFT, times=2)
    player.click("Load fish")
    player.answer_with(write_swimmer(tmp_path))
    assert player.simulation.history.last == 3


def restarted_without_swimmer(open_game, folder):
    swimmer_in_tank(open_game(), folder)
    open_game()
    del registry["Swimmer"]
    return open_game(remembers=False)


def test_bringing_back_an_ocean_offers_to_load_its_fish_and_runs_nothing_unasked(
    open_game, tmp_path
):
    player = restarted_without_swimmer(open_game, tmp_path)
    offer = player.game.notices.places[0].button.center
    player.drag(offer)
    assert str(tmp_path / "swimmer.py") in player.game.dialogs.top.words
    player.click("Cancel")
    assert "Swimmer" not in registry
    player.drag(offer)
    player.click("Load it")
    assert type(player.ocean()[5, 5]) is find_species("Swimmer")
    assert "last ocean" not in player.notices


@pytest.mark.parametrize("fish_list", [None, "", "[1]", '{"Swimmer": 1}'])
def test_the_last_ocean_stays_on_offer_while_its_species_is_loaded_by_hand(
    open_game, tmp_path, fish_list
):
    player = restarted_without_swimmer(open_game, tmp_path)
    (tmp_path / "swimmer.py").rename(tmp_path / "moved.py")
    if fish_list is not None:
        player.game.autosave.kept()[-1].with_suffix(".json").write_text(fish_list)
    player.drag(player.game.notices.places[0].button.center)
    assert "load that file first" in player.notices
    offer = player.game.notices.places[0]
    assert offer.notice.until == UNTIL_CLICKED
    player.click("Load fish")
    player.answer_with("moved.py")
    player.drag(offer.button.center)
    assert type(player.ocean()[5, 5]).__name__ == "Swimmer"
    assert "last ocean" not in player.notices


@pytest.mark.parametrize("ending", ["raise TimeoutError", "pass"])
def test_the_newest_load_wins_however_an_older_one_ends(tank, tmp_path, ending):
    path = write_swimmer(tmp_path, "pass")
    waits = "import os\nopen('began', 'w').close()\nwhile not os.path.exists('end'): pass\n"
    path.write_text(f"{path.read_text()}\n{waits}{ending}")
    tank.game.fish_files.load_own(path)
    tank.until((tmp_path / "began").exists)
    write_swimmer(tmp_path)
    tank.until(lambda: "Reloaded Swimmer" in tank.notices)
    mended = find_species("Swimmer")
    (tmp_path / "end").touch()
    tank.settle()
    assert find_species("Swimmer") is mended
    assert "line" not in tank.notices
    tank.choose("Swimmer")
    tank.click_cell(5, 5)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 6)]


@pytest.mark.parametrize("saves_both", [False, True])
def test_saving_a_helper_reloads_the_file_that_imports_it(tank, tmp_path, saves_both):
    helper, path = tmp_path / "helper.py", write_swimmer(tmp_path, "self.move(helper.goal(self))")
    helper.write_text("def goal(fish): return fish.ahead(")
    path.write_text(f"import helper\n{path.read_text()}")
    tank.click("Load fish")
    tank.answer_with(path)
    assert "helper.py, line 1" in tank.notices
    helper.write_text("def goal(fish): return fish.ahead()")
    tank.until(lambda: "Reloaded" in tank.notices)
    tank.choose("Swimmer")
    tank.click_cell(5, 5)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 6)]
    old = find_species("Swimmer")
    helper.write_text("def goal(fish): return fish.behind()")
    if saves_both:
        path.write_text(f"{path.read_text()}\n")
    tank.until(lambda: find_species("Swimmer") is not old)
    tank.key(pygame.K_RIGHT)
    assert cells(tank) == [(5, 5)]


def test_a_mistake_in_the_file_shows_its_line_until_it_is_mended(open_game, tmp_path):
    path = write_swimmer(tmp_path)
    load_species(path)
    player = open_game(fish_files=[path], **{"species.Swimmer.count": 3})
    before = player.ocean()
    write_swimmer(tmp_path, "self.move(")
    player.until(lambda: "swimmer.py, line 8" in player.notices)
    assert player.ocean() == before
    write_swimmer(tmp_path, "pass")
    player.until(lambda: "Reloaded" in player.notices)
    assert "line 8" not in player.notices


def test_a_class_is_not_offered_until_its_file_has_run_and_passed(tank, tmp_path):
    lines = ["import time, wator", "class Tuna(wator.Tuna): color = 'no color'", "time.sleep(0.3)"]
    (tmp_path / "slow.py").write_text("\n".join(lines))
    tank.click("Load fish")
    tank.answer_with("slow.py")
    assert "slow.py, line 2" in tank.notices
    assert tank.game.brush.paint is Tuna


def test_new_still_works_after_a_reloaded_class_has_lost_a_setting(tank, tmp_path):
    swimmer_in_tank(tank, tmp_path)
    tank.fill("species.Swimmer.death_chance", "0.5")
    tank.fill("species.Swimmer.count", "4")
    tank.click("New")
    (tmp_path / "swimmer.py").write_text("from wator import Tuna\nclass Swimmer(Tuna): pass")
    tank.until(lambda: "Reloaded" in tank.notices)
    tank.key(pygame.K_RIGHT)
    tank.click("New")
    assert (tank.frame.steps, tank.frame.population) == (0, 4)


def test_an_exception_in_a_compiled_turn_stops_the_ocean_and_keeps_it(open_game, tmp_path):
    tank = open_game(plain=False, **{"species.Tuna.count": 0, "species.Shark.count": 0})
    swimmer_in_tank(
        tank, tmp_path, act="self.move(self.ahead() if 1 // (3 - self.age) < 5 else self.location)"
    )
    tank.type("+" * 20)
    tank.key(pygame.K_SPACE)
    tank.until(lambda: not tank.simulation.running)
    assert "swimmer.py, line 8" in tank.notices
    assert (tank.frame.steps, cells(tank)) == (2, [(5, 7)])
    assert tank.simulation.history.last == 2


def test_the_window_answers_and_closes_during_an_endless_loop(tank, tmp_path):
    swimmer_in_tank(tank, tmp_path, act="while True: pass")
    tank.key(pygame.K_SPACE)
    tank.key(pygame.K_g)
    assert tank.game.views.view.grid
    tank.until(lambda: "forever" in tank.notices)
    assert cells(tank) == [(5, 5)]
    tank.post(pygame.QUIT)
    tank.settle()
    assert not tank.game.is_open


def test_the_palette_scrolls_to_every_species(tank, tmp_path):
    lines = [f"class Kind{number:02}(Tuna): pass" for number in range(30)]
    (tmp_path / "many.py").write_text("\n".join(["from wator import Tuna", *lines]))
    tank.click("Load fish")
    tank.answer_with("many.py")
    palette, seen = tank.find("Palette"), set()
    assert find_species("Kind29") in dict(palette.places())
    tank.wheel(palette.rect.center, 50)
    for _ in range(5):
        seen |= dict(palette.places()).keys()
        tank.wheel(palette.rect.center, -5)
    assert seen == set(all_species())


def test_stepping_back_takes_back_what_the_fish_share_even_while_one_is_followed(tank, tmp_path):
    rule = """self.move(self.next_location())

    looks = 0

    def find_move_locs(self):
        Swimmer.looks += 1
        return [self.ahead() if Swimmer.looks % 3 else self.left()]"""
    swimmer_in_tank(tank, tmp_path, act=rule)
    tank.click("Follow")
    tank.click_cell(5, 5)
    assert tank.frame.followed
    seen = []
    for _ in range(8):
        seen.append(cells(tank))
        tank.key(pygame.K_RIGHT)
    for before in reversed(seen):
        tank.key(pygame.K_LEFT)
        assert cells(tank) == before
