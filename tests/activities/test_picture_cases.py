"""A teacher's lesson with cases of its own, and no solution."""

import pytest

from wator.activities.activity import find_answer
from wator.activities.checking import check_file
from wator.errors import UserError

from .solutions import STARTS_LIFE, source

LESSON = 'format = 1\nfish_files = ["starter.py"]\nhide = ["DarterFish"]\nmoves_only = true\n'
CASES = """
[[case]]
name = "turns at a rock"
before = "Hermit> #"
after = ["Hermit^ #", "Hermitv #"]
chances = [0.75, 0.25]

[[case]]
name = "breeds and starves"
age = 7
hunger = 6
before = "Hermit> . | # #"
after = "Hermit> . | # #"
"""
HERMIT = """
def act(self):
    if self.is_empty(self.ahead()):
        self.move(self.ahead())
    else:
        self.maybe_turn(0.75, 0.25)
"""


@pytest.fixture
def check(tmp_path):
    def check(cases, body=HERMIT):
        (tmp_path / "starter.py").write_text(source("Shark", "pass").replace("Mine", "Hermit"))
        (tmp_path / "lesson.toml").write_text(LESSON + cases)
        (tmp_path / "mine.py").write_text(source("Shark", body))
        return check_file(tmp_path / "mine.py", find_answer(str(tmp_path / "lesson.toml")))

    return check


def test_a_fish_that_gives_each_picture_passes(check):
    assert check(CASES).score == 1


def test_a_cases_age_and_hunger_hold_for_a_fish_that_starts_them_at_0(check):
    assert check(CASES, STARTS_LIFE + HERMIT).result == "pass"


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (HERMIT.replace("0.75, 0.25", "0.5, 0.5"), "of the time, not"),
        (HERMIT.replace("0.75, 0.25", "1, 0"), "never ends up"),
        ("starvation = 8" + HERMIT, '"breeds and starves"'),
    ],
)
def test_each_case_is_a_share_of_the_score(check, body, told):
    verdict = check(CASES, body)
    assert (verdict.result, verdict.score) == ("fail", 0.5)
    assert told in verdict.pictures


def test_a_hidden_species_is_no_answer_for_another_fish(check):
    with pytest.raises(UserError, match="nothing to check against"):
        check("")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("Hermitv #", "Hermitv", "one size"),
        ("Hermitv", "Hermtv", "turns at a rock"),
        (", 0.25", "", "chances"),
    ],
)
def test_a_faulty_case_is_the_lessons_fault(check, old, new, told):
    with pytest.raises(UserError, match=told):
        check(CASES.replace(old, new))
