"""Lessons, as a player meets them."""

from wator import DarterFish, TurningDarter
from wator.activities.activity import built_in_lessons

from ..test_looks import assert_tidy

DARTER = """from wator import BasicFish
class MyDarterFish(BasicFish):
    def act(self):
        if not self.is_empty(self.ahead()):
            self.reverse()
        else:
            self.move(self.ahead(2 if self.is_empty(self.ahead(2)) else 1))
"""
OWN = "from wator import BasicFish\nclass CircleFish(BasicFish):\n    pass\n"


def open_lesson(player, name):
    places = {lesson.name: rect for lesson, rect in player.find("Lessons").places()}
    player.drag(places[name].center)


def living(player):
    return [species.__name__ for species, count in player.frame.counts.items() if count]


def palette(player):
    return [species for species, _ in player.find("Palette").places()]


def test_a_lesson_is_failed_mended_passed_and_remembered(open_game, tmp_path):
    player = open_game()
    open_lesson(player, "DarterFish")
    player.until(lambda: living(player) == ["MyDarterFish"])
    player.click("Check")
    player.click("Load case")
    assert player.ocean().to_text().split() == ["MyDarterFish>", ".", "."]
    player.until(lambda: player.game.why.line)
    assert player.game.why.turn.explanation.start == (0, 0)
    player.game.coding.shown.code.replace_all(DARTER)
    player.click("Check")
    assert (tmp_path / "my_darter_fish.py").read_text() == DARTER
    player.click("Next lesson")
    player.until(lambda: living(player) == ["MyTurningDarter"])
    player = open_game()
    assert [each.name for each in built_in_lessons() if player.game.progress.has_passed(each)] == [
        "DarterFish"
    ]
    open_lesson(player, "DarterFish")
    assert player.game.coding.shown.code.text == DARTER


def test_the_answer_is_hidden_only_while_its_lesson_is_open(player):
    open_lesson(player, "TurningDarter")
    assert TurningDarter not in palette(player) and DarterFish in palette(player)
    player.game.coding.show_species(DarterFish)
    text = player.game.coding.shown.code.text
    assert "class DarterFish" in text and "maybe_turn" not in text
    player.click("Close lesson")
    assert TurningDarter in palette(player)


def test_the_lessons_fit_the_smallest_window(open_game):
    player = open_game(window=(680, 640))
    for lesson in built_in_lessons():
        player.game.loader.open(lesson)
        player.settle()
        for tab in ("Code", "Class"):
            player.click(tab)
            assert_tidy(player.game)


def test_a_teachers_lesson_asks_first_and_never_swims_the_answer(player, tmp_path):
    mine, scenario = tmp_path / "mine.py", tmp_path / "own.toml"
    mine.write_text(OWN.replace("pass", "oops("))
    keys = 'fish_files = ["mine.py"]\nhide = ["CircleFish"]\ninstructions = "Go <b>round</b>."'
    scenario.write_text(f"format = 1\n{keys}\nspecies.CircleFish.count = 3")
    player.drop(scenario)
    assert player.game.fish_files.paths == []
    player.click("Load it")
    assert living(player) == [] and "my_circle_fish.py, line 3" in player.notices
    assert player.find("Instructions").columns[0][0].lines == ("Go <b>round</b>.",)
    (tmp_path / "my_circle_fish.py").write_text(OWN)
    player.until(lambda: "has changed" in player.notices)
    player.take_offer("It is mine")
    player.until(lambda: living(player) == ["CircleFish"])
    assert "oops(" in mine.read_text()
    assert player.ocean().species[0].__module__.startswith("wator_species")


def test_a_scenario_with_fish_files_asks_and_then_opens(player, tmp_path):
    (tmp_path / "mine.py").write_text(DARTER)
    (tmp_path / "own.toml").write_text(
        'format = 1\nfish_files = ["mine.py"]\nspecies.MyDarterFish.count = 3'
    )
    player.drop(tmp_path / "own.toml")
    player.click("Load it")
    assert living(player) == ["MyDarterFish"] and player.game.lessons.lesson is None
