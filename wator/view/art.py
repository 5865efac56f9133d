"""Turns the text pictures in assets/art into tinted surfaces."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.assets import ASSETS
from wator.view import style
from wator.view.style import Color, Size

Letters = NDArray[np.uint8]

_CLEAR = ord(".")
_INK = ord("k")
_LIGHT = ord("l")
_LEAST_FILL = 0.7  # of a cell, before a coarser drawing that fills it better is preferred


@dataclass(frozen=True)
class Drawing:
    """A picture made for cells of at least `cell` pixels."""

    picture: str
    cell: int = 1
    tail: int = 0
    outline: bool = False

    def painted(self, color: Color, flick: int = 0, zoom: int = 1) -> Surface:
        """In that color, with its tail `flick` pixels down, and a margin of one pixel.

        `zoom` enlarges all of that, but not its outline.
        """
        letters = np.pad(_letters(self.picture), 1, constant_values=_CLEAR)
        tail = letters[:, : self.tail + 1]
        tail[:] = np.roll(tail, flick, axis=0)
        letters = letters.repeat(zoom, axis=0).repeat(zoom, axis=1)
        if style.is_dark(color):
            letters = _outlined(letters, _LIGHT)
        elif self.outline:
            letters = _outlined(letters, _INK)
        return _tinted(letters, color)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / "art" / f"{name}.toml").read_text("utf-8"))


@cache
def has_drawings(name: str) -> bool:
    return (ASSETS / "art" / f"{name}.toml").is_file()


def drawings(name: str) -> list[Drawing]:
    """The drawings of one subject, smallest first."""
    return [Drawing(**fields) for fields in _read(name)["drawing"]]


def best_drawing(name: str, cell: int) -> tuple[Drawing, int]:
    """The finest drawing that nearly fills such a cell, and how many times to enlarge it."""
    choices = drawings(name)
    for drawing in reversed(choices):
        zoom = cell // drawing.cell
        if drawing.cell * zoom >= cell * _LEAST_FILL:
            return drawing, zoom
    return choices[0], 1


def scenery(name: str, color: Color, zoom: int = 1) -> Surface:
    letters = _letters(_read("scenery")[name])
    return enlarged(_tinted(letters, color), zoom)


def enlarged(picture: Surface, zoom: int) -> Surface:
    return pygame.transform.scale_by(picture, zoom)


def tiled(tile: Surface, size: Size) -> Surface:
    sheet = Surface(size, pygame.SRCALPHA)
    across = range(0, size[0], tile.width)
    down = range(0, size[1], tile.height)
    sheet.fblits([(tile, (x, y)) for x in across for y in down])
    return sheet


def _letters(picture: str) -> Letters:
    return np.array([list(row.encode()) for row in picture.split()], np.uint8)


def _outlined(letters: Letters, ink: int) -> Letters:
    solid = np.pad(letters != _CLEAR, 1)
    beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    return np.where(beside & (letters == _CLEAR), np.uint8(ink), letters)


def _tinted(letters: Letters, color: Color) -> Surface:
    shades = {
        "b": color,
        "l": style.mix(color, style.WHITE, 0.5),
        "d": style.mix(color, style.DEPTHS, 0.3),
        "o": style.mix(color, style.DEPTHS, 0.6),
        "w": style.WHITE,
        "k": style.ABYSS,
        "r": style.DANGER,
    }
    palette = np.zeros((256, 4), np.uint8)
    for letter, (red, green, blue) in shades.items():
        palette[ord(letter)] = blue, green, red, 255  # the order of a window: fastest to draw
    height, width = letters.shape
    return pygame.image.frombytes(palette[letters].tobytes(), (width, height), "BGRA")
