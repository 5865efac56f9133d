"""The pictures of a bite and of a birth, at each moment of a step."""

import math
from functools import lru_cache

import pygame
from pygame import Surface, Vector2

from wator.view import art, sprites, style

_MOMENTS = 8
_ART_CELL = 22  # a larger cell gets larger pixels, as the fish do
_BITE_STARTS = 3  # the moment at which the jaws arrive
_BONE = style.mix(style.DIM, style.WHITE, 0.4)
_SPARKS = 8
_SPARK_COLORS = (style.WHITE, style.WHITE, style.ACCENT, style.ACCENT, style.EDGE)


@lru_cache(maxsize=4)
def bones(cell: int) -> Surface:
    return sprites.sized("bite", _BONE, cell)


def bubble(cell: int, progress: float) -> Surface:
    """A ring that widens and fades around a newborn."""
    return _bubble(cell, int(progress * _MOMENTS))


def burst(cell: int, progress: float) -> Surface:
    """Sparks that fly from a bite."""
    return _burst(cell, int(progress * _MOMENTS))


@lru_cache(maxsize=2 * _MOMENTS)
def _bubble(cell: int, moment: int) -> Surface:
    picture, middle, zoom = _canvas(cell)
    time = moment / _MOMENTS
    color = (*style.TEXT, round(200 * (1 - time)))
    pygame.draw.circle(picture, color, middle, middle.x * (0.35 + 0.45 * time), width=1)
    return art.enlarged(picture, zoom)


@lru_cache(maxsize=2 * _MOMENTS)
def _burst(cell: int, moment: int) -> Surface:
    picture, middle, zoom = _canvas(cell)
    if moment >= _BITE_STARTS:
        age = moment - _BITE_STARTS
        reach = middle.x * math.sqrt((age + 1) / len(_SPARK_COLORS))
        for spark in range(_SPARKS):
            tip = Vector2(reach, 0).rotate(360 * (spark + 0.5) / _SPARKS)
            width = 1 + picture.width // _ART_CELL
            pygame.draw.line(picture, _SPARK_COLORS[age], middle + tip * 0.8, middle + tip, width)
    return art.enlarged(picture, zoom)


def _canvas(cell: int) -> tuple[Surface, Vector2, int]:
    """A clear square of one and a half cells, its middle, and how many times to enlarge it."""
    zoom = max(cell // _ART_CELL, 1)
    radius = cell * 3 // (4 * zoom)
    return Surface((2 * radius + 1,) * 2, pygame.SRCALPHA), Vector2(radius), zoom
