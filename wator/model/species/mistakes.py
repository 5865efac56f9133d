"""How a student hears of a mistake in a species: their own file, the line, and the cause."""

import ast
import re
from traceback import walk_tb
from types import FunctionType
from typing import Any

from wator.compiler.sources import definition_of
from wator.engine.watchdog import Endless
from wator.errors import SpeciesError, UserError, place
from wator.model.fish.location import not_a_location
from wator.model.species.advice import advice_on, advice_on_syntax
from wator.model.species.facts import uses_in_file
from wator.model.species.user_code import functions_of, own_classes

# Where a bad location most likely came from, when the error shows up later, in built-in code.
SUSPECTS = ("next_location", "find_move_locs", "ok_to_move")


def cause_of(error: BaseException) -> str:
    """One that Wator words in full; or else its kind, Python's words, and what to write."""
    if type(error) in (ValueError, UserError, Endless):
        return str(error)
    if isinstance(error, SyntaxError):
        words = error.msg
        advice = advice_on_syntax(error)
    else:
        words = str(error)
        advice = advice_on(error)
    if advice:
        words = f"{_without_asides(words)}. {advice}"
    return f"{type(error).__name__}: {words}"


def _without_asides(words: str) -> str:
    """Python's own guess, a module's path, and a count of arguments that includes `self`."""
    words = re.sub(r"^[\w.]*?(\w+)\(\) takes .* given", r"\1 was given too many arguments", words)
    words = re.sub(r"^\w+\.(\w+\(\))", r"\1", words)
    return re.sub(r"\. (Maybe|Perhaps|Did) you .*|(?<='wator') \(.*", "", words)


def place_of(species: Any, member: str = "") -> str:
    """The line of its class body that gives a name its value, or else the class statement."""
    filename, line = species._defined_at
    for use in uses_in_file(species) if member else ():
        owner = next((node for node in use.around if isinstance(node, ast.ClassDef)), None)
        if use.name == member and use.is_a_member and owner and owner.name == species.__name__:
            line = use.node.lineno
    return place(filename, line)


def mistake_in(species: type, message: str, member: str = "") -> SpeciesError:
    return SpeciesError(f"{place_of(species, member)}: {message}")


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
        for function in (function for function in own if function.__name__ == name):
            return SpeciesError(f"{_place_of_answer(function)}: {message}")
    return mistake_in(species, message)


def _place_of_answer(function: FunctionType) -> str:
    """Its `return`, if that is the only way out of it. Or else its `def`."""
    definition = definition_of(function)
    line = function.__code__.co_firstlineno
    if isinstance(definition, ast.FunctionDef):
        returns = [node for node in ast.walk(definition) if isinstance(node, ast.Return)]
        if returns == definition.body[-1:]:
            line = returns[0].lineno
    return place(function.__code__.co_filename, line)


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
