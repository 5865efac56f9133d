"""Unsaved code on the disk, so that it outlives a quit or a crash."""

import json
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import NamedTuple


class Draft(NamedTuple):
    saved: str  # what the file held when the typing began
    text: str


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[Path, Draft | None] = {}

    def read(self) -> Iterator[tuple[Path, Draft]]:
        """Each with the file that it is for. A damaged one is left where it is."""
        for file in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, KeyError, TypeError):
                fields = json.loads(file.read_bytes())
                path, draft = Path(fields["path"]), Draft(str(fields["saved"]), str(fields["text"]))
                self._kept[path] = draft
                yield path, draft

    def keep(self, path: Path, draft: Draft | None) -> None:
        """None drops it. This runs for each key, so it does not wait for the disk itself."""
        if draft == self._kept.get(path):
            return
        file = self._folder / f"{sha256(fsencode(path)).hexdigest()[:16]}.json"
        if draft is None:
            file.unlink(missing_ok=True)
        else:
            self._folder.mkdir(parents=True, exist_ok=True)
            whole = file.with_suffix(".tmp")
            text = json.dumps({"path": str(path), **draft._asdict()})
            try:
                whole.write_text(text, encoding="ascii")
                whole.replace(file)
            finally:
                whole.unlink(missing_ok=True)
        self._kept[path] = draft
