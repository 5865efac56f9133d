"""One run of a sweep. It holds only names and bytes, so it can travel to any worker."""

from io import BytesIO
from typing import NamedTuple

import numpy as np

from wator.experiments import species_pickling
from wator.files import Opened, snapshot
from wator.model.fish import Fish
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.model.species import SpeciesError, find_species

CHUNK_STEPS = 2**16  # the counts are summed a chunk at a time, so a long run needs no more memory
MEAN_DIGITS = 3


class Outcome(NamedTuple):
    """How one species fared. The mean is over the start and every step."""

    last: int
    mean: float
    extinct: int | None


class Trial(NamedTuple):
    """Where to start, for how many steps, and which species to report on."""

    settings: Settings
    snapshot: bytes | None
    steps: int
    species: tuple[str, ...]

    def run(self, pickled: bytes | None) -> list[Outcome]:
        """`pickled` holds the species, for a process other than the one that planned the sweep."""
        with species_pickling.registered(pickled):
            saved = None if self.snapshot is None else snapshot.read(BytesIO(self.snapshot))
            ocean = Opened(self.settings, saved).build()
            kinds = [find_species(name) for name in self.species]
        try:
            return self._outcomes(ocean, kinds)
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


def packed_snapshot(ocean: Ocean | None) -> bytes | None:
    """A starting ocean as a trial carries it."""
    if ocean is None:
        return None
    packed = BytesIO()
    snapshot.write(packed, ocean)
    return packed.getvalue()
