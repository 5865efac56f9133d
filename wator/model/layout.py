"""The hand-placed part of a scenario: a text picture, single fish and rocks."""

from collections import defaultdict
from typing import Annotated

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, StrictInt

from wator.errors import UserError
from wator.model.direction import Direction
from wator.model.limits import MAX_SIDE, MAX_WAIT
from wator.model.ocean import ROCK, WATER, Ocean
from wator.model.species import find_species
from wator.model.text import WATER_MARK, words_of

Place = Annotated[StrictInt, Field(ge=0, lt=MAX_SIDE)]
Turns = Annotated[StrictInt, Field(ge=0, le=MAX_WAIT)]


def _direction_by_name(value: object) -> Direction | None:
    if value is None or isinstance(value, Direction):
        return value
    if (name := str(value).strip().upper()) not in Direction.__members__:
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


class Layout(BaseModel):
    """What goes in chosen cells, before any fish are scattered."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    picture: str | None = None
    legend: dict[str, str] = {}
    fish: Annotated[tuple[SingleFish, ...], FailFast()] = ()
    rocks: Annotated[tuple[tuple[Place, Place], ...], FailFast()] = ()

    @property
    def has_layout(self) -> bool:
        return bool(self.picture or self.fish or self.rocks)

    def free_cells(self, rows: int, cols: int) -> int:
        """The cells left empty in an ocean of this size; a ValueError if the layout cannot fit."""
        singles = self._single_cells()
        for row, col in singles:
            if row >= rows or col >= cols:
                raise UserError(f"cell ({row}, {col}) is outside the {rows}x{cols} ocean")
        if self.picture is None:
            return rows * cols - len(singles)
        if (drawn := picture_size(self.picture)) != (rows, cols):
            raise UserError(f"the size is {rows}x{cols}, but the picture is {drawn[0]}x{drawn[1]}")
        return self.picture.count(WATER_MARK) - len(singles)

    def draw_on(self, ocean: Ocean) -> None:
        """Draws the picture, then the rocks and the single fish, which must find empty cells."""
        if self.picture is not None:
            legend = {letters: find_species(name) for letters, name in self.legend.items()}
            ocean.draw_text(self.picture, legend=legend)
        kinds, filled = ocean.kinds, set()
        for cell in self._single_cells():
            if cell in filled or kinds[cell] != WATER:
                raise UserError(f"cell {cell} is filled twice")
            filled.add(cell)
        if self.rocks:
            ocean.paint(ROCK, *np.transpose(self.rocks))
        schools = defaultdict(list)  # painting many alike at once is far quicker than placing each
        for fish in self.fish:
            schools[fish.species, fish.direction].append(
                (fish.row, fish.col, fish.age, fish.hunger)
            )
        for (name, direction), school in schools.items():
            rows, cols, age, hunger = np.transpose(school)
            ocean.paint(find_species(name), rows, cols, direction, age=age, hunger=hunger)

    def _single_cells(self) -> list[tuple[int, int]]:
        return [*self.rocks, *((fish.row, fish.col) for fish in self.fish)]


def picture_size(picture: str) -> tuple[int, int]:
    """The rows and columns of a text picture."""
    words = words_of(picture)
    return len(words), len(words[0])
