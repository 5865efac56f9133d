"""The first screen's banner, which says what to press."""

from pygame import Rect

from wator.view import style
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

HEADLINE = "Press SPACE to start"
HINTS = "Click to paint fish  ·  Wheel to zoom  ·  F1 for help"
HEIGHT, PADDING, HEADLINE_HEIGHT, LIFT = 66, 10, 26, 28  # units


def paint_welcome(pen: Pen, ocean: Rect) -> None:
    box = Rect(0, 0, width_of(HINTS, pen.unit) + 5 * PADDING * pen.unit, HEIGHT * pen.unit)
    box.midbottom = ocean.centerx, ocean.bottom - LIFT * pen.unit
    pen.card(box, style.ACCENT)
    inside = Space(box, pen.unit).inset(PADDING)
    pen.line(HEADLINE, inside.top(HEADLINE_HEIGHT).rect, style.ACCENT, "center", bold=True, zoom=2)
    pen.line(HINTS, inside.rect, style.TEXT, "center")
