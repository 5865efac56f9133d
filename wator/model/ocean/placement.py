"""Putting fish into a grid, and reading them out, between steps."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import (
    AGE_SHIFT,
    DIRECTION_MASK,
    FLAGS_MASK,
    FLAGS_SHIFT,
    HUNGER_MASK,
    HUNGER_SHIFT,
    KINDS,
    ROCK,
    WATER,
    Grid,
    packed,
)
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.body import UNSET
from wator.model.fish.direction import Direction
from wator.model.fish.location import START
from wator.model.species.codecs import Codec
from wator.model.species.traits import BIRTH, Traits
from wator.validation import MAX_WAIT

Cell = tuple[int, int]  # a row and a column
Cells = tuple[Any, Any]  # rows and columns, as NumPy takes them
FLAG_BITS = np.uint32(FLAGS_MASK << FLAGS_SHIFT)


def randomness(*keys: int) -> np.random.RandomState:
    """NumPy promises that this generator, unlike its newer one, never changes its numbers."""
    return np.random.RandomState(np.random.PCG64(keys))


def whole_numbers(name: str, values: Any, most: int) -> NDArray[np.int64]:
    """A number or an array as whole numbers from 0 to `most`, or a UserError."""
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > most):
        raise UserError(f"{name} must be a whole number from 0 to {most:,}, not {values!r:.40}")
    return array.astype(np.int64)


class Selection:
    """Cells that a caller has named, checked, with each one only once."""

    def __init__(self, grid: Grid, rows: Any, cols: Any) -> None:
        rows = whole_numbers("row", rows, grid.rows - 1)
        named = rows * grid.cols + whole_numbers("col", cols, grid.cols - 1)
        self._shape = named.shape
        self._grid = grid
        self._flat, self._first = np.unique(named, return_index=True)
        self.cells: Cells = np.divmod(self._flat, grid.cols)

    def covers(self, row: int, col: int) -> bool:
        return row * self._grid.cols + col in self._flat

    def each(self, values: Any) -> Any:
        """One value for each cell, from one for all or one for each cell as it was named."""
        return np.broadcast_to(values, self._shape).ravel()[self._first]

    def random_directions(self, *keys: int) -> Any:
        dice = randomness(*keys, int(self._flat.sum()))
        return dice.randint(len(Direction), size=self._shape, dtype=np.uint32)

    def states(self, direction: Any, age: Any, hunger: Any) -> Any:
        if isinstance(direction, str):
            raise UserError(f"direction must be like Direction.NORTH, not {direction!r:.40}")
        direction = self.each(whole_numbers("direction", direction, DIRECTION_MASK))
        age = self.each(whole_numbers("age", age, MAX_WAIT))
        hunger = self.each(whole_numbers("hunger", hunger, MAX_WAIT))
        return packed(direction, self._grid.steps, 0, 0, hunger, age)


def stored_form(traits: Traits, given: Mapping[str, Any]) -> dict[str, Any]:
    """Memories, each one value or an array of them, as the grid holds them."""
    stored = {}
    owner = traits.species.__name__
    if not isinstance(given, Mapping):
        raise UserError(f'memory goes by name, as in memory={{"energy": 5}}, not {given!r:.40}')
    for name, values in given.items():
        if name not in traits.memory:
            raise UserError(f"{owner} remembers nothing called {name!r:.40}")
        encode = traits.memory[name].encode
        try:
            is_one = np.ndim(values) == 0 or (name == "color" and isinstance(values, tuple))
            if is_one:
                stored[name] = encode(values)
            else:
                encode_each = np.frompyfunc(encode, 1, 1)
                stored[name] = encode_each(np.asarray(values, object)).astype(float)
        except ValueError as error:
            raise UserError(f"{owner}.{error}") from None
    return stored


def set_kinds(grid: Grid, cells: Cells, kind: int) -> None:
    """Changes cells, of which no two are the same, and keeps the counts right."""
    old = np.ravel(grid.kinds[cells])
    counts = grid.counts
    counts -= np.bincount(old, minlength=KINDS)
    counts[kind] += len(old)
    counts[WATER] = counts[ROCK] = 0
    grid.kinds[cells] = kind
    if kind == ROCK:
        for layer in grid.layers:
            layer[cells] = 0


def write_memory(grid: Grid, cells: Cells, traits: Traits, stored: Mapping[str, Any]) -> None:
    """Those of its memories that are given."""
    for bit, codec in enumerate(traits.flags, start=FLAGS_SHIFT):
        if codec.name in stored:
            others = grid.states[cells] & ~np.uint32(1 << bit)
            grid.states[cells] = others | np.uint32(stored[codec.name]) << bit
    for slot, codec in enumerate(traits.slots):
        if codec.name in stored:
            grid.memory[(*cells, slot)] = stored[codec.name]


def read_memory(grid: Grid, cells: Cells, traits: Traits) -> dict[str, Any]:
    """For each name, what those cells store."""
    return {name: read_stored(grid, cells, traits, codec) for name, codec in traits.memory.items()}


def read_stored(grid: Grid, cells: Any, traits: Traits, codec: Codec) -> Any:
    if codec in traits.flags:
        bit = FLAGS_SHIFT + traits.flags.index(codec)
        return (grid.states[cells] >> bit & 1) * 1.0
    return grid.memory[..., traits.slots.index(codec)][cells]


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


def dealt(
    batches: Iterable[Cells], stored: Mapping[str, Any], count: int, keys: tuple[int, ...]
) -> Iterator[tuple[Cells, dict[str, Any]]]:
    """Each batch with its memories. Lists are shuffled alike, as the batches run north to south."""
    lists = {name: values for name, values in stored.items() if np.ndim(values)}
    for name, values in lists.items():
        if values.shape != (count,):
            raise UserError(f"{name} needs one value, or one for each of the {count:,} fish")
    order = randomness(*keys, count).permutation(count if lists else 0)
    for cells in batches:
        own = order[: len(cells[0])]
        order = order[len(cells[0]) :]
        yield cells, {**stored, **{name: values[own] for name, values in lists.items()}}


def copy_of_fish(grid: Grid, row: int, col: int, traits: Traits, life: dict[str, Any]) -> Fish:
    """A real instance. It refuses changes, which would not reach the ocean."""
    state = grid.states.item(row, col)
    codecs = traits.memory
    stored = read_memory(grid, (row, col), traits) if codecs else {}
    memory = {
        name: codecs[name].decode(float(value)) for name, value in stored.items() if value != UNSET
    }
    age = state >> AGE_SHIFT
    hunger = state >> HUNGER_SHIFT & HUNGER_MASK
    fish = object.__new__(traits.species)
    own = vars(fish)
    own.update(life, **memory)
    own.update(
        _is_copy=True,
        _cell=row * grid.stride + col,
        _stride=grid.stride,
        _location=START,
        _step=grid.steps,
        _moves_only=False,
        _direction=Direction(state & DIRECTION_MASK),
        _age=age,
        _hunger=hunger,
        age=age,
        hunger=hunger,
    )
    if BIRTH in memory:
        own["_birth_slot"] = 0
        memory["lifetime"] = grid.steps - memory.pop(BIRTH)
    own.setdefault("memory", memory)
    return fish
