"""Why, in the window: reading a turn, stops in the margin, and a turn that fails."""

import pygame
import pytest

from wator import Ocean, Shark, Tuna, load_species
from wator.view.passes.why import place_of_why_button

SHY = """from wator import *
class Shy(BasicFish):
    def find_move_locs(self):
        for there in self.neighbors():
            if self.is_shark(there):
                print("help")
                return [self.behind()]
        return [self.ahead()]

class Still(Shark):
    starvation = None
    def act(self):
        pass
"""
LANE = ". . . . . . .\nF> . . . S^ . .\n. . . . . . ."


@pytest.fixture
def swim(open_game, tmp_path):
    def swim(text=SHY, picture=LANE):
        path = tmp_path / "shy.py"
        path.write_text(text)
        shy, still = load_species(path)
        legend = {"F": shy, "S": still, "T": Tuna, "B": Shark}
        ocean = Ocean.from_text(picture, legend=legend, order="reading", plain=True, seed=1)
        return open_game(ocean=ocean, fish_files=[path])

    return swim


def wait_for_turn(player, step):
    why = player.game.why
    player.until(lambda: why.line and why.line.grid.steps == step)
    player.settle()
    return why


def ask_why(player, row, col):
    player.move(player.pixel_of(row, col))
    player.key(pygame.K_y)
    return wait_for_turn(player, player.frame.steps)


def click_margin(player, number):
    editor = player.find("Editor")
    player.drag((editor.rect.left + 8, editor.place_of(number - 1, 0).centery))


def test_y_opens_at_the_students_line_and_the_arrows_step_through_lines_not_time(swim):
    player = swim()
    why = ask_why(player, 1, 0)
    assert (why.line.number, why.line.result) == (4, "north (on its left)")
    player.key(pygame.K_RIGHT)
    assert (why.line.number, why.line.result) == (5, "False")
    assert player.game.views.view.line_marks.looked_at == ((0, 0),)
    player.key(pygame.K_LEFT, times=2)
    assert why.line.method == "Fish.next_location" and player.frame.steps == 0
    player.key(pygame.K_ESCAPE)
    assert player.game.views.view.line_marks is None
    player.key(pygame.K_RIGHT)
    assert player.frame.steps == 1


def test_it_keeps_up_with_a_step_and_a_rewind_and_prints_nothing(swim):
    player = swim(picture="F> . S^ . . .\n. . . . . .")
    ask_why(player, 0, 0)
    player.click("Step")
    assert wait_for_turn(player, 1).turn.explanation.outcome == "It swims west."
    player.click("Back")
    assert wait_for_turn(player, 0).turn.explanation.outcome == "It swims east."
    printout = player.simulation.printout
    assert not printout.followed.read() and not printout.others.read()


def test_the_ocean_is_shown_as_the_fish_finds_it_and_a_click_picks_a_fish_there(swim):
    player = swim(picture="F> . . . . .\n. . . . . .\nF> . . . . .")
    why = ask_why(player, 2, 0)
    assert player.game.views.view.line_marks.frame.kinds[0].nonzero()[0].tolist() == [1]
    player.click_cell(0, 1)
    player.until(lambda: why.turn.explanation.start == (0, 0))
    assert player.frame.population == 2


def test_a_stop_halts_the_ocean_before_the_step_that_runs_its_line(swim):
    player = swim()
    player.click("Code")
    click_margin(player, 7)
    player.click("Start")
    why = wait_for_turn(player, 3)
    assert (why.line.number, player.frame.followed.cell) == (7, (1, 3))
    assert not player.simulation.running
    player.click("Back")
    wait_for_turn(player, 2)
    player.click("Start")
    wait_for_turn(player, 3)
    player.click("Start")
    wait_for_turn(player, 8)  # from the other side
    click_margin(player, 7)
    player.click("Start")
    player.until(lambda: player.frame.steps > 20)


def test_a_failed_turn_opens_at_its_line_with_one_click_and_edit_goes_there(swim):
    player = swim(SHY.replace('print("help")', "self.behind(1, 2)"))
    player.click("Start")
    player.until(lambda: "line 6" in player.notices)
    player.take_offer("Why")
    why = wait_for_turn(player, 3)
    assert why.line.has_failed and why.line.number == 6
    player.click("Edit")
    assert player.game.coding.shown.code.document.cursor_position_row == 5


def test_the_button_on_the_ocean_explains_a_built_in_that_is_followed(swim):
    player = swim(picture="T> . .\n. . .")
    player.move(player.pixel_of(0, 0))
    player.key(pygame.K_t)
    player.drag(place_of_why_button(player.camera).center)
    assert wait_for_turn(player, 0).line.method == "Tuna.ok_to_move"


def test_a_species_that_a_lesson_hides_is_not_explained(swim):
    player = swim(picture="T> . .\n. . .")
    player.game.coding.hides = lambda species: species is Tuna
    player.move(player.pixel_of(0, 0))
    player.key(pygame.K_y)
    player.until(lambda: "Tuna is hidden" in player.game.why.message)
    assert not player.game.why.lines


def test_a_fish_whose_turn_fails_earlier_is_shown_in_its_place(swim):
    player = swim(SHY.replace('print("help")', "1 / 0"), "F> S^ . .\n. . . .\n. . T^ .")
    why = ask_why(player, 2, 2)
    assert why.turn.explanation.start == (0, 0) and why.line.has_failed
