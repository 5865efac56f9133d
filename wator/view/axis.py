"""One direction of the camera: which cell is under which pixel."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.int64]
Whole = TypeVar("Whole", int, Indexes)

_FRINGE = 3  # cells: as far as a fish can move
_THINNEST = 6  # pixels: an ocean of 1 × 10,000 is still there to be seen


@dataclass(frozen=True)
class Axis:
    """A line of cells laid along a line of pixels.

    Cell numbers here are unwrapped: on a torus they go on counting past the seam.
    """

    cells: int = 1
    wrap: bool = True
    start: int = 0  # the viewport's first pixel
    length: int = 1
    scale: float = 1  # pixels to a cell
    origin: float = 0  # the pixel where cell 0 begins

    @cached_property
    def extent(self) -> int:
        """The whole ocean, in pixels."""
        return max(round(self.cells * self.scale), _THINNEST)

    @cached_property
    def middle(self) -> float:
        return self.start + self.length / 2

    @cached_property
    def covered(self) -> range:
        """The pixels that show ocean. A torus shows once, and rolls within them."""
        first = round(self.middle - self.extent / 2 if self.wrap else self.origin)
        return range(max(first, self.start), min(first + self.extent, self.start + self.length))

    @cached_property
    def in_sight(self) -> range:
        return range(self.cell_at(self.covered.start), self.cell_at(self.covered.stop - 1) + 1)

    @cached_property
    def around(self) -> range:
        """The cells in sight, and those whose fish may be gliding out or have a tail in."""
        first, stop = self.in_sight.start - _FRINGE, self.in_sight.stop + _FRINGE
        return range(first, stop) if self.wrap else range(max(first, 0), min(stop, self.cells))

    def cell_at(self, pixel: Whole) -> Whole:
        return (2 * (pixel - round(self.origin)) + 1) * self.cells // (2 * self.extent)

    def pixel_of(self, cell: Whole) -> Whole:
        """The first pixel of a cell."""
        return round(self.origin) - (self.cells - 2 * cell * self.extent) // (2 * self.cells)

    def samples(self, per_pixel: int) -> Indexes:
        """The cells under evenly spread points of each covered pixel.

        The points are fixed to the ocean, so panning does not make the picture shimmer.
        """
        points = np.arange(len(self.covered) * per_pixel)
        points += (self.covered.start - round(self.origin)) * per_pixel
        return (2 * points + 1) * self.cells // (2 * self.extent * per_pixel) % self.cells

    def nearest(self, cell: Whole) -> Whole:
        """The unwrapped number by which a cell is closest to the middle of the view."""
        if not self.wrap:
            return cell
        first = (self.in_sight.start + self.in_sight.stop - self.cells) // 2
        return (cell - first) % self.cells + first

    def position_at(self, pixel: float) -> float:
        """Like `cell_at`, with the fraction."""
        return (pixel - self.origin) * self.cells / self.extent

    def showing(self, position: float, pixel: float) -> Self:
        """Moved to put that position under that pixel. Walls stop at the middle of the view."""
        origin = pixel - position * self.extent / self.cells
        if not self.wrap:
            last = self.start + self.length // 2
            origin = min(max(origin, last + 1 - self.extent), last)
        return replace(self, origin=origin)

    def zoomed(self, scale: float, pixel: float) -> Self:
        return replace(self, scale=scale).showing(self.position_at(pixel), pixel)

    def centered(self, scale: float) -> Self:
        scaled = replace(self, scale=scale)
        return replace(scaled, origin=round(self.middle - scaled.extent / 2))
