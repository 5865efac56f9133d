"""Buttons and switches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pygame import Rect, Surface
from pygame_gui.core import ObjectID
from pygame_gui.elements import UIButton

from wator.view import style
from wator.view.style import Color
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import Pen, icon, width_of

ICON_GAP = 5
BOX_SIDE = 12
EXTRA_EDGE = 2  # a button's lower edge is this much thicker than its others


@dataclass(frozen=True)
class Command:
    """Something that the player can do, with its button's name, its tooltip and its keys."""

    name: str
    run: Callable[[], object]
    tip: str = ""
    keys: str = ""  # as the tooltip and the help name them
    is_on: Callable[[], bool] = lambda: False
    is_possible: Callable[[], bool] = lambda: True
    repeats: bool = True  # while its key is held, if that is a key that repeats

    @property
    def tooltip(self) -> str:
        return f"{self.tip}  [{self.keys}]" if self.keys else self.tip


Commands = Mapping[str, Command]  # by name


class Button(Control):
    """pygame_gui draws the box and takes the click. We add the picture and the name."""

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        command: Command,
        picture: str | Surface | Callable[[], str] | None = None,
        *,
        named: bool = True,
        look: str | None = None,
        bold: bool = False,
    ) -> None:
        super().__init__(gui, rect, command.name, command.tooltip)
        self.command = command
        self._picture = picture
        self._bold = bold
        self._words = command.name if named else ""
        self._button: Any = UIButton(  # its methods have no types
            rect, "", gui, object_id=ObjectID(class_id=look), command=lambda: command.run()
        )

    def kill(self) -> None:
        self._button.kill()
        super().kill()

    def sync(self) -> None:
        if self.command.is_possible():
            self._button.enable()
        else:
            self._button.disable()
        is_selected = self._state() == "selected"
        if self._button.held or self._is_lit() == is_selected:
            return
        if is_selected:
            self._button.unselect()
        else:
            self._button.select()

    def paint(self, pen: Pen) -> None:
        color = self._text_color()
        picture = self._picture_now(color)
        gap = ICON_GAP * pen.unit if self._words else 0
        lead = picture.width + gap if picture else 0
        width = lead + width_of(self._words, pen.unit, self._bold)
        face = self.rect.inflate(min(width - self.rect.width, 0), 0)
        if not self._button.held:
            face.y -= EXTRA_EDGE * pen.unit // 2
        if picture:
            pen.picture(picture, midleft=face.midleft)
        words = Rect(face.left + lead, face.top, face.width - lead, face.height)
        pen.line(self._words, words, color, bold=self._bold)

    def _picture_now(self, color: Color) -> Surface | None:
        picture = self._picture() if callable(self._picture) else self._picture
        return icon(picture, color, self.gui.unit) if isinstance(picture, str) else picture

    def _is_lit(self) -> bool:
        return self.command.is_on()

    def _state(self) -> str:
        return str(self._button.drawable_shape.active_state.state_id)

    def _text_color(self) -> Color:
        color = self._button.colours[f"{self._state()}_text"]
        return color.r, color.g, color.b


class Switch(Button):
    """A box to tick. It is a flat button, so that a click on its name ticks it too."""

    def __init__(self, gui: Gui, rect: Rect, command: Command) -> None:
        super().__init__(gui, rect, command, look="@flat")

    def paint(self, pen: Pen) -> None:
        box = Rect(0, 0, BOX_SIDE * pen.unit, BOX_SIDE * pen.unit)
        box.midleft = self.rect.midleft
        if self.command.is_on():
            pen.box(box, style.AQUA)
            pen.picture(icon("tick", style.ABYSS, pen.unit), center=box.center)
        else:
            pen.box(box, style.ABYSS, style.EDGE)
        words = self.rect.move((BOX_SIDE + ICON_GAP) * pen.unit, 0)
        pen.line(self.name, words, self._text_color())

    def _is_lit(self) -> bool:
        return False
