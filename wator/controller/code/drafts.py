"""Unsaved code on the disk, so that it outlives a quit or a crash."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from os import fsencode
from pathlib import Path

from wator.files.json_file import JsonFile


@dataclass(frozen=True)
class Draft:
    path: Path
    saved: str  # what the file held when the typing began
    text: str


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[Path, Draft | None] = {}

    def read(self) -> Iterator[Draft]:
        """A damaged one is left where it is."""
        for path in sorted(self._folder.glob("*.json")):
            if draft := JsonFile(path, Draft).read():
                self._kept[draft.path] = draft
                yield draft

    def keep(self, path: Path, draft: Draft | None) -> None:
        """None drops it. This runs for each key, so it does not wait for the disk itself."""
        if draft == self._kept.get(path):
            return
        name = sha256(fsencode(path)).hexdigest()[:16]
        file = JsonFile(self._folder / f"{name}.json", Draft)
        if draft is None:
            file.delete()
        else:
            file.write(draft, waits_for_disk=False)
        self._kept[path] = draft
