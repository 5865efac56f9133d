"""Opening and saving oceans."""

from pathlib import Path
from typing import TYPE_CHECKING

from wator.controller.dialogs.chooser import Chooser, Saver
from wator.controller.documents import autosave
from wator.controller.jobs import in_background
from wator.controller.notices import OCEAN_TROUBLE, UNTIL_CLICKED
from wator.files import open_file, save
from wator.model.ocean import Ocean
from wator.model.settings import Settings

if TYPE_CHECKING:
    from wator.controller.game import Game

SAVED_KINDS = {
    ".wator": "A snapshot: this exact moment, to go on from",
    ".toml": "A scenario: the layout and settings as text, to edit or hand out",
}
OPENED_KINDS = SAVED_KINDS | {".dat": "An ocean of the Marine Biology case study"}
TOPIC = "document"


class Documents:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self.stem = "ocean"  # the name that Save and Export suggest

    def ask_to_open(self) -> None:
        self._game.dialogs.show(Chooser("Open", "Open", OPENED_KINDS, self._game.places, self.open))

    def ask_to_save(self) -> None:
        game = self._game
        game.dialogs.show(
            Saver("Save", SAVED_KINDS, game.places, self.save, game.dialogs, self.stem)
        )

    def drop(self, path: Path) -> None:
        if path.suffix.lower() == ".py":
            self._game.fish_files.ask_to_run(path)
        else:
            self.open(path)

    def open(self, path: Path) -> None:
        """The present ocean stays until the new one is whole, and Ctrl+Z brings it back."""
        game, launched = self._game, self._game.simulation.settings

        def read() -> tuple[Settings, Ocean, bool]:
            opened = open_file(path).changed({"plain": launched.plain, "threads": launched.threads})
            return opened.settings, opened.build(), opened.centered

        game.notices.tell(f"Opening {path.name}…", TOPIC, UNTIL_CLICKED)
        game.jobs.when_done(in_background(read), lambda got: self._show(path, *got), self._fail)

    def save(self, path: Path) -> None:
        def saved(_: None) -> None:
            self.stem = path.stem
            self._game.notices.tell(f"Saved {path}", TOPIC)

        self._game.notices.tell(f"Saving {path.name}…", TOPIC, UNTIL_CLICKED)
        writing = self._game.simulation.read(lambda ocean: save(ocean, path))
        self._game.jobs.when_done(writing, saved, self._fail, must_finish=True)

    def _show(self, path: Path, settings: Settings, ocean: Ocean, centered: bool) -> None:
        game = self._game
        self._offer_its_fish(ocean)
        game.notices.withdraw(autosave.TOPIC)
        game.notices.withdraw(OCEAN_TROUBLE)
        game.autosave.keep_apart()
        game.views.camera.fit()
        game.views.opens_on_fish = centered
        game.simulation.new(settings, ocean)
        game.simulation.warm_up()
        about = (
            f"{settings.title}\n{settings.caption}".strip()
            if settings.caption
            else f"Opened {path.name}."
        )
        game.notices.tell(about, TOPIC)

    def _offer_its_fish(self, ocean: Ocean) -> None:
        """Put one of its species in the brush, unless the brush holds one already."""
        living = [species for species in self._game.catalog.values() if ocean.count(species)]
        if living and self._game.brush.species not in living:
            self._game.brush.choose(living[0])

    def _fail(self, reason: str) -> None:
        self._game.notices.warn(reason, TOPIC)
