"""One ocean's life in the window: its timeline, its counts, and the fish that is followed."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wator.model.fish import Fish
from wator.model.ocean import ROCK, WATER, Ocean
from wator.model.settings import Settings
from wator.model.species import SpeciesError
from wator.simulation.edits import Edit
from wator.simulation.frame import Cell, Focus, Frame
from wator.simulation.history import History
from wator.simulation.timeline import KEYFRAME_BYTES, Counts, Timeline

TRAIL_STEPS = 48
SEARCH_REACH = 2  # a click this near to a fish picks it, since it may just have swum on


class Tally(NamedTuple):
    """Counts on their way to a history, which only the game loop's thread may touch."""

    history: History
    step: int
    counts: Mapping[type[Fish], ArrayLike]


class Event(NamedTuple):
    """Something to tell the player."""

    text: str
    is_trouble: bool = False
    step: int = 0  # from which it is true


class Log(NamedTuple):
    """What has happened since the game loop last heard."""

    tallies: list[Tally]
    events: list[Event]


class Session:
    """An ocean from the New or Open that made it. Only the worker's thread uses this."""

    def __init__(self, settings: Settings, ocean: Ocean, log: Log, budget: int = KEYFRAME_BYTES):
        self.settings = settings
        self.ocean = ocean
        self.history = History(ocean.steps)
        self.timeline = Timeline(ocean, budget)
        self.is_edited = False
        self._log = log
        self._trail: deque[tuple[int, Cell]] = deque(maxlen=TRAIL_STEPS)
        self.tally(ocean.steps, ocean.counts())

    @property
    def is_empty(self) -> bool:
        return not any(self.ocean.counts().values())

    @property
    def is_untouched(self) -> bool:
        return not self.is_edited and self.timeline.end == self.history.start

    def frame(self, focus: Focus) -> Frame:
        trail = tuple(cell for step, cell in self._trail if step <= self.ocean.steps)
        return Frame.of(self.ocean, focus, trail if self.ocean.followed else ())

    def tally(self, step: int, counts: Mapping[type[Fish], ArrayLike]) -> None:
        self._log.tallies.append(Tally(self.history, step, counts))

    def edit(self, edit: Edit) -> None:
        self.timeline.edit(edit)
        self.is_edited = True
        self.tally(self.ocean.steps, self.ocean.counts())

    def newer(self, classes: Iterable[type[Fish]]) -> list[type[Fish]]:
        """Those of these classes that have an older version in the ocean."""
        present = {species.__name__: species for species in self.ocean.species}
        return [each for each in classes if present.get(each.__name__, each) is not each]

    def advance(self, most: int) -> int:
        """Take up to `most` steps, as many as fit in a slice of time, and say how many."""
        first, before = self.ocean.steps, self.ocean.counts()
        followed = self.ocean.followed
        counts = self._counted_steps(1 if followed else min(most, self.timeline.batch))
        self.tally(first + 1, counts)
        self._announce_extinctions(first, before, counts)
        if followed:
            self._extend_trail()
        return self.ocean.steps - first

    def follow(self, cell: Cell | None) -> None:
        """Follow the fish at or next to a cell. With none there, follow nobody."""
        self._trail.clear()
        self.ocean.unfollow()
        if cell is None:
            return
        if found := self._nearest_fish(cell):
            self.ocean.follow(*found)
            self._extend_trail()
        else:
            self._log.events.append(Event("There is no fish there to follow."))

    def find_followed_again(self) -> None:
        """A keyframe remembers whom we followed then; the trail knows whom we follow now."""
        self.ocean.unfollow()
        cell = dict(self._trail).get(self.ocean.steps)
        if cell is not None and self.ocean[cell] is not None:
            self.ocean.follow(*cell)

    def _counted_steps(self, steps: int) -> Counts:
        """A batch ends early at a student's mistake, or with the last fish."""
        first = self.ocean.steps
        try:
            counts = self.timeline.advance(steps)
        except SpeciesError:
            if self.ocean.steps == first:
                raise
            return self._again(first, self.ocean.steps - first)
        lived = np.count_nonzero(sum(counts.values(), np.zeros(steps, np.int64)))
        return self._again(first, int(lived) + 1) if lived + 1 < steps else counts

    def _again(self, first: int, steps: int) -> Counts:
        self.timeline.go_to(first)
        self.ocean.unfollow()
        return self.timeline.advance(steps)

    def _announce_extinctions(
        self, first: int, before: Mapping[type[Fish], int], counts: Counts
    ) -> None:
        for species, run in counts.items():
            if before[species] and not run[-1]:
                step = first + 1 + int(np.count_nonzero(run))
                self._announce(f"{species.__name__} died out", step)

    def _announce(self, what: str, step: int) -> None:
        self._log.events.append(Event(f"{what} at step {step:,}.", step=step))

    def _extend_trail(self) -> None:
        while self._trail and self._trail[-1][0] >= self.ocean.steps:
            self._trail.pop()
        if self.ocean.followed:
            self._trail.append((self.ocean.steps, self.ocean.followed))
        else:
            self._announce("The fish you followed died", self.ocean.steps)

    def _nearest_fish(self, cell: Cell) -> Cell | None:
        reach = range(-SEARCH_REACH, SEARCH_REACH + 1)
        offsets = sorted((down**2 + across**2, down, across) for down in reach for across in reach)
        for _, down, across in offsets:
            row, col = cell[0] + down, cell[1] + across
            if self.ocean.wrap:
                row, col = row % self.ocean.rows, col % self.ocean.cols
            inside = 0 <= row < self.ocean.rows and 0 <= col < self.ocean.cols
            if inside and self.ocean.kinds[row, col] not in (WATER, ROCK):
                return row, col
        return None
