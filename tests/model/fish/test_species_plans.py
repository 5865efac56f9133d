"""The test plan of every species: open water, corners, edges, surrounded, and across the seam.

Each plan is drawn for a fish that faces north, and is checked in all four rotations.
"""

from collections import Counter
from inspect import cleandoc

import numpy as np
import pytest

import wator
from wator.model.species import all_species, is_built_in
from wator.testing import check_chances, check_contract, check_step, outcomes

ARROWS = "^>v<"
SPECIES = [species for species in all_species() if is_built_in(species)]


def rotated(picture):
    """A quarter turn clockwise."""
    rows = [row.split() for row in picture.split("|")]
    turned = "|".join(" ".join(row) for row in zip(*reversed(rows), strict=True))
    return turned.translate(str.maketrans(ARROWS, ARROWS[1:] + ARROWS[0]))


def split_marks(marks):
    """`. ^ | <> .` stands for three pictures, each with one arrow."""
    rows = [row.split() for row in marks.split("|")]
    for r, row in enumerate(rows):
        for c, word in enumerate(row):
            for arrow in (mark for mark in word if mark in ARROWS):
                cells = [["#" if w == "#" else "." for w in line] for line in rows]
                cells[r][c] = arrow
                yield "|".join(" ".join(line) for line in cells)


def named(picture):
    return picture.translate({ord(arrow): f"F{arrow}" for arrow in ARROWS})


def check_plan(name, before, marks, **options):
    pictures = [before, *split_marks(marks)]
    for _ in ARROWS:
        legend = {"F": getattr(wator, name)}
        check_step(*map(named, pictures), legend=legend, **options)
        pictures = [rotated(picture) for picture in pictures]


BLIND = "Tuna Shark"
DEWDNEY = "DewdneyTuna DewdneyShark"
FORWARD = "ForwardFish ReversingForwardFish"

# Each situation, and for each species every cell and heading that it may have after one step.
PLANS = {
    "open water": (
        ". . . . . | . . . . . | . . ^ . . | . . . . . | . . . . .",
        {
            f"{BLIND} {DEWDNEY}": ". . . . . | . . ^ . . | . < . > . | . . v . . | . . . . .",
            "BasicFish": ". . . . . | . . ^ . . | . < . > . | . . . . . | . . . . .",
            "DarterFish": ". . ^ . . | . . . . . | . . . . . | . . . . . | . . . . .",
            "TurningDarter": ". . ^ . . | . . . . . | < . . . > | . . . . . | . . . . .",
            "SlowFish": ". . . . . | . . ^ . . | . < ^ > . | . . . . . | . . . . .",
            "TurningSlowFish SlowTurningFish": (
                ". . . . . | . . ^ . . | . < <^> > . | . . . . . | . . . . ."
            ),
            "FastFish": ". . ^ . . | . . ^ . . | < < . > > | . . v . . | . . v . .",
            FORWARD: ". . . . . | . ^ ^ > . | . . . . . | . . . . . | . . . . .",
            "CircleFish": ". . . . . | . . . > . | . . . . . | . . . . . | . . . . .",
            "AdvancedCircleFish": ". . . . . | . . ^ . . | . . . . . | . . . . . | . . . . .",
        },
    ),
    "a corner, with walls ahead and to the left": (
        "^ . . | . . . | . . .",
        {
            BLIND: "^ > . | v . . | . . .",
            DEWDNEY: ". > . | v . . | . . .",
            "BasicFish": ". > . | . . . | . . .",
            "DarterFish ReversingForwardFish": "v . . | . . . | . . .",
            "TurningDarter": "v> . > | . . . | . . .",
            "SlowFish": "^ > . | . . . | . . .",
            "TurningSlowFish SlowTurningFish": "<^> > . | . . . | . . .",
            "FastFish": ". > > | v . . | v . .",
            "ForwardFish": "^ . . | . . . | . . .",
            "CircleFish AdvancedCircleFish": "> . . | . . . | . . .",
        },
    ),
    "a corner, with walls ahead and to the right": (
        ". . ^ | . . . | . . .",
        {
            BLIND: ". < ^ | . . v | . . .",
            DEWDNEY: ". < . | . . v | . . .",
            "BasicFish": ". < . | . . . | . . .",
            "DarterFish ReversingForwardFish": ". . v | . . . | . . .",
            "TurningDarter": "< . v< | . . . | . . .",
            "SlowFish": ". < ^ | . . . | . . .",
            "TurningSlowFish SlowTurningFish": ". < <^> | . . . | . . .",
            "FastFish": "< < . | . . v | . . v",
            "ForwardFish": ". . ^ | . . . | . . .",
            "CircleFish AdvancedCircleFish": ". . > | . . . | . . .",
        },
    ),
    "along an edge, one cell from the end": (
        ". . | . ^ | . .",
        {
            BLIND: ". ^ | < ^ | . v",
            f"{DEWDNEY} FastFish": ". ^ | < . | . v",
            "BasicFish": ". ^ | < . | . .",
            "DarterFish AdvancedCircleFish": ". ^ | . . | . .",
            "TurningDarter": ". ^ | < < | . .",
            "SlowFish": ". ^ | < ^ | . .",
            "TurningSlowFish SlowTurningFish": ". ^ | < <^> | . .",
            FORWARD: "^ ^ | . . | . .",
            "CircleFish": ". . | . > | . .",
        },
    ),
    "surrounded": (
        "# # # | # ^ # | # # #",
        {
            f"{BLIND} {DEWDNEY} BasicFish SlowFish FastFish ForwardFish": "# # # | # ^ # | # # #",
            "DarterFish ReversingForwardFish": "# # # | # v # | # # #",
            "TurningDarter": "# # # | # <v> # | # # #",
            "TurningSlowFish SlowTurningFish": "# # # | # <^> # | # # #",
            "CircleFish AdvancedCircleFish": "# # # | # > # | # # #",
        },
    ),
    "across the seam": (
        ". . . . ^ | . . . . . | . . . . . | . . . . . | . . . . .",
        {
            f"{BLIND} {DEWDNEY}": "> . . < . | . . . . v | . . . . . | . . . . . | . . . . ^",
            "BasicFish": "> . . < . | . . . . . | . . . . . | . . . . . | . . . . ^",
            "DarterFish": ". . . . . | . . . . . | . . . . . | . . . . ^ | . . . . .",
            "TurningDarter": ". > < . . | . . . . . | . . . . . | . . . . ^ | . . . . .",
            "SlowFish": "> . . < ^ | . . . . . | . . . . . | . . . . . | . . . . ^",
            "TurningSlowFish SlowTurningFish": (
                "> . . < <^> | . . . . . | . . . . . | . . . . . | . . . . ^"
            ),
            "FastFish": "> > < < . | . . . . v | . . . . v | . . . . ^ | . . . . ^",
            FORWARD: ". . . . . | . . . . . | . . . . . | . . . . . | > . . ^ ^",
            "CircleFish": ". . . . . | . . . . . | . . . . . | . . . . . | > . . . .",
            "AdvancedCircleFish": ". . . . . | . . . . . | . . . . . | . . . . . | . . . . ^",
        },
    ),
}


