"""Keeps standard output for the table alone."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial

from wator.files.table import printable

STDOUT = 1
STDERR = 2
PROGRESS_WIDTH = 40
LOG_SECONDS = 5
READER_IS_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


@contextmanager
def table_output(*, outlive_reader: bool = False) -> Iterator[Callable[[bytes], None]]:
    """A function that writes straight to standard output.

    Meanwhile all that others print, a student's fish in a worker too, goes to standard error.
    """
    original = os.dup(STDOUT)
    os.dup2(STDERR, STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield partial(_write, original, outlive_reader)
    finally:
        os.dup2(original, STDOUT)
        os.close(original)


@contextmanager
def progress_line(what: str) -> Iterator[Callable[[int, int], None]]:
    """A function that shows how much is done, on standard error. A log gets only a few lines."""
    is_terminal = sys.stderr.isatty()
    last_logged = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last_logged
        words = f"{what}: {done} of {total}"
        if is_terminal:
            print(f"\r{words:<{PROGRESS_WIDTH}}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - last_logged > LOG_SECONDS:
            last_logged = time.monotonic()
            print(words, file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if is_terminal:
            print("\r" + " " * PROGRESS_WIDTH, end="\r", file=sys.stderr, flush=True)


def tell(words: str) -> None:
    """On standard error. The words may be a student's."""
    print(printable(words), file=sys.stderr)


def _write(descriptor: int, outlive_reader: bool, data: bytes) -> None:
    try:
        with open(descriptor, "wb", closefd=False) as output:
            output.write(data)
    except OSError as error:
        if error.errno not in READER_IS_GONE:
            raise
        if not outlive_reader:
            raise BrokenPipeError from error
