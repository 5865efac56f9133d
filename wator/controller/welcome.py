"""The first screen's card, which says what to press."""

from pygame import Rect

from wator.view import style
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import Space

HEADLINE = "Press SPACE"
HINTS = ("Click the ocean to add a fish.", "Write one of your own under Code.")
PADDING, HEADLINE_HEIGHT = 10, 28  # units


def paint_welcome(pen: Pen, sidebar: Rect) -> None:
    height = HEADLINE_HEIGHT + len(HINTS) * LINE + 2 * PADDING
    box = Space(sidebar, pen.unit).inset(PADDING).bottom(height)
    pen.box(box.rect, style.ABYSS, style.EDGE)
    inside = box.inset(PADDING)
    headline = inside.top(HEADLINE_HEIGHT, gap=0).rect
    pen.line(HEADLINE, headline, style.ACCENT, "midtop", bold=True, zoom=2)
    for hint in HINTS:
        pen.line(hint, inside.top(LINE, gap=0).rect, style.DIM, "center")
