"""How a student hears of a mistake in a species: their own file, the line, and the cause."""

from difflib import get_close_matches
from traceback import walk_tb
from typing import Any

from wator.engine.watchdog import Endless
from wator.errors import SpeciesError, UserError, place
from wator.model.fish.location import not_a_location
from wator.model.species.user_code import functions_of, own_classes

# Where a bad location most likely came from, when the error shows up later, in built-in code.
SUSPECTS = ("next_location", "find_move_locs", "ok_to_move")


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


def failure_of(fish: Any, error: BaseException) -> SpeciesError:
    """For an error in the turn that a runner was taking."""
    if isinstance(error, AttributeError) and error.name == "_code":
        error = not_a_location(error.obj).with_traceback(error.__traceback__)
    failure = mistake_from(error, type(fish).__bases__[0])
    failure.cell = divmod(getattr(fish, "_home", 0), fish._stride)
    if there := vars(fish).pop("_wanted", None):
        row, col = divmod(fish._cell_at(there), fish._stride)
        failure.wanted = (row, col) if row < fish._rows and col < fish._cols else None
    return failure
