"""A pygame_gui manager with our theme, our tooltips, and controls that follow the game's state."""

import json
from collections.abc import Callable
from string import Template
from time import perf_counter
from typing import Any

import pygame
from pygame import Event, Rect
from pygame_gui import UIManager

from wator.assets import ASSETS
from wator.view import style, text
from wator.view.style import Color, Pixel, Size
from wator.widgets.pen import LINE, Pen, width_of, wrapped

TIP_SECONDS = 0.45
TIP_ABOVE = 16  # units from the pointer
TIP_BELOW = 24
BUBBLE_WIDTH = 246
BUBBLE_PADDING = 6
NOWHERE = (-1, -1)


class Control:
    """Anything on a panel. It reads what it shows from the game, so it can be rebuilt at will."""

    takes_tab = False  # or else Tab goes to the next field

    def __init__(self, gui: "Gui", rect: Rect, name: str = "", tip: str = "") -> None:
        self.gui = gui
        self.rect = rect
        self.name = name
        self.tip = tip
        gui.controls.append(self)

    @property
    def is_focused(self) -> bool:
        """Whether it has the keyboard, so that keys are not shortcuts."""
        return False

    def floats_over(self, pixel: Pixel) -> bool:
        """Whether it has opened something there, above the other controls."""
        return False

    def handle(self, event: Event) -> None:
        """Hear of an event, wherever it happened."""

    def appearance(self) -> object:
        """What it shows, if that can change with no input and no step."""
        return None

    def sync(self) -> None:
        """Catch up with the game, just before a frame is painted."""

    def paint(self, pen: Pen) -> None:
        """Draw over whatever pygame_gui has drawn."""

    def kill(self) -> None:
        self.gui.controls.remove(self)
        self.gui.ui_group.lostsprites.clear()  # pygame_gui only ever adds to this list


class Graphic(Control):
    """A part of a panel that is only looked at."""

    def __init__(self, gui: "Gui", rect: Rect, draw: Callable[[Pen, Rect], object], tip: str = ""):
        super().__init__(gui, rect, tip=tip)
        self._draw = draw

    def paint(self, pen: Pen) -> None:
        self._draw(pen, self.rect)


class Gui(UIManager):
    """The controls of the sidebar, or of a dialog."""

    def __init__(self, size: Size, unit: int) -> None:
        self.unit = unit
        self.controls: list[Control] = []
        self._rested_since: float | None = None  # when the pointer last moved, unless it clicked
        super().__init__(size, _theme(unit), enable_live_theme_updates=False)
        self.mouse_position = NOWHERE

    def __getitem__(self, name: str) -> Control:
        return next(control for control in self.controls if control.name == name)

    def emptied(self, size: Size, unit: int) -> "Gui":
        """A gui with no controls: this one, unless the theme has to be made for another scale."""
        self.set_focus_set(None)
        if unit != self.unit:
            return Gui(size, unit)
        self.controls.clear()
        self.window_resolution = size
        self.clear_and_reset()  # type: ignore[no-untyped-call]
        self.ui_group.lostsprites.clear()
        return self

    def label(self, rect: Rect, words: str, color: Color = style.DIM, tip: str = "") -> Graphic:
        return Graphic(self, rect, lambda pen, rect: pen.line(words, rect, color), tip)

    def handle(self, event: Event) -> None:
        if hasattr(event, "pos"):
            self.mouse_position = event.pos
            is_resting = event.type == pygame.MOUSEMOTION and not any(event.buttons)
            self._rested_since = perf_counter() if is_resting else None
        is_a_click = event.type == pygame.MOUSEBUTTONDOWN
        if not (is_a_click and any(each.floats_over(event.pos) for each in self.controls)):
            self.process_events(event)
        for control in self.controls.copy():
            control.handle(event)

    def leave(self) -> None:
        """The pointer has gone elsewhere."""
        self.mouse_position = NOWHERE

    def paint(self, pen: Pen, seconds: float) -> None:
        for control in self.controls:
            control.sync()
        self.update(seconds)
        self.draw_ui(pen.surface)
        for control in self.controls:
            control.paint(pen)

    @property
    def tooltip(self) -> str:
        """The tip of the control on which the pointer has come to rest."""
        if self._rested_since is None or perf_counter() - self._rested_since < TIP_SECONDS:
            return ""
        under = (each for each in self.controls if each.rect.collidepoint(self.mouse_position))
        return next((control.tip for control in under if control.tip), "")

    def paint_tooltip(self, pen: Pen) -> None:
        if tip := self.tooltip:
            x, y = self.mouse_position
            if y > pen.surface.height * 3 // 4:
                paint_bubble(pen, tip, style.AQUA, "midbottom", (x, y - TIP_ABOVE * pen.unit))
            else:
                paint_bubble(pen, tip, style.AQUA, "midtop", (x, y + TIP_BELOW * pen.unit))

    def _update_mouse_position(self) -> None:
        """The events say where it is: in pixels, where SDL would answer in a Mac's points."""


def paint_bubble(pen: Pen, words: str, edge: Color, side: str, at: Pixel) -> None:
    """A few lines in a box, with one side at a pixel if the window has room there."""
    lines = wrapped(words, BUBBLE_WIDTH * pen.unit, pen.unit)
    size = max(width_of(line, pen.unit) for line in lines), len(lines) * LINE * pen.unit
    padding = 2 * BUBBLE_PADDING * pen.unit
    box = Rect((0, 0), size).inflate(padding, padding)
    setattr(box, side, at)
    box.clamp_ip(pen.surface.get_rect().inflate(-padding, -padding))
    pen.card(box, edge)
    pen.paragraph("\n".join(lines), box.inflate(-padding, -padding))


def _theme(unit: int) -> dict[str, Any]:
    """theme.json, with the view's colors and the window's scale in place of its $names."""
    colors = {name: rgb for name, rgb in vars(style).items() if name.isupper()}
    values = {name: pygame.Color(rgb).hex for name, rgb in colors.items() if _is_color(rgb)}
    values |= {"unit": str(unit), "three_units": str(3 * unit)}
    values |= {"font": str(text.font_path()), "font_size": str(text.FONT_SIZE * unit)}

    def filled(table: dict[str, Any]) -> dict[str, Any]:
        return {
            key: Template(value).substitute(values) if isinstance(value, str) else value
            for key, value in table.items()
        }

    source = (ASSETS / "theme" / "theme.json").read_text(encoding="utf-8")
    theme: dict[str, Any] = json.loads(source, object_hook=filled)
    return theme


def _is_color(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == len(style.BLACK)
