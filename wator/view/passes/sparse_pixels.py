"""In a thin ocean from afar, a mark in every pixel that holds anything at all.

A blend takes only a few samples, which a lone fish or a thin line of rock can slip between.
"""

import math

import numpy as np

from wator.colors import Packed
from wator.model.ocean.ocean import ROCK, WATER
from wator.simulation.frame import Frame
from wator.view.camera import Camera
from wator.view.coloring import colors_of

_THIN = 0.08  # the marks fade out as the ocean gets this full
_CROWDING = 3  # and as there get to be fish for every pixel, or it would look full
_FAINTEST = 0.1
_MOST_COVER = 0.4  # a pixel whose samples are fuller than this keeps its blend
_BAND_CELLS = 2**18  # read at a time, so that they stay in the processor's cache


def mark_strength(frame: Frame, camera: Camera) -> float:
    """How much of a fish's color its mark has. At 0 there are no marks."""
    thinness = 1 - frame.population / frame.kinds.size / _THIN
    crowding = 1 + _CROWDING * frame.population / (camera.x.extent * camera.y.extent)
    return thinness / crowding if thinness / crowding >= _FAINTEST else 0


def add_marks(blend: Packed, frame: Frame, camera: Camera, strength: float) -> None:
    """A pixel's mark is of the highest kind in it: rock, or else a predator, or else prey."""
    (height, width), marks = blend.shape, _marks(frame, strength)
    down, across = (math.ceil(axis.cells / axis.extent) for axis in (camera.y, camera.x))
    rows = camera.y.samples(down).reshape(height, down)
    cols = camera.x.samples(across).reshape(width, across).T.copy()
    band = max(_BAND_CELLS // (down * frame.cols), 1)
    for top in range(0, height, band):
        lines = frame.kinds.take(rows[top : top + band], axis=0).max(axis=1)
        pixels = blend[top : top + band]
        np.maximum(pixels, marks.take(lines.take(cols, axis=1).max(axis=1)), out=pixels)


def _marks(frame: Frame, strength: float) -> Packed:
    """Alpha, the top byte, says how full a pixel is, so the fuller of two is the larger number."""
    colors = colors_of(frame)
    colors[:ROCK] = colors[WATER] * (1 - strength) + colors[:ROCK] * strength
    colors[WATER + 1 : ROCK, -1] = 255 * min(strength, _MOST_COVER)
    return colors.view(np.uint32).ravel()
