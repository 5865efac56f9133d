"""What compiled fish print. Plain ones print for themselves."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from wator.compiler.printing import MOST_CHARACTERS, drop_printed, take_printed
from wator.engine.primitives import current_record
from wator.engine.watchdog import Endless

Printed = tuple[tuple[int, int] | None, str]  # with the cell of the fish that printed it
Listener = Callable[[str], bool]  # says whether the text goes no further

_writing = threading.local()


def printing_cell() -> tuple[int, int] | None:
    """While a fish is printing on this thread, the cell in which its turn began."""
    return getattr(_writing, "cell", None) if current_record() is None else home_cell()


def home_cell() -> tuple[int, int]:
    fish = current_record()
    return fish._home // fish._stride, fish._home % fish._stride


class _Counter:
    """Counts what each turn prints."""

    def __init__(self) -> None:
        self._turn: object = None
        self._characters = 0

    def keeps(self, text: str) -> bool:
        fish = current_record()
        if fish is not None:
            self._count(text, turn=(fish._home, fish._step))
        return False

    def _count(self, text: str, turn: object) -> None:
        if turn != self._turn:
            self._turn = turn
            self._characters = 0
        self._characters += len(text)
        if self._characters > MOST_CHARACTERS:
            limit = f"{MOST_CHARACTERS:,} characters in one turn"
            raise Endless(f"this prints over {limit}, and seems to loop forever")


class _Holder:
    """Stands in for standard output while any thread is listened to.

    There is one, which is never freed: `print` on another thread may use it with no reference.
    """

    def __init__(self) -> None:
        self.stream: Any = None
        self.listeners: dict[int, list[Listener]] = {}  # by thread, the innermost last
        self.lock = threading.Lock()

    def write(self, text: str) -> int:
        listeners = reversed(self.listeners.get(threading.get_ident(), []))
        if text and not any(keeps(text) for keeps in listeners) and self.stream:
            self.stream.write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


_holder = _Holder()


@contextmanager
def _listening(listener: Listener) -> Iterator[None]:
    with _holder.lock:
        if not any(_holder.listeners.values()) and sys.stdout is not _holder:
            _holder.stream = sys.stdout
            sys.stdout = _holder
        own = _holder.listeners.setdefault(threading.get_ident(), [])
        own.append(listener)
    try:
        yield
    finally:
        with _holder.lock:
            own.pop()
            if not any(_holder.listeners.values()) and sys.stdout is _holder:
                sys.stdout = _holder.stream


def printing_limited() -> AbstractContextManager[None]:
    """Meanwhile a turn that prints without end is stopped before it can fill the memory."""
    return _listening(_Counter().keeps)


def muted() -> AbstractContextManager[None]:
    """For turns that are only being tried."""
    return _listening(lambda _: True)


def write_printed(is_wanted: bool = True) -> None:
    if is_wanted:
        _write(take_printed())
    else:
        drop_printed()


def _write(texts: list[Printed]) -> None:
    for _writing.cell, text in texts if sys.stdout else ():
        try:
            sys.stdout.write(text)
        finally:
            _writing.cell = None
