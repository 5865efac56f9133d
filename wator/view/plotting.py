"""What the two charts share: their frame, round axis limits, and curves."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray
from pygame import Rect, Surface

from wator.view import style, text
from wator.view.style import Color

PADDING, HEADING, LABELS, FOOT = 8, 22, 36, 22  # units
BACKGROUND = style.mix(style.PANEL, style.ABYSS, 0.6)
RULE = style.PANEL_LIGHT

_ROUND_NUMBERS = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)


class Scale(NamedTuple):
    """A straight map from the values `low` and `high` to the pixels `start` and `end`."""

    low: int
    high: int
    start: int
    end: int

    def pixels(self, values: ArrayLike) -> NDArray[np.int64]:
        share = (np.asarray(values, np.int64) - self.low) / max(self.high - self.low, 1)
        return np.asarray(np.rint(self.start + share * (self.end - self.start)), np.int64)

    def pixel(self, value: int) -> int:
        return int(self.pixels(min(max(value, self.low), self.high)))

    def value(self, pixel: int) -> int:
        share = min(max((pixel - self.start) / ((self.end - self.start) or 1), 0), 1)
        return self.low + round(share * (self.high - self.low))


def round_up(count: int) -> int:
    """The next round, even number: a top for an axis that does not change at every step."""
    power = 10.0 ** int(math.log10(max(count, 10)))
    return next(round(n * power) for n in _ROUND_NUMBERS if n * power >= count)


def paint_frame(surface: Surface, rect: Rect, heading: str, unit: int) -> Rect:
    """Draw a chart's background and heading, and return the area that its curves go in."""
    surface.fill(style.PANEL, rect)
    surface.fill(style.EDGE, (rect.left, rect.top, rect.width, unit))
    left, top = rect.left + (PADDING + LABELS) * unit, rect.top + HEADING * unit
    width, height = rect.right - PADDING * unit - left, rect.bottom - FOOT * unit - top
    area = Rect(left, top, max(width, 1), max(height, 1))
    text.write(surface, heading, style.DIM, unit, True, bottomleft=(left, top - 3 * unit))
    surface.fill(BACKGROUND, area)
    return area


def paint_levels(
    surface: Surface,
    area: Rect,
    scale: Scale,
    unit: int,
    label: Callable[[int], str] = text.compact,
) -> None:
    """Rule and label the bottom, middle and top of the vertical axis."""
    for value in (scale.low, (scale.low + scale.high) // 2, scale.high):
        y = scale.pixel(value)
        surface.fill(RULE, (area.left, y, area.width, 1))
        y = min(max(y, area.top + 3 * unit), area.bottom - 4 * unit)
        text.write(surface, label(value), style.DIM, unit, midright=(area.left - 4 * unit, y))


def paint_curve(surface: Surface, x: ArrayLike, y: ArrayLike, color: Color, width: int) -> None:
    points = np.column_stack((x, y)).tolist()
    if points:
        pygame.draw.lines(surface, color, False, [points[0], *points], width)
