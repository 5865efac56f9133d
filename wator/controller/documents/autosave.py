"""No painted ocean is lost: the last few are kept, and the next start offers the newest."""

from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from wator.controller.jobs import in_background
from wator.controller.notices import UNTIL_CLICKED
from wator.files import save
from wator.model.ocean import Ocean
from wator.widgets.buttons import Command

if TYPE_CHECKING:
    from wator.controller.game import Game

KEPT = 10
EDITED_SECONDS, RUNNING_SECONDS = 1.0, 20.0  # how long a change may go unsaved
SAVING_SHARE = 0.05  # of the time at most, which spaces out the saves of a large ocean
OFFER_SECONDS = 30.0
TOPIC = "autosave"
OURS = "ocean ????-??-?? ??.??.??.??????.wator"  # a player may save other files in the folder


def usual_folder() -> Path:
    return user_data_path("wator", appauthor=False) / "last-oceans"


class Autosave:
    """Each window writes a file of its own, so a new game never overwrites the one on offer."""

    def __init__(self, game: "Game", folder: Path) -> None:
        self._game, self.folder = game, folder
        self._path = self._fresh_path()
        self._saved_changes, self._saved_edits = game.simulation.changes, game.simulation.edits
        self._edits_at_start = game.simulation.edits
        self._unsaved_since: float | None = None
        self._writing: Future[None] | None = None
        self._rest_until = 0.0
        self._has_warned = False

    def offer(self) -> None:
        """Once tried, the offer stays up: the player may have to load a species, and try again."""

        def show(seconds: float) -> None:
            words = "Your last ocean is still here."
            self._game.notices.tell(words, TOPIC, seconds, Command("Bring it back", restore))

        def restore() -> None:
            show(UNTIL_CLICKED)
            self._game.documents.open(kept[-1])

        if kept := self._kept():
            show(OFFER_SECONDS)

    def watch(self) -> None:
        simulation, now = self._game.simulation, monotonic()
        if simulation.changes == self._saved_changes:
            return
        self._unsaved_since = self._unsaved_since or now
        is_edited = simulation.edits != self._saved_edits
        is_due = now - self._unsaved_since > (EDITED_SECONDS if is_edited else RUNNING_SECONDS)
        if is_due and now > self._rest_until and (self._writing is None or self._writing.done()):
            self.flush()

    def keep_apart(self) -> None:
        """The ocean is about to be replaced. If it was painted, the next one gets another file."""
        if self._game.simulation.edits != self._edits_at_start:
            self.flush()
            self._path, self._edits_at_start = self._fresh_path(), self._game.simulation.edits

    def flush(self) -> None:
        """Save now, unless nothing has changed. The ocean pauses only to be copied."""
        simulation = self._game.simulation
        if (simulation.changes, simulation.edits) == (self._saved_changes, self._saved_edits):
            return
        self._saved_changes, self._saved_edits = simulation.changes, simulation.edits
        self._unsaved_since = None
        if simulation.is_untouched:  # it is easy to make again, and would hide the last real one
            return
        copy, path, earlier = simulation.read(Ocean.copy), self._path, self._writing

        def write() -> None:
            if earlier:
                earlier.exception()  # wait for it, or an older ocean could land last
            self._write(copy.result(), path)

        self._writing = in_background(write)
        self._game.jobs.when_done(self._writing, lambda _: None, self._fail, must_finish=True)

    def _write(self, ocean: Ocean, path: Path) -> None:
        began = monotonic()
        self.folder.mkdir(parents=True, exist_ok=True)
        save(ocean, path)
        for old in self._kept()[:-KEPT]:
            old.unlink(missing_ok=True)
        self._rest_until = monotonic() + (monotonic() - began) / SAVING_SHARE

    def _fail(self, reason: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._game.notices.warn(f"This ocean is not being kept for next time: {reason}")

    def _fresh_path(self) -> Path:
        return self.folder / f"ocean {datetime.now():%Y-%m-%d %H.%M.%S.%f}.wator"

    def _kept(self) -> list[Path]:
        """Oldest first."""
        try:
            return sorted(self.folder.glob(OURS), key=lambda path: path.stat().st_mtime)
        except OSError:  # another window has just tidied up, or the folder cannot be read
            return []
