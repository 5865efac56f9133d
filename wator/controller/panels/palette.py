"""Every species, with its picture. A click gives it to the brush."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from wator.controller.panels.panel import Panel
from wator.controller.species_list import SpeciesList
from wator.controller.tools.brush import Brush
from wator.model.fish import Fish
from wator.model.species import all_species
from wator.widgets.gui import Gui
from wator.widgets.space import Space

COLUMNS = 2
TIGHTER, BELOW = 2, 6  # units: its rows are tighter than others, with a gap below


@dataclass
class PalettePanel(Panel):
    brush: Brush
    hides: Callable[[type[Fish]], bool]

    def contents(self) -> list[type[Fish]]:
        return [species for species in all_species() if not self.hides(species)]

    def height(self, row: int, room: int) -> int:
        pitch = row - TIGHTER
        rows = min(ceil(len(self.contents()) / COLUMNS), (room - BELOW) // pitch)
        return max(rows, 1) * pitch + BELOW

    def build(self, gui: Gui, space: Space, row: int) -> None:
        brush, place = self.brush, space.top(space.height - BELOW)
        SpeciesList(
            gui, place, "Palette", self.contents(), row - TIGHTER, brush.choose, lambda: brush.paint
        )
