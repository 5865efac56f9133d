"""The Ocean tab: setting up a new ocean, or opening another."""

from dataclasses import dataclass

from wator.controller.form import Form
from wator.controller.panels.setting_fields import (
    ICON,
    MAIN_SETTINGS,
    add_fields,
    add_headings,
    add_name,
    field_names,
    main_species,
)
from wator.controller.panels.sidebar import Panel
from wator.model.fish import Fish, Shark
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.widgets.buttons import Button, Commands, Switch
from wator.widgets.field import Field
from wator.widgets.gui import Gui
from wator.widgets.pen import LINE, width_of
from wator.widgets.space import GAP, Space

NAME_WIDTH = 48
SIZE_WIDTH = 72
LABEL_WIDTH = 32

SWITCHES = ("Walls", "Moves only", "In order", "Layout")

SIZE_TIP = "Cells across, such as 200; or rows x columns, such as 14x32"
SEED_TIP = "The same seed gives the same ocean. Leave it empty for a fresh one, which shows here."

FILE_BUTTONS = ("Open", "Save", "Share", "Export")
FILES_EXTRA_HEIGHT = 4


@dataclass
class OceanPanel(Panel):
    """The fields that New builds from: tuna, sharks, the size, the seed and the switches."""

    commands: Commands
    form: Form
    simulation: Simulation

    def contents(self) -> object:
        return self._pair(), self.form.has_layout

    def height(self, row: int, room: int) -> int:
        names = LINE * sum(map(_has_long_name, self._pair()))
        return LINE + 1 + names + 5 * row + 6 * GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        width = ICON + NAME_WIDTH + GAP
        line = space.top(LINE, gap=1)
        line.left(width)
        add_headings(gui, line.columns(len(MAIN_SETTINGS)), Shark, MAIN_SETTINGS)
        for species in self._pair():
            above = space.top(LINE, gap=0).rect if _has_long_name(species) else None
            line = space.top(row)
            beside = line.left(width)
            add_name(gui, above or beside, species, _name_of(species), style.TEXT)
            settings = [each for each in MAIN_SETTINGS if each in field_names(species)]
            add_fields(gui, line.columns(len(MAIN_SETTINGS)), self.form, species, settings)
        space.top(GAP, gap=0)
        self._add_size_and_seed(gui, space.top(row, 2 * GAP))
        places = [*space.top(row, gap=0).columns(2), *space.top(row).columns(2)]
        for name, place in zip(SWITCHES, places, strict=True):
            if name != "Layout" or self.form.has_layout:
                Switch(gui, place, self.commands[name])

    def _pair(self) -> list[type[Fish]]:
        return main_species(self.simulation.settings)

    def _add_size_and_seed(self, gui: Gui, line: Space) -> None:
        gui.label(line.left(LABEL_WIDTH), "Size", tip=SIZE_TIP)
        Field(gui, line.left(SIZE_WIDTH, gap=14), self.form, "size", SIZE_TIP)
        gui.label(line.left(LABEL_WIDTH), "Seed", tip=SEED_TIP)
        Field(gui, line.rect, self.form, "seed", SEED_TIP)


def _name_of(species: type[Fish]) -> str:
    return "Sharks" if species.__name__ == Shark.__name__ else species.__name__


def _has_long_name(species: type[Fish]) -> bool:
    return width_of(_name_of(species), 1, bold=True) > NAME_WIDTH


@dataclass
class FilesPanel(Panel):
    """Opening and saving."""

    commands: Commands
    has_divider = True

    def height(self, row: int, room: int) -> int:
        return row + FILES_EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        for name, place in zip(FILE_BUTTONS, space.columns(len(FILE_BUTTONS)), strict=True):
            Button(gui, place, self.commands[name])
