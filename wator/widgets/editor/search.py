"""Find and replace: what is looked for, and the bar that asks."""

import re
from collections.abc import Callable

import pygame
from pygame import Event, Rect

from wator.view import style
from wator.widgets.buttons import Button, Command
from wator.widgets.editor.text import CodeText
from wator.widgets.events import name_of
from wator.widgets.field import Field
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

FIND, REPLACE_WITH = "Find", "Replace with"
COUNT_WIDTH, PADDING = 52, 6  # units


class Search:
    """In one text. It takes letters as they are typed, and capitals count, as they do in Python."""

    def __init__(self, code: CodeText) -> None:
        self.code = code
        self.is_open = False
        self.wants_keyboard = False
        self.reasons: dict[str, str] = {}  # no text is a bad one
        self._typed = {FIND: "", REPLACE_WITH: ""}

    @property
    def matches(self) -> list[tuple[int, int]]:
        return self.matches_in(self.code.text)

    def matches_in(self, text: str) -> list[tuple[int, int]]:
        wanted = self._typed[FIND]
        if not (self.is_open and wanted):
            return []
        return [found.span() for found in re.finditer(re.escape(wanted), text)]

    def open(self) -> None:
        selected = self.code.selected_text
        if selected and "\n" not in selected:
            self._typed[FIND] = selected
        self.is_open = True
        self.wants_keyboard = True
        self.code.has_keyboard = False

    def close(self) -> None:
        self.is_open = False
        self.code.has_keyboard = True

    def find_next(self) -> None:
        self._select_from(self.code.selection[1])

    def find_previous(self) -> None:
        matches = self.matches
        earlier = [match for match in matches if match[0] < self.code.selection[0]]
        if matches:
            self.code.select(*(earlier or matches)[-1])

    def replace(self) -> None:
        """The selected match, and on to the next. With none selected, it only shows one."""
        if self.code.selection in self.matches:
            self.code.replace(*self.code.selection, self._typed[REPLACE_WITH])
        self.find_next()

    def replace_all(self) -> None:
        """As one undo."""
        if self.matches:
            text = self.code.text.replace(self._typed[FIND], self._typed[REPLACE_WITH])
            self.code.replace_all(text)

    def _select_from(self, position: int) -> None:
        matches = self.matches
        later = [match for match in matches if match[0] >= position]
        if matches:
            self.code.select(*(later or matches)[0])
        else:
            self.code.move_to(position)

    # For the fields.

    def text_of(self, name: str) -> str:
        return self._typed[name]

    def hint_of(self, name: str) -> str:
        return name

    def type(self, name: str, words: str) -> None:
        self._typed[name] = words
        if name == FIND:
            self._select_from(self.code.selection[0])

    def commit(self, name: str) -> None:
        """Leaving a field does nothing."""


def add_search_bar(gui: Gui, line: Space, search: Search) -> None:
    def paint_count(pen: Pen, rect: Rect) -> None:
        matches = search.matches
        selection = search.code.selection
        if selection in matches:
            pen.line(f"{matches.index(selection) + 1} of {len(matches)}", rect, style.DIM, "center")
        elif search.text_of(FIND):
            pen.line(
                f"{len(matches)} found", rect, style.DIM if matches else style.DANGER, "center"
            )

    can_replace = not search.code.is_read_only
    close = Command("Close search", search.close, "Close it", "Escape")
    Button(gui, line.right(line.height), close, "close", named=False, look="@flat")
    replace_all = Command("All", search.replace_all, "Replace every match. Ctrl+Z undoes it.")
    replace = Command("Replace", search.replace, "Replace this match, and find the next")
    for command in (replace_all, replace) if can_replace else ():
        Button(gui, line.right(width_of(command.name, 1) + 2 * PADDING), command)
    replacement = line.right((line.width - COUNT_WIDTH) // 2) if can_replace else None
    Graphic(gui, line.right(COUNT_WIDTH), paint_count)
    _SearchField(gui, line.rect, search, FIND, search.find_next)
    if replacement:
        _SearchField(gui, replacement, search, REPLACE_WITH, search.replace)


class _SearchField(Field):
    """It keeps the keyboard after Enter, so that Enter can be pressed again."""

    def __init__(
        self, gui: Gui, rect: Rect, search: Search, name: str, on_enter: Callable[[], None]
    ) -> None:
        self._search = search
        self._on_enter = on_enter
        tip = "Enter finds the next, and Shift+Enter the one before." if name == FIND else ""
        super().__init__(gui, rect, search, name, tip)

    def sync(self) -> None:
        super().sync()
        if self.name == FIND and self._search.wants_keyboard:
            self._search.wants_keyboard = False
            self.focus()

    def handle(self, event: Event) -> None:
        key = name_of(event) if event.type == pygame.KEYDOWN and self.is_focused else ""
        if key == "Return" and event.mod & pygame.KMOD_SHIFT:
            self._search.find_previous()
        elif key == "Return":
            self._on_enter()
        elif key != "Escape":  # with which the editor closes the bar
            super().handle(event)
