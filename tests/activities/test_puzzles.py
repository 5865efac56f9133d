import ast
import keyword
import re

import pytest

from wator import Fish
from wator.activities.activity import SOLUTION, Activity, built_in_puzzles, find_lesson
from wator.activities.goals import rules_for
from wator.activities.puzzles import judge, length_of
from wator.errors import UserError
from wator.model.fish.registry import known_classes
from wator.model.species import load_species, read_species

PUZZLES = built_in_puzzles()
each_puzzle = pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
CLASS_LINE = re.compile(r"^class (\w+)\((\w+)\)", re.MULTILINE)
IN_EVERY_STARTER = {"from", "import", "class", "def", "act", "pass", "color"}

RANDOM_WALK = """
from wator import {parent}

class {name}({parent}):
    def act(self):
        ways = [there for there in self.neighbors() if self.ok_to_move(there)]
        self.move(self.choose_or(ways, self.location))
"""

OWN = """
format = 1
fish_files = ["starter.py"]
wrap = false
legend = {{ F = "Own" }}
species.Own.gestation = "never"

[goal]
write = true
steps = 5
par = {{ steps = 5, length = 2 }}
{goal}

[[oceans]]
picture = "{shown}"

[[oceans]]
hidden = true
picture = "{hidden}"
"""
AHEAD = "self.move(self.ahead())"


def solution_of(puzzle):
    return puzzle.path.with_name(SOLUTION)


def saved(folder, text):
    path = folder / "mine.py"
    path.write_text(text)
    return path


@pytest.fixture
def judged(tmp_path):
    """Judges one line of `act` in a teacher's puzzle."""

    def judged(line, goal="on_pearls.Own = 1", shown="F> . *", hidden="F> . . *", **parts):
        starter = (
            "from wator import *\n{top}\nclass {name}({parent}):\n  def act(self):\n    {line}\n"
        )
        usual = {"top": "", "name": "Own", "parent": "Tuna"}
        (tmp_path / "starter.py").write_text(starter.format(line="pass", **usual))
        path = tmp_path / "puzzle.toml"
        path.write_text(OWN.format(goal=goal, shown=shown, hidden=hidden))
        text = starter.format(line=line, **usual | parts).replace("*", "Layer, Shark, Tuna", 1)
        return judge(Activity.read(path), saved(tmp_path, text))

    return judged


@each_puzzle
def test_the_solution_earns_three_stars(puzzle):
    judgment = judge(puzzle, solution_of(puzzle))
    assert judgment.stars == (True, True, True), judgment
    assert any(ocean.hidden for ocean in judgment.oceans)


@each_puzzle
def test_the_starter_a_random_walk_and_the_previous_solution_do_not_solve_it(puzzle, tmp_path):
    name, parent = CLASS_LINE.findall(puzzle.starter())[-1]
    tries = [puzzle.starter(), RANDOM_WALK.format(name=name, parent=parent)]
    if puzzle != PUZZLES[0]:
        previous = solution_of(PUZZLES[PUZZLES.index(puzzle) - 1]).read_text()
        old_name, old_parent = CLASS_LINE.findall(previous)[-1]
        renamed = re.sub(rf"\b{old_name}\b", name, previous)
        tries.append(re.sub(rf"\b{old_parent}\b", parent, renamed))
    for text in tries:
        assert not judge(puzzle, saved(tmp_path, text)).solved, text


@each_puzzle
def test_the_solution_needs_only_words_met_so_far(puzzle):
    code = ast.unparse(ast.parse(solution_of(puzzle).read_text()))
    used = set(re.findall(r"\.(\w+)", code)) & set(dir(Fish))
    without_text = re.sub(r"""(?s)(\"\"\".*?\"\"\"|'[^'\n]*')""", "", code)
    used |= set(re.findall(r"\w+", without_text)) & set(keyword.kwlist)
    assert used - IN_EVERY_STARTER <= set(puzzle.words)


@each_puzzle
def test_a_puzzle_has_its_text_and_a_class_name_of_its_own(puzzle):
    handout = puzzle.handout
    assert all([handout.title, handout.caption, handout.chapter, handout.instructions])
    assert len(handout.hints) == 2
    names = [CLASS_LINE.findall(each.starter())[-1][0] for each in PUZZLES]
    assert names.count(names[PUZZLES.index(puzzle)]) == 1


