"""How a student hears of a mistake in a species: their own file, the line, and the cause."""

import inspect
import logging
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePath
from traceback import walk_tb
from types import FunctionType
from typing import Any

from wator.engine.watchdog import Endless
from wator.errors import UserError

notices = logging.getLogger("wator")

# Where a bad location most likely came from, when the error shows up later, in built-in code.
SUSPECTS = ("next_location", "find_move_locs", "ok_to_move")


class SpeciesError(UserError):
    """A species cannot be loaded, or has failed in its turn."""

    cell: tuple[int, int] | None = None  # where the turn of the fish that failed began
    wanted: tuple[int, int] | None = None  # the taken cell that it tried to move into


def is_built_in(thing: type | FunctionType) -> bool:
    """Is this class or function Wator's own?"""
    return (thing.__module__ or "").startswith(("wator.model.", "wator.engine."))


def place(filename: str, line: int | None) -> str:
    return f"{PurePath(filename).name}, line {line}"


def own_classes(species: type) -> list[type]:
    """The classes of a species that a student wrote, mixins included."""
    return [
        c for c in species.__mro__ if not is_built_in(c) and c.__module__ not in ("abc", "builtins")
    ]


def own_members(species: type) -> list[tuple[str, Any]]:
    """Each name and value in the bodies of those classes."""
    return [member for owner in own_classes(species) for member in vars(owner).items()]


def built_in_parent(species: type) -> type:
    """The nearest of Wator's own classes, which may be the species itself."""
    return next(c for c in species.__mro__ if is_built_in(c))


def functions_of(owner: type) -> Iterator[FunctionType]:
    """The functions in a class's own body, with those inside properties and static methods."""
    for member in vars(owner).values():
        parts = (member.fget, member.fset) if isinstance(member, property) else (member,)
        for part in parts:
            function = getattr(part, "__func__", part)
            if inspect.isfunction(function):
                yield function


def cause_of(error: BaseException) -> str:
    """The message, with the kind of error unless it is one that Wator words in full."""
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        names = [name for name in dir(error.obj) if name[0] != "_" and name != error.name]
        for meant in get_close_matches(error.name, names, n=1, cutoff=0.5):
            return f"AttributeError: {error}. Did you mean {meant}?"
    return (
        str(error)
        if type(error) in (ValueError, UserError, Endless)
        else f"{type(error).__name__}: {error}"
    )


def mistake_in(species: type, message: str) -> SpeciesError:
    """An error that points at the class statement."""
    return SpeciesError(f"{place(*species._defined_at)}: {message}")  # type: ignore[attr-defined]


def mistake_from(error: BaseException, species: type) -> SpeciesError:
    """An error from a fish's turn, pointing at the last line of the student's that it went by."""
    message = f"{species.__name__}: {cause_of(error)}"
    own = [function for owner in own_classes(species) for function in functions_of(owner)]
    files = {function.__code__.co_filename for function in own}
    frames = [(frame.f_code, line) for frame, line in walk_tb(error.__traceback__)][::-1]
    for code, line in frames:
        if code.co_filename in files:
            return SpeciesError(f"{place(code.co_filename, line)}: {message}")
    for name in [*(name for code, _ in frames for name in code.co_names), *SUSPECTS]:
        for code in (function.__code__ for function in own if function.__name__ == name):
            return SpeciesError(f"{place(code.co_filename, code.co_firstlineno)}: {message}")
    return mistake_in(species, message)
