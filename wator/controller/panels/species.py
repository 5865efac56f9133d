"""The chosen species: its rule, and those of its settings that the Ocean tab does not have."""

from dataclasses import dataclass
from math import ceil

from pygame import Rect

from wator.controller.docstring import paint_docstring
from wator.controller.form import Form
from wator.controller.panels.ocean import (
    MAIN_SETTINGS,
    add_fields,
    add_headings,
    add_name,
    main_species,
    settings_of,
)
from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.model.species import color_of
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

RULE_WIDTH, SOURCE_WIDTH, PAGE_WIDTH = 40, 52, 36
COLUMNS = 3
LEAST_ROWS, LEAST_LINES = 2, 2  # of fields, and of the rule


@dataclass
class SpeciesPanel(Panel):
    commands: Commands
    form: Form
    brush: Brush
    simulation: Simulation
    page: int = 0  # of the fields, when there are more than fit
    has_rule = True

    def contents(self) -> object:
        return self.brush.species, self._settings(), self.page

    def height(self, row: int, room: int) -> int:
        return max(room, row + LEAST_ROWS * _pitch(row) + LEAST_LINES * LINE + 2 * GAP)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        species, title = self.brush.species, space.top(row)
        Button(gui, title.right(SOURCE_WIDTH), self.commands["Source"])
        Button(gui, title.right(RULE_WIDTH), self.commands["Rule"])
        settings = self._page_of_settings(gui, title, COLUMNS * max(space.height // _pitch(row), 1))
        color = style.mix(style.visible(color_of(species)), style.WHITE, 0.25)
        add_name(gui, title.rect, species, species.__name__, color)
        columns = 2 if len(settings) == COLUMNS + 1 and space.height > 2 * _pitch(row) else COLUMNS
        for first in range(0, len(settings), columns):
            names = settings[first : first + columns]
            add_headings(gui, space.top(LINE, gap=1).columns(columns), species, names)
            add_fields(gui, space.top(row).columns(columns), self.form, species, names)
        if space.height > LINE + GAP:
            Graphic(gui, space.bottom(space.height - GAP).rect, self._paint_rule)

    def _settings(self) -> list[str]:
        species = self.brush.species
        elsewhere = MAIN_SETTINGS if species in main_species(self.simulation.settings) else ()
        return [setting for setting in settings_of(species) if setting not in elsewhere]

    def _page_of_settings(self, gui: Gui, title: Space, most: int) -> list[str]:
        settings = self._settings()
        pages = max(ceil(len(settings) / most), 1)
        page = self.page % pages
        if pages > 1:
            more = Command("More", self._turn_page, f"Other settings: page {page + 1} of {pages}")
            Button(gui, title.right(PAGE_WIDTH), more)
        return settings[page * most : (page + 1) * most]

    def _turn_page(self) -> None:
        self.page += 1

    def _paint_rule(self, pen: Pen, rect: Rect) -> None:
        paint_docstring(pen, self.brush.species, rect)


def _pitch(row: int) -> int:
    return LINE + 1 + row + GAP
