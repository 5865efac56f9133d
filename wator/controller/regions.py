"""Where each part of the window goes."""

from typing import NamedTuple

from pygame import Rect

from wator.controller.screen import SMALLEST
from wator.view import hud
from wator.view.style import Size, unit_for
from wator.widgets.space import Space

SIDEBAR_WIDTH = 356
CHART_SHARE = 0.175  # of the window's height
PHASE_SHAPE = 1.5  # the phase plot's width over its height


class Regions(NamedTuple):
    size: Size
    unit: int
    hud: Rect
    ocean: Rect
    chart: Rect
    phase: Rect
    sidebar: Rect

    @classmethod
    def of(cls, size: Size) -> "Regions":
        """A desktop that forces a window below our smallest size shows the top left of that."""
        whole = Rect((0, 0), size).union((0, 0), SMALLEST)
        space = Space(whole, unit_for(whole.size))
        sidebar = space.right(SIDEBAR_WIDTH, gap=0)
        charts = space.bottom(round(space.height * CHART_SHARE), gap=0)
        phase = charts.right(round(charts.height * PHASE_SHAPE), gap=0)
        scoreboard = space.top(hud.HEIGHT, gap=0).rect
        return cls(size, space.unit, scoreboard, space.rect, charts.rect, phase, sidebar)
