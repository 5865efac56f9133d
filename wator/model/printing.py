"""What compiled fish print. Plain ones print for themselves."""

import sys
import threading
from contextlib import redirect_stdout
from typing import Any

from wator.compiler.program import take_printed
from wator.engine.primitives import current_record

_writing = threading.local()


def printing_cell() -> tuple[int, int] | None:
    """While a fish is printing on this thread, the cell in which its turn began."""
    return getattr(_writing, "cell", None) if current_record() is None else home_cell()


def home_cell() -> tuple[int, int]:
    fish = current_record()
    return fish._home // fish._stride, fish._home % fish._stride


class _Muted:
    """Standard output, but for what one thread writes."""

    def __init__(self) -> None:
        self._stream, self._thread = sys.stdout, threading.get_ident()

    def write(self, text: str) -> int:
        return (
            len(text)
            if threading.get_ident() == self._thread or not self._stream
            else self._stream.write(text)
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def muted() -> Any:
    """For a turn that is only being tried."""
    return redirect_stdout(_Muted())


def write_printed(is_wanted: bool = True) -> None:
    for cell, text in take_printed():
        try:
            _writing.cell = cell
            if is_wanted and sys.stdout:
                sys.stdout.write(text)
        finally:
            _writing.cell = None
