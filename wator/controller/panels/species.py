"""The chosen species: its rule, its count and its settings."""

from dataclasses import dataclass

from pygame import Rect

from wator.controller.docstring import paint_docstring
from wator.controller.form import Form
from wator.controller.panels.ocean import add_fields, add_headings, add_name, settings_of
from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.model.species import color_of
from wator.view import style
from wator.widgets.buttons import Button, Commands
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

RULE_WIDTH = 44
LEAST_LINES = 2
LEAST_COLUMNS = 4


@dataclass
class SpeciesPanel(Panel):
    commands: Commands
    form: Form
    brush: Brush
    heading = ""

    def contents(self) -> object:
        return self.brush.species

    def height(self, row: int, room: int) -> int:
        return max(room, 2 * row + (LEAST_LINES + 1) * LINE + 4 * GAP)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        species, title = self.brush.species, space.top(row, gap=2)
        Button(gui, title.right(RULE_WIDTH), self.commands["Rule"])
        color = style.mix(color_of(species), style.WHITE, 0.25)
        add_name(gui, title.rect, species, species.__name__, color)
        settings = settings_of(species)
        columns = max(len(settings), LEAST_COLUMNS)
        add_headings(gui, space.top(LINE, gap=1).columns(columns), species)
        add_fields(gui, space.top(row, gap=5).columns(columns), self.form, species)
        Graphic(gui, space.top(space.height - GAP).rect, self._paint_rule)

    def _paint_rule(self, pen: Pen, rect: Rect) -> None:
        paint_docstring(pen, self.brush.species, rect)
