"""A student's .py files: loading them, and loading them again whenever they are saved."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from wator.controller.dialogs.chooser import Chooser
from wator.controller.dialogs.question import Question
from wator.controller.jobs import in_background
from wator.controller.notices import OCEAN_TROUBLE, UNTIL_CLICKED
from wator.model.fish import Fish
from wator.model.species import load_species

if TYPE_CHECKING:
    from wator.controller.game import Game

KINDS = {".py": "Loading runs the file. Saving it later reloads it into the living ocean."}
WATCH_SECONDS = 0.1

Stamp = tuple[int, int] | None


class FishFiles:
    def __init__(self, game: "Game", loaded: Iterable[Path]) -> None:
        self._game = game
        self._loaded = {path.resolve(): _stamp_of(path) for path in loaded}
        self._seen = self._loaded.copy()
        self._look_at = 0.0

    def ask_to_load(self) -> None:
        self._game.dialogs.show(Chooser("Load fish", "Load", KINDS, self._game.places, self.load))

    def ask_to_run(self, path: Path) -> None:
        words = (
            f"Loading {path.name} runs the Python in it, which can do anything on this computer "
            "that you can. Load it only if you wrote it, or trust whoever did."
        )
        question = Question("Run this file?", words, "Load it", partial(self.load, path))
        self._game.dialogs.show(question)

    def load(self, path: Path, chooses: bool = True) -> None:
        """A file with a mistake in it is watched too, so that saving the fix is enough."""
        path, notices = path.resolve(), self._game.notices
        stamp = self._loaded[path] = self._seen[path] = _stamp_of(path)

        def succeed(classes: list[type[Fish]]) -> None:
            if self._loaded[path] == stamp:
                self._adopt(path, classes, chooses)

        def fail(reason: str) -> None:
            if self._loaded[path] == stamp:
                notices.warn(reason, path, UNTIL_CLICKED)

        notices.tell(f"Loading {path.name}…", path, UNTIL_CLICKED)
        self._game.jobs.when_done(in_background(partial(load_species, path)), succeed, fail)

    def watch(self) -> None:
        """An editor may save in several writes, so a file must be the same at two looks."""
        if monotonic() < self._look_at:
            return
        self._look_at = monotonic() + WATCH_SECONDS
        for path, seen in self._seen.items():
            stamp = self._seen[path] = _stamp_of(path)
            if stamp is not None and stamp == seen != self._loaded[path]:
                self.load(path, chooses=False)

    def _adopt(self, path: Path, classes: list[type[Fish]], chooses: bool) -> None:
        game = self._game
        game.catalog.refresh()
        game.simulation.reload(classes)
        if chooses:
            game.brush.choose(classes[-1])
        game.sidebar.arrange(game.views.regions)
        game.notices.withdraw(OCEAN_TROUBLE)
        names = ", ".join(species.__name__ for species in classes)
        game.notices.tell(f"{'Loaded' if chooses else 'Reloaded'} {names} from {path.name}.", path)


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
