"""One fish's turn, taken alone and as plain Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from wator.engine.engine import PATIENCE_SECONDS
from wator.engine.fields import plain_object
from wator.engine.grid import KINDS
from wator.engine.offsets import REACH
from wator.engine.primitives import running
from wator.engine.turn_order import turns_of
from wator.engine.watchdog import watchdog
from wator.model.inhabitants import Inhabitants
from wator.model.species.running import running_code_of
from wator.model.species.shared import changeable_by
from wator.model.tracking import Cell
from wator.model.wiring import Wiring


class OneTurn:
    """`fish` is an object of its own, so its methods can be replaced for this turn only."""

    def __init__(self, inside: Inhabitants, wiring: Wiring, cell: Cell) -> None:
        grid, traits = inside.grid, inside.table.traits_of(inside.grid.kinds.item(cell))
        self._inside, self._species = inside, traits.species
        self.tally = np.zeros(KINDS, np.int64)  # how the turn changes each kind's count
        own = {"_turns": turns_of(grid, inside.setup.wrap, *cell), "_tally": self.tally}
        self.fish: Any = plain_object(wiring.runner(traits), wiring.values(traits) | own)
        rows, cols = (
            np.arange(at - REACH, at + REACH + 1) % size
            for at, size in zip(cell, (grid.rows, grid.cols), strict=True)
        )
        self.near = np.ix_(rows, cols)  # the cells that it can change
        self.variables = changeable_by(traits.species)

    @property
    def cell(self) -> Cell:
        """Where the turn ended."""
        return divmod(int(self.fish._cell), self._inside.grid.stride)

    def take(self, dice: int) -> None:
        """Call it while `running`."""
        self.fish._take_turns(0, 1, dice, self._inside.grid.steps)

    @contextmanager
    def running(self) -> Iterator[None]:
        outer, running.record = running.record, self.fish
        try:
            with (
                self._inside.shared.installed(self.variables),
                running_code_of([self._species]),
                watchdog(lambda: None, PATIENCE_SECONDS),
            ):
                yield
        finally:
            running.record = outer
