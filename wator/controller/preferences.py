"""What the window remembers from one start to the next."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationError

from wator.controller.jobs import Jobs, in_background
from wator.files import atomic_write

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


class PreferencesFile:
    """One that cannot be read or written is not worth a notice: the defaults will do."""

    def __init__(self, folder: Path, now: Callable[[], Preferences], jobs: Jobs) -> None:
        self._path, self._now, self._jobs = folder / "window.json", now, jobs
        self._look_at = perf_counter() + LOOK_SECONDS
        try:
            self.saved = Preferences.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            self.saved = Preferences()

    def watch(self) -> None:
        if perf_counter() >= self._look_at:
            self._look_at = perf_counter() + LOOK_SECONDS
            self.flush()

    def flush(self) -> None:
        if (now := self._now()) != self.saved:
            self.saved = now
            self._jobs.when_done(in_background(self._write), _ignore, _ignore, must_finish=True)

    def _write(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(ValueError), atomic_write(self._path) as file:  # a name that is not Unicode
            file.write(self.saved.model_dump_json(indent=2).encode())


def _ignore(_: object) -> None:
    pass
