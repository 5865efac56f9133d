"""A cell near a fish as a small number, its code: 32 for a row south, and 1 for a column east.

Codes wrap around at CODES, so two can be added. The fish's own cell is 0.
"""

SIGHT = 12  # how many rows and columns away a fish can look, move and change things
SHORT_MOVE = 3  # how many a move in a fish's state can tell of
MARGIN = 16  # how many a code can tell of
CODES = (2 * MARGIN) ** 2
MIDDLE = MARGIN * 2 * MARGIN + MARGIN  # where code 0 lies, in a square of all offsets


def code_for(rows: int, cols: int) -> int:
    return (rows * 2 * MARGIN + cols) % CODES


def rows_of(code: int) -> int:
    """How far south an offset goes."""
    return ((code + MIDDLE) >> 5 & 31) - MARGIN


def cols_of(code: int) -> int:
    """How far east an offset goes."""
    return ((code + MIDDLE) & 31) - MARGIN


def move_for(rows: int, cols: int) -> int:
    """A move in six bits, as a fish's state has it. Staying put is 0."""
    return (rows & 7) << 3 | (cols & 7)


def rows_moved(move: int) -> int:
    return ((move >> 3) ^ 4) - 4


def cols_moved(move: int) -> int:
    return ((move & 7) ^ 4) - 4


def far_move_for(rows: int, cols: int) -> int:
    """A move of any length, as `Grid.far_moves` has it. Two can be added."""
    return rows * 2**16 + cols


def rows_moved_far(move: int) -> int:
    return move + 2**15 >> 16


def cols_moved_far(move: int) -> int:
    return move - (rows_moved_far(move) << 16)


# No short move has these numbers, so they say something else of a fish in this step.
BORN = move_for(4, 4)
FAR = move_for(4, 0)  # its move is in `far_moves`
JUMPING = move_for(4, 1)  # so is this one's, and it jumps when the step ends
PREPARED = move_for(4, 2)  # it has had its `before_step`, and not yet its turn

# Tables, since one look-up is faster than the arithmetic.
_OFFSETS = [(rows_of(code), cols_of(code)) for code in range(CODES)]
IN_SIGHT = bytes(max(map(abs, offset)) <= SIGHT for offset in _OFFSETS)
MOVES = bytes(move_for(*each) if max(map(abs, each)) <= SHORT_MOVE else FAR for each in _OFFSETS)
