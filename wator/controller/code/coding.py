"""What the player can do with code: start a fish, open one, save it, and see it swim."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wator.controller.code.source import Source
from wator.controller.code.sources import Sources
from wator.controller.dialogs.code_picker import CodePicker
from wator.controller.dialogs.dialog import Dialogs, Question
from wator.controller.dialogs.new_fish import NameFish, NewFish
from wator.controller.documents.file_dialogs import FileDialogs
from wator.controller.documents.fish_files import Classes, FishFiles
from wator.controller.notices import Notices
from wator.controller.tabs import CODE, Tabs
from wator.controller.tools.brush import Brush
from wator.errors import UserError
from wator.files.disk import write_new
from wator.files.gallery import is_ours
from wator.files.starter import USUAL_NAME, copy_of, name_for_copy, starter
from wator.model.fish import Fish
from wator.model.species import is_built_in, source_of
from wator.simulation.simulation import Simulation

A_FEW = 24  # fish: enough that the sharks do not eat them all at once


@dataclass
class Coding:
    simulation: Simulation
    sources: Sources
    fish_files: FishFiles
    brush: Brush
    tabs: Tabs
    dialogs: Dialogs
    file_dialogs: FileDialogs
    notices: Notices
    _seen_files: set[Path] = field(default_factory=set)

    def is_open(self) -> bool:
        return self.tabs.is_showing(CODE) and self.sources.shown is not None

    def restore_drafts(self) -> None:
        self.sources.restore_drafts()
        if self.sources.shown:
            self._seen_files.update(self.fish_files.paths)
            self.tabs.show(CODE)
            names = ", ".join(path.name for path in self.sources.own)
            self.notices.tell(f"What you typed in {names} is back. It is not saved yet.")

    def watch(self) -> None:
        """A file that is loaded opens in the editor, once the editor is in sight."""
        if self.tabs.is_showing(CODE):
            unseen = [path for path in self.fish_files.paths if path not in self._seen_files]
            self._seen_files.update(unseen)
            if unseen:
                self.sources.show(unseen[-1])
        self.sources.watch()

    # Opening.

    def ask_for_new_fish(self) -> None:
        def create(name: str, path: Path) -> None:
            self._create(path, starter(name, dialog.parent))

        dialog = NewFish(USUAL_NAME, self.file_dialogs.folder, create)
        dialog.parents = list(filter(is_built_in, self.sources.readable_species()))
        self.dialogs.show(dialog)

    def ask_for_copy(self) -> None:
        def create(name: str, path: Path) -> None:
            assert species
            self._create(path, copy_of(name, species))

        if species := self.sources.built_in:
            self.dialogs.show(NameFish(name_for_copy(species), self.file_dialogs.folder, create))

    def ask_to_show(self) -> None:
        files = list(dict.fromkeys([*self.sources.own, *self.fish_files.paths]))
        built_in = self.sources.readable_species()
        self.dialogs.show(CodePicker(files, built_in, self.show_file, self.show_species))

    def show_species(self, species: type[Fish]) -> None:
        if is_ours(species):
            self._show_tab()
            self.sources.show_built_in(species)
        else:
            self.show_file(Path(source_of(species)[1]))

    def close(self) -> None:
        """The file stays on the disk, but the next start does not load it."""

        def close(source: Source) -> None:
            self.sources.close(source)
            self.fish_files.forget(source.path)
            self._seen_files.discard(source.path)

        if (source := self.sources.shown) and source.is_unsaved:
            words = f"What you typed in {source.path.name} since you last saved would be lost."
            self.dialogs.show(Question("Close it?", words, "Throw it away", partial(close, source)))
        elif source:
            close(source)

    # Saving.

    def swim(self) -> None:
        """Save, and load at once. It asks before it replaces another editor's change."""
        if (source := self.sources.shown) is None:
            return
        source.follow_disk()
        if source.is_built_in:
            self.notices.tell("A built-in species cannot be changed. Make your own copy first.")
        elif source.has_conflict:
            words = f"Another program has changed {source.path.name}. That change would be lost."
            self.dialogs.show(
                Question("Replace it?", words, "Replace", partial(self._save, source))
            )
        else:
            self._save(source)

    def take_disks(self) -> None:
        if (source := self.sources.shown) and self._attempt(source.take_disks, source):
            source.code.has_keyboard = True
            self.notices.tell("Ctrl+Z brings back what you typed.")

    def _save(self, source: Source) -> None:
        source.code.has_keyboard = True
        if self._attempt(source.write, source):
            self.simulation.printout.clear()
            self.fish_files.run(source.path, "Reloaded", self._set_swimming)

    def _attempt(self, action: Callable[[], None], source: Source) -> bool:
        try:
            action()
        except (OSError, UserError) as error:
            self.notices.warn(f"{source.path.name}: {error}", source.path)
            return False
        return True

    def _set_swimming(self, classes: Classes) -> None:
        """If the ocean has none of a file's species, it gets a few of the last."""
        counts = self.simulation.frame.counts
        living = {species.__name__ for species, count in counts.items() if count}
        if not any(species.__name__ in living for species in classes):
            self.brush.choose(classes[-1])
            self.brush.scatter(classes[-1], A_FEW)
        self.simulation.start()

    def _create(self, path: Path, text: str) -> None:
        write_new(path, text)
        self.show_file(path)
        self._seen_files.add(path)
        self.fish_files.mark_as_own(path)
        self.fish_files.run(path, "Loaded", self._set_swimming)

    def show_file(self, path: Path) -> None:
        self._show_tab()
        self.sources.show(path)
        if self.sources.shown:
            self.sources.shown.code.has_keyboard = True

    def _show_tab(self) -> None:
        self._seen_files.update(self.fish_files.paths)
        self.tabs.show(CODE)
