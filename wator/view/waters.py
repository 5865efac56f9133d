"""How a part of the sea looks. Each chapter of the puzzles has its own, a little deeper down."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from wator.view import art, style
from wator.view.style import Color, Size

GRAIN = 2  # units to a pixel of these pictures

_SHADES = 14
_DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
_SHAFTS = ((0.16, 0.05), (0.3, 0.02), (0.52, 0.07), (0.74, 0.03), (0.95, 0.05))  # place, width
_SHAFT_SLANT = 0.3
_SHAFT_LIGHT = 0.2
_KELP_SPACING = 26
_BANKS = ((0.17, (10, 28, 50)), (0.09, (11, 40, 58)), (0.04, style.ABYSS))  # height, color
_HAZE = 0.35  # how far the colors of what lives there fade into the water
_SWIMMING_DEPTHS = (0.8, 0.88)  # of the height


class Life(NamedTuple):
    """One of the pictures in scenery.toml, and how it is strewn about."""

    name: str
    color: Color
    spacing: int  # pixels of the picture's width for each one
    swims: bool = False  # or else it stands on the sand


class Waters(NamedTuple):
    light: Color  # of the water, at the top
    dark: Color
    accent: Color = style.AQUA
    sand: Color = style.ABYSS
    kelp_spacing: int = 0  # with 0 there is none
    life: tuple[Life, ...] = ()


USUAL = Waters(style.SHALLOWS, style.DEPTHS)

_ORANGE = (255, 150, 80)
_PINK = (255, 128, 176)
_VIOLET = (190, 140, 255)
_CHAPTERS = (
    Waters(
        light=(30, 132, 168),
        dark=(14, 84, 128),
        accent=(255, 226, 140),
        sand=(206, 182, 124),
        life=(Life("starfish", _ORANGE, 70), Life("shell", _PINK, 190)),
    ),
    Waters(
        light=(16, 104, 104),
        dark=(8, 56, 68),
        accent=(150, 236, 130),
        sand=(44, 132, 80),
        kelp_spacing=13,
        life=(Life("seahorse", style.ACCENT, 110, swims=True),),
    ),
    Waters(
        light=(44, 70, 144),
        dark=(28, 38, 96),
        accent=(255, 160, 190),
        sand=(140, 80, 132),
        life=(Life("coral", _PINK, 26), Life("fan", _ORANGE, 48), Life("fan", _VIOLET, 60)),
    ),
    Waters(
        light=(18, 48, 96),
        dark=(9, 24, 58),
        accent=(120, 206, 255),
        sand=(44, 62, 96),
        life=(Life("wreck", (170, 124, 88), 200), Life("boulder", style.STONE, 60)),
    ),
    Waters(
        light=(30, 18, 66),
        dark=(8, 6, 26),
        accent=(206, 160, 255),
        sand=(44, 28, 76),
        life=(Life("jellyfish", _VIOLET, 70, True), Life("angler", (110, 120, 170), 170, True)),
    ),
)


def of_chapter(number: int) -> Waters:
    """Counted from 0. After the deepest, they begin again."""
    return _CHAPTERS[number % len(_CHAPTERS)]


def water(waters: Waters, size: Size, grain: int) -> Surface:
    return art.enlarged(_sunlit(_coarse(size, grain), waters.dark, waters.light), grain)


def sea_floor(waters: Waters, size: Size, grain: int) -> Surface:
    """What lies around an ocean. It is dark, so that the ocean stands out."""
    if waters.life:
        picture = landscape(waters, size, grain, sand_share=0.07).copy()
        picture.fill((120, 120, 130), special_flags=pygame.BLEND_RGB_MULT)
        return picture
    picture = _sunlit(_coarse(size, grain), style.ABYSS, style.PANEL)
    for seed, (height, color) in enumerate(_BANKS):
        _paint_bank(picture, height, color, _KELP_SPACING, np.random.default_rng(seed))
    return art.enlarged(picture, grain)


@lru_cache(maxsize=16)
def landscape(
    waters: Waters,
    size: Size,
    grain: int,
    sand_share: float = 0.13,
    keep_clear: tuple[tuple[int, int, int, int], ...] = (),
) -> Surface:
    """The water, the sand and what lives there, seen from the side.

    Nothing lives in the rectangles of `keep_clear`, so that words can be read there.
    """
    clear = [Rect([length // grain for length in each]) for each in keep_clear]
    picture = _sunlit(_coarse(size, grain), waters.dark, waters.light)
    random = np.random.default_rng(sum(waters.light))
    far = style.mix(waters.sand, waters.dark, 0.7)
    near = style.mix(waters.sand, waters.dark, _HAZE)
    _paint_bank(picture, 2 * sand_share, far, waters.kelp_spacing, random)
    tops = _paint_bank(picture, sand_share, near, 2 * waters.kelp_spacing, random)
    for life in waters.life:
        drawing = art.scenery(life.name, style.mix(life.color, waters.dark, _HAZE))
        for start in range(0, picture.width, life.spacing):
            left = start + int(random.integers(life.spacing))
            if left >= picture.width:
                break
            depth = int(random.uniform(*_SWIMMING_DEPTHS) * picture.height)
            bottom = depth + drawing.height // 2 if life.swims else tops[left] + 3
            place = drawing.get_rect(midbottom=(left, bottom))
            if place.collidelist(clear) < 0:
                picture.blit(drawing, place)
    return art.enlarged(picture, grain).subsurface((0, 0), size)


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


def _paint_bank(
    picture: Surface, height: float, color: Color, kelp_spacing: int, random: np.random.Generator
) -> list[int]:
    """The silhouette of rolling sand with kelp. It returns the sand's top in each column."""
    x = np.arange(picture.width)
    swell = np.sin(x / 31 + random.uniform(0, 6)) + np.sin(x / 13 + random.uniform(0, 6)) / 2
    tops: list[int] = (picture.height * (1 - height * (1 + swell / 5))).astype(int).tolist()
    for left, top in enumerate(tops):
        picture.fill(color, (left, top, 1, picture.height))
    kelp = art.scenery("kelp", color)
    stalks = picture.width // kelp_spacing if kelp_spacing else 0
    for left in random.choice(x, stalks).tolist():
        length = int(random.uniform(0.05, 0.45) * picture.height)
        stalk = art.tiled(kelp, (kelp.width, length))
        picture.blit(stalk, stalk.get_rect(midbottom=(left, tops[left] + 2)))
    return tops
