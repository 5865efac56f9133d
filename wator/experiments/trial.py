"""The runs of a sweep, in a form that can travel to any worker."""

from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from wator.experiments import species_pickling
from wator.files import Opened, snapshot
from wator.model.fish import Fish
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.model.species import SpeciesError

CHUNK_STEPS = 2**16  # the counts are summed a chunk at a time, so a long run needs no more memory
MEAN_DIGITS = 3


class Outcome(NamedTuple):
    """How one species fared. The mean is over the start and every step."""

    last: int
    mean: float
    extinct: int | None


class Trials(NamedTuple):
    """All the runs of a sweep. Each is known by its number, and the last axis changes fastest."""

    settings: Settings
    snapshot: bytes | None
    axes: dict[str, list[Any]]
    runs: int
    first_seed: int
    steps: int
    species: list[type[Fish]]  # those to report on
    named: list[type[Fish]]  # those, and all that the settings list

    def pickled(self) -> bytes:
        return species_pickling.pickled(self.named, self)

    def ocean(self, number: int) -> Ocean:
        """Where a run starts."""
        places = np.unravel_index(number // self.runs, [len(each) for each in self.axes.values()])
        changes = {path: self.axes[path][at] for path, at in zip(self.axes, places, strict=True)}
        threads = self.settings.threads or 1  # the cores are already busy
        changes |= {"seed": self.first_seed + number, "threads": threads}
        saved = None if self.snapshot is None else snapshot.read(BytesIO(self.snapshot))
        return Opened(self.settings.changed(changes), saved).build()

    def run(self, number: int) -> list[Outcome]:
        return self.finish(self.ocean(number))

    def finish(self, ocean: Ocean) -> list[Outcome]:
        try:
            return self._outcomes(ocean, self.species)
        except SpeciesError as error:
            raise SpeciesError(f"{error} (in the run with seed {ocean.seed})") from None

    def _outcomes(self, ocean: Ocean, kinds: list[type[Fish]]) -> list[Outcome]:
        totals = {kind: ocean.count(kind) for kind in kinds}
        last_seen = {kind: ocean.steps if totals[kind] else ocean.steps - 1 for kind in kinds}
        for done in range(0, self.steps, CHUNK_STEPS):
            first = ocean.steps + 1
            for kind, counts in ocean.record(min(CHUNK_STEPS, self.steps - done)).items():
                if kind in totals and counts.any():
                    totals[kind] += int(counts.sum())
                    last_seen[kind] = first + int(np.flatnonzero(counts)[-1])
        extinct = {kind: None if ocean.count(kind) else last_seen[kind] + 1 for kind in kinds}
        means = {kind: round(totals[kind] / (self.steps + 1), MEAN_DIGITS) for kind in kinds}
        return [Outcome(ocean.count(kind), means[kind], extinct[kind]) for kind in kinds]


def run_pickled(data: bytes, number: int) -> list[Outcome]:
    """`Trials.run`, in a process other than the one that planned the sweep."""
    with species_pickling.unpickled(data) as trials:
        ocean = trials.ocean(number)
    return Trials.finish(trials, ocean)


def packed_snapshot(ocean: Ocean | None) -> bytes | None:
    """A starting ocean as a trial carries it."""
    if ocean is None:
        return None
    packed = BytesIO()
    snapshot.write(packed, ocean)
    return packed.getvalue()
