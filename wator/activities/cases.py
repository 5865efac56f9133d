"""The test plan: small tanks with one fish under test, and how a tank can be made smaller."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, WATER_MARK

# A row of letters for each row of cells. An arrow is the fish under test.
Picture = tuple[str, ...]
Cell = tuple[int, int]

TUNA_MARK = "T"
SHARK_MARK = "S"
OTHER_MARK = "?"
THINGS = ROCK_MARK + TUNA_MARK + SHARK_MARK
ROWS, COLS = 7, 8  # not a square, so that mixing up rows and columns shows
MIDDLE = 3, 3
STEPS = 5
MANY_STEPS = 30
CROWDS = 60


class Case(NamedTuple):
    name: str
    picture: Picture
    wrap: bool = False
    steps: int = STEPS
    is_thorough: bool = False  # whether its first step is worth thousands of tries


def plan() -> Iterator[Case]:
    """The plainest cases come first. It is the same every time."""
    row, col = MIDDLE
    corners = list(product((0, ROWS - 1), (0, COLS - 1)))
    around = list(product(range(row - 1, row + 2), range(col - 1, col + 2)))
    yield Case("in open water", _drawn(MIDDLE, ">"), is_thorough=True)
    yield Case("at a wall", _drawn((0, col), "^"), is_thorough=True)
    yield Case("surrounded", _drawn(MIDDLE, ">", dict.fromkeys(around, "T")), is_thorough=True)
    for arrow in ARROWS:
        yield Case("in open water", _drawn(MIDDLE, arrow), wrap=True, steps=MANY_STEPS)
        for cell in corners:
            yield Case("in a corner", _drawn(cell, arrow))
            yield Case("across the seam", _drawn(cell, arrow), wrap=True, steps=2)
        for cell in ((0, col), (ROWS - 1, col), (row, 0), (row, COLS - 1)):
            yield Case("along an edge", _drawn(cell, arrow))
        for mark in THINGS:
            yield Case("surrounded", _drawn(MIDDLE, arrow, dict.fromkeys(around, mark)), steps=2)
    for cell, mark in product(product(range(row - 2, row + 3), range(col - 2, col + 3)), THINGS):
        yield Case("near one obstacle", _drawn(MIDDLE, ">", {cell: mark}), steps=1)
    dice = Random(0)
    cells = list(product(range(ROWS), range(COLS)))
    for number in range(CROWDS):
        share = dice.uniform(0.1, 0.6)
        crowd = {cell: dice.choice(THINGS) for cell in cells if dice.random() < share}
        picture = _drawn(dice.choice(cells), ARROWS[number % 4], crowd)
        yield Case("in a crowd", picture, wrap=number % 3 == 0)


def _drawn(cell: Cell, arrow: str, others: dict[Cell, str] | None = None) -> Picture:
    marks = (others or {}) | {cell: arrow}
    return tuple(
        "".join(marks.get((row, col), WATER_MARK) for col in range(COLS)) for row in range(ROWS)
    )


def fish_in(picture: Picture) -> tuple[int, int, str] | None:
    """Its row, column and arrow, unless it is gone."""
    for row, marks in enumerate(picture):
        for col, mark in enumerate(marks):
            if mark in ARROWS:
                return row, col, mark
    return None


def with_mark(picture: Picture, row: int, col: int, mark: str) -> Picture:
    line = picture[row]
    return (*picture[:row], line[:col] + mark + line[col + 1 :], *picture[row + 1 :])


def simpler(case: Case) -> Iterator[Case]:
    """Cases that are a little simpler. Rock is simpler than a fish: it stays put in any ocean."""
    picture = case.picture
    if case.wrap:
        yield case._replace(wrap=False)
    else:  # a smaller torus would bring cells together that no lesson speaks of
        left = tuple(row[1:] for row in picture)
        right = tuple(row[:-1] for row in picture)
        for cropped in (picture[1:], picture[:-1], left, right):
            if fish_in(cropped):
                yield case._replace(picture=cropped)
    for replacement, replaced in ((WATER_MARK, THINGS), (ROCK_MARK, TUNA_MARK + SHARK_MARK)):
        for row, col in product(range(len(picture)), range(len(picture[0]))):
            if picture[row][col] in replaced:
                yield case._replace(picture=with_mark(picture, row, col, replacement))
