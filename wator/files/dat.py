"""The Marine Biology Simulation's .dat files: a stream of words, where line ends mean nothing."""

import logging
from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, cycle
from operator import call
from typing import Any

import numpy as np

from wator.errors import UserError
from wator.files.scenario import Opened, Settings
from wator.files.scenario_layout import PlacedFish, first_repeat
from wator.model.fish import BasicFish
from wator.model.fish.direction import Direction
from wator.model.species import all_species, find_species
from wator.validation import Side, checked

UNBOUNDED_SIDE = 1024
CASE_STUDY_LIFE = {"gestation": None, "breed_chance": 1 / 7, "death_chance": 1 / 5}
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
FISH_LINE = "a line holds a species, a row, a column and a direction, as in: Fish 5 5 North"
EIGHTH_TURN, QUARTER_TURN = 45, 90
FISH_WORDS = ("the species", "the row", "the column", "the direction")
OUTSIDE = -1  # in place of a row or a column
REMEMBERED_WORDS = 2**15  # more than an ocean has rows


class _Words:
    """The words of a text. Lines are counted only to word an error."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self.rest = chain.from_iterable(map(str.split, self._lines))
        self.last = -1  # the place of the word that an error is about

    def take(self, what: str) -> str:
        word = next(self.rest, None)
        if word is None:
            raise _ends_at(what)
        self.last += 1
        return word

    def take_number(self, what: str) -> int:
        return _number(what, self.take(what))

    def at(self, place: int) -> tuple[int, str]:
        """A word's line, and the word."""
        for number, words in enumerate(map(str.split, self._lines), start=1):
            if 0 <= place < len(words):
                return number, words[place]
            place -= len(words)
        return 1, ""


def parse(text: str) -> Opened:
    """The settings for a .dat file's ocean: reading order, and the case study's life cycle."""
    words = _Words(text)
    try:
        sea = _read_sea(words)
        fish = _read_fish(words, **sea)
    except ValueError as error:
        raise UserError(f"line {words.at(words.last)[0]}: {error}") from None
    if sea["wrap"]:
        logging.getLogger("wator").warning(
            "An unbounded sea opens as a %d by %d torus.", UNBOUNDED_SIDE, UNBOUNDED_SIDE
        )
    branch = [kind.__name__ for kind in all_species() if issubclass(kind, BasicFish)]
    life = dict.fromkeys(branch, CASE_STUDY_LIFE)
    settings = Settings.of(sea | {"order": "reading", "species": life, "fish": fish})
    return Opened(settings, centered=sea["wrap"])


def _read_sea(words: _Words) -> dict[str, Any]:
    kind = words.take("bounded or unbounded")
    if kind.lower() == "unbounded":
        return {"rows": UNBOUNDED_SIDE, "cols": UNBOUNDED_SIDE, "wrap": True}
    if kind.lower() != "bounded":
        raise UserError(f"a .dat file begins with bounded or unbounded, not {kind!r:.40}")
    rows = checked("rows", Side, words.take_number("the number of rows"))
    cols = checked("columns", Side, words.take_number("the number of columns"))
    return {"rows": rows, "cols": cols, "wrap": False}


def _read_fish(words: _Words, rows: int, cols: int, wrap: bool) -> PlacedFish:
    """Each different word is read once, and the cells are checked together."""
    names: dict[str, int] = {}
    readers: list[Callable[[str], int]] = [
        lambda word: names.setdefault(_species_name(word, words.rest), len(names)),
        partial(_coordinate, "the row", rows, wrap),
        partial(_coordinate, "the column", cols, wrap),
        _direction,
    ]
    first = words.last + 1
    numbers = array("i")
    remembering = [lru_cache(REMEMBERED_WORDS)(reader) for reader in readers]
    try:
        numbers.extend(map(call, cycle(remembering), words.rest))  # each word to the next reader
    except UserError:
        words.last += len(numbers) + 1
        raise
    finally:  # a bad cell comes before any bad word that ended the reading
        _check_cells(np.array(numbers), words, first, rows, cols)
    words.last += len(numbers)
    if given := len(numbers) % len(FISH_WORDS):
        raise _ends_at(FISH_WORDS[given])
    return PlacedFish.of_columns(names, *np.reshape(numbers, (-1, len(FISH_WORDS))).T)


def _check_cells(numbers: Any, words: _Words, first: int, rows: int, cols: int) -> None:
    """`numbers` has one for each word from the place `first` on."""
    across = numbers[2 :: len(FISH_WORDS)]
    down = numbers[1 :: len(FISH_WORDS)][: len(across)]
    outside = np.flatnonzero((down == OUTSIDE) | (across == OUTSIDE))[:1].tolist()
    inside = slice(outside[0] if outside else None)
    taken = first_repeat(down[inside] * cols + across[inside])
    if taken is not None:
        words.last = first + taken * len(FISH_WORDS) + 2
        raise UserError(f"cell ({down[taken]}, {across[taken]}) is already taken")
    if outside:
        words.last = first + outside[0] * len(FISH_WORDS) + 2
        row, col = (int(words.at(place)[1]) for place in (words.last - 1, words.last))
        raise UserError(f"cell ({row}, {col}) is outside the {rows}x{cols} ocean")


def _ends_at(what: str) -> UserError:
    return UserError(f"the file ends where {what} should be")


def _number(what: str, word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise UserError(f"{what} must be a whole number, not {word!r:.40}") from None


def _coordinate(what: str, side: int, wrap: bool, word: str) -> int:
    number = _number(what, word)
    return number % side if wrap or 0 <= number < side else OUTSIDE


def _species_name(word: str, following: Iterator[str]) -> str:
    name = word.rpartition(".")[2]  # without its Java package
    try:
        return find_species("BasicFish" if name.lower() == "fish" else name).__name__
    except UserError:
        if name.isidentifier() and next(following, "").lstrip("-").isdigit():
            raise
    raise UserError(f"{word!r:.40} does not belong: {FISH_LINE}")


def _direction(word: str) -> Direction:
    try:
        degrees = COMPASS.index(word.lower()) * EIGHTH_TURN if word.isalpha() else int(word)
    except ValueError:
        reason = f"a direction is a compass name or whole degrees, not {word!r:.40}"
        raise UserError(reason) from None
    return Direction((degrees + EIGHTH_TURN) // QUARTER_TURN % len(Direction))
