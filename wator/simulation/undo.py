"""What Ctrl+Z can take back: strokes and changed settings, and whole oceans that were replaced."""

from dataclasses import dataclass, field

from wator.model.fish import Fish
from wator.simulation.edits import Edit, Patch, UndoableEdit
from wator.simulation.session import Session
from wator.simulation.timeline import Moment, Timeline

UNDO_BYTES = 40_000_000
MAX_UNDOS = 200
SESSION_BYTES = 2_000_000  # allowed for the history of an ocean that was put aside


@dataclass(eq=False)
class Change:
    """A stroke or a changed setting. It is undone by rewinding to just before it.

    Where the timeline no longer reaches that far, its inverses put the cells back instead.
    """

    session: Session
    timeline: Timeline | None
    moment: Moment
    counts: dict[type[Fish], int]
    inverses: list[Edit] = field(default_factory=list)
    nbytes: int = 0

    def undo(self) -> int:
        """Take it back, and return the step to go to."""
        if self.timeline and self.timeline.reaches(self.moment):
            self.timeline.cut(self.moment)
            self.session.tally(self.moment.step, self.counts)
            return self.moment.step
        for inverse in reversed(self.inverses):
            self.session.edit(inverse)
        return self.session.ocean.steps


@dataclass(eq=False)
class Replacement:
    """An ocean that New or Open put aside."""

    session: Session

    @property
    def nbytes(self) -> int:
        return self.session.ocean.nbytes + SESSION_BYTES


class UndoStack:
    """The newest entries, in bounded memory."""

    def __init__(self) -> None:
        self._entries: list[Change | Replacement] = []

    def __bool__(self) -> bool:
        return bool(self._entries)

    def pop(self) -> Change | Replacement:
        return self._entries.pop()

    def edit(self, session: Session, edit: UndoableEdit, joins_last: bool) -> None:
        """Make an edit in a way that can be undone, alone or with the one before."""
        ocean, timeline = session.ocean, session.timeline
        change = Change(session, timeline, timeline.now, ocean.counts())
        inverse = edit.inverse(ocean)
        session.edit(edit)
        self.forget_after(timeline, change.moment)
        if joins_last and self._entries and isinstance(last := self._entries[-1], Change):
            change = last
        else:
            self._entries.append(change)
        change.inverses.append(inverse)
        change.nbytes += inverse.nbytes if isinstance(inverse, Patch) else 0
        self._trim()

    def put_aside(self, session: Session) -> None:
        """Keep a replaced ocean. Its keyframes go, since the new ocean needs their memory."""
        self.forget_after(session.timeline, session.timeline.now)
        for entry in self._entries:
            if isinstance(entry, Change):
                entry.timeline = None
        session.timeline = Timeline(session.ocean, budget=0)
        self._entries.append(Replacement(session))
        self._trim()

    def forget_after(self, timeline: Timeline, moment: Moment) -> None:
        """Changes in a future that has been given up need no undoing."""
        while self._entries and isinstance(last := self._entries[-1], Change):
            if last.timeline is not timeline or last.moment.edits < moment.edits:
                break
            self._entries.pop()

    def _trim(self) -> None:
        while older := self._older_entries():
            is_small = sum(entry.nbytes for entry in older) <= UNDO_BYTES
            if is_small and len(self._entries) <= MAX_UNDOS:
                return
            dropped = min(older, key=_worth)
            self._entries.remove(dropped)
            if isinstance(dropped, Replacement):
                self._entries = [
                    each for each in self._entries if each.session is not dropped.session
                ]

    def _older_entries(self) -> list[Change | Replacement]:
        """All but the newest entry and the newest replaced ocean, which stay at any size."""
        oceans = [entry for entry in self._entries if isinstance(entry, Replacement)]
        return [entry for entry in self._entries[:-1] if entry not in oceans[-1:]]


def _worth(entry: Change | Replacement) -> int:
    """Untouched oceans are dropped first, then the oldest changes, and painted oceans last."""
    if isinstance(entry, Change):
        return 1
    return 2 if entry.session.is_edited else 0
