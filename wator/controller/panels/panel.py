"""The one shape that all panels have."""

from typing import Protocol

from wator.widgets.gui import Gui
from wator.widgets.space import Space


class Panel(Protocol):
    """A strip of controls. It holds no state, so it can be built again at any time.

    Lengths are in units. `row` is the height of an ordinary control in this window.
    """

    has_rule: bool = False  # a line above it

    def height(self, row: int, room: int) -> int:
        """How much it takes when `room` is free. With no room, the least that it needs."""

    def build(self, gui: Gui, space: Space, row: int) -> None:
        """Add the controls."""

    def contents(self) -> object:
        """What decides which controls it has. When this changes, it is built again."""
        return None
