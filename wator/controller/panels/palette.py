"""Every species, with its picture and its live count. A click gives it to the brush."""

from dataclasses import dataclass
from math import ceil

from pygame import Rect

from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.model.fish import Fish
from wator.model.species import all_species, summary_of
from wator.simulation.simulation import Simulation
from wator.view import sprites, style, text
from wator.widgets.gui import Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

COLUMNS = 2
MOST_ROWS = 9  # every built-in species, and the first few of a student's
ICON, TIGHTER, BELOW = 18, 2, 6  # units: its rows are tighter than others, with a gap below


@dataclass
class PalettePanel(Panel):
    brush: Brush
    simulation: Simulation
    heading = "PAINT"

    def contents(self) -> list[type[Fish]]:
        return all_species()

    def height(self, row: int, room: int) -> int:
        pitch = row - TIGHTER
        rows = min(ceil(len(self.contents()) / COLUMNS), MOST_ROWS, (room - BELOW) // pitch)
        return max(rows, 1) * pitch + BELOW

    def build(self, gui: Gui, space: Space, row: int) -> None:
        _Palette(gui, space.top(space.height - BELOW).rect, row - TIGHTER, self)


class _Palette(Listing[type[Fish]]):
    def __init__(self, gui: Gui, rect: Rect, row: int, panel: PalettePanel) -> None:
        species = panel.contents()
        super().__init__(gui, rect, "Palette", lambda: species, row, COLUMNS)
        self._brush, self._simulation = panel.brush, panel.simulation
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
