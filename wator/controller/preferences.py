"""What the window remembers from one start to the next."""

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field

from wator.controller.clock import Timer
from wator.controller.jobs import Jobs, in_background
from wator.files.json_file import JsonFile

LOOK_SECONDS = 1.0


def usual_folder() -> Path:
    """Where the preferences, the autosaves and unsaved code are kept."""
    return user_data_path("wator", appauthor=False)


class Preferences(BaseModel):
    size: tuple[int, int] | None = None
    folder: Path | None = None
    own_fish_files: list[Path] = []
    fish_files: list[Path] = Field(default=[], exclude=True)  # in older files, and anybody's
    grid: bool = False
    effects: bool = True
    sound: bool = True
    larger_text: bool = False
    code_size: int = 0  # how many times it has been made larger


class PreferencesFile:
    """One that cannot be read or written is not worth a notice: the defaults will do."""

    def __init__(self, folder: Path, now: Callable[[], Preferences], jobs: Jobs) -> None:
        self._file = JsonFile(folder / "window.json", Preferences)
        self._now = now
        self._jobs = jobs
        self._timer = Timer()
        self.saved = self._file.read() or Preferences()

    def watch(self) -> None:
        if self._timer.is_due(LOOK_SECONDS):
            self.flush()

    def flush(self) -> None:
        now = self._now()
        if now != self.saved:
            self.saved = now
            writing = in_background(lambda: self._file.write(self.saved))
            self._jobs.when_done(writing, _ignore, _ignore, must_finish=True)


def _ignore(_: object) -> None:
    pass
