"""The panels, top to bottom."""

from typing import TYPE_CHECKING

from pygame import Rect

from wator.controller.panels.brush import add_brush_panel, brush_panel_height
from wator.controller.panels.menu import add_menu_panel
from wator.controller.panels.ocean import add_recipe_panel, leading_pair
from wator.controller.panels.palette import Palette
from wator.controller.panels.playback import add_playback_panel
from wator.controller.panels.species import ChosenSpecies
from wator.controller.regions import Regions
from wator.view import style
from wator.widgets.field import fields_of, stop_typing
from wator.widgets.gui import Graphic, Gui, paint_bubble
from wator.widgets.pen import Pen
from wator.widgets.space import Space

if TYPE_CHECKING:
    from wator.controller.game import Game

MARGIN = 8  # units, as are the sizes below
ROOMY_HEIGHT = 750
ROW, ROOMY_ROW = 20, 24
HEADING, DIVIDER = 20, 5


class Sidebar:
    """It holds no state of its own, so a resize simply builds it again."""

    def __init__(self, game: "Game", regions: Regions) -> None:
        self._game = game
        self.gui = Gui(regions.size, regions.unit)
        self.arrange(regions)

    def arrange(self, regions: Regions) -> None:
        stop_typing(self.gui)
        self._regions, self._pair = regions, leading_pair(self._game)
        self._rect, self.gui = regions.sidebar, self.gui.emptied(regions.size, regions.unit)
        game, gui, space = self._game, self.gui, Space(self._rect, regions.unit).inset(MARGIN)
        is_roomy = space.height >= ROOMY_HEIGHT
        row = ROOMY_ROW if is_roomy else ROW
        add_playback_panel(game, gui, space, row)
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
            self.arrange(self._regions)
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

        Graphic(self.gui, strip.rect, draw)
