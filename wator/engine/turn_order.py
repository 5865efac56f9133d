"""The order in which the fish of one tile take their turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.dice import below, rolled
from wator.engine.fields import Record
from wator.engine.grid import CELL_MASK, STATES_IN_A_LINE, WATER, Grid
from wator.engine.primitives import (
    CELLS_AT_ONCE,
    Bits,
    Bytes,
    Longs,
    Words,
    lowest_bit,
    matching,
    prefetch,
)


def turns_of(grid: Grid, wrap: bool, rows: Any, cols: Any) -> NDArray[np.int64]:
    """A list of turns for chosen cells."""
    edges = grid.edges(wrap)
    return np.ravel(edges.row_turns[rows] + edges.col_turns[cols])


class TurnOrder(Record):
    """Fills `turns`, and cuts it into batches: one for each run of fish of one species.

    Longer batches would be quicker, but any grouping by species favors the rarer ones.
    """

    kinds: Bytes
    states: Words
    row_turns: Longs
    col_turns: Longs
    rows: int
    cols: int
    stride: int
    reading: bool

    turns: Longs
    batches: Words  # for each, its kind and then where in `turns` it ends
    chunks: Bits  # for each: which of its cells hold such fish, its row's turn, and its column

    def arrange(
        self, top: int, left: int, height: int, width: int, low: int, high: int, dice: int
    ) -> int:
        """Orders the fish whose kind is from `low` to `high`. Returns the number of batches."""
        self.dice = dice | 1
        self.count = 0
        self.list_tile(top, left, height, width, low, high)
        if low < high:
            return self.cut_into_batches()
        self.batches[0] = low
        self.batches[1] = self.count
        return 1 if self.count else 0

    def list_tile(self, top: int, left: int, height: int, width: int, low: int, high: int) -> None:
        """A tile may run over the ocean's edges, and go on at the other side."""
        self.chunk_count = 0
        inside = min(width, self.cols - left)
        for down in range(top, top + height):
            row = down if down < self.rows else down - self.rows
            self.find_chunks(row, left, left + inside, low, high)
            self.find_chunks(row, 0, width - inside, low, high)
        for index in range(self.chunk_count):
            chunk = self.chunks[3 * index :]
            bits = chunk[0]
            row_turn = chunk[1]
            col = chunk[2]
            for ahead in range(0, CELLS_AT_ONCE + 1, STATES_IN_A_LINE):
                prefetch(self.states, (row_turn & CELL_MASK) + col + ahead)
            self.add_turns(bits, row_turn, self.col_turns[col:])

    def add_turns(self, bits: int, row_turn: int, col_turns: Longs) -> None:
        """Shuffles as it lists (Fisher and Yates's shuffle, inside out)."""
        turns = self.turns
        count = self.count
        dice = self.dice
        while bits:
            place = count if self.reading else below(dice, count + 1)
            turns[count] = turns[place]
            turns[place] = row_turn + col_turns[lowest_bit(bits)]
            count += 1
            dice = rolled(dice)
            bits &= bits - 1  # clears the lowest
        self.count = count
        self.dice = dice

    def find_chunks(self, row: int, col: int, stop: int, low: int, high: int) -> None:
        """Notes each stretch of a row that has such fish. With no branch, many are read at once."""
        while col < stop:
            cells = min(stop - col, CELLS_AT_ONCE)
            chunk = self.chunks[3 * self.chunk_count :]
            start = row * self.stride + col
            for ahead in (2, 3):  # where the next tile of this phase lies
                prefetch(self.kinds, start + ahead * CELLS_AT_ONCE)
            bits = matching(self.kinds, start, cells, low, high)
            chunk[0], chunk[1], chunk[2] = bits, self.row_turns[row], col
            self.chunk_count += bits != 0
            col += CELLS_AT_ONCE

    def cut_into_batches(self) -> int:
        """Returns their number. Chance decides where each one ends, so there is no branch."""
        batches = 0
        last_kind = WATER
        for index in range(self.count):
            kind = self.kinds[self.turns[index] & CELL_MASK]
            batches += kind != last_kind
            self.batches[2 * batches - 2] = kind
            self.batches[2 * batches - 1] = index + 1
            last_kind = kind
        return batches
