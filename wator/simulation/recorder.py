"""Gets each step's counts into the history, which only the game loop's thread may change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from numpy.typing import ArrayLike

from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.simulation.history import History


class Recorded(NamedTuple):
    """A history up to a step, and the counts at that step."""

    history: History
    step: int
    counts: Mapping[type[Fish], int]


class Recorder:
    """Never takes steps out of a history, since undo may want them. It goes on in a copy."""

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
        changes, self._changes = self._changes, []
        return changes
