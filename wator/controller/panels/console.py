"""What the fish print. The followed fish's lines have a side of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import Event, Rect

from wator.controller.notices import Notices
from wator.controller.panels.sidebar import Panel
from wator.simulation.printout import Line, Lines
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.text import MONO_WIDTH
from wator.widgets.editor.lettering import picture_of
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

ROWS_HIGH = 5  # of the sidebar's rows


@dataclass
class ConsolePanel(Panel):
    simulation: Simulation
    notices: Notices

    def contents(self) -> bool:
        """Whether it has two sides. What a fish printed stays after its death."""
        return bool(self.simulation.frame.followed or self.simulation.printout.followed.read())

    def height(self, row: int, room: int) -> int:
        return ROWS_HIGH * row + GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        space.top(GAP, gap=0)
        printout, bottom_of = self.simulation.printout, self.notices.top_within
        if self.contents():
            left, right = space.columns(2)
            _Console(gui, left, "Console", "The other fish", printout.others, bottom_of)
            _Console(gui, right, "Followed", "The fish you follow", printout.followed, bottom_of)
        else:
            _Console(gui, space.rect, "Console", "What print() says", printout.others, bottom_of)


class _Console(Control):
    """The newest lines, above any notices. The wheel looks further back."""

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        name: str,
        heading: str,
        lines: Lines,
        bottom_of: Callable[[Rect], int],
    ) -> None:
        super().__init__(gui, rect, name)
        self._heading, self._lines, self._bottom_of = heading, lines, bottom_of
        self._rows_back = 0

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._rows_back = max(self._rows_back + event.y, 0)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS, style.EDGE)
        in_sight = Rect(
            self.rect.topleft, (self.rect.width, self._bottom_of(self.rect) - self.rect.top)
        )
        space = Space(in_sight, pen.unit).inset(GAP)
        pen.line(self._heading, space.top(LINE, gap=0).rect, style.DIM)
        lines, rows = self._lines.read(), max(space.height // LINE, 0)
        self._rows_back = min(self._rows_back, max(len(lines) - rows, 0))
        end, columns = len(lines) - self._rows_back, space.width // MONO_WIDTH
        for line in lines[max(end - rows, 0) : end]:
            _paint_line(pen, line, space.top(LINE, gap=0).rect, columns)


def _paint_line(pen: Pen, line: Line, rect: Rect, columns: int) -> None:
    times = f" ×{line.times:,}" if line.times > 1 else ""
    runs = (line.text[: max(columns - len(times), 0)], style.TEXT), (times, style.AQUA)
    pen.picture(picture_of(runs, range(columns), pen.unit), topleft=rect.topleft)
