"""The order in which the fish of one tile take their turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.dice import below, rolled
from wator.engine.fields import Record
from wator.engine.grid import CELL_MASK, STATES_IN_A_LINE, TABLE_SHIFT, WATER, Grid
from wator.engine.offsets import SIGHT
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

TURNS_AHEAD = 16  # a turn may look so far on in the list, even past its end


def turns_of(grid: Grid, wrap: bool, rows: Any, cols: Any) -> NDArray[np.int64]:
    """A list of turns for chosen cells, for plain turns or `_start_lives`: neither looks ahead."""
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
    tile_table: Longs  # the one table of `Edges` that serves all of those turns, or else 0
    batches: Words  # for each, its kind and then where in `turns` it ends
    chunks: Bits  # for each: which of its cells hold such fish, its row's turn, and its column

    def arrange(
        self, top: int, left: int, height: int, width: int, low: int, high: int, dice: int
    ) -> int:
        """Orders the fish whose kind is from `low` to `high`. Returns the number of batches."""
        self.dice = dice | 1
        self.count = 0
        self.list_tile(top, left, height, width, low, high)
        self.tile_table[0] = self.table_of(top, left, height, width)
        if low < high:
            return self.cut_into_batches()
        self.batches[0] = low
        self.batches[1] = self.count
        return 1 if self.count else 0

    def table_of(self, top: int, left: int, height: int, width: int) -> int:
        """Cells share one if no edge is in sight of them."""
        if min(top, left, self.rows - top - height, self.cols - left - width) < SIGHT:
            return 0
        turn: int = self.row_turns[top] + self.col_turns[left]
        return turn >> TABLE_SHIFT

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
            if self.reading:  # so that each case is compiled apart
                self.add_turns(bits, row_turn, self.col_turns[col:], shuffles=False)
            else:
                self.add_turns(bits, row_turn, self.col_turns[col:], shuffles=True)

    def add_turns(self, bits: int, row_turn: int, col_turns: Longs, shuffles: bool) -> None:
        """Shuffles as it lists (Fisher and Yates's shuffle, inside out)."""
        turns = self.turns
        count = self.count
        dice = self.dice
        while bits:
            place = below(dice, count + 1) if shuffles else count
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
