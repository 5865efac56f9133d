"""The rock, the eraser, following, undo, and the brush's size and heading."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.model.ocean import ROCK, WATER
from wator.view import sprites
from wator.widgets.buttons import Button
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.slider import Slider
from wator.widgets.space import GAP, Space

if TYPE_CHECKING:
    from wator.controller.game import Game

EXTRA_HEIGHT = 4
ICON, LABEL_WIDTH, SIZE_WIDTH = 16, 44, 30


def brush_panel_height(row: int) -> int:
    return 2 * (row + GAP) + EXTRA_HEIGHT


def add_brush_panel(game: "Game", gui: Gui, space: Space, row: int) -> None:
    commands, brush = game.commands, game.brush
    rock, eraser, follow, undo = space.top(row + EXTRA_HEIGHT).columns(4)
    Button(gui, rock, commands["Rock"], sprites.icon(ROCK, ICON * gui.unit))
    Button(gui, eraser, commands["Eraser"], sprites.icon(WATER, ICON * gui.unit))
    Button(gui, follow, commands["Follow"], "follow")
    Button(gui, undo, commands["Undo"], "undo")

    def paint_size(pen: Pen, rect: Rect) -> None:
        pen.line(str(brush.size.value), rect, bold=True)

    line = space.top(row)
    gui.label(line.left(LABEL_WIDTH), "Brush")
    turn = line.right(undo.width // gui.unit)
    Button(gui, turn, commands["Turn"], lambda: brush.direction.name.lower())
    Graphic(gui, line.right(SIZE_WIDTH, gap=8), paint_size, "Cells across")
    Slider(gui, line, brush.size, "Brush size", commands["Smaller"], commands["Larger"])
