"""The Paint tab: what the brush paints, how it paints, and the settings of what is chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from pygame import Rect

from wator.controller.docstring import paint_docstring
from wator.controller.form import Form
from wator.controller.panels.setting_fields import (
    MAIN_SETTINGS,
    Owner,
    add_fields,
    add_headings,
    add_name,
    field_names,
    main_species,
)
from wator.controller.panels.sidebar import Panel
from wator.controller.species_list import SpeciesList
from wator.controller.tools import Brush
from wator.model.fish import Fish
from wator.model.fish.layer import Layer
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import all_species, color_of
from wator.simulation.edits import LayerPaint
from wator.simulation.simulation import Simulation
from wator.view import sprites, style
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.listing import CHOICE_COLUMNS, Choices
from wator.widgets.pen import LINE, Pen
from wator.widgets.slider import Slider
from wator.widgets.space import GAP, Space

PALETTE_COLUMNS = 2
TIGHTER = 2  # units: a list's rows are tighter than others
BELOW = 6  # units of gap below a list

MOST_LAYER_ROWS = 2
LAYER_TIP = "Paint this layer, and see its settings. The right button clears it."

TOOLS_EXTRA_HEIGHT = 4
ICON = 16
LABEL_WIDTH = 34
SIZE_WIDTH = 22
UNDO_WIDTH = 26

RULE_WIDTH = 40
SOURCE_WIDTH = 52
PAGE_WIDTH = 36
FIELD_COLUMNS = 3
LEAST_ROWS = 2  # of fields
LEAST_LINES = 2  # of the rule
LAYER_RULE = (
    "A number in each cell. After each step it spreads, fades and grows."
    " The left button fills cells, and the right one clears them."
)


@dataclass
class PalettePanel(Panel):
    """Every species, with its picture. A click gives it to the brush."""

    brush: Brush
    hides: Callable[[type[Fish]], bool]

    def contents(self) -> list[type[Fish]]:
        return [species for species in all_species() if not self.hides(species)]

    def height(self, row: int, room: int) -> int:
        pitch = row - TIGHTER
        rows = min(ceil(len(self.contents()) / PALETTE_COLUMNS), (room - BELOW) // pitch)
        return max(rows, 1) * pitch + BELOW

    def build(self, gui: Gui, space: Space, row: int) -> None:
        brush = self.brush
        place = space.top(space.height - BELOW)
        SpeciesList(
            gui, place, "Palette", self.contents(), row - TIGHTER, brush.choose, lambda: brush.paint
        )


@dataclass
class LayersPanel(Panel):
    """The ocean's layers. A click gives one to the brush, and shows its settings below."""

    brush: Brush
    simulation: Simulation

    def contents(self) -> dict[str, style.Color]:
        layers = self.simulation.frame.layers
        return {name: style.visible(shown.layer.color) for name, shown in layers.items()}

    def height(self, row: int, room: int) -> int:
        rows = min(ceil(len(self.contents()) / CHOICE_COLUMNS), MOST_LAYER_ROWS)
        return rows * (row - TIGHTER) + BELOW if rows else 0

    def build(self, gui: Gui, space: Space, row: int) -> None:
        if layers := self.contents():
            place = space.top(space.height - BELOW).rect
            Choices(
                gui, place, "Layers", layers, row - TIGHTER, self._choose, self._chosen, LAYER_TIP
            )

    def _choose(self, name: str) -> None:
        self.brush.choose(LayerPaint(name))

    def _chosen(self) -> str | None:
        layer = self.brush.layer
        return layer.name if layer and self.brush.is_active else None


@dataclass
class BrushPanel(Panel):
    """The rock, the eraser, following, undo and redo, and the brush's size and heading."""

    commands: Commands
    brush: Brush

    def height(self, row: int, room: int) -> int:
        return 2 * row + GAP + TOOLS_EXTRA_HEIGHT

    def build(self, gui: Gui, space: Space, row: int) -> None:
        commands = self.commands
        brush = self.brush
        tools = space.top(row + TOOLS_EXTRA_HEIGHT)
        redo = tools.right(UNDO_WIDTH)
        undo = tools.right(UNDO_WIDTH)
        rock, eraser, follow = tools.columns(3)
        Button(gui, rock, commands["Rock"], sprites.icon(ROCK, ICON * gui.unit))
        Button(gui, eraser, commands["Eraser"], sprites.icon(WATER, ICON * gui.unit))
        Button(gui, follow, commands["Follow"], "follow")
        Button(gui, undo, commands["Undo"], "undo", named=False)
        Button(gui, redo, commands["Redo"], "redo", named=False)

        line = space.top(row)
        gui.label(line.left(LABEL_WIDTH), "Brush")
        turn = line.right(2 * UNDO_WIDTH + GAP)
        Button(gui, turn, commands["Turn"], lambda: brush.direction.name.lower())
        Graphic(gui, line.right(SIZE_WIDTH), self._paint_size, "Cells across")
        Slider(gui, line, brush.size, "Brush size", commands["Smaller"], commands["Larger"])

    def _paint_size(self, pen: Pen, rect: Rect) -> None:
        pen.line(str(self.brush.size.value), rect, bold=True)


@dataclass
class SpeciesPanel(Panel):
    """The chosen species or layer: its rule, and the settings that the Ocean tab lacks."""

    commands: Commands
    form: Form
    brush: Brush
    simulation: Simulation
    page: int = 0  # of the fields, when there are more than fit
    has_divider = True

    def contents(self) -> object:
        return self._owner(), self._settings(), self.page

    def height(self, row: int, room: int) -> int:
        return max(room, row + LEAST_ROWS * _pitch(row) + LEAST_LINES * LINE + 2 * GAP)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        owner = self._owner()
        title = space.top(row)
        if not isinstance(owner, Layer):
            Button(gui, title.right(SOURCE_WIDTH), self.commands["Source"])
            Button(gui, title.right(RULE_WIDTH), self.commands["Rule"])
        rows = max(space.height // _pitch(row), 1)
        settings = self._page_of_settings(gui, title, FIELD_COLUMNS * rows)
        _add_title(gui, title.rect, owner)
        columns = FIELD_COLUMNS
        if len(settings) == FIELD_COLUMNS + 1 and space.height > 2 * _pitch(row):
            columns = 2  # so that the last field is not alone in its row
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
        return [setting for setting in field_names(owner) if setting not in elsewhere]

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
