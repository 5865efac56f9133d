"""The words for where: the cells around a fish, and the ways to them."""

from collections.abc import Iterable, Set
from functools import cache
from operator import index
from typing import Any, TypeVar

from wator.engine.offsets import CODES, IN_SIGHT, REACH, SIGHT, code_for, cols_of, rows_of
from wator.engine.primitives import quick_for
from wator.model.direction import DIRECTIONS, Direction
from wator.model.fish.body import Body
from wator.model.location import CODE_STEPS, HEADINGS, LOCATIONS, START, Location, heading

Item = TypeVar("Item")

OUT_OF_SIGHT = f"a fish sees at most {SIGHT} rows and columns from where its turn began"


class Places(Body):
    """None of these leads further than SIGHT."""

    @property
    def location(self) -> Location:
        """The fish's own cell."""
        return self._location

    @location.setter
    def location(self, there: Location) -> None:
        raise ValueError("a fish cannot set its location: use self.move(there)")

    @property
    def row(self) -> int:
        """Its row in the ocean, from 0 at the top."""
        return self._cell // self._stride

    @property
    def col(self) -> int:
        """Its column in the ocean, from 0 at the left."""
        return self._cell % self._stride

    def beyond(self, there: Location, direction: Direction) -> Location:
        """The cell next to `there`, in a direction."""
        return in_sight(there._code + CODE_STEPS[as_direction(direction)])

    def neighbor(self, direction: Direction, distance: int = 1) -> Location:
        """The cell so far away in a direction."""
        if whole(distance) < 0:
            raise ValueError("a distance cannot be negative")
        if distance > SIGHT + REACH:
            raise ValueError(OUT_OF_SIGHT)
        step = CODE_STEPS[as_direction(direction)] * whole(distance)
        if self._location is START and distance <= SIGHT:
            return LOCATIONS[step % CODES]
        return self.offset(rows_of(step), cols_of(step))

    def offset(self, south: int, east: int) -> Location:
        """The cell so many rows south and columns east. Negative is north and west."""
        here = self._location._code
        rows, cols = rows_of(here) + whole(south), cols_of(here) + whole(east)
        if not (-SIGHT <= rows <= SIGHT and -SIGHT <= cols <= SIGHT):
            raise ValueError(OUT_OF_SIGHT)
        return LOCATIONS[code_for(rows, cols)]

    def ahead(self, distance: int = 1) -> Location:
        """The cell in front of it; `ahead(2)` is two away."""
        return self.neighbor(self._direction, distance)

    def behind(self, distance: int = 1) -> Location:
        """The cell behind it."""
        return self.neighbor(self._direction.reverse(), distance)

    def left(self, distance: int = 1) -> Location:
        """The cell on its left."""
        return self.neighbor(self._direction.left(), distance)

    def right(self, distance: int = 1) -> Location:
        """The cell on its right."""
        return self.neighbor(self._direction.right(), distance)

    def ahead_left(self) -> Location:
        """The diagonal cell, ahead and to the left."""
        return self.beyond(self.ahead(), self._direction.left())

    def ahead_right(self) -> Location:
        """The diagonal cell, ahead and to the right."""
        return self.beyond(self.ahead(), self._direction.right())

    def neighbors_of(self, there: Location) -> list[Location]:
        """The four cells around `there`: north, east, south, west."""
        return [*_around(there._code)]

    def neighbors(self) -> list[Location]:
        """The four cells around it: north, east, south, west."""
        return [*_around(self._location._code)]

    @quick_for(START)
    def direction_to(self, there: Location) -> Direction:
        """The way to `there`; a diagonal rounds clockwise. Its own cell gives its own heading."""
        start, end = self._location._code, there._code
        if self._location is START:
            return self._direction if there is START else DIRECTIONS[HEADINGS[end]]
        return heading(
            rows_of(end) - rows_of(start), cols_of(end) - cols_of(start), self._direction
        )

    def distance_to(self, there: Location) -> int:
        """Rows plus columns from here to `there`."""
        start, end = self._location._code, there._code
        return abs(rows_of(end) - rows_of(start)) + abs(cols_of(end) - cols_of(start))


def whole(number: int) -> int:
    try:
        return index(number)
    except TypeError:
        hint = "// divides without decimals"
        raise TypeError(f"expected a whole number but got {number!r} ({hint})") from None


def listed(items: Iterable[Item]) -> list[Item]:
    """A copy of what a student has passed. Machine code then has one list, whatever made it."""
    if not isinstance(items, Iterable):
        hint = "is a `return` missing?" if items is None else "put it in [brackets]"
        raise TypeError(f"expected a list but got {items!r}: {hint}")
    # The order of a set of strings differs from one process to the next.
    return sorted(items, key=repr) if isinstance(items, Set) else list(items)


def as_direction(value: Any) -> Direction:
    if type(value) is Direction:
        return value
    if value not in (0, 1, 2, 3):
        raise ValueError(f"expected a Direction, such as Direction.NORTH, not {value!r:.40}")
    return Direction(int(value))


def in_sight(code: int) -> Location:
    if not IN_SIGHT[code % CODES]:
        raise ValueError(OUT_OF_SIGHT)
    return LOCATIONS[code % CODES]


@cache
def _around(code: int) -> tuple[Location, ...]:
    north, east, south, west = CODE_STEPS
    return (
        in_sight(code + north),
        in_sight(code + east),
        in_sight(code + south),
        in_sight(code + west),
    )
