"""Every species, with its picture and its live count. A click gives it to the brush."""

from math import ceil
from typing import TYPE_CHECKING

from pygame import Rect

from wator.model.fish import Fish
from wator.model.species import summary_of
from wator.view import sprites, style, text
from wator.widgets.gui import Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

if TYPE_CHECKING:
    from wator.controller.game import Game

COLUMNS = 2
MOST_ROWS = 9  # every built-in species, and the first few of a student's
ICON = 18


class Palette(Listing[type[Fish]]):
    def __init__(self, game: "Game", gui: Gui, space: Space, row: int, spare: int) -> None:
        """Takes as many rows as leave `spare` units of the space."""
        species = list(game.catalog.values())
        rows = min(ceil(len(species) / COLUMNS), MOST_ROWS, (space.height - spare) // row)
        super().__init__(
            gui, space.top(rows * row, 6).rect, "Palette", lambda: species, row, COLUMNS
        )
        self._brush, self._simulation = game.brush, game.simulation
        self._revealed = ""

    def pick(self, item: type[Fish]) -> None:
        self._brush.choose(item)

    def is_chosen(self, item: type[Fish]) -> bool:
        return item is self._brush.paint

    def sync(self) -> None:
        if self._brush.species.__name__ != self._revealed:
            self._revealed = self._brush.species.__name__
            self.reveal(self._brush.species)
        species = self.item_at(self.gui.mouse_position)
        self.tip = f"{species.__name__}: {summary_of(species)}" if species else ""

    def paint_item(self, pen: Pen, item: type[Fish], rect: Rect) -> None:
        line = Space(rect.inflate(-6 * pen.unit, 0), pen.unit)
        pen.picture(sprites.icon(item, ICON * pen.unit), center=line.left(ICON).center)
        counts = self._simulation.frame.counts
        count = sum(n for species, n in counts.items() if species.__name__ == item.__name__)
        number = text.compact(count)
        place = line.right(width_of(number, 1), gap=3)
        pen.line(number, place, style.ACCENT if count else style.EDGE, "midright")
        is_lit = count or self.is_chosen(item)
        pen.line(item.__name__, line.rect, style.TEXT if is_lit else style.DIM)
