"""The part of an ocean that is looked at: its size, its species, its cells and its tables."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER, Details, unpacked
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.layer import Layer, layer_named
from wator.model.ocean import census, picture, placement, saving, text
from wator.model.ocean.readings import Readings
from wator.model.ocean.state import OceanState
from wator.model.ocean.tracking import Cell
from wator.model.species import check_species
from wator.validation import (
    Order,
)

SAVED_SIDE, NOTEBOOK_SIDE = 4096, 1024  # the most pixels along a picture


class ReadableOcean:
    """`Ocean` adds edits and time to this."""

    _inside: OceanState

    # How it is set up.

    @property
    def rows(self) -> int:
        return self._inside.grid.rows

    @property
    def cols(self) -> int:
        return self._inside.grid.cols

    @property
    def order(self) -> Order:
        return "reading" if self._inside.setup.reading else "fair"

    @property
    def seed(self) -> int:
        return self._inside.setup.seed

    @property
    def plain(self) -> bool:
        return self._inside.setup.plain

    @property
    def steps(self) -> int:
        return self._inside.grid.steps

    @property
    def nbytes(self) -> int:
        arrays = self._inside.grid.arrays.values()
        return sum(array.nbytes for array in arrays) + self._inside.shared.nbytes

    # Its species and layers.

    @property
    def species(self) -> tuple[type[Fish], ...]:
        """All that were ever placed or configured here, in the order of the class tree."""
        return self._inside.table.species()

    @property
    def layers(self) -> tuple[Layer, ...]:
        return tuple(self._inside.table.layers.values())

    def layer(self, layer: Layer | str) -> NDArray[np.float64]:
        """A layer's live numbers, rows × columns, to read or to fill."""
        return self._inside.layer(self._admitted(layer))

    def life(self, what: type[Fish] | Layer) -> dict[str, Any]:
        """A species' or a layer's settings here."""
        if isinstance(what, Layer):
            return self._inside.table.layer_settings(self._admitted(what))
        self._check(what)
        return self._inside.table.life(what)

    def count(self, species: type[Fish]) -> int:
        """How many fish of this exact species there are."""
        self._check(species)
        return int(self._inside.grid.counts[self._inside.table.kinds.get(species.__name__, WATER)])

    def counts(self) -> dict[type[Fish], int]:
        return {species: self.count(species) for species in self.species}

    def kind_of(self, species: type[Fish]) -> int:
        if species.__name__ not in self._inside.table.kinds:
            raise UserError(f"there has been no {species.__name__} in this ocean")
        return self._inside.table.kinds[species.__name__]

    def own_variables(self) -> AbstractContextManager[object]:
        """Meanwhile the globals and class variables of its fish hold this ocean's values."""
        own = self._inside.table.own_species()
        return self._inside.shared.copy().changeable(own) if own else nullcontext()

    def _check(self, species: Any) -> None:
        if not species or self._inside.table.find(getattr(species, "__name__", "")) is not species:
            check_species(species)

    def _admitted(self, layer: Layer | str) -> str:
        name = layer.name if isinstance(layer, Layer) else layer
        if name not in self._inside.table.layers:
            layer = layer if isinstance(layer, Layer) else layer_named(name)
            self._inside.admit_layer(layer)
            return layer.name
        return name

    # Its cells.

    def _cell(self, row: Any, col: Any) -> Cell:
        for name, value, size in (("row", row, self.rows), ("col", col, self.cols)):
            is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
            if not (is_whole and 0 <= value < size):
                raise UserError(
                    f"{name} must be a whole number from 0 to {size - 1}, not {value!r:.40}"
                )
        return int(row), int(col)

    def __getitem__(self, cell: Cell) -> Fish | None:
        """A copy of the fish in a cell, or None for water and for rock."""
        if not (isinstance(cell, tuple) and len(cell) == 2):
            raise UserError(f"a cell is a row and a column, as in ocean[3, 4], not {cell!r:.40}")
        (row, col), inside = self._cell(*cell), self._inside
        if (kind := inside.grid.kinds.item(row, col)) in (WATER, ROCK):
            return None
        traits = inside.table.traits_of(kind)
        return placement.copy_of_fish(
            inside.grid, row, col, traits, inside.table.life(traits.species)
        )

    def __iter__(self) -> Iterator[Fish]:
        """Every fish, in reading order."""
        grid, table = self._inside.grid, self._inside.table
        about = {
            table.kinds[name]: (each, table.life(each.species))
            for name, each in table.traits.items()
        }
        for row, kinds in enumerate(grid.kinds):
            for col in np.flatnonzero((kinds != WATER) & (kinds != ROCK)).tolist():
                if kinds.item(col) in about:  # unless the caller has changed the cell
                    yield placement.copy_of_fish(grid, row, col, *about[kinds.item(col)])

    def is_rock(self, row: int, col: int) -> bool:
        return bool(self._inside.grid.kinds[self._cell(row, col)] == ROCK)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """The live cells, read only: WATER, ROCK, or `kind_of` a species."""
        view = self._inside.grid.kinds
        view.flags.writeable = False
        return view

    def details(self, index: Any) -> Details:
        """Headings, ages and more, for any NumPy index. Cells with no fish give zeros."""
        kinds = self.kinds[index]
        return unpacked(self._inside.grid.states[index] * ((kinds != WATER) & (kinds != ROCK)))

    # All of it at once.

    def readings(self) -> Readings:
        """Every fish's color, age, hunger or memory as rows × columns, for a picture."""
        return Readings(self._inside)

    @property
    def codes(self) -> dict[type[Fish], int]:
        """Each species' number in `to_array`, which never changes once it has been shown."""
        codes = self._inside.table.shown_codes()
        return {species: codes[species.__name__] for species in self.species}

    def to_array(self) -> NDArray[np.uint8]:
        """0 for water, 255 for rock, and each fish's number in `codes`."""
        changes = {self.kind_of(species): code for species, code in self.codes.items()}
        return saving.translated(self.kinds, changes)

    def table(self, *species: type[Fish]) -> dict[str, NDArray[Any]]:
        """Columns for `pandas.DataFrame`, with a row for each fish, or each of these species."""
        for each in species:
            self._check(each)
        return census.table_of(self._inside, [each.__name__ for each in species or self.species])

    def to_png(self) -> bytes:
        """A block of color for each cell."""
        return picture.png_of(self._inside, SAVED_SIDE)

    def _repr_png_(self) -> bytes:
        return picture.png_of(self._inside, NOTEBOOK_SIDE)

    def legend(self) -> dict[str, type[Fish]]:
        """The word that `to_text` has for each species here."""
        return text.legend_for(self.species)

    def to_text(self, legend: text.Legend | None = None) -> str:
        words = np.full((KINDS, len(text.ARROWS)), text.WATER_MARK, object)
        words[ROCK] = text.ROCK_MARK
        for word, species in text.legend_for(self.species, legend).items():
            words[self.kind_of(species)] = [word + arrow for arrow in text.ARROWS]
        return text.picture_of(
            words[self.kinds, self._inside.grid.states & DIRECTION_MASK].tolist()
        )
