"""`wator`: the game."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from wator.cli.graphics import require_pygame_ce
from wator.cli.start import start_from


def execute(options: Namespace) -> None:
    with _logged_notices() as notices:
        start = start_from(options)
        ocean = start.build() if options.file else None  # a bad file is refused before the window
    require_pygame_ce()
    from wator.controller import play

    play(start.settings, ocean, options.fish, centered=start.centered, notices=notices)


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
