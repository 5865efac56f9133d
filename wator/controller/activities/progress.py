"""The player's stars, best scores and files, kept from one start to the next."""

from operator import or_
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from pydantic import BaseModel

from wator.activities.activity import Activity, built_in_challenges
from wator.controller.notices import Notices
from wator.files.handout import Handout
from wator.files.json_file import JsonFile

Played = Activity | Handout  # a game needs only its handout, which the ocean carries


class Best(NamedTuple):
    stars: int = 0
    score: int = 0


PASSED = Best(stars=1)  # a lesson
Stars = tuple[bool, ...]  # each of a puzzle's is won on its own
NO_STARS = (False, False, False)


class _Saved(BaseModel):
    files: dict[str, Path] = {}  # the player's own copy of each starter
    best: dict[str, Best] = {}
    stars: dict[str, tuple[bool, bool, bool]] = {}


class Progress:
    def __init__(self, folder: Path, notices: Notices) -> None:
        self._file = JsonFile(folder / "progress.json", _Saved)
        self._notices = notices
        self._saved = self._file.read() or _from_older_files(folder)

    def file_for(self, activity: Activity) -> Path | None:
        return self._saved.files.get(_key(activity))

    def best(self, played: Played) -> Best:
        return self._saved.best.get(_key(played), Best())

    def has_passed(self, activity: Activity) -> bool:
        return self.best(activity).stars > 0

    def stars_of(self, puzzle: Activity) -> Stars:
        return self._saved.stars.get(_key(puzzle), NO_STARS)

    def note_stars(self, puzzle: Activity, stars: Stars) -> None:
        """They join those that were won before."""
        if any(stars):
            self._catch_up()
            self._add_stars(_key(puzzle), stars)
            self._write()

    def note_file(self, activity: Activity, file: Path) -> None:
        self._catch_up()
        self._saved.files[_key(activity)] = file
        self._write()

    def note_result(self, played: Played, result: Best) -> None:
        if result > self.best(played):
            self._saved.best[_key(played)] = result
            self._catch_up()
            self._write()

    def _catch_up(self) -> None:
        """Another window may have added to the file."""
        on_disk = self._file.read() or _Saved()
        self._saved.files |= on_disk.files
        for key, theirs in on_disk.best.items():
            ours = self._saved.best.get(key, Best())
            self._saved.best[key] = max(ours, theirs)
        for key, stars in on_disk.stars.items():
            self._add_stars(key, stars)

    def _add_stars(self, key: str, stars: Stars) -> None:
        had = self._saved.stars.get(key, NO_STARS)
        first, second, third = map(or_, had, stars)
        self._saved.stars[key] = first, second, third

    def _write(self) -> None:
        try:
            self._file.write(self._saved)
        except OSError as error:
            self._notices.warn(f"Your progress cannot be kept for next time: {error}")


def _key(played: Played) -> str:
    """A challenge whose goal a teacher has changed is another game. Ours keep their stars."""
    if isinstance(played, Activity):
        if played.is_puzzle and played.is_built_in:
            return f"puzzle {played.name}"
        if played.goal:
            return _key(played.handout)
        return played.name if played.is_built_in else str(played.path)
    if played.goal is None:
        return "Take control"
    for ours in built_in_challenges():
        if (ours.handout.title, ours.goal) == (played.title, played.goal):
            return f"challenge {ours.name}"
    rules = played.goal.model_dump_json(exclude_defaults=True, exclude={"moral"})
    return f"{played.title} {crc32(rules.encode()):08x}"


_OLDER_KEYS = {
    "Be the shark adc7a85d": "challenge 1-be-the-shark",
    "Be the tuna 6e86cb5b": "challenge 2-be-the-tuna",
    "The last tuna 65fce3ad": "challenge 3-the-last-tuna",
    "Bring back the sharks 0ee92edc": "challenge 4-bring-back-the-sharks",
    "The outbreak ba47b248": "challenge 5-the-outbreak",
    "Hiding places 45037818": "challenge 6-hiding-places",
    "Beat Dewdney 31ddb506": "challenge 7-beat-dewdney",
}


class _OlderLessons(BaseModel):
    files: dict[str, Path] = {}
    passed: list[str] = []


def _from_older_files(folder: Path) -> _Saved:
    """Wator 2.0 kept lessons and scores apart. Its files are read, and left as they are."""
    lessons = JsonFile(folder / "lessons.json", _OlderLessons).read() or _OlderLessons()
    scores = JsonFile(folder / "scores.json", dict[str, Best]).read() or {}
    scores = {_OLDER_KEYS.get(key, key): best for key, best in scores.items()}
    return _Saved(files=lessons.files, best=scores | dict.fromkeys(lessons.passed, PASSED))
