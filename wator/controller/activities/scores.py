"""The best score and the most stars in each game, kept from one start to the next."""

from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from pydantic import TypeAdapter, ValidationError

from wator.controller.notices import Notices
from wator.files import atomic_write
from wator.files.handout import Handout


class Best(NamedTuple):
    stars: int = 0
    score: int = 0


class Scores:
    def __init__(self, path: Path, notices: Notices) -> None:
        self._path, self._notices = path, notices
        self._format = TypeAdapter(dict[str, Best])
        self._best = self._read()

    def best(self, game: Handout) -> Best:
        return self._best.get(_key(game), Best())

    def note(self, game: Handout, result: Best) -> None:
        """It reads the file again first, since another window may have added to it."""
        if result <= self.best(game):
            return
        self._best |= self._read()
        self._best[_key(game)] = max(result, self.best(game))
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path) as file:
                file.write(self._format.dump_json(self._best, indent=2))
        except (OSError, ValueError) as error:
            self._notices.warn(f"Your score cannot be kept for next time: {error}")

    def _read(self) -> dict[str, Best]:
        try:
            return self._format.validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return {}


def _key(game: Handout) -> str:
    """A challenge whose goal has been changed is another game."""
    if game.goal is None:
        return "Take control"
    rules = game.goal.model_dump_json(exclude_defaults=True, exclude={"moral"})
    return f"{game.title} {crc32(rules.encode()):08x}"
