"""The player's ways to pick an ocean to open, and saving or sharing one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.documents.autosave import Autosave
from wator.controller.jobs import Jobs
from wator.controller.notices import UNTIL_CLICKED, Notices
from wator.files import OPENABLE, SAVABLE, atomic_write, bundle, save
from wator.files.formats import ZIP
from wator.model.ocean.ocean import Ocean
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

TOPIC, OFFER_TOPIC = "ocean file", "last ocean"
OFFER_SECONDS = 30.0
CHALLENGE_ZIP = "This challenge from its start, with its code and sprites, in one file"


@dataclass
class OceanFiles:
    simulation: Simulation
    open: Callable[[Path], None]  # the loader's, since a file may come with code
    load_fish: Callable[[Path], None]
    challenge: Callable[[], Path | None]  # the one that is being played
    autosave: Autosave
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices

    def ask_to_open(self) -> None:
        self.dialogs.ask_to_read("Open", "Open", OPENABLE, self.open)

    def ask_to_save(self) -> None:
        self.dialogs.ask_to_write("Save", SAVABLE, self.save)

    def ask_to_share(self) -> None:
        about = CHALLENGE_ZIP if self.challenge() else SAVABLE[ZIP]
        self.dialogs.ask_to_write("Share", {ZIP: about}, self.share)

    def offer_last_ocean(self) -> None:
        """Once tried, the offer stays up: the player may have to mend a species, and try again."""

        def show(seconds: float) -> None:
            offer = Command("Bring it back", bring_back)
            self.notices.tell("Your last ocean is still here.", OFFER_TOPIC, seconds, offer)

        def bring_back() -> None:
            show(UNTIL_CLICKED)
            self.open(kept[-1])

        if kept := self.autosave.kept():
            show(OFFER_SECONDS)

    def drop(self, path: Path) -> None:
        if path.suffix.lower() == ".py":
            why = f"You dropped {path.name}. It will load again when it changes, and at each start."
            self.dialogs.ask_to_run(why, partial(self.load_fish, path))
        else:
            self.open(path)

    def save(self, path: Path) -> None:
        self._write(path, lambda ocean: save(ocean, path))

    def share(self, path: Path) -> None:
        """A challenge is shared as it begins, for the friend to try."""
        challenge = self.challenge()
        if challenge is None:
            self.save(path)
            return

        def write(ocean: Ocean) -> None:
            with atomic_write(path) as file:
                bundle.write_scenario(file, challenge, ocean)

        self._write(path, write)

    def _write(self, path: Path, write: Callable[[Ocean], None]) -> None:
        def saved(_: None) -> None:
            self.dialogs.stem = path.stem
            self.notices.tell(f"Saved {path}", TOPIC)

        self.notices.tell(f"Saving {path.name}…", TOPIC, UNTIL_CLICKED)
        self.jobs.when_done(self.simulation.read(write), saved, self._fail, must_finish=True)

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)
