"""Small shapes that several passes and charts draw."""

import pygame
from pygame import Rect, Surface

from wator.view import style
from wator.view.style import Color


def paint_brackets(surface: Surface, around: Rect, color: Color, unit: int) -> None:
    """Four corners, with a dark edge so that they show on any fish."""
    arm = max(min(around.size) // 4, 4 * unit)
    thick = 2 * unit
    bars = [
        Rect((0, 0), size).move_to(**{corner: getattr(around, corner)})
        for corner in ("topleft", "topright", "bottomleft", "bottomright")
        for size in ((arm, thick), (thick, arm))
    ]
    for bar in bars:
        pygame.draw.rect(surface, style.ABYSS, bar.inflate(2 * unit, 2 * unit))
    for bar in bars:
        pygame.draw.rect(surface, color, bar)


def at_least(rect: Rect, side: int) -> Rect:
    return rect.inflate(max(side - rect.width, 0), max(side - rect.height, 0))


def paint_tint(surface: Surface, rect: Rect, color: Color, alpha: int) -> None:
    """A see-through fill."""
    seen = rect.clip(surface.get_clip())
    tint = Surface(seen.size, pygame.SRCALPHA)
    tint.fill((*color, alpha))
    surface.blit(tint, seen)


def paint_notched_box(surface: Surface, rect: Rect, unit: int, fill: Color, edge: Color) -> None:
    """A panel with notched corners."""
    for color, box in ((edge, rect), (fill, rect.inflate(-2 * unit, -2 * unit))):
        pygame.draw.rect(surface, color, box.inflate(-2 * unit, 0))
        pygame.draw.rect(surface, color, box.inflate(0, -2 * unit))
