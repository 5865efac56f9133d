"""What compiled fish print. Plain ones print for themselves."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from wator.compiler.program import take_printed
from wator.engine.primitives import current_record

Printed = tuple[tuple[int, int] | None, str]  # with the cell of the fish that printed it

_writing = threading.local()


def printing_cell() -> tuple[int, int] | None:
    """While a fish is printing on this thread, the cell in which its turn began."""
    return getattr(_writing, "cell", None) if current_record() is None else home_cell()


def home_cell() -> tuple[int, int]:
    fish = current_record()
    return fish._home // fish._stride, fish._home % fish._stride


class _Held:
    """Standard output, but what one thread writes is kept in a list."""

    def __init__(self) -> None:
        self.stream, self.thread = sys.stdout, threading.get_ident()
        self.texts: list[Printed] = []

    def write(self, text: str) -> int:
        if threading.get_ident() == self.thread:
            self.texts.append((printing_cell(), text))
        elif self.stream:
            self.stream.write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def held_back() -> Iterator[list[Printed]]:
    """For turns that may not count. What is still in the list at the end is printed."""
    held: Any = _Held()
    try:
        with redirect_stdout(held):
            yield held.texts
    finally:
        held.thread = None  # another thread's redirection may yet put it back
        _write(held.texts)


@contextmanager
def muted() -> Iterator[None]:
    """For turns that are only being tried."""
    with held_back() as texts:
        try:
            yield
        finally:
            texts.clear()


def write_printed(is_wanted: bool = True) -> None:
    texts = take_printed()
    _write(texts if is_wanted else [])


def _write(texts: list[Printed]) -> None:
    for _writing.cell, text in texts if sys.stdout else ():
        try:
            sys.stdout.write(text)
        finally:
            _writing.cell = None
