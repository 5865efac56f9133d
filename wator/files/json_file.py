"""A small JSON file that Wator keeps for itself, such as the preferences or the player's stars."""

import json
import os
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from wator.files.disk import atomic_write, failing_to_write

Value = TypeVar("Value")


class JsonFile(Generic[Value]):
    """`shape` is any type that pydantic can check, such as a model or `dict[str, Path]`.

    Python's own json makes the text, since pydantic's refuses a file name that is not Unicode.
    """

    def __init__(self, path: Path, shape: type[Value]) -> None:
        self.path = path
        self._shape = TypeAdapter(shape)

    def read(self) -> Value | None:
        """None if the file is missing or damaged."""
        try:
            return self._shape.validate_python(json.loads(self.path.read_bytes()))
        except (OSError, ValueError, RecursionError):
            return None

    def write(self, value: Value, waits_for_disk: bool = True) -> None:
        """Makes the folder too. After an OSError the file is as it was."""
        text = json.dumps(self._shape.dump_python(value), indent=2, default=os.fspath)
        with failing_to_write(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(self.path, waits_for_disk) as file:
            file.write(text.encode())

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
