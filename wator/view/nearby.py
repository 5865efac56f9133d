"""The block of cells that a close camera sees, and where each is on the screen."""

import numpy as np

from wator.simulation.frame import Frame
from wator.view.axis import Indexes
from wator.view.camera import Camera


class Nearby:
    """Indexed by `down` and `across`, from the block's own corner."""

    def __init__(self, frame: Frame, camera: Camera) -> None:
        rows, cols = (np.array(axis.around) for axis in (camera.y, camera.x))
        self.rows, self.cols = rows % frame.rows, cols % frame.cols
        self.tops, self.lefts = camera.y.pixel_of(rows), camera.x.pixel_of(cols)
        self.kinds = frame.kinds[np.ix_(self.rows, self.cols)]
        self.cell = int(camera.scale)

    def variations(self, down: Indexes, across: Indexes) -> Indexes:
        """A patternless number that belongs to each cell, so that neighbors do not look alike."""
        mixed: Indexes = self.rows[down] * 7919 + self.cols[across] * 104_729
        return mixed * mixed % 1009
