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
_COARSE, _FINE = 2, 4  # samples along each side of a pixel
_FINE_SCALE = 1 / 3  # from this many cells to a pixel on, coarse samples would look like static
_MOST_FINE_PIXELS = 700_000  # more would take too long, and are too small to show their grain


class Cells:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()
        self._pair_shares: Latest[Packed] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        key = scene.revision, camera.x, camera.y
        if camera.scale >= 1:
            surface.blit(self._picture.get(key, lambda: _blocks(frame, camera)), camera.area)
        else:
            # A blend has the darkest water in it, so the lighter water behind shows through.
            blend = self._picture.get(key, lambda: self._blended(frame, camera))
            surface.blit(blend, camera.area, special_flags=pygame.BLEND_RGB_MAX)

    def _blended(self, frame: Frame, camera: Camera) -> Surface:
        colors, side = _colors(frame), _samples_a_side(camera)
        thinness = max(1 - frame.population / frame.kinds.size / _THIN, 0)
        glow = round(thinness * _GLOW_LEVELS) / _GLOW_LEVELS
        key = colors.tobytes(), glow, side
        shares = self._pair_shares.get(key, lambda: _shares(colors, glow, pairs=side * side // 2))
        return _blend(frame, camera, shares, side)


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


def _samples_a_side(camera: Camera) -> int:
    is_affordable = camera.area.width * camera.area.height <= _MOST_FINE_PIXELS
    return _FINE if camera.scale <= _FINE_SCALE and is_affordable else _COARSE


def _blend(frame: Frame, camera: Camera, shares: Packed, side: int) -> Surface:
    """The mean of side × side fixed samples in each pixel, so that no ocean is too large for it.

    Two samples side by side are read as one 16-bit number, and colored with one look-up.
    """
    rows, cols = camera.y.samples(side), camera.x.samples(side).reshape(-1, side)
    pixels = np.zeros((camera.area.height, camera.area.width), np.uint32)
    for down in range(side):
        lines = frame.kinds.take(rows[down::side], axis=0)
        for across in range(0, side, 2):
            pairs = lines.take(cols[:, across : across + 2].ravel(), axis=1).view(np.uint16)
            pixels += shares.take(pairs)
    return _surface(pixels)


def _shares(colors: Colors, glow: float, pairs: int) -> Packed:
    """What every two kinds add to a pixel of so many pairs. At full glow, a fish hides water."""
    means = (colors[:, None].astype(np.uint16) + colors[None, :]) // 2
    fish = slice(WATER + 1, ROCK)
    means[WATER, fish] = means[fish, WATER] = means[WATER, fish] * (1 - glow) + colors[fish] * glow
    return (means // pairs).astype(np.uint8).view(np.uint32).ravel()


def _surface(pixels: Packed) -> Surface:
    height, width = pixels.shape
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA")
