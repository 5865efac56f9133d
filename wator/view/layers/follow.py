"""The followed fish: its trail and candidate cells below the fish, and a marker on top."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import Surface, Vector2

from wator.simulation.frame import Cell, FishInfo
from wator.view import shapes, style
from wator.view.axis import Axis
from wator.view.camera import Camera
from wator.view.scene import Scene

CANDIDATE = (120, 255, 170)

_SMALLEST_MARKER = 20  # units
_CANDIDATE_ALPHA = 70
_TRAIL_WIDTH = 1 / 8  # of a cell


class TrailAndChoices:
    def paint(self, surface: Surface, scene: Scene) -> None:
        followed, camera = scene.frame.followed, scene.camera
        if followed is None:
            return
        for cell in set(scene.frame.candidates):
            rect = camera.rect_of(*cell)
            shapes.paint_tint(surface, rect, CANDIDATE, _CANDIDATE_ALPHA)
            pygame.draw.rect(surface, CANDIDATE, rect, camera.unit)
        moves = [(a, b) for a, b in pairwise((*scene.frame.trail, followed.cell)) if a != b]
        for number, move in enumerate(moves, start=1):
            color = style.mix(style.EDGE, style.ACCENT, number / len(moves))
            _paint_move(surface, camera, *move, color)


class FollowedMarker:
    def paint(self, surface: Surface, scene: Scene) -> None:
        followed, unit = scene.frame.followed, scene.camera.unit
        if followed is None:
            return
        rect = scene.camera.rect_of(*followed.cell).move(_still_to_swim(followed, scene))
        marker = shapes.at_least(rect.inflate(4 * unit, 4 * unit), _SMALLEST_MARKER * unit)
        shapes.paint_brackets(surface, marker, style.ACCENT, unit)


def _still_to_swim(fish: FishInfo, scene: Scene) -> Vector2:
    details = scene.frame.details_at(np.array(fish.cell[:1]), np.array(fish.cell[1:]))
    move = Vector2(int(details.moved_cols[0]), int(details.moved_rows[0]))
    return -move * scene.lag * scene.camera.scale


def _paint_move(
    surface: Surface, camera: Camera, start: Cell, end: Cell, color: style.Color
) -> None:
    """Drawn from both ends, so that a move across the seam goes out one side and in the other."""
    move = Vector2(_shortest(camera.x, end[1] - start[1]), _shortest(camera.y, end[0] - start[0]))
    move *= camera.scale
    first, last = Vector2(camera.rect_of(*start).center), Vector2(camera.rect_of(*end).center)
    width = max(2 * camera.unit, int(camera.scale * _TRAIL_WIDTH))
    pygame.draw.line(surface, color, first, first + move, width)
    pygame.draw.line(surface, color, last - move, last, width)


def _shortest(axis: Axis, cells: int) -> int:
    half = axis.cells // 2
    return (cells + half) % axis.cells - half if axis.wrap else cells
