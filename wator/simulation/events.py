"""The births and bites of one step, from the move that the engine recorded for each fish."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.model.ocean import ROCK, WATER
from wator.model.species import eats_fish
from wator.simulation.frame import Area, Frame

Mask = NDArray[np.bool_]
AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]


class Events(NamedTuple):
    """For the cells of an area."""

    area: Area
    born: Mask
    biting: Mask  # where a fish that has just eaten is now

    @classmethod
    def between(cls, before: Frame, after: Frame) -> "Events":
        """Each fish is traced back along its move. One that leads to no fish is a newborn."""
        area, details = after.area, after.details
        rows = np.arange(area.top, area.top + area.rows) % after.rows
        cols = np.arange(area.left, area.left + area.cols) % after.cols
        old, new = before.kinds[np.ix_(rows, cols)], after.kinds[np.ix_(rows, cols)]
        was_fish, is_fish = (~np.isin(kinds, (WATER, ROCK)) for kinds in (old, new))
        moved = is_fish & ((details.moved_rows != 0) | (details.moved_cols != 0))
        down, across = np.nonzero(moved)
        left = np.zeros_like(moved)
        left[
            (down - details.moved_rows[moved]) % area.rows,
            (across - details.moved_cols[moved]) % area.cols,
        ] = True
        stayed = is_fish & ~moved & was_fish & ~left
        gone = was_fish & ~left & ~stayed
        near_gone = np.any([np.roll(gone, way, (0, 1)) for way in AROUND], axis=0)
        # Hunger that grows by itself is 0 only after a meal. Other eaters need a missing fish.
        eaters = {kind: each for kind, each in after.species.items() if eats_fish(each)}
        starving = [kind for kind, each in eaters.items() if "starvation" in after.life[each]]
        has_eaten = np.isin(new, starving) | np.isin(new, list(eaters)) & near_gone
        biting = (moved | stayed) & has_eaten & (details.hunger == 0) & (not after.moves_only)
        return cls(area, is_fish & ~moved & ~stayed, biting)

    def at(self, frame: Frame, rows: NDArray[np.intp], cols: NDArray[np.intp]) -> tuple[Mask, Mask]:
        """Whether each of these cells has a birth, and a bite."""
        down, across = (rows - self.area.top) % frame.rows, (cols - self.area.left) % frame.cols
        known = (down < self.area.rows) & (across < self.area.cols)
        index = down * known, across * known
        return self.born[index] & known, self.biting[index] & known


class LastStep:
    """Hears of frames, and works out a step's events only if somebody asks."""

    def __init__(self) -> None:
        self._latest: Frame | None = None
        self._pair: tuple[Frame, Frame] | None = None
        self._events: Events | None = None

    def note(self, frame: Frame) -> None:
        before, self._latest = self._latest, frame
        is_same_ocean = before and (before.seed, before.rows, before.cols) == (
            frame.seed,
            frame.rows,
            frame.cols,
        )
        if not (before and is_same_ocean and before.steps == frame.steps):
            is_next = before and is_same_ocean and before.steps + 1 == frame.steps
            self._pair, self._events = (before, frame) if before and is_next else None, None

    @property
    def events(self) -> Events | None:
        """None unless the frames of this step and of the one before were both seen."""
        if self._pair and not self._events:
            self._events = Events.between(*self._pair)
        return self._events
