"""The top of the sidebar, which is the same on every tab."""

from collections.abc import Callable
from dataclasses import dataclass

from pygame import Rect

from wator.controller.arrangement import PUZZLE, TABS, Tab, Tabs
from wator.controller.panels.sidebar import Panel
from wator.simulation.simulation import FLAT_OUT, Simulation
from wator.view import style, text
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.slider import Slider, SliderValue
from wator.widgets.space import GAP, Space

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 4000, FLAT_OUT)  # steps a second

# Lengths are in units.
EXTRA_HEIGHT = 10  # the playback buttons stand taller than a row
EXTRA_GAP = 2
BACK_WIDTH = 24
LABEL_WIDTH = 34
RATE_WIDTH = 54
KEEPING_UP = 0.9  # of the speed that was asked for
RATE_TIP = "Steps a second: the rate reached while running, else the rate asked for"

TAB_EXTRA_HEIGHT = 4
BELOW_TABS = 8
HELP_WIDTH = 26


@dataclass
class PlaybackPanel(Panel):
    """New, Start, Stop, the steps, and the speed."""

    commands: Commands
    simulation: Simulation
    speed: Callable[[], SliderValue[float]]
    tabs: Tabs

    def contents(self) -> object:
        return self.speed(), self._look

    @property
    def _look(self) -> str | None:
        """Of Start and Stop. In a puzzle, the button to press is Run."""
        return None if self.tabs.shown is PUZZLE else "@primary"

    def height(self, row: int, room: int) -> int:
        return 2 * (row + GAP) + EXTRA_HEIGHT + EXTRA_GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        commands = self.commands
        line = space.top(row + EXTRA_HEIGHT, GAP + EXTRA_GAP)
        right = line.right(BACK_WIDTH).right
        new, start, stop, step = line.columns(4)
        back = step.move_to(width=BACK_WIDTH * gui.unit)
        Button(gui, new, commands["New"], "new", bold=True)
        Button(gui, start, commands["Start"], "start", look=self._look, bold=True)
        Button(gui, stop, commands["Stop"], "stop", look=self._look, bold=True)
        Button(gui, back, commands["Back"], "back", named=False)
        Button(gui, step.move_to(right=right), commands["Step"], "step", bold=True)

        line = space.top(row)
        gui.label(line.left(LABEL_WIDTH), "Speed")
        Graphic(gui, line.right(RATE_WIDTH), self._paint_rate, RATE_TIP)
        Slider(gui, line, self.speed(), "Speed", commands["Slower"], commands["Faster"])

    def _paint_rate(self, pen: Pen, rect: Rect) -> None:
        reached = self.simulation.rate
        rate = reached or self.simulation.speed
        if rate == FLAT_OUT:
            words = "flat out"
        elif rate < SPEEDS[0] * KEEPING_UP:
            words = f"{rate:.1f} /s"
        else:
            words = f"{text.compact(round(rate))} /s"
        pen.line(words, rect, style.ACCENT if reached else style.TEXT, "midright", bold=True)


@dataclass
class TabsPanel(Panel):
    """The row of the tabs' names, and Help."""

    commands: Commands
    tabs: Tabs

    def contents(self) -> Tab:
        return self.tabs.shown

    def height(self, row: int, room: int) -> int:
        return row + TAB_EXTRA_HEIGHT + BELOW_TABS

    def build(self, gui: Gui, space: Space, row: int) -> None:
        line = space.top(row + TAB_EXTRA_HEIGHT, gap=0)
        Graphic(gui, space.top(1).rect, _paint_divider)
        Button(gui, line.right(HELP_WIDTH), self.commands["Help"], "help", named=False, look="@tab")
        for tab, place in zip(TABS, line.columns(len(TABS), gap=0), strict=True):
            _TabButton(gui, place, self.commands[tab.name], look="@tab", bold=True)


class _TabButton(Button):
    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        if self.command.is_on():
            underline = Rect(self.rect.bottomleft, (self.rect.width, 2 * pen.unit))
            pen.box(underline.move(0, -pen.unit), style.AQUA)


def _paint_divider(pen: Pen, rect: Rect) -> None:
    pen.box(rect, style.EDGE)
