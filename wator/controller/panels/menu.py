"""The bottom of the sidebar: how the ocean is shown, and the files."""

from dataclasses import dataclass

from wator.controller.panels.panel import Panel
from wator.widgets.buttons import Button, Commands, Switch
from wator.widgets.gui import Gui
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT = 4
GALLERY_WIDTH, FISH_WIDTH = 82, 74


@dataclass
class MenuPanel(Panel):
    commands: Commands
    heading = ""

    def height(self, row: int, room: int) -> int:
        return 2 * row + GAP + EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        commands, line = self.commands, space.bottom(row + EXTRA_HEIGHT)
        Button(gui, line.left(GALLERY_WIDTH), commands["Gallery"], "gallery", bold=True)
        Button(gui, line.right(FISH_WIDTH), commands["Load fish"])
        for name, place in zip(("Open", "Save", "Export"), line.columns(3), strict=True):
            Button(gui, place, commands[name])

        Button(gui, space.right(FISH_WIDTH), commands["Help"])
        Button(gui, space.right(place.width // gui.unit), commands["Fit"], "fit")
        for name in ("Grid", "Effects"):
            Switch(gui, space.left(Switch.width_for(commands[name]), gap=12), commands[name])
