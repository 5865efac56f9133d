import re

import pytest

from wator import load_species
from wator.activities.activity import built_in_lessons, find_answer
from wator.activities.answer import Answer
from wator.activities.checking import check_file, work_out
from wator.activities.gradebook import lessons_named
from wator.errors import UserError
from wator.files import read_settings
from wator.files.starter import copy_of
from wator.model.species import find_species

from .solutions import DARTER, RIGHT, SHARK, SLOW, SPLIT, WRONG, changed, source, worked_out


@pytest.fixture
def check(tmp_path):
    def check(answer, parent, body):
        (tmp_path / "mine.py").write_text(source(parent, body))
        return check_file(tmp_path / "mine.py", find_answer(answer), worked_out(answer))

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
def test_a_starter_swims_in_its_tank_but_earns_nothing(lesson):
    load_species(lesson.fish_files[-1])
    ocean = read_settings(lesson.path).changed({"plain": True}).build()
    ocean.step(20)
    assert ocean.count(find_species(f"My{lesson.name}"))
    verdict = check_file(lesson.fish_files[-1], lesson.answer, worked_out(lesson.name))
    assert (verdict.result, verdict.score) == ("fail", 0)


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
    (lesson,) = lessons_named(["darterfish"])
    right, wrong = lesson.check([tmp_path / "right.py", tmp_path / "wrong.py"])
    assert right.score == 1
    assert wrong.score < 1
    assert "Expected:" in wrong.pictures


@pytest.mark.parametrize(("limit", "result"), [(0.4**0.5, "pass"), (0.44**0.5, "fail")])
def test_sampling_tells_20_percent_from_22_and_says_so(check, limit, result):
    verdict = check(*changed(SLOW, "self.chance(0.2)", f"self.random() + self.random() < {limit}"))
    assert verdict.result == result
    assert "sampled" in verdict.detail


def test_a_score_is_the_share_of_groups_that_the_starter_would_fail(check):
    assert check(*WRONG["shark_never_starves"]).score == 4 / 5
    assert check("TwinFish", "Tuna", "pass").score == 0


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("twins_keep_their_age", "After step 1, its age is 10, and should be 0."),
        ("shark_is_fed_by_water", "its hunger is"),
        ("shark_eats_and_stays", "when the right one goes 1 north, eats a tuna"),
        ("shark_dies_before_it_breeds", "leaves a newborn 0% of the time"),
        ("handed_always_inherits", "your fish's offspring"),
    ],
)
def test_a_failure_names_the_real_fault(check, name, fault):
    assert fault in check(*WRONG[name]).detail


def test_a_starvation_that_no_method_reads_is_told_how_to_take_effect(check):
    verdict = check(*changed(RIGHT["shark_from_the_starter"], "self.starvation", "7"))
    assert "use self.starvation in a method" in verdict.detail


def test_a_starter_that_does_not_load_leaves_the_lesson_usable(tmp_path):
    starter, mine = tmp_path / "starter.py", tmp_path / "mine.py"
    starter.write_text(source("BasicFish", "def act(self):"))
    mine.write_text(source(*DARTER[1:]))
    assert check_file(mine, Answer("DarterFish", starter=starter)).result == "pass"


def test_a_wrong_gestation_is_named(check):
    assert "gestation is 9, and should be 8" in check(*changed(SHARK, "= 8", "= 9")).detail


@pytest.mark.parametrize(
    ("finding", "picking", "fault"),
    [
        ("[]", "self.find_move_locs() or CELLS", "wrong list"),
        ("[self.choose_or(CELLS, self.location)]", "self.find_move_locs()", "wrong list"),
        ("CELLS", "self.find_move_locs() and CELLS", "ignores"),
    ],
)
def test_a_method_that_must_be_used_must_do_its_job(check, finding, picking, fault):
    cells = "[there for there in self.empty_neighbors() if there != self.behind()]"
    mine = changed(SPLIT, cells, finding.replace("CELLS", cells))
    mine = changed(mine, "self.find_move_locs(),", picking.replace("CELLS", cells) + ",")
    verdict = check(*mine)
    assert verdict.result == "fail"
    assert fault in verdict.detail


def test_a_memory_in_a_class_variable_is_named_as_shared(check):
    answer, parent, body = RIGHT["wider_by_words"]
    body = 'phase = "ahead"\n' + body[body.index("def act") :].replace("self.phase", "Mine.phase")
    assert "All your fish share this: Mine.phase" in check(answer, parent, body).detail


def teachers(tmp_path, body):
    path = tmp_path / "solution.py"
    path.write_text("total = 0\n" + source("BasicFish", body).replace("Mine", "Right"))
    return Answer(path)


@pytest.mark.parametrize(
    "line",
    [
        "if self.is_kin(self.left()): self.direction = self.direction_of(self.left())",
        "if self.age < self.gestation: return",
        "if self.is_shark(self.ahead(6)): return",
        "if self.lifetime > 60: self.die()",
        "if self.row == 20: return",
        "if self.is_rock(self.ahead()): return self.jump()",
        "self.remove_rock(self.behind())",
        "self.color = 'red' if self.is_shark(self.ahead()) else 'blue'",
        "if self.holds(self.ahead(), DarterFish): self.become(DarterFish)",
    ],
)
def test_whatever_an_answer_does_an_empty_class_fails_and_a_copy_passes(tmp_path, line):
    body = f"def act(self):\n    {line}\n    super().act()"
    answer = teachers(tmp_path, body)
    known = work_out(answer)
    for mine, result in (("pass", "fail"), (body, "pass")):
        (tmp_path / "mine.py").write_text(source("BasicFish", mine))
        assert check_file(tmp_path / "mine.py", answer, known).result == result


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("if self.lifetime > 5000: self.die()", "no case reaches all of solution.py, line 9"),
        ("self.meals += 1", "meals never shows"),
        ("global total; total += 1", "all its fish share"),
        ("if self.random() < self.random(): return", "exactly"),
        ("if self.is_fish(self.ahead()): self.fish_at(self.ahead()).age = 0", "another fish's age"),
        ("print('hello')", "an empty class would pass"),
    ],
)
def test_an_answer_that_cannot_be_compared_is_refused(tmp_path, line, reason):
    answer = teachers(tmp_path, f"meals = 0\ndef act(self):\n    {line}\n    super().act()")
    with pytest.raises(UserError, match=reason):
        work_out(answer)
