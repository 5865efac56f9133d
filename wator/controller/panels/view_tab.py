"""The View tab: how the ocean and the window are shown."""

from dataclasses import dataclass
from math import ceil

from wator.controller.panels.sidebar import Panel
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.ocean_view import OceanView
from wator.widgets.buttons import Button, Commands, Switch
from wator.widgets.gui import Gui
from wator.widgets.listing import CHOICE_COLUMNS, Choices
from wator.widgets.pen import LINE
from wator.widgets.space import GAP, Space

SWITCHES = ("Grid", "Effects", "Sound", "Larger text", "Full screen")
EXTRA_HEIGHT = 4

USUAL = "usual colors"  # no memory has a space in its name
COLOR_BY_TIP = "Shade each fish by this, and chart the mean"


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


@dataclass
class ColorByPanel(Panel):
    """What the fish are colored by: their species, their age, their hunger or a memory."""

    view: OceanView
    simulation: Simulation
    has_divider = True

    def contents(self) -> tuple[str, ...]:
        return USUAL, *self.simulation.frame.readable

    def height(self, row: int, room: int) -> int:
        rows = min(ceil(len(self.contents()) / CHOICE_COLUMNS), (room - LINE - GAP) // row)
        return LINE + GAP + max(rows, 1) * row

    def build(self, gui: Gui, space: Space, row: int) -> None:
        gui.label(space.top(LINE).rect, "Color by", style.TEXT)
        names = dict.fromkeys(self.contents())
        Choices(gui, space.rect, "Colors", names, row, self._choose, self._chosen, COLOR_BY_TIP)

    def _choose(self, name: str) -> None:
        self.view.color_by = None if name == USUAL else name

    def _chosen(self) -> str:
        return self.view.color_by if self.view.color_by in self.contents() else USUAL
