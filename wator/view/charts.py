"""The charts: populations over time, the mean of a value, and predators against prey."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray
from pygame import Rect, Surface

from wator.model.species import color_of, eats_fish
from wator.simulation.frame import Frame
from wator.simulation.history import History, Populations
from wator.view import shapes, style, text
from wator.view.camera import Indexes
from wator.view.coloring import LABEL_COLORS, Limits, label_color
from wator.view.style import Color, Pixel

# Lengths are in units.
PADDING = 8
HEADING = 22
LABELS = 36
FOOT = 22
BACKGROUND = style.mix(style.PANEL, style.ABYSS, 0.6)
_LEVEL_LINE = style.PANEL_LIGHT

_ROUND_NUMBERS = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)

SHORTEST_SPAN = 200  # steps across the plot
LONGEST_SPAN = 1000

# The populations
_MOST_FILLED = 3  # more curves than this are left unshaded
_SHADE = 0.2
_BAR = 10
_BAR_GAP = 6
_EDIT_MARK = 7
_ROOM_FOR_HINT = 160
_FUTURE_ALPHA = 165

# The mean
_HEIGHTS = 1000  # a Scale counts in whole numbers
_MOST_POINTS = 1000

# Predators against prey
PHASE_SPAN = 500  # steps, up to the playhead

_PHASE_CAPTIONS = (
    "Each loop is a boom and a bust of both",
    "Each loop: boom and bust",
    "Boom and bust",
)
_CAPTION_HEIGHT = 16
_FADES = 10
_NOTCHES = 10  # an axis that leaves zero out starts and ends at tenths of its round top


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
        length = (self.end - self.start) or 1
        share = min(max((pixel - self.start) / length, 0), 1)
        return self.low + round(share * (self.high - self.low))


def round_up(count: int) -> int:
    """The next round, even number: a top for an axis that does not change at every step."""
    power = 10.0 ** int(math.log10(max(count, 10)))
    return next(round(n * power) for n in _ROUND_NUMBERS if n * power >= count)


def paint_background(surface: Surface, rect: Rect, heading: str, unit: int) -> Rect:
    """Draw a chart's background and heading, and return the area that its curves go in."""
    surface.fill(style.PANEL, rect)
    surface.fill(style.EDGE, (rect.left, rect.top, rect.width, unit))
    left = rect.left + (PADDING + LABELS) * unit
    top = rect.top + HEADING * unit
    width = rect.right - PADDING * unit - left
    height = rect.bottom - FOOT * unit - top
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
    """Draw and label the bottom, middle and top of the vertical axis."""
    for value in (scale.low, (scale.low + scale.high) // 2, scale.high):
        y = scale.pixel(value)
        surface.fill(_LEVEL_LINE, (area.left, y, area.width, 1))
        y = min(max(y, area.top + 3 * unit), area.bottom - 4 * unit)
        text.write(surface, label(value), style.DIM, unit, midright=(area.left - 4 * unit, y))


def paint_curve(surface: Surface, x: ArrayLike, y: ArrayLike, color: Color, width: int) -> None:
    points = np.column_stack((x, y)).tolist()
    if points:
        pygame.draw.lines(surface, color, False, [points[0], *points], width)


class PopulationChart:
    """The steps around the playhead, over a bar for the whole run. It is dragged to rewind."""

    def __init__(self) -> None:
        self.edited_steps: Sequence[int] = ()  # rising; each gets a mark
        self._plot = self._run = Scale(0, SHORTEST_SPAN, 0, 1)
        self._bar = Rect()
        self._drawn: tuple[int, int] | None = None
        self._last = 0
        self._holding_bar = False

    def grab(self, pixel: Pixel) -> None:
        """Start a drag: on the bar it ranges over the whole run, elsewhere over the plot."""
        self._holding_bar = pixel[1] >= self._bar.top

    def step_at(self, x: int) -> int:
        """The recorded step nearest to that pixel, as last painted."""
        scale = self._run if self._holding_bar else self._plot
        return min(scale.value(x), self._last)

    def x_of(self, step: int) -> int:
        return self._plot.pixel(step)

    def paint(
        self,
        surface: Surface,
        rect: Rect,
        unit: int,
        history: History,
        playhead: int,
        rewind_start: int | None,
    ) -> None:
        """`rewind_start` is the earliest step that can be reached, or None if rewind is off."""
        area = paint_background(surface, rect, "POPULATION", unit)
        first, last = self._span(history, playhead)
        self._plot = Scale(first, last, area.left, area.right - 1)
        self._run = Scale(history.start, max(history.last, last), area.left, area.right - 1)
        self._bar = Rect(area.left, area.bottom + _BAR_GAP * unit, area.width, _BAR * unit)
        self._drawn = (id(history), history.last)
        self._last = max(history.last, history.start)
        table = history.between(self._plot.low, self._plot.high, area.width // unit)
        _paint_populations(surface, area, self._plot, table, unit)
        self._paint_edits(surface, area, unit)
        self._paint_playhead(surface, area, playhead, unit)
        self._paint_bar(surface, playhead, rewind_start, unit)
        self._paint_captions(surface, area, rewind_start, unit)

    def _span(self, history: History, playhead: int) -> tuple[int, int]:
        """The newest steps, unless the playhead is elsewhere. It holds still during a drag."""
        unchanged = self._drawn == (id(history), history.last)
        if unchanged and self._plot.low <= playhead <= self._plot.high:
            return self._plot.low, self._plot.high
        last = min(history.last, playhead + LONGEST_SPAN // 2)
        first = max(history.start, last - LONGEST_SPAN)
        return first, max(min(first + LONGEST_SPAN, history.last), first + SHORTEST_SPAN)

    def _paint_edits(self, surface: Surface, area: Rect, unit: int) -> None:
        first = bisect_left(self.edited_steps, self._plot.low)
        stop = bisect_left(self.edited_steps, self._plot.high + 1)
        for x in np.unique(self._plot.pixels(self.edited_steps[first:stop])).tolist():
            surface.fill(style.TEXT, (x - unit, area.top, 2 * unit, _EDIT_MARK * unit))

    def _paint_playhead(self, surface: Surface, area: Rect, playhead: int, unit: int) -> None:
        x = self.x_of(playhead)
        if playhead < self._last:
            future = Rect(x, area.top, area.right - x, area.height)
            shapes.paint_tint(surface, future, BACKGROUND, _FUTURE_ALPHA)
        surface.fill(style.ACCENT, (x - unit // 2, area.top, unit, area.height))
        tip = 3 * unit
        corners = [(x - tip, area.top), (x + tip, area.top), (x, area.top + tip)]
        pygame.draw.polygon(surface, style.ACCENT, corners)

    def _paint_bar(self, surface: Surface, playhead: int, start: int | None, unit: int) -> None:
        def stretch(first: int, last: int, height: int) -> Rect:
            left, right = self._run.pixel(first), self._run.pixel(last)
            return Rect(left, self._bar.centery - height // 2, right - left + 1, height)

        surface.fill(_LEVEL_LINE, stretch(self._run.low, self._run.high, 4 * unit))
        if start is None:
            return
        surface.fill(style.EDGE, stretch(start, self._last, 4 * unit))
        surface.fill(style.AQUA, stretch(min(start, playhead), playhead, 4 * unit))
        knob = stretch(playhead, playhead, self._bar.height).inflate(6 * unit, 2 * unit)
        shapes.paint_notched_box(surface, knob, unit, style.ACCENT, style.ACCENT)

    def _paint_captions(self, surface: Surface, area: Rect, start: int | None, unit: int) -> None:
        baseline = area.top - 3 * unit
        hint = "rewind is off" if start is None else "drag to rewind"
        color = style.DANGER if start is None else style.DIM
        if start is not None and area.width < _ROOM_FOR_HINT * unit:
            return
        place = text.write(surface, hint, color, unit, bottomright=(area.right, baseline))
        span = text.render(f"steps {self._plot.low:,} to {self._plot.high:,}", style.DIM, unit)
        middle = span.get_rect(midbottom=(area.centerx, baseline))
        if middle.right + PADDING * unit < place.left:
            surface.blit(span, middle)


def _paint_populations(
    surface: Surface, area: Rect, steps: Scale, table: Populations, unit: int
) -> None:
    counts = {species: run for species, run in table.counts.items() if run.any()}
    top = round_up(max((int(run.max()) for run in counts.values()), default=0))
    heights = Scale(0, top, area.bottom - 1 - unit, area.top + unit)
    x = steps.pixels(table.steps)
    curves = [
        (style.visible(color_of(species)), heights.pixels(run)) for species, run in counts.items()
    ]
    few = len(curves) <= _MOST_FILLED
    if curves and few:
        _paint_shade(surface, area, x, curves)
    paint_levels(surface, area, heights, unit)
    for color, y in curves:
        paint_curve(surface, x, y, color, 2 * unit if few else unit)


def _paint_shade(
    surface: Surface, area: Rect, x: Indexes, curves: list[tuple[style.Color, Indexes]]
) -> None:
    """Tint what lies under each curve; the lowest curves go on top."""
    columns = np.arange(x[0], x[-1] + 1)
    rows = np.arange(area.top, area.bottom, dtype=np.int16)[:, None]
    for color, y in sorted(curves, key=lambda curve: curve[1].mean()):
        under = rows > np.interp(columns, x, y).astype(np.int16)
        shade = pygame.image.frombuffer(under.data, (len(columns), area.height), "P")
        shade.set_palette([style.BLACK, style.mix(BACKGROUND, color, _SHADE)])
        shade.set_colorkey(0)
        surface.blit(shade, (int(x[0]), area.top))


class MeanChart:
    """The mean of what the fish are shaded by, over time; or for labels, the share of each.

    It has a point for each step that was shown since the value was chosen.
    """

    def __init__(self) -> None:
        self.points: deque[tuple[int, Mapping[str, float]]] = deque(maxlen=_MOST_POINTS)
        self._name: str | None = None

    def note(self, frame: Frame) -> None:
        """Going back drops the later points, since the future may now be another."""
        name = frame.shading.name if frame.shading else None
        while self.points and (name != self._name or self.points[-1][0] >= frame.steps):
            self.points.pop()
        self._name = name
        if frame.shading and frame.shading.means:
            self.points.append((frame.steps, frame.shading.means))

    def paint(
        self, surface: Surface, rect: Rect, unit: int, frame: Frame, limits: Limits | None
    ) -> None:
        assert frame.shading
        name = frame.shading.name
        labels = frame.shading.labels
        heading = f"SHARES OF {name.upper()}" if labels else f"MEAN {name.upper()}"
        room = rect.width - (2 * PADDING + LABELS) * unit
        area = paint_background(surface, rect, text.fitted(heading, room * 5 // 6, unit), unit)
        low, high = Limits(0, 1) if labels or not limits else limits
        up = Scale(0, _HEIGHTS, area.bottom - 1 - unit, area.top + unit)

        def label(level: int) -> str:
            return text.decimal(low + (high - low) * level / _HEIGHTS)

        paint_levels(surface, area, up, unit, label)
        first = self.points[0][0] if self.points else frame.steps
        first = max(first, frame.steps - max(LONGEST_SPAN, self._span_of_recent_points()))
        across = Scale(first, max(frame.steps, first + SHORTEST_SPAN), area.left, area.right - 1)
        shown = [point for point in self.points if point[0] >= first]
        x = across.pixels([step for step, _ in shown])
        for place, curve in enumerate(labels[: len(LABEL_COLORS)] or [name]):
            values = np.array([means.get(curve, 0) for _, means in shown])
            shares = (values - low) / (high - low)
            color = label_color(place) if labels else style.ACCENT
            paint_curve(surface, x, up.pixels(shares.clip(0, 1) * _HEIGHTS), color, 2 * unit)
        foot = area.bottom + 4 * unit
        text.write(
            surface, f"from step {text.compact(first)}", style.DIM, unit, topleft=(area.left, foot)
        )
        mean = frame.shading.means.get(name)
        if mean is not None and not labels:
            corner = area.right - 3 * unit, area.bottom - 2 * unit
            text.write(surface, text.decimal(mean), style.TEXT, unit, True, bottomright=corner)

    def _span_of_recent_points(self) -> int:
        """Flat out, hundreds of steps may pass from one point to the next."""
        recent = min(len(self.points), SHORTEST_SPAN)
        return self.points[-1][0] - self.points[-recent][0] if recent else 0


def paint_phase_plot(
    surface: Surface, rect: Rect, unit: int, history: History, playhead: int
) -> None:
    """Predators against prey. Each loop is one rise and fall of both."""
    area = paint_background(surface, rect, "↑ PREDATORS", unit)
    table = history.between(playhead - PHASE_SPAN, playhead, PHASE_SPAN + 1)
    prey = _total(table, predators=False)
    predators = _total(table, predators=True)
    inside = area.inflate(-2 * unit, -2 * unit)
    across = Scale(*_round_limits(prey), inside.left, inside.right - 1)
    below_caption = inside.top + min(_CAPTION_HEIGHT * unit, inside.height // 4)
    up = Scale(*_round_limits(predators), inside.bottom - 1, below_caption)
    paint_levels(surface, area, up, unit)
    _paint_prey_axis(surface, area, across, unit)
    _paint_phase_caption(surface, area, unit)
    if len(table.steps):
        _paint_path(surface, across.pixels(prey), up.pixels(predators), unit)


def _paint_phase_caption(surface: Surface, area: Rect, unit: int) -> None:
    """The longest that fits."""
    for words in _PHASE_CAPTIONS:
        caption = text.render(words, style.DIM, unit)
        if caption.width <= area.width:
            surface.blit(caption, caption.get_rect(midtop=(area.centerx, area.top + 2 * unit)))
            return


def _total(table: Populations, predators: bool) -> Indexes:
    total = np.zeros(len(table.steps), np.int64)
    for species, run in table.counts.items():
        if eats_fish(species) == predators:
            total += run
    return total


def _round_limits(counts: Indexes) -> tuple[int, int]:
    """Round numbers about the counts. A large ocean's swings are too small to show from zero."""
    least = int(counts.min()) if len(counts) else 0
    most = int(counts.max()) if len(counts) else 0
    if least <= most // 2:
        return 0, round_up(most)
    notch = max(round_up(most) // _NOTCHES // 2 * 2, 2)
    return (least - 1) // notch * notch, (most // notch + 1) * notch


def _paint_prey_axis(surface: Surface, area: Rect, scale: Scale, unit: int) -> None:
    top = area.bottom + 4 * unit
    low = text.compact(scale.low)
    high = text.compact(scale.high)
    left = text.write(surface, low, style.DIM, unit, topright=(area.left + 5 * unit, top)).right
    right = text.write(surface, high, style.DIM, unit, topright=(area.right, top)).left
    text.write(surface, "PREY →", style.DIM, unit, True, midtop=((left + right) // 2, top))


def _paint_path(surface: Surface, x: Indexes, y: Indexes, unit: int) -> None:
    """A bright dot for now, on a line that fades into the past."""
    length = PHASE_SPAN // _FADES
    for age in reversed(range(_FADES)):
        stop = max(len(x) - age * length, 0)
        part = slice(max(stop - length - 1, 0), stop)
        color = style.mix(style.EDGE, style.AQUA, 0.65**age)
        paint_curve(surface, x[part], y[part], color, unit if age else 2 * unit)
    pygame.draw.circle(surface, style.ACCENT, (int(x[-1]), int(y[-1])), 3 * unit)
