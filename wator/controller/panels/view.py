"""How the ocean and the window are shown."""

from dataclasses import dataclass

from wator.controller.panels.panel import Panel
from wator.widgets.buttons import Button, Commands, Switch
from wator.widgets.gui import Gui
from wator.widgets.space import GAP, Space

SWITCHES = ("Grid", "Effects", "Sound", "Larger text", "Full screen")
EXTRA_HEIGHT = 4


@dataclass
class ViewPanel(Panel):
    commands: Commands

    def height(self, row: int, room: int) -> int:
        return (len(SWITCHES) + 1) * (row + GAP) + GAP + EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        fit, hide = space.top(row + EXTRA_HEIGHT, 2 * GAP).columns(2)
        Button(gui, fit, self.commands["Fit"], "fit")
        Button(gui, hide, self.commands["Hide panels"])
        for name in SWITCHES:
            Switch(gui, space.top(row).rect, self.commands[name])
