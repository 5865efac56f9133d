"""Who lives in a grid: admitting species and layers, adding fish, and changing their classes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, Self

import numpy as np

from wator.engine.grid import ROCK, Grid
from wator.errors import UserError
from wator.model import placement
from wator.model.fish import Fish
from wator.model.initializing import run_init
from wator.model.layer import Layer
from wator.model.placement import Cells
from wator.model.species import check_species, is_built_in
from wator.model.species.codecs import Stored
from wator.model.species.recoding import Memories, recoded
from wator.model.species.shared import SharedValues, changeable_by
from wator.model.species.traits import (
    BIRTH,
    Traits,
    checked_settings,
    layers_of,
    offspring_of,
    traits_of,
)
from wator.model.species_table import SpeciesTable
from wator.model.wiring import Setup

EVERYWHERE: Any = np.s_[:, :]


class Inhabitants:
    """All of an ocean's state: the grid, the table that explains it, and what the fish share."""

    def __init__(self, rows: int, cols: int, setup: Setup) -> None:
        self.grid, self.table, self.shared = Grid(rows, cols), SpeciesTable(), SharedValues()
        self.setup = setup
        self.version = 0  # grows with each change that stepping must be wired anew for

    def copy(self) -> Self:
        twin = copy(self)
        twin.grid, twin.table, twin.shared = self.grid.copy(), self.table.copy(), self.shared.copy()
        return twin

    def set_up(self, **changes: Any) -> None:
        self.version += self.setup._replace(**changes) != self.setup
        self.setup = self.setup._replace(**changes)

    def configure(self, species: type[Fish], settings: dict[str, Any]) -> None:
        self.admit(species)
        self.table.configured[species.__name__] = self.table.configured[species.__name__] | settings
        self.version += 1

    def configure_layer(self, name: str, settings: dict[str, float]) -> None:
        """Before the first step, a new `start` fills the layer again."""
        before, configured = self.table.layer_settings(name), self.table.layers_configured
        configured[name] = configured.get(name, {}) | settings
        self.version += 1
        if not self.grid.steps and settings.get("start", before["start"]) != before["start"]:
            self.fill_layer(name)

    def cells_of(self, name: str) -> Any:
        return np.nonzero(self.grid.kinds == self.table.kinds[name])

    def current_class_of(self, species: type[Fish]) -> type[Fish]:
        """The class itself, unless it is a built-in that a student's class has replaced here."""
        return (is_built_in(species) and self.table.find(species.__name__)) or species

    def admit(self, species: type[Fish], even_if_built_in: bool = False) -> Traits:
        """Makes room for a species as its class is now, and for all that it needs."""
        table, name = self.table, species.__name__
        traits, old = (
            traits_of(species if even_if_built_in else self.current_class_of(species)),
            table.traits.get(name),
        )
        if traits != old or not table.is_in_place(name):
            with self.all_or_nothing(traits.species, EVERYWHERE if old else None):
                self._enroll(traits, old)
        return traits

    def _enroll(self, traits: Traits, old: Traits | None) -> None:
        species, name = traits.species, traits.species.__name__
        old_kind = self.table.kinds.get(name)
        self.table.enroll(traits)
        self.version += 1
        self.table.configured[name] = dict(
            _still_fitting(species, self.table.configured.get(name, {}))
        )
        self.grid.widen_memory(len(traits.slots))
        for layer in layers_of(species):
            self.admit_layer(layer)
        for other in offspring_of(species):
            if other.__name__ not in self.table.traits:
                check_species(other)
                self.admit(other)
        if old:
            cells: Any = np.nonzero(self.grid.kinds == old_kind)
            self.hand_over(cells, traits, self.memories(cells, old))

    def admit_layer(self, layer: Layer) -> None:
        is_new = layer.name not in self.table.layers
        self.table.add_layer(layer)
        self.version += 1
        if len(self.grid.layers) < len(self.table.layers):
            self.grid.add_layer()
        if is_new:
            self.fill_layer(layer.name)

    def layer(self, name: str) -> Stored:
        amounts: Stored = self.grid.layers[list(self.table.layers).index(name)]
        return amounts

    def fill_layer(self, name: str) -> None:
        self.layer(name)[:] = self.table.layer_settings(name)["start"]
        self.layer(name)[self.grid.kinds == ROCK] = 0

    def add_fish(self, traits: Traits, cells: Cells, states: Any, given: Mapping[str, Any]) -> None:
        """`given` has memories as they are stored. They take the place of what __init__ assigns."""
        kind, grid = self.table.kinds[traits.species.__name__], self.grid
        self.version += not grid.counts[kind]  # stepping knows only the species that had fish
        grid.states[cells] = states
        placement.write_memory(
            grid, cells, traits, self.table.starting_memory(traits) | {BIRTH: grid.steps}
        )
        placement.set_kinds(grid, cells, kind)
        if _has_init(traits.species) and len(cells[0]):
            with self.shared.installed(changeable_by(traits.species)):
                run_init(self, traits, cells)
        placement.write_memory(grid, cells, traits, given)

    def memories(self, cells: Cells, traits: Traits) -> dict[str, Memories]:
        stored = placement.read_memory(self.grid, cells, traits)
        return {name: Memories.of(codec, stored[name]) for name, codec in traits.memory.items()}

    def hand_over(self, cells: Cells, traits: Traits, old: dict[str, Memories]) -> set[str]:
        """Makes the fish in some cells this class's. Returns the names that could not be kept."""
        kept, grid = recoded(old, traits), self.grid
        states = grid.states[cells] & ~placement.FLAG_BITS
        if kept.keys() == traits.memory.keys():
            placement.set_kinds(grid, cells, self.table.kinds[traits.species.__name__])
            grid.states[cells] = states
            placement.write_memory(grid, cells, traits, kept)
        else:
            amounts = [layer[cells] for layer in grid.layers]
            shared = self.shared.copy()
            self.add_fish(traits, cells, states, kept)
            grid.states[cells] = (
                grid.states[cells] & placement.FLAG_BITS | states
            )  # only the new memory counts
            for layer, before in zip(grid.layers, amounts, strict=True):
                layer[cells] = before
            self.shared = shared
        self.version += 1
        return old.keys() - kept.keys()

    @contextmanager
    def all_or_nothing(self, species: type[Fish], cells: Cells | None) -> Iterator[None]:
        """Takes a change back if it fails part of the way, as a student's __init__ may."""
        table, shared, grid = self.table.copy(), self.shared.copy(), self.grid
        before = cells and _has_init(species) and (grid.contents_of(cells), grid.counts.copy())
        try:
            yield
        except BaseException:
            self.table, self.shared = table, shared
            self.version += 1
            if cells and before:
                grid.put_contents(cells, before[0])
                grid.counts[:] = before[1]
            raise


def _has_init(species: type[Fish]) -> bool:
    return species.__init__ is not Fish.__init__


def _still_fitting(species: type[Fish], settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """A new version of a class may have lost a setting, or narrowed it."""
    for name, value in settings.items():
        with suppress(UserError):
            yield from checked_settings(species, {name: value}).items()
