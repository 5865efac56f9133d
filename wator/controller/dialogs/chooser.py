"""Choosing a file to read, or a name to write to."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from wator.controller import desktop
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, Dialogs, NameDialog, Question
from wator.errors import UserError
from wator.files import check_writable
from wator.view import style
from wator.widgets.buttons import Button, Command
from wator.widgets.events import DoubleClick
from wator.widgets.gui import Graphic, Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen, icon, width_of
from wator.widgets.space import Space

ROW = 24
LIST_ROW = 20
LIST_ROWS = 12
ICON_WIDTH = 22
PADDING = 8


class Entry(NamedTuple):
    is_file: bool  # first, so that folders sort before files
    lowercase: str
    name: str


def _entry_of(found: os.DirEntry[str]) -> Entry:
    return Entry(not found.is_dir(), found.name.casefold(), found.name)


@dataclass
class Folders:
    """The folder that the last chooser ended in, and the shortcuts that they all offer."""

    last: Path
    shortcuts: Mapping[str, Path]


class Chooser(NameDialog):
    """Opens a file with one of some endings. A typed name may be a whole path."""

    size = (600, 356)
    field = "file name"
    hint = "Pick a file, or type its name or path"

    def __init__(
        self,
        title: str,
        verb: str,
        kinds: Mapping[str, str],
        folders: Folders,
        then: Callable[[Path], object],
    ) -> None:
        """`kinds` says what each ending means."""
        super().__init__()
        self.title = title
        self._verb = verb
        self._kinds = kinds
        self._folders = folders
        self._then = then
        self.entries: list[Entry] = []
        self._list: _Files | None = None
        self.folder = folders.last
        self.enter(folders.last)

    @property
    def typed_path(self) -> str:
        """Windows' "Copy as path", and a terminal, put quotes around a path."""
        words = self.name.strip()
        is_quoted = len(words) > 1 and words[0] == words[-1] and words[0] in "\"'"
        return words[1:-1] if is_quoted else words

    def build(self, gui: Gui, space: Space) -> None:
        self._add_folders(gui, space.top(ROW, 6))
        self._list = _Files(gui, space.top(LIST_ROW * LIST_ROWS, 6).rect, self)
        self.add_field(gui, space.top(ROW, 3).rect)
        Graphic(gui, space.top(LINE, 3).rect, self._paint_note)
        line = space.bottom(BUTTON_HEIGHT)
        self.add_answers(gui, line, self._verb)
        self._add_kinds(gui, line)

    def enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [_entry_of(each) for each in found]
        except OSError as error:
            self.refuse(f"{folder}: {error.strerror}")
            return
        self.entries = sorted(entry for entry in entries if self._is_shown(entry))
        self.folder = folder.resolve()
        self.reasons = {}
        if self._list:
            self._list.first_row = 0

    def list_drives(self) -> None:
        """Their names are whole paths, so a click on one leads there from any folder."""
        self.entries = [Entry(False, "", str(drive)) for drive in desktop.drives()]

    def accept(self) -> None:
        try:
            path = self.folder / os.path.expanduser(self.typed_path)  # noqa: PTH111
            if path.is_dir():
                self.name = ""
                self.enter(path)
            else:
                self._choose(path)
        except (OSError, UserError) as error:
            self.refuse(str(error))

    def _choose(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"There is no file called {path.name} there.")
        self._finish(path)

    def _finish(self, path: Path) -> None:
        self._folders.last = path.parent
        self.close()
        self._then(path)

    def _is_shown(self, entry: Entry) -> bool:
        is_wanted = not entry.is_file or entry.lowercase.endswith(tuple(self._kinds))
        return is_wanted and not entry.name.startswith((".", "__pycache__"))

    def _add_folders(self, gui: Gui, line: Space) -> None:
        up = Command("Up", lambda: self.enter(self.folder.parent), "Go to the folder above")
        Button(gui, line.left(ROW, PADDING), up, "north", named=False)
        drives = Command("Drives", self.list_drives, "Other disks and USB sticks")
        Button(gui, line.right(width_of(drives.name, 1) + 2 * PADDING), drives)
        for name, folder in reversed(list(self._folders.shortcuts.items())):
            enter = partial(self.enter, folder)
            exists = partial(os.path.isdir, folder)
            command = Command(name, enter, str(folder), is_possible=exists)
            Button(gui, line.right(width_of(name, 1) + 2 * PADDING), command)
        Graphic(gui, line.rect, self._paint_folder)

    def _add_kinds(self, gui: Gui, line: Space) -> None:
        gui.label(line.rect, "  ".join(self._kinds))

    def _note(self) -> str:
        return self._kinds.get(Path(self.name).suffix.lower(), "")

    def _paint_note(self, pen: Pen, rect: Rect) -> None:
        reason = self.reason
        pen.line(reason or self._note(), rect, style.DANGER if reason else style.DIM)

    def _paint_folder(self, pen: Pen, rect: Rect) -> None:
        """Where the path is too long, its end is the part that matters."""
        parts = self.folder.parts
        words = str(self.folder)
        while len(parts) > 1 and width_of(ascii(words), pen.unit) > rect.width:
            parts = parts[1:]
            words = str(Path("…", *parts))
        pen.line(words, rect)


