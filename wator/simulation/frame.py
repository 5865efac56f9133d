"""A picture of one finished step, safe to read while a worker thread steps on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.engine.offsets import SIGHT as SIGHT
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.layer import Layer, full_amount
from wator.model.ocean.ocean import Details, Ocean
from wator.model.ocean.odds import Odds
from wator.model.ocean.placement import Cell as Cell
from wator.model.ocean.player import Player
from wator.simulation.following import Tracker

FULL = 255  # a layer's highest level
SMALL_OCEAN = 128 * 128  # up to here it is cheapest to keep every fish's details


@dataclass(frozen=True, eq=False)
class LayerLevels:
    layer: Layer
    settings: Mapping[str, float]
    levels: NDArray[np.uint8]  # for each cell, from 0 to FULL

    @classmethod
    def of(cls, ocean: Ocean, layer: Layer) -> "LayerLevels":
        settings = ocean.life(layer)
        with np.errstate(over="ignore", invalid="ignore"):
            levels = ocean.layer(layer).astype(np.float32)
            levels *= FULL / full_amount(settings)
            return cls(layer, settings, levels.clip(0, FULL, out=levels).astype(np.uint8))


@dataclass(frozen=True, eq=False)
class Shading:
    """One value of every fish, as in a `Reading`."""

    name: str
    values: NDArray[np.float32]
    labels: tuple[str, ...]
    limits: tuple[float, float] | None  # the least and the greatest; None if no fish has one
    means: Mapping[str, float]  # the mean under the name; or each label's share of the fish

    @classmethod
    def of(cls, ocean: Ocean, name: str | None) -> "Shading | None":
        if name is None or name not in ocean.readings().names():
            return None
        values, labels = ocean.readings().of(name)
        known = values.ravel().compress(~np.isnan(values.ravel()))
        if not known.size:
            return cls(name, values, labels, None, {})
        if labels:
            shares = np.bincount(known.astype(np.intp), minlength=len(labels)) / known.size
            means = dict(zip(labels, shares.tolist(), strict=True))
        else:
            means = {name: float(known.mean(dtype=np.float64))}
        return cls(name, values, labels, (float(known.min()), float(known.max())), means)


class Area(NamedTuple):
    """A block of cells. It may start anywhere and run across the seam."""

    top: int
    left: int
    rows: int
    cols: int


class Focus(NamedTuple):
    """Where somebody is looking closely. A frame holds the details of these cells only."""

    area: Area | None = None
    pointer: Cell | None = None
    color_by: str | None = None  # what the whole ocean's fish are shaded by


class FishInfo(NamedTuple):
    """One fish as it was seen."""

    species: type[Fish]
    cell: Cell
    direction: Direction
    age: int
    hunger: int
    memory: Mapping[str, Any]


class Failure(NamedTuple):
    """A turn that ended in a mistake."""

    cell: Cell
    wanted: Cell | None  # the cell that the fish asked for, if that was the mistake


@dataclass(frozen=True, eq=False)
class Frame:
    """Every cell's kind, and the details of the fish in focus."""

    kinds: NDArray[np.uint8]
    steps: int
    seed: int
    wrap: bool
    moves_only: bool
    species: Mapping[int, type[Fish]]  # by kind, in tree order
    counts: Mapping[type[Fish], int]
    life: Mapping[type[Fish], Mapping[str, Any]]
    layers: Mapping[str, LayerLevels]
    colors: NDArray[np.uint32] | None  # of the fish that have their own, as `Readings.colors`
    readable: tuple[str, ...]  # what the fish can be shaded by
    shading: Shading | None
    area: Area
    details: Details  # of the area
    pointed: FishInfo | None
    followed: FishInfo | None
    outcomes: Odds[Cell | None]  # where the followed fish may end its turn; None is a jump
    trail: tuple[Cell, ...]  # where it has been, oldest first
    player: Player | None
    steered: FishInfo | None  # the player's fish, while it lives
    failure: Failure | None = None  # of the step that was tried next

    @classmethod
    def of(cls, ocean: Ocean, focus: Focus | None = None, trail: tuple[Cell, ...] = ()) -> "Frame":
        """The ocean as it is now."""
        followed = ocean.followed
        player = ocean.player
        readings = ocean.readings()
        focus = focus or Focus()
        return cls(
            kinds=ocean.kinds.copy(),
            steps=ocean.steps,
            seed=ocean.seed,
            wrap=ocean.wrap,
            moves_only=ocean.moves_only,
            species={ocean.kind_of(species): species for species in ocean.species},
            counts=ocean.counts(),
            life={species: ocean.life(species) for species in ocean.species},
            layers={layer.name: LayerLevels.of(ocean, layer) for layer in ocean.layers},
            colors=readings.colors(),
            readable=readings.names(),
            shading=Shading.of(ocean, focus.color_by),
            followed=_fish_info(ocean, followed),
            outcomes=ocean.outcomes(*followed, quick=True) if followed else Odds(),
            trail=trail,
            player=player,
            steered=_fish_info(ocean, player.cell if player and player.is_alive else None),
            **_in_focus(ocean, focus),
        )

    def refocused(self, ocean: Ocean, focus: Focus) -> "Frame":
        """The same moment of the same ocean, with the details of other cells."""
        is_shaded = self.shading and self.shading.name == focus.color_by
        shading = self.shading if is_shaded else Shading.of(ocean, focus.color_by)
        return replace(self, shading=shading, **_in_focus(ocean, focus))

    @property
    def rows(self) -> int:
        return int(self.kinds.shape[0])

    @property
    def cols(self) -> int:
        return int(self.kinds.shape[1])

    @property
    def population(self) -> int:
        return sum(self.counts.values())

    def details_at(self, rows: NDArray[np.integer], cols: NDArray[np.integer]) -> Details:
        """The details of those cells. Out of focus, a fish is a resting adult that faces east."""
        down = (rows - self.area.top) % self.rows
        across = (cols - self.area.left) % self.cols
        known = (down < self.area.rows) & (across < self.area.cols)
        index = np.where(known, down, 0), np.where(known, across, 0)
        resting = (Direction.EAST.value, 1, 1, 0, 0, False, False)
        pairs: Iterable[tuple[Any, int]] = zip(self.details, resting, strict=True)
        return Details(*(np.where(known, values[index], default) for values, default in pairs))


