"""No run is lost: each has a file of its own, and the last few are kept."""

from collections import defaultdict
from concurrent.futures import Future
from datetime import datetime, timedelta
from pathlib import Path
from time import perf_counter

from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import Notices
from wator.files import save
from wator.files.gallery import is_ours
from wator.files.json_file import JsonFile
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species, source_of
from wator.model.species.referee import Refereed
from wator.simulation.simulation import Simulation

KEPT = 10
EDITED_SECONDS, RUNNING_SECONDS = 1.0, 20.0  # how long a change may go unsaved
SAVING_SHARE = 0.05  # of the time at most, which spaces out the saves of a large ocean
OURS = "ocean ????-??-?? ??.??.??.??????.wator"  # a player may save other files in the folder


def _fish_list(ocean_file: Path) -> JsonFile[dict[str, Path]]:
    """Beside an ocean: the file that each of the player's own species came from."""
    return JsonFile(ocean_file.with_suffix(".json"), dict[str, Path])


class Autosave:
    def __init__(self, simulation: Simulation, folder: Path, jobs: Jobs, notices: Notices) -> None:
        self._simulation = simulation
        self._folder = folder
        self._jobs = jobs
        self._notices = notices
        self._paths: dict[int, Path] = defaultdict(self._fresh_path)  # by the number of the run
        self._named_at = datetime.min
        self._saved_changes = simulation.changes
        self._saved_edits = simulation.edits
        self._unsaved_since: float | None = None
        self._writing: Future[None] | None = None
        self._not_before = 0.0
        self._has_warned = False

    def kept(self) -> list[Path]:
        """Oldest first."""
        try:
            return sorted(self._folder.glob(OURS), key=lambda path: (path.stat().st_mtime, path))
        except OSError:  # another window has just tidied up, or the folder cannot be read
            return []

    def fish_files_needed_by(self, ocean_file: Path) -> list[Path]:
        """For one of our files: those of its .py files whose species are not loaded."""
        if not ocean_file.match(OURS):
            return []
        files = _fish_list(ocean_file).read() or {}
        loaded = {species.__name__ for species in all_species() if not is_ours(species)}
        return sorted(
            {file for name, file in files.items() if name not in loaded and file.is_file()}
        )

    def watch(self) -> None:
        simulation = self._simulation
        now = perf_counter()
        if simulation.changes == self._saved_changes:
            return
        self._unsaved_since = self._unsaved_since or now
        is_edited = simulation.edits != self._saved_edits
        is_due = now - self._unsaved_since > (EDITED_SECONDS if is_edited else RUNNING_SECONDS)
        is_writing = self._writing is not None and not self._writing.done()
        if is_due and now > self._not_before and not is_writing:
            self.flush()

    def flush(self) -> None:
        """Save now, unless nothing has changed. The ocean pauses only to be copied."""
        simulation = self._simulation
        if simulation.changes == self._saved_changes and simulation.edits == self._saved_edits:
            return
        self._saved_changes = simulation.changes
        self._saved_edits = simulation.edits
        self._unsaved_since = None
        copies = simulation.oceans_to_keep()
        earlier = self._writing

        def write() -> None:
            if earlier:
                earlier.exception()  # wait for it, or an older ocean could land last
            oceans = copies.result()
            began = perf_counter()
            for run, ocean in oceans.items():
                # A contest can be held again, and its many runs would push out the player's own.
                if not any(issubclass(species, Refereed) for species in ocean.species):
                    self._write(ocean, self._paths[run])
            self._not_before = perf_counter() + (perf_counter() - began) / SAVING_SHARE

        self._writing = in_background(write)
        self._jobs.when_done(self._writing, lambda _: None, self._fail, must_finish=True)

    def _write(self, ocean: Ocean, path: Path) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        own = [each for each, count in ocean.counts().items() if count and not is_ours(each)]
        if own:
            _fish_list(path).write({each.__name__: Path(source_of(each)[1]) for each in own})
        save(ocean, path)
        for old in self.kept()[:-KEPT]:
            old.unlink(missing_ok=True)
            _fish_list(old).delete()

    def _fail(self, reason: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._notices.warn(f"This ocean is not being kept for next time: {reason}")

    def _fresh_path(self) -> Path:
        """Never the last one again, though the clock on Windows may stand still for 16 ms."""
        self._named_at = max(datetime.now(), self._named_at + timedelta.resolution)
        return self._folder / f"ocean {self._named_at:%Y-%m-%d %H.%M.%S.%f}.wator"
