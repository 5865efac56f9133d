"""An ocean's fish as columns, which `pandas.DataFrame` takes as they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import (
    AGE_SHIFT,
    DIRECTION_MASK,
    FLAGS_SHIFT,
    HUNGER_MASK,
    HUNGER_SHIFT,
    KINDS,
    ROCK,
    WATER,
    Grid,
)
from wator.model.fish import Fish
from wator.model.inhabitants import Inhabitants
from wator.model.setting import NEVER
from wator.model.species.codecs import Codec, Stored
from wator.model.species.traits import BIRTH, Traits

Column = NDArray[Any]
Part = tuple[Any, Column]  # one species' places in a column, and its values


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


def table_of(inside: Inhabitants, names: Iterable[str]) -> dict[str, Column]:
    """A row for each fish of the species with these names, in reading order."""
    grid, table = inside.grid, inside.table
    chosen = {table.kinds[name]: table.traits[name] for name in names if name in table.kinds}
    labels = np.empty(KINDS, object)
    labels[list(chosen)] = [traits.species.__name__ for traits in chosen.values()]
    cells = _cells_of(grid, list(chosen))
    kinds, states = (grid.arrays[name].ravel().take(cells) for name in ("kinds", "states"))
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
            for name, values in _memories(grid, traits, cells[own], states[own]).items():
                parts[f"memory.{name}" if name in columns else name].append((own, values))
    return columns | {name: _joined(parts[name], len(cells)) for name in sorted(parts)}


def memory_columns(traits: Traits) -> list[str]:
    return ["lifetime" if name == BIRTH else name for name in traits.memory]


def _cells_of(grid: Grid, wanted: list[int]) -> NDArray[np.intp]:
    kinds = grid.arrays["kinds"]
    if grid.counts[wanted].sum() == grid.counts.sum():
        return np.flatnonzero((kinds != WATER) & (kinds != ROCK))
    return np.flatnonzero(np.isin(kinds, wanted, kind="sort"))


def _memories(grid: Grid, traits: Traits, cells: Column, states: Column) -> dict[str, Column]:
    memory, width = grid.arrays["memory"].ravel(), grid.memory.shape[2]
    firsts = cells * width
    found = {
        codec.name: states & 1 << bit != 0 for bit, codec in enumerate(traits.flags, FLAGS_SHIFT)
    } | {
        codec.name: _decoded(codec, memory[slot:].take(firsts))
        for slot, codec in enumerate(traits.slots)
    }
    if BIRTH in found:
        found["lifetime"] = grid.steps - found.pop(BIRTH)
    return found


def _decoded(codec: Codec, stored: Stored) -> Column:
    """Numbers if the values are numbers or None, and otherwise the objects themselves."""
    if codec.kind == "flag":
        return np.asarray(stored != 0)
    is_symbol = codec.is_symbol_code(stored)
    if codec.kind == "color" or any(each is not None for each in codec.symbols.values()):
        return _objects(codec, stored, is_symbol)
    numbers = stored if codec.kind != "any" and not is_symbol.any() else codec.numbers(stored)
    if codec.kind == "wait" and (is_never := numbers == NEVER).any():
        return np.where(is_never, np.inf, numbers)
    is_whole = not (codec.kind == "float" or codec.has_floats or is_symbol.any())
    return numbers.astype(np.int64) if is_whole else numbers


def _objects(codec: Codec, stored: Stored, is_symbol: NDArray[np.bool_]) -> Column:
    """Each different value is decoded once."""
    codes = np.union1d(list(codec.symbols), stored[~is_symbol])
    values = np.fromiter([*map(codec.decode, codes.tolist()), None], object)
    return values.take(np.searchsorted(codes, stored))  # with no value yet, it is past them all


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
