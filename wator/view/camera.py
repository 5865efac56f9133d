"""Which part of the ocean is in sight, and how large: which cell is under which pixel."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pygame import Rect

from wator.simulation.frame import SIGHT, Area, Cell
from wator.view.style import Pixel

Indexes = NDArray[np.int64]
Whole = TypeVar("Whole", int, Indexes)

_THINNEST = 6  # pixels: an ocean of 1 × 10,000 is still there to be seen

MARGIN = 8  # units around a fitted ocean: room for its walls
SPRITE_SCALE = 6  # the smallest cell, in pixels, that can show a sprite
MOST_SPRITES = 180 * 180  # more cells than this in sight are too slow to draw one by one

# Pixels to a cell. From 1 up they are whole, so that every cell is the same size.
_SCALES = (*(2 ** (-n / 2) for n in range(16, 0, -1)), 1, 2, 3, 4, 6, 8, 11, 16, 24, 32, 48, 68)
_CLOSE_SCALES = (100, 136, 200, 300)
_CLOSEST = 100  # units to a cell
_LARGEST_FIT = 204  # units: an ocean of one cell does not fill the window
_SPARE_CELLS = 8  # cells around those that the camera is asked to show
_LEAST_ZOOM = 1.1  # a notch of the wheel changes the scale by at least this


@dataclass(frozen=True)
class Axis:
    """One direction of the camera: a line of cells laid along a line of pixels.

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
        first = self.in_sight.start - SIGHT
        stop = self.in_sight.stop + SIGHT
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


