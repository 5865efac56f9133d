"""The player's ways to pick an ocean to open, and saving one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.documents.autosave import Autosave
from wator.controller.jobs import Jobs
from wator.controller.notices import UNTIL_CLICKED, Notices
from wator.files import OPENABLE, SAVABLE, save
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

TOPIC, OFFER_TOPIC = "ocean file", "last ocean"
OFFER_SECONDS = 30.0


@dataclass
class OceanFiles:
    simulation: Simulation
    open: Callable[[Path], None]  # the loader's, since a file may come with code
    load_fish: Callable[[Path], None]
    autosave: Autosave
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices

    def ask_to_open(self) -> None:
        self.dialogs.ask_to_read("Open", "Open", OPENABLE, self.open)

    def ask_to_save(self) -> None:
        self.dialogs.ask_to_write("Save", SAVABLE, self.save)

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
        def saved(_: None) -> None:
            self.dialogs.stem = path.stem
            self.notices.tell(f"Saved {path}", TOPIC)

        self.notices.tell(f"Saving {path.name}…", TOPIC, UNTIL_CLICKED)
        writing = self.simulation.read(lambda ocean: save(ocean, path))
        self.jobs.when_done(writing, saved, self._fail, must_finish=True)

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)
