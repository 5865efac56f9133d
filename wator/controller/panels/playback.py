"""New, Start, Stop, the steps, and the speed."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.simulation.simulation import FLAT_OUT, Simulation
from wator.view import style, text
from wator.widgets.buttons import Button
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.slider import Slider
from wator.widgets.space import GAP, Space

if TYPE_CHECKING:
    from wator.controller.game import Game

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 4000, FLAT_OUT)  # steps a second
EXTRA_HEIGHT = 10  # these buttons stand taller than a row
BACK_WIDTH, LABEL_WIDTH, RATE_WIDTH = 30, 44, 58
KEEPING_UP = 0.9  # of the speed that was asked for


def add_playback_panel(game: "Game", gui: Gui, space: Space, row: int) -> None:
    commands = game.commands
    line = space.top(row + EXTRA_HEIGHT, gap=6)
    new, start, stop, step = Space(line.rect.move_to(width=_width(line)), gui.unit).columns(4)
    back = step.move_to(width=BACK_WIDTH * gui.unit)
    Button(gui, new, commands["New"], "new", bold=True)
    Button(gui, start, commands["Start"], "start", look="@primary", bold=True)
    Button(gui, stop, commands["Stop"], "stop", look="@primary", bold=True)
    Button(gui, back, commands["Back"], "back", named=False)
    Button(gui, step.move_to(right=line.rect.right), commands["Step"], "step", bold=True)

    line = space.top(row)
    gui.label(line.left(LABEL_WIDTH), "Speed")
    Graphic(
        gui,
        line.right(RATE_WIDTH),
        lambda pen, rect: _paint_rate(pen, rect, game.simulation),
        "Steps a second: the rate reached while running, else the rate asked for",
    )
    Slider(gui, line, game.speed, "Speed", commands["Slower"], commands["Faster"])


def _width(line: Space) -> int:
    return line.rect.width - (BACK_WIDTH + GAP) * line.unit


def _paint_rate(pen: Pen, rect: Rect, simulation: Simulation) -> None:
    rate = simulation.rate or simulation.speed
    if rate == FLAT_OUT:
        words = "flat out"
    else:
        words = (
            f"{rate:.1f} /s" if rate < SPEEDS[0] * KEEPING_UP else f"{text.compact(round(rate))} /s"
        )
    pen.line(words, rect, style.ACCENT if simulation.rate else style.TEXT, "midright", bold=True)
