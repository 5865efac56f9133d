"""Holds an ocean to its scenario's goal: what the player may do, and how many stars that earns."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wator.errors import UserError
from wator.files.handout import ROCKS, Goal
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.ocean.player import Player
from wator.model.species import find_species, source_of
from wator.model.species.referee import Refereed, with_referee
from wator.simulation.edits import Cells, Paint, Patch, StrokeSegment, UndoableEdit
from wator.simulation.playing import GoOnAsYoung, Rules, Steer
from wator.simulation.timeline import Timeline

DEATHS = {"starved": "You starved", "eaten": "You were eaten", "died": "Your fish died"}

Counts = Mapping[type[Fish], int]


class Outcome(NamedTuple):
    stars: int  # none if it is lost
    score: int
    words: str


def score_of(goal: Goal, counts: Counts, player: Player | None) -> int:
    if goal.count:
        return _count_of(goal.count, counts)
    return player.score if player else 0


def outcome_of(goal: Goal, steps: int, counts: Counts, player: Player | None) -> Outcome | None:
    """None while it is still open."""
    score = score_of(goal, counts, player)
    for name in goal.keep:
        if not _count_of(name, counts):
            return Outcome(0, score, f"{name} died out.")
    if player and not player.is_alive and (not player.young or steps >= goal.steps):
        return Outcome(0, score, f"{DEATHS[player.fate]}.")
    if steps and not any(counts.values()):
        return Outcome(0, score, "Every fish has died.")
    if steps < goal.steps:
        return None
    what = goal.count or "points"
    rivals = _count_of(goal.beat, counts)
    if goal.beat and score <= rivals:
        return Outcome(0, score, f"{score:,} {what} against {rivals:,} {goal.beat}.")
    stars = sum(score >= needed for needed in goal.stars)
    if stars == len(goal.stars):
        return Outcome(stars, score, f"{score:,} {what}!")
    more = "the next star takes" if stars else "you need"
    return Outcome(stars, score, f"{score:,} {what}, and {more} {goal.stars[stars]:,}.")


def _count_of(name: str, counts: Counts) -> int:
    return sum(n for species, n in counts.items() if species.__name__.lower() == name.lower())


def rules_for(settings: Settings) -> Rules:
    if settings.goal is None:
        return Rules()
    return GoalRules(settings.goal, settings.fish_files, settings.longest_move)


@dataclass(frozen=True)
class GoalRules(Rules):
    goal: Goal
    fish_files: tuple[str, ...]
    longest_move: int = 1

    def allowed_part(self, edit: UndoableEdit, timeline: Timeline) -> UndoableEdit:
        if isinstance(edit, Steer | GoOnAsYoung):
            return edit
        if self.is_over(timeline.ocean):
            raise UserError("This challenge is over. R tries again, and Esc leaves it.")
        left = self.budget_left(timeline)
        by_name = {name.lower(): count for name, count in left.items()}
        if not isinstance(edit, StrokeSegment) or _name_of(edit.what) not in by_name:
            allowed = f"only add {' and '.join(left)}" if left else "not change the ocean"
            raise UserError(f"In this challenge you may {allowed}. Esc leaves it.")
        return _paid_part(edit, timeline.ocean, most=by_name[_name_of(edit.what)])

    def budget_left(self, timeline: Timeline) -> dict[str, int]:
        if not self.goal.budget:
            return {}
        spent = Counter[str]()
        for edit in timeline.edits_so_far:
            if isinstance(edit, Spend):
                spent[_name_of(edit.what)] += len(edit.cells[0])
        return {name: most - spent[name.lower()] for name, most in self.goal.budget.items()}

    def is_over(self, ocean: Ocean) -> bool:
        """It is decided, or it waits for the player to go on as one of their young."""
        if ocean.player and not ocean.player.is_alive:
            return True
        return outcome_of(self.goal, ocean.steps, ocean.counts(), ocean.player) is not None

    def as_it_plays(self, species: type[Fish]) -> type[Fish]:
        """A species that the player writes swims under a contest's referee."""
        if not (self.goal.write and self.fish_files) or issubclass(species, Refereed):
            return species
        _, filename = source_of(species)
        is_players = Path(filename).name == Path(self.fish_files[-1]).name
        return _refereed(species, longest_move=self.longest_move) if is_players else species


_refereed = cache(with_referee)


@dataclass(frozen=True, eq=False)
class Spend:
    """As much of a stroke as a budget pays for."""

    what: type[Fish] | int
    cells: Cells
    direction: Direction | None

    def apply(self, ocean: Ocean) -> None:
        ocean.paint(self.what, *self.cells, self.direction)

    def inverse(self, ocean: Ocean) -> Patch:
        return Patch.of(ocean, self.cells)


def paint_named(name: str) -> type[Fish] | int:
    """For a name in a budget."""
    return ROCK if name == ROCKS else find_species(name)


def _paid_part(stroke: StrokeSegment, ocean: Ocean, most: int) -> Spend:
    if not most:
        raise UserError("You have none left. Ctrl+Z takes some back.")
    rows, cols = stroke.cells(ocean.rows, ocean.cols, ocean.wrap)
    distances = abs(rows - stroke.start[0]) + abs(cols - stroke.start[1])
    nearest_first = np.argsort(distances, kind="stable")
    is_water = ocean.kinds[rows, cols] == WATER
    paid = nearest_first[is_water[nearest_first]][:most]
    if not len(paid):
        raise UserError("In a challenge you can paint only on open water.")
    return Spend(paint_named(_name_of(stroke.what)), (rows[paid], cols[paid]), stroke.direction)


def _name_of(what: Paint) -> str:
    return ROCKS if what == ROCK else getattr(what, "__name__", "").lower()