class FolderChooser(Chooser):
    """Takes the folder that it shows, or the folder or the zip that is named."""

    hint = "Pick a zip, go into a folder, or type a path"

    def accept(self) -> None:
        path = self.folder / os.path.expanduser(self.typed_path)  # noqa: PTH111
        folder = path.parent if os.path.isfile(path) else path  # noqa: PTH113
        if folder != path and path.suffix.lower() == ".zip":
            self._finish(path)
        elif os.path.isdir(folder):  # noqa: PTH112
            self._finish(folder)
        else:
            self.refuse(f"There is no folder called {path.name} there.")


class Saver(Chooser):
    """A name without one of the endings gets the chosen one. It asks before it overwrites."""

    hint = "Type a name"

    def __init__(
        self,
        title: str,
        kinds: Mapping[str, str],
        folders: Folders,
        then: Callable[[Path], object],
        dialogs: Dialogs,
        stem: str,
    ) -> None:
        super().__init__(title, title, kinds, folders, then)
        self._dialogs = dialogs
        self._chosen_ending = next(iter(kinds))
        self.name = stem

    @property
    def ending(self) -> str:
        typed = Path(self.typed_path).suffix.lower()
        return typed if typed in self._kinds else self._chosen_ending

    def _choose(self, path: Path) -> None:
        if path.suffix.lower() != self.ending:
            path = path.with_name(path.name + self.ending)
        check_writable(path)
        if not path.exists():
            self._finish(path)
            return
        words = f"{path.name} already exists in {path.parent}. What it holds now would be lost."
        self._dialogs.show(Question("Replace it?", words, "Replace", partial(self._finish, path)))

    def _add_kinds(self, gui: Gui, line: Space) -> None:
        for ending, meaning in self._kinds.items():
            is_on = partial(self._has_ending, ending)
            command = Command(ending, partial(self._set_ending, ending), meaning, is_on=is_on)
            Button(gui, line.left(width_of(ending, 1) + 3 * PADDING), command)

    def _has_ending(self, ending: str) -> bool:
        return self.ending == ending

    def _set_ending(self, ending: str) -> None:
        if self.name.strip().lower().endswith(self.ending):
            self.name = self.name.strip()[: -len(self.ending)]
        self._chosen_ending = ending

    def _note(self) -> str:
        return self._kinds[self.ending]


class _Files(Listing[Entry]):
    """A click enters a folder or picks a file, and a double click takes the file."""

    def __init__(self, gui: Gui, rect: Rect, chooser: Chooser) -> None:
        super().__init__(gui, rect, "Files", lambda: chooser.entries, LIST_ROW, columns=2)
        self._chooser = chooser
        self._double_click = DoubleClick()

    def is_chosen(self, item: Entry) -> bool:
        return item.is_file and item.name == self._chooser.name

    def pick(self, item: Entry) -> None:
        if self._double_click.is_second(self.gui.mouse_position, self.gui.unit):
            if self.is_chosen(item):  # or else the first click has just entered a folder
                self._chooser.accept()
        elif item.is_file:
            self._chooser.type(self._chooser.field, item.name)
        else:
            self._chooser.enter(self._chooser.folder / item.name)

    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        if not self._chooser.entries:
            pen.line("Nothing of that kind in this folder", self.rect, style.DIM, "center")

    def paint_item(self, pen: Pen, item: Entry, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        if item.is_file:
            picture = icon("file", style.ACCENT, pen.unit)
        else:
            picture = icon("folder", style.AQUA, pen.unit)
        pen.picture(picture, center=line.left(ICON_WIDTH, 0).center)
        pen.line(item.name, line.rect)
