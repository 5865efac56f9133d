"""Following one fish from step to step, by the move that each fish remembers."""

import numpy as np

from wator.engine.grid import ROCK, WATER, Grid, unpacked
from wator.engine.offsets import REACH

Cell = tuple[int, int]

_ROWS, _COLS = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1].reshape(2, -1)


def cell_after_step(grid: Grid, before: Cell) -> Cell | None:
    """Where the fish that began the last step in `before` is now. None if it died."""
    rows, cols = (before[0] + _ROWS) % grid.rows, (before[1] + _COLS) % grid.cols
    fish = unpacked(grid.states[rows, cols])
    came_from_there = (fish.moved_rows == _ROWS) & (fish.moved_cols == _COLS)
    is_fish = ~np.isin(grid.kinds[rows, cols], (WATER, ROCK))
    for index in np.flatnonzero(is_fish & came_from_there & ~fish.was_born):
        return int(rows[index]), int(cols[index])
    return None
