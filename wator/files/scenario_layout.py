"""The hand-placed part of a scenario: a text picture, single fish, rocks, and layers' numbers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    GetPydanticSchema,
    StrictInt,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from wator.errors import UserError
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.ocean.text_picture import WATER_MARK, words_of
from wator.model.species import find_species
from wator.validation import MAX_SIDE, MAX_WAIT

Place = Annotated[StrictInt, Field(ge=0, lt=MAX_SIDE)]
Turns = Annotated[StrictInt, Field(ge=0, le=MAX_WAIT)]

PEARL_MARK = "*"  # in a picture: water that a goal may ask fish to reach

ANY_DIRECTION = len(Direction)
COLUMNS = np.dtype(
    [(name, np.int32) for name in ("species", "row", "col", "direction", "age", "hunger")]
)


def _direction_by_name(value: object) -> Direction | None:
    if value is None or isinstance(value, Direction):
        return value
    name = str(value).strip().upper()
    if name not in Direction.__members__:
        raise UserError(f"must be north, east, south or west, not {value!r:.40}")
    return Direction[name]


class SingleFish(BaseModel):
    """One fish in a chosen cell. With no direction it faces a random one."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    species: str
    row: Place
    col: Place
    direction: Annotated[Direction | None, BeforeValidator(_direction_by_name)] = None
    age: Turns = 0
    hunger: Turns = 0


@dataclass(frozen=True)
class PlacedFish:
    """Single fish as one table, since a file may list a million."""

    names: tuple[str, ...] = ()  # a fish's species is a place among these
    packed: bytes = field(default=b"", repr=False)  # unlike an array, it can be compared

    @classmethod
    def of_columns(cls, names: Iterable[str], *columns: ArrayLike) -> Self:
        """In the order of COLUMNS. Those that are left out are 0."""
        table = np.zeros(np.size(columns[0]), COLUMNS)
        for name, values in zip(COLUMNS.names or (), columns, strict=False):
            table[name] = values
        return cls(tuple(names), table.tobytes())

    @property
    def table(self) -> NDArray[np.void]:
        return np.frombuffer(self.packed, COLUMNS)

    def __len__(self) -> int:
        return len(self.table)

    def draw_on(self, ocean: Ocean) -> None:
        """Painting many alike at once is far quicker than placing each."""
        table = self.table
        groups = table["species"] * (ANY_DIRECTION + 1) + table["direction"]
        for group in dict.fromkeys(groups.tolist()):
            species, direction = divmod(group, ANY_DIRECTION + 1)
            alike = table[groups == group]
            ocean.paint(
                find_species(self.names[species]),
                alike["row"],
                alike["col"],
                None if direction == ANY_DIRECTION else direction,
                age=alike["age"],
                hunger=alike["hunger"],
            )


def _as_table(value: object, as_singles: ValidatorFunctionWrapHandler) -> PlacedFish:
    if isinstance(value, PlacedFish):
        return value
    names: dict[str, int] = {}
    rows = []
    for fish in as_singles(value):
        species = names.setdefault(fish.species, len(names))
        direction = ANY_DIRECTION if fish.direction is None else fish.direction
        rows.append((species, fish.row, fish.col, direction, fish.age, fish.hunger))
    return PlacedFish(tuple(names), np.array(rows, COLUMNS).tobytes())


_AS_WRITTEN = GetPydanticSchema(
    lambda _, schema_of: schema_of(Annotated[tuple[SingleFish, ...], FailFast()])
)


