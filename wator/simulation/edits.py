"""The changes that a player makes to a living ocean, as values that can be replayed and undone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.layer import Layer, full_amount, layer_named
from wator.model.ocean.ocean import ROCK, WATER, Ocean
from wator.model.ocean.state import CellCopies
from wator.simulation.frame import Cell


@dataclass(frozen=True, slots=True)
class LayerPaint:
    """Fills a layer, or else clears it, and leaves the fish alone."""

    name: str
    fills: bool = True


Paint = type[Fish] | int | LayerPaint  # an int is ROCK or WATER
Cells = tuple[NDArray[np.intp], NDArray[np.intp]]


class Edit(Protocol):
    def apply(self, ocean: Ocean) -> None:
        """Make the change. The same ocean always changes in the same way."""


class UndoableEdit(Edit, Protocol):
    def inverse(self, ocean: Ocean) -> "UndoableEdit":
        """The edit that would bring back what this one is about to change."""


def footprint(size: int) -> NDArray[np.bool_]:
    """The round tip of a brush that is `size` cells across, an odd number."""
    offsets = np.arange(size) - size // 2
    distances: NDArray[np.float64] = np.hypot(offsets[:, None], offsets)
    return distances <= size / 2


@dataclass(frozen=True, slots=True)
class StrokeSegment:
    """A straight piece of a brush stroke. Its ends may lie beyond the edges of the ocean."""

    what: Paint
    start: Cell
    end: Cell
    size: int = 1
    direction: Direction | None = None
    spares_rock: bool = False

    def cells(self, rows: int, cols: int, wrap: bool) -> Cells:
        """Every cell that the brush sweeps in such an ocean, once each."""
        down, across = self._swept()
        if not wrap:
            inside = (down >= 0) & (down < rows) & (across >= 0) & (across < cols)
            return down[inside], across[inside]
        if np.ptp(down) < rows and np.ptp(across) < cols:
            return down % rows, across % cols
        return np.divmod(np.unique(down % rows * cols + across % cols), cols)

    def painted_cells(self, kinds: NDArray[np.uint8], wrap: bool) -> Cells:
        """Those of them that it changes."""
        rows, cols = self.cells(kinds.shape[0], kinds.shape[1], wrap)
        spares_rock = self.spares_rock or isinstance(self.what, LayerPaint)
        painted = kinds[rows, cols] != ROCK if spares_rock else slice(None)
        return rows[painted], cols[painted]

    def apply(self, ocean: Ocean) -> None:
        what = self.what
        cells = self.painted_cells(ocean.kinds, ocean.wrap)
        if isinstance(what, LayerPaint):
            full = full_amount(ocean.life(layer_named(what.name)))
            ocean.layer(what.name)[cells] = full * what.fills
        else:
            ocean.paint(what, *cells, self.direction)

    def inverse(self, ocean: Ocean) -> "UndoableEdit":
        cells = self.cells(ocean.rows, ocean.cols, ocean.wrap)
        is_layer = isinstance(self.what, LayerPaint)
        return LayerPatch.of(ocean, cells) if is_layer else Patch.of(ocean, cells)

    def _swept(self) -> Cells:
        """The shape is convex, so it is enough to find where each of its rows begins and ends."""
        length = int(np.abs(np.subtract(self.end, self.start)).max()) + 1
        path = np.linspace(self.start, self.end, length).round().astype(np.intp)
        half_widths = footprint(self.size).sum(axis=1) // 2
        top = path[:, 0].min()
        lines = path[:, :1] - top + np.arange(self.size)
        firsts = np.full(lines.max() + 1, path[:, 1].max())
        lasts = np.full(lines.max() + 1, path[:, 1].min())
        np.minimum.at(firsts, lines, path[:, 1:] - half_widths)
        np.maximum.at(lasts, lines, path[:, 1:] + half_widths)
        widths = lasts - firsts + 1
        down = np.repeat(np.arange(len(widths)) + top - self.size // 2, widths)
        across = np.arange(len(down)) + np.repeat(firsts - (widths.cumsum() - widths), widths)
        return down, across


@dataclass(frozen=True, slots=True, eq=False)
class LayerPatch:
    """What the layers held in some cells. The fish that swim there now are left alone."""

    cells: Cells
    amounts: Mapping[str, NDArray[np.float64]]

    @classmethod
    def of(cls, ocean: Ocean, cells: Cells) -> "LayerPatch":
        return cls(cells, {layer.name: ocean.layer(layer)[cells] for layer in ocean.layers})

    def inverse(self, ocean: Ocean) -> "LayerPatch":
        return LayerPatch.of(ocean, self.cells)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (*self.cells, *self.amounts.values()))

    def apply(self, ocean: Ocean) -> None:
        for name, amounts in self.amounts.items():
            ocean.layer(name)[self.cells] = amounts * (ocean.kinds[self.cells] != ROCK)


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    """Some cells exactly as they were."""

    copies: CellCopies

    @classmethod
    def of(cls, ocean: Ocean, cells: Cells) -> "Patch":
        return cls(ocean.copy_cells(*cells))

    def inverse(self, ocean: Ocean) -> "Patch":
        return Patch.of(ocean, self.copies.cells)

    @property
    def nbytes(self) -> int:
        return self.copies.nbytes

    def apply(self, ocean: Ocean) -> None:
        ocean.put_back(self.copies)


@dataclass(frozen=True, slots=True)
class Configure:
    """New life settings for one species or layer."""

    what: type[Fish] | Layer
    life: Mapping[str, Any]
    painted: LayerPatch | None = None  # to bring back, after a new `start` has filled the layer

    def apply(self, ocean: Ocean) -> None:
        ocean.configure(self.what, **self.life)
        if self.painted:
            self.painted.apply(ocean)

    def inverse(self, ocean: Ocean) -> "Configure":
        life = ocean.life(self.what)
        if not isinstance(self.what, Layer) or ocean.steps:
            return Configure(self.what, life)
        rows, cols = np.nonzero(ocean.layer(self.what) != life["start"])
        return Configure(self.what, life, LayerPatch.of(ocean, (rows, cols)))

    @property
    def nbytes(self) -> int:
        return self.painted.nbytes if self.painted else 0


@dataclass(frozen=True, slots=True)
class Toggle:
    """One of the ocean's two switches, set the other way."""

    name: Literal["wrap", "moves_only"]

    def apply(self, ocean: Ocean) -> None:
        setattr(ocean, self.name, not getattr(ocean, self.name))

    def inverse(self, ocean: Ocean) -> "Toggle":
        return self


@dataclass(frozen=True, slots=True)
class RemoveSpecies:
    """Water in the place of all its fish."""

    name: str

    def apply(self, ocean: Ocean) -> None:
        ocean.paint(WATER, *self._cells(ocean))

    def inverse(self, ocean: Ocean) -> Patch:
        return Patch.of(ocean, self._cells(ocean))

    def _cells(self, ocean: Ocean) -> Cells:
        kinds = [ocean.kind_of(each) for each in ocean.species if each.__name__ == self.name]
        rows, cols = np.nonzero(np.isin(ocean.kinds, kinds))
        return rows, cols


@dataclass(frozen=True, slots=True)
class Reload:
    """A new version of a student's class, for the fish that are already swimming."""

    species: type[Fish]

    def apply(self, ocean: Ocean) -> None:
        ocean.replace_species(self.species)
