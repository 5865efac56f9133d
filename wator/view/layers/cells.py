"""The ocean from afar: a block of color for each cell, or the blend of the cells in each pixel."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.model.frame import Frame
from wator.model.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.view import style
from wator.view.camera import Camera
from wator.view.scene import Latest, Scene

Colors = NDArray[np.uint8]  # for each kind, the bytes blue, green, red and alpha
Packed = NDArray[np.uint32]  # those four bytes as one number

_THIN = 0.08  # in an ocean less full than this, fish count for more than water in a blend
_GLOW_LEVELS = 8


class Cells:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()
        self._pair_colors: Latest[Packed] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        key = scene.revision, camera.x, camera.y
        if camera.scale >= 1:
            surface.blit(self._picture.get(key, lambda: _blocks(frame, camera)), camera.area)
        else:
            # A blend has the darkest water in it, so the lighter water behind shows through.
            blend = self._picture.get(key, lambda: _blend(frame, camera, self._pairs(frame)))
            surface.blit(blend, camera.area, special_flags=pygame.BLEND_RGB_MAX)

    def _pairs(self, frame: Frame) -> Packed:
        colors = _colors(frame)
        thinness = max(1 - frame.population / frame.kinds.size / _THIN, 0)
        glow = round(thinness * _GLOW_LEVELS) / _GLOW_LEVELS
        return self._pair_colors.get((colors.tobytes(), glow), lambda: _half_means(colors, glow))


def _colors(frame: Frame) -> Colors:
    colors = np.zeros((256, 4), np.uint8)
    kinds = {kind: color_of(species) for kind, species in frame.species.items()}
    for kind, (red, green, blue) in (kinds | {ROCK: style.STONE, WATER: style.DEPTHS}).items():
        colors[kind] = blue, green, red, 0 if kind == WATER else 255
    return colors


def _blocks(frame: Frame, camera: Camera) -> Surface:
    """Each row of cells is colored once, and then repeated."""
    rows, repeats = np.unique(camera.y.samples(1), return_inverse=True)
    kinds = frame.kinds.take(rows, axis=0).take(camera.x.samples(1), axis=1)
    return _surface(_colors(frame).view(np.uint32).take(kinds).take(repeats, axis=0))


def _blend(frame: Frame, camera: Camera, pair_colors: Packed) -> Surface:
    """The mean of four fixed samples in each pixel, so that it costs the same for any ocean.

    Two samples side by side are read as one 16-bit number, and colored with one look-up.
    """
    samples = frame.kinds.take(camera.y.samples(2), axis=0).take(camera.x.samples(2), axis=1)
    pairs = samples.view(np.uint16)
    pixels = pair_colors.take(pairs[0::2])
    pixels += pair_colors.take(pairs[1::2])
    return _surface(pixels)


def _half_means(colors: Colors, glow: float) -> Packed:
    """Half the mean color of every two kinds. At full glow, a fish beside water hides it."""
    means = (colors[:, None].astype(np.uint16) + colors[None, :]) // 2
    fish = slice(WATER + 1, ROCK)
    means[WATER, fish] = means[fish, WATER] = means[WATER, fish] * (1 - glow) + colors[fish] * glow
    return (means // 2).astype(np.uint8).view(np.uint32).ravel()


def _surface(pixels: Packed) -> Surface:
    height, width = pixels.shape
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA")
