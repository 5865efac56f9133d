"""An activity is a scenario, the code that comes with it, and a way to judge the player's work.

What it is follows from what it holds, and no activity has code of its own in Wator:

    a lesson      has instructions, a starter, and an answer to check against   checking.py
    a challenge   has a [goal], and a starter if the goal says `write`          goals.py
    a puzzle      is a challenge to write, which must work in several [[oceans]]  puzzles.py
    a contest     is a folder of fish files, with perhaps an arena.toml         contest.py

Any other ocean's file is an activity with nothing to judge, and so opens in the same way.
"""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from wator.activities.answer import Answer
from wator.assets import ASSETS
from wator.errors import UserError
from wator.files import Opened
from wator.files.disk import read_text
from wator.files.formats import open_file, read_handout
from wator.files.handout import Goal, Handout, PictureCase
from wator.files.scenario_file import fields_in, parse
from wator.files.starter import file_name
from wator.model.ocean.ocean import Ocean
from wator.model.species import find_species
from wator.model.species.catalog import BUILT_IN
from wator.simulation.playing import fish_to_steer
from wator.validation import checked

SOLUTION = "solution.py"
SETTINGS_BY_SPECIES = dict[str, dict[str, bool | int | float | str]]
NO_ANSWER = f"nothing to check against: it needs [[case]] pictures, or a {SOLUTION} beside it"


