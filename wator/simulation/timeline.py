"""Exact rewind: a few copies of the ocean, and a log of the edits to replay between them."""

import math
from bisect import bisect_right, insort
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from itertools import pairwise
from operator import attrgetter
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.model.fish import Fish
from wator.model.ocean import Ocean
from wator.model.species.shared import SharedVariables, Values
from wator.simulation.edits import Edit

KEYFRAME_BYTES = 200_000_000  # the edits and the undo stack get the rest of 256 MB
MAX_KEYFRAMES = 64
MAX_EDITS = 40_000
KEYFRAME_SECONDS = 0.015  # the work between two fresh keyframes, and so the wait to step back
COPY_SHARE = 0.08  # at most this much of the time goes into copying
SLICE_SECONDS = 0.02  # the most work between two looks at what the player wants
MAX_BATCH = 2_000
PREFETCH_REACH = 6  # gaps: how far behind the present a scout is sent
PREFETCH_KEYFRAMES = 24  # with room for fewer, its keyframes would only push each other out

Counts = dict[type[Fish], NDArray[np.int64]]


class Moment(NamedTuple):
    """A point on the timeline: after so many steps and so many edits."""

    step: int
    edits: int


class Keyframe(NamedTuple):
    moment: Moment
    ocean: Ocean
    shared: Values

    @property
    def nbytes(self) -> int:
        return self.ocean.nbytes + sum(map(len, self.shared.values()))


_MOMENT = attrgetter("moment")


