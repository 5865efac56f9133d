"""What a sweep runs, in which order and with which seeds, and the table that comes of it."""

import math
import re
import secrets
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from enum import Enum
from itertools import islice, product
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from tqdm import tqdm

from wator.engine.engine import usable_cores
from wator.errors import UserError
from wator.experiments.chart import CoexistenceChart
from wator.experiments.trial import Trials, packed_snapshot
from wator.experiments.workers import Outcomes, on_cluster, on_this_machine
from wator.files import Opened, open_file
from wator.files.disk import FilePath
from wator.model.fish import Fish
from wator.model.limits import Count, Steps, Threads, checked
from wator.model.ocean import Ocean
from wator.model.settings import Settings, path_of
from wator.model.species import all_species, find_species, with_offspring

MAX_COMBINATIONS = 20_000
MAX_RUNS = 10_000_000
MAX_CELL_STEPS = 10**15  # about a month of one core
MAX_FIRST_SEED = 10**12  # a spreadsheet would round a much longer seed
OCEAN_SETTINGS = ("size", "rows", "cols", "wrap", "order", "moves_only")

Runs = Annotated[Count, Field(ge=1)]
Row = dict[str, Any]


def sweep(
    start: FilePath | Settings | None = None,
    *,
    steps: int,
    runs: int = 1,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    plot: FilePath | None = None,
    on_row: Callable[[Row], object] = lambda row: None,
) -> list[Row]:
    """The rows of `wator sweep`, as dicts. It starts from a file, settings or the default game.

    `on_row` gets each row as it finishes, so that an interrupted sweep need not be lost.

    sweep(steps=500, runs=10, vary={"Shark.starvation": range(3, 11)})
    """
    start = Settings() if start is None else start
    opened = Opened(start) if isinstance(start, Settings) else open_file(start)
    if seed is not None:
        opened = opened.changed({"seed": seed})
    plan = Sweep(opened, steps=steps, runs=runs, vary=(vary or {}).items())
    table = []
    with plan.running(workers, scheduler, plot) as rows:
        for row in rows:
            on_row(row)
            table.append(row)
    return table


