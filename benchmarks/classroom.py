"""How long marking and contests take, from start to exit."""

import runpy
import subprocess
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import PROGRAMS
from stepping import Figures, seconds_for

from wator.activities.activity import built_in_puzzles

SOLUTIONS = runpy.run_path(str(Path(__file__).parents[1] / "tests/activities/solutions.py"))
CLASS_SIZE = 30
GRADED = ("darter", "turning", "slow", "fast", "circle")


def _seconds(program: Sequence[str], words: str, solution: str, copies: int) -> float:
    _, parent, body = SOLUTIONS["RIGHT"][solution]
    with TemporaryDirectory() as folder:
        for number in range(copies):
            Path(folder, f"fish{number}.py").write_text(SOLUTIONS["source"](parent, body))
        command = [*program, *words.split()]
        run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
        return seconds_for(run)


def check(program: Sequence[str]) -> Figures:
    """A right solution goes through every case, and one that must be sampled is the slowest."""
    seconds = partial(_seconds, program, "check . --against SlowFish")
    return {
        "one file, s": seconds("slow", 1),
        "one sampled file, s": seconds("slow_drawn_ahead", 1),
        f"{CLASS_SIZE} files, s": seconds("slow", CLASS_SIZE),
    }


def grade(program: Sequence[str]) -> Figures:
    """A Canvas zip in which every file is right, and so goes through every case."""
    solutions = [SOLUTIONS["RIGHT"][name] for name in GRADED]
    with TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, "class.zip"), "w") as archive:
            for student in range(CLASS_SIZE):
                for upload, (lesson, parent, body) in enumerate(solutions, start=1):
                    name = f"student{student}_{student}_{upload}_My{lesson}.py"
                    archive.writestr(name, SOLUTIONS["source"](parent, body))
        lessons = ",".join(lesson for lesson, _, _ in solutions)
        command = [*program, "grade", "class.zip", "--lessons", lessons]
        run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
        return {f"{CLASS_SIZE} students and {len(GRADED)} lessons, s": seconds_for(run)}


def puzzle(program: Sequence[str]) -> Figures:
    """The solutions of the first and the last."""
    figures = {}
    for each in built_in_puzzles()[0], built_in_puzzles()[-1]:
        command = [*program, "check", each.path.with_name("solution.py"), "--against", each.name]
        run = partial(subprocess.run, command, capture_output=True, check=True)
        figures[f"{each.name}, s"] = seconds_for(run)
    return figures


def contest(program: Sequence[str]) -> Figures:
    return {f"{CLASS_SIZE} entrants, s": _seconds(program, "contest .", "reversing", CLASS_SIZE)}


MEASURES = {
    f"{door}: {measure.__name__}": partial(measure, program)
    for door, program in PROGRAMS.items()
    for measure in (check, grade, puzzle, contest)
}
