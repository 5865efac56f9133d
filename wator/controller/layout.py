"""The player's choices that shape the window: the tab, hidden panels and larger text."""

from wator.controller.regions import LEAST_ROOM, Regions
from wator.controller.screen import Screen
from wator.controller.tabs import Tabs
from wator.simulation.simulation import Simulation


class Layout:
    def __init__(self, screen: Screen, simulation: Simulation, has_larger_text: bool) -> None:
        self._screen, self._simulation = screen, simulation
        self.tabs = Tabs()
        self.has_larger_text = has_larger_text

    @property
    def regions(self) -> Regions:
        frame, size = self._simulation.frame, self._screen.surface.size
        fitting = min(size[axis] // LEAST_ROOM[axis] for axis in (0, 1))
        unit = max(min(self._screen.unit + self.has_larger_text, fitting), 1)
        return Regions.of(size, unit, (frame.cols, frame.rows), len(frame.counts), self.tabs.mode)

    @property
    def can_switch_text(self) -> bool:
        return self.has_larger_text or self._screen.can_hold(self._room_for_larger_text)

    def switch_text(self) -> None:
        """The window grows if it must."""
        self.has_larger_text = not self.has_larger_text
        if self.has_larger_text:
            self._screen.grow_to(self._room_for_larger_text)

    @property
    def _room_for_larger_text(self) -> tuple[int, int]:
        unit = self._screen.unit + 1
        return LEAST_ROOM[0] * unit, LEAST_ROOM[1] * unit
