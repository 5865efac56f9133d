"""A cell near a fish, as the fish sees it: an offset from where its turn began."""

from typing import Any

from wator.engine.offsets import CODES, MARGIN, code_for, cols_of, rows_of
from wator.engine.primitives import Numbered, Numbering, current_record
from wator.model.fish.direction import Direction


class Location(Numbered):
    """Fish get locations from `self.ahead()` and its kin, and may compare them with ==."""

    __slots__ = ()

    def __init__(self, *_: object) -> None:
        raise TypeError("get a location from the fish, as in self.ahead() or self.offset(1, 2)")

    def __hash__(self) -> int:
        return self._code  # so that a set of locations has the same order in every run

    def __repr__(self) -> str:
        if current_record() is None:
            return f"<{rows_of(self._code)} south and {cols_of(self._code)} east of a fish>"
        return f"({self.row}, {self.col})"

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return location_at, (self._code,)

    @property
    def row(self) -> int:
        """Its row in the ocean. Beyond a wall, that may be -1."""
        fish = acting_fish()
        row: int = fish._home // fish._stride + rows_of(self._code)
        return row % fish._rows if fish._wrap else row

    @property
    def col(self) -> int:
        """Its column in the ocean. Beyond a wall, that may be -1."""
        fish = acting_fish()
        col: int = fish._home % fish._stride + cols_of(self._code)
        return col % fish._cols if fish._wrap else col


def acting_fish() -> Any:
    """The fish whose turn it is."""
    if (fish := current_record()) is None:
        raise ValueError("this works only during a fish's turn")
    return fish


def _new_location(code: int) -> Location:
    location = object.__new__(Location)
    location._code = code
    return location


LOCATIONS = Numbering(map(_new_location, range(CODES)))
START = LOCATIONS[0]
NOWHERE = LOCATIONS[code_for(MARGIN, MARGIN)]  # out of sight, so no fish can name it


def location_at(code: int) -> Location:
    return LOCATIONS[code]


def not_a_location(there: object) -> TypeError:
    """For something that turned out to have no `_code`."""
    if isinstance(there, list):
        return TypeError(
            "expected a location but got a list: go through it with `for`,"
            " or pick one, as in self.choose(cells)"
        )
    if there is None:
        hint = "is a `return` missing, or was nothing found?"
    elif callable(there):
        hint = "are its parentheses missing?"
    elif isinstance(there, Direction):
        hint = f"for the cell that way, write self.neighbor({there!r})"
    elif isinstance(there, str):
        hint = "a cell is written without quotes, as in self.move(there) or self.move(self.ahead())"
    else:
        hint = "use self.ahead(), self.neighbor(...) or self.offset(...)"
    return TypeError(f"expected a location but got {getattr(there, '__name__', there)!r}: {hint}")


def heading(rows: int, cols: int, standing: Direction) -> Direction:
    """The nearest of the four directions. An exact diagonal rounds clockwise."""
    if rows == cols == 0:
        return standing
    if abs(rows) > abs(cols) or rows == cols:
        return Direction.SOUTH if rows > 0 else Direction.NORTH
    return Direction.EAST if cols > 0 else Direction.WEST


# Tables, since one look-up is faster than the arithmetic.
CODE_STEPS = tuple(code_for(*step) for step in ((-1, 0), (0, 1), (1, 0), (0, -1)))
HEADINGS = bytes(heading(rows_of(code), cols_of(code), Direction.NORTH) for code in range(CODES))
