"""The row of the tabs' names, and Help."""

from dataclasses import dataclass

from pygame import Rect

from wator.controller.panels.panel import Panel
from wator.controller.tabs import TABS, Tab, Tabs
from wator.view import style
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import Space

EXTRA_HEIGHT, BELOW, HELP_WIDTH = 4, 8, 26  # units


@dataclass
class TabsPanel(Panel):
    commands: Commands
    tabs: Tabs

    def contents(self) -> Tab:
        return self.tabs.chosen

    def height(self, row: int, room: int) -> int:
        return row + EXTRA_HEIGHT + BELOW

    def build(self, gui: Gui, space: Space, row: int) -> None:
        line = space.top(row + EXTRA_HEIGHT, gap=0)
        Graphic(gui, space.top(1).rect, _paint_rule)
        Button(gui, line.right(HELP_WIDTH), self.commands["Help"], "help", named=False, look="@tab")
        for tab, place in zip(TABS, line.columns(len(TABS), gap=0), strict=True):
            _TabButton(gui, place, self.commands[tab.name], look="@tab", bold=True)


class _TabButton(Button):
    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        if self.command.is_on():
            underline = Rect(self.rect.bottomleft, (self.rect.width, 2 * pen.unit))
            pen.box(underline.move(0, -pen.unit), style.AQUA)


def _paint_rule(pen: Pen, rect: Rect) -> None:
    pen.box(rect, style.EDGE)
