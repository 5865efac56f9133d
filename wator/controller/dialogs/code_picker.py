"""Choosing which code the editor shows: one of the player's files, or a built-in species."""

from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path

from pygame import Rect

from wator.controller.dialogs.dialog import Dialog
from wator.controller.species_list import SpeciesList
from wator.model.fish import Fish
from wator.view import style
from wator.widgets.gui import Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen, icon
from wator.widgets.space import GAP, Space

WIDTH = 480
ROW = 22
COLUMNS = 3
MOST_FILE_ROWS = 8


class CodePicker(Dialog):
    title = "Open code"

    def __init__(
        self,
        files: Sequence[Path],
        built_in: Sequence[type[Fish]],
        show_file: Callable[[Path], object],
        show_species: Callable[[type[Fish]], object],
    ) -> None:
        self.files = files
        self._built_in = built_in
        self._show_file = show_file
        self._show_species = show_species
        self._file_rows = min(ceil(len(files) / COLUMNS), MOST_FILE_ROWS)
        own = LINE + self._file_rows * ROW + 3 * GAP if files else 0
        self.size = WIDTH, own + LINE + GAP + ceil(len(built_in) / COLUMNS) * ROW

    def build(self, gui: Gui, space: Space) -> None:
        if self.files:
            gui.label(space.top(LINE).rect, "Your files", style.TEXT)
            _Files(gui, space.top(self._file_rows * ROW, 2 * GAP).rect, self)
        gui.label(space.top(LINE).rect, "Built-in species, to read or copy", style.TEXT)
        SpeciesList(gui, space, "Built-in species", self._built_in, ROW, self.pick)

    def pick(self, choice: Path | type[Fish]) -> None:
        self.close()
        if isinstance(choice, Path):
            self._show_file(choice)
        else:
            self._show_species(choice)


class _Files(Listing[Path]):
    def __init__(self, gui: Gui, rect: Rect, picker: CodePicker) -> None:
        super().__init__(gui, rect, "Your files", lambda: picker.files, ROW, COLUMNS)
        self._picker = picker

    def pick(self, item: Path) -> None:
        self._picker.pick(item)

    def sync(self) -> None:
        self.tip = str(self.item_at(self.gui.mouse_position) or "")

    def paint_item(self, pen: Pen, item: Path, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        pen.picture(icon("file", style.ACCENT, pen.unit), center=line.left(ROW, 0).center)
        pen.line(item.name, line.rect)
