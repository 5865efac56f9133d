"""The player's choices that shape the window: the tab, hidden panels and larger text."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from wator.controller.regions import LEAST_ROOM, Mode, Regions
from wator.controller.screen import Screen
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command


class Tab(NamedTuple):
    name: str
    tip: str
    mode: Mode = Mode.USUAL


OCEAN = Tab("Ocean", "Set up an ocean, or open one")
PAINT = Tab("Paint", "Choose a species, a rock or the eraser")
CODE = Tab("Code", "Write a fish of your own", Mode.CODE)
VIEW = Tab("View", "How the ocean is shown")
CLASS = Tab("Class", "Lessons, grading and contests")
PLAY = Tab("Play", "Be a fish, or take on a challenge")
CONTEST = Tab("Leaderboard", "", Mode.CODE)  # reached from Class, and so not in the row
WHY = Tab("Why", "", Mode.CODE)  # reached by its button
GRADEBOOK = Tab("Gradebook", "", Mode.CODE)
PUZZLE = Tab("Puzzle", "", Mode.PUZZLE)  # what Code shows for a puzzle's file
TABS = (OCEAN, PAINT, CODE, PLAY, VIEW, CLASS)


class Tabs:
    def __init__(self) -> None:
        self.chosen = TABS[0]
        self.are_hidden = False
        self.is_code_a_puzzle: Callable[[], bool] = lambda: False

    @property
    def shown(self) -> Tab:
        """The tab whose panels are in the sidebar."""
        return PUZZLE if self.chosen is CODE and self.is_code_a_puzzle() else self.chosen

    @property
    def mode(self) -> Mode:
        return Mode.BARE if self.are_hidden else self.shown.mode

    def show(self, tab: Tab) -> None:
        self.chosen = tab
        self.are_hidden = False

    def is_showing(self, tab: Tab) -> bool:
        return tab is self.chosen and not self.are_hidden

    def switch_hidden(self) -> None:
        self.are_hidden = not self.are_hidden

    def commands(self) -> list[Command]:
        return [
            Command(
                tab.name,
                partial(self.show, tab),
                tab.tip,
                f"Ctrl+{number}",
                is_on=partial(self.is_showing, tab),
            )
            for number, tab in enumerate(TABS, 1)
        ]


class Arrangement:
    def __init__(self, screen: Screen, simulation: Simulation, has_larger_text: bool) -> None:
        self._screen = screen
        self._simulation = simulation
        self.tabs = Tabs()
        self.has_larger_text = has_larger_text

    @property
    def regions(self) -> Regions:
        frame = self._simulation.frame
        size = self._screen.surface.size
        fitting = min(size[axis] // LEAST_ROOM[axis] for axis in (0, 1))
        wanted = self._screen.unit + 1 if self.has_larger_text else self._screen.unit
        unit = max(min(wanted, fitting), 1)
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
