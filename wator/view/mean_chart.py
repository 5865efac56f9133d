"""The mean of what the fish are shaded by, over time; or for labels, the share of each."""

from collections import deque
from collections.abc import Mapping

import numpy as np
from pygame import Rect, Surface

from wator.simulation.frame import Frame
from wator.view import plotting, style, text
from wator.view.charts import LONGEST_SPAN, SHORTEST_SPAN
from wator.view.coloring import LABEL_COLORS, Limits, label_color
from wator.view.plotting import Scale

_HEIGHTS = 1000  # a Scale counts in whole numbers
_MOST_POINTS = 1000


class MeanChart:
    """It has a point for each step that was shown since the value was chosen."""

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
        name, labels = frame.shading.name, frame.shading.labels
        heading = f"SHARES OF {name.upper()}" if labels else f"MEAN {name.upper()}"
        room = rect.width - (2 * plotting.PADDING + plotting.LABELS) * unit
        area = plotting.paint_frame(surface, rect, text.fitted(heading, room * 5 // 6, unit), unit)
        low, high = Limits(0, 1) if labels or not limits else limits
        up = Scale(0, _HEIGHTS, area.bottom - 1 - unit, area.top + unit)
        plotting.paint_levels(
            surface,
            area,
            up,
            unit,
            lambda level: text.decimal(low + (high - low) * level / _HEIGHTS),
        )
        first = self.points[0][0] if self.points else frame.steps
        first = max(first, frame.steps - max(LONGEST_SPAN, self._span_of_recent_points()))
        across = Scale(first, max(frame.steps, first + SHORTEST_SPAN), area.left, area.right - 1)
        shown = [point for point in self.points if point[0] >= first]
        x = across.pixels([step for step, _ in shown])
        for place, curve in enumerate(labels[: len(LABEL_COLORS)] or [name]):
            shares = (np.array([means.get(curve, 0) for _, means in shown]) - low) / (high - low)
            color = label_color(place) if labels else style.ACCENT
            plotting.paint_curve(
                surface, x, up.pixels(shares.clip(0, 1) * _HEIGHTS), color, 2 * unit
            )
        foot = area.bottom + 4 * unit
        text.write(
            surface, f"from step {text.compact(first)}", style.DIM, unit, topleft=(area.left, foot)
        )
        if (mean := frame.shading.means.get(name)) is not None and not labels:
            corner = area.right - 3 * unit, area.bottom - 2 * unit
            text.write(surface, text.decimal(mean), style.TEXT, unit, True, bottomright=corner)

    def _span_of_recent_points(self) -> int:
        """Flat out, hundreds of steps may pass from one point to the next."""
        recent = min(len(self.points), SHORTEST_SPAN)
        return self.points[-1][0] - self.points[-recent][0] if recent else 0
