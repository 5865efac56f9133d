"""Lettering, boxes and button icons, at the window's scale. Text is never read as markup."""

import tomllib
from bisect import bisect_right
from functools import cache, lru_cache

import pygame
from pygame import Rect, Surface

from wator.assets import ASSETS
from wator.view import style, text
from wator.view.style import Color

LINE = 15  # units from one line of text to the next
LONGEST = 600  # letters: no line holds more, and measuring more would be slow


class Pen:
    """Draws on one surface. Lengths given in units grow with the window."""

    def __init__(self, surface: Surface, unit: int) -> None:
        self.surface = surface
        self.unit = unit

    def box(self, rect: Rect, fill: Color | None, edge: Color | None = None) -> None:
        if fill:
            self.surface.fill(fill, rect.clip(self.surface.get_rect()))
        if edge:
            pygame.draw.rect(self.surface, edge, rect, self.unit)

    def card(self, rect: Rect, edge: Color = style.EDGE) -> None:
        """A box that floats above what is behind it."""
        self.box(rect.move(3 * self.unit, 3 * self.unit), style.BLACK)
        self.box(rect, style.PANEL, edge)

    def line(
        self,
        words: str,
        rect: Rect,
        color: Color = style.TEXT,
        side: str = "midleft",
        bold: bool = False,
        zoom: int = 1,
    ) -> Rect:
        """One line against a side of `rect`, cut short if it does not fit."""
        zoom *= self.unit
        words = shortened(words, rect.width, zoom, bold)
        return text.write(self.surface, words, color, zoom, bold, **{side: getattr(rect, side)})

    def paragraph(self, words: str, rect: Rect, color: Color = style.TEXT) -> None:
        """As many lines as fit."""
        height = LINE * self.unit
        lines = wrapped(words, rect.width, self.unit)
        room = rect.height // height
        for number, line in enumerate(lines[:room]):
            is_cut = number == room - 1 and len(lines) > room
            place = Rect(rect.left, rect.top + number * height, rect.width, height)
            self.line(f"{line} …" if is_cut else line, place, color)

    def picture(self, picture: Surface, **anchor: object) -> None:
        self.surface.blit(picture, picture.get_rect(**anchor))


@lru_cache(maxsize=1024)
def width_of(words: str, zoom: int, bold: bool = False) -> int:
    return text.render(words, style.TEXT, zoom, bold).width


@lru_cache(maxsize=512)
def shortened(words: str, width: int, zoom: int, bold: bool = False) -> str:
    words = _printable(words[:LONGEST])
    if width_of(words, zoom, bold) <= width:
        return words
    room = width - width_of("…", zoom, bold)
    return words[: _letters_within(words, room, zoom, bold)] + "…"


@lru_cache(maxsize=128)
def wrapped(words: str, width: int, zoom: int) -> tuple[str, ...]:
    """The lines of a text. They break at spaces, or inside a word too long for a line."""
    lines = []
    for paragraph in words.splitlines():
        rest = _printable(paragraph[:LONGEST])
        while True:
            fits = max(_letters_within(rest, width, zoom, bold=False), 1)
            if fits >= len(rest):
                break
            space = rest.rfind(" ", 1, fits + 1)
            cut = space if space > 0 else fits
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return tuple(lines)


@lru_cache(maxsize=128)
def icon(name: str, color: Color, unit: int) -> Surface:
    """One of the pictures in the theme's icons.toml."""
    rows = _drawings()[name].split()
    picture = Surface((len(rows[0]) * unit, len(rows) * unit), pygame.SRCALPHA)
    for down, row in enumerate(rows):
        for across, letter in enumerate(row):
            if letter == "#":
                picture.fill(color, (across * unit, down * unit, unit, unit))
    return picture


@cache
def _drawings() -> dict[str, str]:
    return tomllib.loads((ASSETS / "theme" / "icons.toml").read_text(encoding="utf-8"))


def _printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in words.expandtabs(4))


def _letters_within(words: str, width: int, zoom: int, bold: bool) -> int:
    lengths = range(1, len(words) + 1)
    return bisect_right(lengths, width, key=lambda length: width_of(words[:length], zoom, bold))
