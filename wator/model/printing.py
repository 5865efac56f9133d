"""What compiled fish print. Plain ones print for themselves."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wator.compiler.printing import take_printed
from wator.engine.primitives import current_record

Printed = tuple[tuple[int, int] | None, str]  # with the cell of the fish that printed it

_writing = threading.local()


def printing_cell() -> tuple[int, int] | None:
    """While a fish is printing on this thread, the cell in which its turn began."""
    return getattr(_writing, "cell", None) if current_record() is None else home_cell()


def home_cell() -> tuple[int, int]:
    fish = current_record()
    return fish._home // fish._stride, fish._home % fish._stride


class _Holder:
    """Stands in for standard output while any thread holds back what it prints.

    There is one, which is never freed: `print` on another thread may use it with no reference.
    """

    def __init__(self) -> None:
        self.stream: Any = None
        self.lists: dict[int, list[list[Printed]]] = {}  # by thread, the innermost last
        self.lock = threading.Lock()

    def write(self, text: str) -> int:
        if own := self.lists.get(threading.get_ident()):
            own[-1].append((printing_cell(), text))
        elif self.stream:
            self.stream.write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


_holder = _Holder()


@contextmanager
def held_back() -> Iterator[list[Printed]]:
    """For turns that may not count. What is still in the list at the end is printed."""
    texts: list[Printed] = []
    with _holder.lock:
        if not any(_holder.lists.values()) and sys.stdout is not _holder:
            _holder.stream, sys.stdout = sys.stdout, _holder
        (own := _holder.lists.setdefault(threading.get_ident(), [])).append(texts)
    try:
        yield texts
    finally:
        with _holder.lock:
            own.pop()
            if not any(_holder.lists.values()) and sys.stdout is _holder:
                sys.stdout = _holder.stream
        _write(texts)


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
