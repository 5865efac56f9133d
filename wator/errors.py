"""The errors and notices that are meant for the user. Any other exception is a fault in Wator."""

import logging
import sys
from importlib.util import find_spec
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


def require_extra(module: str, purpose: str) -> None:
    """Matplotlib and Dask are optional. If one is missing, this says how to install it."""
    if find_spec(module) is not None:
        return
    lacks = "the app leaves out" if getattr(sys, "frozen", False) else "is not installed"
    command = 'pip install ".[experiments]"'
    raise UserError(f"{purpose} needs {module}, which {lacks}. In Wator's source, run: {command}")
