"""Which species has reached a scenario's finish line, and when."""

import numpy as np

from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean


class Race:
    def __init__(self) -> None:
        self._settings: Settings | None = None  # of the ocean that the times are for
        self._times: dict[str, int] = {}

    def note_step(self, settings: Settings, ocean: Ocean) -> None:
        if settings.finish is None:
            return
        self._times = self.times(settings, ocean.steps - 1)
        self._settings, across = settings, np.unique(ocean.kinds[:, settings.finish :])
        for species in ocean.species:
            if ocean.kind_of(species) in across:
                self._times.setdefault(species.__name__, ocean.steps)

    def times(self, settings: Settings, step: int) -> dict[str, int]:
        """The step in which each species finished, up to this one. The winner is first."""
        times = self._times if settings is self._settings else {}
        return {name: time for name, time in times.items() if time <= step}
