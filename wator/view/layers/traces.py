"""In a thin ocean from afar, a faint mark in every pixel that holds anything at all.

A blend takes only a few samples, which a lone fish or a thin line of rock can slip between.
"""

import math

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.model.frame import Frame
from wator.model.ocean import ROCK, WATER
from wator.view.camera import Camera
from wator.view.layers.blocks import colors_of, surface_of
from wator.view.scene import Latest, Scene

_THIN = 0.08  # the marks fade out as the ocean gets this full
_CROWDING = 3  # and as there get to be fish for every pixel, or it would look full
_FAINTEST = 0.1
_BAND_CELLS = 2**19  # read at a time, so that they stay in the processor's cache


class Traces:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        if (strength := _strength(frame, camera)) >= _FAINTEST:
            key = scene.revision, camera.x, camera.y
            picture = self._picture.get(key, lambda: _marks(frame, camera, strength))
            surface.blit(picture, camera.area, special_flags=pygame.BLEND_RGB_MAX)


def _strength(frame: Frame, camera: Camera) -> float:
    thinness = 1 - frame.population / frame.kinds.size / _THIN
    return thinness / (1 + _CROWDING * frame.population / (camera.x.extent * camera.y.extent))


def _marks(frame: Frame, camera: Camera, strength: float) -> Surface:
    colors = colors_of(frame)
    colors[:ROCK] = colors[WATER] * (1 - strength) + colors[:ROCK] * strength
    return surface_of(colors.view(np.uint32).take(_highest_kinds(frame.kinds, camera)))


def _highest_kinds(kinds: NDArray[np.uint8], camera: Camera) -> NDArray[np.uint8]:
    """For each pixel: rock before predators, those before prey, and water last."""
    width, height = camera.area.size
    down, across = (math.ceil(axis.cells / axis.extent) for axis in (camera.y, camera.x))
    rows = camera.y.samples(down).reshape(height, down)
    cols = camera.x.samples(across).reshape(width, across).T.copy()
    band = max(_BAND_CELLS // (down * kinds.shape[1]), 1)
    highest = np.empty((height, width), np.uint8)
    for top in range(0, height, band):
        lines = kinds.take(rows[top : top + band], axis=0).max(axis=1)
        lines.take(cols, axis=1).max(axis=1, out=highest[top : top + band])
    return highest
