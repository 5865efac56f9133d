"""Exact rewind: a few copies of the ocean, and a log of the edits to replay between them."""

import math
from bisect import bisect_right, insort
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from itertools import pairwise, takewhile
from operator import attrgetter, eq
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.simulation.edits import Edit

KEYFRAME_BYTES = 200_000_000  # the edits and the undo stack get the rest of 256 MB
MAX_KEYFRAMES = 64
MAX_EDITS = 40_000
KEYFRAME_SECONDS = 0.015  # the work between two fresh keyframes, and so the wait to step back
COPY_SHARE = 0.08  # at most this much of the time goes into copying
SLICE_SECONDS = 0.02  # the most work between two looks at what the player wants
MAX_BATCH = 2_000
PREFETCH_REACH = 6  # gaps: how far behind the present a prefetch looks
PREFETCH_KEYFRAMES = 24  # with room for fewer, its keyframes would only push each other out

Counts = dict[type[Fish], NDArray[np.int64]]


class Moment(NamedTuple):
    """A point on the timeline: after so many steps and so many edits."""

    step: int
    edits: int


class Keyframe(NamedTuple):
    moment: Moment
    ocean: Ocean

    @property
    def nbytes(self) -> int:
        return self.ocean.nbytes


class Film(NamedTuple):
    """One copy of the ocean, at step after step. Any thread may go through it."""

    oceans: Iterator[Ocean]
    length: int


class Bookmark(NamedTuple):
    """A whole timeline, and a step on it. Any timeline can become this one again."""

    step: int
    first_step: int
    end: int
    edits: tuple[Edit, ...]
    edited_steps: tuple[int, ...]
    forgotten: int
    keyframes: tuple[Keyframe, ...]  # the first, and perhaps some that save replaying
    live_ocean: Ocean | None  # in their place, where rewind is off

    @property
    def oceans(self) -> list[Ocean]:
        """Those that it keeps in memory, earliest first."""
        kept = [keyframe.ocean for keyframe in self.keyframes]
        return kept if self.live_ocean is None else [self.live_ocean]


BY_MOMENT = attrgetter("moment")


def in_order(keyframes: list[Keyframe]) -> list[Keyframe]:
    """One for each moment: the first that is given."""
    by_moment = {each.moment: each for each in reversed(keyframes)}
    return sorted(by_moment.values(), key=BY_MOMENT)


