"""The four ways that a fish can face."""

from enum import IntEnum

from wator.engine.primitives import Numbering


class Direction(IntEnum):
    """A compass heading, numbered clockwise from north."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    def __bool__(self) -> bool:
        return True  # north too, though its number is 0

    def __repr__(self) -> str:
        return f"Direction.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __format__(self, style: str) -> str:
        return format(int(self) if style[-1:].isalpha() and style[-1] != "s" else self.name, style)

    def left(self) -> "Direction":
        """A quarter turn counterclockwise."""
        return DIRECTIONS[(self + 3) & 3]

    def right(self) -> "Direction":
        """A quarter turn clockwise."""
        return DIRECTIONS[(self + 1) & 3]

    def reverse(self) -> "Direction":
        """The opposite way."""
        return DIRECTIONS[(self + 2) & 3]


DIRECTIONS: tuple[Direction, ...] = Numbering(Direction)  # quicker than Direction(number)
