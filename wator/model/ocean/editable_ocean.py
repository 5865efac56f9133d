"""The part of an ocean that is changed between steps, and that tells its observers so."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np

from wator.engine.engine import usable_cores
from wator.engine.grid import ROCK, WATER, packed
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.layer import Layer, checked_layer_settings
from wator.model.fish.vocabulary import key_of
from wator.model.ocean import placement
from wator.model.ocean.player import Player
from wator.model.ocean.readable_ocean import ReadableOcean
from wator.model.ocean.tracking import Cell
from wator.model.species.traits import Traits, checked_settings, is_read_by
from wator.validation import (
    Count,
    Share,
    Threads,
    checked,
)

Subject = TypeVar("Subject", contravariant=True)


class Observer(Protocol[Subject]):
    def update(self, ocean: Subject, /) -> None:
        """Called after each `step` call and each edit."""


class EditableOcean(ReadableOcean):
    """`Ocean` adds time to this."""

    _followed: Cell | None
    _player: Player | None
    _observers: list[Observer[Self] | Callable[[Self], object]]

    # Settings.

    @property
    def wrap(self) -> bool:
        return self._inside.setup.wrap

    @wrap.setter
    def wrap(self, value: bool) -> None:
        self._inside.set_up(wrap=checked("wrap", bool, value))
        self._notify()

    @property
    def moves_only(self) -> bool:
        """While set, nothing breeds, starves or is eaten."""
        return self._inside.setup.moves_only

    @moves_only.setter
    def moves_only(self, value: bool) -> None:
        self._inside.set_up(moves_only=checked("moves_only", bool, value))
        self._notify()

    @property
    def threads(self) -> int:
        return self._inside.setup.threads

    @threads.setter
    def threads(self, value: int | None) -> None:
        self._inside.set_up(threads=checked_threads(value))

    def configure(self, what: type[Fish] | Layer, /, **settings: Any) -> None:
        """Sets gestation and the like, for this exact species or layer in this ocean."""
        if isinstance(what, Layer):
            proper = checked_layer_settings(what.name, settings)
            self._inside.configure_layer(self._admitted(what), proper)
        else:
            self._check(what)
            species = self._inside.table.find(what.__name__) or what
            self._inside.configure(species, checked_settings(species, settings))
        self._notify()

    def replace_species(self, species: type[Fish]) -> None:
        """Hands the fish of the species with this class's name over to this class."""
        self._check(species)
        if self._inside.table.find(species.__name__):
            self._inside.admit(species, even_if_built_in=True)
            self._notify()

    # Cells.

    def populate(
        self,
        species: type[Fish],
        count: int | None = None,
        *,
        density: float | None = None,
        memory: dict[str, Any] | None = None,
    ) -> None:
        """Adds fish in random empty cells, with random headings and ages.

        `density` is a share of all the cells. A memory is one value, or one for each fish.
        """
        self._check(species)
        if (count is None) == (density is None):
            raise UserError("populate takes either a count or a density")
        if density is not None:
            count = round(checked("density", Share, density) * self.rows * self.cols)
        count, inside = checked("count", Count, count), self._inside
        keys = self.seed, self.steps, key_of(species), int(inside.grid.counts.sum())
        dice = placement.randomness(*keys)
        batches = placement.random_empty_cells(inside.grid, count, dice)
        with inside.all_or_nothing():
            traits = self._admit(species, memory)
            ages = self.life(traits.species)["gestation"] or 1
            stored = placement.stored_form(traits, memory or {})
            for cells, given in placement.dealt(batches, stored, count, keys):
                direction, age = (
                    dice.randint(n, size=len(cells[0]), dtype=np.uint32) for n in (4, ages)
                )
                inside.add_fish(traits, cells, packed(direction, self.steps, 0, 0, 0, age), given)
        self._notify()

    def place(
        self,
        species: type[Fish],
        row: int,
        col: int,
        direction: Direction | None = None,
        **state: Any,
    ) -> None:
        """Puts one fish in a cell, in place of what is there. `state` is as for `paint`."""
        self._check(species)
        self.paint(species, *self._cell(row, col), direction, **state)

    def place_rock(self, row: int, col: int) -> None:
        self.paint(ROCK, *self._cell(row, col))

    def remove(self, row: int, col: int) -> None:
        self.paint(WATER, *self._cell(row, col))

    def paint(
        self,
        what: type[Fish] | int,
        rows: Any,
        cols: Any,
        direction: Any = None,
        *,
        age: Any = 0,
        hunger: Any = 0,
        memory: dict[str, Any] | None = None,
    ) -> None:
        """Fills many cells with a species, ROCK or WATER. Each number may be an array."""
        inside, species = self._inside, cast(Any, what)
        selection = placement.Selection(inside.grid, rows, cols)
        if isinstance(what, int) and what in (WATER, ROCK):
            placement.set_kinds(inside.grid, selection.cells, what)
        else:
            self._check(species)
            if direction is None:
                direction = selection.random_directions(self.seed, self.steps)
            states = selection.states(direction, age, hunger)
            with inside.all_or_nothing():
                traits = self._admit(species, memory)
                stored = placement.stored_form(traits, memory or {})
                given = {name: selection.each(values) for name, values in stored.items()}
                inside.add_fish(traits, selection.cells, states, given)
        if self._followed and selection.covers(*self._followed):
            self._followed = None
        self._player = self._player and self._player.without(selection.covers)
        self._notify()

    def _admit(self, species: type[Fish], memory: object) -> Traits:
        names = memory if isinstance(memory, Mapping) else ()
        species = self._inside.current_class_of(species)
        known = [name for name in names if is_read_by(species, name)]
        return self._inside.admit_with_memories(species, known)

    # Observers.

    def attach(self, observer: Observer[Self] | Callable[[Self], object]) -> None:
        """Its `update`, or the function itself, gets the ocean after each `step` call and edit."""
        if not callable(getattr(observer, "update", observer)):
            raise UserError("an observer needs a method update(ocean), or is such a function")
        self._observers.append(observer)

    def detach(self, observer: Observer[Self] | Callable[[Self], object]) -> None:
        if observer not in self._observers:
            raise UserError(f"{observer!r:.60} is not attached to this ocean")
        self._observers.remove(observer)

    def _notify(self) -> None:
        for observer in tuple(self._observers):
            cast(Any, getattr(observer, "update", observer))(self)


def checked_threads(threads: int | None) -> int:
    return usable_cores() if threads is None else int(checked("threads", Threads, threads))
