"""All that is in an ocean: admitting species and layers, adding fish, changing their classes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from wator.engine.grid import PARITY_SHIFT, ROCK, WATER, Grid
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.body import UNSET
from wator.model.fish.layer import Layer
from wator.model.ocean import placement
from wator.model.ocean.one_turn import PlainTurns, run_init
from wator.model.ocean.placement import Cell, Cells
from wator.model.ocean.species_table import SpeciesTable
from wator.model.ocean.wiring import Setup, Wiring
from wator.model.species import check_species, is_built_in
from wator.model.species.codecs import CODECS, Codec, Stored, text_of
from wator.model.species.shared import SharedData
from wator.model.species.traits import (
    BIRTH,
    Traits,
    can_be_given,
    checked_settings,
    enums_of,
    layers_of,
    offspring_of,
    traits_of,
)

CONSTANTS = {text_of(each): each for each in (None, True, False)}


class Memories(NamedTuple):
    """One name's values for many fish, with all that it takes to read them."""

    stored: Stored
    kind: str | None  # of its codec; None for plain numbers, as format 1 has them
    symbols: list[str]

    @classmethod
    def of(cls, codec: Codec, stored: Stored) -> "Memories":
        codes = np.unique(stored[codec.is_symbol_code(stored)]).tolist()
        symbols = [text_of(codec.symbols[code]) for code in codes if code != UNSET]
        return cls(stored, codec.kind, symbols)


class CellCopies(NamedTuple):
    """All that some cells held at one step, with what it takes to read that later."""

    cells: Cells
    contents: list[Any]  # as the grid holds them
    traits: dict[int, Traits]  # by kind
    step: int

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (*self.cells, *self.contents))


