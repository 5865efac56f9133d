"""A failed check opens on a turn in which the fish really goes wrong."""

from wator import load_species
from wator.activities.activity import built_in_lessons
from wator.activities.checking import check_files
from wator.activities.wrong_turn import before_wrong_turn

RARELY_WRONG = """
from wator import BasicFish
class Mine(BasicFish):
    def act(self):
        if self.chance(0.1):
            self.turn_left()
        elif not self.is_empty(self.ahead()):
            self.reverse()
        else:
            self.move(self.ahead(2) if self.is_empty(self.ahead(2)) else self.ahead())
"""


def test_a_fish_that_is_wrong_one_time_in_ten_is_shown_being_wrong(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(RARELY_WRONG)
    load_species(path)
    lesson = next(each for each in built_in_lessons() if each.name == "DarterFish")
    difference = next(check_files([path], lesson.answer)).difference
    ocean, cell = before_wrong_turn(difference, difference.settings("Mine"))
    assert "self.turn_left()" in [line.text for line in ocean.explain(*cell)]
