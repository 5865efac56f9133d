"""The ocean's layers. A click gives one to the brush, and shows its settings below."""

from dataclasses import dataclass
from math import ceil

from wator.controller.panels.panel import Panel
from wator.controller.tools.brush import Brush
from wator.simulation.edits import LayerPaint
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.widgets.choices import COLUMNS, Choices
from wator.widgets.gui import Gui
from wator.widgets.space import Space

MOST_ROWS, TIGHTER, BELOW = 2, 2, 6  # the last two in units
TIP = "Paint this layer, and see its settings. The right button clears it."


@dataclass
class LayersPanel(Panel):
    brush: Brush
    simulation: Simulation

    def contents(self) -> dict[str, style.Color]:
        layers = self.simulation.frame.layers
        return {name: style.visible(shown.layer.color) for name, shown in layers.items()}

    def height(self, row: int, room: int) -> int:
        rows = min(ceil(len(self.contents()) / COLUMNS), MOST_ROWS)
        return rows * (row - TIGHTER) + BELOW if rows else 0

    def build(self, gui: Gui, space: Space, row: int) -> None:
        if layers := self.contents():
            place = space.top(space.height - BELOW).rect
            Choices(gui, place, "Layers", layers, row - TIGHTER, self._choose, self._chosen, TIP)

    def _choose(self, name: str) -> None:
        self.brush.choose(LayerPaint(name))

    def _chosen(self) -> str | None:
        return self.brush.layer.name if self.brush.layer and self.brush.is_active else None
