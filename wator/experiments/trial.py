"""The runs of a sweep, in a form that can travel to any worker."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple

from wator.experiments import species_pickling
from wator.experiments.axes import Axes
from wator.experiments.run import Plan, Results, Run
from wator.files import Opened, snapshot
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.registry import holding_back, register
from wator.model.ocean.ocean import Ocean

Outcomes = Iterator[list[Results]]  # of each run, in order


class Trials(NamedTuple):
    """All the runs of a sweep. Each is known by its number."""

    settings: Settings
    snapshot: bytes | None
    axes: Axes
    runs: int
    first_seed: int
    plan: Plan
    species: list[type[Fish]]  # the plan's, and all that the settings list

    def pickled(self) -> bytes:
        functions = [*self.plan.measures.values(), self.plan.until]
        return species_pickling.pickled(self.species, self, functions)

    def start(self, number: int) -> Run:
        threads = self.settings.threads or 1  # the cores are already busy
        own = {"seed": self.first_seed + number, "threads": threads}
        with names_meaning(self.species):
            settings = self.settings.changed(self.axes.combination(number // self.runs) | own)
            saved = None if self.snapshot is None else snapshot.read(BytesIO(self.snapshot))
            return Run(Opened(settings, saved).build(), self.plan)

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


def packed_snapshot(ocean: Ocean | None) -> bytes | None:
    """A starting ocean as a trial carries it."""
    if ocean is None:
        return None
    packed = BytesIO()
    snapshot.write(packed, ocean)
    return packed.getvalue()
