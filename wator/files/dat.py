"""The Marine Biology Simulation's .dat files: a stream of words, where line ends mean nothing."""

import logging
from collections.abc import Iterator
from typing import Any

from wator.errors import UserError
from wator.files.opened import Opened
from wator.model.direction import Direction
from wator.model.fish import BasicFish
from wator.model.layout import SingleFish
from wator.model.limits import Side, checked
from wator.model.settings import Settings
from wator.model.species import all_species, find_species

UNBOUNDED_SIDE = 1024
CASE_STUDY_LIFE = {"gestation": None, "breed_chance": 1 / 7, "death_chance": 1 / 5}
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
FISH_LINE = "a line holds a species, a row, a column and a direction, as in: Fish 5 5 North"
EIGHTH_TURN, QUARTER_TURN = 45, 90


class _Words:
    """The words of a text, and the line of the one last taken."""

    def __init__(self, text: str) -> None:
        self.line = 1
        self._words = self._split(text)

    def __iter__(self) -> Iterator[str]:
        return self._words

    def take(self, what: str) -> str:
        if (word := next(self._words, None)) is None:
            raise UserError(f"the file ends where {what} should be")
        return word

    def take_number(self, what: str) -> int:
        word = self.take(what)
        try:
            return int(word)
        except ValueError:
            raise UserError(f"{what} must be a whole number, not {word!r:.40}") from None

    def is_number_next(self) -> bool:
        """It takes that word, so it is only for wording an error."""
        line, word = self.line, next(self._words, "")
        self.line = line
        return word.lstrip("-").isdigit()

    def _split(self, text: str) -> Iterator[str]:
        for number, line in enumerate(text.split("\n"), start=1):
            for word in line.split():
                self.line = number
                yield word


def parse(text: str) -> Opened:
    """The settings for a .dat file's ocean: reading order, and the case study's life cycle."""
    words = _Words(text)
    try:
        sea = _read_sea(words)
        fish = _read_fish(words, **sea)
    except ValueError as error:
        raise UserError(f"line {words.line}: {error}") from None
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


def _read_fish(words: _Words, rows: int, cols: int, wrap: bool) -> list[SingleFish]:
    fish: dict[tuple[int, int], SingleFish] = {}
    for word in words:
        species = _species_name(word, words)
        row, col = words.take_number("the row"), words.take_number("the column")
        if wrap:
            row, col = row % rows, col % cols
        if not (0 <= row < rows and 0 <= col < cols):
            raise UserError(f"cell ({row}, {col}) is outside the {rows}x{cols} ocean")
        if (row, col) in fish:
            raise UserError(f"cell ({row}, {col}) is already taken")
        direction = _direction(words.take("the direction"))
        fish[row, col] = SingleFish(species=species, row=row, col=col, direction=direction)
    return list(fish.values())


def _species_name(word: str, words: _Words) -> str:
    name = word.rpartition(".")[2]  # without its Java package
    try:
        return find_species("BasicFish" if name.lower() == "fish" else name).__name__
    except UserError:
        if name.isidentifier() and words.is_number_next():
            raise
    raise UserError(f"{word!r:.40} does not belong: {FISH_LINE}")


def _direction(word: str) -> Direction:
    try:
        degrees = COMPASS.index(word.lower()) * EIGHTH_TURN if word.isalpha() else int(word)
    except ValueError:
        reason = f"a direction is a compass name or whole degrees, not {word!r:.40}"
        raise UserError(reason) from None
    return Direction((degrees + EIGHTH_TURN) // QUARTER_TURN % len(Direction))
