"""The clipboard, which other programs share, so that any use of it may fail."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

notices = logging.getLogger("wator")


@contextmanager
def copying() -> Iterator[None]:
    """Ends the block at a copy that fails, so that a cut then deletes nothing."""
    try:
        yield
    except pygame.error:
        notices.warning("Nothing was copied: another program may have the clipboard. Try again.")
    except ValueError:
        notices.warning("Nothing was copied: the clipboard cannot hold one of these characters.")


def pasted_text() -> str:
    """Empty if there is none to be had."""
    try:
        return pygame.scrap.get_text()
    except pygame.error:
        notices.warning("Nothing was pasted: another program may have the clipboard. Try again.")
    except UnicodeDecodeError:
        notices.warning("Nothing was pasted: the clipboard does not hold UTF-8 text.")
    return ""
