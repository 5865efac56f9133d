import pytest

from wator import Shark, Tuna
from wator.activities.contest import (
    USUAL_STEPS,
    Arena,
    Entrant,
    _of_one_kind,
    entrants_in,
    hold_contest,
    play,
    refereed,
    try_alone,
)
from wator.activities.submissions import Submissions
from wator.files.scenario import Settings
from wator.testing import compiles

ARENA = Arena(Settings.of({"size": 32}), runs=12, steps=60)
WARY = """
def find_move_locs(self):
    cells = self.empty_neighbors()
    safe = [c for c in cells if not any(self.is_shark(n) for n in self.neighbors_of(c))]
    return safe or cells
"""


@pytest.fixture
def enter(tmp_path):
    """Writes files, each with a class called MyFish whose body begins on line 3."""

    def enter(parent="Tuna", **bodies):
        for name, body in bodies.items():
            lines = "".join(f"    {line}\n" for line in body.strip().splitlines())
            text = f"from wator import *\nclass MyFish({parent}):\n{lines}"
            (tmp_path / f"{name}.py").write_text(text)
        return _of_one_kind(
            [try_alone(each) for each in entrants_in(Submissions([tmp_path], apart=False))]
        )

    return enter


def scores_of(results):
    return {each.entrant.name: each for each in results.standings()}


def test_the_better_fish_wins_and_twins_tie_whatever_life_they_ask_for(enter):
    results = play(enter(a="pass", wary=WARY, z="gestation = 1"), ARENA)
    a, wary, z = (scores_of(results)[name] for name in ("a", "wary", "z"))
    assert wary.rank == 1 and wary.score > a.score + 3 * (wary.error + a.error)
    assert abs(a.score - z.score) < 2 * (a.error + z.error)
    assert a.score + wary.score + z.score == pytest.approx(1)
    assert [each.score for each in results.standings(11, 60)] == pytest.approx(
        [each.score for each in results.standings()]
    )


def test_an_entrant_runs_compiled(enter):
    assert compiles(*refereed(enter("BasicFish", wary=WARY)))


FOULS = {
    "self.age = 1000": "set age",
    "self.age += 1": "set age",
    "self.gestation = 1": "set gestation",
    "me = self; me.hunger = 0": "set hunger",
    "setattr(self, 'a' + 'ge', 1000)": "use setattr",
    "self._age = 1000": "_age",
    "self.spawn(self.ahead(), self.direction)": "use spawn",
    "self.swim_to(self.ahead(), True)": "use swim_to",
    "self.swap(self.ahead())": "use swap",
    "self.become(Shark)": "use become",
    "Shark.act = Tuna.act": "change Shark.act",
    "import os; os.getcwd()": "import os",
    "import helper": "import helper",
    "getattr(self, 'spawn')(self.ahead(), 0)": "use spawn",
    "setattr(self, 'age', 9)": "set age",
    "[open for open in [open]]": "use open",
    "self.hunger = 0": "set hunger",
    "self.fish_at(self.ahead())._kinds": "use _kinds",
    "self.__class__.gestation = 1": "set gestation",
    "self.fish_at(self.ahead()).direction = 0": "only its heading and memory",
    "[self.fish_at(c).reverse() for c in self.neighbors() if self.is_fish(c)]": "not change it",
    "self.is_empty(self.ahead(2)) and self.move(self.ahead(2))": "at most one cell",
    "super().act(); super().act()": "at most one cell",
    "1 / 0": "ZeroDivisionError",
}


@pytest.mark.parametrize("foul", FOULS)
def test_a_foul_disqualifies_with_its_line(enter, foul):
    [entrant] = enter(cheat=f"def act(self):\n    {foul}")
    assert entrant.note.startswith("cheat.py, line 4: ")
    assert FOULS[foul] in entrant.note


@pytest.mark.parametrize("body", ["eats = (Tuna,)", "def die(self): pass", "take_turn = Tuna.act"])
def test_an_entrant_cannot_replace_the_arenas_rules(enter, body):
    assert "line 3: an entrant may not have its own" in enter("Shark", cheat=body)[0].note


def test_an_entrant_may_remember_turn_and_look_at_others(enter):
    body = """
def __init__(self):
    super().__init__()
    self._seen = 0
def born(self, parent):
    self.color = "orange"
def act(self):
    if other := self.fish_at(self.ahead()):
        self._seen = other.age
    super().act()
    self.direction = Direction.NORTH
"""
    assert enter("ForwardFish", honest=body)[0].note == ""


