"""The populations over time. The chart is also the timeline, which is dragged to rewind."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect, Surface

from wator.model.species import color_of
from wator.simulation.history import History, Populations
from wator.view import plotting, shapes, style, text
from wator.view.axis import Indexes
from wator.view.plotting import Scale
from wator.view.style import Pixel

SHORTEST_SPAN, LONGEST_SPAN = 200, 1000  # steps across the plot

_MOST_FILLED = 3  # more curves than this are left unshaded
_SHADE = 0.2
_BAR, _BAR_GAP, _EDIT_MARK = 10, 6, 7  # units
_ROOM_FOR_HINT = 160  # units
_FUTURE_ALPHA = 165


class PopulationChart:
    """A plot of the steps around the playhead, over a bar that stands for the whole run."""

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
        return min((self._run if self._holding_bar else self._plot).value(x), self._last)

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
        area = plotting.paint_frame(surface, rect, "POPULATION", unit)
        self._plot = Scale(*self._span(history, playhead), area.left, area.right - 1)
        self._run = Scale(history.start, max(history.last, self._plot.high), *self._plot[2:])
        self._bar = Rect(area.left, area.bottom + _BAR_GAP * unit, area.width, _BAR * unit)
        self._drawn, self._last = (id(history), history.last), max(history.last, history.start)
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
        first, stop = (
            bisect_left(self.edited_steps, step) for step in (self._plot.low, self._plot.high + 1)
        )
        for x in np.unique(self._plot.pixels(self.edited_steps[first:stop])).tolist():
            surface.fill(style.TEXT, (x - unit, area.top, 2 * unit, _EDIT_MARK * unit))

    def _paint_playhead(self, surface: Surface, area: Rect, playhead: int, unit: int) -> None:
        x = self.x_of(playhead)
        if playhead < self._last:
            future = Rect(x, area.top, area.right - x, area.height)
            shapes.paint_tint(surface, future, plotting.BACKGROUND, _FUTURE_ALPHA)
        surface.fill(style.ACCENT, (x - unit // 2, area.top, unit, area.height))
        tip = 3 * unit
        corners = [(x - tip, area.top), (x + tip, area.top), (x, area.top + tip)]
        pygame.draw.polygon(surface, style.ACCENT, corners)

    def _paint_bar(self, surface: Surface, playhead: int, start: int | None, unit: int) -> None:
        def stretch(first: int, last: int, height: int) -> Rect:
            left, right = self._run.pixel(first), self._run.pixel(last)
            return Rect(left, self._bar.centery - height // 2, right - left + 1, height)

        surface.fill(plotting.RULE, stretch(self._run.low, self._run.high, 4 * unit))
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
        if middle.right + plotting.PADDING * unit < place.left:
            surface.blit(span, middle)


def _paint_populations(
    surface: Surface, area: Rect, steps: Scale, table: Populations, unit: int
) -> None:
    counts = {species: run for species, run in table.counts.items() if run.any()}
    top = plotting.round_up(max((int(run.max()) for run in counts.values()), default=0))
    heights = Scale(0, top, area.bottom - 1 - unit, area.top + unit)
    x = steps.pixels(table.steps)
    curves = [
        (style.visible(color_of(species)), heights.pixels(run)) for species, run in counts.items()
    ]
    few = len(curves) <= _MOST_FILLED
    if curves and few:
        _paint_shade(surface, area, x, curves)
    plotting.paint_levels(surface, area, heights, unit)
    for color, y in curves:
        plotting.paint_curve(surface, x, y, color, 2 * unit if few else unit)


def _paint_shade(
    surface: Surface, area: Rect, x: Indexes, curves: list[tuple[style.Color, Indexes]]
) -> None:
    """Tint what lies under each curve; the lowest curves go on top."""
    columns = np.arange(x[0], x[-1] + 1)
    rows = np.arange(area.top, area.bottom, dtype=np.int16)[:, None]
    for color, y in sorted(curves, key=lambda curve: curve[1].mean()):
        under = rows > np.interp(columns, x, y).astype(np.int16)
        shade = pygame.image.frombuffer(under.data, (len(columns), area.height), "P")
        shade.set_palette([style.BLACK, style.mix(plotting.BACKGROUND, color, _SHADE)])
        shade.set_colorkey(0)
        surface.blit(shade, (int(x[0]), area.top))
