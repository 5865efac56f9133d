"""A table is resumed by the same code and settings, in any process, and by nothing else."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from wator import Settings, Tuna, load_species, sweep

FILES = {
    "rester.py": """
import functools
from dataclasses import dataclass
from enum import Flag
from random import choice

import numpy as np

import manners
from wator import Layer, Setting, Tuna

food = Layer("food", start=1)
NAMES = {"ann", "bo", "cy", "di"}
WEIGHTS = np.ones(2000)

class Mood(Flag):
    CALM = 1
    WILD = 2

@dataclass
class Rules:
    tide: float = 0.25

RULES = Rules()

class Tally:
    turns = 0

@functools.cache
def cached():
    return 11

def scaled(by):
    return lambda number, extra=12: number * by

double = scaled(2)

class Rester(Tuna):
    rest = Setting(0.5, low=0, high=1)

    @property
    def level(self):
        return 13

    def act(self):
        import late

        Tally.turns += 1
        if not self.chance(self.rest):
            super().act()
        return late.N, choice(sorted(NAMES)), WEIGHTS, RULES, cached(), double, ~Mood.CALM

    def other(self):
        return manners.cost(), food, self.level in {"e", "f", "g"}

def measure(ocean):
    return ocean.steps * 14

def until(ocean):
    return ocean.steps > 15
""",
    "manners.py": "PRICE = 16\ndef cost():\n    return PRICE",
    "late.py": "N = 17",
}


@pytest.fixture(autouse=True)
def files(folder):
    for name, text in FILES.items():
        Path(name).write_text(text)


def study():
    scope = load_species("rester.py")[0].act.__globals__
    return sweep(
        Settings.of({"size": 6, "species": {"Rester": {"count": 5}}}),
        steps=3,
        vary={"Rester.rest": [0, 0.5, 1]},
        measure={"m": scope["measure"]},
        until=scope["until"],
        out="t.csv",
        workers=1,
    )


def edit(old, new):
    (file,) = [Path(name) for name, text in FILES.items() if old in text]
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("chance(self.rest)", "chance(self.rest ** 2)"),
        ("start=1", "start=2"),
        ('"cy"', '"cyd"'),
        ("np.ones(2000)", "np.arange(2000) != 1000"),
        ("WILD = 2", "WILD = 4"),
        ("0.25", "0.75"),
        ("turns = 0", "turns = 1"),
        ("scaled(2)", "scaled(3)"),
        *((str(number), "99") for number in range(11, 18)),
    ],
)
def test_a_change_to_anything_that_the_code_reaches_is_refused(old, new):
    study()
    before = Path("t.csv").read_bytes()
    edit(old, new)
    with pytest.raises(ValueError, match="there is a change in"):
        study()
    assert Path("t.csv").read_bytes() == before


def test_a_helper_with_the_name_of_one_of_pythons_modules_is_still_the_users(monkeypatch):
    monkeypatch.delitem(sys.modules, "sched", raising=False)
    monkeypatch.syspath_prepend(Path.cwd())
    Path("sched.py").write_text("LIMIT = 1")
    helper = import_module("sched")
    try:
        options = {
            "steps": 0,
            "out": "t.csv",
            "workers": 1,
            "measure": {"n": lambda _: helper.LIMIT},
        }
        sweep(**options)
        helper.LIMIT = 2
        with pytest.raises(ValueError, match="a change in the measures"):
            sweep(**options)
    finally:
        del sys.modules["sched"]


def test_comments_blank_lines_and_unused_variables_are_no_change():
    rows = study()
    edit("import functools", "# A note.\n\nunused = 1\nimport functools")
    assert study() == rows


def test_another_version_of_wator_is_refused(monkeypatch):
    study()
    monkeypatch.setattr("wator.__version__", "99")
    with pytest.raises(ValueError, match="a change in Wator's version"):
        study()


def test_a_built_in_species_that_was_assigned_to_is_a_change(monkeypatch):
    options = {"steps": 0, "out": "t.csv", "workers": 1}
    sweep(**options)
    monkeypatch.setattr(Tuna, "born", lambda self, parent: None, raising=False)
    with pytest.raises(ValueError, match="a change in the species' code"):
        sweep(**options)


def test_another_starting_ocean_is_refused_and_looking_at_one_is_no_change():
    ocean = Settings(rows=6, cols=6, seed=1).build()
    options = {"steps": 0, "out": "t.csv", "workers": 1}
    rows = sweep(ocean, **options)
    ocean.to_array()
    assert sweep(ocean, **options) == rows
    with pytest.raises(ValueError, match="a change in the starting ocean"):
        sweep(Settings(rows=6, cols=6, seed=2).build(), seed=1, **options)


def test_what_cannot_be_compared_is_told_at_once_and_checked_by_running_it(caplog):
    numbers = (number for number in range(9))
    options = {"steps": 0, "out": "t.csv", "workers": 1, "measure": {"n": lambda _: next(numbers)}}
    assert sweep(**options)[0]["n"] == 0
    assert "cannot compare the generator in the measures" in caplog.text
    with pytest.raises(ValueError, match="comes out differently"):
        sweep(**options)


NOTEBOOK = """
import sys
from IPython.core.interactiveshell import InteractiveShell

cells = ["pass"] * int(sys.argv[1]) + [open("rester.py").read()]
cells += ["from wator import Ocean, sweep; sea = Ocean(6, seed=1); sea.populate(Rester, 5)"]
cells += ["sea.step(2)"]
cells += ["options = dict(steps=3, runs=3, out='t.csv', workers=1)"]
cells += ["rows = sweep(sea, measure={'m': lambda ocean: ocean.rows}, **options)"] * 2
for cell in cells:
    InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
"""


def test_a_notebook_goes_on_after_a_restart(tmp_path):
    for start in "1", "2":
        variables = os.environ | {"PYTHONHASHSEED": start, "IPYTHONDIR": str(tmp_path / "ipython")}
        command = [sys.executable, "-c", NOTEBOOK, start]
        result = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
    assert result.stderr.count("t.csv has 3 of the 3 runs") == 2
