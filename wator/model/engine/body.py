"""A fish's tie to the grid.

Fish are numbers in arrays, not objects. One object for each species stands in for every fish in
turn: it takes on that fish's state, runs `take_turn`, and writes the state back.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

from wator.model.direction import Direction
from wator.model.engine import grid
from wator.model.engine.dice import rolled
from wator.model.engine.grid import KINDS, ROCK, WATER, packed
from wator.model.engine.primitives import (
    Bytes,
    Floats,
    Longs,
    Offsets,
    Shorts,
    Words,
    code_of,
    location_at,
    refill,
    require,
    whole,
)
from wator.model.location import CODES, Location

LAST_CELL = KINDS  # where the tally, after the kinds, notes the cell that the last turn ended in
TAKEN = "a fish cannot move into a taken cell: test it first with self.ok_to_move(there)"


def is_on_roll(roll: Bytes, cell: int) -> bool:
    """Is the fish in this cell still waiting for its turn?"""
    return bool(roll[cell >> 3] >> (cell & 7) & 1)


def strike_off(roll: Bytes, cell: int) -> None:
    roll[cell >> 3] &= ~(1 << (cell & 7))


class Body(ABC):
    """Reads and writes the grid for a fish. Annotated names become fields of the compiled fish."""

    is_predator: ClassVar[bool] = False

    # Filled in for each species by `runner_of`.
    _checked: ClassVar[bool]  # the built-in species are tested, and run without the guards
    _state_mask: ClassVar[int]  # which bits of the state this species ever sets
    _newborn_flags: ClassVar[int]
    _slots: ClassVar[int]  # how many numbers it remembers

    # The ocean.
    _kinds: Bytes
    _states: Words
    _memory: Floats
    _memory_width: int
    _stride: int
    _row_tables: Offsets
    _tables: Bytes
    _offsets: Offsets
    _roll: Bytes
    _edible_kinds: int
    _first_predator: int
    _lineages: Longs
    _moves_only: bool

    # The species, on one thread.
    _kind: int
    _oldest: int
    _hungriest: int
    _newborn_memory: Floats
    _columns: Shorts
    _tally: Longs
    _growth: int
    _dice: int

    # The fish whose turn it is.
    direction: Direction
    age: int
    hunger: int
    _flags: int
    _alive: bool
    _location: Location
    _cell: int
    _origin: int
    _table: Offsets

    @abstractmethod
    def take_turn(self) -> None:
        """All that happens to one fish in one step."""

    def _take_turns(self, row: int, first: int, stop: int, dice: int) -> None:
        """Gives a turn to each fish of a row that is in `_columns[first:stop]`."""
        self._dice, self._growth = dice | 1, 0
        row_start = row * self._stride
        tables = self._tables[self._row_tables[row] :]
        index = first
        while index < stop:  # an instruction shorter than Numba's range
            col = self._columns[index]
            index += 1
            if not self._checked or is_on_roll(self._roll, row_start + col):
                self._begin_turn(row_start + col, self._offsets[tables[col] * CODES :])
                self.take_turn()
                self._end_turn()
        self._tally[self._kind] += self._growth
        self._tally[LAST_CELL] = self._cell

    def _begin_turn(self, cell: int, table: Offsets) -> None:
        refill(self)
        self._origin, self._cell, self._table = cell, cell, table
        self._location, self._alive = location_at(0), True
        state = self._states[cell] & self._state_mask
        self.direction = Direction(state & grid.DIRECTION_MASK)
        self._flags = state >> grid.FLAGS_SHIFT & grid.FLAGS_MASK
        self.hunger = state >> grid.HUNGER_SHIFT & grid.HUNGER_MASK
        self.age = state >> grid.AGE_SHIFT

    def _end_turn(self) -> None:
        move = code_of(self._location)
        self._states[self._cell] = packed(self.direction, move, self._flags, self.hunger, self.age)
        self._kinds[self._cell] = self._kind if self._alive else WATER
        self._growth -= not self._alive

    def _roll_dice(self) -> int:
        self._dice = rolled(self._dice)
        return self._dice

    def _cell_at(self, there: Location) -> int:
        return int(self._origin + self._table[code_of(there)])

    def _kind_at(self, there: Location) -> int:
        return int(self._kinds[self._cell_at(there)])

    def _swim(self, there: Location, breeding: bool, newborn_direction: Direction) -> None:
        """Goes to `there`, and leaves water or a newborn behind. Staying put is no special case."""
        old, new = self._cell, self._cell_at(there)
        if self._checked:
            kind = self._kinds[new]
            spared = self.is_predator and self._moves_only and kind != ROCK
            require((kind == WATER) | (new == old) | spared, TAKEN)
            new, there = (new, there) if kind == WATER else (old, self._location)
        for slot in range(self._slots):
            remembered = self._memory[old * self._memory_width + slot]
            self._memory[new * self._memory_width + slot] = remembered
        self._fill(old, breeding, newborn_direction)
        self._kinds[new] = self._kind
        self._cell, self._location = new, there

    def _fill(self, cell: int, with_newborn: bool, direction: Direction) -> None:
        """Puts a newborn in a cell, or else water."""
        if self._checked:
            require(0 <= whole(direction) <= grid.DIRECTION_MASK, "a newborn needs a Direction")
        self._kinds[cell] = self._kind if with_newborn else WATER
        self._states[cell] = packed(direction, 0, self._newborn_flags, 0, 0)
        self._growth += with_newborn
        for slot in range(self._slots if with_newborn else 0):
            self._memory[cell * self._memory_width + slot] = self._newborn_memory[slot]

    def _take(self, there: Location, wanted: bool) -> bool:
        """Takes the fish at `there` out of the ocean, if `wanted`. Was one taken?"""
        cell = self._cell_at(there)
        kind = self._kinds[cell]
        if self._checked:
            is_other_fish = WATER < kind < ROCK and cell != self._cell
            wanted = bool(wanted and is_other_fish and not self._moves_only)
            if wanted:  # a built-in needs none of this, as it always moves in next
                self._kinds[cell] = WATER
                strike_off(self._roll, cell)
        self._tally[kind] -= wanted
        return wanted
