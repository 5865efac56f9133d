"""What each key does to a text."""

from collections.abc import Callable

import pygame

from wator.widgets.editor.text import CodeText
from wator.widgets.events import copying, pasted_text


def _word_before(code: CodeText) -> int:
    return code.cursor + (code.document.find_previous_word_beginning() or -code.cursor)


def _word_after(code: CodeText) -> int:
    return code.cursor + (code.document.find_next_word_ending(True) or len(code.text))


def _home(code: CodeText) -> int:
    """The line's first letter, and from there the very start."""
    start = code.document.get_start_of_line_position
    return code.cursor + (start(after_whitespace=True) or start())


def _copy(code: CodeText) -> None:
    if code.selected_text:
        with copying():
            pygame.scrap.put_text(code.selected_text)


def _cut(code: CodeText) -> None:
    if code.selected_text:
        with copying():
            pygame.scrap.put_text(code.selected_text)
            code.delete_to(code.cursor)


def _paste(code: CodeText) -> None:
    words = pasted_text()
    if words:
        code.paste(words)


_MOVES: dict[str, Callable[[CodeText], int]] = {
    "Left": lambda code: code.cursor - 1,
    "Right": lambda code: code.cursor + 1,
    "Ctrl+Left": _word_before,
    "Ctrl+Right": _word_after,
    "Alt+Left": _word_before,
    "Alt+Right": _word_after,
    "Home": _home,
    "End": lambda code: code.cursor + code.document.get_end_of_line_position(),
    "Ctrl+Home": lambda code: 0,
    "Ctrl+End": lambda code: len(code.text),
}
_ACTIONS: dict[str, Callable[[CodeText], None]] = {
    "Tab": CodeText.indent,
    "Return": CodeText.new_line,
    "Backspace": CodeText.backspace,
    "Delete": lambda code: code.delete_to(code.cursor + 1),
    "Ctrl+Backspace": lambda code: code.delete_to(_word_before(code)),
    "Alt+Backspace": lambda code: code.delete_to(_word_before(code)),
    "Ctrl+Delete": lambda code: code.delete_to(_word_after(code)),
    "Ctrl+A": lambda code: code.select(0, len(code.text)),
    "Ctrl+C": _copy,
    "Ctrl+X": _cut,
    "Ctrl+V": _paste,
    "Ctrl+Z": CodeText.undo,
    "Ctrl+Y": CodeText.redo,
    "Ctrl+Shift+Z": CodeText.redo,
}


def press(code: CodeText, key: str, is_shifted: bool, page: int) -> None:
    """`key` is as `name_of` gives it, and `page` is how many rows are in sight."""
    move = key.replace("Shift+", "")
    rows = {"Up": -1, "Down": 1, "Page Up": -page, "Page Down": page}
    if key in ("Left", "Right") and code.selected_text and not is_shifted:
        start, end = code.selection
        code.move_to(start if key == "Left" else end)
    elif move in _MOVES:
        code.move_to(_MOVES[move](code), selecting=is_shifted)
    elif key in rows:
        code.move_rows(rows[key], selecting=is_shifted)
    elif key == "Tab" and is_shifted:
        code.unindent()
    elif key in _ACTIONS:
        _ACTIONS[key](code)
