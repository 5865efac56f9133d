"""The foot of the sidebar: how the ocean is shown, and the files."""

from typing import TYPE_CHECKING

from wator.widgets.buttons import Button, Switch
from wator.widgets.gui import Gui
from wator.widgets.space import Space

if TYPE_CHECKING:
    from wator.controller.game import Game

EXTRA_HEIGHT = 4
GALLERY_WIDTH, FISH_WIDTH = 82, 74


def add_menu_panel(game: "Game", gui: Gui, space: Space, row: int) -> None:
    commands = game.commands
    line = space.bottom(row + EXTRA_HEIGHT)
    Button(gui, line.left(GALLERY_WIDTH), commands["Gallery"], "gallery", bold=True)
    Button(gui, line.right(FISH_WIDTH), commands["Load fish"])
    for name, place in zip(("Open", "Save", "Export"), line.columns(3), strict=True):
        Button(gui, place, commands[name])

    line = space.bottom(row, gap=2)
    Button(gui, line.right(FISH_WIDTH), commands["Help"])
    Button(gui, line.right(place.width // gui.unit), commands["Fit"], "fit")
    for name in ("Grid", "Effects"):
        Switch(gui, line.left(Switch.width_for(commands[name]), gap=12), commands[name])