@pytest.mark.parametrize("name", ["follow-the-glow", "feeding-time"])
def test_the_ocean_that_is_watched_ends_as_the_one_that_was_judged(name):
    puzzle = find_lesson(name)
    judged = judge(puzzle, solution_of(puzzle)).oceans[1].ocean
    for path in puzzle.fish_files[:-1]:
        load_species(path)
    (species,) = load_species(solution_of(puzzle))
    opened, ocean = puzzle.build(ocean=1)
    rules = rules_for(opened.settings)
    ocean.replace_species(rules.as_it_plays(species))
    while not rules.is_over(ocean):
        ocean.step()
    assert (ocean.steps, ocean.to_text()) == (judged.steps, judged.to_text())


def test_a_finale_is_not_judged_and_has_no_goal(judged, tmp_path):
    judged(AHEAD)
    path = tmp_path / "puzzle.toml"
    path.write_text(path.read_text() + "[[oceans]]\nfinale = true\nsize = 9\nspecies.Own.count = 7")
    puzzle = Activity.read(path)
    assert len(judge(puzzle, tmp_path / "mine.py").oceans) == 2
    (species,) = load_species(tmp_path / "mine.py")
    opened, ocean = puzzle.build(ocean=puzzle.finale)
    assert (opened.settings.goal, ocean.rows, ocean.count(species)) == (None, 9, 7)
    assert opened.settings.life_of(species)["gestation"] != species.gestation


def test_filling_in_is_safe_wins_feeding_time_and_resting_earns_its_second_star(tmp_path):
    puzzle = find_lesson("feeding-time")
    restless = solution_of(puzzle).read_text().replace(" and not self.is_safe(best)", "")
    assert judge(puzzle, saved(tmp_path, restless)).stars == (True, False, True)


def test_a_goal_is_won_at_the_step_when_it_holds(judged):
    judgment = judged(AHEAD)
    assert [(ocean.steps, ocean.hidden) for ocean in judgment.oceans] == [(2, False), (3, True)]
    assert (judgment.steps, judgment.length, judgment.stars) == (5, 2, (True, True, True))


def test_hidden_oceans_wait_until_the_rest_pass(judged):
    (ocean,) = judged("pass").oceans
    assert ocean.words == "After 5 steps, Own had not reached the pearl."


def test_a_rule_that_fails_a_hidden_ocean_has_no_star(judged):
    judgment = judged("self.move(self.offset(0, 1))", hidden="* . F<")
    assert [ocean.passed for ocean in judgment.oceans] == [True, False]
    assert judgment.stars == (False, False, False)


def test_the_stars_for_steps_and_length_are_independent(judged):
    assert judged(AHEAD, hidden="F> . . . *").stars == (True, False, True)
    assert judged(f"x = 1; {AHEAD}").stars == (True, True, False)


def test_a_goal_may_have_to_hold_at_the_end(judged):
    judgment = judged(AHEAD, "on_pearls.Own = 1\nat_end = true", shown="F> * . . . . .")
    assert not judgment.solved


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("self.jump()", "your fish may not use jump"),
        ("self.gestation = 1", "your fish may not set gestation"),
        ("self.move(self.ahead(2))", "at most one cell"),
        ("self.move(self.behind())", "swam into"),
        ("1 / 0", "ZeroDivisionError"),
        ("if", "SyntaxError"),
        ("while True: pass", "loop forever"),
    ],
)
def test_a_foul_a_crash_or_an_endless_loop_has_its_line(judged, line, words):
    judgment = judged(line)
    assert words in judgment.error
    assert (judgment.line, judgment.solved) == (5, False)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"parent": "Shark"}, "Own must extend Tuna"),
        ({"name": "Other"}, "needs a class called Own"),
        ({"top": "class DewdneyShark(Tuna): pass"}, "has its own DewdneyShark"),
    ],
)
def test_the_fish_must_be_the_one_that_the_puzzle_asks_for(judged, parts, words):
    assert words in judged(AHEAD, **parts).error


def test_a_puzzle_may_allow_a_word_and_ask_for_rocks(judged):
    line = "self.build_rock(self.ahead())"
    oceans = {"shown": "F> *", "hidden": "* F<"}
    assert "may not use build_rock" in judged(line, "on_pearls.rocks = 1", **oceans).error
    assert judged(line, 'on_pearls.rocks = 1\nallow = ["build_rock"]', **oceans).solved


