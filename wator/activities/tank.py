"""Gives one fish a turn among others that hold still, and finds all that can come of it.

It runs as plain Python, on the grid itself: an `Ocean.step` for each try would be far too slow.
"""

import sys
from collections import defaultdict
from functools import partial
from math import inf
from types import CodeType, FrameType

import numpy as np

from wator.activities.cases import OTHER_MARK, SHARK_MARK, TUNA_MARK, Picture, fish_in, with_mark
from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.registry import holding_back
from wator.model.ocean.odds import Effort, Moment, Moments, Odds, odds_after
from wator.model.ocean.placement import Cell
from wator.model.ocean.state import OceanState
from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, WATER_MARK
from wator.model.ocean.wiring import Setup
from wator.model.species import settings_of
from wator.model.species.undecided import Dice

State = tuple[Cell, Moment]  # with the cell of the fish under test
Chances = Odds[State]  # several states can look alike, since memory does not show

with holding_back():  # under names of their own, since the fish under test may be called Tuna

    class StillTuna(Tuna):
        pass

    class StillShark(Shark):
        pass


class Usage:
    """What one species has done so far, in all its tanks."""

    def __init__(self) -> None:
        self.turns = 0
        self.code: set[CodeType] = set()  # what has been seen to run

    def note(self, frame: FrameType, event: str, _: object) -> None:
        self.code.add(frame.f_code)


class Tank:
    def __init__(self, species: type[Fish], rows: int, cols: int, wrap: bool, usage: Usage) -> None:
        inside = self._inside = OceanState(rows, cols, Setup(wrap, False, False, 0, 1, True))
        life = {name: each for name, each in settings_of(species).items() if each.is_life}
        inside.configure(species, {n: None if each.may_be_never else 0 for n, each in life.items()})
        self._traits = inside.admit(species)
        self._grid = inside.grid
        self._usage = usage
        self._kinds = {WATER_MARK: WATER, ROCK_MARK: ROCK}
        for mark, other in ((TUNA_MARK, StillTuna), (SHARK_MARK, StillShark)):
            inside.admit(other)
            self._kinds[mark] = inside.table.kinds[other.__name__]
        marks = {kind: mark for mark, kind in self._kinds.items()}
        self._marks = "".join(marks.get(kind, OTHER_MARK) for kind in range(KINDS)).encode()
        self._kind = inside.table.kinds[species.__name__]
        self._turns = inside.plain_turns()
        self._moments = Moments(inside)
        with self._turns.running():
            self._empty = self._moments.save(self._turns.shared())
        self._is_noting = False

    def start(self, picture: Picture) -> Chances:
        self._moments.restore(self._empty)
        found = fish_in(picture)
        assert found
        row, col, arrow = found
        self._grid.kinds[:] = [[self._kinds.get(mark, WATER) for mark in line] for line in picture]
        cells = np.array([row]), np.array([col])
        self._moments.put_fish(self._traits, cells, ARROWS.index(arrow))
        return Odds({((row, col), self._moments.save(self._empty.shared)): 1.0})

    def after_turn(self, now: Chances, step: int, effort: Effort) -> dict[Picture, Chances]:
        self._is_noting = True
        with self._turns.running(is_watched=True):
            found = odds_after(now, partial(self._turn, step), effort, _look, self._usage.turns)
        pictures: dict[Picture, Chances] = defaultdict(lambda: Odds(runs=found.runs))
        for state, chance in found.items():
            pictures[self._picture_of(*state)][state] = chance
        return dict(pictures)

    def given(self, seen: Chances) -> Chances:
        """Once its picture has been seen. With no memory to be unsure of, all is known again."""
        total = sum(seen.values())
        states = {state: chance / total for state, chance in seen.items()}
        return Odds(states, max(seen.runs * total, 1) if self._traits.memory else inf)

    def _turn(self, step: int, state: State, dice: Dice) -> State:
        cell, moment = state
        self._moments.restore(moment, dice)
        self._turns.put_shared(moment.shared)  # always as at first: that is not the fish's memory
        self._usage.turns += 1
        outer = sys.getprofile()
        if self._is_noting:  # in the first try alone, since it is slow
            self._is_noting = False
            sys.setprofile(self._usage.note)
        try:
            if step == 0:
                self._turns.start_lives(([cell[0]], [cell[1]]), step, dice)
            end = self._turns.take_turn(cell, step, dice)
        finally:
            sys.setprofile(outer)
        return end, self._moments.save(moment.shared, dice)

    def _picture_of(self, cell: Cell, moment: Moment) -> Picture:
        grid = self._grid
        marks = moment.kinds.translate(self._marks).decode()
        starts = range(0, grid.rows * grid.stride, grid.stride)
        picture = tuple(marks[start : start + grid.cols] for start in starts)
        index = cell[0] * grid.stride + cell[1]
        if moment.kinds[index] != self._kind:
            return picture
        arrow = ARROWS[memoryview(moment.states).cast("I")[index] & DIRECTION_MASK]
        return with_mark(picture, *cell, arrow)


def _look(state: State) -> object:
    return state[1].look()
