"""What fish print, kept for the window's console. Only the newest lines are kept."""

import io
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wator.model.species.output import printing_cell
from wator.simulation.frame import Cell

MOST_LINES = 200
LONGEST_LINE = 300


class Line(NamedTuple):
    text: str
    times: int = 1  # a thousand fish that print the same make one line


class Lines:
    """One thread writes them while another reads."""

    def __init__(self) -> None:
        self._whole: deque[Line] = deque(maxlen=MOST_LINES)
        self._begun = ""
        self._lock = threading.Lock()

    def write(self, text: str) -> None:
        with self._lock:
            *ended, begun = (self._begun + text).split("\n")
            self._begun = begun[:LONGEST_LINE]
            for line in ended[-MOST_LINES:]:
                words = line[:LONGEST_LINE]
                times = 1
                if self._whole and self._whole[-1].text == words:
                    times += self._whole.pop().times
                self._whole.append(Line(words, times))

    def read(self) -> list[Line]:
        with self._lock:
            return [*self._whole, Line(self._begun)] if self._begun else [*self._whole]

    def clear(self) -> None:
        with self._lock:
            self._whole.clear()
            self._begun = ""


class _ThreadState(threading.local):
    is_muted = False
    followed: Cell | None = None


class Printout(io.TextIOBase):
    """Stands in for `sys.stdout`. No fish runs on the main thread, so its text goes on as usual.

    A terminal also gets what fish print, as a debugger needs. A pipe does not: it could fill up.
    """

    def __init__(self) -> None:
        self.others = Lines()
        self.followed = Lines()
        self._usual = sys.stdout or io.StringIO()  # an app with no terminal has none
        self._is_terminal = self._usual.isatty()
        self._thread = _ThreadState()

    def write(self, text: str) -> int:
        thread = self._thread
        if threading.current_thread() is threading.main_thread():
            self._usual.write(text)
        elif not thread.is_muted:
            is_followed = thread.followed is not None and printing_cell() == thread.followed
            (self.followed if is_followed else self.others).write(text)
            if self._is_terminal:
                self._usual.write(text)
        return len(text)

    def flush(self) -> None:
        if self._is_terminal:
            self._usual.flush()

    def clear(self) -> None:
        self.others.clear()
        self.followed.clear()

    def mute_this_thread(self) -> None:
        """A replay runs the same turns again, and should not print them again."""
        self._thread.is_muted = True

    @contextmanager
    def listening(self, followed: Cell | None) -> Iterator[None]:
        """Around new steps, on a muted thread. `followed` is where that fish begins its turn."""
        self._thread.is_muted = False
        self._thread.followed = followed
        try:
            yield
        finally:
            self.mute_this_thread()
