"""The fish whose turn failed, and the cell that it wanted."""

import pygame
from pygame import Surface

from wator.view import shapes, style
from wator.view.scene import Scene

_SMALLEST_MARKER, _SMALLEST_CROSS = 24, 10  # units


class FailureMarker:
    def paint(self, surface: Surface, scene: Scene) -> None:
        failure, camera, unit = scene.frame.failure, scene.camera, scene.camera.unit
        if failure is None:
            return
        fish = camera.rect_of(*failure.cell).inflate(4 * unit, 4 * unit)
        marker = shapes.at_least(fish, _SMALLEST_MARKER * unit)
        # A red mark alone would be lost among sharks.
        pygame.draw.circle(surface, style.WHITE, marker.center, marker.width * 1.2, 2 * unit)
        shapes.paint_brackets(surface, marker, style.DANGER, unit)
        if failure.wanted:
            cell = shapes.at_least(camera.rect_of(*failure.wanted), _SMALLEST_CROSS * unit)
            pygame.draw.rect(surface, style.DANGER, cell, unit)
            for ends in ((cell.topleft, cell.bottomright), (cell.bottomleft, cell.topright)):
                pygame.draw.line(surface, style.WHITE, *ends, 2 * unit)
