"""One run of a sweep: it steps an ocean, keeps the totals, and says what it finds at each row."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.model.fish import Fish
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
        yield from range(self.burn_in, self.steps, self.every) if self.every else ()
        yield self.steps


class Run:
    """Each row is what the run would give if it ended there."""

    def __init__(self, ocean: Ocean, plan: Plan) -> None:
        self._ocean, self._plan, self._start = ocean, plan, ocean.steps
        self._counts = np.array([ocean.count(kind) for kind in plan.species])
        self._totals = self._counts * (plan.burn_in == 0)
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
        recorded, none = self._ocean.record(steps), np.zeros(steps, np.int64)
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
            self._ocean, self._look_ahead = before, 1
            return self._record(1)
        if (ends := self._extinctions(counts)).size and ends[0] + 1 < steps:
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
        self._totals = self._totals + counts @ (steps >= self._start + self._plan.burn_in)
        self._last_seen = np.maximum(self._last_seen, np.where(counts, steps, -1).max(axis=1))

    def _results(self) -> Results:
        counted, results = self._done - self._plan.burn_in + 1, list[Any]([self._done])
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
