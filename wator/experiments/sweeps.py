"""Runs a sweep, and passes its rows on to the table's file, the chart and the caller."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from itertools import chain
from typing import Any

from tqdm import tqdm

from wator.engine.engine import usable_cores
from wator.errors import UserError
from wator.experiments.builder import Build, Builder
from wator.experiments.charts import Chart, CoexistenceChart, ColumnChart
from wator.experiments.cluster import on_cluster
from wator.experiments.design import Row, Sweep
from wator.experiments.run import Measure, Outcomes, names_meaning, run_pickled
from wator.experiments.table_file import TableFile
from wator.files import Opened, open_file
from wator.files.disk import FilePath
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.processes import in_process_pool, in_thread_pool
from wator.validation import Threads, checked


def sweep(
    start: FilePath | Settings | Ocean | Build | None = None,
    *,
    steps: int,
    runs: int = 1,
    vary: Mapping[str, Iterable[Any]] | None = None,
    measure: Mapping[str, Measure] | None = None,
    burn_in: int = 0,
    every: int | None = None,
    until: str | Measure | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    plot: FilePath | None = None,
    plot_column: str | None = None,
    on_row: Callable[[Row], object] = lambda row: None,
) -> list[Row]:
    """The rows of `wator sweep`, as dicts. It starts from a file, settings or an ocean.

    Or else `start(seed, ...)` returns each run's ocean, and gets the names in `vary` that it takes.
    A measure gets the ocean and adds a column. The first `burn_in` steps count toward no mean and
    get no row. `every` gives a row each so many steps. `until` is "extinct", or a function that
    gets the ocean. `out` is a CSV file, from which the same sweep goes on, or adds more runs.

    sweep(steps=500, runs=10, vary={"Shark.starvation": range(3, 11)})
    """
    with names_meaning(start.species if isinstance(start, Ocean) else ()):
        design = Sweep(
            Builder(start) if callable(start) else _opened(start),
            steps=steps,
            runs=runs,
            vary=(vary or {}).items(),
            measure=measure,
            burn_in=burn_in,
            every=every,
            until=until,
            seed=seed,
        )
    table = []
    with running(design, workers, scheduler, out, chart_for(design, plot, plot_column)) as rows:
        for row in rows:
            on_row(row)
            table.append(row)
    if isinstance(start, Ocean):
        with start.own_variables():  # so that the user sees its values again, and no run's
            pass
    return table


def _opened(start: FilePath | Settings | Ocean | None) -> Opened:
    if isinstance(start, Ocean):
        return Opened(Settings.describing(start), start)
    if isinstance(start, Settings | None):
        return Opened(start or Settings())
    return open_file(start)


def chart_for(design: Sweep, path: FilePath | None, column: str | None) -> Chart | None:
    if path is None and column is not None:
        raise UserError(f"to plot {column}, name the plot's file too")
    if path is None:
        return None
    return CoexistenceChart(path, design) if column is None else ColumnChart(path, design, column)


@contextmanager
def running(
    design: Sweep,
    workers: int | None,
    scheduler: str | None,
    out: FilePath | None,
    chart: Chart | None,
) -> Iterator[Iterator[Row]]:
    """The rows, each as soon as its run and all before it are done. Leaving stops the workers."""
    with ExitStack() as stack:
        file = None if out is None else stack.enter_context(closing(TableFile(out, design)))
        again = file.runs_to_repeat if file else []
        begun = set(file.runs_begun if file else ())

        def numbers() -> Iterator[int]:
            return chain(again, (each for each in design if each not in begun))

        count = len(again) + len(design) - len(begun)
        where = _workers(design, numbers(), count, workers, scheduler)
        results = zip(numbers(), stack.enter_context(where), strict=True)
        runs: Iterator[list[Row]] = (design.rows(*each) for each in results)
        if file:
            runs = file.continued(runs)
        yield stack.enter_context(closing(_rows(runs, len(design), chart)))


def _workers(
    design: Sweep, numbers: Iterable[int], count: int, workers: int | None, scheduler: str | None
) -> AbstractContextManager[Outcomes]:
    if scheduler is not None:
        if workers is not None:
            raise UserError("give either workers or a scheduler")
        return on_cluster(design.trials(), numbers, scheduler)
    workers = usable_cores() if workers is None else checked("workers", Threads, workers)
    design.first_ocean().prepare()  # so that any notice is given here, and once
    trials = design.trials()
    workers = min(workers, count)
    is_app = getattr(sys, "frozen", False)  # whose Python joblib cannot start
    if workers == 1 or is_app:
        return in_thread_pool(trials.run, numbers, workers)  # compiled steps release the GIL
    return in_process_pool(partial(run_pickled, trials.pickled()), numbers, workers)


def _rows(runs: Iterator[list[Row]], count: int, chart: Chart | None) -> Generator[Row, None, None]:
    with tqdm(total=count, unit="run", disable=None) as bar:
        for rows in runs:
            bar.update()
            if chart:
                chart.add(rows)
            yield from rows
    if chart:
        chart.write()
