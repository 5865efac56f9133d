"""A cell near a fish as a small number, its code: 32 for a row south, and 1 for a column east.

Codes wrap around at CODES, so two can be added. The fish's own cell is 0.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import product

SIGHT = 12  # how many rows and columns away a fish can look, move and change things
STEPS_IN_SIGHT = range(-SIGHT, SIGHT + 1)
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


def rings_of(rows: Iterable[int], cols: Iterable[int]) -> tuple[list[int], list[int]]:
    """The codes of these offsets but 0, the nearest first; and how many are within each ring."""
    every = sorted((abs(r) + abs(c), code_for(r, c)) for r, c in product(rows, cols))
    near = [(distance, code) for distance, code in every if 0 < distance <= SIGHT]
    distances = [distance for distance, _ in near]
    return [code for _, code in near], [bisect_right(distances, n) for n in range(SIGHT + 1)]


RINGS, RING_ENDS = rings_of(STEPS_IN_SIGHT, STEPS_IN_SIGHT)
