"""Marks on the ocean for one line of a turn that is being explained."""

import pygame
from pygame import Rect, Surface, Vector2

from wator.view import shapes, style, text
from wator.view.camera import Camera
from wator.view.passes.markers import shortest
from wator.view.scene import LineMarks, Scene

LOOKED_AT = style.ACCENT
NAMED = (120, 255, 170)
SHADE_ALPHA = 120  # over all the cells that the line has nothing to do with
GLOW_ALPHA = 36
SMALLEST_MARKER = 14  # units
BUTTON_SIZE = (76, 28)
BUTTON_MARGIN = 8


class ExplainedLine:
    """Shades the ocean but for the fish and the line's cells, and points to where it will go."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        marks = scene.line_marks
        camera = scene.camera
        unit = camera.unit
        if marks is None:
            return
        _paint_shade(surface, camera, marks)
        for cell in marks.looked_at:
            _paint_lit(surface, camera.rect_of(*cell), LOOKED_AT, unit)
        for cell in marks.named:
            rect = camera.rect_of(*cell)
            color = style.DANGER if marks.has_failed else NAMED
            if cell in marks.looked_at:
                pygame.draw.rect(surface, color, rect.inflate(-6 * unit, -6 * unit), 2 * unit)
            else:
                _paint_lit(surface, rect, color, unit)
        fish = shapes.at_least(camera.rect_of(*marks.start), SMALLEST_MARKER * unit)
        color = style.DANGER if marks.has_failed else style.WHITE
        shapes.paint_brackets(surface, fish.inflate(4 * unit, 4 * unit), color, unit)
        if marks.end not in (None, marks.start):
            _paint_arrow(surface, camera, marks)


class WhyButton:
    """In a corner of the ocean, while a fish is followed."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        if scene.offers_why:
            unit = scene.camera.unit
            place = place_of_why_button(scene.camera)
            shapes.paint_notched_box(surface, place, unit, style.ACCENT, style.ABYSS)
            text.write(surface, "Why?  Y", style.ABYSS, unit, True, center=place.center)


def place_of_why_button(camera: Camera) -> Rect:
    corner = Vector2(camera.viewport.bottomright) - Vector2(BUTTON_MARGIN * camera.unit)
    return Rect((0, 0), Vector2(BUTTON_SIZE) * camera.unit).move_to(bottomright=corner)


def _paint_shade(surface: Surface, camera: Camera, marks: LineMarks) -> None:
    area = camera.area
    shade = Surface(area.size, pygame.SRCALPHA)
    shade.fill((*style.ABYSS, SHADE_ALPHA))
    for cell in (marks.start, *marks.looked_at, *marks.named):
        clear = camera.rect_of(*cell).clip(area).move(-area.left, -area.top)
        shade.fill((0, 0, 0, 0), clear)
    surface.blit(shade, area)


def _paint_lit(surface: Surface, cell: Rect, color: style.Color, unit: int) -> None:
    shapes.paint_tint(surface, cell, color, GLOW_ALPHA)
    pygame.draw.rect(surface, color, cell.inflate(-unit, -unit), 2 * unit)


def _paint_arrow(surface: Surface, camera: Camera, marks: LineMarks) -> None:
    """Drawn from both ends, so that a move across the seam goes out one side and in the other."""
    assert marks.end
    across = shortest(camera.x, marks.end[1] - marks.start[1])
    down = shortest(camera.y, marks.end[0] - marks.start[0])
    move = Vector2(across, down) * camera.scale
    way = move.normalize()
    size = max(camera.scale / 5, 4 * camera.unit)
    side = way.rotate(90) * size
    leaving = Vector2(camera.rect_of(*marks.start).center) + move
    for middle in (leaving, Vector2(camera.rect_of(*marks.end).center)):
        tip = middle + way * size / 2
        neck = tip - way * size * 1.3
        tail = middle - move + way * camera.scale * 0.45
        shaft = side * 0.3
        half = [tail + shaft, neck + shaft, neck + side, tip]
        points = [*half, neck - side, neck - shaft, tail - shaft]
        pygame.draw.polygon(surface, style.WHITE, points)
        pygame.draw.polygon(surface, style.ABYSS, points, camera.unit)
