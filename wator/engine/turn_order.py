"""The order in which the fish of one tile take their turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.dice import below, rolled
from wator.engine.fields import Record
from wator.engine.grid import Grid
from wator.engine.primitives import (
    CELLS_AT_ONCE,
    Bytes,
    Ints,
    Longs,
    Words,
    lowest_bit,
    matching,
    prefetch,
)

TABLE_SHIFT, CELL_MASK = 32, 2**32 - 1  # a turn is listed as its fish's cell and table of `Edges`
RUNS = 32


def turns_of(grid: Grid, wrap: bool, rows: Any, cols: Any) -> NDArray[np.int64]:
    """A list of turns for chosen cells."""
    edges = grid.edges(wrap)
    tables = np.ravel(edges.row_tables[rows] + edges.col_tables[cols]).astype(np.int64)
    turns: NDArray[np.int64] = (tables << TABLE_SHIFT) + rows * grid.stride + cols
    return turns


class TurnOrder(Record):
    """Fills `turns`, and cuts it into batches that each hold one species."""

    kinds: Bytes
    states: Words
    row_tables: Ints
    col_tables: Ints
    rows: int
    cols: int
    stride: int
    reading: bool

    turns: Longs
    batches: Words  # for each, its kind and then where in `turns` it ends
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
        for down in range(top, top + height):
            row = down if down < self.rows else down - self.rows
            col, remaining = left, width
            while remaining:
                cells = min(min(remaining, CELLS_AT_ONCE), self.cols - col)
                start = row * self.stride + col
                bits = matching(self.kinds, start, cells, low, high)
                first, tables = (self.row_tables[row] << TABLE_SHIFT) + start, self.col_tables[col:]
                while bits:
                    across = lowest_bit(bits)
                    prefetch(self.states, start + across)
                    self.add_turn(into, first + across + (tables[across] << TABLE_SHIFT))
                    bits &= bits - 1
                col, remaining = col + cells if col + cells < self.cols else 0, remaining - cells

    def add_turn(self, into: Longs, turn: int) -> None:
        """Shuffles as it lists (Fisher and Yates's shuffle, inside out)."""
        place = self.count if self.reading else self.draw(self.count + 1)
        into[self.count] = into[place]
        into[place] = turn
        self.count += 1

    def draw(self, sides: int) -> int:
        self.dice = rolled(self.dice)
        return below(self.dice, sides)

    def sort_run(self, first: int, stop: int) -> None:
        """Puts a short run of the list in order of species, with the species in random order.

        A call for each fish would be slow. This keeps any two fish in an order that is as likely
        as its opposite; only three neighbors in one run could tell it from a whole shuffle.
        """
        species = 0
        for index in range(first, stop):
            kind = self.kind_of(self.listed[index])
            if not self.places[kind]:
                place = self.draw(species + 1)
                self.present_kinds[species] = self.present_kinds[place]
                self.present_kinds[place] = kind
                species += 1
            self.places[kind] += 1
        end = first
        for index in range(species):
            kind = self.present_kinds[index]
            self.places[kind], end = end, end + self.places[kind]
            self.add_batch(kind, end)
        for index in range(first, stop):
            kind = self.kind_of(turn := self.listed[index])
            self.turns[self.places[kind]] = turn
            self.places[kind] += 1
        for index in range(species):
            self.places[self.present_kinds[index]] = 0

    def kind_of(self, turn: int) -> int:
        return int(self.kinds[turn & CELL_MASK])

    def add_batch(self, kind: int, end: int) -> None:
        """It joins the last one if it can, so a species that has died out changes nothing."""
        if not self.batch_count or self.batches[2 * self.batch_count - 2] != kind:
            self.batches[2 * self.batch_count] = kind
            self.batch_count += 1
        self.batches[2 * self.batch_count - 1] = end
