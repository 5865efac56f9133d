"""Opening and saving oceans."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wator.controller.code.fish_files import FishFiles
from wator.controller.documents.autosave import Autosave
from wator.controller.documents.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.tools import Brush
from wator.controller.views import Views
from wator.errors import UserError
from wator.files import OPENABLE, SAVABLE, Opened, open_file, save
from wator.files.formats import read_handout
from wator.model.ocean.ocean import Ocean
from wator.simulation.simulation import Simulation
from wator.widgets.buttons import Command

TOPIC, OFFER_TOPIC = "ocean file", "last ocean"
OFFER_SECONDS = 30.0


@dataclass
class OceanFiles:
    simulation: Simulation
    views: Views
    brush: Brush
    autosave: Autosave
    fish_files: FishFiles
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices
    # Each may take over a path that is more than an ocean, and says whether it did.
    other_openers: list[Callable[[Path], bool]] = field(default_factory=list)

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
            self.dialogs.ask_to_run(why, partial(self.fish_files.load_own, path))
        else:
            self.open(path)

    def open(self, path: Path, starts: bool = False) -> None:
        """The present ocean stays until the new one is whole, and Ctrl+Z brings it back."""
        if any(opener(path) for opener in self.other_openers):
            return
        files = self.autosave.fish_files_needed_by(path) or self._fish_files_named_in(path)
        steps: Callable[[], None] = partial(self.read, path, starts)
        for file in files:
            steps = partial(self.fish_files.load, file, then=steps)
        if files:
            listed = " and ".join(map(str, files))
            self.dialogs.ask_to_run(f"This ocean needs the fish in {listed}.", steps)
        else:
            steps()

    def save(self, path: Path) -> None:
        def saved(_: None) -> None:
            self.dialogs.stem = path.stem
            self.notices.tell(f"Saved {path}", TOPIC)

        self.notices.tell(f"Saving {path.name}…", TOPIC, UNTIL_CLICKED)
        writing = self.simulation.read(lambda ocean: save(ocean, path))
        self.jobs.when_done(writing, saved, self._fail, must_finish=True)

    def _fish_files_named_in(self, path: Path) -> list[Path]:
        """Those that are not loaded yet, the last first."""
        try:
            named = [(path.parent / name).absolute() for name in read_handout(path).fish_files]
        except (OSError, UserError):  # reading the ocean says what is wrong
            return []
        return [file for file in reversed(named) if file not in self.fish_files.paths]

    def read(self, path: Path, starts: bool, announces: bool = True) -> None:
        """Opens it with no question."""
        launched = self.simulation.settings

        def read() -> tuple[Opened, Ocean]:
            opened = open_file(path).changed({"plain": launched.plain, "threads": launched.threads})
            return opened, opened.build()

        def show(got: tuple[Opened, Ocean]) -> None:
            has_fish = any(got[1].counts().values())  # asked before the worker has the ocean
            self._show(path, *got)
            if not announces:
                self.notices.withdraw(TOPIC)
            if starts and has_fish:
                self.simulation.start()

        self.notices.tell(f"Opening {path.name}…", TOPIC, UNTIL_CLICKED)
        self.jobs.when_done(in_background(read), show, self._fail)

    def _show(self, path: Path, opened: Opened, ocean: Ocean) -> None:
        living = [species for species, count in ocean.counts().items() if count]
        if living and self.brush.species not in living:
            self.brush.choose(living[0])
        self.views.camera.fit()
        self.views.opens_on_fish = opened.centered
        self.simulation.new(opened.settings, ocean)
        self.simulation.warm_up()
        self.notices.withdraw(OFFER_TOPIC)
        self.notices.withdraw(OCEAN_ERROR)
        title, caption = opened.settings.title, opened.settings.caption
        about = f"{title}\n{caption}".strip() if caption else f"Opened {path.name}."
        self.notices.tell(about, TOPIC)

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)
