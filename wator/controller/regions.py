"""Where each part of the window goes. The rest go where the ocean's shape leaves room."""

from enum import Enum, auto
from math import ceil
from typing import NamedTuple

from pygame import Rect

from wator.view import scoreboard
from wator.view.camera import MARGIN, SPRITE_SCALE
from wator.view.style import Size
from wator.widgets.space import Space

LEAST_ROOM = (680, 450)  # units, as are the lengths below
OCEAN_SHARE = 0.86  # of the height, which a column beside the ocean leaves it if it can
SCOREBOARD_SHARE = 0.3  # of the height, which a strip above the ocean may take from it
PHASE_SHARE = 0.38  # of the width of the charts, when they are side by side
SIDEBAR_SHARE = 0.23  # of the width
CODE_SHARE = 0.42  # of the width, at least
PUZZLE_SHARE = 0.48  # of the width
THUMBNAILS_SHARE = 0.2  # of the height
THINNEST = 0.6  # a thinner ocean still gets a view of this shape, to zoom in on


class Limits(NamedTuple):
    least: int
    most: int

    def nearest(self, length: float) -> int:
        return int(min(max(length, self.least), self.most))


SIDEBAR_WIDTH, CODE_WIDTH, COLUMN_WIDTH = Limits(280, 340), Limits(400, 860), Limits(180, 380)
CORNER_HEIGHT = 96
THUMBNAILS_HEIGHT = Limits(84, 190)
CHART_HEIGHT, COLUMN_CHART_HEIGHT = Limits(76, 220), Limits(100, 380)


class Mode(Enum):
    USUAL = auto()
    CODE = auto()  # a wide sidebar, with room for a small population chart at most
    PUZZLE = auto()  # a wide sidebar, and a strip of small oceans below the ocean
    BARE = auto()  # only the ocean and the scoreboard


class _Stage(NamedTuple):
    """All but the sidebar. A part that is not shown has an empty rectangle."""

    scoreboard: Rect
    ocean: Rect
    chart: Rect = Rect()
    phase: Rect = Rect()


class Regions(NamedTuple):
    size: Size
    unit: int
    scoreboard: Rect
    ocean: Rect
    chart: Rect
    phase: Rect
    sidebar: Rect
    thumbnails: Rect = Rect()

    @property
    def notices(self) -> Rect:
        """Notices pile up from the bottom of this, and so never cover a fish."""
        return self.sidebar or self.scoreboard

    @property
    def usual_sidebar_width(self) -> int:
        """In units. Start and the tabs keep to it, so that they stay put as the sidebar widens."""
        return SIDEBAR_WIDTH.nearest(self.sidebar.right // self.unit * SIDEBAR_SHARE)

    @property
    def corner(self) -> Rect:
        """What a wide sidebar has free, beside Start and the tabs."""
        corner = Space(self.sidebar, self.unit).top(CORNER_HEIGHT)
        corner.left(1, gap=0)  # the sidebar's edge
        return corner.left(corner.width - self.usual_sidebar_width)

    @classmethod
    def of(cls, size: Size, unit: int, cells: Size, species: int, mode: Mode) -> "Regions":
        """`cells` is the ocean's columns and rows. A window forced too small shows the top left."""
        whole = Rect((0, 0), size).union(0, 0, LEAST_ROOM[0] * unit, LEAST_ROOM[1] * unit)
        space = Space(whole, unit)
        sidebar = space.right(_sidebar_width(space, cells, mode), gap=0)
        if mode is Mode.PUZZLE:
            thumbnails = space.bottom(THUMBNAILS_HEIGHT.nearest(space.height * THUMBNAILS_SHARE), 0)
            most = int(space.height * SCOREBOARD_SHARE)
            strip = space.top(min(scoreboard.strip_height(space.width, species), most), gap=0)
            return cls(size, unit, *_Stage(strip.rect, space.rect), sidebar, thumbnails.rect)
        has_charts = mode is Mode.USUAL
        stages = [_stacked(space.inset(0), cells, species, has_charts)]
        if mode is not Mode.CODE:
            stages.insert(0, _beside(space.inset(0), cells, species, has_charts))
        best = max(stages, key=lambda stage: _cell_size(stage.ocean, cells, unit))
        regions = cls(size, unit, *best, sidebar)
        return regions._replace(chart=_chart_above_code(regions)) if mode is Mode.CODE else regions


def _chart_above_code(regions: Regions) -> Rect:
    width = regions.sidebar.right // regions.unit
    is_too_narrow = width * CODE_SHARE - regions.usual_sidebar_width < COLUMN_WIDTH.least
    return Rect() if is_too_narrow else regions.corner


def _sidebar_width(space: Space, cells: Size, mode: Mode) -> int:
    if mode is Mode.PUZZLE:
        return CODE_WIDTH.nearest(space.width * PUZZLE_SHARE)
    if mode is Mode.CODE:
        spare = space.width - _ocean_width(space, cells)
        return CODE_WIDTH.nearest(max(spare, space.width * CODE_SHARE))
    return SIDEBAR_WIDTH.nearest(space.width * SIDEBAR_SHARE) if mode is Mode.USUAL else 0


def _beside(space: Space, cells: Size, species: int, has_charts: bool) -> _Stage:
    """The scoreboard and the charts in a column, left of the ocean."""
    width = COLUMN_WIDTH.nearest(space.width - _ocean_width(space, cells))
    column = Space(space.left(width, gap=0), space.unit)
    if not has_charts:
        return _Stage(column.rect, space.rect)
    spare = column.height - scoreboard.column_height(width, species)
    height = COLUMN_CHART_HEIGHT.nearest(min(spare / 2, width))
    phase = column.bottom(height, gap=0).rect
    chart = column.bottom(height, gap=0).rect
    return _Stage(column.rect, space.rect, chart, phase)


def _stacked(space: Space, cells: Size, species: int, has_charts: bool) -> _Stage:
    """The scoreboard above the ocean, and the charts below it."""
    ocean_height = (space.width - 2 * MARGIN) * max(cells[1] / cells[0], THINNEST) + 2 * MARGIN
    least_for_charts = CHART_HEIGHT.least if has_charts else 0
    spare = space.height - ocean_height - least_for_charts
    most = int(max(space.height * SCOREBOARD_SHARE, spare))
    strip = space.top(min(scoreboard.strip_height(space.width, species), most), gap=0).rect
    if not has_charts:
        return _Stage(strip, space.rect)
    charts = space.bottom(CHART_HEIGHT.nearest(space.height - ocean_height), gap=0)
    phase = charts.right(min(round(charts.width * PHASE_SHARE), 2 * charts.height), gap=0)
    return _Stage(strip, space.rect, charts.rect, phase)


def _ocean_width(space: Space, cells: Size) -> int:
    """The width that lets the ocean have its share of the height, in cells of whole pixels."""
    cell = OCEAN_SHARE * space.rect.height / cells[1]
    cell = ceil(cell) if cell >= SPRITE_SCALE else space.rect.height / cells[1]
    return max(ceil(cell * cells[0] / space.unit) + 2 * MARGIN, int(space.height * THINNEST))


def _cell_size(ocean: Rect, cells: Size, unit: int) -> float:
    size = min((ocean.size[axis] - 2 * MARGIN * unit) / cells[axis] for axis in (0, 1))
    return int(size) if size >= SPRITE_SCALE else size
