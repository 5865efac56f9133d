"""The cells of an ocean, as flat arrays, and what the numbers in them mean."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.model.engine.primitives import ROLL_WORD
from wator.model.location import CODES, REACH, cols_of, rows_of

# A cell's kind. Prey are numbered up from WATER and predators down from ROCK.
WATER, ROCK, KINDS = 0, 255, 256

# A fish's state, from the low bits up: direction, flags, last move, hunger, age.
FLAGS_SHIFT, MOVE_SHIFT, HUNGER_SHIFT, AGE_SHIFT = 2, 6, 12, 22
DIRECTION_MASK, MOVE_MASK, FLAGS_MASK, HUNGER_MASK = 3, 63, 15, 1023
FLAGS = FLAGS_MASK.bit_length()

BAND_CELLS = 2**16


def packed(direction: Any, move: Any, flags: Any, hunger: Any, age: Any) -> Any:
    """A state from its parts, which may be numbers or arrays."""
    low = direction | move << MOVE_SHIFT | flags << FLAGS_SHIFT
    return low | hunger << HUNGER_SHIFT | age << AGE_SHIFT


class Details(NamedTuple):
    """The parts of some fish's states. `moved_*` is how far each swam in the last step."""

    direction: NDArray[np.uint8]
    age: NDArray[np.uint16]
    hunger: NDArray[np.uint16]
    moved_rows: NDArray[np.int8]
    moved_cols: NDArray[np.int8]


def unpacked(states: NDArray[np.uint32]) -> Details:
    moves: Any = (states >> MOVE_SHIFT & MOVE_MASK).astype(np.int8)
    moved: tuple[Any, Any] = rows_of(moves), cols_of(moves)
    return Details(
        (states & DIRECTION_MASK).astype(np.uint8),
        (states >> AGE_SHIFT).astype(np.uint16),
        (states >> HUNGER_SHIFT & HUNGER_MASK).astype(np.uint16),
        *moved,
    )


class Grid:
    """Rows × columns of cells, with rock below and to the right, where a look past a wall lands.

    Only a cell that holds a fish has a meaningful state and memory.
    """

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.stride = (cols // ROLL_WORD + 1) * ROLL_WORD
        self.all_kinds = np.full((rows + 1, self.stride), ROCK, np.uint8)
        self.all_states = np.zeros(self.all_kinds.shape, np.uint32)
        self.all_memory = np.zeros((*self.all_kinds.shape, 0))
        self.counts = np.zeros(KINDS, np.int64)
        self.clock = np.zeros(1, np.int64)  # the steps so far
        self.kinds[:] = WATER

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.all_kinds[:-1, : self.cols]

    @property
    def states(self) -> NDArray[np.uint32]:
        return self.all_states[:-1, : self.cols]

    @property
    def memory(self) -> NDArray[np.float64]:
        return self.all_memory[:-1, : self.cols]

    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.all_kinds, self.all_states, self.all_memory, self.counts, self.clock

    def cell_at(self, row: int, col: int) -> int:
        """A cell's index in the flat arrays."""
        return row * self.stride + col

    def bands(self) -> Iterator[slice]:
        """The rows, a few at a time, so that work on a huge ocean needs no huge temporary."""
        height = max(1, BAND_CELLS // self.cols)
        return (slice(top, top + height) for top in range(0, self.rows, height))

    def widen_memory(self, slots: int) -> None:
        """Makes sure that every cell has room for `slots` numbers."""
        old = self.all_memory
        if slots > old.shape[2]:
            self.all_memory = np.zeros((*self.all_kinds.shape, slots))
            self.all_memory[:, :, : old.shape[2]] = old


class Edges(NamedTuple):
    """How far each location is in the flat arrays, so that no turn has to test for an edge.

    Cells that lie alike toward the edges share a table: the one for (row, col) begins at
    `offsets[tables[row_tables[row] + col] * CODES]`.
    """

    row_tables: NDArray[np.int32]
    tables: NDArray[np.uint8]
    offsets: NDArray[np.int32]


def _distances(size: int, wrap: bool, steps: Any) -> tuple[Any, Any]:
    """For one axis: the distinct outcomes of taking `steps`, and which one each place has."""
    places = np.arange(size)
    alike = np.where((places >= REACH) & (places < size - REACH), REACH, places)
    samples, which = np.unique(alike, return_inverse=True)
    targets = samples[:, None] + steps
    rock = np.where((targets >= 0) & (targets < size), targets, size)
    return (targets % size if wrap else rock) - samples[:, None], which


@lru_cache(maxsize=8)
def edges_of(rows: int, cols: int, stride: int, wrap: bool) -> Edges:
    codes: Any = np.arange(CODES)
    codes[(abs(rows_of(codes)) > REACH) | (abs(cols_of(codes)) > REACH)] = (
        0  # these are no location
    )
    down, row_kind = _distances(rows, wrap, rows_of(codes))
    across, col_kind = _distances(cols, wrap, cols_of(codes))
    offsets = down[:, None] * stride + across
    tables = (np.arange(len(down))[:, None] * len(across) + col_kind).astype(np.uint8)
    return Edges(
        (row_kind * cols).astype(np.int32), tables.ravel(), offsets.astype(np.int32).ravel()
    )
