"""While the window is open, nobody is typing at the terminal."""

import io
import sys
from typing import NoReturn


class _NoKeyboard(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("in the window, a fish cannot wait for typing. Put the value in your code.")

    readline = read  # which is what input() calls


def refuse_typed_input() -> None:
    """For good: a fish's file may still be running in the background when the window closes."""
    sys.stdin = _NoKeyboard()
