"""A student's .py files: loading them, and loading them again whenever they are saved."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from time import monotonic

from wator.controller.documents.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.tools.brush import Brush
from wator.model.fish import Fish
from wator.model.species import helpers_beside, read_species, register_species
from wator.simulation.simulation import Simulation

KINDS = {".py": "Loading runs the file. Saving it later reloads it into the living ocean."}
WATCH_SECONDS = 0.1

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
        self._look_at = 0.0

    def ask_to_load(self) -> None:
        self._dialogs.ask_to_read("Load fish", "Load", KINDS, self.load)

    def load(
        self, path: Path, then: Callable[[], object] = lambda: None, is_reload: bool = False
    ) -> None:
        """The file runs in the background. Its classes count only if no newer load has begun."""
        path = path.absolute()
        # A file with a mistake in it is watched too, so that saving the fix is enough.
        version = self._versions[path] = _Version(path)

        def succeed(classes: list[type[Fish]]) -> None:
            if self._versions[path] is version:
                version.look()
                self._commit(path, classes, is_reload)
                then()

        def fail(reason: str) -> None:
            if self._versions[path] is version:
                version.look()
                self._notices.warn(reason, path, UNTIL_CLICKED)

        self._notices.tell(f"Loading {path.name}…", path, UNTIL_CLICKED)
        self._jobs.when_done(in_background(partial(read_species, path)), succeed, fail)

    def watch(self) -> None:
        if monotonic() >= self._look_at:
            self._look_at = monotonic() + WATCH_SECONDS
            for path in [path for path, version in self._versions.items() if version.is_outdated()]:
                self.load(path, is_reload=True)

    def _commit(self, path: Path, classes: list[type[Fish]], is_reload: bool) -> None:
        register_species(classes)
        self._simulation.reload(classes)
        if not is_reload:
            self._brush.choose(classes[-1])
        self._notices.withdraw(OCEAN_ERROR)
        names = ", ".join(species.__name__ for species in classes)
        verb = "Reloaded" if is_reload else "Loaded"
        self._notices.tell(f"{verb} {names} from {path.name}.", path)


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
