"""An ocean's fish as columns, which `pandas.DataFrame` takes as they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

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
from wator.model.ocean.memories import Remembered, memories_of
from wator.model.ocean.state import OceanState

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


def table_of(state: OceanState, names: Iterable[str]) -> dict[str, Column]:
    """A row for each fish of the species with these names, in reading order."""
    grid, table = state.grid, state.table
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