class Camera:
    """Maps cells to the pixels of a viewport. All pixels are counted from the window's corner."""

    def __init__(self) -> None:
        self.x = self.y = Axis()
        self.unit = 1
        self.fitted = True
        self._spare = 0  # units above and below a fitted ocean

    @property
    def viewport(self) -> Rect:
        return Rect(self.x.start, self.y.start, self.x.length, self.y.length)

    @property
    def area(self) -> Rect:
        """The part of the viewport that the ocean covers."""
        across, down = self.x.covered, self.y.covered
        return Rect(across.start, down.start, len(across), len(down))

    @property
    def scale(self) -> float:
        """Pixels to a cell."""
        return self.x.scale

    @property
    def shows_sprites(self) -> bool:
        cells = self.area.width * self.area.height / self.scale**2
        return self.scale >= SPRITE_SCALE and cells <= MOST_SPRITES

    def resize(self, viewport: Rect, unit: int = 1) -> None:
        """Use another part of the window, with the same cell in the middle."""
        self.unit = unit
        self.x = _moved(self.x, viewport.left, viewport.width)
        self.y = _moved(self.y, viewport.top, viewport.height)
        if self.fitted or self.scale < self._fitting_scale():
            self.fit()

    def set_ocean(self, rows: int, cols: int, wrap: bool) -> None:
        """Look at all of an ocean, unless it is as large as the last one."""
        is_as_large = (rows, cols) == (self.y.cells, self.x.cells)
        if is_as_large and wrap == self.x.wrap:
            return
        stays_close = is_as_large and self.scale > self._fitting_scale()
        self.x = _bounded(self.x, cols, wrap)
        self.y = _bounded(self.y, rows, wrap)
        if not stays_close:
            self.fit()

    def leave_room(self, units: int) -> None:
        """Keep so much free above and below the ocean, whenever it is fitted."""
        if units != self._spare:
            self._spare = units
            self.resize(self.viewport, self.unit)

    def fit(self) -> None:
        scale = self._fitting_scale()
        self.x, self.y = self.x.centered(scale), self.y.centered(scale)
        self.fitted = True

    def zoom(self, notches: int, pixel: Pixel) -> None:
        """Go closer (or further, if negative), keeping the cell under `pixel` where it is."""
        scales = self._scales()
        now = min(range(len(scales)), key=lambda index: abs(scales[index] - self.scale))
        wanted = min(now + notches, len(scales) - 1)
        if wanted <= 0:
            self.fit()
            return
        x, y = Rect(pixel, (1, 1)).clamp(self.area).topleft
        self.x = self.x.zoomed(scales[wanted], x + 0.5)
        self.y = self.y.zoomed(scales[wanted], y + 0.5)
        self.fitted = False

    def pan(self, right: float, down: float) -> None:
        """Drag the ocean by that many pixels."""
        self.x = self.x.showing(0, self.x.origin + right)
        self.y = self.y.showing(0, self.y.origin + down)
        self.fitted = False

    def look_at(self, row: float, col: float, scale: float | None = None) -> None:
        """Put a cell in the middle."""
        scale = self._scale_up_to(scale or self.scale)
        self.x = replace(self.x, scale=scale).showing(col + 0.5, self.x.middle)
        self.y = replace(self.y, scale=scale).showing(row + 0.5, self.y.middle)
        self.fitted = False

    def show_cells(self, rows: ArrayLike, cols: ArrayLike) -> None:
        """Close in on some cells, which may lie on both sides of the seam."""
        if np.size(rows) == 0:
            self.fit()
            return
        row, height = _span(self.y, rows)
        col, width = _span(self.x, cols)
        scale = min(self.y.length / (height + _SPARE_CELLS), self.x.length / (width + _SPARE_CELLS))
        self.look_at(row, col, scale)

    def cell_at(self, pixel: Pixel) -> Cell | None:
        if not self.area.collidepoint(pixel):
            return None
        row, col = self.unwrapped_cell_at(pixel)
        return row % self.y.cells, col % self.x.cells

    def unwrapped_cell_at(self, pixel: Pixel) -> Cell:
        """Counting on past seams and walls, so that a straight drag is a straight line of cells."""
        return self.y.cell_at(pixel[1]), self.x.cell_at(pixel[0])

    def rect_of(self, row: int, col: int) -> Rect:
        """Where a cell is; at least one pixel."""
        return self.unwrapped_rect_of(self.y.nearest(row), self.x.nearest(col))

    def unwrapped_rect_of(self, row: int, col: int) -> Rect:
        left, top = self.x.pixel_of(col), self.y.pixel_of(row)
        right = self.x.pixel_of(col + 1)
        bottom = self.y.pixel_of(row + 1)
        return Rect(left, top, max(right - left, 1), max(bottom - top, 1))

    def focus(self) -> Area | None:
        """The cells whose details the sprites need; none when zoomed out."""
        if not self.shows_sprites:
            return None
        rows, cols = self.y.around, self.x.around
        return Area(rows.start, cols.start, len(rows), len(cols))

    def _fitting_scale(self) -> float:
        width = max(self.x.length - 2 * MARGIN * self.unit, 1)
        height = max(self.y.length - 2 * (MARGIN + self._spare) * self.unit, 1)
        scale = min(width / self.x.cells, height / self.y.cells)
        if scale < SPRITE_SCALE:
            return scale
        return min(int(scale), _LARGEST_FIT * self.unit)

    def _scales(self) -> list[float]:
        """The stops of the wheel, from the whole ocean to a few fish."""
        fitting = self._fitting_scale()
        least, most = fitting * _LEAST_ZOOM, _CLOSEST * self.unit
        return [fitting, *(scale for scale in _SCALES + _CLOSE_SCALES if least <= scale <= most)]

    def _scale_up_to(self, wanted: float) -> float:
        scales = self._scales()
        return max((scale for scale in scales if scale <= wanted), default=scales[0])


def _moved(axis: Axis, start: int, length: int) -> Axis:
    moved = replace(axis, start=start, length=max(length, 1))
    return moved.showing(axis.position_at(axis.middle), moved.middle)


def _bounded(axis: Axis, cells: int, wrap: bool) -> Axis:
    middle = axis.position_at(axis.middle) % cells
    return replace(axis, cells=cells, wrap=wrap).showing(middle, axis.middle)


def _span(axis: Axis, cells: ArrayLike) -> tuple[float, int]:
    """The middle and the length of the shortest run of cells that holds all of these."""
    taken = np.unique(cells)
    gaps = np.diff(taken, prepend=taken[-1] - axis.cells)
    after_gap = int(gaps.argmax()) if axis.wrap else 0
    length = axis.cells - int(gaps[after_gap]) + 1
    return int(taken[after_gap]) + (length - 1) / 2, length
