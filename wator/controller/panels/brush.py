"""The rock, the eraser, following, undo and redo, and the brush's size and heading."""

from dataclasses import dataclass

from pygame import Rect

from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.model.ocean.ocean import ROCK, WATER
from wator.view import sprites
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.slider import Slider
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT = 4
ICON, LABEL_WIDTH, SIZE_WIDTH, UNDO_WIDTH = 16, 34, 22, 26


@dataclass
class BrushPanel(Panel):
    commands: Commands
    brush: Brush

    def height(self, row: int, room: int) -> int:
        return 2 * row + GAP + EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        commands, brush = self.commands, self.brush
        tools = space.top(row + EXTRA_HEIGHT)
        redo, undo = tools.right(UNDO_WIDTH), tools.right(UNDO_WIDTH)
        rock, eraser, follow = tools.columns(3)
        Button(gui, rock, commands["Rock"], sprites.icon(ROCK, ICON * gui.unit))
        Button(gui, eraser, commands["Eraser"], sprites.icon(WATER, ICON * gui.unit))
        Button(gui, follow, commands["Follow"], "follow")
        Button(gui, undo, commands["Undo"], "undo", named=False)
        Button(gui, redo, commands["Redo"], "redo", named=False)

        line = space.top(row)
        gui.label(line.left(LABEL_WIDTH), "Brush")
        turn = line.right(2 * UNDO_WIDTH + GAP)
        Button(gui, turn, commands["Turn"], lambda: brush.direction.name.lower())
        Graphic(gui, line.right(SIZE_WIDTH), self._paint_size, "Cells across")
        Slider(gui, line, brush.size, "Brush size", commands["Smaller"], commands["Larger"])

    def _paint_size(self, pen: Pen, rect: Rect) -> None:
        pen.line(str(self.brush.size.value), rect, bold=True)
