"""All of an ocean's fish at once: as columns for pandas, and as rows × columns for pictures."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import (
    AGE_SHIFT,
    DIRECTION_MASK,
    HUNGER_MASK,
    HUNGER_SHIFT,
    KINDS,
    ROCK,
    WATER,
    Grid,
)
from wator.model.fish import Fish
from wator.model.fish.body import UNSET
from wator.model.fish.setting import NEVER
from wator.model.ocean.placement import read_stored
from wator.model.ocean.state import OceanState
from wator.model.species import eats_fish
from wator.model.species.codecs import Codec
from wator.model.species.traits import BIRTH, Traits

HAS_COLOR = np.uint32(0xFF000000)

Column = NDArray[Any]
Part = tuple[Any, Column]  # one species' places in a column, and its values


# What fish remember.


def memories_of(traits: Traits) -> dict[str, Codec]:
    """By the names that a user knows."""
    return {"lifetime" if name == BIRTH else name: codec for name, codec in traits.memory.items()}


class Remembered:
    """One memory, of the fish at any NumPy index."""

    def __init__(self, state: OceanState, cells: Any, traits: Traits, codec: Codec) -> None:
        grid = state.grid
        stored = read_stored(grid, cells, traits, codec)
        if codec.name in traits.given:
            usual = state.table.usual_memory(traits)[codec.name]
            stored = np.where(stored == UNSET, usual, stored)
        self._codec = codec
        self._stored = grid.steps - stored if codec.name == BIRTH else stored

    def numbers(self) -> NDArray[np.float64]:
        """NaN for what is no number, and infinity for never."""
        codec = self._codec
        stored = self._stored
        is_as_stored = codec.kind != "any" and not codec.is_symbol_code(stored).any()
        numbers = stored if is_as_stored else codec.numbers(stored)
        return np.where(numbers == NEVER, np.inf, numbers) if codec.kind == "wait" else numbers

    def values(self) -> NDArray[Any]:
        """Numbers if the values are numbers or None, and otherwise the objects themselves."""
        codec = self._codec
        if codec.kind == "flag":
            return np.asarray(self._stored != 0)
        if codec.kind == "color" or any(each is not None for each in codec.symbols.values()):
            return self._objects()
        numbers = self.numbers()
        is_whole = not (codec.kind == "float" or codec.has_floats) and np.isfinite(numbers).all()
        return numbers.astype(np.int64) if is_whole else numbers

    def places(self, place_of_code: dict[float, int]) -> NDArray[np.float64]:
        """For a memory with few values, by how each is stored. NaN for any other."""
        codes, places = np.array(sorted(place_of_code.items())).T
        found = np.searchsorted(codes, self._stored).clip(max=len(codes) - 1)
        return np.where(codes[found] == self._stored, places[found], np.nan)

    def _objects(self) -> NDArray[Any]:
        """Each different value is decoded once."""
        codec = self._codec
        stored = self._stored
        codes = np.union1d(list(codec.symbols), stored[~codec.is_symbol_code(stored)])
        values = np.fromiter([*map(codec.decode, codes.tolist()), None], object)
        places = np.searchsorted(codes, stored)  # with no value yet, it is past them all
        return np.asarray(values.take(places))


# Columns, which `pandas.DataFrame` takes as they are.


class SpeciesName(str):
    """Text for pandas, which still has the `__name__` of the class that it stands for."""

    @property
    def __name__(self) -> str:
        return str(self)


class CountsBySpecies(dict[type[Fish], NDArray[np.int64]]):
    """A column for each species, found by its class or by its name."""

    def __missing__(self, name: object) -> NDArray[np.int64]:
        return {species.__name__: counts for species, counts in self.items()}[name]  # type: ignore[index]

    def keys(self) -> Any:
        """The names, since pandas labels its columns with these."""
        return dict.fromkeys(SpeciesName(species.__name__) for species in self).keys()


def table_of(state: OceanState, names: Iterable[str]) -> dict[str, Column]:
    """A row for each fish of the species with these names, in reading order."""
    grid = state.grid
    table = state.table
    chosen = {table.kinds[name]: table.traits[name] for name in names if name in table.kinds}
    labels = np.empty(KINDS, object)
    labels[list(chosen)] = [traits.species.__name__ for traits in chosen.values()]
    cells = _cells_of(grid, list(chosen))
    kinds = grid.arrays["kinds"].ravel().take(cells)
    states = grid.arrays["states"].ravel().take(cells)
    rows = cells // grid.stride
    columns = {
        "species": labels.take(kinds),
        "row": rows,
        "col": cells - rows * grid.stride,
        "direction": (states & DIRECTION_MASK).astype(np.int64),
        "age": (states >> AGE_SHIFT).astype(np.int64),
        "hunger": (states >> HUNGER_SHIFT & HUNGER_MASK).astype(np.int64),
    }
    parts = defaultdict[str, list[Part]](list)
    for kind, traits in chosen.items():
        if traits.memory:
            own = slice(None) if grid.counts[kind] == len(cells) else np.flatnonzero(kinds == kind)
            places = rows[own], columns["col"][own]
            for name, codec in memories_of(traits).items():
                values = Remembered(state, places, traits, codec).values()
                parts[f"memory.{name}" if name in columns else name].append((own, values))
    return columns | {name: _joined(parts[name], len(cells)) for name in sorted(parts)}


def _cells_of(grid: Grid, wanted: list[int]) -> NDArray[np.intp]:
    kinds = grid.arrays["kinds"]
    if grid.counts[wanted].sum() == grid.counts.sum():
        return np.flatnonzero((kinds != WATER) & (kinds != ROCK))
    return np.flatnonzero(np.isin(kinds, wanted, kind="sort"))


def _joined(parts: list[Part], length: int) -> Column:
    """Fish that have no such memory get NaN, or None among objects."""
    kind = np.result_type(*(values for _, values in parts))
    if sum(len(values) for _, values in parts) == length:
        column = np.empty(length, kind)
    else:
        column = np.full(length, None if kind.hasobject else np.nan)
    for places, values in parts:
        column[places] = values
    return column


# One thing about every fish, as rows × columns.


class Reading(NamedTuple):
    """NaN where no fish has a value. With `labels`, a value is a place among them."""

    values: NDArray[np.float32]
    labels: tuple[str, ...] = ()


class Readings:
    """Reads the ocean as it is now. Every array that it gives is a new one."""

    def __init__(self, state: OceanState) -> None:
        self._state = state
        self._grid = state.grid
        self._traits = state.table.by_kind()

    def names(self) -> tuple[str, ...]:
        """What `of` can read here."""
        own = {name for traits in self._traits.values() for name in _memories(traits)}
        return "age", "hunger", *sorted(own)

    def colors(self, cells: Any = ...) -> NDArray[np.uint32] | None:
        """0xFFRRGGBB for a fish with a color of its own, and else 0. None if there is none."""
        kinds = [kind for kind, traits in self._living() if "color" in traits.memory]
        if not kinds:
            return None
        stored = self._grid.memory[..., 0][cells]  # a color has the first slot
        colors: NDArray[np.uint32] = stored.view(np.uint64).astype(np.uint32)
        colors |= HAS_COLOR
        colors *= self._holding(kinds, cells)
        return colors

    def of(self, name: str) -> Reading:
        """Age, hunger, lifetime or a memory. One that holds any number is read as numbers."""
        states = self._grid.states
        living = self._living()
        if name == "age":
            return Reading(self._only([kind for kind, _ in living], states >> AGE_SHIFT))
        if name == "hunger":
            kinds = [kind for kind, traits in living if eats_fish(traits.species)]
            return Reading(self._only(kinds, states >> HUNGER_SHIFT & HUNGER_MASK))
        owners = [(kind, traits) for kind, traits in living if name in _memories(traits)]
        symbols = _symbols([_memories(traits)[name] for _, traits in owners])
        labels = tuple(sorted({_label(each) for each in symbols}))
        values = np.full(states.shape, np.nan, np.float32)
        for kind, traits in owners:
            cells = self._grid.kinds == kind
            codec = _memories(traits)[name]
            remembered = Remembered(self._state, cells, traits, codec)
            read = remembered.places(_places(codec, labels)) if labels else remembered.numbers()
            values[cells] = np.where(np.isinf(read), np.nan, read)
        return Reading(values, labels)

    def _living(self) -> list[tuple[int, Traits]]:
        return [(kind, traits) for kind, traits in self._traits.items() if self._grid.counts[kind]]

    def _holding(self, kinds: list[int], cells: Any = ...) -> NDArray[np.bool_]:
        held = self._grid.kinds[cells]
        holding = np.zeros(held.shape, bool)
        for kind in kinds:
            holding |= held == kind
        return holding

    def _only(self, kinds: list[int], numbers: NDArray[Any]) -> NDArray[np.float32]:
        """A sum, since choosing cell by cell is several times slower."""
        blanks = np.array([np.nan, 0], np.float32).take(self._holding(kinds).view(np.uint8))
        return numbers.astype(np.float32) + blanks


def _memories(traits: Traits) -> dict[str, Codec]:
    named = memories_of(traits)
    return {name: codec for name, codec in named.items() if name[0] != "_" and name != "color"}


def _codes(codec: Codec) -> dict[float, Any]:
    """All that it can hold, by how it is stored; nothing if that includes numbers."""
    if codec.kind in ("flag", "direction"):
        return {code: codec.decode(code) for code in range(2 if codec.kind == "flag" else 4)}
    return {} if codec.has_ints or codec.has_floats else dict(codec.symbols)


def _symbols(codecs: list[Codec]) -> list[Any]:
    codes = [_codes(codec) for codec in codecs]
    return [symbol for each in codes for symbol in each.values()] if all(codes) else []


def _label(symbol: object) -> str:
    return str(symbol.name if isinstance(symbol, Enum) else symbol)


def _places(codec: Codec, labels: tuple[str, ...]) -> dict[float, int]:
    place_of = {label: place for place, label in enumerate(labels)}
    return {code: place_of[_label(symbol)] for code, symbol in _codes(codec).items()}
