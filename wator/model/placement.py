"""Putting fish into a grid, and reading them out, between steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.model.direction import Direction
from wator.model.engine import grid as layout
from wator.model.engine.grid import KINDS, WATER, Grid, packed
from wator.model.engine.memory import HOLDS, memory_of, range_of
from wator.model.fish import Fish
from wator.model.limits import MAX_WAIT
from wator.model.location import LOCATIONS

Cells = tuple[Any, Any]  # rows and columns, as NumPy takes them
FLAG_BITS = np.uint32(layout.FLAGS_MASK << layout.FLAGS_SHIFT)


def luck(*keys: int) -> np.random.RandomState:
    """NumPy promises that this generator, unlike its newer one, never changes its numbers."""
    return np.random.RandomState(np.random.PCG64(keys))


def whole_numbers(name: str, values: Any, most: int) -> NDArray[np.int64]:
    """A number or an array as whole numbers from 0 to `most`, or a ValueError."""
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > most):
        raise UserError(f"{name} must be a whole number from 0 to {most:,}, not {values!r:.40}")
    return array.astype(np.int64)


class Brush:
    """Cells that a caller has named, checked, with each one only once."""

    def __init__(self, grid: Grid, rows: Any, cols: Any) -> None:
        rows = whole_numbers("row", rows, grid.rows - 1)
        named = rows * grid.cols + whole_numbers("col", cols, grid.cols - 1)
        self._shape, self._cols = named.shape, grid.cols
        self._flat, self._first = np.unique(named, return_index=True)
        self.cells: Cells = np.divmod(self._flat, grid.cols)

    def covers(self, row: int, col: int) -> bool:
        return row * self._cols + col in self._flat

    def each(self, values: Any) -> Any:
        """One value for each cell, from one for all or one for each cell as it was named."""
        return np.broadcast_to(values, self._shape).ravel()[self._first]

    def random_directions(self, *keys: int) -> Any:
        return luck(*keys, int(self._flat.sum())).randint(4, size=self._shape, dtype=np.uint32)

    def states(self, direction: Any, age: Any, hunger: Any) -> Any:
        if isinstance(direction, str):
            raise UserError(f"direction must be like Direction.NORTH, not {direction!r:.40}")
        direction = self.each(whole_numbers("direction", direction, layout.DIRECTION_MASK))
        age = self.each(whole_numbers("age", age, MAX_WAIT))
        return new_states(direction, age, self.each(whole_numbers("hunger", hunger, MAX_WAIT)))


def fits(start: object, values: Any) -> bool:
    """Can a memory with this starting value hold all these values?"""
    array, (low, high) = np.asarray(values), range_of(type(start))
    if array.dtype.kind not in "biuf" or not np.all((low <= array) & (array <= high)):
        return False
    return type(start) is float or bool(np.all(array % 1 == 0))


def checked_memory(species: type[Fish], given: dict[str, Any]) -> dict[str, Any]:
    """All that a species remembers: the values given, and its starting values for the rest."""
    starts = memory_of(species).starts
    for name, values in given.items():
        if name not in starts:
            raise UserError(f"{species.__name__} remembers nothing called {name!r:.40}")
        if not fits(starts[name], values):
            raise UserError(f"{species.__name__}.{name} can hold only {HOLDS[type(starts[name])]}")
    return starts | given


def set_kinds(grid: Grid, cells: Cells, kind: int) -> None:
    """Changes cells, of which no two are the same, and keeps the counts right."""
    old = np.ravel(grid.kinds[cells])
    grid.counts -= np.bincount(old, minlength=KINDS)
    grid.counts[kind] += len(old)
    grid.counts[WATER] = grid.counts[layout.ROCK] = 0
    grid.kinds[cells] = kind


def write_memory(grid: Grid, cells: Cells, species: type[Fish], values: dict[str, Any]) -> None:
    memory = memory_of(species)
    if memory.flags:
        flags = sum(np.uint32(values[name]) << bit for bit, name in enumerate(memory.flags))
        grid.states[cells] = grid.states[cells] & ~FLAG_BITS | flags << layout.FLAGS_SHIFT
    for slot, name in enumerate(memory.slots):
        grid.memory[(*cells, slot)] = values[name]


def read_memory(grid: Grid, cells: Cells, species: type[Fish]) -> dict[str, Any]:
    """For each name, the values in those cells, as plain numbers."""
    memory = memory_of(species)
    flags = grid.states[cells] >> layout.FLAGS_SHIFT
    values = {name: flags >> bit & 1 for bit, name in enumerate(memory.flags)}
    return values | {name: grid.memory[(*cells, slot)] for slot, name in enumerate(memory.slots)}


def random_empty_cells(grid: Grid, count: int, dice: np.random.RandomState) -> Iterator[Cells]:
    """So many different empty cells, evenly at random, a band of rows at a time."""
    room = sum(np.count_nonzero(grid.kinds[band] == WATER) for band in grid.bands())
    if count > room:
        raise UserError(f"{count:,} fish do not fit in the {room:,} empty cells of this ocean")
    return _spread(grid, count, int(room), dice)


def _spread(grid: Grid, count: int, room: int, dice: np.random.RandomState) -> Iterator[Cells]:
    for band in grid.bands():
        if count == 0:
            return
        empty = np.flatnonzero(grid.kinds[band] == WATER)
        room -= len(empty)
        share = int(dice.hypergeometric(len(empty), room, count))
        count -= share
        if share:
            rows, cols = np.divmod(empty[dice.permutation(len(empty))[:share]], grid.cols)
            yield rows + band.start, cols


def put_fish(
    grid: Grid, cells: Cells, species: type[Fish], kind: int, states: Any, memory: dict[str, Any]
) -> None:
    grid.states[cells] = states
    write_memory(grid, cells, species, memory)
    set_kinds(grid, cells, kind)


def new_states(direction: Any, age: Any, hunger: Any) -> Any:
    return packed(direction, 0, 0, hunger, age)


def convert(grid: Grid, old: type[Fish], old_kind: int, new: type[Fish], kind: int) -> None:
    """Makes every fish of one class a fish of another, keeping the memories that still fit."""
    cells: Any = np.nonzero(grid.kinds == old_kind)
    starts, remembered = memory_of(new).starts, read_memory(grid, cells, old)
    kept = {n: v for n, v in remembered.items() if n in starts and fits(starts[n], v)}
    put_fish(grid, cells, new, kind, grid.states[cells] & ~FLAG_BITS, starts | kept)


def fish_at(grid: Grid, row: int, col: int, species: type[Fish], life: dict[str, Any]) -> Fish:
    """A real instance, which is a copy: changing it does not change the ocean."""
    state, starts = grid.states.item(row, col), memory_of(species).starts
    stored = read_memory(grid, (row, col), species) if starts else {}
    memory = {name: type(starts[name])(value.item()) for name, value in stored.items()}
    fish = object.__new__(species)
    vars(fish).update(life, **memory)
    fish.memory = memory
    fish._cell, fish._stride, fish._location = grid.cell_at(row, col), grid.stride, LOCATIONS[0]
    fish.direction = Direction(state & layout.DIRECTION_MASK)
    fish.age, fish.hunger = (
        state >> layout.AGE_SHIFT,
        state >> layout.HUNGER_SHIFT & layout.HUNGER_MASK,
    )
    return fish
