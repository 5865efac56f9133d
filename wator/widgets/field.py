"""A line to type in. It takes any text, and whoever owns the text checks it."""

from typing import Protocol

import pygame
from pygame import Event, Rect
from pygame_gui.elements import UITextEntryLine

from wator.view import style
from wator.view.text import is_in_our_font
from wator.widgets.events import copying, pasted_text
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LONGEST, Pen

HINT_INDENT = 4
LEAVING_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE)


class Texts(Protocol):
    """The owner of some fields' texts, each known by a name."""

    reasons: dict[str, str]  # why a text is bad

    def text_of(self, name: str) -> str: ...

    def hint_of(self, name: str) -> str:
        """What an empty field shows."""

    def type(self, name: str, words: str) -> None: ...

    def commit(self, name: str) -> None:
        """The player has pressed Enter, or left the field."""


class Field(Control):
    """pygame_gui says nothing when a field is left, so this one watches its own focus."""

    def __init__(self, gui: Gui, rect: Rect, texts: Texts, name: str, tip: str = "") -> None:
        super().__init__(gui, rect, name, tip)
        self._texts = texts
        self._entry = _Entry(rect, gui)
        self._entry.set_text_length_limit(LONGEST)
        self._known = ""  # the text that the owner last heard or gave
        self._was_focused = False
        self.sync()

    @property
    def is_focused(self) -> bool:
        return bool(self._entry.is_focused)

    @property
    def text(self) -> str:
        return self._entry.get_text()

    @property
    def reason(self) -> str:
        return self._texts.reasons.get(self.name, "")

    def focus(self) -> None:
        """Take the keyboard, with all of the text selected so that typing replaces it."""
        self.gui.set_focus_set(self._entry)
        self._was_focused = True
        self._entry.selection_in_progress = False
        self._entry.select_range = [0, len(self.text)]
        self._entry.edit_position = len(self.text)

    def kill(self) -> None:
        self._entry.kill()  # type: ignore[no-untyped-call]
        super().kill()

    def handle(self, event: Event) -> None:
        if self.text != self._known:
            self._known = self.text
            self._texts.type(self.name, self.text)
        is_leaving = event.type == pygame.KEYDOWN and event.key in LEAVING_KEYS
        if self.is_focused and is_leaving:
            self.gui.set_focus_set(None)
        if self.is_focused and not self._was_focused:
            self.focus()
        self._notice_leaving()

    def sync(self) -> None:
        self._notice_leaving()
        wanted = self._texts.text_of(self.name)[:LONGEST]
        if wanted != self._known:
            self._known = wanted
            self._entry.select_range = [0, 0]
            self._entry.set_text(wanted)
            if self.is_focused:
                self.focus()

    def paint(self, pen: Pen) -> None:
        if self.reason or self.is_focused:
            pen.box(self.rect, None, style.DANGER if self.reason else style.AQUA)
        inside = self.rect.inflate(-2 * HINT_INDENT * pen.unit, -2 * pen.unit)
        if not self.text and not self.is_focused:
            pen.line(self._texts.hint_of(self.name), inside, style.DIM)
        elif not is_in_our_font(self.text):  # pygame_gui has drawn boxes, and has no second font
            place = self._entry.edit_position
            caret = "|" if self.is_focused else ""
            pen.box(inside, style.ABYSS)
            pen.line(self.text[:place] + caret + self.text[place:], inside)

    def _notice_leaving(self) -> None:
        if self._was_focused and not self.is_focused:
            self._was_focused = False
            self._texts.commit(self.name)


class OnlyField(Field):
    """The only thing to type in on a dialog, so it takes the keyboard back after any click."""

    def handle(self, event: Event) -> None:
        super().handle(event)
        if event.type == pygame.MOUSEBUTTONUP and not self.is_focused:
            self.focus()


class _Entry(UITextEntryLine):
    def _do_copy(self) -> None:
        with copying():
            super()._do_copy()  # type: ignore[no-untyped-call]

    def _do_cut(self) -> None:
        with copying():
            super()._do_cut()  # type: ignore[no-untyped-call]

    def _do_paste(self) -> None:
        """A cell copied from a spreadsheet ends in a line break, which is left out."""
        for letter in pasted_text().strip()[:LONGEST]:
            self._process_entered_character(letter if letter.isprintable() else " ")


def fields_of(gui: Gui) -> list[Field]:
    return [control for control in gui.controls if isinstance(control, Field)]


def is_typing(gui: Gui) -> bool:
    return any(control.is_focused for control in gui.controls)


def stop_typing(gui: Gui) -> None:
    gui.set_focus_set(None)
    for field in fields_of(gui):
        field.sync()


def focus_next(gui: Gui, backward: bool) -> None:
    """What Tab does."""
    fields = fields_of(gui)
    if backward:
        fields.reverse()
    now = next((number for number, field in enumerate(fields) if field.is_focused), -1)
    stop_typing(gui)
    if fields:
        fields[(now + 1) % len(fields)].focus()
