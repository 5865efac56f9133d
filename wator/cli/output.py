"""Keeps standard output for the table alone."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial

from wator.files.table import csv_line

STDOUT = 1
STDERR = 2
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


def printable(text: str) -> str:
    """A student's text, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)


def printable_row(*cells: str) -> bytes:
    return csv_line(printable(cell).replace("\n", " ").strip() for cell in cells)


def _write(descriptor: int, outlive_reader: bool, data: bytes) -> None:
    try:
        with open(descriptor, "wb", closefd=False) as output:
            output.write(data)
    except OSError as error:
        if error.errno not in READER_IS_GONE:
            raise
        if not outlive_reader:
            raise BrokenPipeError from error
