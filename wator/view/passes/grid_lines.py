"""Grid lines, and the seam of a torus once it has been rolled into sight."""

from pygame import Surface

from wator.view import style
from wator.view.axis import Axis
from wator.view.scene import Scene

LINE = (27, 64, 106)
SEAM = style.mix(style.EDGE, style.AQUA, 0.35)

_CLOSEST_LINES = 4  # pixels; further out there is a line every 10, 100 or 1,000 cells
_CLOSEST_COARSE_LINES = 12
_DASH = 6


class GridLines:
    def paint(self, surface: Surface, scene: Scene) -> None:
        camera, area = scene.camera, scene.camera.area
        if scene.grid:
            every = _cells_between_lines(camera.scale)
            for x in _lines(camera.x, every):
                surface.fill(LINE, (x, area.top, 1, area.height))
            for y in _lines(camera.y, every):
                surface.fill(LINE, (area.left, y, area.width, 1))


class Seam:
    def paint(self, surface: Surface, scene: Scene) -> None:
        camera, dash = scene.camera, _DASH * scene.camera.unit
        for x in _lines(camera.x, camera.x.cells):
            for y in camera.y.covered[:: 2 * dash]:
                surface.fill(SEAM, (x, y, camera.unit, dash))
        for y in _lines(camera.y, camera.y.cells):
            for x in camera.x.covered[:: 2 * dash]:
                surface.fill(SEAM, (x, y, dash, camera.unit))


def _cells_between_lines(scale: float) -> int:
    if scale >= _CLOSEST_LINES:
        return 1
    every = 10
    while every * scale < _CLOSEST_COARSE_LINES:
        every *= 10
    return every


def _lines(axis: Axis, every: int) -> list[int]:
    """The pixels inside the ocean where a cell begins whose number is a multiple of `every`."""
    in_sight = axis.in_sight
    first_seam = in_sight.start // axis.cells * axis.cells
    seams = range(first_seam, in_sight.stop, axis.cells)
    cells = (seam + cell for seam in seams for cell in range(0, axis.cells, every))
    pixels = [axis.pixel_of(cell) for cell in cells if cell in in_sight]
    return [pixel for pixel in pixels if pixel > axis.covered.start]
