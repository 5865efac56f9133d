"""Shows all the code that a friend has sent, and asks whether it may run."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from pygame import Rect

from wator.controller.dialogs.dialog import BUTTON_HEIGHT, BUTTON_WIDTH, MARGIN, Dialog
from wator.view import style
from wator.view.text import MONO_WIDTH
from wator.widgets.buttons import Button, Command
from wator.widgets.editor.lettering import colored, columns_of, picture_of
from wator.widgets.gui import Graphic, Gui
from wator.widgets.listing import BAR_WIDTH, INDENT, Listing
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import GAP, Space

SIZE = 760, 520
NUMBER_WIDTH = 36
WARNING = (
    "Python can do anything on this computer that you can. Run it only if you trust whoever"
    " sent it. Nothing has run yet, and none of your files will be replaced."
)


class CodeReview(Dialog):
    """Enter does not answer it, since that key has just been pressed to open the file."""

    title = "Run this code?"
    size = SIZE

    def __init__(self, source: str, code: Mapping[PurePosixPath, str], then: Callable[[], object]):
        self.files = {str(name): _visible_lines(text) for name, text in code.items()}
        self._source = source
        self._then = then

    def build(self, gui: Gui, space: Space) -> None:
        answers = space.bottom(BUTTON_HEIGHT, MARGIN)
        run = Command("Run it", self._run, "Run this code, and open the ocean")
        Button(gui, answers.right(BUTTON_WIDTH), run, look="@primary", bold=True)
        Button(gui, answers.right(BUTTON_WIDTH), Command("Cancel", self.close, "Cancel", "Esc"))
        gui.label(answers.rect, self._amount())
        words = f"{self._source} comes with this code. {WARNING}"
        Graphic(gui, space.top(2 * LINE, 2 * GAP).rect, lambda pen, at: pen.paragraph(words, at))
        _CodeListing(gui, space.rect, self.files)

    def _amount(self) -> str:
        lines = sum(map(len, self.files.values()))
        files = "1 file" if len(self.files) == 1 else f"{len(self.files):,} files"
        return f"{lines:,} {'line' if lines == 1 else 'lines'} in {files}"

    def _run(self) -> None:
        self.close()
        self._then()


def _visible_lines(text: str) -> list[str]:
    """A character that shows as nothing could hide what a line does."""
    lines = text.expandtabs(4).removesuffix("\n").split("\n")
    return ["".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines]


class _Row(NamedTuple):
    file: str
    line: int | None = None  # None in a file's heading
    columns: range = range(0)


class _CodeListing(Listing[_Row]):
    """A long line goes on in the next row, so that nothing is out of sight to the right."""

    def __init__(self, gui: Gui, rect: Rect, files: dict[str, list[str]]) -> None:
        room = rect.width // gui.unit - NUMBER_WIDTH - BAR_WIDTH - 4 * INDENT
        width = max(room // MONO_WIDTH, 1)
        rows = []
        for name, lines in files.items():
            rows.append(_Row(name))
            for number, line in enumerate(lines):
                starts = range(0, max(columns_of(line), 1), width)
                rows += [_Row(name, number, range(start, start + width)) for start in starts]
        super().__init__(gui, rect, "Code", lambda: rows, LINE)
        self._files = files

    def pick(self, item: _Row) -> None:
        """It is only for reading."""

    def paint_item(self, pen: Pen, item: _Row, rect: Rect) -> None:
        space = Space(rect.inflate(-2 * INDENT * pen.unit, 0), pen.unit)
        if item.line is None:
            pen.box(rect, style.PANEL_LIGHT)
            pen.line(item.file, space.rect, style.ACCENT, bold=True)
            return
        number = "…" if item.columns.start else str(item.line + 1)
        pen.line(number, space.left(NUMBER_WIDTH, 2 * INDENT), style.DIM, "midright")
        (runs,) = colored(self._files[item.file], range(item.line, item.line + 1))
        pen.picture(picture_of(runs, item.columns, pen.unit), topleft=space.rect.topleft)
