"""`wator`: the game, and what must be true before anything is drawn."""

import io
import logging
import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from wator.activities.activity import Activity
from wator.cli.start import fish_files_named_in, missing_fish_files, start_from
from wator.errors import UserError
from wator.files.formats import ZIP
from wator.files.scenario import Settings


def execute(options: Namespace) -> None:
    refuse_typed_input()
    try:
        _start(options)
    except (UserError, OSError, MemoryError) as error:
        if _has_no_terminal():
            _show_message_box(str(error) or "There is not enough memory for that ocean.")
        raise


def _start(options: Namespace) -> None:
    scenarios_files = [path.resolve() for path in fish_files_named_in(options.file)]
    opens = options.file if options.file and _is_for_the_window(options) else None
    if opens:
        options.file = None
    with _logged_notices() as notices:
        start = start_from(options)
        ocean = start.build() if options.file else None  # a bad file is refused before the window
    if opens and start.settings != Settings():
        notices.append(f"{opens.name} opens as it is: the options apply only to the first ocean.")
    require_pygame_ce()
    from wator.controller import open_window

    open_window(
        start.settings,
        ocean,
        options.fish,
        centered=start.centered,
        notices=notices,
        opens=opens,
        scenarios_files=scenarios_files,
    )


def _is_for_the_window(options: Namespace) -> bool:
    """A contest's folder, a lesson, a zip or a file with code, which the window must ask about."""
    path: Path = options.file
    if not path.is_file():
        return path.is_dir()
    if path.suffix.lower() == ZIP:
        return True
    activity = Activity.read(path)
    return activity.is_lesson or bool(activity.goal or missing_fish_files(options))


def _has_no_terminal() -> bool:
    """Whether this is the app, started by a double click: nobody would read standard error."""
    if sys.stderr is None:
        return True
    if not getattr(sys, "frozen", False) or sys.stderr.isatty():
        return False
    mode = os.fstat(sys.stderr.fileno()).st_mode
    return not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode))


def _show_message_box(reason: str) -> None:
    require_pygame_ce()
    import pygame

    with suppress(pygame.error):  # there is no display either
        pygame.display.message_box("Wator cannot start", reason, message_type="error")


@contextmanager
def _logged_notices() -> Iterator[list[str]]:
    """The notices given meanwhile, for the window to repeat: an app may have no console."""
    logged: list[str] = []

    def note(record: logging.LogRecord) -> bool:
        logged.append(record.getMessage())
        return True

    logging.getLogger("wator").addFilter(note)
    try:
        yield logged
    finally:
        logging.getLogger("wator").removeFilter(note)


def require_pygame_ce() -> None:
    """pygame and pygame-ce install into one folder, so the wrong one can hide the right one."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError as error:
        fault = f"pygame-ce cannot be imported ({error})"
    else:
        if getattr(pygame, "IS_CE", False):
            return
        fault = "pygame is installed in place of pygame-ce"
    raise OSError(f"{fault}. Run: pip uninstall pygame pygame-ce, and then: pip install pygame-ce")


class _NoKeyboard(io.TextIOBase):
    """While the window is open, nobody is typing at the terminal."""

    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("in the window, a fish cannot wait for typing. Put the value in your code.")

    readline = read  # which is what input() calls


def refuse_typed_input() -> None:
    """For good: a fish's file may still be running in the background when the window closes."""
    sys.stdin = _NoKeyboard()
