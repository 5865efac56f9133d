"""The errors and notices that are meant for the user. Any other exception is a fault in Wator."""

import logging
from pathlib import PurePath

notices = logging.getLogger("wator")


class UserError(ValueError):
    """Bad input. Its message is a whole explanation, fit to be shown as it is."""


class SpeciesError(UserError):
    """A species cannot be loaded, or has failed in its turn."""

    cell: tuple[int, int] | None = None  # where the turn of the fish that failed began
    wanted: tuple[int, int] | None = None  # the taken cell that it tried to move into


def place(filename: str, line: int | None) -> str:
    return f"{PurePath(filename).name}, line {line}"
