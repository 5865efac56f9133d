"""The files that are open in the editor, and which of them is shown."""

import re
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from wator.controller.code.drafts import Draft, Drafts
from wator.controller.code.source import Source, read_code
from wator.controller.notices import Notices
from wator.errors import UserError
from wator.files.gallery import is_ours
from wator.model.fish import Fish
from wator.model.species import all_species, source_of
from wator.model.species.catalog import BUILT_IN

LOOK_SECONDS = 0.25


class Sources:
    def __init__(
        self, drafts: Drafts, notices: Notices, hides: Callable[[type[Fish]], bool]
    ) -> None:
        self._drafts, self._notices, self._hides = drafts, notices, hides
        self.own: dict[Path, Source] = {}
        self.shown: Source | None = None
        self.built_in: type[Fish] | None = None  # whose code is shown, if it is not the player's
        self._look_at = 0.0
        self._can_keep_drafts = True

    def show(self, path: Path) -> None:
        try:
            if path not in self.own:
                self.own[path] = Source(path, read_code(path))
        except (OSError, UserError) as error:
            reason = getattr(error, "strerror", None) or error
            self._notices.warn(f"The editor cannot open {path.name}: {reason}.")
        else:
            self.shown, self.built_in, self._look_at = self.own[path], None, 0.0

    def readable_species(self) -> list[type[Fish]]:
        return [each for each in all_species() if is_ours(each) and not self._hides(each)]

    def show_built_in(self, species: type[Fish]) -> None:
        if self._hides(species):
            self._notices.tell(f"{species.__name__} is hidden while this lesson is open.")
            return
        text, filename = source_of(species)
        for hidden in filter(self._hides, BUILT_IN):  # a file holds several species
            note = f"# {hidden.__name__} is hidden while this lesson is open.\n\n\n"
            text = re.sub(rf"(?ms)^class {hidden.__name__}\(.*?(?=^\S|\Z)", note, text)
        self.shown, self.built_in = Source(Path(filename), text, is_built_in=True), species
        start = max(text.find(f"class {species.__name__}("), 0)
        self.shown.code.move_to(start)
        self.shown.code.has_keyboard = True  # or typing at it would set off shortcuts
        self.shown.code.first_row = text.count("\n", 0, start)

    def close(self, source: Source) -> None:
        if self.own.pop(source.path, None):
            self._keep_draft(source.path, None)
        self.shown, self.built_in = next(reversed(self.own.values()), None), None

    def restore_drafts(self) -> None:
        for draft in self._drafts.read():
            self.shown = self.own[draft.path] = Source(draft.path, draft.saved)
            self.shown.code.replace_all(draft.text)

    def watch(self) -> None:
        """Before each picture, so that any text which was ever on the screen is on the disk."""
        if self.shown and perf_counter() >= self._look_at:
            self._look_at = perf_counter() + LOOK_SECONDS
            self.shown.follow_disk()
        self.keep_drafts()

    def keep_drafts(self) -> None:
        for path, source in self.own.items():
            self._keep_draft(
                path, Draft(path, source.saved, source.code.text) if source.is_unsaved else None
            )

    def marked_row(self) -> int | None:
        """The row of the shown file that a notice complains of."""
        if self.shown is None or self.shown.is_built_in:
            return None
        place = re.compile(rf"{re.escape(self.shown.path.name)}, line (\d+): ")
        errors = (notice.text for notice in reversed(self._notices.shown) if notice.is_error)
        found = next(filter(None, map(place.match, errors)), None)
        return self.shown.row_of(int(found[1])) if found else None

    def _keep_draft(self, path: Path, draft: Draft | None) -> None:
        try:
            self._drafts.keep(path, draft)
        except OSError as error:
            if self._can_keep_drafts:
                self._can_keep_drafts = False
                self._notices.warn(f"Unsaved code cannot be kept ({error}). Save often.")
