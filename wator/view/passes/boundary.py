"""What bounds the ocean: brick walls, or the glowing rim of a torus."""

import pygame
from pygame import Rect, Surface

from wator.view import art, style
from wator.view.camera import MARGIN, Camera
from wator.view.scene import Latest, Scene

_RIM = (style.mix(style.EDGE, style.AQUA, 0.35), style.PANEL_LIGHT, style.PANEL)  # from inside out
_CELL_TO_BRICK = 24  # close up, the wall grows with the fish


class Boundary:
    def __init__(self) -> None:
        self._bricks: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        if scene.frame.wrap:
            _paint_rim(surface, scene.camera)
        else:
            self._paint_walls(surface, scene.camera)

    def _paint_walls(self, surface: Surface, camera: Camera) -> None:
        zoom = (
            camera.unit if camera.fitted else max(camera.unit, int(camera.scale) // _CELL_TO_BRICK)
        )
        thickness, viewport = MARGIN * zoom, camera.viewport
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
