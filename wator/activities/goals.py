"""Holds an ocean to its scenario's goal: what the player may do, and how many stars that earns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.files.handout import ROCKS, Goal
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.registry import is_built_in
from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.ocean.player import Player
from wator.model.species import find_species, source_of
from wator.model.species.referee import Refereed, with_referee
from wator.simulation.edits import Cells, Paint, Patch, StrokeSegment, UndoableEdit
from wator.simulation.frame import Cell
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


def names_on(
    cells: Sequence[Cell], kinds: NDArray[np.uint8], species: Mapping[int, type[Fish]]
) -> list[str]:
    """What is in each of these cells, as a goal names it. `species` is by kind."""
    found = [int(kinds[cell]) for cell in cells]
    return [_name_of(species.get(kind, kind)) for kind in found if kind != WATER]


def outcome_in(goal: Goal, pearls: Sequence[Cell], ocean: Ocean) -> Outcome | None:
    by_kind = {ocean.kind_of(species): species for species in ocean.species}
    on_pearls = names_on(pearls, ocean.kinds, by_kind)
    return outcome_of(goal, ocean.steps, ocean.counts(), ocean.player, on_pearls)


def outcome_of(
    goal: Goal, steps: int, counts: Counts, player: Player | None, on_pearls: Sequence[str] = ()
) -> Outcome | None:
    """None while it is still open. `on_pearls` is from `names_on`."""
    score = score_of(goal, counts, player)
    for name in goal.keep:
        if not _count_of(name, counts):
            return Outcome(0, score, f"{name} died out.")
    if player and not player.is_alive and (not player.young or steps >= goal.steps):
        return Outcome(0, score, f"{DEATHS[player.fate]}.")
    if steps and not any(counts.values()):
        return Outcome(0, score, "Every fish has died.")
    missed = _missed_target(goal, counts, on_pearls)
    is_won_early = goal.has_targets and not (missed or goal.at_end)
    if steps < goal.steps and not is_won_early:
        return None
    if missed:
        return Outcome(0, score, f"After {steps:,} steps, {missed}.")
    if not goal.stars:  # a puzzle's other stars are for all its oceans together
        return Outcome(1, score, f"Done in {steps:,} steps." if steps != 1 else "Done in 1 step.")
    what = goal.count or "points"
    rivals = _count_of(goal.beat, counts)
    if goal.beat and score <= rivals:
        return Outcome(0, score, f"{score:,} {what} against {rivals:,} {goal.beat}.")
    stars = sum(score >= needed for needed in goal.stars)
    if stars == len(goal.stars):
        return Outcome(stars, score, f"{score:,} {what}!")
    more = "the next star takes" if stars else "you need"
    return Outcome(stars, score, f"{score:,} {what}, and {more} {goal.stars[stars]:,}.")


def _missed_target(goal: Goal, counts: Counts, on_pearls: Sequence[str]) -> str:
    """The first that does not hold, in words."""
    for name, wanted in goal.on_pearls.items():
        there = on_pearls.count(name.lower())
        if there < wanted == 1:
            return f"{name} had not reached the pearl"
        if there < wanted:
            return f"the pearls had {there:,} {name}, and you need {wanted:,}"
    for name, most in goal.at_most.items():
        count = _count_of(name, counts)
        if count > most:
            return f"there were still {count:,} {name}" if count > 1 else f"1 {name} was left"
    for name, least in goal.at_least.items():
        count = _count_of(name, counts)
        if count < least:
            return f"you had {count:,} {name}, and you need {least:,}"
    return ""


def _count_of(name: str, counts: Counts) -> int:
    return sum(n for species, n in counts.items() if species.__name__.lower() == name.lower())


def rules_for(settings: Settings) -> Rules:
    if settings.goal is None:
        return Rules()
    return GoalRules(settings.goal, settings.fish_files, settings.longest_move, settings.pearls)


@dataclass(frozen=True)
class GoalRules(Rules):
    goal: Goal
    fish_files: tuple[str, ...]
    longest_move: int = 1
    pearls: tuple[Cell, ...] = ()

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
        return outcome_in(self.goal, self.pearls, ocean) is not None

    def as_it_plays(self, species: type[Fish]) -> type[Fish]:
        """A species that the player writes swims under a contest's referee."""
        if not (self.goal.write and self.fish_files) or issubclass(species, Refereed):
            return species
        given = [Path(name).name for name in self.fish_files[:-1]]
        if is_built_in(species) or Path(source_of(species)[1]).name in given:
            return species
        return _refereed(species, longest_move=self.longest_move, allowed=self.goal.allow)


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
