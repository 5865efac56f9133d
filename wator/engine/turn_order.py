"""The order in which the fish of one tile take their turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.dice import below, rolled
from wator.engine.fields import Record
from wator.engine.grid import CELL_MASK, STATES_IN_A_LINE, Grid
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

RUNS = 16


def turns_of(grid: Grid, wrap: bool, rows: Any, cols: Any) -> NDArray[np.int64]:
    """A list of turns for chosen cells."""
    edges = grid.edges(wrap)
    return np.ravel(edges.row_turns[rows] + edges.col_turns[cols])


class TurnOrder(Record):
    """Fills `turns`, and cuts it into batches that each hold one species."""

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
    listed: Longs  # the turns of several species, before they are put in batches
    places: Words  # by kind: how many there are in a run, and then where the next goes
    present_kinds: Words  # the kinds in a run

    def arrange(
        self, top: int, left: int, height: int, width: int, low: int, high: int, dice: int
    ) -> int:
        """Orders the fish whose kind is from `low` to `high`. Returns the number of batches."""
        self.dice, self.count, self.batch_count = dice | 1, 0, 0
        if low == high and not self.reading:
            self.list_tile(self.turns, top, left, height, width, low, high)
            self.add_batch(low, self.count)
            return 1 if self.count else 0
        self.list_tile(self.listed, top, left, height, width, low, high)
        length = 1 if self.reading else self.count // RUNS + 1
        for first in range(0, self.count, length):
            self.sort_run(first, min(first + length, self.count))
        return self.batch_count

    def list_tile(
        self, into: Longs, top: int, left: int, height: int, width: int, low: int, high: int
    ) -> None:
        """A tile may run over the ocean's edges, and go on at the other side."""
        self.chunk_count, inside = 0, min(width, self.cols - left)
        for down in range(top, top + height):
            row = down if down < self.rows else down - self.rows
            self.find_chunks(row, left, left + inside, low, high)
            self.find_chunks(row, 0, width - inside, low, high)
        for index in range(self.chunk_count):
            chunk = self.chunks[3 * index :]
            bits, row_turn, col = chunk[0], chunk[1], chunk[2]
            for ahead in range(0, CELLS_AT_ONCE + 1, STATES_IN_A_LINE):
                prefetch(self.states, (row_turn & CELL_MASK) + col + ahead)
            self.add_turns(into, bits, row_turn, self.col_turns[col:])

    def add_turns(self, into: Longs, bits: int, row_turn: int, col_turns: Longs) -> None:
        """Shuffles as it lists (Fisher and Yates's shuffle, inside out)."""
        count, dice = self.count, self.dice
        while bits:
            place = count if self.reading else below(dice, count + 1)
            into[count], into[place] = into[place], row_turn + col_turns[lowest_bit(bits)]
            count, dice, bits = count + 1, rolled(dice), bits & bits - 1
        self.count, self.dice = count, dice

    def find_chunks(self, row: int, col: int, stop: int, low: int, high: int) -> None:
        """Notes each stretch of a row that has such fish. With no branch, many are read at once."""
        while col < stop:
            cells, chunk = min(stop - col, CELLS_AT_ONCE), self.chunks[3 * self.chunk_count :]
            start = row * self.stride + col
            for ahead in (2, 3):  # where the next tile of this phase lies
                prefetch(self.kinds, start + ahead * CELLS_AT_ONCE)
            bits = matching(self.kinds, start, cells, low, high)
            chunk[0], chunk[1], chunk[2] = bits, self.row_turns[row], col
            self.chunk_count += bits != 0
            col += CELLS_AT_ONCE

    def sort_run(self, first: int, stop: int) -> None:
        """Puts a short run of the list in order of species, with the species in random order.

        A call for each fish would be slow. This keeps any two fish in an order that is as likely
        as its opposite; only three neighbors in one run could tell it from a whole shuffle.
        """
        species, present = 0, self.present_kinds
        for index in range(first, stop):
            present[species] = kind = self.kind_of(self.listed[index])
            species += not self.places[kind]
            self.places[kind] += 1
        for index in range(1, species):
            place, self.dice = below(self.dice, index + 1), rolled(self.dice)
            present[index], present[place] = present[place], present[index]
        end = first
        for index in range(species):
            kind = present[index]
            self.places[kind], end = end, end + self.places[kind]
            self.add_batch(kind, end)
        for index in range(first, stop):
            kind = self.kind_of(turn := self.listed[index])
            self.turns[self.places[kind]] = turn
            self.places[kind] += 1
        for index in range(species):
            self.places[present[index]] = 0

    def kind_of(self, turn: int) -> int:
        return int(self.kinds[turn & CELL_MASK])

    def add_batch(self, kind: int, end: int) -> None:
        """It joins the last one if it can, so a species that has died out changes nothing."""
        if not self.batch_count or self.batches[2 * self.batch_count - 2] != kind:
            self.batches[2 * self.batch_count] = kind
            self.batch_count += 1
        self.batches[2 * self.batch_count - 1] = end
