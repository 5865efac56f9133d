"""What the layers are asked to draw, and what they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from wator.model.fish.direction import Direction
from wator.simulation.edits import Paint
from wator.simulation.frame import Cell, Frame
from wator.view.camera import Camera
from wator.view.coloring import Coloring
from wator.view.hud import Hud
from wator.view.style import Pixel

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class BrushPreview:
    """What a click would paint. The footprint's middle, [rows // 2, cols // 2], is on `cell`."""

    cell: Cell
    footprint: NDArray[np.bool_]
    what: Paint
    direction: Direction | None = None

    @property
    def look(self) -> tuple[object, ...]:
        """Equal for previews that look the same."""
        return self.cell, self.footprint.shape, self.footprint.tobytes(), self.what, self.direction


@dataclass(frozen=True)
class Scene:
    frame: Frame
    revision: int  # changes when any cell may have; a frame that is only refocused keeps it
    coloring: Coloring
    camera: Camera
    grid: bool
    progress: float  # through the last step's glide; 1 at rest
    effects: bool
    preview: BrushPreview | None
    pointer: Pixel | None
    hud: Hud

    @property
    def lag(self) -> float:
        """How much of its last move a fish has still to swim. It starts and stops gently."""
        return 1 - self.progress**2 * (3 - 2 * self.progress)


class ViewLayer(Protocol):
    def paint(self, surface: Surface, scene: Scene) -> None: ...


class Latest(Generic[Value]):
    """Keeps one result for as long as it is asked for with the same key."""

    def __init__(self) -> None:
        self._kept: tuple[object, Value] | None = None

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        if self._kept is None or self._kept[0] != key:
            self._kept = key, make()
        return self._kept[1]
