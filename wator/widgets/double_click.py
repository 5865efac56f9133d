"""Telling a double click from two clicks. pygame's events do not say which it was."""

from math import dist, inf
from time import perf_counter

from wator.view.style import Pixel

SECONDS = 0.5
REACH = 8  # units


class DoubleClick:
    def __init__(self) -> None:
        self._time, self._pixel = -inf, (0, 0)

    def is_second(self, pixel: Pixel, unit: int) -> bool:
        """Note a press, and say whether it follows another one closely."""
        is_close = perf_counter() - self._time < SECONDS and dist(pixel, self._pixel) < REACH * unit
        self._time, self._pixel = perf_counter(), pixel
        return is_close
