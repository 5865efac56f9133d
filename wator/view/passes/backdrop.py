"""The water, and the dark sea floor around it."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.view import art, style
from wator.view.scene import Latest, Scene
from wator.view.style import Color, Size

_GRAIN = 2  # units to a pixel of the backdrop
_SHADES = 14
_DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
_SHAFTS = ((0.16, 0.05), (0.3, 0.02), (0.52, 0.07), (0.74, 0.03), (0.95, 0.05))  # place, width
_SHAFT_SLANT = 0.3
_SHAFT_LIGHT = 0.2
_KELP_SPACING = 26
_BANKS = ((0.17, (10, 28, 50)), (0.09, (11, 40, 58)), (0.04, style.ABYSS))  # height, color


class Backdrop:
    def __init__(self) -> None:
        self._water: Latest[Surface] = Latest()
        self._floor: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        viewport, area = scene.camera.viewport, scene.camera.area
        key = viewport.size, scene.camera.unit * _GRAIN
        if area != viewport:
            surface.blit(self._floor.get(key, lambda: _sea_floor(*key)), viewport)
        water = self._water.get(key, lambda: _water(*key))
        surface.blit(water, area, area.move(-viewport.x, -viewport.y))


def _water(size: Size, grain: int) -> Surface:
    return art.enlarged(_sunlit(_coarse(size, grain), style.DEPTHS, style.SHALLOWS), grain)


def _sea_floor(size: Size, grain: int) -> Surface:
    picture = _sunlit(_coarse(size, grain), style.ABYSS, style.PANEL)
    for seed, (height, color) in enumerate(_BANKS):
        _paint_bank(picture, height, color, np.random.default_rng(seed))
    return art.enlarged(picture, grain)


def _coarse(size: Size, grain: int) -> Size:
    return size[0] // grain + 1, size[1] // grain + 1


def _sunlit(size: Size, dark: Color, light: Color) -> Surface:
    """Shafts of light that fade with depth, in a few dithered shades."""
    x, y = np.ogrid[: size[0], : size[1]]
    levels = _light(x / size[0], y / size[1]) * (_SHADES - 1) + _DITHER[x % 4, y % 4]
    shades = np.array([style.mix(dark, light, n / (_SHADES - 1)) for n in range(_SHADES)], np.uint8)
    return pygame.surfarray.make_surface(shades[levels.astype(int)])


def _light(across: NDArray[np.float64], depth: NDArray[np.float64]) -> NDArray[np.float64]:
    slanted = across + depth * _SHAFT_SLANT
    shafts = np.any([abs(slanted - place) < width for place, width in _SHAFTS], axis=0)
    light: NDArray[np.float64] = (1 - depth) * (1 - _SHAFT_LIGHT + _SHAFT_LIGHT * shafts)
    return light


def _paint_bank(picture: Surface, height: float, color: Color, random: np.random.Generator) -> None:
    """The silhouette of rolling sand with kelp, in front of those before it."""
    x = np.arange(picture.width)
    swell = np.sin(x / 31 + random.uniform(0, 6)) + np.sin(x / 13 + random.uniform(0, 6)) / 2
    tops = (picture.height * (1 - height * (1 + swell / 5))).astype(int).tolist()
    for left, top in enumerate(tops):
        picture.fill(color, (left, top, 1, picture.height))
    kelp = art.scenery("kelp", color)
    for left in random.choice(x, picture.width // _KELP_SPACING).tolist():
        stalk = art.tiled(kelp, (kelp.width, int(random.uniform(0.05, 0.45) * picture.height)))
        picture.blit(stalk, stalk.get_rect(midbottom=(left, tops[left] + 2)))
