import csv
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from wator.cli import main

CHATTY = '''
from wator import Shark

print("loading")

class Chatty(Shark):
    """Says what it does."""

    def act(self):
        print("swimming")
        super().act()
'''

PATIENT = '''
from wator import Shark

EAGERNESS = 1 / 3

class PatientShark(Shark):
    """Lies still two turns in three."""

    def next_location(self):
        return super().next_location() if self.chance(EAGERNESS) else self.location
'''


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(self.out.splitlines()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with two students' files in it."""
    monkeypatch.chdir(tmp_path)
    Path("chatty.py").write_text(CHATTY)
    Path("patient.py").write_text(PATIENT)


@pytest.fixture
def wator(capfd):
    """Runs a command line in this process."""

    def run(line):
        capfd.readouterr()
        return Result(main(line.split()), *capfd.readouterr())

    return run


@pytest.fixture
def command():
    """Makes the arguments that run a command line in a process of its own."""
    script = Path(__file__).resolve().parents[2] / "main.py"
    return lambda line: [sys.executable, str(script), *line.split()]
