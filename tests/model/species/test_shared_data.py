"""However fish change a global or a class, it belongs to their ocean, and gives one result."""

import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from wator import Ocean, SpeciesError, load, load_species, save, sweep
from wator.model.species import programs, shared

FILE = """
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum
from functools import partial
import numpy as np
from wator import *
import helper

n, items, late, seen, cells = 0, [0], None, set(), np.zeros(3)
alias, add = items, items.append
recent, groups, table = deque(maxlen=3), defaultdict(lambda: [0]), {{"deep": ([0],)}}
nested = defaultdict(lambda: defaultdict(lambda: 0))
Point = namedtuple("Point", "row col")

class Mood(Enum):
    CALM, WILD = 1, 2

class Stats:
    n, items = 0, []
    @classmethod
    def note(cls): cls.n += 1

@dataclass(slots=True)
class Score:
    n: int = 0

stats, score = Stats(), Score()

def bump(owner): owner.n += 1
def counted(): counted.n += 1
counted.n = 0
def with_default(step, box=[0]):
    box[0] += step
    return box[0]
def make_counter():
    count = 0
    def counter(step):
        nonlocal count
        count += step
        return count
    return counter
counter, later = make_counter(), partial(bump, Stats)

class Writer(Tuna):
    total = 0
    @classmethod
    def note(cls): cls.total += 1
    def act(self):
        global n, late
        {change}
        super().act()

class Reader(Shark):
    starvation, last = None, 0
    def act(self):
        self.last = int({number})
        if self.last % 3:
            super().act()
"""
WAYS = [
    ("n += 1", "n"),
    ("globals()['n'] += 1", "n"),
    ("globals()['new'] = globals().get('new', 0) + 1", "globals().get('new', 0)"),
    ("Stats.note()", "Stats.n"),
    ("bump(Stats)", "Stats.n"),
    ("later()", "Stats.n"),
    ("setattr(Stats, 'n', Stats.n + 1)", "Stats.n"),
    ("Stats.new = getattr(Stats, 'new', 0) + 1", "getattr(Stats, 'new', 0)"),
    ("stats.items.append(1)", "len(Stats.items)"),
    ("score.n += 1", "score.n"),
    ("self.note()", "Writer.total"),
    ("type(self).total += 1", "Writer.total"),
    ("setattr(Writer, 'total', Writer.total + 1)", "Writer.total"),
    ("alias[0] += 1", "items[0]"),
    ("add(1)", "len(items)"),
    ("table['deep'][0][0] += 1", "table['deep'][0][0]"),
    ("counted()", "counted.n"),
    ("with_default(1)", "with_default(0)"),
    ("counter(1)", "counter(0)"),
    ("cells[1] += 1", "cells[1]"),
    ("groups[self.row % 2][0] += 1", "groups[0][0] + groups[1][0]"),
    ("recent.append(Point(self.row, sum(p.col for p in recent) % 97 + 1))", "recent[0].col"),
    ("seen.add((self.row, self.col, self.age))", "sum(next(iter(seen))) + len(seen)"),
    ("late = late or Counter(); late[Mood(self.age % 2 + 1)] += 1", "late.total()"),
    ("late = Score(late.n + 1 if late else 1)", "late.n"),
    ("helper.n += 1", "helper.n"),
    ("Mood.CALM.n = getattr(Mood.CALM, 'n', 0) + 1", "Mood.CALM.n"),
    ("seen.update(range(n, n + 80, 8)); n += 1 + seen.pop()", "n"),
    ("nested[self.row][self.col] += 1", "sum(sum(row.values()) for row in nested.values())"),
    ("import other; other.n += 1", "helper.other_n()"),
]
HELPER = "n = 0\ndef other_n():\n    import other\n    return other.n\n"


@pytest.fixture
def loaded(tmp_path):
    def load_with(change, number, folder="first"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "helper.py").write_text(HELPER)
        (tmp_path / folder / "other.py").write_text("n = 0\n")
        (tmp_path / folder / "fish.py").write_text(FILE.format(change=change, number=number))
        return load_species(tmp_path / folder / "fish.py")

    return load_with


def stocked(species, steps=0, side=8, count=8, **options):
    ocean = Ocean(side, seed=1, **options)
    for each in species:
        ocean.populate(each, count)
    ocean.step(steps)
    return ocean


def last_read(ocean):
    return ocean.table()["last"][ocean.table()["species"] == "Reader"].tolist()


@pytest.mark.parametrize(("change", "number"), WAYS)
def test_there_is_one_result(loaded, tmp_path, change, number):
    species = loaded(change, number)
    ocean = stocked(species, 3, plain=True)
    save(ocean, tmp_path / "a.wator")
    twin, halfway = ocean.copy(), last_read(ocean)
    assert last_read(stocked(species, 3, plain=True)) == halfway
    ocean.step(3)
    twin.step(3)
    assert twin == ocean
    assert last_read(ocean) != halfway
    expected = ocean.to_text(), last_read(ocean)
    loaded(change, number, folder="second")
    resumed = load(tmp_path / "a.wator")
    resumed = resumed.copy(plain=True)
    resumed.step(3)
    assert (resumed.to_text(), last_read(resumed)) == expected


