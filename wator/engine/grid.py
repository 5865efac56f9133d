"""The cells of an ocean, as flat arrays, and what the numbers in them mean."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wator.engine.offsets import (
    BORN,
    CODES,
    FAR,
    MARGIN,
    MIDDLE,
    SIGHT,
    STEPS_IN_SIGHT,
    cols_moved,
    cols_moved_far,
    rows_moved,
    rows_moved_far,
)
from wator.engine.primitives import CELLS_AT_ONCE

# A cell's kind. Prey are numbered up from WATER and predators down from ROCK.
WATER = 0
ROCK = 255
KINDS = 256

# A fish's state, from the low bits up: direction, parity, flags, last move, hunger, age.
# The parity is that of the step in which it has its next turn, so no fish acts twice.
PARITY_SHIFT = 2
FLAGS_SHIFT = 3
MOVE_SHIFT = 6
HUNGER_SHIFT = 12
AGE_SHIFT = 22
DIRECTION_MASK = 3
FLAGS_MASK = 3
MOVE_MASK = 63
HUNGER_MASK = 1023
FLAGS = FLAGS_MASK.bit_length()  # that a species may use for its memory
HAS_EATEN = 1 << FLAGS  # the engine's own flag, which each turn clears

BAND_CELLS = 2**16
STATES_IN_A_LINE = 16  # of the processor's cache
TABLE_SIZE = CODES + STATES_IN_A_LINE  # not a power of two, for the cache's sake
UNCHECKED_ARITHMETIC = True  # so the compiler need not check this file's arithmetic
# The two halves of a listed turn: see `Edges`.
TABLE_SHIFT = 32
CELL_MASK = 2**32 - 1


def packed(direction: Any, next_step: Any, flags: Any, move: Any, hunger: Any, age: Any) -> Any:
    """A state from its parts, which may be numbers or arrays."""
    low = direction | (next_step & 1) << PARITY_SHIFT | flags << FLAGS_SHIFT
    return low | move << MOVE_SHIFT | hunger << HUNGER_SHIFT | age << AGE_SHIFT


def with_move(state: int, move: int) -> int:
    return state & ~(MOVE_MASK << MOVE_SHIFT) | move << MOVE_SHIFT


class Details(NamedTuple):
    """The parts of some fish's states. The last four tell what each did in the last step."""

    direction: NDArray[np.uint8]
    age: NDArray[np.uint16]
    hunger: NDArray[np.uint16]
    moved_rows: NDArray[np.int16]
    moved_cols: NDArray[np.int16]
    was_born: NDArray[np.bool_]
    has_eaten: NDArray[np.bool_]


