"""A failed check: the smallest case, as pictures."""

from collections.abc import Callable

from pygame import Rect

from wator.activities.difference import Difference, Strip
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, MARGIN, Dialog
from wator.model.fish import Fish
from wator.view import style
from wator.view.diagram import paint_cell
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of, wrapped
from wator.widgets.space import GAP, Space

WIDTH, HEADING_WIDTH, MOST_STRIP_HEIGHT, LARGEST_CELL = 560, 110, 110, 40  # units
COLORS = (style.TEXT, style.AQUA, style.DANGER)  # of before, expected and got


class VerdictDialog(Dialog):
    title = "Not yet"

    def __init__(
        self, difference: Difference, species: type[Fish], load_case: Callable[[], object]
    ) -> None:
        self.difference, self._species, self._load_case = difference, species, load_case
        self._words_height = min(len(wrapped(difference.summary, WIDTH, 1)), 4) * LINE
        strip = min(len(difference.before) * LARGEST_CELL, MOST_STRIP_HEIGHT) + LINE + 2 * GAP
        strips = len(difference.strips()) * strip
        self.size = WIDTH, self._words_height + strips + 2 * MARGIN + BUTTON_HEIGHT

    def build(self, gui: Gui, space: Space) -> None:
        line = space.bottom(BUTTON_HEIGHT, MARGIN)
        self.add_answers(gui, line, "Load case")
        gui.label(line.rect, self.difference.edges)
        Graphic(gui, space.rect, self._paint)

    def accept(self) -> None:
        self.close()
        self._load_case()

    def _paint(self, pen: Pen, rect: Rect) -> None:
        space, strips = Space(rect, pen.unit), self.difference.strips()
        pen.paragraph(self.difference.summary, space.top(self._words_height, MARGIN).rect)
        height = space.height // len(strips)
        rows, cols = len(self.difference.before), len(self.difference.before[0])
        across = (space.width - HEADING_WIDTH) // max(len(strip.pictures) for strip in strips)
        cell = min((height - LINE - 2 * GAP) // rows, (across - MARGIN) // cols, LARGEST_CELL)
        for strip, color in zip(strips, COLORS, strict=False):
            self._paint_strip(pen, space.top(height, gap=0), strip, color, max(cell, 2))

    def _paint_strip(
        self, pen: Pen, space: Space, strip: Strip, color: style.Color, cell: int
    ) -> None:
        side = cell * pen.unit
        heading = space.left(HEADING_WIDTH, gap=0).move_to(
            height=len(self.difference.before) * side
        )
        pen.line(strip.heading, heading, color, bold=True)
        for picture, caption in strip.pictures:
            width = max(len(picture[0]) * cell, width_of(caption, 1))
            place = space.left(width, MARGIN)
            frame = Rect(place.topleft, (len(picture[0]) * side, len(picture) * side))
            for row, marks in enumerate(picture):
                for col, mark in enumerate(marks):
                    tile = Rect(place.left + col * side, place.top + row * side, side, side)
                    paint_cell(pen.surface, tile, mark, self._species, pen.unit)
            pen.box(frame.inflate(3 * pen.unit, 3 * pen.unit), None, color)
            below = Rect(place.left, frame.bottom + 2 * pen.unit, place.width, LINE * pen.unit)
            pen.line(caption, below)
