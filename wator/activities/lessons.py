"""A lesson is a scenario with instructions, a starter in its `fish_files`, and an answer."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from wator.activities.checking import Answer
from wator.assets import ASSETS
from wator.errors import UserError
from wator.files.disk import read_text
from wator.files.formats import read_handout
from wator.files.handout import Handout
from wator.model.species.catalog import BUILT_IN

SOLUTION = "solution.py"


class Lesson(NamedTuple):
    path: Path  # of its scenario
    handout: Handout

    @classmethod
    def read(cls, path: Path) -> "Lesson":
        """It runs no code."""
        return cls(path.absolute(), read_handout(path))

    @property
    def is_built_in(self) -> bool:
        return self in built_in_lessons()

    @property
    def name(self) -> str:
        return self.path.parent.name.partition("-")[2] if self.is_built_in else self.path.stem

    @property
    def fish_files(self) -> list[Path]:
        """The last is the starter."""
        return [self.path.parent / name for name in self.handout.fish_files]

    @property
    def answer(self) -> Answer | None:
        """The solution beside the scenario, or else the first species that it hides."""
        solution = self.path.with_name(SOLUTION)
        return solution if solution.is_file() else next(iter(self.handout.hide), None)

    def starter(self) -> str:
        if not (self.fish_files and self.fish_files[-1].is_file()):
            raise UserError(f"{self.path.name} has no starter: name one in its fish_files")
        return read_text(self.fish_files[-1])


@cache
def built_in_lessons() -> list[Lesson]:
    return [Lesson.read(path) for path in sorted((ASSETS / "lessons").glob("*/lesson.toml"))]


def find_lesson(name: str) -> Lesson:
    """One of ours by its name, or a teacher's by its scenario."""
    if name.lower().endswith(".toml"):
        return Lesson.read(Path(name))
    for lesson in built_in_lessons():
        if lesson.name.lower() == name.lower():
            return lesson
    names = ", ".join(lesson.name for lesson in built_in_lessons())
    raise UserError(f"there is no lesson {name!r:.60}. There are {names}")


def find_answer(name: str) -> Answer:
    """From a solution's file, a built-in species or a lesson."""
    if name.lower().endswith(".py"):
        return Path(name).absolute()
    for species in BUILT_IN:
        if species.__name__.lower() == name.lower():
            return str(species.__name__)
    if answer := find_lesson(name).answer:
        return answer
    raise UserError(f"{name} has no answer: put a {SOLUTION} beside it")
