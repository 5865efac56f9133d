"""The small file beside a sweep's table, which tells what code and settings made its rows."""

import json
import sys
from pathlib import Path

import wator
from wator.errors import notices
from wator.experiments.design import Sweep
from wator.experiments.digest import Digest
from wator.files.disk import atomic_write, read_text

ENDING = ".digest"


class DigestFile:
    """JSON, with an entry for each part of the sweep, so that a refusal can name the part."""

    def __init__(self, table: Path, design: Sweep) -> None:
        self._path = table.with_name(table.name + ENDING)
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        self._entries = {"Wator's version": wator.__version__, "Python's version": python}
        with design.first_ocean().own_variables():  # and not as some earlier run left them
            digests = {part: Digest(value) for part, value in design.parts().items()}
        self._entries |= {part: digest.text for part, digest in digests.items()}
        self._unreadable = [
            f"the {kind} in {part}" for part, each in digests.items() for kind in each.unreadable
        ]

    def write(self) -> None:
        if self._unreadable:
            result = "so after an interruption this sweep would have to repeat its runs"
            notices.warning("Wator cannot compare %s, %s.", self._unreadable[0], result)
        with atomic_write(self._path) as file:
            file.write(json.dumps(self._entries, indent=2).encode() + b"\n")

    def changes(self) -> list[str] | None:
        """The parts of the sweep that differ from those that made the table. None if unknown."""
        try:
            saved = json.loads(read_text(self._path))
            changed = [part for part, text in self._entries.items() if saved[part] != text]
        except (OSError, ValueError, TypeError, KeyError):
            return None
        return None if self._unreadable and not changed else changed
