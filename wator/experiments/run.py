"""A sweep's runs: what each one does, and all of them in a form that can travel to any worker."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.experiments import species_pickling
from wator.experiments.axes import Axes
from wator.experiments.builder import Builder
from wator.files import Opened, snapshot
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.registry import holding_back, register
from wator.model.ocean.ocean import Ocean
from wator.model.species import SpeciesError
from wator.model.species.mistakes import cause_of

CHUNK_STEPS = 2**16  # the counts are summed a chunk at a time, so a long run needs no more memory
FIRST_LOOK_AHEAD = 16  # steps
MEAN_DIGITS = 3
EXTINCT = "extinct"
SPECIES_COLUMNS = ("", "_mean", "_extinct")

Measure = Callable[[Ocean], Any]
Counts = NDArray[np.int64]  # a row for each species, and a column for each step
Results = list[Any]  # the cells of a row, from `steps` on
Outcomes = Iterator[list[Results]]  # of each run, in order


class Plan(NamedTuple):
    """How long each run is, and what is noted of it."""

    steps: int
    burn_in: int
    every: int | None
    until: str | Measure | None
    measures: dict[str, Measure]
    species: list[type[Fish]]

    @property
    def columns(self) -> list[str]:
        counts = [kind.__name__ + ending for kind in self.species for ending in SPECIES_COLUMNS]
        return ["steps", *counts, *self.measures]

    def row_steps(self) -> Iterator[int]:
        """The steps that get a row, in a run that goes to its end."""
        if self.every:
            yield from range(self.burn_in, self.steps, self.every)
        yield self.steps


class Run:
    """Each row is what the run would give if it ended there."""

    def __init__(self, ocean: Ocean, plan: Plan) -> None:
        self._ocean = ocean
        self._plan = plan
        self._start = ocean.steps
        self._counts = np.array([ocean.count(kind) for kind in plan.species])
        self._totals = self._counts if plan.burn_in == 0 else np.zeros_like(self._counts)
        self._last_seen = np.where(self._counts, ocean.steps, ocean.steps - 1)
        self._look_ahead = FIRST_LOOK_AHEAD

    def rows(self) -> list[Results]:
        try:
            return list(self._rows())
        except UserError as error:
            message = f"{error} (in the run with seed {self._ocean.seed})"
            kind = SpeciesError if isinstance(error, SpeciesError) else UserError
            raise kind(message) from error.__cause__

    def _rows(self) -> Iterator[Results]:
        is_over = self._is_asked_to_stop()
        for stop in self._plan.row_steps():
            while self._done < stop and not is_over:
                is_over = self._advance(min(stop - self._done, CHUNK_STEPS))
            yield self._results()
            if is_over:
                return

    @property
    def _done(self) -> int:
        return self._ocean.steps - self._start

    def _advance(self, steps: int) -> bool:
        """Takes up to so many steps. Has the run come to an early end?"""
        if self._plan.until == EXTINCT:
            counts = self._record_until_extinct(min(steps, self._look_ahead))
            is_over = bool(self._extinctions(counts).size)
            self._add(counts)
            return is_over
        self._add(self._record(1 if self._plan.until else steps))
        return self._is_asked_to_stop()

    def _record(self, steps: int) -> Counts:
        recorded = self._ocean.record(steps)
        none = np.zeros(steps, np.int64)
        by_name = {kind.__name__: counts for kind, counts in recorded.items()}
        return np.array([by_name.get(kind.__name__, none) for kind in self._plan.species])

    def _record_until_extinct(self, steps: int) -> Counts:
        """Going too far once, and back, is several times as fast as looking after every step."""
        if steps == 1:
            return self._record(1)
        before = self._ocean.copy()
        try:
            counts = self._record(steps)
        except SpeciesError:  # perhaps in a step that this run never comes to
            self._ocean = before
            self._look_ahead = 1
            return self._record(1)
        ends = self._extinctions(counts)
        if ends.size and ends[0] + 1 < steps:
            self._ocean = before
            return self._record(int(ends[0]) + 1)
        self._look_ahead = min(2 * self._look_ahead, max(self._done // 4, FIRST_LOOK_AHEAD))
        return counts

    def _extinctions(self, counts: Counts) -> NDArray[np.intp]:
        """The steps among these in which a species lost its last fish."""
        alive = np.column_stack([self._counts, counts]) > 0
        return np.flatnonzero((alive[:, :-1] & ~alive[:, 1:]).any(axis=0))

    def _add(self, counts: Counts) -> None:
        steps = np.arange(1 - counts.shape[1], 1) + self._ocean.steps
        self._counts = counts[:, -1]
        is_counted = steps >= self._start + self._plan.burn_in
        self._totals = self._totals + counts @ is_counted
        self._last_seen = np.maximum(self._last_seen, np.where(counts, steps, -1).max(axis=1))

    def _results(self) -> Results:
        counted = self._done - self._plan.burn_in + 1
        results: Results = [self._done]
        tallies = (each.tolist() for each in (self._counts, self._totals, self._last_seen))
        for count, total, last_seen in zip(*tallies, strict=True):
            mean = round(total / counted, MEAN_DIGITS) if counted > 0 else None
            results += [count, mean, None if count else last_seen + 1]
        measures = self._plan.measures.items()
        return results + [self._asked(f"the measure {name!r}", each) for name, each in measures]

    def _is_asked_to_stop(self) -> bool:
        until = self._plan.until
        return callable(until) and self._asked("until", lambda ocean: bool(until(ocean)))

    def _asked(self, what: str, function: Measure) -> Any:
        try:
            with self._ocean.own_variables():
                value = function(self._ocean)
        except Exception as error:
            raise UserError(f"{what} failed at step {self._done}: {cause_of(error)}") from error
        if isinstance(value, np.ndarray | np.generic):  # a layer would go on changing
            return value.copy() if value.ndim else value.item()
        return value


class Packed(NamedTuple):
    """Settings, or an ocean of which each run is a copy."""

    settings: Settings
    snapshot: bytes | None

    @classmethod
    def of(cls, start: Opened) -> "Packed":
        if start.ocean is None:
            return cls(start.settings, None)
        packed = BytesIO()
        snapshot.write(packed, start.ocean)
        return cls(start.settings, packed.getvalue())

    def opened(self) -> Opened:
        saved = None if self.snapshot is None else snapshot.read(BytesIO(self.snapshot))
        return Opened(self.settings, saved)


class Trials(NamedTuple):
    """All the runs of a sweep. Each is known by its seed, less the first one.

    Those numbers go through the combinations again and again, so more runs only add to them.
    """

    source: Packed | Builder
    axes: Axes
    first_seed: int
    plan: Plan
    species: list[type[Fish]]  # the plan's, and all that the settings list

    def pickled(self) -> bytes:
        functions = [*self.plan.measures.values(), self.plan.until]
        if isinstance(self.source, Builder):
            functions.append(self.source.function)
        return species_pickling.pickled(self.species, self, functions)

    def start(self, number: int) -> Run:
        seed = self.first_seed + number
        combination = number % len(self.axes)
        with names_meaning(self.species):
            start = self._opened(seed, combination)
            threads = start.settings.threads or 1  # the cores are already busy
            changes = self.axes.changes(combination) | {"seed": seed, "threads": threads}
            return Run(start.changed(changes).build(), self.plan)

    def _opened(self, seed: int, combination: int) -> Opened:
        if isinstance(self.source, Packed):
            return self.source.opened()
        ocean = self.source.repeatable_ocean(seed, self.axes.arguments(combination))
        register(ocean.species)  # the function may define its classes itself
        missing = {kind.__name__ for kind in ocean.species}
        missing -= {kind.__name__ for kind in self.plan.species}
        if missing:
            what = f"the table has no column for {min(missing)}, which only some seeds bring"
            way_out = f"call ocean.configure({min(missing)}) in {self.source.name} for every seed"
            raise UserError(f"{what}, such as {seed}: {way_out}")
        return Opened(Settings.describing(ocean), ocean)

    def run(self, number: int) -> list[Results]:
        return self.start(number).rows()


@contextmanager
def names_meaning(species: Iterable[type[Fish]]) -> Iterator[None]:
    """Settings and snapshots go by name, and a class may have been defined again since."""
    with holding_back():
        register(species)
        yield


def run_pickled(data: bytes, number: int) -> list[Results]:
    """`Trials.run`, in a process other than the one that planned the sweep."""
    with species_pickling.unpickled(data) as trials:
        run: Run = trials.start(number)
    return run.rows()
