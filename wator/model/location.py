"""A cell near a fish, as the fish sees it: an offset from where its turn began."""

from wator.model.direction import Direction

REACH = 3
CODES = 64  # three bits for the rows and three for the columns
TOO_FAR = CODES
STEPS = {
    Direction.NORTH: (-1, 0),
    Direction.EAST: (0, 1),
    Direction.SOUTH: (1, 0),
    Direction.WEST: (0, -1),
}


def code_for(rows: int, cols: int) -> int:
    """The small number that stands for an offset. No offset is 0."""
    return (rows & 7) << 3 | cols & 7


def rows_of(code: int) -> int:
    """How far south an offset goes."""
    return (code >> 3 ^ 4) - 4


def cols_of(code: int) -> int:
    """How far east an offset goes."""
    return (code & 7 ^ 4) - 4


class Location:
    """Fish get locations from `self.ahead()` and its kin, and may compare them with ==."""

    __slots__ = ("_code",)

    def __init__(self, code: int) -> None:
        self._code = code

    def __hash__(self) -> int:
        return self._code  # so that a set of locations has the same order in every run

    def __repr__(self) -> str:
        return f"Location(south={rows_of(self._code)}, east={cols_of(self._code)})"


LOCATIONS = tuple(Location(code) for code in range(CODES))


def _next_code(code: int, direction: Direction) -> int:
    rows, cols = rows_of(code) + STEPS[direction][0], cols_of(code) + STEPS[direction][1]
    return code_for(rows, cols) if max(abs(rows), abs(cols)) <= REACH else TOO_FAR


def heading(rows: int, cols: int, standing: Direction) -> Direction:
    """The nearest of the four directions. An exact diagonal rounds clockwise."""
    if rows == cols == 0:
        return standing
    if abs(rows) > abs(cols) or rows == cols:
        return Direction.SOUTH if rows > 0 else Direction.NORTH
    return Direction.EAST if cols > 0 else Direction.WEST


# Tables, since one look-up is faster than the arithmetic.
NEXT_CODE = bytes(_next_code(code, way) for code in range(CODES) for way in Direction)
HEADING = bytes(
    heading(rows_of(code), cols_of(code), way) for way in Direction for code in range(CODES)
)
