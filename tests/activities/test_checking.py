import re

import pytest

from wator import load_species
from wator.activities.activity import built_in_lessons, mark
from wator.activities.answer import Answer
from wator.activities.checking import check_file
from wator.files import read_settings
from wator.files.starter import copy_of
from wator.model.species import find_species

from .solutions import DARTER, RIGHT, SLOW, WRONG, changed, source


@pytest.fixture
def check(tmp_path):
    def check(answer, parent, body):
        (tmp_path / "mine.py").write_text(source(parent, body))
        return check_file(tmp_path / "mine.py", Answer(answer))

    return check


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_passes(check, name):
    assert check(*RIGHT[name]).result == "pass"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_solution_fails(check, name):
    verdict = check(*WRONG[name])
    assert verdict.result == "fail", verdict.detail
    assert bool(verdict.difference) != ("answer" in name or "extends" in name)


def test_a_failure_shows_the_smallest_case(check):
    found = check(*WRONG["darter_jumps_only_fish"]).difference
    pictures = [found.before, *found.expected, *found.got]
    assert ["".join(row) for (row,) in pictures] == [">T.", "<T.", ".T>"]


def test_a_failure_shows_the_chances(check):
    text = check(*WRONG["turning_twice_as_often"]).difference.as_text()
    assert "80% of the time, not 90%" in text


def test_a_failure_says_about_where_it_was_sampled(check):
    verdict = check(*changed(SLOW, "self.chance(0.2)", "self.random() + self.random() < 1"))
    assert re.search(r"about \d\d% of the time, not [28]0%", verdict.detail)


def test_a_case_becomes_an_ocean_that_goes_wrong_in_the_same_way(check, tmp_path):
    found = check(*WRONG["darter_jumps"]).difference
    load_species(tmp_path / "mine.py")
    ocean = found.settings("Mine").changed({"plain": True}).build()
    assert ocean.to_text().split() == ["Mine>", "#", "."]
    ocean.step()
    assert ocean.to_text().split() == [".", "#", "Mine>"]


def test_a_mistake_in_a_turn_gives_its_line_and_its_case(check):
    verdict = check(*changed(DARTER, "self.reverse()", "self.revrese()"))
    assert verdict.result == "error"
    assert verdict.detail.startswith("mine.py, line 8: ")
    assert len(verdict.difference.before[0]) == 1


@pytest.mark.parametrize("lesson", built_in_lessons(), ids=lambda lesson: lesson.name)
def test_a_starter_swims_in_its_tank_but_does_not_pass(lesson):
    load_species(lesson.fish_files[-1])
    ocean = read_settings(lesson.path).changed({"plain": True}).build()
    ocean.step(20)
    assert ocean.count(find_species(f"My{lesson.name}"))
    assert check_file(lesson.fish_files[-1], lesson.answer).result == "fail"


def test_the_first_lesson_passes_once_the_method_is_split(tmp_path):
    lesson, path = built_in_lessons()[0], tmp_path / "split.py"
    pick = "return cells\n\n    def next_location(self):\n        cells = self.find_move_locs()"
    text = lesson.starter().replace("next_location", "find_move_locs")
    path.write_text(text.replace("# The second job: pick one.", pick))
    assert check_file(path, lesson.answer).result == "pass"


def test_a_teachers_shark_is_compared_by_what_it_eats(tmp_path):
    solution, mine = tmp_path / "solution.py", tmp_path / "mine.py"
    solution.write_text(copy_of("Hunter", find_species("DewdneyShark")))
    assert check_file(solution, Answer(solution)).result == "pass"
    mine.write_text(solution.read_text().replace("self.prey_neighbors() or ", ""))
    assert "eats a tuna" in check_file(mine, Answer(solution)).detail
    mine.write_text("import solution\nclass Mine(solution.Hunter): pass\n")
    assert check_file(mine, Answer(solution)).result == "fail"


def test_a_file_is_marked_against_a_lesson_by_its_name(tmp_path):
    (tmp_path / "right.py").write_text(source(*DARTER[1:]))
    (tmp_path / "wrong.py").write_text(source(*WRONG["darter_jumps"][1:]))
    assert mark(tmp_path / "right.py", "darterfish").score == 1
    wrong = mark(tmp_path / "wrong.py", "darterfish")
    assert wrong.score < 1
    assert "Expected:" in wrong.pictures