class Sweep:
    """A sweep in which every combination has been checked, before any is run."""

    def __init__(
        self, start: Opened, *, steps: int, runs: int, vary: Iterable[tuple[str, Iterable[Any]]]
    ) -> None:
        self.steps: int = checked("steps", Steps, steps)
        self.runs: int = checked("runs", Runs, runs)
        given = start.settings.seed
        self.seed = secrets.randbelow(MAX_FIRST_SEED) if given is None else given
        self._start = start
        self._axes = axes = _axes(vary)
        self._paths = list(axes)
        _check_number_of_runs(math.prod(map(len, axes.values())), self.runs)
        self._combinations = [
            start.changed(dict(zip(axes, values, strict=True))).settings
            for values in product(*axes.values())
        ]
        self._check_work()
        self.species = self._species_present()
        self._check_varied_species()

    def __len__(self) -> int:
        return len(self._combinations) * self.runs

    @property
    def varied(self) -> list[str]:
        """The names of the varied settings, such as "Shark.starvation"."""
        return [re.sub(r"^(species|layers)\.", "", path) for path in self._paths]

    @property
    def columns(self) -> list[str]:
        """The table's header."""
        endings = ("", "_mean", "_extinct")
        results = [kind.__name__ + ending for kind in self.species for ending in endings]
        return [*self.varied, "seed", "steps", *results]

    @contextmanager
    def running(
        self, workers: int | None, scheduler: str | None, plot: FilePath | None
    ) -> Iterator[Iterator[Row]]:
        """The rows, each as soon as it and all before it are done. Leaving stops the workers."""
        names = [kind.__name__ for kind in self.species]
        chart = None if plot is None else CoexistenceChart(plot, self.varied, names)
        with self._workers(workers, scheduler) as outcomes, closing(self._rows(outcomes)) as rows:
            yield rows if chart is None else chart.watching(rows)

    def _workers(
        self, workers: int | None, scheduler: str | None
    ) -> AbstractContextManager[Outcomes]:
        if scheduler is not None:
            if workers is not None:
                raise UserError("give either workers or a scheduler")
            return on_cluster(self._trials(), range(len(self)), scheduler)
        workers = usable_cores() if workers is None else checked("workers", Threads, workers)
        self._first_ocean().prepare()  # compiled once here, and not once in each worker
        return on_this_machine(self._trials(), range(len(self)), min(workers, len(self)))

    def _first_ocean(self) -> Ocean:
        return Opened(self._combinations[0], self._start.ocean).build()

    def _rows(self, outcomes: Outcomes) -> Generator[Row, None, None]:
        columns = self.columns
        with tqdm(total=len(self), unit="run", disable=None) as bar:
            for results, (settings, seed) in zip(outcomes, self._seeded(), strict=True):
                bar.update()
                varied = [_value_at(settings, path) for path in self._paths]
                cells = [*varied, seed, self.steps, *(n for result in results for n in result)]
                yield dict(zip(columns, cells, strict=True))

    def _trials(self) -> Trials:
        named = list(dict.fromkeys([*self._combinations[0].kinds, *self.species]))
        settings, snapshot = self._start.settings, packed_snapshot(self._start.ocean)
        return Trials(
            settings,
            snapshot,
            self._axes,
            self.runs,
            self._first_seed(),
            self.steps,
            self.species,
            named,
        )

    def _first_seed(self) -> int:
        """Seeds count up, so none repeats; from a hash, so sweeps 1 and 2 share no runs."""
        hashed = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        return int(hashed[0]) % MAX_FIRST_SEED

    def _seeded(self) -> Iterator[tuple[Settings, int]]:
        first = self._first_seed()
        for index in range(len(self)):
            yield self._combinations[index // self.runs], first + index

    def _species_present(self) -> list[type[Fish]]:
        """Those that start in any run, and those that they may bring about, in tree order."""
        scattered = {
            kind for each in self._combinations for kind in each.kinds if each.count_of(kind)
        }
        placed = {kind for kind, count in self._first_ocean().counts().items() if count}
        possible = with_offspring(scattered | placed)
        return [kind for kind in all_species() if kind.__name__ in possible]

    def _check_work(self) -> None:
        cells = sum(settings.rows * settings.cols for settings in self._combinations)
        if (work := cells * self.runs * self.steps) > MAX_CELL_STEPS:
            limit = f"{MAX_CELL_STEPS:.0e} cells x steps x runs"
            raise UserError(f"a sweep is at most {limit}; this one is {work:.0e}")

    def _check_varied_species(self) -> None:
        if not self.species:
            raise UserError("no fish start in this sweep: give a species a count")
        for setting, path in zip(self.varied, self._paths, strict=True):
            name = setting.rpartition(".")[0]
            if path.startswith("species.") and find_species(name) not in self.species:
                raise UserError(f"varying {setting} would change nothing: there is no {name} here")


def _axes(vary: Iterable[tuple[str, Iterable[Any]]]) -> dict[str, list[Any]]:
    """Each setting's values, by its path. An endless range is cut off just past the limit."""
    axes: dict[str, list[Any]] = {}
    for setting, values in vary:
        path = path_of(setting)
        if not (path.startswith(("species.", "layers.")) or path in OCEAN_SETTINGS):
            choice = f"{', '.join(OCEAN_SETTINGS)}, or a species' setting, such as Tuna.gestation"
            raise UserError(f"{setting} cannot be varied; choose {choice}")
        if path in axes:
            raise UserError(f"{setting} is varied twice")
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        axes[path] = list(islice(values, MAX_COMBINATIONS + 1)) if listed else []
        if not axes[path]:
            raise UserError(f"{setting} needs a list of values")
    return axes


def _check_number_of_runs(combinations: int, runs: int) -> None:
    if combinations > MAX_COMBINATIONS:
        raise UserError(f"a sweep has at most {MAX_COMBINATIONS:,} combinations of settings")
    if (total := combinations * runs) > MAX_RUNS:
        raise UserError(f"a sweep has at most {MAX_RUNS:,} runs; this one has {total:,}")


def _value_at(settings: Settings, path: str) -> object:
    """A setting as it was understood, in a form that --set takes back."""
    match path.split("."):
        case ["species", name, setting]:
            value = settings.species[name].model_dump()[setting]
            return "never" if value is None else value.name if isinstance(value, Enum) else value
        case ["layers", name, setting]:
            return settings.layers[name][setting]
        case ["size"] if settings.rows == settings.cols:
            return settings.rows
        case ["size"]:
            return f"{settings.rows}x{settings.cols}"
    return getattr(settings, path)
