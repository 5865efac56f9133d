"""A student's species does on any worker what it does here."""

import subprocess
import sys
from pathlib import Path

import pytest

from wator import Settings, load_species, sweep
from wator.experiments import species_pickling

COUNTER = """
from wator import Tuna
import tally

turns = {{"all": 0}}

class Tide:
    count = 0

class Counter(Tuna):
    gestation = None
    count_of_turns = 0

    def act(self):
        {count}
        if {total} > 25:
            self.die()
"""
TALLY = """
total = 0

class Book:
    total = 0

def add():
    global total
    total += 1
"""
GRAZER = """
import random
from enum import Enum
from wator import Layer, Setting, Tuna
import manners
from sizes.bites import bite_of

plankton = Layer("plankton", start=1.0, grow=0.02)

class Mood(Enum):
    CALM = 1
    WILD = 2

class Elder(Tuna):
    gestation = None

    def act(self):
        if self.chance(0.1):
            self.die()

class Grazer(Tuna):
    greed = Setting(0.5, low=0, high=1)
    mood = Mood.CALM

    def __init__(self):
        self.energy = 2.0

    def act(self):
        bite = bite_of(plankton[self.location], self.greed)
        plankton[self.location] -= bite
        self.energy += bite - manners.cost() * (2 if self.mood is Mood.WILD else 1)
        other = self.fish_at(self.ahead())
        if isinstance(other, Grazer) and random.random() < manners.TEMPER:
            other.mood = Mood.WILD
        if self.energy < 0:
            self.become(Elder)
        super().act()
"""


def start_with(name, count):
    return Settings.of({"size": 12, "seed": 1, "species": {name: {"count": count}}})


@pytest.fixture
def grazers():
    Path("sizes").mkdir()
    Path("sizes/bites.py").write_text("def bite_of(food, greed):\n    return food * greed")
    Path("manners.py").write_text("TEMPER = 0.2\ndef cost():\n    return TEMPER")
    Path("grazer.py").write_text(GRAZER)
    return load_species("grazer.py")


@pytest.mark.parametrize(
    ("count", "total"),
    [
        ("turns['all'] += 1", "turns['all']"),
        ("Tide.count += 1", "Tide.count"),
        ("Counter.count_of_turns += 1", "Counter.count_of_turns"),
        ("tally.add()", "tally.total"),
        ("tally.Book.total += 1", "tally.Book.total"),
    ],
)
def test_each_run_starts_from_the_variables_as_loaded(count, total, elsewhere):
    Path("tally.py").write_text(TALLY)
    Path("counter.py").write_text(COUNTER.format(count=count, total=total))
    load_species("counter.py")
    start = start_with("Counter", 10)
    for steps, options in (3, elsewhere), (4, elsewhere), (3, {"workers": 1}):
        start.build().step(2)
        rows = sweep(start, steps=steps, runs=6, **options)
        assert [row["Counter"] for row in rows] == [5 if steps == 3 else 0] * 6


def test_helpers_layers_settings_enums_and_other_fish_give_one_table(grazers, elsewhere):
    moods = list(type(grazers[1].mood))
    vary = {"Grazer.greed": [0.2, 0.9], "plankton.grow": [0, 0.1], "Grazer.mood": moods}
    here, there = (
        sweep(start_with("Grazer", 30), steps=25, vary=vary, **options)
        for options in ({"workers": 1}, elsewhere)
    )
    assert here == there
    assert len({row["Elder_mean"] for row in here}) > 4


def test_a_diet_may_name_a_species_that_is_not_in_the_sweep(elsewhere):
    Path("picky.py").write_text(
        "from wator import Tuna\nclass Paper(Tuna): pass\nclass Picky(Tuna): eats = ('Paper',)"
    )
    load_species("picky.py")
    assert len(sweep(start_with("Picky", 5), steps=1, runs=2, **elsewhere)) == 2


def test_measures_and_until_mean_the_same_classes_layers_and_variables(grazers, elsewhere):
    elder, grazer = grazers
    wild = type(grazer.mood).WILD
    measure = {
        "grazers": lambda ocean: sum(type(fish) is grazer for fish in ocean),
        "wild": lambda ocean: sum(mood is wild for mood in ocean.table(grazer)["mood"]),
        "food": lambda ocean: ocean.layer("plankton").sum(),
    }
    ocean = start_with("Grazer", 60).build()
    options = {"measure": measure, "every": 2, "until": lambda ocean: ocean.count(elder) > 3}
    rows = sweep(ocean, steps=500, runs=3, workers=1, **options)
    assert rows == sweep(ocean, steps=500, runs=3, **options, **elsewhere)
    assert all(row["grazers"] == row["Grazer"] for row in rows)
    assert (rows[0]["wild"], rows[0]["food"]) == (0, 144)
    assert rows[-1]["wild"] > 0 and rows[-1]["steps"] < 500


def test_a_measure_reads_its_own_runs_variables(elsewhere):
    Path("tally.py").write_text(TALLY)
    source = COUNTER.format(count="turns['all'] += 1", total="turns['all']")
    Path("counter.py").write_text(
        source + "    turns_so_far = staticmethod(lambda _: turns['all'])"
    )
    measure = {"turns": load_species("counter.py")[0].turns_so_far}
    for options in elsewhere, {"workers": 1}:
        rows = sweep(start_with("Counter", 7), steps=2, every=1, runs=5, measure=measure, **options)
        assert [row["turns"] for row in rows] == [0, 7, 14] * 5


def test_such_a_species_is_compiled_where_its_files_are_missing(grazers):
    Path("away").mkdir()
    Path("away/data").write_bytes(species_pickling.pickled(grazers, grazers))
    for file in Path().rglob("*.py"):
        file.unlink()
    worker = """
from wator.experiments import species_pickling
from wator.testing import compiles
with species_pickling.unpickled(open("away/data", "rb").read()) as species:
    print([compiles(each) for each in species])"""
    result = subprocess.run([sys.executable, "-c", worker], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("[True, True]\n", "")
