"""A sweep's charts: where the species coexist, or the mean of any column with its error."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from wator.errors import UserError, require_extra
from wator.experiments.design import Row, Sweep
from wator.files import atomic_write, check_writable
from wator.files.disk import FilePath
from wator.model.species import color_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

INCHES = (7.0, 5.0)
DOTS_PER_INCH = 130
TITLE_GAP = 14  # points
MAX_TICKS = 16
PERCENT = 100
LINE_SHADE = 0.8 / 255  # the species' colors are made for deep water, so darken them for paper
MAX_LINES = 10  # as many as Matplotlib has colors
BAND_OPACITY = 0.2
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
TOGETHER = "all together"  # with a space, so that it is no species' name


class Chart(ABC):
    """Hears of each run, and is drawn after the last."""

    def __init__(self, path: FilePath, design: Sweep, any_settings: bool = False) -> None:
        self._path = path
        self._design = design
        self._varied = design.axes.names
        if not any_settings and len(self._varied) not in (1, 2):
            raise UserError(f"a plot needs one or two varied settings, not {len(self._varied)}")
        require_extra("matplotlib", "a plot")
        check_writable(path, ".png")
        self._runs: Counter[tuple[Any, ...]] = Counter()

    def add(self, rows: list[Row]) -> None:
        """Takes in the rows of one run."""
        self._runs[self._combination(rows[-1])] += 1

    def write(self) -> None:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context({"text.parse_math": False}), atomic_write(self._path) as file:
            figure = Figure(INCHES, DOTS_PER_INCH, layout="constrained")
            self._draw(figure)
            figure.savefig(file, format="png")

    @abstractmethod
    def _draw(self, figure: "Figure") -> None: ...

    def _combination(self, row: Row) -> tuple[Any, ...]:
        return tuple(row[setting] for setting in self._varied)

    def _values(self, position: int) -> list[Any]:
        return list(dict.fromkeys(combination[position] for combination in self._runs))


class CoexistenceChart(Chart):
    """The share of runs with survivors: lines for one varied setting, and a heat map for two."""

    def __init__(self, path: FilePath, design: Sweep) -> None:
        super().__init__(path, design)
        self._species = {kind.__name__: kind for kind in design.plan.species}
        self._survivals: dict[str, Counter[tuple[Any, ...]]] = defaultdict(Counter)

    def add(self, rows: list[Row]) -> None:
        super().add(rows)
        last = rows[-1]
        combination = self._combination(rows[-1])
        for name in self._species:
            self._survivals[name][combination] += last[name] > 0
        self._survivals[TOGETHER][combination] += all(last[name] for name in self._species)

    def _share(self, name: str, *combination: Any) -> float:
        return PERCENT * self._survivals[name][combination] / self._runs[combination]

    def _draw(self, figure: "Figure") -> None:
        plan = self._design.plan
        axes = figure.subplots()
        when = "at their end" if plan.until else f"after {plan.steps:,} steps"
        axes.set_title(f"Coexistence of {' and '.join(self._species)}", wrap=True, pad=TITLE_GAP)
        draw = self._draw_lines if len(self._varied) == 1 else self._draw_heat_map
        draw(axes, f"Runs with survivors {when} (%)")

    def _draw_lines(self, axes: "Axes", measure: str) -> None:
        places, values = placed_on(axes.xaxis, self._values(0))
        together = [self._share(TOGETHER, value) for value in values]
        axes.fill_between(places, together, color="black", alpha=0.1, label=TOGETHER)
        for name, species in self._species.items():
            color = [part * LINE_SHADE for part in color_of(species)]
            shares = [self._share(name, value) for value in values]
            axes.plot(places, shares, marker="o", color=color, label=name, clip_on=False)
        axes.set(xlabel=self._varied[0], ylabel=measure, ylim=(0, PERCENT))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(**BESIDE)

    def _draw_heat_map(self, axes: "Axes", measure: str) -> None:
        across = self._values(0)
        up = self._values(1)
        shares = [[self._share(TOGETHER, x, y) for x in across] for y in up]
        image = axes.imshow(shares, origin="lower", aspect="auto", vmin=0, vmax=PERCENT)
        label_ticks(axes.xaxis, across)
        label_ticks(axes.yaxis, up)
        axes.set(xlabel=self._varied[0], ylabel=self._varied[1])
        axes.figure.colorbar(image, label=measure.replace("survivors", "every species alive"))


def placed_on(axis: "Axis", values: list[Any]) -> tuple[list[Any], list[Any]]:
    """Where the values go, and the values in that order. Numbers go to scale."""
    if all(type(value) in (int, float) for value in values):
        return sorted(values), sorted(values)
    label_ticks(axis, values)
    return list(range(len(values))), values


def label_ticks(axis: "Axis", values: list[Any]) -> None:
    stride = math.ceil(len(values) / MAX_TICKS)
    places = range(0, len(values), stride)
    axis.set_ticks(places, [str(values[place]) for place in places])


class ColumnChart(Chart):
    """Over the first varied setting, with a line for each value of the second; or over time."""

    def __init__(self, path: FilePath, design: Sweep, column: str) -> None:
        results = design.plan.columns
        by_lower_case = {name.lower(): name for name in results}
        self._column = column if column in results else by_lower_case.get(str(column).lower(), "")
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
        mean = np.mean(values) if values else math.nan
        error = np.std(values, ddof=1) / math.sqrt(len(values)) if len(values) > 1 else math.nan
        return float(mean), float(error)

    def _draw(self, figure: "Figure") -> None:
        figure.suptitle(f"Mean of {self._design.runs:,} runs, with its standard error")
        has_many_lines = len(self._varied) > 1 and len(self._values(1)) > MAX_LINES
        if has_many_lines and not self._is_over_time:
            self._draw_heat_maps(figure)
            return
        axes = figure.subplots()
        if self._is_over_time:
            self._draw_over_time(axes)
        else:
            self._draw_over_setting(axes)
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
        if len(self._varied) > 1:
            axes.legend(title=self._varied[1], **BESIDE)

    def _draw_heat_maps(self, figure: "Figure") -> None:
        across = self._values(0)
        up = self._values(1)
        estimates = np.array([[self._estimate(x, y) for x in across] for y in up])
        figure.set_figwidth(2 * figure.get_figwidth())
        for part, label in enumerate((self._column, "standard error")):
            axes = figure.add_subplot(1, 2, part + 1)
            image = axes.imshow(estimates[..., part], origin="lower", aspect="auto")
            label_ticks(axes.xaxis, across)
            label_ticks(axes.yaxis, up)
            axes.set(xlabel=self._varied[0], ylabel=self._varied[1])
            figure.colorbar(image, label=label)
