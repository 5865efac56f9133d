"""Undo and redo: two stacks of checkpoints, each of which is a whole session to go back to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count

from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.simulation.edits import UndoableEdit
from wator.simulation.history import Recorded
from wator.simulation.timeline import Bookmark, Timeline

SHORTEST_RUN = 20  # steps; fewer are quickly taken again
UNDO_BYTES = 40_000_000
MAX_UNDOS = 200
HISTORY_BYTES = 2_000_000  # allowed for each history that a checkpoint keeps
LOGGED_EDIT_BYTES = 16  # two pointers
REWOUND = 0  # in place of a run's number, for an ocean that is far behind the end of its run
MOST_WAITING = 10  # oceans that the autosave has not yet asked for


class Holds(Enum):
    """What would be lost with a checkpoint."""

    EDIT = auto()  # only the way back over a stroke, a setting or a few steps
    RUN = auto()  # many steps, or a painted ocean, that the session has left
    UNTOUCHED_OCEAN = auto()  # which is easy to make again

    @classmethod
    def leaving(cls, timeline: Timeline, kept_until: int | None) -> "Holds":
        """For a timeline that is about to keep its steps only up to one, or to keep nothing."""
        if kept_until is not None and timeline.end - kept_until < SHORTEST_RUN:
            return cls.EDIT
        return cls.UNTOUCHED_OCEAN if timeline.is_untouched else cls.RUN


@dataclass(eq=False)
class Checkpoint:
    holds: Holds
    settings: Settings
    bookmark: Bookmark
    record: Recorded
    run_number: int | None = None  # under which the autosave keeps a RUN
    stroke: object = None  # the edits of one drag share a checkpoint
    inverses: list[UndoableEdit] = field(default_factory=list)  # only where rewind is off


class CheckpointStack(list[Checkpoint]):
    """The newest checkpoints, in bounded memory. Any of them can be dropped without the others."""

    def __init__(self, keeps_longest_run: bool = False) -> None:
        """The top checkpoint stays at any size, and so does the newest run, or the longest."""
        self._keeps_longest_run = keeps_longest_run

    def push(self, checkpoint: Checkpoint) -> None:
        self.append(checkpoint)
        runs = [each for each in self if each.holds is Holds.RUN]
        if self._keeps_longest_run:
            runs.sort(key=lambda each: each.bookmark.end)
        safe = [checkpoint, *runs[-1:]]
        while others := [each for each in self if each not in safe]:
            if len(self) <= MAX_UNDOS and _nbytes(self) - _nbytes(safe) <= UNDO_BYTES:
                return
            untouched = (each for each in others if each.holds is Holds.UNTOUCHED_OCEAN)
            self.remove(next(untouched, others[0]))

    def keep_only_runs(self) -> None:
        self[:] = [each for each in self if each.holds is Holds.RUN]


def _nbytes(checkpoints: Sequence[Checkpoint]) -> int:
    """What several checkpoints share is counted once."""
    oceans = {id(ocean): ocean for each in checkpoints for ocean in each.bookmark.oceans}
    histories = {each.record.history for each in checkpoints}
    inverses = (edit for each in checkpoints for edit in each.inverses)
    return (
        sum(ocean.nbytes for ocean in oceans.values())
        + sum(getattr(edit, "nbytes", 0) for edit in inverses)
        + sum(len(each.bookmark.edits) for each in checkpoints) * LOGGED_EDIT_BYTES
        + len(histories) * HISTORY_BYTES
    )


class RunNumbers:
    """With these, the autosave writes neither a new run nor a rewind over an old one."""

    def __init__(self) -> None:
        self._numbers = count(REWOUND + 1)
        self.present = next(self._numbers)
        self._waiting: dict[int, Ocean] = {}

    def note_end(self, ocean: Ocean) -> None:
        """Keep how the present run ends, since the session is about to go elsewhere."""
        waiting = [*self._waiting.items(), (self.present, ocean)]
        self._waiting = dict(waiting[-MOST_WAITING:])

    def leave(self) -> int:
        """Begin another run, and return the number of the old one."""
        number = self.present
        self.present = next(self._numbers)
        return number

    def take_copies(self, shown: Ocean | None, is_rewound: bool) -> dict[int, Ocean]:
        """By number: the ends that were noted since the last call, and last the ocean shown."""
        oceans = self._waiting
        self._waiting = {}
        if shown is not None:
            number = REWOUND if is_rewound else self.present
            oceans.pop(number, None)
            oceans[number] = shown
        return {number: ocean.copy() for number, ocean in oceans.items()}