def test_a_fish_senses_pearls_in_a_layer(judged):
    line = "self.move(max(self.neighbors(), key=lambda there: pearls[there]))"
    goal = 'on_pearls.Own = 1\nallow = ["Layer"]'
    assert judged(line, goal, "F^ *", "* F^", top='pearls = Layer("pearls")').solved


def test_writing_in_the_pearls_layer_moves_no_pearl(judged):
    line = "pearls[self.location] = 1; pearls[self.ahead(2)] = 0"
    goal = 'on_pearls.Own = 1\nallow = ["Layer"]'
    judgment = judged(line, goal, top='pearls = Layer("pearls")')
    assert (judgment.solved, judgment.error) == (False, "")


def test_over_here_is_not_won_by_making_the_pearls_spread(tmp_path):
    puzzle = find_lesson("over-here")
    text = solution_of(puzzle).read_text().replace('"pearls")', '"pearls", spread=0.8)')
    text = text.replace("scent[self.ahead()] += 1", "pass").replace("scent[", "pearls[")
    judgment = judge(puzzle, saved(tmp_path, text))
    assert (judgment.solved, judgment.error) == (False, "")


def test_a_fish_that_may_change_a_layer_under_another_may_not_change_that_fish(judged):
    parts = {"goal": 'keep = ["Own"]\nallow = ["Layer"]', "top": 'scent = Layer("scent")'}
    parts |= {"shown": "F> F<", "hidden": "F> F<"}
    assert judged("scent[self.ahead()] += 1", **parts).solved
    assert "not change it" in judged("self.fish_at(self.ahead()).reverse()", **parts).error
    assert "holds numbers" in judged("scent[self.ahead()] = 1e999", **parts).error


@pytest.mark.parametrize(
    ("name", "memory", "body"),
    [
        ("family-colors", "coat", "pass"),
        ("a-million", "shade", "pass"),
        ("a-million", "shade", "shade = 'dark'"),
        ("a-million", "shade", "def born(self, parent): self.shade = 0.5"),
    ],
)
def test_a_memory_that_the_sharks_cannot_use_is_a_mistake_in_the_players_file(
    name, memory, body, tmp_path
):
    puzzle = find_lesson(name)
    text = f"from wator import Tuna\nclass {puzzle.species_name}(Tuna):\n    {body}\n"
    error = judge(puzzle, saved(tmp_path, text)).error
    assert error.startswith("mine.py, line ")
    assert f"Keep `{memory} = 0" in error


def test_a_slow_import_is_not_an_endless_loop_but_a_loop_after_it_is(tmp_path, monkeypatch):
    library = tmp_path / "libraries" / "slow_library.py"
    library.parent.mkdir()
    library.write_text(
        "from time import process_time as now\nend = now() + 0.6\nwhile now() < end: pass"
    )
    monkeypatch.syspath_prepend(library.parent)
    (tmp_path / "work").mkdir()
    file = saved(tmp_path / "work", "import slow_library\nwhile True: pass")
    with pytest.raises(UserError, match="line 2: this seems to loop forever"):
        read_species(file, patience=0.1)


def test_judging_registers_no_species(judged):
    before = known_classes()
    judged(AHEAD)
    assert known_classes() == before


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"goal": ""}, "needs something to do"),
        ({"hidden": "F> ."}, "ocean 2: goal: on_pearls needs 1"),
        ({"goal": "on_pearls.Onw = 1"}, "unknown species 'Onw'"),
    ],
)
def test_a_mistake_in_the_puzzle_is_not_the_players(judged, changes, words):
    with pytest.raises(UserError, match=words):
        judged(AHEAD, **changes)


def test_only_the_words_of_the_rule_count_toward_its_length():
    text = 'import math\nclass A(B):\n  "Hi"\n  color = "red"\n  def act(self):\n    {}  # why'
    assert length_of(text.format(AHEAD)) == 2
    assert length_of(text.format(f"{AHEAD}; {AHEAD}")) == 4
    assert length_of(text.format(f"color = {AHEAD}")) == 3
    assert length_of(text.format("f'{self.chance(0.5)}'")) == 3
