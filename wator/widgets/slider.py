"""A slider of notches, drawn as a rising meter between a minus and a plus button."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import pygame
from pygame import Event, Rect

from wator.view import style
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import Space

BAR_GAP = 2
LOWEST_BAR = 0.25  # of the slider's height

Value = TypeVar("Value")


class SliderValue(Generic[Value]):
    """One of a rising row of values, each at a notch of a slider."""

    def __init__(self, values: Sequence[Value], value: Value) -> None:
        self.values = values
        self.set(value)

    @property
    def value(self) -> Value:
        return self.values[self.notch]

    def set(self, value: Value) -> None:
        """To the highest notch that is not above it."""
        self.notch = max(bisect_right(self.values, value) - 1, 0)  # type: ignore[call-overload]

    def move(self, notches: int) -> None:
        self.notch = min(max(self.notch + notches, 0), len(self.values) - 1)


class Slider(Control):
    """A click or a drag goes to the notch under the pointer, and a button moves by one."""

    def __init__(
        self,
        gui: Gui,
        space: Space,
        value: SliderValue[Any],
        name: str,
        less: Command,
        more: Command,
    ) -> None:
        Button(gui, space.left(space.height), less, "minus", named=False)
        Button(gui, space.right(space.height), more, "plus", named=False)
        super().__init__(gui, space.rect, name, f"{name}  [{less.keys} and {more.keys}]")
        self._value = value
        self._bars = space.columns(len(value.values), BAR_GAP)
        self._is_held = False

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_held = self.rect.collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._is_held = False
        if self._is_held and hasattr(event, "pos"):
            notch = (event.pos[0] - self.rect.left) * len(self._bars) // self.rect.width
            self._value.move(notch - self._value.notch)
        elif event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._value.move(event.y)

    def paint(self, pen: Pen) -> None:
        for notch, bar in enumerate(self._bars):
            share = LOWEST_BAR + (1 - LOWEST_BAR) * notch / (len(self._bars) - 1)
            height = round(share * bar.height / pen.unit) * pen.unit
            color = style.AQUA if notch < self._value.notch else style.PANEL_LIGHT
            shape = Rect(bar.left, bar.bottom - height, bar.width, height)
            pen.box(shape, style.ACCENT if notch == self._value.notch else color)
