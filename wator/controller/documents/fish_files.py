"""A student's .py files: loading them, and loading them again whenever they are saved.

Only the player's own files run by themselves, after a change or at the next start. Any other, such
as one that came with a friend's scenario, was approved as it was then, and only for that once.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from time import perf_counter

from wator.controller.documents.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.tools.brush import Brush
from wator.files.gallery import take_over_gallery_species
from wator.model.fish import Fish
from wator.model.species import (
    all_species,
    helpers_beside,
    is_built_in,
    read_species,
    register_species,
    source_of,
)
from wator.simulation.edits import RemoveSpecies
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

KINDS = {".py": "Loading runs the file. Saving it later reloads it into the living ocean."}
WATCH_SECONDS = 0.1
MOST_NAMED = 4

Classes = list[type[Fish]]
Stamp = tuple[int, int] | None  # when a file was saved, and its size; None if it is not there


class _Version:
    """A fish file and the helpers that it imports, as they were when a load began."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: dict[Path, Stamp] = {}
        self._seen = self.look()

    def look(self) -> dict[Path, Stamp]:
        """A helper is known only once the load has got as far as importing it."""
        files = (self._path, *self._loaded, *helpers_beside(self._path))
        stamps = {file: _stamp_of(file) for file in files}
        self._loaded = stamps | self._loaded
        return stamps

    def is_outdated(self) -> bool:
        """An editor may save in several writes, so the files must be the same at two looks."""
        before, self._seen = self._seen, self.look()
        return self._seen[self._path] is not None and before == self._seen != self._loaded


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
        self._simulation, self._brush = simulation, brush
        self._dialogs, self._jobs, self._notices = dialogs, jobs, notices
        self._versions = {path.absolute(): _Version(path.absolute()) for path in loaded}
        self._own: set[Path] = set()
        self._look_at = 0.0

    @property
    def paths(self) -> list[Path]:
        """Every file that is loaded, or that would be but for a mistake. The newest is last."""
        return list(self._versions)

    @property
    def own_paths(self) -> list[Path]:
        return [path for path in self._versions if path in self._own]

    def mark_as_own(self, path: Path) -> None:
        self._own.add(path.absolute())

    def ask_to_load(self) -> None:
        self._dialogs.ask_to_read("Load fish", "Load", KINDS, self.load_own)

    def load_own(self, path: Path) -> None:
        self.mark_as_own(path)
        self.load(path)

    def load(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """Load a file that the player has picked or approved, and give its species to the brush."""

        def choose(classes: Classes) -> None:
            self._brush.choose(classes[-1])
            then()

        self.run(path, "Loaded", choose)

    def load_remembered(self, own: Iterable[Path], anybodys: Iterable[Path]) -> None:
        """Quietly. One that would replace a species of another file is forgotten instead."""
        for path in anybodys:
            if path not in self._versions and os.path.isfile(path):  # noqa: PTH113
                self._ask_whose(path, "was loaded last time")
        for path in own:
            self.mark_as_own(path)
            if path not in self._versions and os.path.isfile(path):  # noqa: PTH113
                self.run(path, verb=None)

    def forget(self, path: Path) -> None:
        """Stop watching it. Its species stay until the window closes."""
        self._versions.pop(path, None)
        self._own.discard(path)
        self._notices.withdraw(path)

    def run(
        self, path: Path, verb: str | None, then: Callable[[Classes], object] = lambda _: None
    ) -> None:
        """The file runs in the background. Its classes count only if no newer load has begun.

        `verb` begins the notice. It is None for a file that the player has not just asked for.
        """
        path = path.absolute()
        # A file with a mistake in it is watched too, so that saving the fix is enough.
        version = self._versions[path] = _Version(path)

        def succeed(classes: Classes) -> None:
            if self._versions.get(path) is not version:
                return
            if verb is None and _any_is_loaded(classes):
                self.forget(path)
            else:
                version.look()
                self._commit(path, classes, verb)
                then(classes)

        def fail(reason: str) -> None:
            if self._versions.get(path) is version:
                version.look()
                self._notices.warn(reason, path, UNTIL_CLICKED)

        self._notices.tell(f"Loading {path.name}…", path, UNTIL_CLICKED)
        self._jobs.when_done(in_background(partial(read_species, path)), succeed, fail)

    def watch(self) -> None:
        if perf_counter() >= self._look_at:
            self._look_at = perf_counter() + WATCH_SECONDS
            for path in [path for path, version in self._versions.items() if version.is_outdated()]:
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

    def _commit(self, path: Path, classes: Classes, verb: str | None) -> None:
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
        for species, count in self._simulation.frame.counts.items():
            name = species.__name__
            if count and name not in kept and source_of(species)[1] == str(path):
                self._simulation.edit(RemoveSpecies(name))
                self._notices.tell(f"{name} is no longer in {path.name}, so its fish are gone.")


def _any_is_loaded(classes: Classes) -> bool:
    loaded = {each.__name__: source_of(each)[1] for each in all_species() if not is_built_in(each)}
    files = ((loaded.get(each.__name__), source_of(each)[1]) for each in classes)
    return any(old not in (None, new) for old, new in files)


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