class OceanState:
    """All of an ocean's state: the grid, the table that explains it, and what the fish share."""

    def __init__(self, rows: int, cols: int, setup: Setup) -> None:
        self.grid = Grid(rows, cols)
        self.table = SpeciesTable()
        self.shared = SharedData()
        self.setup = setup
        self.version = 0  # grows with each change that stepping must be wired anew for
        self._overwritten: list[tuple[Cells, Any]] | None = None  # during `all_or_nothing`

    def copy(self) -> Self:
        twin = copy(self)
        twin.grid = self.grid.copy()
        twin.table = self.table.copy()
        twin.shared = self.shared.copy()
        return twin

    def set_up(self, **changes: Any) -> None:
        setup = self.setup._replace(**changes)
        if setup != self.setup:
            self.version += 1
        self.setup = setup

    def wiring(self) -> Wiring:
        return Wiring(self.grid, self.table, self.setup)

    def plain_turns(self) -> PlainTurns:
        """Good until the species or the settings change."""
        return PlainTurns(self.wiring(), self.shared)

    def configure(self, species: type[Fish], settings: dict[str, Any]) -> None:
        """It never puts a new class in place of the one that is here."""
        self.admit(self.table.find(species.__name__) or species)
        self.table.configured[species.__name__] = self.table.configured[species.__name__] | settings
        self.version += 1

    def configure_layer(self, name: str, settings: dict[str, float]) -> None:
        """Before the first step, a new `start` fills the layer again."""
        before = self.table.layer_settings(name)
        configured = self.table.layers_configured
        configured[name] = configured.get(name, {}) | settings
        self.version += 1
        if not self.grid.steps and settings.get("start", before["start"]) != before["start"]:
            self.fill_layer(name)

    def cells_of(self, name: str) -> Any:
        return np.nonzero(self.grid.kinds == self.table.kinds[name])

    def current_class_of(self, species: type[Fish]) -> type[Fish]:
        """The class itself, unless it is a built-in that a student's class has replaced here."""
        if is_built_in(species):
            return self.table.find(species.__name__) or species
        return species

    def admit(self, species: type[Fish], even_if_built_in: bool = False) -> Traits:
        """Makes room for a species as its class is now, and for all that it needs."""
        name = species.__name__
        if not even_if_built_in:
            species = self.current_class_of(species)
        traits = traits_of(species, self.table.given.get(name, ()))
        if traits != self.table.traits.get(name) or not self.table.is_in_place(name):
            with self.all_or_nothing():
                self._enroll(traits)
                self._admit_offspring(species)
                self._give_memories()
        return self.table.traits[name]

    def admit_with_memories(self, species: type[Fish], names: Iterable[str]) -> Traits:
        """For fish that are placed with memories, which their class may only read."""
        traits = self.admit(species)
        name = species.__name__
        new = {each for each in names if each not in traits.memory or each in traits.given}
        new = {each for each in new if can_be_given(traits.species, each)}
        if new:
            self.table.placed_with[name] = self.table.placed_with.get(name, frozenset()) | new
            self._give_memories()
        return self.table.traits[name]

    def _enroll(self, traits: Traits) -> None:
        species = traits.species
        name = traits.species.__name__
        old = self.table.traits.get(name)
        old_kind = self.table.kinds.get(name)
        self.table.enroll(traits)
        self.version += 1
        settings = self.table.configured.get(name, {})
        self.table.configured[name] = dict(_still_fitting(species, settings))
        self.grid.widen_memory(len(traits.slots))
        for layer in layers_of(species):
            self.admit_layer(layer)
        if old:
            cells: Any = np.nonzero(self.grid.kinds == old_kind)
            self.hand_over(cells, traits, self.memories(cells, old))

    def _admit_offspring(self, species: type[Fish]) -> None:
        for other in offspring_of(species):
            if other.__name__ not in self.table.traits:
                check_species(other)
                self.admit(other)

    def _give_memories(self) -> None:
        before = self.table.given
        self.table.given = self.table.memories_to_give()
        for name, traits in list(self.table.traits.items()):
            given = self.table.given.get(name, frozenset())
            if given != before.get(name, frozenset()):
                self._enroll(traits_of(traits.species, given))

    def admit_layer(self, layer: Layer) -> None:
        if layer.most_layer:
            self.admit_layer(self.table.layers.get(layer.most_layer.name, layer.most_layer))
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
        kind = self.table.kinds[traits.species.__name__]
        grid = self.grid
        if not grid.counts[kind]:
            self.version += 1  # stepping knows only the species that had fish
        if _has_init(traits.species):
            self._note_overwritten(cells)
        grid.states[cells] = states
        starting = self.table.starting_memory(traits) | {BIRTH: grid.steps}
        placement.write_memory(grid, cells, traits, starting)
        placement.set_kinds(grid, cells, kind)
        if _has_init(traits.species) and len(cells[0]):
            run_init(self.wiring(), self.shared, traits, cells)
        placement.write_memory(grid, cells, traits, given)

    def memories(self, cells: Cells, traits: Traits) -> dict[str, Memories]:
        stored = placement.read_memory(self.grid, cells, traits)
        return {name: Memories.of(codec, stored[name]) for name, codec in traits.memory.items()}

    def hand_over(self, cells: Cells, traits: Traits, old: dict[str, Memories]) -> set[str]:
        """Makes the fish in some cells this class's. Returns the names that could not be kept."""
        self._note_overwritten(cells)
        grid = self.grid
        recalled = recoded(old, traits)
        kept = dict.fromkeys(traits.given, UNSET) | recalled
        states = grid.states[cells] & ~placement.FLAG_BITS
        if kept.keys() == traits.memory.keys():
            placement.set_kinds(grid, cells, self.table.kinds[traits.species.__name__])
            grid.states[cells] = states
            placement.write_memory(grid, cells, traits, kept)
        else:
            amounts = [layer[cells] for layer in grid.layers]
            shared = self.shared.changes
            self.add_fish(traits, cells, states, kept)
            new_flags = grid.states[cells] & placement.FLAG_BITS
            grid.states[cells] = states | new_flags  # of all that __init__ did, only memory counts
            for layer, before in zip(grid.layers, amounts, strict=True):
                layer[cells] = before
            self.shared.changes = shared
        self.version += 1
        return old.keys() - recalled.keys()

    def copy_cells(self, cells: Cells) -> CellCopies:
        return CellCopies(
            cells, self.grid.contents_of(cells), self.table.by_kind(), self.grid.steps
        )

    def put_back(self, copies: CellCopies) -> None:
        """Steps may have been taken since, and species reloaded."""
        rows, cols = cells = copies.cells
        with self.all_or_nothing():
            self._note_overwritten(cells)
            placement.set_kinds(self.grid, cells, WATER)  # which takes its fish out of the counts
            self.grid.put_contents(cells, copies.contents)
            kinds = self.grid.kinds[cells]
            self.grid.kinds[cells] = WATER  # so that `set_kinds` counts each fish in again
            for kind in np.unique(kinds).tolist():
                alike = rows[kinds == kind], cols[kinds == kind]
                if kind in copies.traits:
                    self._revive(alike, copies.traits[kind], self.grid.steps - copies.step)
                else:
                    placement.set_kinds(self.grid, alike, kind)
        self.version += 1

    def _revive(self, cells: Cells, old: Traits, steps_missed: int) -> None:
        """Fish that have been put back are due in the next step, and no older than they were."""
        grid = self.grid
        name = old.species.__name__
        placement.set_kinds(grid, cells, self.table.kinds[name])
        grid.states[cells] ^= np.uint32(steps_missed % 2 << PARITY_SHIFT)
        if BIRTH in old.memory:
            births = placement.read_stored(grid, cells, old, old.memory[BIRTH])
            births[births != UNSET] += steps_missed
            placement.write_memory(grid, cells, old, {BIRTH: births})
        if old != self.table.traits[name]:
            self.hand_over(cells, self.table.traits[name], self.memories(cells, old))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Takes a change back if it fails part of the way, as a student's __init__ may."""
        if self._overwritten is not None:  # it is a part of a larger change
            yield
            return
        table = self.table.copy()
        shared = self.shared.changes
        self._overwritten = []
        try:
            yield
        except BaseException:
            self.table = table
            self.shared.changes = shared
            self.version += 1
            for cells, contents in reversed(self._overwritten):
                self.grid.put_contents(cells, contents)
            if self._overwritten:
                self.grid.count_again()
            raise
        finally:
            self._overwritten = None

    @contextmanager
    def turn_undone_on_failure(self, cell: Cell) -> Iterator[None]:
        """Takes back a turn from this cell, if anything fails meanwhile."""
        near = self.grid.cells_in_reach(*cell)
        contents = self.grid.contents_of(near)
        counts = self.grid.counts.copy()
        shared = self.shared.changes
        try:
            yield
        except BaseException:
            self.grid.put_contents(near, contents)
            self.grid.counts[:] = counts
            self.shared.changes = shared
            self.version += 1
            raise

    def _note_overwritten(self, cells: Cells) -> None:
        if self._overwritten is not None:
            self._overwritten.append((cells, self.grid.contents_of(cells)))


