"""Predators against prey. Each loop is one rise and fall of both."""

import numpy as np
import pygame
from pygame import Rect, Surface

from wator.model.species import eats_fish
from wator.simulation.history import History, Populations
from wator.view import plotting, style, text
from wator.view.axis import Indexes
from wator.view.plotting import Scale

SPAN = 500  # steps, up to the playhead

_SHADES = 10
_NOTCHES = 10  # an axis that leaves zero out starts and ends at tenths of its round top


def paint_phase_plot(
    surface: Surface, rect: Rect, unit: int, history: History, playhead: int
) -> None:
    area = plotting.paint_frame(surface, rect, "↑ PREDATORS", unit)
    table = history.between(playhead - SPAN, playhead, SPAN + 1)
    prey, predators = _total(table, predators=False), _total(table, predators=True)
    inside = area.inflate(-2 * unit, -2 * unit)
    across = Scale(*_limits(prey), inside.left, inside.right - 1)
    up = Scale(*_limits(predators), inside.bottom - 1, inside.top)
    plotting.paint_levels(surface, area, up, unit)
    _paint_prey_axis(surface, area, across, unit)
    if len(table.steps):
        _paint_path(surface, across.pixels(prey), up.pixels(predators), unit)


def _total(table: Populations, predators: bool) -> Indexes:
    total = np.zeros(len(table.steps), np.int64)
    for species, run in table.counts.items():
        if eats_fish(species) == predators:
            total += run
    return total


def _limits(counts: Indexes) -> tuple[int, int]:
    """Round numbers about the counts. A large ocean's swings are too small to show from zero."""
    least, most = (int(counts.min()), int(counts.max())) if len(counts) else (0, 0)
    if least <= most // 2:
        return 0, plotting.round_up(most)
    notch = max(plotting.round_up(most) // _NOTCHES // 2 * 2, 2)
    return (least - 1) // notch * notch, (most // notch + 1) * notch


def _paint_prey_axis(surface: Surface, area: Rect, scale: Scale, unit: int) -> None:
    top, low, high = area.bottom + 4 * unit, text.compact(scale.low), text.compact(scale.high)
    left = text.write(surface, low, style.DIM, unit, topright=(area.left + 5 * unit, top)).right
    right = text.write(surface, high, style.DIM, unit, topright=(area.right, top)).left
    text.write(surface, "PREY →", style.DIM, unit, True, midtop=((left + right) // 2, top))


def _paint_path(surface: Surface, x: Indexes, y: Indexes, unit: int) -> None:
    """A bright dot for now, on a line that fades into the past."""
    length = SPAN // _SHADES
    for age in reversed(range(_SHADES)):
        stop = max(len(x) - age * length, 0)
        part = slice(max(stop - length - 1, 0), stop)
        color = style.mix(style.EDGE, style.AQUA, 0.65**age)
        plotting.paint_curve(surface, x[part], y[part], color, unit if age else 2 * unit)
    pygame.draw.circle(surface, style.ACCENT, (int(x[-1]), int(y[-1])), 3 * unit)
