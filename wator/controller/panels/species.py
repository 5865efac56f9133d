"""The chosen species: its rule, its count and its settings."""

from typing import TYPE_CHECKING

from wator.controller.docstring import paint_docstring
from wator.controller.panels.ocean import add_fields, add_headings, settings_of
from wator.model.fish import Fish
from wator.model.species import color_of
from wator.view import sprites, style
from wator.widgets.buttons import Button
from wator.widgets.field import stop_typing
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

if TYPE_CHECKING:
    from wator.controller.game import Game

ICON, RULE_WIDTH = 24, 44
LEAST_LINES = 2
LEAST_COLUMNS = 4


class ChosenSpecies(Control):
    """Its fields are made again whenever another species is chosen."""

    def __init__(self, game: "Game", gui: Gui, space: Space, row: int) -> None:
        super().__init__(gui, space.rect.copy())
        self._brush, self._form = game.brush, game.form
        self._title = space.top(row, gap=2)
        Button(gui, self._title.right(RULE_WIDTH), game.commands["Rule"])
        self._headings = space.top(LINE, gap=1)
        self._fields = space.top(row, gap=5)
        self._rule = space.rect
        self._species: type[Fish] | None = None
        self._controls: list[Control] = []
        self.sync()

    @staticmethod
    def least_height(row: int) -> int:
        return 2 * row + (LEAST_LINES + 1) * LINE + 4 * GAP

    def sync(self) -> None:
        if self._brush.species is self._species:
            return
        self._species = self._brush.species
        stop_typing(self.gui)
        for control in self._controls:
            control.kill()
        settings = settings_of(self._species)
        columns = max(len(settings), LEAST_COLUMNS)
        self._controls = add_headings(self.gui, self._headings.columns(columns), settings)
        self._controls += add_fields(
            self.gui, self._fields.columns(columns), self._form, self._species
        )

    def paint(self, pen: Pen) -> None:
        species, title = self._brush.species, Space(self._title.rect, pen.unit)
        pen.picture(sprites.icon(species, ICON * pen.unit), center=title.left(ICON).center)
        color = style.mix(color_of(species), style.WHITE, 0.25)
        pen.line(species.__name__, title.rect, color, bold=True)
        paint_docstring(pen, species, self._rule)