@pytest.mark.parametrize(("change", "number"), [WAYS[n] for n in (0, 3, 8, 12, 13, 15, 16, 25)])
def test_a_compiled_reader_sees_each_change(loaded, change, number):
    species = loaded(change, number)
    compiled, plain = (stocked(species, 4, 20, 90, plain=each) for each in (False, True))
    assert compiled == plain
    assert max(last_read(compiled)) > 200


@pytest.mark.parametrize(("change", "number"), [WAYS[n] for n in (3, 14, 18, 23)])
def test_a_sweep_is_the_same_on_any_number_of_workers(loaded, change, number):
    start = stocked(loaded(change, number), 2, plain=True)
    one, two = (
        sweep(start, steps=4, runs=2, measure={"read": lambda o: sum(last_read(o))}, workers=n)
        for n in (1, 2)
    )
    assert one == two


def test_a_reader_in_another_ocean_is_not_disturbed(loaded):
    writer, reader = loaded("alias[0] += 1", "items[0] + 1")
    alone = stocked([reader], 1)
    stocked([writer], 2)
    alone.step()
    assert max(last_read(alone)) == 1
    assert not programs.is_plain(reader)


def test_a_compiled_ocean_does_not_hold_the_lock_while_it_swims(loaded, monkeypatch):
    _, reader = loaded("pass", "items[0] + 1")
    ocean, was_free = stocked([reader], 1), []

    def try_the_lock():
        was_free.append(shared.lock.acquire(blocking=False))
        shared.lock.release()

    def run(engine, steps):
        thread = threading.Thread(target=try_the_lock)
        thread.start()
        thread.join()
        return {}

    monkeypatch.setattr("wator.engine.engine.Engine.run", run)
    ocean.step()
    assert was_free == [True]


def test_the_user_reads_the_last_oceans_values_and_may_change_them(loaded):
    species = loaded("alias[0] += 1", "items[0]")
    items, ocean = species[0]._scope["items"], stocked(species[:1], 2, plain=True)
    turns = list(items)
    ocean.copy().step(3)
    assert items > turns
    with ocean.own_variables():
        assert items == turns
    items[0] = 100
    ocean.moves_only = True
    ocean.step()
    assert items == [100 + ocean.count(species[0])]


def test_a_change_from_outside_goes_to_the_last_ocean_and_to_new_ones(loaded):
    writer, _ = loaded("n += 1", "n")
    scope, ocean = writer._scope, stocked([writer], 1, plain=True)
    ocean.moves_only = True
    control, turns = ocean.copy(), scope["n"]
    scope["n"] = 100
    twin = ocean.copy()
    for each, start in ((control, turns), (ocean, 100), (twin, 100), (stocked([writer]), 100)):
        count = each.count(writer)
        each.step()
        assert scope["n"] == start + count


def test_a_change_within_own_variables_is_that_oceans_alone(loaded):
    writer, _ = loaded("n += 1", "n")
    ocean = stocked([writer], 1, plain=True)
    with ocean.own_variables():
        writer._scope["n"] = 50
    stocked([writer], 1, plain=True)
    assert writer._scope["n"] == 8
    with ocean.own_variables():
        assert writer._scope["n"] == 50


def test_a_table_with_dates_in_it_can_be_read(written):
    after = "import datetime\nTABLE = [(datetime.date(2020, 1, 1), 7)]"
    species = written("n = 0\ndef act(self): self.n = TABLE[0][1]", after=after)
    assert {fish.n for fish in stocked([species], 1, plain=True)} == {7}


def test_a_step_that_fails_changes_nothing_that_is_shared(loaded):
    species = loaded("add(1); assert len(items) < 12", "0")
    ocean = stocked(species[:1], 1, plain=True)
    with pytest.raises(SpeciesError, match="AssertionError"):
        ocean.step()
    assert len(species[0]._scope["items"]) == 9


@pytest.mark.parametrize("others", [0, 300])
def test_no_plain_turn_is_taken_twice(written, tmp_path, others):
    log = tmp_path / "log"
    logger = written(
        f"def act(self):\n    with open({str(log)!r}, 'a') as file: file.write('turn\\n')",
        after="class Late(Shark):\n    def act(self):\n        if self.ocean.steps: dict(a=1)",
    )
    ocean = stocked([logger], side=30, count=200)
    ocean.populate(logger._scope["Late"], others)
    ocean.step(3)
    assert log.read_text().count("turn") == 600
    assert programs.is_plain(logger._scope["Late"]) == bool(others)


