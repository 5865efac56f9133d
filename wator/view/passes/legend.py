"""What the colors mean while the fish are shaded by a value."""

import pygame
from pygame import Rect, Surface

from wator.simulation.shading import Shading
from wator.view import shapes, style, text
from wator.view.coloring import LABEL_COLORS, SHADES, Limits, label_color, shade
from wator.view.scene import Scene

_PADDING, _LINE, _SWATCH, _SHADE = 6, 15, 9, 3  # units
_LONGEST = 20  # characters


class Legend:
    def paint(self, surface: Surface, scene: Scene) -> None:
        if shading := scene.frame.shading:
            card = _card(shading, scene.coloring.limits, scene.camera.unit)
            gap = _PADDING * scene.camera.unit
            surface.blit(card, scene.camera.viewport.move(gap, gap))


def _card(shading: Shading, limits: Limits | None, unit: int) -> Surface:
    rows = [text.render(text.shortened(shading.name, _LONGEST), style.TEXT, unit, True)]
    if limits is None or shading.limits is None:
        rows.append(text.render("No fish has any", style.DIM, unit))
    else:
        rows += _labels(shading.labels, unit) if shading.labels else [_ramp(limits, unit)]
    padding, line = _PADDING * unit, _LINE * unit
    size = max(row.width for row in rows) + 2 * padding, len(rows) * line + padding
    card = Surface(size, pygame.SRCALPHA)
    shapes.paint_notched_box(card, card.get_rect(), unit, style.PANEL, style.EDGE)
    for number, row in enumerate(rows):
        card.blit(row, row.get_rect(midleft=(padding, (padding + line) // 2 + number * line)))
    return card


def _ramp(limits: Limits, unit: int) -> Surface:
    low, high = (text.render(text.decimal(end), style.DIM, unit) for end in limits)
    gap, step = _PADDING * unit, _SHADE * unit
    row = Surface((low.width + SHADES * step + high.width + 2 * gap, low.height), pygame.SRCALPHA)
    row.fblits([(low, (0, 0)), (high, (row.width - high.width, 0))])
    first = Rect(0, 0, step, _SWATCH * unit).move_to(midleft=(low.width + gap, row.height // 2))
    for number in range(SHADES):
        row.fill(shade(number / (SHADES - 1)), first.move(number * step, 0))
    return row


def _labels(labels: tuple[str, ...], unit: int) -> list[Surface]:
    rows = []
    for place, label in enumerate(labels[: len(LABEL_COLORS)]):
        words = text.render(text.shortened(repr(label)[1:-1] or "''", _LONGEST), style.DIM, unit)
        row = Surface((words.width + (_SWATCH + _PADDING) * unit, words.height), pygame.SRCALPHA)
        swatch = Rect(0, 0, _SWATCH * unit, _SWATCH * unit).move_to(centery=row.height // 2)
        row.fill(label_color(place), swatch)
        row.blit(words, (row.width - words.width, 0))
        rows.append(row)
    if more := len(labels) - len(rows):
        rows.append(text.render(f"and {more:,} more", style.DIM, unit))
    return rows
