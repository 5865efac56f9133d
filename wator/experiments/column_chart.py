"""Any column of a sweep's table: its mean over the runs, with the standard error of that."""

import math
from collections import defaultdict
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from wator.errors import UserError
from wator.experiments.chart import Chart, label_ticks, placed_on
from wator.experiments.design import Row, Sweep
from wator.files.disk import FilePath

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_LINES = 10  # as many as Matplotlib has colors
BAND_OPACITY = 0.2
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}


class ColumnChart(Chart):
    """Over the first varied setting, with a line for each value of the second; or over time."""

    def __init__(self, path: FilePath, design: Sweep, column: str) -> None:
        results = design.plan.columns
        self._column = {name.lower(): name for name in results}.get(str(column).lower(), "")
        self._column = column if column in results else self._column
        if not self._column:
            raise UserError(
                f"there is no column {column!r:.40} to plot; choose {', '.join(results)}"
            )
        self._is_over_time = design.plan.every is not None
        if self._is_over_time and len(design.axes) > MAX_LINES:
            raise UserError(f"a plot over time has room for {MAX_LINES} combinations of settings")
        super().__init__(path, design, any_settings=self._is_over_time)
        self._samples = defaultdict[tuple[Any, ...], list[float]](list)

    def add(self, rows: list[Row]) -> None:
        super().add(rows)
        for row, planned in zip(rows, self._design.plan.row_steps(), strict=False):
            value = row[self._column]
            if not (value is None or isinstance(value, Real)):
                raise UserError(f"{self._column} cannot be plotted: {value!r:.40} is no number")
            if self._is_over_time and row["steps"] != planned:
                continue  # the run ended between two rows
            if value is not None and math.isfinite(value):
                time = (planned,) if self._is_over_time else ()
                self._samples[*self._combination(row), *time].append(float(value))

    def _estimate(self, *place: Any) -> tuple[float, float]:
        """The mean and its standard error; NaN where there are too few runs for either."""
        values = self._samples.get(place, [])
        error = np.std(values, ddof=1) / math.sqrt(len(values)) if values[1:] else math.nan
        return float(np.mean(values)) if values else math.nan, float(error)

    def _draw(self, figure: "Figure") -> None:
        figure.suptitle(f"Mean of {self._design.runs:,} runs, with its standard error")
        if not self._is_over_time and self._varied[1:] and len(self._values(1)) > MAX_LINES:
            self._draw_heat_maps(figure)
            return
        axes = figure.subplots()
        (self._draw_over_time if self._is_over_time else self._draw_over_setting)(axes)
        axes.set(ylabel=self._column)
        axes.spines[["top", "right"]].set_visible(False)

    def _draw_over_time(self, axes: "Axes") -> None:
        steps = list(self._design.plan.row_steps())
        for combination in self._runs:
            means, errors = np.transpose([self._estimate(*combination, step) for step in steps])
            (line,) = axes.plot(steps, means, label=", ".join(map(str, combination)))
            band: dict[str, Any] = {
                "color": line.get_color(),
                "alpha": BAND_OPACITY,
                "linewidth": 0,
            }
            axes.fill_between(steps, means - errors, means + errors, **band)
        axes.set(xlabel="steps")
        if self._varied:
            axes.legend(title=", ".join(self._varied), **BESIDE)

    def _draw_over_setting(self, axes: "Axes") -> None:
        places, values = placed_on(axes.xaxis, self._values(0))
        for others in dict.fromkeys(combination[1:] for combination in self._runs):
            means, errors = np.transpose([self._estimate(value, *others) for value in values])
            label = ", ".join(map(str, others))
            axes.errorbar(places, means, errors, marker="o", capsize=3, label=label)
        axes.set(xlabel=self._varied[0])
        if self._varied[1:]:
            axes.legend(title=self._varied[1], **BESIDE)

    def _draw_heat_maps(self, figure: "Figure") -> None:
        across, up = self._values(0), self._values(1)
        estimates = np.array([[self._estimate(x, y) for x in across] for y in up])
        figure.set_figwidth(2 * figure.get_figwidth())
        for part, label in enumerate((self._column, "standard error")):
            axes = figure.add_subplot(1, 2, part + 1)
            image = axes.imshow(estimates[..., part], origin="lower", aspect="auto")
            label_ticks(axes.xaxis, across)
            label_ticks(axes.yaxis, up)
            axes.set(xlabel=self._varied[0], ylabel=self._varied[1])
            figure.colorbar(image, label=label)