def test_a_batch_that_is_handed_over_midway_is_taken_back_whole(written):
    body = "def act(self): dict(a=1)"
    eel = "class Eel(Shark):\n    def act(self):\n        super().act()\n"
    species = written(body, after=eel + "        if self.chance(0.005): dict(a=1)")
    both = species, species._scope["Eel"]
    assert stocked(both, 5, 20, 120) == stocked(both, 5, 20, 120, plain=True)


REFUSED = {
    "line 3: `ids` holds a count, which cannot be copied or saved: keep a number": (
        "def act(self): next(ids)",
        "import itertools\nids = itertools.count()",
    ),
    "line 3: `ids` holds a generator": ("def act(self): next(ids)", "ids = (n for n in range(99))"),
    "line 2: `act.__defaults__` draws numbers that do not come from the ocean's seed": (
        "def act(self, pick=random.choice): pick(list({1}))",
        "",
    ),
    "line 3: `seen` holds a location": ("def act(self): seen.add(self.location)", "seen = set()"),
    "line 4: `seen` holds a fish's type": (
        "@classmethod\ndef note(cls): seen.add(cls)\ndef act(self): self.note()",
        "seen = set()",
    ),
    "line 3: Mine: one object stands for each fish": (
        "def act(self): home(self)",
        "import functools\nhome = functools.cache(lambda fish: fish.row)",
    ),
    "line 2: a library has drawn from NumPy's dice": (
        "def act(self): pandas.Series([1, 2]).sample()",
        "import pandas",
    ),
    "line 3: `Mine.leader` holds a fish": ("def act(self): Mine.leader = self", ""),
    "line 3: a fish cannot change Mine.gestation": ("def act(self): Mine.gestation = 2", ""),
    "line 3: a fish cannot change Shark.starvation": ("def act(self): Shark.starvation = 2", ""),
    "line 3: a fish cannot change Mine.n": (
        "def act(self): setattr(Mine, 'n', self.n + 1)\nn = 0",
        "",
    ),
    "line 3: Mine: a fish cannot change food.grow": (
        "def act(self): food.grow = 1",
        "food = Layer('food')",
    ),
    "line 2: to remember greed": ("def act(self): setattr(self, 'greed', 2)\ngreed = 1", ""),
    "line 2: to remember _mine": ("def act(self): setattr(self, '_mine', 2)", ""),
    "line 3: Mine: Tuna remembers nothing called tag": (
        "def act(self): self.fish_at(self.ahead()).tag = 1",
        "",
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_belong_to_an_ocean_is_refused(written, message):
    body, after = REFUSED[message]
    written(body, after=after)
    ocean = Ocean.from_text("Mine> T> #", wrap=False, order="reading")
    before = ocean.copy()
    with pytest.raises(SpeciesError, match=f"mine.py, {message}"):
        ocean.step()
    assert ocean == before


def test_save_refuses_what_a_snapshot_cannot_hold_and_keeps_the_old_file(written, tmp_path):
    species = written("def act(self): seen.append(lambda n=self.row: n)", after="seen = []")
    (path := tmp_path / "a.wator").write_text("old")
    with pytest.raises(ValueError, match="put a function in `seen`, and a snapshot holds only"):
        save(stocked([species], 1), path)
    assert path.read_text() == "old"


def test_a_snapshot_opens_after_a_variable_is_renamed_and_says_so(written, tmp_path, caplog):
    body = "def act(self): kept.append(1); {0}.append(2)"
    species = written(body.format("old"), after="kept, old = [], []")
    save(stocked([species], 1, count=1), tmp_path / "a.wator")
    species = written(body.format("new"), after="kept, new = [], []")
    with load(tmp_path / "a.wator").own_variables():
        assert (species._scope["kept"], species._scope["new"]) == ([1], [])
    assert "`old`, which the fish share, starts afresh" in caplog.text


def test_a_snapshot_of_format_2_opens_whole(caplog):
    samples = Path(__file__).parents[2] / "files" / "samples"
    larva, adult = load_species(samples / "format_2_fish.py")
    ocean = load(samples / "format-2.wator")
    assert (ocean.steps, ocean.counts()) == (5, {larva: 9, adult: 8})
    with ocean.own_variables():
        assert (larva._scope["meals"], larva.turns) == ({1: 26, 0: 33}, 59)
        assert type(larva._scope["meals"]) is Counter
    assert sorted(ocean.table(adult)["energy"].tolist())[:3] == [2.5, 2.5, 2.5]
    assert round(ocean.layer("food").sum(), 6) == 34.5
    assert not caplog.records


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in Python 3.15")
def test_a_lazy_import_is_no_shared_data(tmp_path, caplog):
    text = "lazy import random\nfrom wator import Tuna\nclass Mine(Tuna):\n    def act(self):\n"
    (tmp_path / "lazy.py").write_text(text + "        if random.random() < 0.5: super().act()\n")
    species = load_species(tmp_path / "lazy.py")
    assert stocked(species, 3) == stocked(species, 3, plain=True)
    save(stocked(species, 3, plain=True), tmp_path / "a.wator")
    assert not caplog.records
