"""The words that a fish's rule is written in: where, what is there, turning, and luck."""

from collections.abc import Iterable
from typing import TypeVar

from wator.model.direction import Direction
from wator.model.engine.body import Body
from wator.model.engine.dice import below, fraction
from wator.model.engine.grid import DIRECTION_MASK, ROCK, WATER
from wator.model.engine.primitives import (
    code_of,
    is_below,
    item_or,
    key_of,
    listed,
    location_at,
    require,
    whole,
)
from wator.model.location import (
    CODES,
    HEADING,
    NEXT_CODE,
    REACH,
    TOO_FAR,
    Location,
    code_for,
    cols_of,
    heading,
    rows_of,
)

Item = TypeVar("Item")

OUT_OF_REACH = f"a fish sees and moves at most {REACH} cells from where its turn began"
MAX_SIDES = 2**31


class Vocabulary(Body):
    """All that a fish can sense and do. It is local, so no rule can break the ocean."""

    # Where.

    @property
    def location(self) -> Location:
        """The fish's own cell."""
        return self._location

    @location.setter
    def location(self, there: Location) -> None:
        raise ValueError("a fish cannot set its location: use self.move(there)")

    @property
    def row(self) -> int:
        return self._cell // self._stride

    @property
    def col(self) -> int:
        return self._cell % self._stride

    def beyond(self, there: Location, direction: Direction) -> Location:
        """The cell next to `there`, in a direction."""
        if self._checked:
            require(0 <= direction <= DIRECTION_MASK, "expected a Direction")
        code = NEXT_CODE[code_of(there) * 4 + whole(direction)]
        if self._checked:
            require(code != TOO_FAR, OUT_OF_REACH)
        return location_at(code)

    def neighbor(self, direction: Direction, distance: int = 1) -> Location:
        """The cell so far away in a direction."""
        require(whole(distance) >= 0, "a distance cannot be negative")
        there = self._location
        for _ in range(distance):
            there = self.beyond(there, direction)
        return there

    def offset(self, south: int, east: int) -> Location:
        """The cell so many rows south and columns east. Negative is north and west."""
        here = code_of(self._location)
        rows, cols = rows_of(here) + whole(south), cols_of(here) + whole(east)
        require(abs(rows) <= REACH and abs(cols) <= REACH, OUT_OF_REACH)
        return location_at(code_for(rows, cols))

    def ahead(self, distance: int = 1) -> Location:
        return self.neighbor(self.direction, distance)

    def behind(self, distance: int = 1) -> Location:
        return self.neighbor(self.direction.reverse(), distance)

    def left(self, distance: int = 1) -> Location:
        return self.neighbor(self.direction.left(), distance)

    def right(self, distance: int = 1) -> Location:
        return self.neighbor(self.direction.right(), distance)

    def ahead_left(self) -> Location:
        return self.beyond(self.ahead(), self.direction.left())

    def ahead_right(self) -> Location:
        return self.beyond(self.ahead(), self.direction.right())

    def neighbors_of(self, there: Location) -> list[Location]:
        """The four cells around `there`: north, east, south, west."""
        return [self.beyond(there, direction) for direction in Direction]

    def neighbors(self) -> list[Location]:
        return self.neighbors_of(self._location)

    def empty_neighbors(self) -> list[Location]:
        return [there for there in self.neighbors() if self.is_empty(there)]

    def prey_neighbors(self) -> list[Location]:
        return [there for there in self.neighbors() if self.is_prey(there)]

    def direction_to(self, there: Location) -> Direction:
        """The way to `there`; a diagonal rounds clockwise. Its own cell gives its own heading."""
        start, end = code_of(self._location), code_of(there)
        if start:
            rows, cols = rows_of(end) - rows_of(start), cols_of(end) - cols_of(start)
            return heading(rows, cols, self.direction)
        return Direction(HEADING[self.direction * CODES + end])

    def distance_to(self, there: Location) -> int:
        """Rows plus columns from here to `there`."""
        start, end = code_of(self._location), code_of(there)
        return abs(rows_of(end) - rows_of(start)) + abs(cols_of(end) - cols_of(start))

    # What is there.

    def is_empty(self, there: Location) -> bool:
        """Open water? A fish's own cell never is."""
        return self._kind_at(there) == WATER

    def is_elsewhere(self, there: Location) -> bool:
        """Another cell than its own? On a tiny torus, a location can lead back to the fish."""
        return self._cell_at(there) != self._cell if self._checked else there != self._location

    def is_rock(self, there: Location) -> bool:
        """A rock, or beyond a wall?"""
        return self._kind_at(there) == ROCK

    def is_fish(self, there: Location) -> bool:
        return WATER < self._kind_at(there) < ROCK

    def is_prey(self, there: Location) -> bool:
        """A fish that a shark can eat? With "moves only" there is none."""
        return is_below(self._kind_at(there) - 1, self._edible_kinds)

    def is_shark(self, there: Location) -> bool:
        """A fish of the Shark branch?"""
        return self._first_predator <= self._kind_at(there) < ROCK

    def is_kin(self, there: Location) -> bool:
        """A fish of this very species?"""
        return self._kind_at(there) == self._kind

    def holds(self, there: Location, species: type) -> bool:
        """A fish of `species`, or of a subclass?"""
        index = self._lineages[self._kind_at(there)]
        while self._lineages[index] and self._lineages[index] != key_of(species):
            index += 1
        return bool(self._lineages[index])

    def direction_of(self, there: Location) -> Direction:
        """The way that the fish at `there` faces."""
        require(self.is_fish(there), "there is no fish there: test with self.is_fish(there) first")
        cell = self._cell_at(there)
        faced = Direction(self._states[cell] & DIRECTION_MASK)
        return self.direction if cell == self._cell else faced

    # Turning, breeding and dying.

    def turn_left(self) -> None:
        self.direction = self.direction.left()

    def turn_right(self) -> None:
        self.direction = self.direction.right()

    def reverse(self) -> None:
        self.direction = self.direction.reverse()

    def maybe_turn(self, left: float, right: float) -> None:
        """Turns left with one chance, or right with the other, or keeps its heading."""
        luck = self.random()
        if luck < left:
            self.turn_left()
        elif luck < left + right:
            self.turn_right()

    def spawn(self, there: Location, direction: Direction) -> None:
        """Puts a newborn in an empty cell."""
        require(self._kind_at(there) == WATER, "a newborn needs a cell that is_empty")
        if not self._moves_only:
            self._fill(self._cell_at(there), True, direction)

    def die(self) -> None:
        """Leaves the ocean at the end of this turn."""
        self._alive = self._checked and self._moves_only  # a built-in has no cause to die then

    # Luck. All of it comes from the ocean's seed, so every run can be replayed.

    def random(self) -> float:
        """A number from 0 up to 1."""
        return fraction(self._roll_dice())

    def chance(self, probability: float) -> bool:
        """True with this probability, from 0 to 1."""
        return self.random() < probability

    def random_int(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        require(
            0 <= whole(high) - whole(low) < MAX_SIDES, "random_int(low, high) needs low <= high"
        )
        return low + below(self._roll_dice(), high - low + 1)

    def random_direction(self) -> Direction:
        return Direction(below(self._roll_dice(), 4))

    def choose(self, choices: Iterable[Item]) -> Item:
        """One of the choices, evenly."""
        choices = listed(self, choices)
        require(len(choices) > 0, "there is nothing to choose: test the list, or use choose_or")
        return choices[below(self._roll_dice(), len(choices))]

    def choose_or(self, choices: Iterable[Item], otherwise: Item) -> Item:
        """One of the choices, evenly, or `otherwise` if there is none."""
        choices = listed(self, choices)
        return item_or(choices, below(self._roll_dice(), len(choices)), otherwise)