class Timeline:
    """An ocean with its past, and after a rewind with its future too."""

    def __init__(self, ocean: Ocean, budget: int = KEYFRAME_BYTES) -> None:
        self.ocean = self._present = ocean  # they differ only in a prefetch
        self._prefetch: tuple[Timeline, int] | None = None  # and the step that it is heading for
        self.end = self._first_step = ocean.steps
        self._budget = budget
        self._keyframes: list[Keyframe] = []
        self._log: list[Edit] = []
        self.edited_steps: list[int] = []  # the step at which each of those was made
        self._forgotten = 0  # edits that have been dropped from the front of the log
        self._edits_done = 0
        self._unsaved_seconds = 0.0
        self._copy_seconds = math.inf  # the quickest copy, since a slow one was only interrupted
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

    @property
    def is_untouched(self) -> bool:
        """Whether it has no steps and no edits."""
        return self.end == self._first_step and not self._log and not self._forgotten

    @property
    def edits_so_far(self) -> list[Edit]:
        return self._log[: self._edits_done - self._forgotten]

    def edit(self, edit: Edit) -> None:
        """Change the ocean, which starts a new future."""
        with self._counted_work():
            edit.apply(self.ocean)
            self.forget_future()
            self._log.append(edit)
            self.edited_steps.append(self.ocean.steps)
            self._edits_done += 1
        self._step_seconds = max(self._step_seconds, SLICE_SECONDS / 8)  # it may be slower now
        if len(self._log) > MAX_EDITS:
            self._forget_the_oldest()

    def advance(self, steps: int) -> Counts:
        """Step on into a new future, and return the counts after each step."""
        self.forget_future()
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

    def replay_of_last(self, steps: int) -> Film:
        """The ocean at each of the last steps, and then now."""
        first = max(self.ocean.steps - steps, self._keyframes[0].moment.step)
        twin = copy(self)
        twin._log = self.edits_so_far
        twin.edited_steps = self.edited_steps[: len(twin._log)]
        twin._keyframes = [self._keyframe_before(Moment(first, self._edits_done))]
        twin._budget = 0  # it only goes forward, so it needs no more keyframes
        twin.ocean = twin._present = self.ocean.copy()
        shown = range(first, self.ocean.steps + 1)
        return Film(twin._oceans_at(shown), len(shown))

    def _oceans_at(self, steps: range) -> Iterator[Ocean]:
        for step in steps:
            self.go_to(step)
            yield self.ocean

    def start_prefetch(self) -> None:
        """Whoever steps back will step back again, so plan to fill the next wide gap behind."""
        steps = [each.moment.step for each in self._keyframes if each.moment <= self.now]
        widest = 2 * KEYFRAME_SECONDS / self._step_seconds
        near = self.ocean.steps - PREFETCH_REACH * widest
        goals = [end - 1 for start, end in pairwise(steps) if end - start > widest and end > near]
        if goals and not self._prefetch and self._budget >= PREFETCH_KEYFRAMES * self.ocean.nbytes:
            twin = copy(self)  # so it shares the keyframes and the log
            twin.ocean = self.ocean.copy()
            self._prefetch = twin, goals[-1]

    def prefetch(self) -> bool:
        """Replay a little on a copy, which adds keyframes. False if there is no more to do."""
        if not self._prefetch:
            return False
        twin, goal = self._prefetch
        if twin.approach(goal, most=self.batch // 4 + 1):
            self._prefetch = None
        return self._prefetch is not None

    def forget_future(self) -> None:
        self.end = self.ocean.steps
        self._prefetch = None
        self._drop_edits(slice(self._edits_done - self._forgotten, None))
        del self._keyframes[bisect_right(self._keyframes, self.now, key=BY_MOMENT) :]

    def bookmark(self, step: int, with_copies: bool) -> Bookmark:
        """Without copies it takes almost no memory, but may take a long replay to resume."""
        keyframes = self._keyframes[:1]
        if keyframes and with_copies:
            present = self._keyframe_before(self.now)
            if present.moment != self.now:
                present = self._new_keyframe()
            latest = max(present, self._keyframes[-1], key=BY_MOMENT)
            keyframes = in_order([*keyframes, present, latest])
        edits = tuple(self._log), tuple(self.edited_steps), self._forgotten
        live_ocean = None if keyframes else self.ocean
        return Bookmark(step, self._first_step, self.end, *edits, tuple(keyframes), live_ocean)

    def last_step_shared_with(self, bookmark: Bookmark) -> int | None:
        fork = self._fork_with(bookmark)
        return fork.step if fork else None

    def resume(self, bookmark: Bookmark) -> None:
        """Become the bookmark's timeline. `approach` can then reach the bookmark's step."""
        fork = self._fork_with(bookmark)
        self._prefetch = None
        if fork and bookmark.live_ocean is not None:
            return  # with rewind off, an ocean has only its present

        def is_shared(moment: Moment) -> bool:
            return fork is not None and moment.step <= fork.step and moment.edits <= fork.edits

        shared = [each for each in self._keyframes if is_shared(each.moment)]
        self._keyframes = in_order([*shared, *bookmark.keyframes])
        self._log = list(bookmark.edits)
        self.edited_steps = list(bookmark.edited_steps)
        self._forgotten = bookmark.forgotten
        self.end = bookmark.end
        self._first_step = bookmark.first_step
        last_edit = self._forgotten + len(self._log)
        if fork is None:
            self._copy_seconds = math.inf
            self._step_seconds = SLICE_SECONDS
        if bookmark.live_ocean is not None:
            self.ocean = self._present = bookmark.live_ocean
            self.end = self.ocean.steps
            self._edits_done = last_edit
        elif not is_shared(self.now):
            nearest = self._keyframe_before(Moment(bookmark.step, last_edit))
            if fork is None:  # a bookmark may hold the ocean that we had, so it must not change
                self.ocean = self._present = nearest.ocean.copy()
            self._restore(nearest)

    def _keyframe_before(self, moment: Moment) -> Keyframe:
        return self._keyframes[bisect_right(self._keyframes, moment, key=BY_MOMENT) - 1]

    def _restore(self, keyframe: Keyframe) -> None:
        self.ocean.restore(keyframe.ocean)
        self._edits_done = keyframe.moment.edits
        self._unsaved_seconds = 0.0

    def _fork_with(self, bookmark: Bookmark) -> Moment | None:
        """The last moment that both have in common, or None if they have different oceans."""
        if bookmark.live_ocean is not None:
            return self.now if bookmark.live_ocean is self.ocean else None
        if not self._keyframes or self._keyframes[0] is not bookmark.keyframes[0]:
            return None
        ours = zip(self.edited_steps, map(id, self._log), strict=True)
        theirs = zip(bookmark.edited_steps, map(id, bookmark.edits), strict=True)
        same = sum(takewhile(bool, map(eq, ours, theirs)))  # how many edits both begin with
        next_edits = *self.edited_steps[same : same + 1], *bookmark.edited_steps[same : same + 1]
        return Moment(min(self.end, bookmark.end, *next_edits), self._forgotten + same)

    def _drop_edits(self, which: slice) -> None:
        del self._log[which], self.edited_steps[which]

    def _next_edit(self) -> tuple[int, Edit] | None:
        index = self._edits_done - self._forgotten
        return (self.edited_steps[index], self._log[index]) if index < len(self._log) else None

    def _replay_edits(self) -> None:
        while upcoming := self._next_edit():
            step, edit = upcoming
            if step != self.ocean.steps:
                return
            with self._counted_work():
                edit.apply(self.ocean)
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
        yield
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
            insort(self._keyframes, self._new_keyframe(), key=BY_MOMENT)
            self._copy_seconds = min(self._copy_seconds, perf_counter() - began)

    def _new_keyframe(self) -> Keyframe:
        return Keyframe(self.now, self.ocean.copy())

    def _has_room(self) -> bool:
        needed = self.ocean.nbytes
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