class Timeline:
    """An ocean with its past, and after a rewind with its future too."""

    def __init__(self, ocean: Ocean, budget: int = KEYFRAME_BYTES) -> None:
        self.ocean = self._present = ocean  # they differ only in a scout
        self._scout: tuple[Timeline, int] | None = None  # and the step that it is heading for
        self.end = ocean.steps
        self._budget = budget
        self._variables = SharedVariables()
        self._shared = self._variables.read(ocean.species)  # as the last step or edit left them
        self._keyframes: list[Keyframe] = []
        self._log: list[Edit] = []
        self.edited_steps: list[int] = []  # the step at which each of those was made
        self._forgotten = 0  # edits that have been dropped from the front of the log
        self._edits_done = 0
        self._unsaved_seconds = 0.0
        self._copy_seconds = math.inf  # the quickest copy, since a slow one is only a hiccup
        self._step_seconds = SLICE_SECONDS
        self._add_keyframe()

    @property
    def now(self) -> Moment:
        return Moment(self.ocean.steps, self._edits_done)

    @property
    def start(self) -> int | None:
        """The earliest step that can be reached, or None if not even one keyframe fits."""
        return self._keyframes[0].moment.step if self._keyframes else None

    @property
    def nbytes(self) -> int:
        return sum(keyframe.nbytes for keyframe in self._keyframes)

    @property
    def batch(self) -> int:
        """How many steps fit in a slice of time. Without rewind one, which cannot overshoot."""
        fit = int(SLICE_SECONDS / self._step_seconds) if self._keyframes else 1
        return min(max(fit, 1), MAX_BATCH)

    def reaches(self, moment: Moment) -> bool:
        return bool(self._keyframes) and self._keyframes[0].moment <= moment

    def edit(self, edit: Edit) -> None:
        """Change the ocean, which starts a new future."""
        with self._counted_work():
            edit.apply(self.ocean)
            self.cut(self.now)
            self._log.append(edit)
            self.edited_steps.append(self.ocean.steps)
            self._edits_done += 1
        self._step_seconds = max(self._step_seconds, SLICE_SECONDS / 8)  # it may be slower now
        if len(self._log) > MAX_EDITS:
            self._forget_the_oldest()

    def advance(self, steps: int) -> Counts:
        """Step on into a new future, and return the counts after each step."""
        self.cut(self.now)
        try:
            return self._stepped(steps)
        finally:
            self.end = self.ocean.steps

    def approach(self, step: int, most: int = MAX_BATCH) -> bool:
        """Do one slice of the work of going to a kept step. True once it is there."""
        nearest = self._keyframe_before(Moment(step, self._forgotten + len(self._log)))
        if not nearest.moment <= self.now or self.ocean.steps > step:
            self._restore(nearest)
        self._replay_edits()
        upcoming = self._next_edit()
        distance = min(step, upcoming[0] if upcoming else step) - self.ocean.steps
        if distance:
            self._stepped(min(distance, self.batch, most))
            self._replay_edits()
        return self.ocean.steps == step

    def go_to(self, step: int) -> None:
        while not self.approach(step):
            pass

    def start_prefetch(self) -> None:
        """Whoever steps back will step back again, so plan to fill the next wide gap behind."""
        steps = [each.moment.step for each in self._keyframes if each.moment <= self.now]
        widest = 2 * KEYFRAME_SECONDS / self._step_seconds
        near = self.ocean.steps - PREFETCH_REACH * widest
        goals = [end - 1 for start, end in pairwise(steps) if end - start > widest and end > near]
        if goals and not self._scout and self._budget >= PREFETCH_KEYFRAMES * self.ocean.nbytes:
            scout = copy(self)  # so it shares the keyframes and the log
            scout.ocean = self.ocean.copy()
            self._scout = scout, goals[-1]

    def prefetch(self) -> bool:
        """Let the scout replay a little, leaving keyframes behind it. False if there is none."""
        if not self._scout:
            return False
        scout, goal = self._scout
        if scout.approach(goal, most=self.batch // 4 + 1):
            self._scout = None
        self._variables.write(self._shared)
        return self._scout is not None

    def cut(self, moment: Moment) -> None:
        """Forget all that came after a moment. If the ocean is past it, it goes back."""
        self.end, self._scout = moment.step, None
        self._drop_edits(slice(moment.edits - self._forgotten, None))
        del self._keyframes[bisect_right(self._keyframes, moment, key=_MOMENT) :]
        if self.now > moment:
            self._restore(self._keyframes[-1])

    def _keyframe_before(self, moment: Moment) -> Keyframe:
        return self._keyframes[bisect_right(self._keyframes, moment, key=_MOMENT) - 1]

    def _restore(self, keyframe: Keyframe) -> None:
        self.ocean.restore(keyframe.ocean)
        self._edits_done, self._shared = keyframe.moment.edits, keyframe.shared
        self._variables.write(self._shared)
        self._unsaved_seconds = 0.0

    def _drop_edits(self, which: slice) -> None:
        del self._log[which], self.edited_steps[which]

    def _next_edit(self) -> tuple[int, Edit] | None:
        index = self._edits_done - self._forgotten
        return (self.edited_steps[index], self._log[index]) if index < len(self._log) else None

    def _replay_edits(self) -> None:
        while (entry := self._next_edit()) and entry[0] == self.ocean.steps:
            with self._counted_work():
                entry[1].apply(self.ocean)
                self._edits_done += 1

    def _stepped(self, steps: int) -> Counts:
        with self._counted_work():
            began = perf_counter()
            counts = self.ocean.record(steps)
            # Batches may only double, or a growing population would outrun the estimate.
            self._step_seconds = max((perf_counter() - began) / steps, self._step_seconds / 2)
            self._step_seconds = max(self._step_seconds, SLICE_SECONDS / MAX_BATCH / 2)
        return counts

    @contextmanager
    def _counted_work(self) -> Iterator[None]:
        """Keyframes are spaced by the time that it would take to replay what lies between."""
        began = perf_counter()
        self._variables.write(self._shared)  # a scout, or a look at a followed fish, changes them
        yield
        self._shared = self._variables.read(self.ocean.species)
        self._unsaved_seconds += perf_counter() - began
        if self._unsaved_seconds >= max(KEYFRAME_SECONDS, self._copy_seconds / COPY_SHARE):
            self._add_keyframe()

    def _add_keyframe(self) -> None:
        self._unsaved_seconds = 0.0
        if any(keyframe.moment == self.now for keyframe in self._keyframes):
            return
        while len(self._keyframes) > 1 and not self._has_room():
            del self._keyframes[min(range(1, len(self._keyframes)), key=self._worth)]
        if self._has_room():
            began = perf_counter()
            keyframe = Keyframe(self.now, self.ocean.copy(), self._shared)
            insort(self._keyframes, keyframe, key=_MOMENT)
            self._copy_seconds = min(self._copy_seconds, perf_counter() - began)

    def _has_room(self) -> bool:
        needed = Keyframe(self.now, self.ocean, self._shared).nbytes
        return self.nbytes + needed <= self._budget and len(self._keyframes) < MAX_KEYFRAMES

    def _worth(self, index: int) -> float:
        """The gap that a keyframe would leave, which matters less the further off it lies."""
        before, step, *later = (each.moment.step for each in self._keyframes[index - 1 : index + 2])
        after = later[0] if later else max(self.end, self._present.steps)
        return (after - before) / (abs(step - self._present.steps) + 1)

    def _forget_the_oldest(self) -> None:
        """Move the start up far enough to drop half of the log."""
        halfway = self._edits_done - MAX_EDITS // 2
        self._keyframes = [each for each in self._keyframes if each.moment.edits >= halfway]
        if not self._keyframes:
            self._add_keyframe()
        kept_from = self._keyframes[0].moment.edits if self._keyframes else self._edits_done
        self._drop_edits(slice(kept_from - self._forgotten))
        self._forgotten = kept_from
