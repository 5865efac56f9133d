"""A sweep's chart, and the usual one: where the species coexist."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

from wator.errors import UserError
from wator.experiments.design import Row, Sweep
from wator.experiments.extra import require_extra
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
TOGETHER = "all together"  # with a space, so that it is no species' name


class Chart(ABC):
    """Hears of each run, and is drawn after the last."""

    def __init__(self, path: FilePath, design: Sweep, any_settings: bool = False) -> None:
        self._path, self._design, self._varied = path, design, design.axes.names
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
            self._draw(figure := Figure(INCHES, DOTS_PER_INCH, layout="constrained"))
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
        last, combination = rows[-1], self._combination(rows[-1])
        for name in self._species:
            self._survivals[name][combination] += last[name] > 0
        self._survivals[TOGETHER][combination] += all(last[name] for name in self._species)

    def _share(self, name: str, *combination: Any) -> float:
        return PERCENT * self._survivals[name][combination] / self._runs[combination]

    def _draw(self, figure: "Figure") -> None:
        plan, axes = self._design.plan, figure.subplots()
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
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    def _draw_heat_map(self, axes: "Axes", measure: str) -> None:
        across, up = self._values(0), self._values(1)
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
    places = range(0, len(values), -(-len(values) // MAX_TICKS))
    axis.set_ticks(places, [str(values[place]) for place in places])
