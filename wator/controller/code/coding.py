"""The files in the editor: starting a fish, opening one, and saving it so that it swims.

Neither the editor's text nor the disk's ever replaces the other unasked, and unsaved text is kept
as a draft, which outlives a quit or a crash.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

from wator.controller.arrangement import CODE, PUZZLE, Tabs
from wator.controller.clock import Timer
from wator.controller.code.fish_files import WATCH_SECONDS, Classes, FishFiles, Watcher
from wator.controller.code.tank import Tank
from wator.controller.dialogs.code_picker import CodePicker
from wator.controller.dialogs.dialog import Dialogs, Question
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.dialogs.new_fish import NameFish, NewFish
from wator.controller.notices import Notices
from wator.controller.tools import Brush
from wator.errors import UserError
from wator.files.disk import atomic_write, read_text, write_new
from wator.files.gallery import is_ours
from wator.files.json_file import JsonFile
from wator.files.starter import USUAL_NAME, copy_of, name_for_copy, starter
from wator.model.fish import Fish
from wator.model.species import all_species, is_built_in, source_of
from wator.model.species.catalog import BUILT_IN
from wator.simulation.printout import Printout
from wator.widgets.buttons import Command
from wator.widgets.editor.editor import LineNote
from wator.widgets.editor.search import Search
from wator.widgets.editor.text import CodeText
from wator.widgets.slider import SliderValue

LARGEST_BYTES = 2**20
TEXT_SIZES = (1, 1.5, 2, 3)
COPY_KINDS = {".py": "The editor goes on with the copy, and the copy is what swims."}


@dataclass(frozen=True)
class Draft:
    path: Path
    saved: str  # what the file held when the typing began
    text: str


class CodeFile:
    """One file in the editor, and how its text stands to the disk's."""

    def __init__(self, path: Path, saved: str, built_in: type[Fish] | None = None) -> None:
        self.path = path
        self.saved = saved  # what the file held when the editor last agreed with it
        self.built_in = built_in  # whose code this is, if it is not the player's
        self.code = CodeText(saved, is_read_only=built_in is not None)
        self.search = Search(self.code)
        self.has_conflict = False  # the file has changed, and so has the editor's text
        self._watcher = Watcher(lambda: [path])

    @property
    def is_unsaved(self) -> bool:
        return self.code.text != self.saved

    @property
    def draft(self) -> Draft | None:
        return Draft(self.path, self.saved, self.code.text) if self.is_unsaved else None

    def watch(self) -> None:
        """A conflict may also end with no change on the disk, as when the typing is undone."""
        if self.has_conflict or self._watcher.has_changed():
            self.follow_disk()

    def follow_disk(self) -> None:
        """Take another editor's change, unless there is unsaved text here."""
        if self.built_in:
            return
        self._watcher = Watcher(lambda: [self.path])
        try:
            on_disk = _read_code(self.path)
        except FileNotFoundError:  # saving makes it again
            self.has_conflict = False
        except (OSError, UserError):  # it holds something that we cannot read, so may not replace
            self.has_conflict = True
        else:
            loses_nothing = not self.is_unsaved or on_disk == self.code.text
            if on_disk != self.saved and loses_nothing:
                self._take(on_disk)
            self.has_conflict = on_disk != self.saved

    def revert(self) -> None:
        """Take the disk's text. Undo brings back what was typed."""
        self._take(_read_code(self.path))

    def write(self) -> None:
        """With the line ends that the file had. The caller has ruled out a conflict, or asked."""
        text = self.code.text
        has_crlf = self.path.is_file() and b"\r\n" in self.path.read_bytes()
        line_end = "\r\n" if has_crlf else "\n"
        with atomic_write(self.path) as file:
            file.write(text.replace("\n", line_end).encode())
        self.saved = text
        self.has_conflict = False

    def row_of(self, line: int) -> int | None:
        """Where a line of the saved file is now, unless it has been deleted or split."""
        old = self.saved.split("\n")
        new = self.code.document.lines
        row = min(max(line, 1), len(old)) - 1
        if len(old) == len(new) or row < _same_at_start(old, new):
            return row
        is_below_changes = len(old) - row <= _same_at_start(old[::-1], new[::-1])
        return row + len(new) - len(old) if is_below_changes else None

    def _take(self, text: str) -> None:
        self.code.replace_all(text)
        self.saved = text
        self.has_conflict = False