@pytest.mark.parametrize("name", [species.__name__ for species in SPECIES])
@pytest.mark.parametrize("situation", PLANS)
def test_a_fish_does_what_its_plan_says(situation, name):
    before, plans = PLANS[situation]
    (marks,) = [marks for names, marks in plans.items() if name in names.split()]
    check_plan(name, before, marks, wrap=situation == "across the seam")


def test_a_fast_fish_cannot_jump_nor_land_on_a_blocked_far_cell():
    check_plan(
        "FastFish",
        ". . . . . | . . # . . | # . ^ . . | . . # . . | . . . . .",
        ". . . . . | . . # . . | # < . > > | . . # . . | . . . . .",
    )


def test_a_darter_cannot_jump():
    check_step("D> # .", "D< # .")
    check_step("D> . #", ". D> #")


def test_a_diagonal_does_not_need_the_cell_ahead():
    check_plan("ForwardFish", ". # . | . ^ .", "^ # > | . . .")
    check_plan("CircleFish", "# . | ^ #", "# > | . #")


def test_an_advanced_circle_fish_alternates_ahead_and_diagonal():
    before = ". . . . | . . . . | AC^ . . . | . . . ."
    check_step(before, ". AC> . . | . . . . | . . . . | . . . .", steps=2)
    check_step(before, ". . AC> . | . . . . | . . . . | . . . .", steps=3)
    check_step(before, before, steps=8)


def test_an_advanced_circle_fish_tries_ahead_after_any_block():
    check_step(". # . | . . . | AC^ . .", ". # . | . AC> . | . . .", steps=3)
    check_step("# . . | AC^ . . | . . .", "# . . | . AC> . | . . .", steps=2)


def test_a_dewdney_shark_prefers_prey():
    check_step(". DS^ Fo>", ". . DS>", moves_only=False)


