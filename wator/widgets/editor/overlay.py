"""How another part of the window draws on the editor's lines, and takes clicks on them."""

from typing import NamedTuple, Protocol

from pygame import Rect

from wator.widgets.pen import Pen


class RowPlace(NamedTuple):
    """Where one row of the text is on the screen."""

    row: int
    band: Rect  # all the way across
    text_end: int  # the pixel after its last letter


class Overlay(Protocol):
    def paint(self, pen: Pen, places: list[RowPlace]) -> None:
        """Over the rows that are in sight."""

    def click(self, row: int, is_in_margin: bool) -> bool:
        """Says whether it took the click, which then moves no cursor."""
