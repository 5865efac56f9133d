"""The panels, top to bottom."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.controller.layout import Layout
from wator.controller.panels.brush import add_brush_panel, brush_panel_height
from wator.controller.panels.chosen import ChosenSpecies
from wator.controller.panels.menu import add_menu_panel
from wator.controller.panels.palette import Palette
from wator.controller.panels.recipe import add_recipe_panel, leading_pair
from wator.controller.panels.transport import add_transport_panel
from wator.controller.widgets.field import fields_of, stop_typing
from wator.controller.widgets.gui import Drawing, Gui, paint_bubble
from wator.controller.widgets.pen import Pen
from wator.controller.widgets.space import Space
from wator.view import style

if TYPE_CHECKING:
    from wator.controller.game import Game

MARGIN = 8  # units, as are the sizes below
ROOMY_HEIGHT = 750
ROW, ROOMY_ROW = 20, 24
HEADING, DIVIDER = 20, 5


class Sidebar:
    """It holds no state of its own, so a resize simply builds it again."""

    def __init__(self, game: "Game", layout: Layout) -> None:
        self._game = game
        self.gui = Gui(layout.size, layout.unit)
        self.arrange(layout)

    def arrange(self, layout: Layout) -> None:
        stop_typing(self.gui)
        self._layout, self._pair = layout, leading_pair(self._game)
        self._rect, self.gui = layout.sidebar, self.gui.emptied(layout.size, layout.unit)
        game, gui, space = self._game, self.gui, Space(self._rect, layout.unit).inset(MARGIN)
        is_roomy = space.height >= ROOMY_HEIGHT
        row = ROOMY_ROW if is_roomy else ROW
        add_transport_panel(game, gui, space, row)
        self._divide(space.top(HEADING if is_roomy else DIVIDER, gap=2), "OCEAN")
        add_recipe_panel(game, gui, space, row)
        self._divide(space.top(HEADING if is_roomy else DIVIDER, gap=2), "PAINT")
        add_menu_panel(game, gui, space, row)
        self._divide(space.bottom(DIVIDER), "")
        below = brush_panel_height(row) + ChosenSpecies.least_height(row) + DIVIDER
        Palette(game, gui, space, row - 2, spare=below)
        add_brush_panel(game, gui, space, row)
        self._divide(space.top(DIVIDER, gap=2), "")
        ChosenSpecies(game, gui, space, row)

    def paint(self, pen: Pen, seconds: float) -> None:
        if leading_pair(self._game) != self._pair:
            self.arrange(self._layout)
        pen.box(self._rect, style.PANEL)
        pen.box(self._rect.move_to(width=pen.unit), style.EDGE)
        self.gui.paint(pen, seconds)

    def paint_reason(self, pen: Pen) -> None:
        """Beside the first bad field. A bad field that is out of sight still stops New."""
        reasons = self._game.form.reasons
        marked = [field for field in fields_of(self.gui) if field.reason]
        if reasons:
            beside = marked[0].rect if marked else self.gui["New"].rect
            words = "\n".join(dict.fromkeys(reasons.values()))
            at = self._rect.left - MARGIN * pen.unit, beside.top
            paint_bubble(pen, words, style.DANGER, "topright", at)

    def _divide(self, strip: Space, title: str) -> None:
        def draw(pen: Pen, rect: Rect) -> None:
            left = rect.left
            if strip.height >= HEADING:
                left = pen.line(title, rect, style.AQUA, bold=True).right + MARGIN * pen.unit
            pen.box(Rect(left, rect.centery, rect.right - left, pen.unit), style.EDGE)

        Drawing(self.gui, strip.rect, draw)
