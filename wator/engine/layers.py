"""The end of a step, when each layer spreads, fades and grows.

As plain Python, the loops here go round once, with NumPy arrays of all their rows and columns.
"""

from typing import Any, NamedTuple

import numpy as np

from wator.engine.fields import Record
from wator.engine.grid import ROCK, Grid, real_places
from wator.engine.primitives import Bytes, Floats, Longs, each_cell, each_col, each_row, either

UNCHECKED_ARITHMETIC = True  # its whole numbers are all places in the grid


class LayerRule(NamedTuple):
    place: int  # among the grid's layers
    place_of_most: int | None  # of the layer that has each cell's own `most`
    spread: float
    fade: float
    grow: float
    most: float


class LayerUpdate(Record):
    """It works on a band of rows, and threads may take different bands at once."""

    kinds: Bytes
    cols: int
    stride: int
    real_rows: Longs  # of the rows from -1 to one past the last: see `real_places`
    col_before_first: int
    col_after_last: int

    amounts: Floats
    before: Floats  # the amounts before any has spread
    spread: float
    fade: float
    grow: float
    most: float
    has_own_most: bool
    own_most: Floats

    def run(self, only_copies: int, top: int, bottom: int) -> int:
        """A layer that spreads is copied whole before any band is updated."""
        if only_copies:
            self.copy(top, bottom)
            return 0
        last = self.cols - 1
        if self.spread and not last:
            self.share(top, bottom, 0, 1, self.col_before_first, self.col_after_last)
        elif self.spread:
            self.share(top, bottom, 0, 1, self.col_before_first, 1)
            self.share(top, bottom, 1, last, -1, 1)
            self.share(top, bottom, last, self.cols, -1, self.col_after_last - last)
        if not self.grow:  # each case is compiled apart, into a loop that does many cells at once
            self.fade_and_grow(top, bottom, grows=False, has_own_most=False)
        elif self.has_own_most:
            self.fade_and_grow(top, bottom, grows=True, has_own_most=True)
        else:
            self.fade_and_grow(top, bottom, grows=True, has_own_most=False)
        return 0

    def copy(self, top: int, bottom: int) -> None:
        for cell in each_cell(top * self.stride, bottom * self.stride):
            self.before[cell] = self.amounts[cell]

    def share(self, top: int, bottom: int, left: int, right: int, west: int, east: int) -> None:
        """`west` and `east` tell how far away the neighbors of these columns lie."""
        for row in each_row(top, bottom):
            north = (self.real_rows[row] - row) * self.stride
            south = (self.real_rows[row + 2] - row) * self.stride
            for col in each_col(left, right):
                cell = row * self.stride + col
                amount = self.amounts[cell]
                inflow = self.inflow(cell + north, amount) + self.inflow(cell + south, amount)
                inflow += self.inflow(cell + west, amount)
                inflow += self.inflow(cell + east, amount)
                self.amounts[cell] = amount + self.spread * 0.25 * inflow

    def inflow(self, neighbor: int, amount: float) -> Any:
        """How much more the neighbor holds. Rock takes no part."""
        return either(self.kinds[neighbor] == ROCK, 0.0, self.before[neighbor] - amount)

    def fade_and_grow(self, top: int, bottom: int, grows: bool, has_own_most: bool) -> None:
        for cell in each_cell(top * self.stride, bottom * self.stride):
            amount = self.amounts[cell] * (1 - self.fade)
            if grows:
                amount = self.grown(amount, self.own_most[cell] if has_own_most else self.most)
            self.amounts[cell] = either(self.kinds[cell] == ROCK, 0.0, amount)

    def grown(self, amount: float, most: float) -> Any:
        """What is over the most already stays as it is."""
        more = amount + self.grow
        more = either(more > most, most, more)
        return either(more > amount, more, amount)


def update_fields(grid: Grid, rules: list[LayerRule], wrap: bool) -> list[dict[str, Any]]:
    """Those of each layer's LayerUpdate. The layers take turns, so they share one `before`."""
    kinds = grid.arrays["kinds"]
    spreads = any(rule.spread for rule in rules)
    col_before_first, col_after_last = real_places(np.array([-1, grid.cols]), grid.cols, wrap)
    common = {
        "kinds": kinds.reshape(-1),
        "cols": grid.cols,
        "stride": grid.stride,
        "real_rows": real_places(np.arange(-1, grid.rows + 1), grid.rows, wrap),
        "col_before_first": int(col_before_first),
        "col_after_last": int(col_after_last),
        "before": np.zeros(kinds.size if spreads else 0),
    }
    layers = [layer.reshape(-1) for layer in grid.whole_layers]
    fields = []
    for rule in rules:
        own = {
            "amounts": layers[rule.place],
            "has_own_most": rule.place_of_most is not None,
            "own_most": layers[rule.place_of_most or 0],
        }
        fields.append(common | rule._asdict() | own)
    return fields


def plain_update(fields: dict[str, Any]) -> LayerUpdate:
    """Unlike other plain records, it holds the NumPy arrays themselves."""
    update = LayerUpdate()
    vars(update).update(fields)
    return update


def update_layers(grid: Grid, rules: list[LayerRule], wrap: bool) -> None:
    """For a small grid that no engine steps."""
    for update in map(plain_update, update_fields(grid, rules, wrap)):
        if update.spread:
            update.run(True, 0, grid.rows)
        update.run(False, 0, grid.rows)
