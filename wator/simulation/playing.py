"""The edits of a game: steering a fish, and spending a challenge's budget."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from wator.errors import UserError
from wator.files.goal import ROCKS, Goal
from wator.files.scenario import Settings
from wator.model.fish import Fish, Shark
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.species import eats_fish, find_species, source_of
from wator.model.species.referee import Refereed, with_referee
from wator.simulation.edits import Cells, Paint, Patch, StrokeSegment, UndoableEdit
from wator.simulation.following import nearest_fish
from wator.simulation.frame import Cell
from wator.simulation.timeline import Timeline

MOST_COMPARED = 2_000  # fish, when picking one to steer


class _Steering:
    def inverse(self, ocean: Ocean) -> "UndoableEdit":
        """Where rewind is off, the steps stay taken."""
        return LetGo()


@dataclass(frozen=True)
class TakeControl(_Steering):
    cell: Cell

    def apply(self, ocean: Ocean) -> None:
        ocean.take_control(*self.cell)


@dataclass(frozen=True)
class Steer(_Steering):
    heading: Direction

    def apply(self, ocean: Ocean) -> None:
        ocean.steer(self.heading)


class GoOnAsYoung(_Steering):
    def apply(self, ocean: Ocean) -> None:
        ocean.go_on_as_young()


class LetGo(_Steering):
    def apply(self, ocean: Ocean) -> None:
        ocean.let_go()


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


def replacements(
    ocean: Ocean, newest: dict[str, type[Fish]], settings: Settings
) -> list[type[Fish]]:
    """The classes that should take over from the ocean's own of the same name."""
    present = ocean.species
    in_play = (_as_it_plays(newest.get(old.__name__, old), settings) for old in present)
    return [species for species in in_play if species not in present]


def _as_it_plays(species: type[Fish], settings: Settings) -> type[Fish]:
    """A species that the player writes for a challenge swims under a contest's referee."""
    written = settings.fish_files[-1:] if settings.goal and settings.goal.write else ()
    is_players = any(Path(name).name == Path(source_of(species)[1]).name for name in written)
    return _refereed(species) if is_players and not issubclass(species, Refereed) else species


_refereed = cache(with_referee)


def is_over(goal: Goal | None, ocean: Ocean) -> bool:
    """Whether a challenge is decided, or waits for the player to go on as one of their young."""
    if goal is None:
        return False
    is_dead = ocean.player is not None and not ocean.player.is_alive
    return is_dead or goal.verdict(ocean.steps, ocean.counts(), ocean.player) is not None


def budget_left(goal: Goal | None, timeline: Timeline) -> dict[str, int]:
    if not (goal and goal.budget):
        return {}
    spent = Counter[str]()
    for edit in timeline.edits_so_far:
        if isinstance(edit, Spend):
            spent[_name_of(edit.what)] += len(edit.cells[0])
    return {name: most - spent[name.lower()] for name, most in goal.budget.items()}


def allowed_part(edit: UndoableEdit, goal: Goal | None, timeline: Timeline) -> UndoableEdit:
    """What a challenge makes of an edit. Raises a UserError that says why, if it is nothing."""
    if goal is None or isinstance(edit, Steer | GoOnAsYoung):
        return edit
    ocean, left = timeline.ocean, budget_left(goal, timeline)
    if is_over(goal, ocean):
        raise UserError("This challenge is over. R tries again, and Esc leaves it.")
    by_name = {name.lower(): count for name, count in left.items()}
    if not isinstance(edit, StrokeSegment) or _name_of(edit.what) not in by_name:
        allowed = f"only add {' and '.join(left)}" if left else "not change the ocean"
        raise UserError(f"In this challenge you may {allowed}. Esc leaves it.")
    if not (most := by_name[_name_of(edit.what)]):
        raise UserError("You have none left. Ctrl+Z takes some back.")
    rows, cols = edit.cells(ocean.rows, ocean.cols, ocean.wrap)
    nearest_first = np.argsort(abs(rows - edit.start[0]) + abs(cols - edit.start[1]), kind="stable")
    paid = nearest_first[ocean.kinds[rows, cols][nearest_first] == WATER][:most]
    if not len(paid):
        raise UserError("In a challenge you can paint only on open water.")
    return Spend(paint_named(_name_of(edit.what)), (rows[paid], cols[paid]), edit.direction)


def fish_to_steer(
    ocean: Ocean, species: type[Fish] | None = None, near: Cell | None = None
) -> Cell:
    """The one near a cell. Or else a well-fed one: of that species, or a shark, or any fish."""
    if near and (found := nearest_fish(ocean, near)):
        return found
    living = [each for each, count in ocean.counts().items() if count and species in (None, each)]
    if not living:
        raise UserError(f"There is no {species.__name__ if species else 'fish'} here to steer.")
    best = max(living, key=lambda each: (issubclass(each, Shark), eats_fish(each)))
    rows, cols = np.nonzero(ocean.kinds == ocean.kind_of(best))
    central = np.argsort(np.hypot(rows - ocean.rows / 2, cols - ocean.cols / 2), kind="stable")
    central = central[:MOST_COMPARED]
    chosen = central[ocean.details((rows[central], cols[central])).hunger.argmin()]
    return int(rows[chosen]), int(cols[chosen])


def _name_of(what: Paint) -> str:
    return ROCKS if what == ROCK else getattr(what, "__name__", "").lower()
