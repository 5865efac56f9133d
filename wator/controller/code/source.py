"""One file in the editor. Neither its text nor the disk's ever replaces the other unasked."""

from pathlib import Path

from wator.errors import UserError
from wator.files import atomic_write
from wator.files.disk import read_text
from wator.widgets.editor.text import CodeText

LARGEST_BYTES = 2**20


def read_code(path: Path) -> str:
    if path.stat().st_size > LARGEST_BYTES:
        raise UserError("it is larger than 1 MB")
    return read_text(path)


class Source:
    def __init__(self, path: Path, saved: str, is_built_in: bool = False) -> None:
        self.path, self.is_built_in = path, is_built_in
        self.saved = saved  # what the file held when the editor last agreed with it
        self.code = CodeText(saved, is_read_only=is_built_in)
        self.has_conflict = False  # the file has changed, and so has the editor's text

    @property
    def is_unsaved(self) -> bool:
        return self.code.text != self.saved

    def follow_disk(self) -> None:
        """Take another editor's change, unless there is unsaved text here."""
        if self.is_built_in:
            return
        try:
            on_disk = read_code(self.path)
        except FileNotFoundError:  # saving makes it again
            self.has_conflict = False
        except (OSError, UserError):  # it holds something that we cannot read, so may not replace
            self.has_conflict = True
        else:
            if on_disk != self.saved and (not self.is_unsaved or on_disk == self.code.text):
                self._take(on_disk)
            self.has_conflict = on_disk != self.saved

    def take_disks(self) -> None:
        """Undo brings back what was typed."""
        self._take(read_code(self.path))

    def write(self) -> None:
        """With the line ends that the file had. The caller has ruled out a conflict, or asked."""
        text = self.code.text
        has_crlf = self.path.is_file() and b"\r\n" in self.path.read_bytes()
        with atomic_write(self.path) as file:
            file.write((text.replace("\n", "\r\n") if has_crlf else text).encode())
        self.saved, self.has_conflict = text, False

    def row_of(self, line: int) -> int | None:
        """Where a line of the saved file is now, unless it has been deleted or split."""
        old, new = self.saved.split("\n"), self.code.document.lines
        row = min(max(line, 1), len(old)) - 1
        if len(old) == len(new) or row < _same_at_start(old, new):
            return row
        is_below_changes = len(old) - row <= _same_at_start(old[::-1], new[::-1])
        return row + len(new) - len(old) if is_below_changes else None

    def _take(self, text: str) -> None:
        self.code.replace_all(text)
        self.saved, self.has_conflict = text, False


def _same_at_start(old: list[str], new: list[str]) -> int:
    differing = (row for row, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
