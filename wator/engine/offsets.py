"""A cell near a fish as a small number, its code: five bits each for the rows and the columns."""

SIGHT = 12  # how many rows and columns away a fish can look
REACH = 3  # and how many it can move, or change things
MARGIN = 16  # how many a code can tell of
CODES = (2 * MARGIN) ** 2


def code_for(rows: int, cols: int) -> int:
    return (rows + MARGIN) * 2 * MARGIN + cols + MARGIN


def rows_of(code: int) -> int:
    """How far south an offset goes."""
    return (code >> 5) - MARGIN


def cols_of(code: int) -> int:
    """How far east an offset goes."""
    return (code & 31) - MARGIN


def move_for(rows: int, cols: int) -> int:
    """A move in six bits, as a fish's state has it. Staying put is 0."""
    return (rows & 7) << 3 | cols & 7


def rows_moved(move: int) -> int:
    return (move >> 3 ^ 4) - 4


def cols_moved(move: int) -> int:
    return (move & 7 ^ 4) - 4


HOME = code_for(0, 0)
TOO_FAR = 64

# Tables, since one look-up is faster than the arithmetic.
_OFFSETS = [(rows_of(code), cols_of(code)) for code in range(CODES)]
IN_SIGHT = bytes(max(map(abs, offset)) <= SIGHT for offset in _OFFSETS)
MOVES = bytes(move_for(*each) if max(map(abs, each)) <= REACH else TOO_FAR for each in _OFFSETS)
