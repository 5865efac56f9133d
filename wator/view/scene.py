"""What the drawing passes are asked to draw, and what they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pygame import Surface

from wator.model.fish.direction import Direction
from wator.simulation.edits import Paint
from wator.simulation.frame import SIGHT, Cell, Frame
from wator.view.camera import Camera, Indexes
from wator.view.coloring import Coloring
from wator.view.style import Pixel
from wator.view.waters import USUAL, Waters

BAR_HEIGHT = 44  # units
ANIMATION_SECONDS = 1.6  # a Hud's ages stop here, so that an idle window is not painted

Value = TypeVar("Value")


class Ending(NamedTuple):
    title: str
    result: str
    more: str
    keys: str
    stars: int | None = None  # None where there are none to win
    button: str = ""  # the name of one below the card


class Hud(NamedTuple):
    """What a game asks to have shown over the ocean."""

    facts: tuple[tuple[str, str], ...] = ()  # names and numbers, along the top
    hint: str = ""
    ending: Ending | None = None
    countdown: int = 0
    ending_age: float = ANIMATION_SECONDS
    gain: int = 0  # the points last scored
    gain_age: float = ANIMATION_SECONDS
    finish: int | None = None  # the column of a race's finish line
    finishes: tuple[tuple[str, int], ...] = ()  # species and their steps, the winner first
    pearls: tuple[Cell, ...] = ()
    waters: Waters = USUAL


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


class LineMarks(NamedTuple):
    """One line of a turn that is being explained. Its frame is shown in place of the ocean's."""

    frame: Frame
    start: Cell
    end: Cell | None
    looked_at: tuple[Cell, ...]
    named: tuple[Cell, ...]  # in what the line came to
    has_failed: bool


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
    line_marks: LineMarks | None = None
    offers_why: bool = False

    @property
    def lag(self) -> float:
        """How much of its last move a fish has still to swim. It starts and stops gently."""
        return 1 - self.progress**2 * (3 - 2 * self.progress)


def is_jump(rows: ArrayLike, cols: ArrayLike) -> NDArray[np.bool_]:
    """A move that is longer than any fish can swim has no path to draw."""
    is_too_long: NDArray[np.bool_] = np.maximum(np.abs(rows), np.abs(cols)) > SIGHT
    return is_too_long


class DrawingPass(Protocol):
    """Paints one thing in the scene, over what the passes before it have painted."""

    def paint(self, surface: Surface, scene: Scene) -> None: ...


class Latest(Generic[Value]):
    """Keeps one result for as long as it is asked for with the same key."""

    def __init__(self) -> None:
        self._kept: tuple[object, Value] | None = None

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        if self._kept is None or self._kept[0] != key:
            self._kept = key, make()
        return self._kept[1]


class Nearby:
    """The block of cells that a close camera sees, and where each is on the screen.

    It is indexed by `down` and `across`, from the block's own corner.
    """

    def __init__(self, frame: Frame, camera: Camera) -> None:
        rows = np.array(camera.y.around)
        cols = np.array(camera.x.around)
        self.rows, self.cols = rows % frame.rows, cols % frame.cols
        self.tops = camera.y.pixel_of(rows)
        self.lefts = camera.x.pixel_of(cols)
        self.kinds = frame.kinds[np.ix_(self.rows, self.cols)]
        self.cell = int(camera.scale)

    def variations(self, down: Indexes, across: Indexes) -> Indexes:
        """A patternless number that belongs to each cell, so that neighbors do not look alike."""
        mixed: Indexes = self.rows[down] * 7919 + self.cols[across] * 104_729
        return mixed * mixed % 1009