HONEST = {
    "a local named open": """
class Mine(Tuna):
    def find_move_locs(self):
        open = [there for there in self.neighbors() if self.is_empty(there)]
        return self.pick(open)
    def pick(self, input):
        return [vars for vars in input if self.chance(0.9)]""",
    "its own function named as Python's": """
def compile(cells): return cells[:2]
class Mine(Tuna):
    def find_move_locs(self): return compile(self.empty_neighbors())""",
    "a private memory that is inherited": """
class Mine(Tuna):
    _nerve = 0.5
    def born(self, parent): self._nerve = parent._nerve + self.gauss(0, 0.1)
    def _is_bold(self): return self.chance(self._nerve)
class Last(Mine):
    def act(self):
        if super()._is_bold(): super().act()""",
    "unused imports": """
import time, os, sys
import os.path
from pathlib import Path
from wator import Ocean, Layer
import wator.testing
class Mine(Tuna): pass""",
    "tests under __main__": """
import time
from wator import Ocean
class Mine(Tuna): pass
def race():
    ocean = Ocean(9, 9)
    ocean.place(Mine, 0, 0).age = 5
    print(time.time(), file=open("log", "w"))
def main(): race()
if __name__ == "__main__":
    import matplotlib
    main()""",
    "tests for pytest and unittest": """
import unittest
from wator import Ocean
class Mine(Tuna): pass
def test_it(): Ocean(3, 3).step()
class Tests(unittest.TestCase):
    def test_it(self): Ocean(3, 3).step()""",
    "starting its life at zero": """
class Mine(Shark):
    def __init__(self):
        super().__init__()
        self.age = 0
        self.hunger = 0""",
    "getattr with a name that shows": """
class Mine(Tuna):
    fear = 0
    def act(self):
        self.fear = getattr(self.fish_at(self.ahead()), "fear", 0)
        super().act()""",
    "helper classes": """
from enum import Enum
from dataclasses import dataclass
class Mode(Enum):
    eat = 1
    breed = 2
@dataclass
class Choice:
    worth: int
    def __lt__(self, other): return self.worth < other.worth
    def is_empty(self): return not self.worth
class Mine(Tuna):
    mode = Mode.eat
    def act(self):
        if min(Choice(1), Choice(2)).is_empty(): self.mode = Mode.breed
        super().act()""",
    "harmless libraries": """
import heapq, random
from collections.abc import Sequence
from operator import itemgetter
class Mine(Tuna):
    def find_move_locs(self) -> Sequence:
        pairs = [(random.random(), there) for there in self.neighbors()]
        return [pair[1] for pair in heapq.nsmallest(2, pairs, key=itemgetter(0))]""",
    "its class's name, and a count of its kind": """
class Mine(Tuna):
    births = 0
    def born(self, parent): type(self).births += 1
    def __repr__(self): return self.__class__.__name__""",
    "memories named as words": """
class Mine(Tuna):
    jump = 0
    def act(self):
        self.jump += 1
        cells = self.neighbors()
        cells.reverse()
        self.move(self.choose_or([c for c in cells if self.is_empty(c)], self.location))""",
}
DISHONEST = {
    "def cheat(fish): fish.age = 9\nclass Mine(Tuna):\n def act(self): cheat(self)": "set age",
    "__name__ = '__main__'\nif __name__ == '__main__':\n Tuna.gestation = 1": "set gestation",
    "if __name__ == '__main__': pass\nelse: open('x')": "use open",
    "def unused(x=eval('1')): pass": "use eval",
    "eval = eval": "use eval",
    "from os import *": "import os",
    "from wator import Ocean as Sea\nSea(3, 3)": "use Ocean",
    "class Part:\n def die(self): pass\nclass Mine(Part, Shark): pass": "have its own die",
    "class Mine(Shark):\n def __init__(self): self.hunger = 0\n"
    " def act(self): self.__init__()": "set hunger",
}


def tried(tmp_path, text, longest_move=1):
    path = tmp_path / "entry.py"
    path.write_text(f"from wator import *\n{text}\n")
    return try_alone(Entrant(path, "jo", "jo", "jo"), longest_move)


@pytest.mark.parametrize("style", HONEST)
def test_honest_code_competes(tmp_path, style):
    assert tried(tmp_path, HONEST[style]).note == ""


@pytest.mark.parametrize("text", DISHONEST)
def test_what_is_let_by_in_honest_code_hides_no_foul(tmp_path, text):
    assert DISHONEST[text] in tried(tmp_path, text).note


