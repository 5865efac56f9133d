"""A student's .py files: loading them, and loading them again whenever they are saved.

Only the player's own files run by themselves, after a change or at the next start. Any other, such
as one that came with a friend's scenario, was approved as it was then, and only for that once.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from wator.controller.clock import Timer
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.tools import Brush
from wator.files.gallery import take_over_gallery_species
from wator.model.fish import Fish
from wator.model.fish.registry import replaceable
from wator.model.species import (
    all_species,
    helpers_beside,
    is_built_in,
    read_species,
    register_species,
    source_of,
)
from wator.model.species.loader import PATIENCE_SECONDS
from wator.simulation.edits import RemoveSpecies
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

KINDS = {".py": "Loading runs the file. Saving it later reloads it into the living ocean."}
WATCH_SECONDS = 0.1
MOST_NAMED = 4
A_FEW = 24  # fish: enough that the sharks do not eat them all at once

Classes = list[type[Fish]]
Stamp = tuple[int, int] | None  # when a file was saved, and its size; None if it is not there


class Watcher:
    """Tells whether some files have changed since it was made. `list_files` may name more later."""

    def __init__(self, list_files: Callable[[], Iterable[Path]]) -> None:
        self._list_files = list_files
        self._first_seen: dict[Path, Stamp] = {}
        self._last_seen = self.look()

    def look(self) -> dict[Path, Stamp]:
        files = [*self._first_seen, *self._list_files()]
        stamps = {file: _stamp_of(file) for file in files}
        self._first_seen = stamps | self._first_seen
        return stamps

    def has_changed(self) -> bool:
        """An editor may save in several writes, so the files must be the same at two looks."""
        stamps = self.look()
        is_steady = stamps == self._last_seen
        self._last_seen = stamps
        return is_steady and stamps != self._first_seen


class FishFiles:
    def __init__(
        self,
        simulation: Simulation,
        brush: Brush,
        dialogs: FileDialogs,
        jobs: Jobs,
        notices: Notices,
        loaded: Iterable[Path],
    ) -> None:
        self._simulation = simulation
        self._brush = brush
        self._dialogs = dialogs
        self._jobs = jobs
        self._notices = notices
        self._watchers = {path: _watcher_of(path) for path in map(Path.absolute, loaded)}
        self._own: set[Path] = set()
        self._gone: set[type[Fish]] = set()  # still known by name, but no longer in their files
        self._timer = Timer()
        self.mistakes: dict[Path, str] = {}  # why each of these files did not load the last time
        self.patience_for: Callable[[Path], float] = lambda _: PATIENCE_SECONDS

    @property
    def paths(self) -> list[Path]:
        """Every file that is loaded, or that would be but for a mistake. The newest is last."""
        return list(self._watchers)

    @property
    def own_paths(self) -> list[Path]:
        return [path for path in self._watchers if path in self._own]

    @property
    def own_species(self) -> Classes:
        return [species for path in self.own_paths for species in self.species_in(path)]

    @property
    def gone_names(self) -> set[str]:
        """Of the classes that were renamed or deleted. An ocean with one could not be opened."""
        return {species.__name__ for species in all_species() if species in self._gone}

    def species_in(self, path: Path) -> Classes:
        """Those that it defined when it last loaded."""
        known = (each for each in all_species() if each not in self._gone)
        return [each for each in known if vars(each)["_defined_at"][0] == str(path)]

    def mark_as_own(self, path: Path) -> None:
        self._own.add(path.absolute())

    def ask_to_load(self) -> None:
        self._dialogs.ask_to_read("Load fish", "Load", KINDS, self.load_own)

    def load_own(self, path: Path) -> None:
        """Load a file that the player has picked, and give its species to the brush."""
        self.mark_as_own(path)
        self.run(path, "Loaded", lambda classes: self._brush.choose(classes[-1]))

    def swim(self, path: Path, verb: str) -> None:
        """Load a file and start. A few fish join the ocean for each class that it needs to show.

        That is all of them if none is there, and otherwise those that are new in the file.
        """
        known = {species.__name__ for species in self.species_in(path)}

        def start(classes: Classes) -> None:
            counts = self._simulation.frame.counts
            living = {species.__name__ for species, count in counts.items() if count}
            missing = [species for species in classes if species.__name__ not in living]
            if missing != classes:
                is_laid_out = self._simulation.settings.has_layout  # as a lesson's is
                missing = [
                    each for each in missing if each.__name__ not in known and not is_laid_out
                ]
            if missing:
                self._brush.choose(missing[-1])
                self._brush.scatter(missing, A_FEW)
            self._simulation.start()

        self.run(path, verb, start)

    def load_remembered(self, own: Iterable[Path], anybodys: Iterable[Path]) -> None:
        """Quietly. One that would replace a species of another file is forgotten instead."""
        for path in anybodys:
            if path not in self._watchers and _is_there(path):
                self._ask_whose(path, "was loaded last time")
        for path in own:
            self.mark_as_own(path)
            if path not in self._watchers and _is_there(path):
                self.run(path, verb=None)

    def forget(self, path: Path) -> None:
        """Stop watching it. Its species stay until the window closes."""
        self._watchers.pop(path, None)
        self._own.discard(path)
        replaceable.update(self.species_in(path))
        self._notices.withdraw_warnings(path)
        self._notices.withdraw(path)

    def run(
        self,
        path: Path,
        verb: str | None,
        then: Callable[[Classes], object] = lambda _: None,
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        """The file runs in the background. Its classes count only if no newer load has begun.

        `verb` begins the notice. It is None for a file that the player has not just asked for.
        """
        path = path.absolute()
        # A file with a mistake in it is watched too, so that saving the fix is enough.
        watcher = _watcher_of(path)
        self._watchers[path] = watcher

        def succeed(classes: Classes) -> None:
            if self._watchers.get(path) is not watcher:
                return
            if verb is None and _clashes_with_another_file(classes):
                self.forget(path)
            else:
                watcher.look()
                self._put_in_ocean(path, classes, verb)
                then(classes)

        def fail(reason: str) -> None:
            if self._watchers.get(path) is watcher:
                watcher.look()
                self.mistakes[path] = reason
                self._notices.warn(reason, path, UNTIL_CLICKED)
                otherwise()

        self.mistakes.pop(path, None)
        self._notices.withdraw_warnings(path)
        self._notices.tell(f"Loading {path.name}…", path, UNTIL_CLICKED)
        reading = in_background(partial(read_species, path, patience=self.patience_for(path)))
        self._jobs.when_done(reading, succeed, fail)

    def watch(self) -> None:
        if not self._timer.is_due(WATCH_SECONDS):
            return
        for path, watcher in list(self._watchers.items()):
            if not (watcher.has_changed() and _is_there(path)):
                continue
            if path in self._own:
                self.run(path, "Reloaded")
            else:
                self.forget(path)  # so that opening its scenario asks again
                self._ask_whose(path, "or a file beside it has changed")

    def _ask_whose(self, path: Path, news: str) -> None:
        def run_as_own() -> None:
            self.mark_as_own(path)
            self.run(path, "Loaded")

        words = f"{path.name} {news}. It may be somebody else's code, so it was not run again."
        self._notices.tell(words, path, UNTIL_CLICKED, Command("It is mine", run_as_own))

    def _put_in_ocean(self, path: Path, classes: Classes, verb: str | None) -> None:
        take_over_gallery_species(classes)
        register_species(classes)
        self._simulation.reload(classes)
        self._notices.withdraw(OCEAN_ERROR)
        self._notices.withdraw(path)
        names = ", ".join(species.__name__ for species in classes[:MOST_NAMED])
        more = f" and {len(classes) - MOST_NAMED} more" if len(classes) > MOST_NAMED else ""
        if verb:
            self._notices.tell(f"{verb} {names}{more} from {path.name}.", path)
        self._remove_strays(path, classes)

    def _remove_strays(self, path: Path, classes: Classes) -> None:
        """Fish of a class that was renamed or deleted would make a saved ocean fail to open."""
        kept = {species.__name__ for species in classes}
        self._gone.update(each for each in self.species_in(path) if each.__name__ not in kept)
        if self._simulation.settings.goal:  # its ocean cannot be edited, and is built again
            return
        for species, count in self._simulation.frame.counts.items():
            name = species.__name__
            if count and name not in kept and source_of(species)[1] == str(path):
                self._simulation.edit(RemoveSpecies(name))
                self._notices.tell(f"{name} is no longer in {path.name}, so its fish are gone.")


def _clashes_with_another_file(classes: Classes) -> bool:
    loaded = {each.__name__: source_of(each)[1] for each in all_species() if not is_built_in(each)}
    return any(loaded.get(each.__name__) not in (None, source_of(each)[1]) for each in classes)


def _watcher_of(path: Path) -> Watcher:
    """A helper is known only once a load has got as far as importing it."""
    return Watcher(lambda: [path, *helpers_beside(path)])


def _is_there(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises in a folder that is locked)


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
