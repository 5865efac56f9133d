"""Oceans as text pictures: a line for each row, and a word for each cell.

.  T>  .      water, a tuna facing east, water
#  .   S^     a rock, water, a shark facing north
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.registry import known_classes
from wator.model.species import find_species
from wator.model.species.catalog import BUILT_IN

Legend = Mapping[str, type[Fish]]

WATER_MARK, ROCK_MARK, ARROWS = ".", "#", "^>v<"


def _initials(name: str) -> str:
    return "".join(re.findall("[A-Z]", name.removesuffix("Fish")))


# Initials, but for those that two species would share.
_SPELLED_OUT = {"SlowFish": "Sl", "FastFish": "Fa", "ForwardFish": "Fo"}
LETTERS = {_SPELLED_OUT.get(c.__name__, _initials(c.__name__)): c.__name__ for c in BUILT_IN}


class Group(NamedTuple):
    """All the cells of a picture that hold the same word."""

    species: type[Fish] | None  # None is rock
    direction: Direction | None
    rows: list[int]
    cols: list[int]


def legend_for(species: Iterable[type[Fish]], given: Legend | None = None) -> dict[str, type[Fish]]:
    """The word for each species: from `given`, or a built-in's letters, or else its name."""
    species = list(species)
    given = given or {}
    taken = {*given, *known_classes(), *(c.__name__ for c in species)}
    words = {name: word for word, name in LETTERS.items() if word not in taken}
    words |= {name: name.swapcase() for name in given} | {
        c.__name__: word for word, c in given.items()
    }
    return {words.get(c.__name__, c.__name__): c for c in species}


def words_of(picture: str) -> list[list[str]]:
    """The picture's rows, which must all be as long as the first."""
    if not isinstance(picture, str):
        raise UserError(f"a picture is text, not {picture!r:.40}")
    rows = [line.split() for line in picture.splitlines() if line.strip()]
    if not rows:
        raise UserError("the picture is empty")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise UserError(f"row {number} of the picture has {len(row)} cells, not {len(rows[0])}")
    return rows


def _species_for(word: str, legend: Legend) -> type[Fish]:
    """A class that is called S goes before the letter for a shark."""
    if word in legend:
        return legend[word]
    return find_species(word if word in known_classes() else LETTERS.get(word, word))


def _meaning(word: str, legend: Legend) -> tuple[type[Fish] | None, Direction | None]:
    if word == ROCK_MARK:
        return None, None
    if len(word) > 1 and word[-1] in ARROWS and word not in legend:
        with suppress(ValueError):  # the v may be the end of a name
            return _species_for(word[:-1], legend), Direction(ARROWS.index(word[-1]))
    return _species_for(word.rstrip("^><") or word, legend), None


def groups_in(rows: list[list[str]], legend: Legend) -> list[Group]:
    """All that is not water."""
    cells: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for row, words in enumerate(rows):
        for col, word in enumerate(words):
            if word != WATER_MARK:
                cells[word][0].append(row)
                cells[word][1].append(col)
    groups = []
    for word, (down, across) in cells.items():
        try:
            groups.append(Group(*_meaning(word, legend), down, across))
        except ValueError as error:
            where = f"row {down[0]}, column {across[0]} of the picture"
            raise UserError(f"{where} (cells are separated by spaces): {error}") from None
    return groups


def picture_of(rows: list[list[str]]) -> str:
    """The words in even columns."""
    width = max(len(word) for row in rows for word in row)
    return "\n".join(" ".join(word.ljust(width) for word in row).rstrip() for row in rows)