# The chances, for a fish that faces north in the middle of open water.
CHANCES = {
    "Tuna": {(-1, 0, "^"): 1 / 4, (0, 1, ">"): 1 / 4, (1, 0, "v"): 1 / 4, (0, -1, "<"): 1 / 4},
    "BasicFish": {(-1, 0, "^"): 1 / 3, (0, 1, ">"): 1 / 3, (0, -1, "<"): 1 / 3},
    "TurningDarter": {(-2, 0, "^"): 0.9, (0, 2, ">"): 0.05, (0, -2, "<"): 0.05},
    "SlowFish": {
        (0, 0, "^"): 4 / 5,
        (-1, 0, "^"): 1 / 15,
        (0, 1, ">"): 1 / 15,
        (0, -1, "<"): 1 / 15,
    },
    "TurningSlowFish": {(0, 0, "^"): 0.4, (0, 0, "<"): 0.2, (0, 0, ">"): 0.2}
    | {(-1, 0, "^"): 1 / 15, (0, 1, ">"): 1 / 15, (0, -1, "<"): 1 / 15},
    "SlowTurningFish": {(0, 0, "^"): 0.32, (0, 0, "<"): 0.24, (0, 0, ">"): 0.24}
    | {(-1, 0, "^"): 0.08, (0, 1, ">"): 0.06, (0, -1, "<"): 0.06},
    "FastFish": {
        (down * far, across * far, arrow): 1 / 8
        for down, across, arrow in ((-1, 0, "^"), (0, 1, ">"), (1, 0, "v"), (0, -1, "<"))
        for far in (1, 2)
    },
    "ForwardFish": {(-1, -1, "^"): 1 / 3, (-1, 0, "^"): 1 / 3, (-1, 1, ">"): 1 / 3},
}
CHANCES |= dict.fromkeys(["Shark", "DewdneyTuna", "DewdneyShark"], CHANCES["Tuna"])
CHANCES["ReversingForwardFish"] = CHANCES["ForwardFish"]


@pytest.mark.parametrize("name", CHANCES)
def test_each_outcome_comes_as_often_as_the_rule_says(name):
    across = 200  # 40,000 fish, each alone in a square of five by five
    ocean = wator.Ocean(5 * across, seed=3)
    rows, cols = np.mgrid[2 : 5 * across : 5, 2 : 5 * across : 5]
    ocean.paint(getattr(wator, name), rows, cols, wator.Direction.NORTH)
    ocean.step()
    fish = ocean.details(np.nonzero(ocean.kinds))
    arrows = [ARROWS[direction] for direction in fish.direction]
    seen = Counter(zip(fish.moved_rows.tolist(), fish.moved_cols.tolist(), arrows, strict=True))
    assert {move: count / across**2 for move, count in seen.items()} == pytest.approx(
        CHANCES[name], abs=0.008
    )


def test_a_blocked_slow_fish_turns_half_the_time():
    check_chances("TS^", {"TS^": 1 / 2, "TS<": 1 / 4, "TS>": 1 / 4})


def test_two_candidates_that_are_one_cell_both_count():
    chances = {
        ". DT> | . .": 1 / 4,
        ". DT< | . .": 1 / 4,
        ". . | DT^ .": 1 / 4,
        ". . | DTv .": 1 / 4,
    }
    check_chances("DT^ . | . .", chances, wrap=True)


@pytest.mark.parametrize("species", SPECIES)
def test_every_species_keeps_the_contract(species):
    check_contract(species)
    assert len(cleandoc(species.__doc__).splitlines()) > 2


@pytest.mark.parametrize("species", SPECIES)
def test_no_fish_swims_into_itself_on_a_torus_of_one_cell(species):
    ocean = wator.Ocean(1)
    ocean.configure(species, gestation=1)
    ocean.place(species, 0, 0)
    ocean.step(3)
    assert (ocean.count(species), ocean[0, 0].age) == (1, 1)


@pytest.mark.parametrize("species", SPECIES)
@pytest.mark.parametrize("size", [(3, 5), (2, 2)])
def test_every_cell_of_a_torus_is_alike(species, size):
    """The same dice from each start give the same journey, so wrapping works every way."""
    rows, cols = size
    for row in range(rows):
        journeys = set()
        for col in range(cols):
            ocean = wator.Ocean(rows, cols, seed=row)
            ocean.moves_only = True
            ocean.place(species, row, col, wator.Direction(row))
            path = []
            for _ in range(12):
                ocean.step()
                (fish,) = ocean
                path.append((fish.row, (fish.col - col) % cols, fish.direction))
            journeys.add(tuple(path))
        assert len(journeys) == 1


def test_the_picture_helpers_fail_when_they_should():
    with pytest.raises(AssertionError, match="not expected"):
        check_step("D> . .", ". D> .")
    with pytest.raises(AssertionError, match="never came"):
        check_step("D> . .", ". . D>", ". D> .")
    with pytest.raises(AssertionError, match="of the time"):
        check_chances("TS^", {"TS^": 1 / 3, "TS<": 1 / 3, "TS>": 1 / 3})
    with pytest.raises(ValueError, match="needs"):
        check_step("D> .", ". D")
    check_step("DarterFish> .", ". DarterFish>")
    assert outcomes("D> .", runs=2) == {".  D>": 1}