class Grid:
    """Rows × columns of cells, with rock below and to the right, where a look past a wall lands.

    Only a cell that holds a fish has a meaningful state and memory.
    """

    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        # An odd number of cache lines, or all rows would compete for the same few places there.
        lines = max(cols, CELLS_AT_ONCE) // STATES_IN_A_LINE + 1
        self.stride = (lines | 1) * STATES_IN_A_LINE
        shape = rows + 1, self.stride
        # All that changes as the ocean lives. Copying, rewinding and saving go by this list.
        self.arrays: dict[str, NDArray[Any]] = {
            "clock": np.zeros(1, np.int64),  # the steps so far
            "counts": np.zeros(KINDS, np.int64),
            "kinds": np.full(shape, ROCK, np.uint8),
            "states": np.zeros(shape, np.uint32),
            "memory": np.zeros((*shape, 0)),
        }
        self.kinds[:] = WATER

    @property
    def steps(self) -> int:
        return int(self.arrays["clock"].item())

    @property
    def counts(self) -> NDArray[np.int64]:
        return self.arrays["counts"]

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.arrays["kinds"][:-1, : self.cols]

    @property
    def states(self) -> NDArray[np.uint32]:
        return self.arrays["states"][:-1, : self.cols]

    @property
    def memory(self) -> NDArray[np.float64]:
        return self.arrays["memory"][:-1, : self.cols]

    @property
    def whole_layers(self) -> list[NDArray[np.float64]]:
        return [array for name, array in self.arrays.items() if name.startswith("layer")]

    @property
    def layers(self) -> list[NDArray[np.float64]]:
        return [whole[:-1, : self.cols] for whole in self.whole_layers]

    @cached_property
    def far_moves(self) -> NDArray[np.int32]:
        """The last step's moves that a state is too small for. Pages that stay 0 take no memory.

        Whoever writes one also sets the number just past the first row.
        """
        return np.zeros(self.arrays["kinds"].shape, np.int32)

    @property
    def has_far_moves(self) -> bool:
        return "far_moves" in vars(self) and bool(self.far_moves.item(self.cols))

    @property
    def nbytes(self) -> int:
        far_moves = self.far_moves.nbytes if self.has_far_moves else 0
        return far_moves + sum(array.nbytes for array in self.arrays.values())

    def copy(self) -> Self:
        twin = copy(self)
        twin.arrays = {name: array.copy() for name, array in self.arrays.items()}
        vars(twin).pop("far_moves", None)
        if self.has_far_moves:
            twin.far_moves = self.far_moves.copy()
        return twin

    def fill_from(self, other: Self) -> None:
        """Takes on the contents of a copy. Its own arrays stay where they are."""
        for name, array in self.arrays.items():
            array[...] = other.arrays[name]
        if other.has_far_moves:
            self.far_moves[...] = other.far_moves

    def details(self, index: Any) -> Details:
        """For any NumPy index. Cells with no fish give zeros."""
        kinds = self.kinds[index]
        states = self.states[index] * ((kinds != WATER) & (kinds != ROCK))
        moves: Any = (states >> MOVE_SHIFT & MOVE_MASK).astype(np.int16)
        was_born = moves == BORN
        short: Any = np.where(was_born, 0, moves)
        rows: Any = rows_moved(short)
        cols: Any = cols_moved(short)
        if self.has_far_moves:
            far: Any = self.far_moves[:-1, : self.cols][index]
            rows = np.where(moves == FAR, rows_moved_far(far), rows).astype(np.int16)
            cols = np.where(moves == FAR, cols_moved_far(far), cols).astype(np.int16)
        return Details(
            direction=(states & DIRECTION_MASK).astype(np.uint8),
            age=(states >> AGE_SHIFT).astype(np.uint16),
            hunger=(states >> HUNGER_SHIFT & HUNGER_MASK).astype(np.uint16),
            moved_rows=rows,
            moved_cols=cols,
            was_born=was_born,
            has_eaten=states & HAS_EATEN << FLAGS_SHIFT != 0,
        )

    def count_again(self) -> None:
        self.counts[:] = 0
        for band in self.bands():
            self.counts[:] += np.bincount(self.kinds[band].ravel(), minlength=KINDS)
        self.counts[[WATER, ROCK]] = 0

    def cells_in_reach(self, rows: Any, cols: Any) -> Any:
        """A NumPy index that covers all that turns from these cells can change."""
        steps = np.array(STEPS_IN_SIGHT)
        near_rows = np.unique((np.unique(rows)[:, None] + steps) % self.rows)
        near_cols = np.unique((np.unique(cols)[:, None] + steps) % self.cols)
        return np.ix_(near_rows, near_cols)

    def contents_of(self, cells: Any) -> list[NDArray[Any]]:
        """A copy of all that some cells hold."""
        return [array[cells].copy() for array in self._by_cell()]

    def put_contents(self, cells: Any, contents: list[NDArray[Any]]) -> None:
        """The memory may have been widened since, and layers added."""
        for array, saved in zip(self._by_cell(), contents, strict=False):
            array[..., : saved.shape[-1]][cells] = saved

    def _by_cell(self) -> list[NDArray[Any]]:
        layers = [layer[..., None] for layer in self.layers]
        far_moves = self.far_moves[:-1, : self.cols, None]
        return [self.kinds[..., None], self.states[..., None], far_moves, self.memory, *layers]

    def fields(self) -> dict[str, Any]:
        """As the engine's records name them."""
        sizes = {"rows": self.rows, "cols": self.cols, "stride": self.stride}
        extras = {"memory_width": self.memory.shape[2], "far_moves": self.far_moves}
        return self.arrays | sizes | extras

    def edges(self, wrap: bool) -> "Edges":
        return _edges_of(self.rows, self.cols, self.stride, wrap)

    def bands(self) -> Iterator[slice]:
        """The rows, a few at a time, so that work on a huge ocean needs no huge temporary."""
        height = max(1, BAND_CELLS // self.cols)
        return (slice(top, min(top + height, self.rows)) for top in range(0, self.rows, height))

    def widen_memory(self, slots: int) -> None:
        """Makes sure that every cell has room for `slots` numbers."""
        more = slots - self.memory.shape[2]
        if more > 0:
            self.arrays["memory"] = np.pad(self.arrays["memory"], ((0, 0), (0, 0), (0, more)))

    def add_layer(self) -> None:
        """Each has an array of its own, so that those which users hold never move."""
        self.arrays[f"layer {len(self.layers)}"] = np.zeros(self.arrays["kinds"].shape)


def real_places(places: Any, size: int, wrap: bool) -> Any:
    """For rows or columns that may lie beyond the edges, those that are really there."""
    return places % size if wrap else np.where((places >= 0) & (places < size), places, size)


class Edges(NamedTuple):
    """How far each code leads in the flat arrays, so that no turn has to test for an edge.

    Cells that lie alike toward the edges share a table. `row_turns[row] + col_turns[col]` has
    a cell's index in its low half, and in its high half where its table begins in `offsets`.
    """

    row_turns: NDArray[np.int64]
    col_turns: NDArray[np.int64]
    offsets: NDArray[np.int32]


def _distances(size: int, wrap: bool) -> tuple[Any, Any]:
    """For one axis: the distinct ways in which the offsets can lead, and which each place has."""
    places = np.arange(size)
    steps = np.arange(-MARGIN, MARGIN).clip(-SIGHT, SIGHT)
    alike = np.where((places >= SIGHT) & (places < size - SIGHT), SIGHT, places)
    samples, which = np.unique(alike, return_inverse=True)
    distances = real_places(samples[:, None] + steps, size, wrap) - samples[:, None]
    return distances.astype(np.int32), which.astype(np.int64)


@lru_cache(maxsize=8)
def _edges_of(rows: int, cols: int, stride: int, wrap: bool) -> Edges:
    down, row_kinds = _distances(rows, wrap)
    across, col_kinds = _distances(cols, wrap)
    offsets = down[:, None, :, None] * stride + across[None, :, None, :]
    by_code = np.roll(offsets.reshape(-1, CODES), -MIDDLE, axis=1)
    by_code = np.pad(by_code, ((0, 0), (0, TABLE_SIZE - CODES)))
    return Edges(
        np.arange(rows) * stride + (row_kinds * len(across) * TABLE_SIZE << TABLE_SHIFT),
        np.arange(cols) + (col_kinds * TABLE_SIZE << TABLE_SHIFT),
        by_code.ravel(),
    )
