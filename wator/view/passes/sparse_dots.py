"""A dot for each fish of a nearly empty ocean, where a cell is too small to be seen."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.colors import Packed
from wator.model.ocean.ocean import ROCK, WATER
from wator.view.axis import Indexes
from wator.view.camera import Camera
from wator.view.passes.blocks import surface_of
from wator.view.scene import Latest, Scene

MOST_DOTS = 20_000

_DOTS = ((3, 400), (2, 100))  # a dot's side, and the pixels that each fish must have
_WORD = 8  # cells that are tested at once
_ALL_ROCK = np.full(_WORD, ROCK, np.uint8).view(np.uint64)[0]


class SparseDots:
    def __init__(self) -> None:
        self._found: Latest[Indexes] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        side = _dot_side(frame.population, camera)
        if side <= camera.scale:
            return
        found = self._found.get(scene.revision, lambda: _fish_in(frame.kinds.ravel()))
        rows, cols = np.divmod(found, frame.cols)
        x = camera.x.pixel_of(camera.x.nearest(cols))
        y = camera.y.pixel_of(camera.y.nearest(rows))
        colors = scene.coloring.of_cells(lambda array: array[rows, cols])
        _paint_dots(surface, x, y, _mapped(surface, colors), side)


def _dot_side(population: int, camera: Camera) -> int:
    """The largest dot that leaves the ocean looking sparse; 0 if it is not sparse."""
    if not 0 < population <= MOST_DOTS:
        return 0
    room = camera.x.extent * camera.y.extent / population / camera.unit**2
    return next((side * camera.unit for side, needed in _DOTS if room >= needed), 0)


def _fish_in(cells: NDArray[np.uint8]) -> Indexes:
    """Where the fish are. Water and solid rock are skipped a word at a time."""
    whole = len(cells) - len(cells) % _WORD
    words = cells[:whole].view(np.uint64)
    occupied = np.flatnonzero(words != 0)
    occupied = occupied[words[occupied] != _ALL_ROCK]
    unchecked = np.append(
        occupied[:, None] * _WORD + np.arange(_WORD), np.arange(whole, len(cells))
    )
    kinds = cells[unchecked]
    fish: Indexes = unchecked[(kinds != WATER) & (kinds != ROCK)]
    return fish


def _mapped(surface: Surface, colors: Packed) -> Indexes:
    """As that surface stores them."""
    line = Surface((len(colors), 1), 0, surface)
    line.blit(surface_of(colors[None]))
    return pygame.surfarray.array2d(line)[:, 0].astype(np.int64)


def _paint_dots(surface: Surface, x: Indexes, y: Indexes, colors: Indexes, side: int) -> None:
    """A dot on the edge is nudged inward, so that all of it shows."""
    clip = surface.get_clip()
    if min(clip.size) < side:
        return
    seen = (x >= clip.left) & (x <= clip.right) & (y >= clip.top) & (y <= clip.bottom)
    lefts = np.clip(x[seen] - side // 2, clip.left, clip.right - side)
    tops = np.clip(y[seen] - side // 2, clip.top, clip.bottom - side)
    pixels, colors = pygame.surfarray.pixels2d(surface), colors[seen]
    for right, down in np.ndindex(side, side):
        pixels[lefts + right, tops + down] = colors
