"""What a sweep runs, in which order and with which seeds. All of it is checked before any run."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wator.errors import UserError
from wator.experiments.builder import Builder
from wator.experiments.effects import Effects
from wator.experiments.means import Mean
from wator.experiments.run import (
    EXTINCT,
    Measure,
    Plan,
    Results,
    Trials,
    names_meaning,
)
from wator.experiments.starts import Built, Given
from wator.files import Opened
from wator.files.handout import Handout
from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species, with_offspring
from wator.validation import MAX_SEED, Count, Seed, Steps, checked

MAX_RUNS = MAX_ROWS = 10_000_000
MAX_CELL_STEPS = 10**15  # about a month of one core
MAX_FIRST_SEED = 10**9  # a spreadsheet keeps such seeds whole, and numpy.random.seed takes them
SAME_ROWS_WITH_ANY = ("threads", "plain", *Handout.model_fields)

RunCount = Annotated[Count, Field(ge=1)]
Stride = Annotated[Steps, Field(ge=1)]
Row = dict[str, Any]


class Sweep:
    """A run's seed is `first_seed` and its number, however many runs there are."""

    def __init__(
        self,
        start: Opened | Builder,
        *,
        steps: int,
        runs: int = 1,
        vary: Iterable[tuple[str, Iterable[Any]]] = (),
        measure: Mapping[str, Measure] | None = None,
        burn_in: int = 0,
        every: int | None = None,
        until: str | Measure | None = None,
        seed: int | None = None,
    ) -> None:
        self.runs: int = checked("runs", RunCount, runs)
        self.plan = Plan(
            steps=checked("steps", Steps, steps),
            burn_in=checked("burn_in", Steps, burn_in),
            every=None if every is None else checked("every", Stride, every),
            until=_checked_until(until),
            measures=_checked_measures({} if measure is None else measure),
            species=[],
        )
        self._starts = Built(start, vary) if isinstance(start, Builder) else Given(start, vary)
        self.axes = self._starts.axes
        self.first_step = self._starts.first_step
        if len(self) > MAX_RUNS:
            raise UserError(f"a sweep has at most {MAX_RUNS:,} runs; this one has {len(self):,}")
        given = self._starts.seed if seed is None else checked("seed", Seed, seed)
        self._has_own_seed = given is not None
        self.seed = secrets.randbelow(MAX_FIRST_SEED) if given is None else given
        # From a hash, so that sweeps 1 and 2 share no runs.
        hashed = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        self.first_seed = int(hashed[0]) % MAX_FIRST_SEED
        self._combinations = self._starts.combinations
        self._values = [self.axes.values_in(each, n) for n, each in enumerate(self._combinations)]
        self._species = self._starts.species
        self._check_work()
        first = self.first_ocean()
        with names_meaning(self._species):
            self._plan_columns(first)

    def _plan_columns(self, first: Ocean) -> None:
        present = self._species_present(first)
        counted = {*present, *self._starts.always_counted}
        self.plan = self.plan._replace(species=[kind for kind in all_species() if kind in counted])
        self._species = list(dict.fromkeys([*self._species, *self.plan.species]))
        self._check_named(first)
        if self.axes.settings:
            plan = self.plan._replace(species=present)
            Effects(self._starts, first, plan).check()
        self.columns = [*self.axes.names, "seed", *self.plan.columns]
        if twice := [name for name, times in Counter(self.columns).items() if times > 1]:
            raise UserError(f"the table would have two columns called {twice[0]}; rename one")

    def __len__(self) -> int:
        return len(self.axes) * self.runs

    def __iter__(self) -> Iterator[int]:
        """The runs' numbers, in the order of the table: those of each combination together."""
        for combination in range(len(self.axes)):
            yield from range(combination, len(self), len(self.axes))

    def may_start_at(self, seed: int) -> bool:
        """For a table's first seed. Older tables have more digits of the same hash."""
        if not 0 <= seed <= MAX_SEED - len(self):
            return False
        return not self._has_own_seed or seed % MAX_FIRST_SEED == self.first_seed

    def label(self, number: int) -> list[Any]:
        """The cells that say which run a row is from: its varied settings, and its seed."""
        return [*self._values[number % len(self.axes)], self.first_seed + number]

    def rows(self, number: int, results: Iterable[Results]) -> list[Row]:
        label = self.label(number)
        return [dict(zip(self.columns, label + each, strict=True)) for each in results]

    def first_ocean(self) -> Ocean:
        with names_meaning(self._species):
            return Opened(self._combinations[0], self._starts.ocean).build()

    def trials(self) -> Trials:
        return Trials(self._starts.source(), self.axes, self.first_seed, self.plan, self._species)

    def parts(self) -> dict[str, object]:
        """All that decides what a run with some seed gives, under the names that a user knows."""
        plan = self.plan
        settings = dict(self._combinations[0])
        for name in ("seed", *SAME_ROWS_WITH_ANY):
            del settings[name]
        settings["species"] = {name: dict(each) for name, each in settings["species"].items()}
        return {
            "the species' code or variables": self._species,
            "the varied settings": (self.axes.names, self._values),
            "the starting ocean": self._starts.contents(),
            "the settings": settings,
            "the steps, burn-in or every": (plan.steps, plan.burn_in, plan.every),
            "the measures or their variables": plan.measures,
            "until or its variables": plan.until,
        }

    def _species_present(self, first: Ocean) -> list[type[Fish]]:
        """Those that start in any run, and those that they may bring about, in tree order."""
        scattered = {
            kind for each in self._combinations for kind in each.kinds if each.count_of(kind)
        }
        placed = {kind for kind, count in first.counts().items() if count}
        possible = with_offspring(scattered | placed, first.species)
        return [kind for kind in all_species() if kind.__name__ in possible]

    def _check_work(self) -> None:
        steps, burn_in, every = self.plan[:3]
        if burn_in > steps:
            raise UserError(f"the burn-in is part of the steps, so it is at most {steps:,}")
        cells = sum(settings.rows * settings.cols for settings in self._combinations)
        work = cells * self.runs * steps
        if work > MAX_CELL_STEPS:
            limit = f"{MAX_CELL_STEPS:.0e} cells x steps x runs"
            raise UserError(f"a sweep is at most {limit}; this one is {work:.0e}")
        rows_of_a_run = len(range(burn_in, steps, every)) + 1 if every else 1
        rows = len(self) * rows_of_a_run
        if rows > MAX_ROWS:
            raise UserError(f"a sweep has at most {MAX_ROWS:,} rows; this one has {rows:,}")

    def _check_named(self, first: Ocean) -> None:
        if not self.plan.species:
            raise UserError("no fish start in this sweep: give a species a count")
        present = [c.__name__ for c in self.plan.species] + [each.name for each in first.layers]
        present += [name for each in self._combinations for name in each.layers]
        for measure in self.plan.measures.values():
            if isinstance(measure, Mean):
                measure.check_among(present)


def _checked_until(until: Any) -> Any:
    if isinstance(until, str) and until.strip().lower() == EXTINCT:
        return EXTINCT
    if until is not None and not callable(until):
        raise UserError(f'until is "{EXTINCT}", or in Python a function; not {until!r:.40}')
    return until


def _checked_measures(measures: object) -> dict[str, Measure]:
    if isinstance(measures, Mapping):
        are_named = all(isinstance(name, str) for name in measures)
        if are_named and all(map(callable, measures.values())):
            return dict(measures)
    example = '{"tuna": lambda ocean: ocean.count(Tuna)}'
    raise UserError(f"measure has a function for each column's name, as in {example}")
