"""What every test shares: its own cache of machine code, and a registry that it cannot spoil."""

import os
import random
import secrets
from pathlib import Path
from textwrap import dedent, indent

import pytest
from hypothesis import settings

from wator import load_species
from wator.model.fish.registry import registry

# Kept between runs, but apart from the user's own.
os.environ.setdefault("WATOR_CACHE", str(Path(__file__).parents[1] / ".wator_cache"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BUILT_IN = dict(registry)


@pytest.fixture(autouse=True)
def repeatable_fresh_seeds(monkeypatch):
    """An ocean with no seed draws one. In a test, it draws the same in every run."""
    monkeypatch.setattr(secrets, "randbelow", random.Random(1).randrange)


@pytest.fixture(autouse=True)
def only_built_in_species():
    """Defining a class registers it, so each test starts and ends with the built-in ones alone."""
    registry.clear()
    registry.update(BUILT_IN)
    yield
    registry.clear()
    registry.update(BUILT_IN)


@pytest.fixture(autouse=True)
def time_enough_for_a_submission(monkeypatch):
    """The limit is on the real clock, so a busy machine could stop a good file."""
    monkeypatch.setattr("wator.processes.MOST_SECONDS", 300)


@pytest.fixture
def written(tmp_path):
    """Loads a class body as `Mine`, in a file where the body starts on line 3."""

    def load(body, parent="BasicFish", after=""):
        head = f"import math, random, time; from wator import *\nclass Mine({parent}):\n"
        path = tmp_path / "mine.py"
        path.write_text(head + indent(dedent(body).strip(), "    ") + "\n" + dedent(after))
        return load_species(path)[0]

    return load
