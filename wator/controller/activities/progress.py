"""Which lesson is open, and which have been started and passed."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from wator.activities.lessons import Lesson
from wator.controller.notices import Notices
from wator.files import atomic_write
from wator.model.fish import Fish


class _Saved(BaseModel):
    files: dict[str, Path] = {}  # the student's file for each lesson
    passed: list[str] = []


class Progress:
    def __init__(self, path: Path, notices: Notices) -> None:
        self._path, self._notices = path, notices
        self.lesson: Lesson | None = None
        self._saved = self._read()

    def hides(self, species: type[Fish]) -> bool:
        return self.lesson is not None and self.lesson.handout.hides(species)

    def file_for(self, lesson: Lesson) -> Path | None:
        return self._saved.files.get(_key(lesson))

    def has_passed(self, lesson: Lesson) -> bool:
        return _key(lesson) in self._saved.passed

    def note(self, lesson: Lesson, file: Path, has_passed: bool = False) -> None:
        """It reads the file again first, since another window may have added to it."""
        saved = self._saved = self._read()
        saved.files[_key(lesson)] = file
        if has_passed and not self.has_passed(lesson):
            saved.passed.append(_key(lesson))
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path) as target:
                target.write(saved.model_dump_json(indent=2).encode())
        except (OSError, ValueError) as error:
            self._notices.warn(f"Your progress cannot be kept for next time: {error}")

    def _read(self) -> _Saved:
        try:
            return _Saved.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return _Saved()


def _key(lesson: Lesson) -> str:
    return lesson.name if lesson.is_built_in else str(lesson.path)
