"""A text with its cursor, selection and undo. It outlives the control that shows it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prompt_toolkit.document import Document

INDENT = "    "
_ENDS_A_BLOCK = re.compile(r"\s*(return|pass|break|continue|raise)\b")
_GOES_ON_FROM = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}
_COMMENT = r"#.*"
_LONG_STRING = r"""(?P<long>"{3}|'{3})[\s\S]*?(?:(?P=long)|\Z)"""
_SHORT_STRING = r"""(?P<short>["'])(?:\\.|[^\\\n])*?(?:(?P=short)|$)"""
_STRING_OR_COMMENT = re.compile(f"{_COMMENT}|{_LONG_STRING}|{_SHORT_STRING}", re.MULTILINE)
_CURLY_STRING = "[“”„][^“”\n]*[“”]?|[‘’][^‘’\n]*[‘’]?"  # noqa: RUF001
_PLAIN_QUOTES = str.maketrans("“”„‘’", '"""\'\'')  # noqa: RUF001


def without_strings(text: str) -> str:
    """Each string and comment becomes as many quotes or #s, so that only the code can match."""

    def blanked(found: re.Match[str]) -> str:
        return re.sub(r".", found[0][0], found[0])

    return _STRING_OR_COMMENT.sub(blanked, text)


def _margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _first_word(line: str) -> str:
    return re.split(r"\W", line.lstrip(), maxsplit=1)[0]


def _open_brackets(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


class CodeText:
    def __init__(self, text: str, is_read_only: bool = False) -> None:
        from prompt_toolkit.buffer import Buffer  # slow to import, and many games never need it

        self.buffer = Buffer(multiline=True)
        self.buffer.text = text
        self.is_read_only = is_read_only
        self.has_keyboard = False
        self.first_row = self.first_column = 0  # in sight
        self.revealed_notes: set[object] = set()  # each is scrolled to once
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
        is_closed = self.text[start : start + 1] == ")" and start == end
        if words == ")" and is_closed and not _open_brackets(self._code_of_line):
            self.move_to(start + 1)  # completion has written this one
            return
        goes_on = start == end == self._typed_up_to and words.isalnum()
        self.replace(start, end, words, is_new_undo=not goes_on)
        self._typed_up_to = self.cursor
        if words == ":":
            self._line_up_with_its_opening()

    def paste(self, words: str) -> None:
        """Code from a web page or a slide gets this file's indent, and quotes that Python takes."""
        start, end = self.selection
        words = words.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
        indent = self._indent

        def indented(margin: re.Match[str]) -> str:
            return margin[0].expandtabs(len(INDENT)).replace(INDENT, indent)

        words = re.sub(r"(?m)^[ \t]+", indented, words)

        def plain(found: re.Match[str]) -> str:
            return found[0].translate(_PLAIN_QUOTES) if found["curly"] else found[0]

        pattern = f"{_STRING_OR_COMMENT.pattern}|(?P<curly>{_CURLY_STRING})"
        text = re.sub(pattern, plain, self.text[:start] + words, flags=re.MULTILINE)
        self.replace(start, end, text[start:])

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
        code = without_strings(before).rstrip("# \t")
        margin = _margin_of(before)
        if code.endswith(tuple(":([{")):
            margin += self._indent
        elif _ENDS_A_BLOCK.match(code) and not _open_brackets(code):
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

    def switch_comment(self) -> None:
        """Turns the selected lines into comments, or back if they all are."""
        first, last = self._selected_lines
        lines = [line for line in self.text[first:last].split("\n") if line.strip()]
        if all(line.lstrip().startswith("#") for line in lines):
            self._change_lines(lambda line: re.sub(r"# ?", "", line, count=1))
            return
        column = min(len(_margin_of(line)) for line in lines)
        self._change_lines(
            lambda line: f"{line[:column]}# {line[column:]}" if line.strip() else line
        )

    def undo(self) -> None:
        self._begin_move(selecting=False)
        self.buffer.undo()

    def redo(self) -> None:
        self._begin_move(selecting=False)
        self.buffer.redo()

    @property
    def _indent(self) -> str:
        """Python refuses a mixture, so a file that was written with tabs gets tabs."""
        return "\t" if self.text.count("\n\t") > self.text.count("\n ") else INDENT

    @property
    def _code_of_line(self) -> str:
        return without_strings(self.document.current_line)

    @property
    def _selected_lines(self) -> tuple[int, int]:
        """Where the lines that the selection touches start and end."""
        start, end = self.selection
        first = self.text.rfind("\n", 0, start) + 1
        return first, f"{self.text}\n".index("\n", max(end - 1, start))

    def _line_up_with_its_opening(self) -> None:
        """An `else:` goes under the nearest `if` that it can belong to, and so do its kin."""
        *above, line = without_strings(self.text[: self.cursor]).split("\n")
        word = _first_word(line)
        if word not in _GOES_ON_FROM or _open_brackets(line):
            return
        margin = _margin_of(line)
        deepest = len(margin)
        for earlier in reversed(above):
            depth = len(_margin_of(earlier))
            if not _first_word(earlier) or depth > deepest:
                continue
            if depth == len(margin) and _first_word(earlier) in ("for", "while"):
                return  # a loop may have an else too
            if _first_word(earlier) in _GOES_ON_FROM[word]:
                lined_up = (
                    _margin_of(earlier) + self.text[self.cursor - len(line) : self.cursor].lstrip()
                )
                self.replace(self.cursor - len(line), self.cursor, lined_up, is_new_undo=False)
                return
            deepest = depth - 1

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
        first, last = self._selected_lines
        lines = "\n".join(map(change, text[first:last].split("\n")))
        self.replace(first, last, lines)
        if start == end:
            self.move_to(max(cursor + len(self.text) - len(text), first))
        else:
            self.select(first, self.cursor)
