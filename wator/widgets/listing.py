"""Rows to pick from, which scroll when there are more than fit."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Generic, TypeVar

import pygame
from pygame import Event, Rect

from wator.view import style
from wator.view.style import Color
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import Space

BAR_WIDTH = 6
SHORTEST_THUMB = 12
CHOSEN_FILL = style.mix(style.PANEL, style.ACCENT, 0.18)

Item = TypeVar("Item")

CHOICE_COLUMNS = 2
PATCH = 11  # units
INDENT = 5  # units


class Listing(Control, Generic[Item]):
    """A subclass says how an item looks, and what picking it does."""

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        name: str,
        items: Callable[[], Sequence[Item]],
        row_height: int,
        columns: int = 1,
    ) -> None:
        super().__init__(gui, rect, name)
        self._items = items
        self._columns = columns
        self._pitch = row_height * gui.unit
        self._rows_in_sight = max(rect.height // self._pitch, 1)
        self._bar = Rect(0, 0, BAR_WIDTH * gui.unit, rect.height).move_to(topright=rect.topright)
        self._is_scrolling = False
        self.first_row = 0

    def paint_item(self, pen: Pen, item: Item, rect: Rect) -> None:
        raise NotImplementedError

    def pick(self, item: Item) -> None:
        raise NotImplementedError

    def is_chosen(self, item: Item) -> bool:
        return False

    def places(self) -> list[tuple[Item, Rect]]:
        """The items in sight, and where."""
        self.first_row = max(min(self.first_row, self._hidden_rows()), 0)
        bar_width = self._bar.width if self._hidden_rows() else 0
        width = (self.rect.width - bar_width) // self._columns
        start = self.first_row * self._columns
        items = self._items()[start : start + self._rows_in_sight * self._columns]
        cells = (divmod(number, self._columns) for number in range(len(items)))
        first = Rect(self.rect.topleft, (width, self._pitch))
        return [
            (item, first.move(column * width, row * self._pitch))
            for item, (row, column) in zip(items, cells, strict=True)
        ]

    def item_at(self, pixel: Sequence[int]) -> Item | None:
        return next((item for item, rect in self.places() if rect.collidepoint(pixel)), None)

    def reveal(self, item: Item) -> None:
        row = self._items().index(item) // self._columns
        self.first_row = min(max(self.first_row, row - self._rows_in_sight + 1), row)

    def handle(self, event: Event) -> None:
        pointer = self.gui.mouse_position
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(pointer):
            self.first_row -= event.y
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_scrolling = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_scrolling = bool(self._hidden_rows()) and self._bar.collidepoint(pointer)
            item = self.item_at(pointer)
            if item is not None:
                self.pick(item)
        if self._is_scrolling:
            share = (pointer[1] - self._bar.top) / self._bar.height
            self.first_row = round(share * self._rows() - self._rows_in_sight / 2)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS)
        for item, rect in self.places():
            if self.is_chosen(item):
                pen.box(rect, CHOSEN_FILL, style.ACCENT)
            elif rect.collidepoint(self.gui.mouse_position):
                pen.box(rect, style.PANEL_LIGHT)
            self.paint_item(pen, item, rect)
        if self._hidden_rows():
            self._paint_bar(pen)

    def _paint_bar(self, pen: Pen) -> None:
        length = self._bar.height * self._rows_in_sight // self._rows()
        length = max(length, SHORTEST_THUMB * pen.unit)
        top = self._bar.top + (self._bar.height - length) * self.first_row // self._hidden_rows()
        pen.box(self._bar, style.PANEL_LIGHT)
        pen.box(Rect(self._bar.left, top, self._bar.width, length), style.AQUA)

    def _rows(self) -> int:
        return ceil(len(self._items()) / self._columns)

    def _hidden_rows(self) -> int:
        return max(self._rows() - self._rows_in_sight, 0)


class Choices(Listing[str]):
    """Names to pick one from, each with a patch of color if it has one."""

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        name: str,
        choices: Mapping[str, Color | None],
        row_height: int,
        on_pick: Callable[[str], object],
        chosen: Callable[[], object],
        tip: str,
    ) -> None:
        super().__init__(gui, rect, name, lambda: list(choices), row_height, CHOICE_COLUMNS)
        self._choices = choices
        self._on_pick = on_pick
        self._chosen = chosen
        self.tip = tip

    def pick(self, item: str) -> None:
        self._on_pick(item)

    def is_chosen(self, item: str) -> bool:
        return item == self._chosen()

    def paint_item(self, pen: Pen, item: str, rect: Rect) -> None:
        line = Space(rect.inflate(-2 * INDENT * pen.unit, 0), pen.unit)
        if color := self._choices[item]:
            place = line.left(PATCH, INDENT)
            pen.box(place.inflate(0, place.width - place.height), color)
        pen.line(item, line.rect)