def _in_focus(ocean: Ocean, focus: Focus) -> dict[str, Any]:
    area = _area_to_keep(ocean, focus.area)
    rows = np.arange(area.top, area.top + area.rows) % ocean.rows
    cols = np.arange(area.left, area.left + area.cols) % ocean.cols
    details = ocean.details(np.ix_(rows, cols))
    return {"area": area, "details": details, "pointed": _fish_info(ocean, focus.pointer)}


def _area_to_keep(ocean: Ocean, wanted: Area | None) -> Area:
    if ocean.rows * ocean.cols <= SMALL_OCEAN:
        return Area(0, 0, ocean.rows, ocean.cols)
    top, left, rows, cols = wanted or Area(0, 0, 1, 1)
    return Area(top, left, min(max(rows, 1), ocean.rows), min(max(cols, 1), ocean.cols))


def _fish_info(ocean: Ocean, cell: Cell | None) -> FishInfo | None:
    if cell is None or not (0 <= cell[0] < ocean.rows and 0 <= cell[1] < ocean.cols):
        return None
    fish = ocean[cell]
    if fish is None:
        return None
    return FishInfo(type(fish), cell, fish.direction, fish.age, fish.hunger, dict(fish.memory))


class LatestFrame:
    """The frame of the present moment. It is made only when it is asked for, and then kept."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._focus = Focus()
        self._frame: Frame | None = None
        self._failure: Failure | None = None

    @property
    def is_outdated(self) -> bool:
        return self._frame is None

    def outdate(self) -> None:
        self._frame = None

    def mark(self, failure: Failure | None) -> None:
        """In the next frame only."""
        self._frame = None
        self._failure = failure

    def look(self, ocean: Ocean, focus: Focus) -> None:
        self._focus = focus
        if self._frame is not None:
            self._frame = self._frame.refocused(ocean, focus)

    def of(self, ocean: Ocean) -> Frame:
        if self._frame is None:
            frame = Frame.of(ocean, self._focus, self._tracker.trail(ocean))
            self._frame = replace(frame, failure=self._failure)
            self._failure = None
        return self._frame
