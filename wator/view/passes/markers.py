"""Marks on single fish: the one that is followed, and the one whose turn failed."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from wator.simulation.frame import Cell
from wator.view import shapes, style, text
from wator.view.camera import Axis, Camera
from wator.view.scene import Scene, is_jump

CANDIDATE = (120, 255, 170)
LEAST_FOR_CHANCES = 22  # units: a smaller cell has no room for a number

_SMALLEST_MARKER = 20  # units
_IMPOSSIBLE_ALPHA = 40
_CERTAIN_ALPHA = 150
_TRAIL_WIDTH = 1 / 8  # of a cell

_SMALLEST_FAILURE = 24  # units
_SMALLEST_CROSS = 10  # units


class TrailAndChoices:
    """Below the fish: where the followed one has been, and the cells that it may go to next."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        followed = scene.frame.followed
        camera = scene.camera
        if followed is None:
            return
        for cell, chance in _choices(scene).items():
            rect = camera.rect_of(*cell)
            alpha = round(_IMPOSSIBLE_ALPHA + chance * (_CERTAIN_ALPHA - _IMPOSSIBLE_ALPHA))
            shapes.paint_tint(surface, rect, CANDIDATE, alpha)
            pygame.draw.rect(surface, CANDIDATE, rect, camera.unit)
        moves = [(a, b) for a, b in pairwise((*scene.frame.trail, followed.cell)) if a != b]
        for number, move in enumerate(moves, start=1):
            color = style.mix(style.EDGE, style.ACCENT, number / len(moves))
            _paint_move(surface, camera, *move, color)


class FollowedMarker:
    """Above the fish: brackets around the followed one, and the chance of each next cell."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        followed = scene.frame.followed
        unit = scene.camera.unit
        if followed is None:
            return
        rect = scene.camera.rect_of(*followed.cell).move(still_to_swim(followed.cell, scene))
        marker = shapes.at_least(rect.inflate(4 * unit, 4 * unit), _SMALLEST_MARKER * unit)
        shapes.paint_brackets(surface, marker, style.ACCENT, unit)
        if scene.camera.scale >= LEAST_FOR_CHANCES * unit:
            odds = scene.frame.outcomes
            for cell, chance in _choices(scene).items():
                _paint_chance(
                    surface, scene.camera.rect_of(*cell), percent(chance, odds.is_sampled), unit
                )


def _choices(scene: Scene) -> dict[Cell, float]:
    """A jump has no cell to mark, so the fish's card tells of it."""
    return {cell: chance for cell, chance in scene.frame.outcomes.items() if cell is not None}


def percent(chance: float, is_sampled: bool) -> str:
    """Rounding never makes a move look impossible, or certain."""
    about = "~" if is_sampled else ""  # the fish's card explains it
    if chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{about}{chance:.0%}"


def _paint_chance(surface: Surface, cell: Rect, chance: str, unit: int) -> None:
    words = text.render(chance, CANDIDATE, unit)
    place = words.get_rect(midbottom=cell.midbottom)
    shapes.paint_tint(surface, place.inflate(0, -2 * unit), style.ABYSS, 200)
    surface.blit(words, place)


def still_to_swim(cell: Cell, scene: Scene) -> Vector2:
    details = scene.frame.details_at(np.array(cell[:1]), np.array(cell[1:]))
    move = Vector2(int(details.moved_cols[0]), int(details.moved_rows[0]))
    if is_jump(move.y, move.x):
        return Vector2()
    return -move * scene.lag * scene.camera.scale


def _paint_move(
    surface: Surface, camera: Camera, start: Cell, end: Cell, color: style.Color
) -> None:
    """Drawn from both ends, so that a move across the seam goes out one side and in the other.

    A jump has only a ring at each end.
    """
    move = Vector2(shortest(camera.x, end[1] - start[1]), shortest(camera.y, end[0] - start[0]))
    first = Vector2(camera.rect_of(*start).center)
    last = Vector2(camera.rect_of(*end).center)
    width = max(2 * camera.unit, int(camera.scale * _TRAIL_WIDTH))
    if is_jump(move.y, move.x):
        for end_point in (first, last):
            pygame.draw.circle(surface, color, end_point, 3 * width, width // 2)
        return
    move *= camera.scale
    pygame.draw.line(surface, color, first, first + move, width)
    pygame.draw.line(surface, color, last - move, last, width)


def shortest(axis: Axis, cells: int) -> int:
    half = axis.cells // 2
    return (cells + half) % axis.cells - half if axis.wrap else cells


class FailureMarker:
    """The fish whose turn failed, and the cell that it wanted."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        failure = scene.frame.failure
        camera = scene.camera
        unit = scene.camera.unit
        if failure is None:
            return
        fish = camera.rect_of(*failure.cell).inflate(4 * unit, 4 * unit)
        marker = shapes.at_least(fish, _SMALLEST_FAILURE * unit)
        # A red mark alone would be lost among sharks.
        pygame.draw.circle(surface, style.WHITE, marker.center, marker.width * 1.2, 2 * unit)
        shapes.paint_brackets(surface, marker, style.DANGER, unit)
        if failure.wanted:
            cell = shapes.at_least(camera.rect_of(*failure.wanted), _SMALLEST_CROSS * unit)
            pygame.draw.rect(surface, style.DANGER, cell, unit)
            for ends in ((cell.topleft, cell.bottomright), (cell.bottomleft, cell.topright)):
                pygame.draw.line(surface, style.WHITE, *ends, 2 * unit)
