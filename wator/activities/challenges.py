"""A challenge: a scenario that has a [goal] table."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from wator.assets import ASSETS
from wator.errors import UserError
from wator.files.formats import open_file, read_handout
from wator.files.handout import Goal, Handout
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.model.species import find_species
from wator.simulation.playing import fish_to_steer


class Challenge(NamedTuple):
    path: Path
    handout: Handout
    goal: Goal

    @classmethod
    def read(cls, path: Path) -> "Challenge":
        """It runs none of its fish files."""
        handout = read_handout(path)
        if handout.goal is None:
            raise UserError(f"{path} is no challenge: it has no [goal] table")
        return cls(path.absolute(), handout, handout.goal)

    @property
    def fish_files(self) -> list[Path]:
        return [self.path.parent / name for name in self.handout.fish_files]

    def build(self, plain: bool = False, threads: int | None = None) -> tuple[Settings, Ocean]:
        """A new attempt, once its fish files are loaded."""
        settings = open_file(self.path).settings.changed({"plain": plain, "threads": threads})
        ocean = settings.build()
        if self.goal.steer:
            ocean.take_control(*fish_to_steer(ocean, find_species(self.goal.steer)))
        return settings, ocean


@cache
def built_in_challenges() -> list[Challenge]:
    return [Challenge.read(path) for path in sorted((ASSETS / "challenges").glob("*.toml"))]
