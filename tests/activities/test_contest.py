import pytest

from wator.activities.contest import Arena, _of_one_kind, hold_contest, play, try_alone
from wator.activities.submissions import entrants_in, refereed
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
        return _of_one_kind([try_alone(each) for each in entrants_in(tmp_path)])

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
    "import os": "import os",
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
    assert results.standings() == fair.standings()
    assert [(each.name, note in each.note) for each in results.disqualified] == [("late", True)]


def test_sharks_compete_among_themselves(enter):
    enter(prey="pass")
    enter("Shark", blind="pass", cannibal="def ok_to_move(self, there): return True")
    results = play(enter("DewdneyShark", looking="pass"), ARENA)
    assert list(scores_of(results)) == ["looking", "blind"]
    assert ["only prey" in each.note for each in results.disqualified] == [True, False]


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for name in ("a/fish.py", "b/fish.py", "tuna.py", "__MACOSX/._tuna.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    names = [(each.name, each.label) for each in entrants_in(tmp_path)]
    assert names == [("a/fish", "a_fish"), ("b/fish", "b_fish"), ("tuna", "tuna_2")]


def test_too_many_entrants_are_refused_before_any_runs(tmp_path):
    for number in range(199):
        (tmp_path / f"{number}.py").touch()
    with pytest.raises(ValueError, match="the arena takes 198"):
        hold_contest(tmp_path, ARENA)


def test_a_file_too_deep_for_pythons_parser_is_out_with_that_reason(enter):
    [entrant] = enter(deep="x = " + "1+" * 200_000 + "1")
    assert entrant.note.startswith("deep.py, line 1: ")