def _has_init(species: type[Fish]) -> bool:
    return species.__init__ is not Fish.__init__


def _still_fitting(species: type[Fish], settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """A new version of a class may have lost a setting, or narrowed it."""
    for name, value in settings.items():
        with suppress(UserError):
            yield from checked_settings(species, {name: value}).items()


# Carrying memories over to a new version of a class, from a living ocean or a snapshot.


def recoded(old: dict[str, Memories], traits: Traits) -> dict[str, Stored]:
    """Those that the species still remembers and can hold, as it stores them."""
    kept = {}
    for name in old.keys() & traits.memory.keys():
        with suppress(ValueError, KeyError):
            kept[name] = _recoded(old[name], traits.memory[name], traits)
    return kept


def _recoded(old: Memories, new: Codec, traits: Traits) -> Stored:
    reader = CODECS[old.kind or ("float" if new.kind == "float" else "int")](new.name)
    symbols = [symbol_for(text, traits) for text in old.symbols]
    codes = [UNSET, *map(reader._code_of, symbols)]
    is_symbol = reader.is_symbol_code(old.stored)
    if not (reader.accept(old.stored[~is_symbol]) and np.isin(old.stored[is_symbol], codes).all()):
        raise ValueError
    if reader.kind == new.kind:
        new.accept(old.stored[~is_symbol])
        for symbol in symbols:
            new._code_of(symbol)
        return old.stored
    values, places = np.unique(old.stored, return_inverse=True)
    if UNSET in values:
        raise ValueError
    new_values = np.array([new.encode(reader.decode(each)) for each in values.tolist()])
    return new_values.take(places)


def symbol_for(text: str, traits: Traits) -> Any:
    if text.startswith("'"):
        return text[1:]
    members = {
        text_of(member): member for kind in enums_of(traits.species)[::-1] for member in kind
    }
    return (members | CONSTANTS)[text]
