"""Where the species coexist: lines for one varied setting, and a heat map for two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wator.errors import UserError
from wator.experiments.extra import require_extra
from wator.files import atomic_write, check_writable
from wator.files.disk import FilePath
from wator.model.species import color_of, find_species

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

INCHES = (7.0, 5.0)
DOTS_PER_INCH = 130
TITLE_GAP = 14  # points
MAX_TICKS = 16
PERCENT = 100
LINE_SHADE = 0.8 / 255  # the species' colors are made for deep water, so darken them for paper
TOGETHER = "all together"  # with a space, so that it is no species' name


class CoexistenceChart:
    """Counts the survivors in each combination's runs, and draws them after the last row."""

    def __init__(self, path: FilePath, varied: Sequence[str], species: Sequence[str]) -> None:
        if len(varied) not in (1, 2):
            raise UserError(f"a plot needs one or two varied settings, not {len(varied)}")
        require_extra("matplotlib", "a plot")
        check_writable(path, ".png")
        self._path, self._varied, self._species = path, varied, species
        self._runs: Counter[tuple[Any, ...]] = Counter()
        self._survivals: dict[str, Counter[tuple[Any, ...]]] = defaultdict(Counter)

    def watching(self, rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Passes the rows on, and writes the chart when they end."""
        steps = 0
        for row in rows:
            self._add(row)
            steps = row["steps"]
            yield row
        self._write(f"Runs with survivors after {steps:,} steps (%)")

    def _add(self, row: dict[str, Any]) -> None:
        combination = tuple(row[setting] for setting in self._varied)
        self._runs[combination] += 1
        for name in self._species:
            self._survivals[name][combination] += row[name] > 0
        self._survivals[TOGETHER][combination] += all(row[name] for name in self._species)

    def _share(self, name: str, *combination: Any) -> float:
        return PERCENT * self._survivals[name][combination] / self._runs[combination]

    def _values(self, position: int) -> list[Any]:
        return list(dict.fromkeys(combination[position] for combination in self._runs))

    def _write(self, measure: str) -> None:
        from matplotlib.figure import Figure

        figure = Figure(INCHES, DOTS_PER_INCH, layout="constrained")
        axes = figure.subplots()
        axes.set_title(f"Coexistence of {' and '.join(self._species)}", wrap=True, pad=TITLE_GAP)
        draw = self._draw_lines if len(self._varied) == 1 else self._draw_heat_map
        draw(axes, measure)
        with atomic_write(self._path) as file:
            figure.savefig(file, format="png")

    def _draw_lines(self, axes: "Axes", measure: str) -> None:
        values = self._values(0)
        if all(type(value) in (int, float) for value in values):
            places = values = sorted(values)
        else:
            places = list(range(len(values)))
            _label_ticks(axes.xaxis, values)
        together = [self._share(TOGETHER, value) for value in values]
        axes.fill_between(places, together, color="black", alpha=0.1, label=TOGETHER)
        for name in self._species:
            color = [part * LINE_SHADE for part in color_of(find_species(name))]
            shares = [self._share(name, value) for value in values]
            axes.plot(places, shares, marker="o", color=color, label=name, clip_on=False)
        axes.set(xlabel=self._varied[0], ylabel=measure, ylim=(0, PERCENT))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    def _draw_heat_map(self, axes: "Axes", measure: str) -> None:
        across, up = self._values(0), self._values(1)
        shares = [[self._share(TOGETHER, x, y) for x in across] for y in up]
        image = axes.imshow(shares, origin="lower", aspect="auto", vmin=0, vmax=PERCENT)
        _label_ticks(axes.xaxis, across)
        _label_ticks(axes.yaxis, up)
        axes.set(xlabel=self._varied[0], ylabel=self._varied[1])
        axes.figure.colorbar(image, label=measure.replace("survivors", "every species alive"))


def _label_ticks(axis: "Axis", values: list[Any]) -> None:
    places = range(0, len(values), -(-len(values) // MAX_TICKS))
    axis.set_ticks(places, [str(values[place]) for place in places])
