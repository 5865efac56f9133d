"""Each species' count at every step, in bounded memory."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean

RECENT_STEPS = 2**17  # every one of the newest steps is kept
OVERVIEW_STEPS = 2**12  # and this many, evenly spaced, from the very start


class Populations(NamedTuple):
    """A table: the steps, rising, and each species' count at those steps."""

    steps: NDArray[np.int64]
    counts: dict[type[Fish], NDArray[np.int32]]


class _Ring:
    """The newest values of some columns, each numbered by its row."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.columns: dict[str, NDArray[np.int32]] = {}

    def write(self, rows: NDArray[np.int64], values: Mapping[str, NDArray[np.int32]]) -> None:
        slots = rows[-self.size :] % self.size
        for name in values.keys() - self.columns.keys():
            self.columns[name] = np.zeros(self.size, np.int32)
        for name, column in self.columns.items():
            column[slots] = values[name][-self.size :] if name in values else 0

    def read(self, name: str, rows: NDArray[np.int64]) -> NDArray[np.int32]:
        if name not in self.columns:
            return np.zeros(len(rows), np.int32)
        return self.columns[name][rows % self.size]

    def keep_even_rows(self) -> None:
        for column in self.columns.values():
            column[: self.size // 2] = column[::2]


class History:
    """The populations from step `start` to step `last`; at every step from `first` on."""

    def __init__(self, start: int = 0, recent_steps: int = RECENT_STEPS) -> None:
        self.start = self.first = start
        self.last = start - 1
        self._species: dict[str, type[Fish]] = {}  # by name, which a reloaded class keeps
        self._recent = _Ring(recent_steps)
        self._overview = _Ring(OVERVIEW_STEPS)
        self._stride = 1

    def record(self, step: int, counts: Mapping[type[Fish], ArrayLike]) -> None:
        """Note the counts (one each, or a run of them) from `step` on, and forget later ones."""
        runs = {species: np.atleast_1d(np.asarray(n, np.int32)) for species, n in counts.items()}
        for species, run in runs.items():
            if species.__name__ in self._species or run.any():
                self._species[species.__name__] = species
        values = {s.__name__: run for s, run in runs.items() if s.__name__ in self._species}
        steps = np.arange(step, step + max(map(len, runs.values()), default=1))
        self.last = int(steps[-1])
        self.first = max(min(self.first, step), self.last - self._recent.size + 1)
        self._recent.write(steps, values)
        self._add_to_overview(steps - self.start, values)

    def copy_from(self, other: "History") -> None:
        vars(self).update(deepcopy(vars(other)))

    def table(self, last: int) -> Populations:
        """Every step from `first` to this one."""
        return self.between(self.first, last, self._recent.size)

    def between(self, first: int, last: int, points: int) -> Populations:
        """About `points` steps of that span at most. They stay the same ones as it slides."""
        first = max(first, self.start)
        last = min(last, self.last)
        stride = 1 << ((max(last - first, 0) // max(points, 1)).bit_length())
        old = self._multiples(max(stride, self._stride), first, min(last, self.first - 1))
        new = self._multiples(stride, max(first, self.first), last)
        if last >= max(first, self.first) and last not in new[-1:]:
            new = np.append(new, last)
        old_rows = (old - self.start) // self._stride
        counts = {
            species: np.append(self._overview.read(name, old_rows), self._recent.read(name, new))
            for name, species in self._species.items()
        }
        return Populations(np.append(old, new), counts)

    def _multiples(self, stride: int, first: int, last: int) -> NDArray[np.int64]:
        return np.arange(first + (self.start - first) % stride, last + 1, stride)

    def _add_to_overview(
        self, offsets: NDArray[np.int64], values: Mapping[str, NDArray[np.int32]]
    ) -> None:
        while offsets[-1] // self._stride >= OVERVIEW_STEPS:
            self._overview.keep_even_rows()
            self._stride *= 2
        kept = offsets % self._stride == 0
        thinned = {name: run[kept] for name, run in values.items()}
        self._overview.write(offsets[kept] // self._stride, thinned)


class Recorded(NamedTuple):
    """A history up to a step, and the counts at that step."""

    history: History
    step: int
    counts: Mapping[type[Fish], int]


class Recorder:
    """Gets each step's counts into the history, which only the game loop's thread may change.

    It never takes steps out of a history, since undo may want them. It goes on in a copy.
    """

    def __init__(self, ocean: Ocean) -> None:
        self._changes: list[Callable[[], None]] = []
        self.begin(ocean)

    def begin(self, ocean: Ocean) -> None:
        self.latest = Recorded(History(ocean.steps), ocean.steps, {})
        self.note(ocean)

    def note(self, ocean: Ocean) -> None:
        """End the history with the ocean as it is now."""
        self.resume(Recorded(self.latest.history, ocean.steps, ocean.counts()))

    def note_steps(self, ocean: Ocean, first: int, counts: Mapping[type[Fish], ArrayLike]) -> None:
        """Add the counts after each of the steps that the ocean has taken since `first`."""
        history = self.latest.history
        self._changes.append(partial(history.record, first + 1, counts))
        self.latest = Recorded(history, ocean.steps, ocean.counts())

    def resume(self, record: Recorded) -> None:
        history = record.history
        if history is not self.latest.history or record.step != self.latest.step:
            history = History(history.start)
            self._changes.append(partial(history.copy_from, record.history))
        self._changes.append(partial(history.record, record.step, record.counts))
        self.latest = record._replace(history=history)

    def take_changes(self) -> list[Callable[[], None]]:
        changes = self._changes
        self._changes = []
        return changes
