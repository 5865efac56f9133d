"""The color of each cell: its species', the fish's own, or the shade of one of its values."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.colors import Packed, all_visible
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.frame import Frame, Shading
from wator.view import style
from wator.view.style import Color

Colors = NDArray[np.uint8]  # for each kind, the bytes blue, green, red and alpha
Pick = Callable[[NDArray[Any]], NDArray[Any]]  # takes some cells out of rows × columns

SHADES = 32
# Lighter all the way, so that it reads with any color blindness, and never as dark as the water.
_RAMP = ((84, 72, 214), (170, 78, 208), (240, 104, 140), (255, 168, 72), (255, 244, 150))
# Okabe and Ito's colors, which stay apart with color blindness. More labels use them again.
LABEL_COLORS = (
    *((86, 180, 233), (230, 159, 0), (0, 158, 115), (240, 228, 66)),
    *((204, 121, 167), (213, 94, 0), (0, 114, 178), (235, 235, 235)),
)
NO_VALUE = (62, 84, 104)  # a fish that lacks what the others are shaded by


class Limits(NamedTuple):
    """The values at the two ends of the shades."""

    low: float
    high: float

    @classmethod
    def around(cls, low: float, high: float) -> "Limits":
        """Round numbers, so that they seldom change."""
        size = (high - low) / 2 or abs(high) or 1
        notch = 10.0 ** math.floor(math.log10(size))
        first = math.floor(low / notch + 1e-4)
        last = math.ceil(high / notch - 1e-4)
        return cls(first * notch, max(last, first + 1) * notch)


def widened(limits: Limits | None, shading: Shading) -> Limits | None:
    """Limits only ever widen, so that a color keeps its meaning from step to step."""
    if shading.limits is None:
        return limits
    low, high = shading.limits
    if limits is None:
        return Limits.around(low, high)
    if limits.low <= low and high <= limits.high:
        return limits
    return Limits.around(min(low, limits.low), max(high, limits.high))


def shade(share: float) -> Color:
    """From 0 at the low end to 1 at the high."""
    place = share * (len(_RAMP) - 1)
    first = min(int(place), len(_RAMP) - 2)
    return style.mix(_RAMP[first], _RAMP[first + 1], place - first)


def label_color(place: int) -> Color:
    return LABEL_COLORS[place % len(LABEL_COLORS)]


def packed(color: Color, alpha: int = 255) -> int:
    return alpha << 24 | color[0] << 16 | color[1] << 8 | color[2]


def colors_of(frame: Frame) -> Colors:
    colors = np.zeros((256, 4), np.uint8)
    kinds = {kind: style.visible(color_of(species)) for kind, species in frame.species.items()}
    kinds |= {ROCK: style.STONE, WATER: style.DEPTHS}
    for kind, (red, green, blue) in kinds.items():
        colors[kind] = blue, green, red, 0 if kind == WATER else 255
    return colors


_SHADES = np.array([packed(shade(n / (SHADES - 1))) for n in range(SHADES)], np.uint32)


@dataclass(frozen=True)
class Coloring:
    frame: Frame
    limits: Limits | None = None

    @property
    def is_by_kind(self) -> bool:
        """Whether all fish of a species look alike, which is quicker to draw."""
        return self.frame.colors is None and self.frame.shading is None

    def of_cells(self, pick: Pick) -> Packed:
        """For blocks and dots. Water is all zeros, and no fish is too dark to see."""
        frame = self.frame
        by_kind = colors_of(self.frame).view(np.uint32).ravel()
        by_kind[WATER] = 0
        if frame.shading:
            by_kind[WATER + 1 : ROCK] = packed(NO_VALUE)
        usual: Packed = by_kind.take(pick(frame.kinds))
        if self.is_by_kind:
            return usual
        if frame.shading:
            own = self._shades(frame.shading, pick)
        else:
            own = all_visible(self.of_fish(pick))
        usual *= own == 0
        usual |= own
        return usual

    def of_fish(self, pick: Pick) -> Packed:
        """For sprites. 0 stands for the species' color."""
        frame = self.frame
        if frame.shading:
            shades = self._shades(frame.shading, pick)
            return np.where(shades, shades, np.uint32(packed(NO_VALUE)))
        if frame.colors is None:
            return np.zeros(pick(frame.kinds).shape, np.uint32)
        return pick(frame.colors)

    def _shades(self, shading: Shading, pick: Pick) -> Packed:
        """0 where there is no value."""
        values = pick(shading.values)
        table = _SHADES
        if shading.labels:
            colors = [packed(label_color(place)) for place in range(len(shading.labels))]
            table = np.array(colors, np.uint32)
        elif self.limits:
            low, high = self.limits
            values = ((values - low) * (SHADES / (high - low))).clip(0, SHADES - 1)
        places = np.fmin(values, len(table)).astype(np.intp)  # NaN goes past the last
        return np.append(table, np.uint32(0)).take(places)