class Layout(BaseModel):
    """What goes in chosen cells, before any fish are scattered."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    picture: str | None = None
    legend: dict[str, str] = {}
    fish: Annotated[PlacedFish, _AS_WRITTEN, WrapValidator(_as_table)] = PlacedFish()
    rocks: Annotated[tuple[tuple[Place, Place], ...], FailFast()] = ()

    @property
    def has_layout(self) -> bool:
        return bool(self.picture or self.fish or self.rocks)

    @property
    def pearls(self) -> tuple[tuple[int, int], ...]:
        """The row and column of each."""
        if PEARL_MARK not in (self.picture or "") or PEARL_MARK in self.legend:
            return ()
        rows = words_of(self.picture or "")
        return tuple(
            (row, col)
            for row, words in enumerate(rows)
            for col, word in enumerate(words)
            if word == PEARL_MARK
        )

    def free_cells(self, rows: int, cols: int) -> int:
        """The cells left empty in an ocean of this size; a ValueError if the layout cannot fit."""
        singles = self._single_cells()
        outside = singles[(singles[:, 0] >= rows) | (singles[:, 1] >= cols)]
        if len(outside):
            row, col = outside[0]
            raise UserError(f"cell ({row}, {col}) is outside the {rows}x{cols} ocean")
        if self.picture is None:
            return rows * cols - len(singles)
        drawn = picture_size(self.picture)
        if drawn != (rows, cols):
            raise UserError(f"the size is {rows}x{cols}, but the picture is {drawn[0]}x{drawn[1]}")
        return self.picture.count(WATER_MARK) - len(singles)

    def draw_on(self, ocean: Ocean) -> None:
        """Draws the picture, then the rocks and the single fish, which must find empty cells."""
        if self.picture is not None:
            legend = {letters: find_species(name) for letters, name in self.legend.items()}
            picture = self.picture.replace(PEARL_MARK, WATER_MARK) if self.pearls else self.picture
            ocean.draw_text(picture, legend=legend)
        singles = self._single_cells()
        drawn = np.flatnonzero(ocean.kinds[tuple(singles.T)] != WATER)
        repeat = first_repeat(singles[:, 0] * ocean.cols + singles[:, 1])
        faults = drawn[:1].tolist()
        if repeat is not None:
            faults.append(repeat)
        if faults:
            raise UserError(f"cell {tuple(singles[min(faults)].tolist())} is filled twice")
        if self.rocks:
            ocean.paint(ROCK, *np.transpose(self.rocks))
        self.fish.draw_on(ocean)

    def _single_cells(self) -> NDArray[np.int32]:
        """A row and a column for each rock, and then for each fish."""
        fish = np.column_stack([self.fish.table["row"], self.fish.table["col"]])
        return np.vstack([np.array(self.rocks, np.int32).reshape(-1, 2), fish])


def first_repeat(numbers: NDArray[Any]) -> int | None:
    """The place of the first number that has come before."""
    if np.diff(np.sort(numbers)).all():  # many times quicker than finding places
        return None
    _, firsts = np.unique(numbers, return_index=True)
    return int(np.setdiff1d(np.arange(len(numbers)), firsts)[0])


def picture_size(picture: str) -> tuple[int, int]:
    """The rows and columns of a text picture."""
    words = words_of(picture)
    return len(words), len(words[0])


def amounts_in(picture: str, name: str) -> NDArray[np.float64]:
    """The numbers in a layer's picture, rows × columns."""
    try:
        rows = words_of(picture)
        amounts = np.array([[_amount(word) for word in row] for row in rows])
    except UserError as error:
        raise UserError(f"{name}.picture: {error}") from None
    return amounts


def _amount(word: str) -> float:
    try:
        amount = 0.0 if word == WATER_MARK else float(word)
    except ValueError:
        amount = math.nan
    if not math.isfinite(amount):
        raise UserError(f"a cell is a number, or {WATER_MARK} for 0, not {word!r:.40}")
    return amount


def draw_layer(ocean: Ocean, name: str, picture: str) -> None:
    """Stretches the picture over the whole ocean. A rock's amount stays 0."""
    amounts = amounts_in(picture, name)
    height, width = amounts.shape
    rows = (2 * np.arange(ocean.rows) + 1) * height // (2 * ocean.rows)
    cols = (2 * np.arange(ocean.cols) + 1) * width // (2 * ocean.cols)
    np.copyto(ocean.layer(name), amounts[np.ix_(rows, cols)], where=ocean.kinds != ROCK)
