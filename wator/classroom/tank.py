"""Gives one fish a turn among others that hold still, and finds all that can come of it.

It runs as plain Python, on the grid itself: an `Ocean.step` for each try would be far too slow.
"""

import sys
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from math import inf
from random import Random
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from wator.classroom.cases import OTHER_MARK, SHARK_MARK, TUNA_MARK, Picture, fish_in, with_mark
from wator.classroom.dice import ExactForks, TooManyWays
from wator.engine.dice import mixed
from wator.engine.fields import plain_object
from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER
from wator.engine.primitives import running
from wator.engine.turn_order import turns_of
from wator.engine.watchdog import Endless
from wator.model import placement
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.registry import holding_back
from wator.model.inhabitants import Inhabitants
from wator.model.species import settings_of
from wator.model.species.running import failure_of, running_code_of
from wator.model.species.shared import changeable_by
from wator.model.species.traits import BIRTH
from wator.model.text import ARROWS, ROCK_MARK, WATER_MARK
from wator.model.wiring import Setup, Wiring

ARRAYS = ("kinds", "states", "memory", "layers")

with holding_back():  # under names of their own, since the fish under test may be called Tuna

    class StillTuna(Tuna):
        pass

    class StillShark(Shark):
        pass


class Moment(NamedTuple):
    """All that is in the tank, the fish's memory included."""

    cell: int
    contents: tuple[bytes, ...]


class Chances(NamedTuple):
    """How the tank may be now. Several moments can look alike, since memory does not show."""

    of: dict[Moment, float]
    runs: float = inf  # the size of the sample that they come from; infinite if they are exact


class Usage:
    """What one species has done so far, in all its tanks."""

    def __init__(self) -> None:
        self.turns = 0
        self.code: set[CodeType] = set()  # what has been seen to run

    def note(self, frame: FrameType, event: str, _: object) -> None:
        self.code.add(frame.f_code)


