"""The sidebar's tabs, and which of them is showing."""

from functools import partial
from typing import NamedTuple

from wator.controller.regions import Mode
from wator.widgets.buttons import Command


class Tab(NamedTuple):
    name: str
    tip: str
    mode: Mode = Mode.USUAL


OCEAN = Tab("Ocean", "Set up an ocean, or open one")
PAINT = Tab("Paint", "Choose a species, a rock or the eraser")
CODE = Tab("Code", "Write a fish of your own", Mode.CODE)
VIEW = Tab("View", "How the ocean is shown")
CLASS = Tab("Class", "Lessons and contests")
PLAY = Tab("Play", "Be a fish, or take on a challenge")
CONTEST = Tab("Leaderboard", "", Mode.CODE)  # reached from Class, and so not in the row
TABS = (OCEAN, PAINT, CODE, PLAY, VIEW, CLASS)


class Tabs:
    def __init__(self) -> None:
        self.chosen = TABS[0]
        self.are_hidden = False

    @property
    def mode(self) -> Mode:
        return Mode.BARE if self.are_hidden else self.chosen.mode

    def show(self, tab: Tab) -> None:
        self.chosen, self.are_hidden = tab, False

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