class Activity(NamedTuple):
    path: Path  # of its scenario, or of a contest's folder
    handout: Handout

    @classmethod
    def read(cls, path: Path) -> "Activity":
        """It runs no code."""
        return cls(path.absolute(), read_handout(path))

    @property
    def is_lesson(self) -> bool:
        handout = self.handout
        return bool(handout.instructions or handout.hide or handout.case) and not self.goal

    @property
    def is_puzzle(self) -> bool:
        return bool(self.handout.oceans)

    @property
    def is_contest(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (Path's raises for a name that is too long)

    @property
    def goal(self) -> Goal | None:
        return self.handout.goal

    @property
    def is_built_in(self) -> bool:
        return _built_in_by_path().get(self.path) == self

    @property
    def name(self) -> str:
        """One of our lessons or puzzles is named by its folder, as in 02-DarterFish."""
        if (self.is_lesson or self.is_puzzle) and self.is_built_in:
            return self.path.parent.name.partition("-")[2]
        return self.path.stem

    @property
    def following(self) -> "Activity | None":
        """The next in its list, if it is one of ours."""
        for listed in (built_in_lessons(), built_in_challenges(), built_in_puzzles()):
            if self in listed[:-1]:
                return listed[listed.index(self) + 1]
        return None

    @property
    def words(self) -> tuple[str, ...]:
        """Those met so far: a puzzle's own, after those of any of ours that come before it."""
        ours = built_in_puzzles()
        so_far = ours[: ours.index(self) + 1] if self in ours else [self]
        return tuple(word for puzzle in so_far for word in puzzle.handout.words)

    @property
    def finale(self) -> int | None:
        """The number of the ocean that opens once a puzzle is won, if it has one."""
        oceans = self.handout.oceans
        return len(oceans) - 1 if oceans and oceans[-1].finale else None

    @property
    def fish_files(self) -> list[Path]:
        return [self.path.parent / name for name in self.handout.fish_files]

    @property
    def has_starter(self) -> bool:
        """Whether the last of its fish files is for the player to write."""
        is_written = self.goal.write if self.goal else self.is_lesson
        return is_written and bool(self.fish_files)

    def starter(self) -> str:
        if not (self.fish_files and self.fish_files[-1].is_file()):
            raise UserError(f"{self.path.name} has no starter: name one in its fish_files")
        return read_text(self.fish_files[-1])

    @property
    def name_for_copy(self) -> str:
        """Of the player's copy of the starter. In every lesson that is called starter.py."""
        if self.is_puzzle and self.is_built_in:
            return self.name.replace("-", "_") + ".py"
        if self.is_puzzle:
            return f"my_{self.fish_files[-1].name}"
        if not self.is_lesson:
            return self.fish_files[-1].name
        return file_name("My" + (self.species_name or self.name).removeprefix("My"))

    @property
    def species_name(self) -> str:
        """The last class in its starter, which need not be whole Python yet."""
        has_text = self.fish_files and self.fish_files[-1].is_file()
        names = re.findall(r"^class\s+(\w+)", self.starter(), re.MULTILINE) if has_text else []
        return names[-1] if names else ""

    @property
    def starter_needs_its_folder(self) -> bool:
        """Does it import a file that is beside it, or name one, as a sprite may?"""
        starter = self.starter()
        imported = re.findall(r"^\s*(?:from|import)\s+(\w+)", starter, re.MULTILINE)
        named = re.findall(r"""["']([^"'\n]+\.\w+)["']""", starter)
        names = [*named, *(f"{module}.py" for module in imported)]
        return any(os.path.isfile(self.fish_files[-1].parent / name) for name in names)  # noqa: PTH113

    @property
    def answer(self) -> Answer | None:
        """Its cases, and the solution beside it or else the hidden species that it asks for."""
        name = self.species_name
        asked_for = [each for each in self.handout.hide if name in (each, f"My{each}")]
        file = self.path.with_name(SOLUTION)
        solution = file if file.is_file() else next(iter(asked_for), None)
        starter = self.fish_files[-1] if name else None
        if not self.handout.case:
            return Answer(solution, starter=starter) if solution else None
        if not name:
            raise UserError(f"{self.path.name} has cases, so its starter needs a class")
        fields = fields_in(read_text(self.path))
        cases = _filled_in(self.handout.case, bool(fields.get("moves_only")))
        others = tuple(self.fish_files[:-1])
        return Answer(solution, cases, name, _settings_in(fields), others, starter)

    def open(self, ocean: int = 0) -> Opened:
        """Once its fish files are loaded. A puzzle's oceans are numbered from 0."""
        if not ocean:
            return open_file(self.path)
        try:
            return Opened(parse(read_text(self.path), ocean))
        except UserError as error:
            raise UserError(f"{self.path}, ocean {ocean + 1}: {error}") from None

    def build(
        self, plain: bool = False, threads: int | None = None, ocean: int = 0
    ) -> tuple[Opened, Ocean]:
        """A new ocean for it. Its pearls are `opened.settings.pearls`."""
        opened = self.open(ocean).changed({"plain": plain, "threads": threads})
        built = opened.build()
        if self.goal and self.goal.steer:
            cell = fish_to_steer(built, find_species(self.goal.steer))
            built.take_control(*cell)
        return opened, built


def _filled_in(cases: tuple[PictureCase, ...], moves_only: bool) -> tuple[PictureCase, ...]:
    filled = []
    for number, case in enumerate(cases, start=1):
        is_about_life = case.age is not None or case.hunger is not None
        usual = {"name": f"number {number}", "moves_only": moves_only and not is_about_life}
        filled.append(case.model_copy(update=usual | case.model_dump(exclude_unset=True)))
    return tuple(filled)


def _settings_in(fields: dict[str, Any]) -> tuple[tuple[str, str, Any], ...]:
    listed = checked("species", SETTINGS_BY_SPECIES, fields.get("species", {}))
    return tuple((name, *setting) for name, given in listed.items() for setting in given.items())


@cache
def built_in_lessons() -> list[Activity]:
    return [Activity.read(path) for path in sorted(ASSETS.glob("lessons/*/lesson.toml"))]


@cache
def built_in_challenges() -> list[Activity]:
    return [Activity.read(path) for path in sorted(ASSETS.glob("challenges/*.toml"))]


@cache
def built_in_puzzles() -> list[Activity]:
    return [Activity.read(path) for path in sorted(ASSETS.glob("puzzles/*/puzzle.toml"))]


@cache
def _built_in_by_path() -> dict[Path, Activity]:
    every = *built_in_lessons(), *built_in_challenges(), *built_in_puzzles()
    return {activity.path: activity for activity in every}


def find_lesson(name: str) -> Activity:
    """A lesson or a puzzle: one of ours by its name, or a teacher's by its scenario."""
    if name.lower().endswith(".toml"):
        return Activity.read(Path(name))
    for lesson in (*built_in_lessons(), *built_in_puzzles()):
        if lesson.name.lower() == name.lower():
            return lesson
    names = ", ".join(lesson.name for lesson in built_in_lessons())
    puzzles = "the puzzles that `wator lessons` lists"
    raise UserError(f"there is no lesson {name!r:.60}. There are {names}, and {puzzles}")


def find_answer(name: str) -> Answer | Activity:
    """From a solution's file, a built-in species or a lesson. A puzzle is its own answer."""
    if name.lower().endswith(".py"):
        return Answer(Path(name).absolute())
    has_lesson = any(lesson.name.lower() == name.lower() for lesson in built_in_lessons())
    for species in BUILT_IN:
        if species.__name__.lower() == name.lower() and not has_lesson:
            return Answer(species.__name__)
    lesson = find_lesson(name)
    answer = lesson if lesson.is_puzzle else lesson.answer
    if answer:
        return answer
    raise UserError(f"{name} has {NO_ANSWER}")
