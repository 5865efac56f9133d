"""The half of an ocean that only looks: nothing here changes a cell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.model import placement, text
from wator.model.engine.engine import candidates
from wator.model.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER, Details, Grid, unpacked
from wator.model.engine.wiring import Setup
from wator.model.fish import Fish
from wator.model.limits import Order
from wator.model.species import check_species
from wator.model.species.catalog import BUILT_IN
from wator.model.species_table import SpeciesTable
from wator.model.tracking import Cell


class Readout:
    _grid: Grid
    _species_table: SpeciesTable
    _setup: Setup

    def __repr__(self) -> str:
        return f"<Ocean {self.rows}x{self.cols}, step {self.steps}, {self._grid.counts.sum()} fish>"

    @property
    def rows(self) -> int:
        return self._grid.rows

    @property
    def cols(self) -> int:
        return self._grid.cols

    @property
    def order(self) -> Order:
        return "reading" if self._setup.reading else "fair"

    @property
    def seed(self) -> int:
        return self._setup.seed

    @property
    def plain(self) -> bool:
        return self._setup.plain

    @property
    def steps(self) -> int:
        return int(self._grid.clock.item())

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._grid.arrays())

    # Its species.

    @property
    def species(self) -> tuple[type[Fish], ...]:
        """All that were ever placed or configured here, in the order of the class tree."""
        return self._species_table.species()

    def life(self, species: type[Fish]) -> dict[str, Any]:
        """A species' settings here."""
        self._check(species)
        return self._species_table.life(species)

    def count(self, species: type[Fish]) -> int:
        """How many fish of this exact species there are."""
        self._check(species)
        return int(self._grid.counts[self._species_table.kinds.get(species.__name__, WATER)])

    def counts(self) -> dict[type[Fish], int]:
        return {species: self.count(species) for species in self.species}

    def _check(self, species: Any) -> None:
        if (
            self._species_table.classes.get(getattr(species, "__name__", "")) is not species
            or not species
        ):
            check_species(species)

    # Its cells.

    def _cell(self, row: Any, col: Any) -> Cell:
        for name, value, size in (("row", row, self.rows), ("col", col, self.cols)):
            if (
                not isinstance(value, int | np.integer)
                or isinstance(value, bool)
                or not 0 <= value < size
            ):
                raise UserError(
                    f"{name} must be a whole number from 0 to {size - 1}, not {value!r:.40}"
                )
        return int(row), int(col)

    def __getitem__(self, cell: Cell) -> Fish | None:
        """The fish in a cell, or None for water and for rock."""
        if not (isinstance(cell, tuple) and len(cell) == 2):
            raise UserError(f"a cell is a row and a column, as in ocean[3, 4], not {cell!r:.40}")
        row, col = self._cell(*cell)
        kind = self._grid.kinds.item(row, col)
        if kind in (WATER, ROCK):
            return None
        species = self._species_table.species_of(kind)
        return placement.fish_at(self._grid, row, col, species, self._species_table.life(species))

    def __iter__(self) -> Iterator[Fish]:
        """Every fish, in reading order."""
        members = {member.kind: member for member in self._species_table.members()}
        for row, kinds in enumerate(self._grid.kinds):
            for col in np.flatnonzero((kinds != WATER) & (kinds != ROCK)).tolist():
                if member := members.get(kinds.item(col)):  # unless the caller has changed the cell
                    yield placement.fish_at(self._grid, row, col, member.species, member.life)

    def is_rock(self, row: int, col: int) -> bool:
        return bool(self._grid.kinds[self._cell(row, col)] == ROCK)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """The live cells, read only: WATER, ROCK, or `kind_of` a species."""
        view = self._grid.kinds
        view.flags.writeable = False
        return view

    def kind_of(self, species: type[Fish]) -> int:
        if species.__name__ not in self._species_table.kinds:
            raise UserError(f"there has been no {species.__name__} in this ocean")
        return self._species_table.kinds[species.__name__]

    def details(self, index: Any) -> Details:
        """Headings, ages and more, for any NumPy index. Cells with no fish give zeros."""
        kinds = self._grid.kinds[index]
        return unpacked(self._grid.states[index] * ((kinds != WATER) & (kinds != ROCK)))

    def to_array(self) -> NDArray[np.uint8]:
        """0 for water, 255 for rock, 1 to 15 for the built-in species, and then others by name."""
        built_in = [species.__name__ for species in BUILT_IN]
        names = built_in + sorted(self._species_table.kinds.keys() - built_in)
        codes = bytearray(range(KINDS))
        for name, kind in self._species_table.kinds.items():
            codes[kind] = names.index(name) + 1
        cells = bytearray(self._grid.kinds.tobytes()).translate(codes)
        return np.frombuffer(cells, np.uint8).reshape(self.rows, self.cols)

    def candidates(self, row: int, col: int) -> list[Cell]:
        """The cells that `find_move_locs` offers the fish in this cell."""
        if self[row, col] is None:
            return []
        setup = self._setup._replace(members=self._species_table.members())
        return candidates(self._grid, setup, *self._cell(row, col))

    def legend(self) -> dict[str, type[Fish]]:
        """The word that `to_text` has for each species here."""
        return text.legend_for(self.species)

    def to_text(self, legend: text.Legend | None = None) -> str:
        words = np.full((KINDS, len(text.ARROWS)), text.WATER_MARK, object)
        words[ROCK] = text.ROCK_MARK
        for word, species in text.legend_for(self.species, legend).items():
            words[self.kind_of(species)] = [word + arrow for arrow in text.ARROWS]
        return text.picture_of(words[self._grid.kinds, self._grid.states & DIRECTION_MASK].tolist())
