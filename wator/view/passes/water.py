"""What lies behind the fish: the water and sea floor, walls or rim, grid lines and seam."""

import pygame
from pygame import Rect, Surface

from wator.view import art, style, waters
from wator.view.camera import MARGIN, Axis, Camera
from wator.view.scene import Latest, Scene

_RIM = (style.mix(style.EDGE, style.AQUA, 0.35), style.PANEL_LIGHT, style.PANEL)  # from inside out
_CELL_TO_BRICK = 24  # close up, the wall grows with the fish

GRID_LINE = (27, 64, 106)
SEAM = style.mix(style.EDGE, style.AQUA, 0.35)

_CLOSEST_LINES = 4  # pixels; further out there is a line every 10, 100 or 1,000 cells
_CLOSEST_COARSE_LINES = 12
_DASH = 6


class Backdrop:
    """The water, and the dark sea floor around it."""

    def __init__(self) -> None:
        self._water: Latest[Surface] = Latest()
        self._floor: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        viewport = scene.camera.viewport
        area = scene.camera.area
        key = scene.hud.waters, viewport.size, scene.camera.unit * waters.GRAIN
        if area != viewport:
            surface.blit(self._floor.get(key, lambda: waters.sea_floor(*key)), viewport)
        water = self._water.get(key, lambda: waters.water(*key))
        surface.blit(water, area, area.move(-viewport.x, -viewport.y))


class Boundary:
    """Brick walls, or the glowing rim of a torus."""

    def __init__(self) -> None:
        self._bricks: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        if scene.frame.wrap:
            _paint_rim(surface, scene.camera)
        else:
            self._paint_walls(surface, scene.camera)

    def _paint_walls(self, surface: Surface, camera: Camera) -> None:
        zoom = camera.unit
        if not camera.fitted:
            zoom = max(zoom, int(camera.scale) // _CELL_TO_BRICK)
        thickness = MARGIN * zoom
        viewport = camera.viewport
        size = viewport.width + thickness, viewport.height + thickness
        bricks = self._bricks.get(
            (size, zoom), lambda: art.tiled(art.scenery("wall", style.BRICK, zoom), size)
        )
        # The bricks are laid from the ocean's corner, so that they move with it.
        shift_x = (viewport.x - camera.x.pixel_of(0)) % thickness - viewport.x
        shift_y = (viewport.y - camera.y.pixel_of(0)) % thickness - viewport.y
        for side in _sides(camera.area, thickness):
            wall = side.clip(viewport)
            surface.blit(bricks, wall, wall.move(shift_x, shift_y))


def _paint_rim(surface: Surface, camera: Camera) -> None:
    for ring, color in enumerate(_RIM, start=1):
        around = camera.area.inflate(2 * ring * camera.unit, 2 * ring * camera.unit)
        pygame.draw.rect(surface, color, around, camera.unit)


def _sides(inside: Rect, thickness: int) -> list[Rect]:
    outside = inside.inflate(2 * thickness, 2 * thickness)
    return [
        Rect(outside.left, outside.top, outside.width, thickness),
        Rect(outside.left, inside.bottom, outside.width, thickness),
        Rect(outside.left, inside.top, thickness, inside.height),
        Rect(inside.right, inside.top, thickness, inside.height),
    ]


class GridLines:
    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        area = scene.camera.area
        if scene.grid:
            every = _cells_between_lines(camera.scale)
            for x in _lines(camera.x, every):
                surface.fill(GRID_LINE, (x, area.top, 1, area.height))
            for y in _lines(camera.y, every):
                surface.fill(GRID_LINE, (area.left, y, area.width, 1))


class Seam:
    """Where the edges of a torus meet, once that has been rolled into sight."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        dash = _DASH * scene.camera.unit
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