class Tank:
    def __init__(self, species: type[Fish], rows: int, cols: int, wrap: bool, usage: Usage) -> None:
        inside = self._inside = Inhabitants(rows, cols, Setup(wrap, False, False, 0, 1, True))
        life = {name: each for name, each in settings_of(species).items() if each.is_life}
        inside.configure(species, {n: None if each.may_be_never else 0 for n, each in life.items()})
        self._traits, self._grid, self._usage = inside.admit(species), inside.grid, usage
        self._kinds = {WATER_MARK: WATER, ROCK_MARK: ROCK}
        for mark, other in ((TUNA_MARK, StillTuna), (SHARK_MARK, StillShark)):
            inside.admit(other)
            self._kinds[mark] = inside.table.kinds[other.__name__]
        marks = {kind: mark for mark, kind in self._kinds.items()}
        self._marks = "".join(marks.get(kind, OTHER_MARK) for kind in range(KINDS)).encode()
        self._kind, self._variables = inside.table.kinds[species.__name__], changeable_by(species)
        wiring = Wiring(inside.grid, inside.table, inside.setup)
        turns = turns_of(inside.grid, wrap, *np.indices((rows, cols)).reshape(2, -1))
        own = {"_turns": turns, "_tally": np.zeros(KINDS, np.int64)}
        self._fish = plain_object(wiring.runner(self._traits), wiring.values(self._traits) | own)
        self._arrays = [self._grid.arrays[name].reshape(-1).view(np.uint8).data for name in ARRAYS]
        self._empty, self._seeds = self._moment(0), count()

    def start(self, picture: Picture) -> Chances:
        self._restore(self._empty)
        grid, found = self._grid, fish_in(picture)
        assert found
        row, col, arrow = found
        grid.kinds[:] = [[self._kinds.get(mark, self._kind) for mark in line] for line in picture]
        grid.states[row, col] = ARROWS.index(arrow)
        memory = self._inside.table.starting_memory(self._traits) | {BIRTH: 0}
        placement.write_memory(grid, (np.array([row]), np.array([col])), self._traits, memory)
        return Chances({self._moment(row * grid.stride + col): 1.0})

    def after_turn(self, now: Chances, step: int, tries: int) -> dict[Picture, Chances]:
        """Exact if the dice have no more ways to fall than `tries`, or else from so many runs."""
        running.record = self._fish
        try:
            with self._inside.shared.installed(self._variables):  # noqa: SIM117
                with running_code_of([self._traits.species]):
                    self._note_code(next(iter(now.of)), step)
                    exact = self._every_way(now, step, tries)
                    found = exact or self._sampled(now, step, tries)
        except (Exception, SystemExit, Endless) as error:
            raise failure_of(self._fish, error) from error
        finally:
            running.record = None
        runs = now.runs if exact else min(now.runs, tries)
        pictures: dict[Picture, Chances] = defaultdict(lambda: Chances({}, runs))
        for moment, chance in found.items():
            pictures[self._picture_of(moment)].of[moment] = chance
        return dict(pictures)

    def given(self, seen: Chances) -> Chances:
        """Once its picture has been seen. With no memory to be unsure of, all is known again."""
        total = sum(seen.of.values())
        moments = {moment: chance / total for moment, chance in seen.of.items()}
        return Chances(moments, max(seen.runs * total, 1) if self._traits.memory else inf)

    def _note_code(self, moment: Moment, step: int) -> None:
        outer = sys.getprofile()
        sys.setprofile(self._usage.note)
        try:
            self._turn(moment, step)
        finally:
            sys.setprofile(outer)

    def _every_way(self, now: Chances, step: int, tries: int) -> dict[Moment, float] | None:
        forks, found = ExactForks(tries), defaultdict[Moment, float](float)
        stand_ins = {"_draw": forks.draw, "random": forks.random, "chance": forks.chance}
        vars(self._fish).update(stand_ins)
        waiting = list(now.of)
        try:
            with suppress(TooManyWays):
                for _ in range(tries):
                    after = self._turn(waiting[-1], step)
                    found[after] += now.of[waiting[-1]] * forks.chance_of_this_try()
                    if not forks.go_to_next():
                        waiting.pop()
                    if not waiting:
                        return found
        except (TypeError, ValueError, AttributeError):
            if not forks.has_given_number:  # or else it may only have needed a real number
                raise
        finally:
            for name in stand_ins:
                del vars(self._fish)[name]
        return None

    def _sampled(self, now: Chances, step: int, tries: int) -> dict[Moment, float]:
        starts = Random(step).choices(list(now.of), list(now.of.values()), k=tries)
        seen = Counter(self._turn(moment, step) for moment in starts)
        return {moment: times / tries for moment, times in seen.items()}

    def _turn(self, moment: Moment, step: int) -> Moment:
        self._restore(moment)
        self._inside.shared.put_back(self._variables, changed=True)  # they are not its memory
        self._usage.turns += 1
        row, col = divmod(moment.cell, self._grid.stride)
        first, dice = row * self._grid.cols + col, mixed(0, next(self._seeds))
        if step == 0:
            self._fish._start_lives(first, first + 1, dice, step)
        self._fish._take_turns(first, first + 1, dice, step)
        return self._moment(self._fish._cell)

    def _moment(self, cell: int) -> Moment:
        return Moment(cell, tuple(map(bytes, self._arrays)))

    def _restore(self, moment: Moment) -> None:
        array: Any
        for array, contents in zip(self._arrays, moment.contents, strict=True):
            array[:] = contents

    def _picture_of(self, moment: Moment) -> Picture:
        grid, (kinds, states, *_) = self._grid, moment.contents
        marks, starts = kinds.translate(self._marks).decode(), range(0, len(kinds), grid.stride)
        picture = tuple(marks[start : start + grid.cols] for start in starts[: grid.rows])
        if kinds[moment.cell] != self._kind:
            return picture
        arrow = ARROWS[memoryview(states).cast("I")[moment.cell] & DIRECTION_MASK]
        return with_mark(picture, *divmod(moment.cell, grid.stride), arrow)