def test_an_arena_can_let_darters_in(tmp_path):
    darter = "class Mine(DarterFish): pass"
    assert "at most one cell" in tried(tmp_path, darter).note
    assert tried(tmp_path, darter, longest_move=2).note == ""
    (tmp_path / "arena.toml").write_text("format = 1\nlongest_move = 2")
    arena = Arena.of(tmp_path / "arena.toml", runs=1, steps=5)
    assert arena.ocean([Tuna], 0).life(Shark) == Arena.of(None).ocean([Tuna], 0).life(Shark)
    assert not hold_contest(tmp_path, arena).disqualified
    twice = "class Mine(Tuna):\n def act(self): self.go(); self.go()\n def go(self):\n  "
    onward = "if self.is_empty(self.ahead()): self.move(self.ahead())"
    assert tried(tmp_path, twice + onward, longest_move=2).note == ""
    assert "only onward" in tried(tmp_path, twice + onward.replace("ahead", "behind"), 2).note
    leaper = "class Mine(Tuna):\n def find_move_locs(self): return [self.ahead(3)]"
    assert "at most 2 cells" in tried(tmp_path, leaper, longest_move=2).note


def test_most_of_a_class_still_swims_halfway_through_a_run_in_the_usual_arena(enter):
    blind, wary = enter(blind="pass", wary=WARY)
    entrants = [each._replace(label=f"E{n}") for n, each in enumerate([wary] * 4 + [blind] * 16)]
    classes = refereed(entrants)
    ocean = Arena.of(None).ocean(classes, 0)
    ocean.step(USUAL_STEPS // 2)
    assert sum(ocean.count(species) > 0 for species in classes) >= 15


def test_a_late_foul_leaves_the_others_as_if_it_had_never_entered(enter):
    fair = play(enter(a="pass", b=WARY), ARENA)
    late = "def act(self):\n    super().act()\n    if self.ocean.steps > 40: super().act()"
    entrants = enter(late=late)
    assert not any(each.note for each in entrants)
    results = play(entrants, ARENA)
    assert results.standings() == fair.standings()
    assert results.disqualified[0].note.startswith("late.py, line 5: ")


LATE = "def act(self):\n    super().act()\n    if self.ocean.steps > 40: "
ACCIDENTS = {
    "crash": (
        f"{LATE}import typing; os = typing.sys.modules['os']; os.kill(os.getpid(), 9)",
        "crash",
    ),
    "start": ("def __init__(self): 1 / (self.ocean.rows - 32)", "ZeroDivisionError"),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_entrant_that_ends_the_contests_process_is_out_and_the_rest_go_on(
    enter, tmp_path, accident
):
    body, note = ACCIDENTS[accident]
    arena = ARENA._replace(runs=2)
    fair = play(enter(a="pass", z=WARY), arena)
    assert not any(each.note for each in enter(late=body))
    results = hold_contest(tmp_path, arena)
    assert results.table().startswith(fair.table())
    assert [(each.name, note in each.note) for each in results.disqualified] == [("late", True)]


def test_sharks_compete_among_themselves(enter):
    enter(prey="pass")
    enter("Shark", blind="pass", cannibal="def ok_to_move(self, there): return True")
    results = play(enter("DewdneyShark", looking="pass"), ARENA)
    assert list(scores_of(results)) == ["looking", "blind"]
    assert ["only prey" in each.note for each in results.disqualified] == [True, False]


def test_entrants_have_the_gradebooks_names_and_the_projector_gets_short_ones(tmp_path):
    for name in (
        "a/fish.py",
        "a/other.py",
        "tuna.py",
        "s1234567.py",
        "doejo_LATE_4821_99177_fish-1.py",
        "doejo_4821_99001_fish.py",
        "Maximilian von Habsburg_123_assignsubmission_file_/my fish (1).py",
        "__MACOSX/._tuna.py",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("class Mine(Tuna): pass")
    entrants = entrants_in(Submissions([tmp_path]))
    assert [(each.name, each.short_name, each.label) for each in entrants] == [
        ("a/fish", "a", "a"),
        ("a/other", "a 2", "a_2"),
        ("doejo", "doejo", "doejo"),
        ("doejo/fish", "", ""),
        ("Maximilian von Habsburg", "Maximilian H.", "Maximilian_H"),
        ("s1234567", "Entry", "Entry"),
        ("tuna", "tuna", "tuna_2"),
    ]
    assert entrants[3].note == "doejo_4821_99001_fish.py: a later try takes its place"


def test_too_many_entrants_are_refused_before_any_runs(tmp_path):
    for number in range(199):
        (tmp_path / f"{number}.py").touch()
    with pytest.raises(ValueError, match="the arena takes 198"):
        hold_contest(tmp_path, ARENA)


def test_a_file_too_deep_for_pythons_parser_is_out_with_that_reason(enter):
    [entrant] = enter(deep="x = " + "1+" * 200_000 + "1")
    assert entrant.note.startswith("deep.py, line 1: ")
