"""The chosen species or layer: its rule, and the settings that the Ocean tab does not have."""

from dataclasses import dataclass
from math import ceil

from pygame import Rect

from wator.controller.docstring import paint_docstring
from wator.controller.form import Form
from wator.controller.panels.ocean import (
    MAIN_SETTINGS,
    Owner,
    add_fields,
    add_headings,
    add_name,
    main_species,
    settings_of,
)
from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.model.fish.layer import Layer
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
LAYER_RULE = (
    "A number in each cell. After each step it spreads, fades and grows."
    " The left button fills cells, and the right one clears them."
)


@dataclass
class SpeciesPanel(Panel):
    commands: Commands
    form: Form
    brush: Brush
    simulation: Simulation
    page: int = 0  # of the fields, when there are more than fit
    has_rule = True

    def contents(self) -> object:
        return self._owner(), self._settings(), self.page

    def height(self, row: int, room: int) -> int:
        return max(room, row + LEAST_ROWS * _pitch(row) + LEAST_LINES * LINE + 2 * GAP)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        owner, title = self._owner(), space.top(row)
        if not isinstance(owner, Layer):
            Button(gui, title.right(SOURCE_WIDTH), self.commands["Source"])
            Button(gui, title.right(RULE_WIDTH), self.commands["Rule"])
        settings = self._page_of_settings(gui, title, COLUMNS * max(space.height // _pitch(row), 1))
        _add_title(gui, title.rect, owner)
        columns = 2 if len(settings) == COLUMNS + 1 and space.height > 2 * _pitch(row) else COLUMNS
        for first in range(0, len(settings), columns):
            names = settings[first : first + columns]
            add_headings(gui, space.top(LINE, gap=1).columns(columns), owner, names)
            add_fields(gui, space.top(row).columns(columns), self.form, owner, names)
        if space.height > LINE + GAP:
            Graphic(gui, space.bottom(space.height - GAP).rect, self._paint_rule)

    def _owner(self) -> Owner:
        chosen = self.brush.layer
        return self.simulation.frame.layers[chosen.name].layer if chosen else self.brush.species

    def _settings(self) -> list[str]:
        owner = self._owner()
        elsewhere = MAIN_SETTINGS if owner in main_species(self.simulation.settings) else ()
        return [setting for setting in settings_of(owner) if setting not in elsewhere]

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
        if self.brush.layer:
            pen.paragraph(LAYER_RULE, rect, style.DIM)
        else:
            paint_docstring(pen, self.brush.species, rect)


def _add_title(gui: Gui, place: Rect, owner: Owner) -> None:
    own = owner.color if isinstance(owner, Layer) else color_of(owner)
    color = style.mix(style.visible(own), style.WHITE, 0.25)
    if isinstance(owner, Layer):
        Graphic(gui, place, lambda pen, rect: pen.line(owner.name, rect, color, bold=True))
    else:
        add_name(gui, place, owner, owner.__name__, color)


def _pitch(row: int) -> int:
    return LINE + 1 + row + GAP
