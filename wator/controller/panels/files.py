"""Other oceans: the gallery, and the files."""

from dataclasses import dataclass

from wator.controller.panels.panel import Panel
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Gui
from wator.widgets.space import Space

EXTRA_HEIGHT, GALLERY_WIDTH = 4, 88


@dataclass
class FilesPanel(Panel):
    commands: Commands
    has_rule = True

    def height(self, row: int, room: int) -> int:
        return row + EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        Button(gui, space.left(GALLERY_WIDTH), self.commands["Gallery"], "gallery", bold=True)
        for name, place in zip(("Open", "Save", "Export"), space.columns(3), strict=True):
            Button(gui, place, self.commands[name])