class Drafts:
    """A folder with a file for each unsaved text."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[Path, Draft | None] = {}

    def read(self) -> list[Draft]:
        """A damaged one is left where it is."""
        files = [JsonFile(path, Draft) for path in sorted(self._folder.glob("*.json"))]
        drafts = [draft for draft in map(JsonFile.read, files) if draft]
        self._kept = {draft.path: draft for draft in drafts}
        return drafts

    def keep(self, path: Path, draft: Draft | None) -> None:
        """None drops it. This runs for each key, so it does not wait for the disk itself."""
        if draft == self._kept.get(path):
            return
        name = sha256(os.fsencode(path)).hexdigest()[:16]
        file = JsonFile(self._folder / f"{name}.json", Draft)
        if draft is None:
            file.delete()
        else:
            file.write(draft, waits_for_disk=False)
        self._kept[path] = draft


@dataclass
class Coding:
    """What the player can do on the Code tab. `hides` says which species a lesson keeps secret."""

    drafts: Drafts
    fish_files: FishFiles
    tank: Tank
    brush: Brush
    printout: Printout
    tabs: Tabs
    dialogs: Dialogs
    file_dialogs: FileDialogs
    notices: Notices
    hides: Callable[[type[Fish]], bool]

    def __post_init__(self) -> None:
        self.files: dict[Path, CodeFile] = {}  # the player's, and no built-in
        self.shown: CodeFile | None = None
        self.text_size = SliderValue(TEXT_SIZES, min(TEXT_SIZES))
        self._seen_paths: set[Path] = set()  # loaded files that need not open by themselves
        self._timer = Timer()
        self._has_warned_of_drafts = False

    def is_open(self) -> bool:
        return self.tabs.is_showing(CODE) and self.shown is not None

    def watch(self) -> None:
        """Before each picture, so that any text which was ever on the screen is on the disk."""
        if self.tabs.is_showing(CODE):
            self._open_newly_loaded()
        if self.shown and self._timer.is_due(WATCH_SECONDS):
            self.shown.watch()
        self.keep_drafts()

    def line_notes(self) -> dict[int, LineNote]:
        """What has been said of the shown file, by the row where each line is now."""
        file = self.shown
        if file is None or file.built_in:
            return {}
        notes = {}
        for remark in self.notices.remarks_on(file.path):
            row = file.row_of(remark.line)
            if row is not None:
                notes[row] = LineNote(remark.words, remark.color, remark.is_quiet)
        return notes

    def search(self) -> None:
        if self.shown and self.is_open():
            self.shown.search.open()

    def switch_comment(self) -> None:
        if self.shown and self.is_open():
            self.shown.code.switch_comment()

    # Saving.

    def swim(self) -> None:
        """Ctrl+S: save, and load at once. It asks before it replaces another editor's change."""
        file = self.shown
        if file is None:
            return
        file.follow_disk()
        if file.built_in:
            self.notices.tell("A built-in species cannot be changed. Make your own copy first.")
        elif file.has_conflict:
            words = f"Another program has changed {file.path.name}. That change would be lost."
            self.dialogs.show(Question("Replace it?", words, "Replace", partial(self._save, file)))
        else:
            self._save(file)

    def save_file(self, path: Path) -> bool:
        """Shows it, and saves any changes. If that is False, it has asked or said why not."""
        self.show_file(path)
        file = self.files.get(path)
        if file is None or not file.is_unsaved:
            return True
        self.swim()
        return not file.is_unsaved

    def ask_to_save_copy(self) -> None:
        if file := self.shown:
            save = partial(self._save_copy, file)
            self.file_dialogs.ask_to_write(
                "Save a copy", COPY_KINDS, save, f"{file.path.stem}_copy"
            )

    def revert(self) -> None:
        file = self.shown
        if file is None:
            return
        try:
            file.revert()
        except (OSError, UserError) as error:
            self.notices.warn(f"{file.path.name}: {error}", file.path)
        else:
            file.code.has_keyboard = True
            self.notices.tell("Ctrl+Z brings back what you typed.")

    def _save(self, file: CodeFile) -> None:
        file.code.has_keyboard = True
        try:
            file.write()
        except (OSError, UserError) as error:
            way_out = Command("Save a copy", self.ask_to_save_copy)
            self.notices.warn(f"{file.path.name}: {error}", file.path, offer=way_out)
        else:
            self.printout.clear()
            if self.tabs.shown is PUZZLE:  # which starts an ocean of its own
                self.fish_files.run(file.path, "Reloaded")
            else:
                self.fish_files.swim(file.path, "Reloaded")

    def _save_copy(self, file: CodeFile, path: Path) -> None:
        """The copy takes the file's place in the editor. The file stays as it was on the disk."""
        other = self.files.get(path, file)
        if other is not file and other.is_unsaved:
            self.notices.warn(f"{path.name} is open, with unsaved text. Pick another name.")
            return
        copy = CodeFile(path, file.saved)
        copy.code = file.code
        copy.search = file.search
        try:
            copy.write()
        except (OSError, UserError) as error:
            self.notices.warn(f"{path.name}: {error}", path)
            return
        self._close(file)
        self.files[path] = copy
        self._show_as_own(path)
        self.fish_files.swim(path, "Loaded")

    # Starting a fish.

    def ask_for_new_fish(self) -> None:
        def create(name: str, path: Path) -> None:
            self._create(path, starter(name, dialog.parent))
            self.fish_files.run(path, "Loaded", self._show_in_tank)

        dialog = NewFish(USUAL_NAME, self.file_dialogs.folder, create)
        dialog.parents = list(filter(is_built_in, self._readable_species()))
        self.dialogs.show(dialog)

    def ask_for_copy(self, species: type[Fish]) -> None:
        def create(name: str, path: Path) -> None:
            self._create(path, copy_of(name, species))
            if is_built_in(species):
                self.fish_files.run(path, "Loaded", self._show_in_tank)
            else:  # a gallery's copy takes over the fish of its ocean
                self.fish_files.swim(path, "Loaded")

        self.dialogs.show(NameFish(name_for_copy(species), self.file_dialogs.folder, create))

    def _create(self, path: Path, text: str) -> None:
        write_new(path, text)
        self._show_as_own(path)

    def _show_as_own(self, path: Path) -> None:
        self.show_file(path)
        self._seen_paths.add(path)
        self.fish_files.mark_as_own(path)

    # The tank.

    @property
    def shown_species(self) -> Classes:
        return self.fish_files.species_in(self.shown.path) if self.shown else []

    def switch_tank(self) -> None:
        if self.tank.is_showing:
            self.tank.leave(self.shown_species, self.fish_files.gone_names)
        else:
            self.tank.enter(self.shown_species)
        if self.shown:
            self.shown.code.has_keyboard = True

    def _show_in_tank(self, classes: Classes) -> None:
        self.brush.choose(classes[-1])
        self.tank.enter(classes)

    # Opening and closing.

    def ask_to_show(self) -> None:
        paths = list(dict.fromkeys([*self.files, *self.fish_files.paths]))
        built_in = self._readable_species()
        self.dialogs.show(CodePicker(paths, built_in, self.show_file, self.show_species))

    def show_file(self, path: Path) -> None:
        self._show_tab()
        self._open(path)
        if self.shown:
            self.shown.code.has_keyboard = True

    def show_species(self, species: type[Fish]) -> None:
        if is_ours(species):
            self._show_tab()
            self._open_built_in(species)
        else:
            self.show_file(Path(source_of(species)[1]))

    def close(self) -> None:
        """The file stays on the disk, but the next start does not load it."""
        file = self.shown
        if file and file.is_unsaved:
            words = f"What you typed in {file.path.name} since you last saved would be lost."
            close = partial(self._close, file)
            self.dialogs.show(Question("Close it?", words, "Throw it away", close))
        elif file:
            self._close(file)

    def put_away(self, path: Path) -> None:
        """Closes a file without asking. Unsaved text stays, for when it is opened again."""
        file = self.files.get(path)
        shown = self.shown
        if file and not file.is_unsaved:
            self._close(file)
            self.shown = self.shown if shown is file else shown
        self.fish_files.forget(path)

    def close_built_in(self) -> None:
        """It may show a species that a lesson is about to hide."""
        if self.shown and self.shown.built_in:
            self._show_newest()

    def _close(self, file: CodeFile) -> None:
        if file.path in self.files:
            del self.files[file.path]
            self._keep_draft(file.path, None)
        self._show_newest()
        self.fish_files.forget(file.path)
        self._seen_paths.discard(file.path)

    def _show_newest(self) -> None:
        self.shown = next(reversed(self.files.values()), None)

    def _show_tab(self) -> None:
        self._seen_paths.update(self.fish_files.paths)
        self.tabs.show(CODE)

    def _open_newly_loaded(self) -> None:
        unseen = [path for path in self.fish_files.paths if path not in self._seen_paths]
        if unseen:
            self._seen_paths.update(unseen)
            self._open(unseen[-1])

    def _open(self, path: Path) -> None:
        try:
            if path not in self.files:
                self.files[path] = CodeFile(path, _read_code(path))
        except (OSError, UserError) as error:
            reason = getattr(error, "strerror", None) or error
            self.notices.warn(f"The editor cannot open {path.name}: {reason}.")
        else:
            self.shown = self.files[path]
            self.shown.follow_disk()

    def _open_built_in(self, species: type[Fish]) -> None:
        if self.hides(species):
            self.notices.tell(f"{species.__name__} is hidden while this lesson is open.")
            return
        text, filename = source_of(species)
        text = self.without_hidden(text)
        self.shown = CodeFile(Path(filename), text, built_in=species)
        start = max(text.find(f"class {species.__name__}("), 0)
        is_first = not re.search(r"(?m)^class \w+\(", text[:start])
        if is_first and not is_built_in(species):
            start = 0  # with the layers and shared rules at the top of a gallery's file
        self.shown.code.move_to(start)
        self.shown.code.has_keyboard = True  # or typing at it would set off shortcuts
        self.shown.code.first_row = text.count("\n", 0, start)

    def without_hidden(self, text: str) -> str:
        """Of a built-in's file, which may hold several species."""
        for hidden in filter(self.hides, BUILT_IN):
            note = f"# {hidden.__name__} is hidden while this lesson is open.\n\n\n"
            text = re.sub(rf"(?ms)^class {hidden.__name__}\(.*?(?=^\S|\Z)", note, text)
        return text

    def _readable_species(self) -> list[type[Fish]]:
        return [each for each in all_species() if is_ours(each) and not self.hides(each)]

    # Drafts.

    def restore_drafts(self) -> None:
        for draft in self.drafts.read():
            file = CodeFile(draft.path, draft.saved)
            file.code.replace_all(draft.text)
            file.follow_disk()
            self.files[draft.path] = file
        if self.files:
            self._show_newest()
            self._show_tab()
            names = ", ".join(path.name for path in self.files)
            self.notices.tell(f"What you typed in {names} is back. It is not saved yet.")

    def keep_drafts(self) -> None:
        for path, file in self.files.items():
            self._keep_draft(path, file.draft)

    def _keep_draft(self, path: Path, draft: Draft | None) -> None:
        try:
            self.drafts.keep(path, draft)
        except OSError as error:
            if not self._has_warned_of_drafts:
                self._has_warned_of_drafts = True
                self.notices.warn(f"Unsaved code cannot be kept ({error}). Save often.")


def _read_code(path: Path) -> str:
    if path.stat().st_size > LARGEST_BYTES:
        raise UserError("it is larger than 1 MB")
    return read_text(path)


def _same_at_start(old: list[str], new: list[str]) -> int:
    differing = (row for row, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
