"""A text with its cursor, selection and undo. It outlives the control that shows it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prompt_toolkit.document import Document

INDENT = "    "
_ENDS_A_BLOCK = re.compile(r"\s*(return|pass|break|continue|raise)\b[^(\[{]*(\(.*\))?\s*$")
_BEGINS_A_BLOCK = re.compile(r"[^#]*[:(\[{]\s*(#.*)?$")


class CodeText:
    def __init__(self, text: str, is_read_only: bool = False) -> None:
        from prompt_toolkit.buffer import Buffer  # slow to import, and many games never need it

        self.buffer = Buffer(multiline=True)
        self.buffer.text = text
        self.is_read_only = is_read_only
        self.has_keyboard = False
        self.first_row = self.first_column = 0  # in sight
        self._typed_up_to: int | None = None  # the letters of one word are one undo

    @property
    def text(self) -> str:
        return self.buffer.text

    @property
    def document(self) -> "Document":
        return self.buffer.document

    @property
    def cursor(self) -> int:
        return self.buffer.cursor_position

    @property
    def selection(self) -> tuple[int, int]:
        """Where it starts and ends. With nothing selected, both are at the cursor."""
        return self.document.selection_range()

    @property
    def selected_text(self) -> str:
        return self.text[slice(*self.selection)]

    # Moving.

    def move_to(self, position: int, selecting: bool = False) -> None:
        self._begin_move(selecting)
        self.buffer.cursor_position = position

    def move_rows(self, rows: int, selecting: bool) -> None:
        self._begin_move(selecting)
        if rows > 0:
            self.buffer.cursor_down(rows)
        else:
            self.buffer.cursor_up(-rows)

    def select(self, start: int, end: int) -> None:
        self.move_to(start)
        self.move_to(end, selecting=True)

    def select_word(self) -> None:
        before, after = self.document.find_boundaries_of_current_word()
        self.select(self.cursor + before, self.cursor + after)

    # Changing.

    def type(self, words: str) -> None:
        """In place of the selection."""
        start, end = self.selection
        goes_on = start == end == self._typed_up_to and words.isalnum()
        self.replace(start, end, words, is_new_undo=not goes_on)
        self._typed_up_to = self.cursor

    def replace(self, start: int, end: int, words: str, is_new_undo: bool = True) -> None:
        """Every change comes through here."""
        if self.is_read_only or self.text[start:end] == words == "":
            return
        if is_new_undo:
            self.buffer.save_to_undo_stack()
        self.buffer.text = self.text[:start] + words + self.text[end:]
        self.move_to(start + len(words))

    def replace_all(self, text: str) -> None:
        cursor = self.cursor
        self.replace(0, len(self.text), text)
        self.move_to(cursor)

    def delete_to(self, position: int) -> None:
        """Delete the selection, or with none, from the cursor to there."""
        if self.selected_text:
            start, end = self.selection
        else:
            start, end = sorted((self.cursor, max(position, 0)))
        self.replace(start, end, "")

    def backspace(self) -> None:
        """In the margin it takes a whole indent."""
        before = self.document.current_line_before_cursor
        is_in_margin = before and not before.strip(" ")
        letters = (len(before) - 1) % len(INDENT) + 1 if is_in_margin else 1
        self.delete_to(self.cursor - letters)

    def new_line(self) -> None:
        before = self.text[: self.selection[0]].rpartition("\n")[2]
        margin = before[: len(before) - len(before.lstrip())]
        if _BEGINS_A_BLOCK.match(before):
            margin += self._indent
        elif _ENDS_A_BLOCK.match(before):
            margin = margin.removesuffix(self._indent)
        self.replace(*self.selection, f"\n{margin}")

    def indent(self) -> None:
        indent = self._indent
        if self.selected_text:
            self._change_lines(lambda line: indent + line if line else line)
        else:
            self.type(indent[self.document.cursor_position_col % len(indent) :])

    def unindent(self) -> None:
        self._change_lines(lambda line: re.sub(rf"^(\t| {{1,{len(INDENT)}}})", "", line))

    def undo(self) -> None:
        self._begin_move(selecting=False)
        self.buffer.undo()

    def redo(self) -> None:
        self._begin_move(selecting=False)
        self.buffer.redo()

    @property
    def _indent(self) -> str:
        """Python refuses a mixture, so a file that was written with tabs gets tabs."""
        return "\t" if "\n\t" in self.text else INDENT

    def _begin_move(self, selecting: bool) -> None:
        self._typed_up_to = None
        if not selecting:
            self.buffer.exit_selection()
        elif self.buffer.selection_state is None:
            self.buffer.start_selection()

    def _change_lines(self, change: Callable[[str], str]) -> None:
        """Those that the selection touches, which then stay selected."""
        start, end = self.selection
        text = self.text
        cursor = self.cursor
        first = text.rfind("\n", 0, start) + 1
        last = f"{text}\n".index("\n", max(end - 1, start))
        lines = "\n".join(map(change, text[first:last].split("\n")))
        self.replace(first, last, lines)
        if start == end:
            self.move_to(max(cursor + len(self.text) - len(text), first))
        else:
            self.select(first, self.cursor)
