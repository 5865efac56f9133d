"""What a game needs of the running ocean: its rules, steering a fish, and timing a race."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.fish import Fish, Shark
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Ocean
from wator.model.species import eats_fish
from wator.simulation.edits import UndoableEdit
from wator.simulation.following import nearest_fish
from wator.simulation.frame import Cell
from wator.simulation.timeline import Timeline

MOST_COMPARED = 2_000  # fish, when picking one to steer


class Rules:
    """What the player may do with an ocean: here, anything. A challenge has a stricter subclass."""

    def allowed_part(self, edit: UndoableEdit, timeline: Timeline) -> UndoableEdit:
        """Raises a UserError that says why, if no part of it is allowed."""
        return edit

    def budget_left(self, timeline: Timeline) -> dict[str, int]:
        return {}

    def is_over(self, ocean: Ocean) -> bool:
        """Whether the ocean must stop here."""
        return False

    def as_it_plays(self, species: type[Fish]) -> type[Fish]:
        """The class that swims for one that has been loaded."""
        return species


RulesFor = Callable[[Settings], Rules]


def replacements(ocean: Ocean, newest: dict[str, type[Fish]], rules: Rules) -> list[type[Fish]]:
    """The classes that should take over from the ocean's own of the same name."""
    present = ocean.species
    in_play = (rules.as_it_plays(newest.get(old.__name__, old)) for old in present)
    return [species for species in in_play if species not in present]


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


def fish_to_steer(
    ocean: Ocean, species: type[Fish] | None = None, near: Cell | None = None
) -> Cell:
    """The one near a cell. Or else a well-fed one: of that species, or a shark, or any fish."""
    found = nearest_fish(ocean, near) if near else None
    if found:
        return found
    living = [each for each, count in ocean.counts().items() if count and species in (None, each)]
    if not living:
        raise UserError(f"There is no {species.__name__ if species else 'fish'} here to steer.")
    best = max(living, key=lambda each: (issubclass(each, Shark), eats_fish(each)))
    rows, cols = np.nonzero(ocean.kinds == ocean.kind_of(best))
    from_middle = np.hypot(rows - ocean.rows / 2, cols - ocean.cols / 2)
    central = np.argsort(from_middle, kind="stable")[:MOST_COMPARED]
    hunger = ocean.details((rows[central], cols[central])).hunger
    chosen = central[hunger.argmin()]
    return int(rows[chosen]), int(cols[chosen])


class Race:
    """Which species has reached a scenario's finish line, and when."""

    def __init__(self) -> None:
        self._settings: Settings | None = None  # of the ocean that the times are for
        self._times: dict[str, int] = {}

    def note_step(self, settings: Settings, ocean: Ocean) -> None:
        if settings.finish is None:
            return
        self._times = self.times(settings, ocean.steps - 1)
        self._settings = settings
        across = np.unique(ocean.kinds[:, settings.finish :])
        for species in ocean.species:
            if ocean.kind_of(species) in across:
                self._times.setdefault(species.__name__, ocean.steps)

    def times(self, settings: Settings, step: int) -> dict[str, int]:
        """The step in which each species finished, up to this one. The winner is first."""
        times = self._times if settings is self._settings else {}
        return {name: time for name, time in times.items() if time <= step}
