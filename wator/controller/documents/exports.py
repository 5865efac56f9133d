"""The populations as CSV, the view as PNG, and a run as GIF."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import BinaryIO

from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import ERROR_SECONDS, NEWS_SECONDS, UNTIL_CLICKED, Notices
from wator.controller.views import Views
from wator.files import atomic_write, write_counts
from wator.model.ocean.ocean import Ocean
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

GIF_STEPS = 200
KINDS = {
    ".csv": "Each species' count at every step, up to the one on the screen",
    ".png": "The ocean and its charts, as they look now",
    ".gif": f"What has just happened, up to {GIF_STEPS} steps, small enough to send",
}


@dataclass
class Exports:
    simulation: Simulation
    views: Views
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices
    _enough: Event = field(default_factory=Event)  # tells a recording to end with what it has

    def ask(self) -> None:
        self.dialogs.ask_to_write("Export", KINDS, self.export)

    def export(self, path: Path) -> None:
        exporters = {".csv": self._table, ".png": self._view, ".gif": self._run}
        exporter = exporters[path.suffix.lower()]
        exporter(path)

    def end_recording(self) -> None:
        self._enough.set()

    def _table(self, path: Path) -> None:
        history = self.simulation.history
        shown = self.simulation.frame.steps
        if shown < history.first:
            words = f"The counts reach back only to step {history.first:,}. Go forward to export."
            self.notices.warn(words, path)
            return
        table = history.table(shown)
        counts = {species.__name__: run for species, run in table.counts.items() if run.any()}
        caveat = ""
        if history.first:
            first_row = f"its first row is step {history.first:,}"
            caveat = f" It does not reach back to the start: {first_row}."
        self._write(path, lambda file: write_counts(file, table.steps, counts), caveat)

    def _view(self, path: Path) -> None:
        from wator.view.pictures import write_surface_png  # Pillow is slow to import

        picture = self.views.picture()
        self._write(path, lambda file: write_surface_png(file, picture))

    def _run(self, path: Path) -> None:
        from wator.view.pictures import write_small_gif

        self.end_recording()
        enough = self._enough = Event()
        film = self.simulation.film(GIF_STEPS)
        color_by = self.views.view.color_by

        def until_enough() -> Iterator[Ocean]:
            for ocean in film.result().oceans:
                yield ocean
                if enough.is_set():
                    return

        def record(file: BinaryIO) -> None:
            write_small_gif(file, until_enough(), film.result().length, color_by)

        stop = Command("Enough", enough.set)
        self.notices.tell(f"Recording {path.name}…", path, UNTIL_CLICKED, stop)
        self._write(path, record)

    def _write(self, path: Path, write: Callable[[BinaryIO], object], caveat: str = "") -> None:
        def job() -> None:
            with atomic_write(path) as file:
                write(file)

        seconds = ERROR_SECONDS if caveat else NEWS_SECONDS
        self.jobs.when_done(
            in_background(job),
            lambda _: self.notices.tell(f"Exported {path}.{caveat}", path, seconds),
            lambda reason: self.notices.warn(reason, path),
            must_finish=True,
        )
