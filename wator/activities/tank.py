"""Gives one fish a turn among others that hold still, and finds all that can come of it.

It runs as plain Python, on the grid itself: an `Ocean.step` for each try would be far too slow.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from math import inf
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from wator.activities.cases import Case
from wator.activities.pictures import (
    KIN,
    SHARK,
    TUNA,
    Cell,
    Picture,
    changed_cells,
    fish_in,
    is_kin,
    own_cells,
    parts_of,
    things_in,
    with_word,
    word_at,
    word_for,
)
from wator.engine.grid import (
    AGE_SHIFT,
    DIRECTION_MASK,
    HUNGER_MASK,
    HUNGER_SHIFT,
    KINDS,
    ROCK,
    WATER,
)
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.registry import holding_back
from wator.model.ocean.odds import Effort, Moment, Moments, Odds, jump_next, odds_after
from wator.model.ocean.state import OceanState
from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, WATER_MARK
from wator.model.ocean.wiring import Setup
from wator.model.species.traits import has_before_step, traits_of, uses_word
from wator.model.species.undecided import Dice

Chances = Odds[Moment]  # several moments can look alike, since memory does not show
Outcomes = Odds[Picture]

RGB = 2**24  # a color is stored with that in its low bits

with holding_back():  # under names of their own, since the fish under test may be called Tuna

    class StillTuna(Tuna):
        pass

    class StillShark(Shark):
        pass


STILL: dict[str, type[Fish]] = {TUNA: StillTuna, SHARK: StillShark}
LETTERS = {"StillTuna": TUNA, "StillShark": SHARK, "Tuna": TUNA, "Shark": SHARK}


class Turn(NamedTuple):
    step: int
    cell: Cell
    before: Picture
    is_first: bool = True  # in its step
    waiting: tuple[Cell, ...] = ()  # the kin whose turns in this step are still to come


def empty_ocean(rows: int, cols: int, wrap: bool) -> OceanState:
    return OceanState(rows, cols, Setup(wrap, False, False, 0, 1, True))


def picture_maker(
    ocean: OceanState, species: type[Fish], own_name: str
) -> Callable[[Moment], Picture]:
    """For an ocean that has admitted all its species."""
    words = np.full((KINDS, len(ARROWS)), WATER_MARK, object)
    words[ROCK] = ROCK_MARK
    for name, kind in ocean.table.kinds.items():
        shown = own_name if name == species.__name__ else LETTERS.get(name, name)
        words[kind] = [word_for(shown, arrow) for arrow in ARROWS]
    grid = ocean.grid

    def picture_of(moment: Moment) -> Picture:
        kinds = np.frombuffer(moment.kinds, np.uint8)
        directions = np.frombuffer(moment.states, np.uint32) & DIRECTION_MASK
        cells = words[kinds, directions].reshape(-1, grid.stride)[: grid.rows, : grid.cols]
        return tuple(map(tuple, cells.tolist()))

    return picture_of


class Swimmer:
    """One species, with its tanks and what it has done in them so far.

    With a `first_color` it starts in that, and the pictures show any other.
    """

    def __init__(
        self, species: type[Fish], others: Mapping[str, type[Fish]], first_color: Any = None
    ) -> None:
        self.species = species
        self.others = STILL | dict(others)
        self.first_color = first_color
        self.turns = 0
        self.code: set[CodeType] = set()  # what has been seen to run
        self.shared: set[str] = set()  # the variables that all its fish share, and one has changed
        self._tanks: dict[tuple[int, int, bool], Tank] = {}

    def tank_for(self, case: Case) -> "Tank":
        shape = len(case.picture), len(case.picture[0]), case.wrap
        if shape not in self._tanks:
            self._tanks[shape] = Tank(self, *shape)
        return self._tanks[shape]

    def note_code(self, frame: FrameType, event: str, _: object) -> None:
        self.code.add(frame.f_code)


class Tank:
    """All but the making of it happens inside `running`."""

    def __init__(self, swimmer: Swimmer, rows: int, cols: int, wrap: bool) -> None:
        species = swimmer.species
        ocean = empty_ocean(rows, cols, wrap)
        self._swimmer = swimmer
        self._grid = ocean.grid
        self._table = ocean.table
        self._shows_color = bool(swimmer.first_color) and "color" in traits_of(species).memory
        for each in (*swimmer.others.values(), species):
            ocean.admit(each)
        ocean.configure(species, {"color": swimmer.first_color} if self._shows_color else {})
        self._classes = swimmer.others | {KIN: species, "": species}
        self._has_memory = bool(self._traits_of(KIN).memory)
        self._reads_others = uses_word(species, "fish_at")
        self._jumps = uses_word(species, "jump")
        self._picture_of = picture_maker(ocean, species, KIN)
        self._turns = ocean.plain_turns()
        self._moments = Moments(ocean)
        with self.running():
            self._empty = self._moments.save(self._turns.shared())
        self._is_noting = False

    def _traits_of(self, name: str) -> Any:
        return self._table.traits[self._classes[name].__name__]

    def running(self) -> AbstractContextManager[None]:
        return self._turns.running(is_watched=True)

    def start(self, case: Case) -> Chances:
        self._moments.restore(self._empty)
        alike = defaultdict(list)
        for cell, word in things_in(case.picture):
            alike[word].append(cell)
        for word, found in alike.items():
            name, arrow, _ = parts_of(word)
            cells: Any = tuple(np.array(found).T)
            if name == ROCK_MARK:
                self._grid.kinds[cells] = ROCK
                continue
            life = (0, 0) if name else (case.age, case.hunger)
            self._moments.put_fish(self._traits_of(name), cells, ARROWS.index(arrow), *life)
        return Odds({self._moments.save(self._empty.shared): 1.0})

    def after_turn(self, now: Chances, turn: Turn, effort: Effort) -> dict[Picture, Chances]:
        self._is_noting = True
        found = odds_after(now, partial(self._try, turn), effort, _look, self._swimmer.turns)
        pictures: dict[Picture, Chances] = defaultdict(lambda: Odds(runs=found.runs))
        for (cell, moment), chance in found.items():
            chances = pictures[self._picture_after(turn, cell, moment)]
            chances[moment] = chances.get(moment, 0) + chance
        return dict(pictures)

    def given(self, seen: Mapping[Picture, Chances], picture: Picture) -> Chances:
        """Once one of some outcomes has come, and has been made to look like the picture."""
        moments: dict[Moment, float] = defaultdict(float)
        for outcome, chances in seen.items():
            for moment, chance in chances.items():
                moments[self._made_like(picture, outcome, moment)] += chance
        total = sum(moments.values())
        runs = next(iter(seen.values())).runs
        is_known = len(moments) == 1 or not self._has_memory
        shares = {moment: chance / total for moment, chance in moments.items()}
        return Odds(shares, inf if is_known else max(runs * total, 1))

    def _made_like(self, picture: Picture, outcome: Picture, moment: Moment) -> Moment:
        """They differ at most in headings, and in newborns that are taken out."""
        if picture == outcome:
            return moment
        kinds = bytearray(moment.kinds)
        states = np.frombuffer(moment.states, np.uint32).copy()
        for row, col in changed_cells(picture, outcome):
            index = row * self._grid.stride + col
            arrow = parts_of(picture[row][col])[1]
            if arrow:
                states[index] = int(states[index]) & ~DIRECTION_MASK | ARROWS.index(arrow)
            else:
                kinds[index] = WATER
        return moment._replace(kinds=bytes(kinds), states=states.tobytes())

    def life_at(self, now: Chances, cell: Cell) -> tuple[int, int]:
        """The age and hunger of a fish."""
        states = memoryview(next(iter(now)).states).cast("I")
        state = states[cell[0] * self._grid.stride + cell[1]]
        return state >> AGE_SHIFT, state >> HUNGER_SHIFT & HUNGER_MASK

    @contextmanager
    def replacing(
        self, now: Chances, cell: Cell, name: str, make: Callable[[Any], Any]
    ) -> Iterator[None]:
        """Meanwhile, the fish's method is what `make` gives for the fish."""
        self._moments.restore(next(iter(now)))
        fish = self._turns.fish_in(cell)
        vars(fish)[name] = make(fish)
        try:
            yield
        finally:
            del vars(fish)[name]

    def _try(self, turn: Turn, moment: Moment, dice: Dice) -> tuple[Cell, Moment]:
        swimmer = self._swimmer
        self._moments.restore(moment, dice)
        self._turns.put_shared(moment.shared)
        swimmer.turns += 1
        outer = sys.getprofile()
        if self._is_noting:  # in the first try alone, since it is slow
            self._is_noting = False
            sys.setprofile(swimmer.note_code)
        try:
            if turn.is_first:
                self._begin_step(turn, dice)
            end = self._turns.take_turn(turn.cell, turn.step, dice)
        finally:
            sys.setprofile(outer)
        if self._jumps:
            end = jump_next(self._grid, dice) or end
        shared = self._turns.shared()
        swimmer.shared.update(variable.label for variable, _ in shared)
        return end, self._moments.save(shared, dice)

    def _begin_step(self, turn: Turn, dice: Dice) -> None:
        """A fish that holds still needs no `__init__`, unless its memory can be read."""
        swimming = [turn.cell, *turn.waiting]
        if turn.step == 0:
            starting = swimming
            if self._reads_others:
                starting = [cell for cell, word in things_in(turn.before) if word != ROCK_MARK]
            for row, col in starting:
                species = self._table.traits_of(self._grid.kinds.item(row, col)).species
                if species.__init__ is not Fish.__init__:
                    cells = [row], [col]
                    with self._moments.keeping_life(cells):
                        self._turns.start_lives(cells, 0, dice)
        if turn.waiting and has_before_step(self._swimmer.species):
            for cell in swimming:
                self._turns.prepare_turn(cell, turn.step, dice)

    def _picture_after(self, turn: Turn, end: Cell, moment: Moment) -> Picture:
        picture = self._picture_of(moment)
        if self._shows_color:
            picture = self._with_colors(picture, moment)
        for cell in turn.waiting:  # what its before_step has done shows when its own turn comes
            if (
                cell != end
                and is_kin(word_at(picture, cell))
                and is_kin(word_at(turn.before, cell))
            ):
                picture = with_word(picture, cell, word_at(turn.before, cell))
        word = word_at(picture, end)
        return with_word(picture, end, word.removeprefix(KIN)) if is_kin(word) else picture

    def _with_colors(self, picture: Picture, moment: Moment) -> Picture:
        self._moments.restore(moment)
        first = int(self._traits_of(KIN).memory["color"].encode(self._swimmer.first_color)) % RGB
        for cell in own_cells(picture):
            color = int(self._grid.memory[(*cell, 0)]) % RGB
            if color != first:
                name, arrow, _ = parts_of(word_at(picture, cell))
                picture = with_word(picture, cell, word_for(name, arrow, f"#{color:06x}"))
        return picture


def first_turn(case: Case) -> Turn:
    cell = fish_in(case.picture)
    assert cell
    return Turn(0, cell, case.picture)


def outcomes_of(pictures: Mapping[Picture, Chances]) -> Outcomes:
    sums = {picture: sum(chances.values()) for picture, chances in pictures.items()}
    return Odds(sums, next(iter(pictures.values())).runs)


def _look(result: tuple[Cell, Moment]) -> object:
    return result[1].look()
