"""What a student's class is refused for before it ever swims, each time with the way out."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from types import FunctionType
from typing import Any

from wator.errors import UserError
from wator.model.engine.bytecode import mentions_of
from wator.model.engine.compiler.translation import Refusal, definition_of
from wator.model.engine.fields import fields_of
from wator.model.engine.memory import memory_of
from wator.model.errors import (
    SUSPECTS,
    SpeciesError,
    built_in_parent,
    functions_of,
    is_built_in,
    mistake_in,
    notices,
    own_classes,
    own_members,
    place,
)
from wator.model.fish import Fish
from wator.model.limits import Life
from wator.model.species.catalog import default_life
from wator.model.species.colors import color_of
from wator.model.species.replay import check_repeatable

OFTEN_OVERRIDDEN = (*SUSPECTS, "color", *Life.model_fields)


def check_species(species: object) -> None:
    """Raises a ValueError unless `species` is a class of fish that can swim."""
    if not (isinstance(species, type) and issubclass(species, Fish)):
        raise UserError(f"expected a species, such as Tuna, not {species!r:.80}")
    if inspect.isabstract(species):
        _refuse_abstract(species)
    if not is_built_in(species):
        _check_students(species)


@cache
def _check_students(species: type[Fish]) -> None:
    parent = built_in_parent(species)
    for message in _clashes(species, parent):
        raise mistake_in(species, message)
    for owner in own_classes(species):
        for method in functions_of(owner):
            _check_method(species, parent, method)
    _refuse_memory_of_a_type(species)
    check_repeatable(species)
    color_of(species)
    try:
        default_life(species)
    except ValueError as error:
        raise mistake_in(species, str(error)) from None
    _point_out_misspellings(species, parent)


def _refuse_abstract(species: type[Fish]) -> None:
    if species is Fish:
        raise UserError("Fish is abstract: use a species, such as Tuna or BasicFish")
    missing = min(species.__abstractmethods__)
    way_out = "add it, or extend BasicFish" if missing == "ok_to_move" else "add it"
    raise mistake_in(species, f"{species.__name__} has no {missing} method: {way_out}")


def _clashes(species: type[Fish], parent: type) -> Iterator[str]:
    """Names in the student's classes that would break the fish that they extend."""
    for name, value in own_members(species):
        inherited = inspect.getattr_static(parent, name, None)
        is_private = name.startswith("_") and not name.startswith("__")
        spoils_method = inspect.isfunction(inherited) and (is_private or not callable(value))
        if name == "__doc__" and not isinstance(value, str | None):
            yield "a docstring must be text"
        elif name in Life.model_fields:
            if not hasattr(parent, name):
                yield f"{name} has no effect on a {parent.__name__}: pick another name"
        elif name in ("hunger", "age") and value == 0:
            continue  # every fish starts so already
        elif name in fields_of(parent) or isinstance(inherited, property) or spoils_method:
            yield f"every fish already has a {name}: pick another name"


def _check_method(species: type[Fish], parent: type, method: FunctionType) -> None:
    if complaint := _complaint_about(method, getattr(parent, method.__name__, None)):
        code = method.__code__
        if code.co_filename.startswith("<"):  # made by a decorator, such as @dataclass
            raise mistake_in(species, complaint)
        raise SpeciesError(f"{place(code.co_filename, code.co_firstlineno)}: {complaint}")


def _complaint_about(method: FunctionType, inherited: object) -> str | None:
    name = method.__name__
    if name == "__init__":
        return "a fish has no __init__: give starting values in the class body, such as `steps = 0`"
    if inspect.isfunction(inherited) and not name.startswith("__"):
        parameters = inspect.signature(inherited).parameters.values()
        needed = [each.name for each in parameters if each.default is each.empty]
        try:
            inspect.signature(method).bind(*needed)
        except TypeError:
            return f"every fish has a {name}({', '.join(needed)}): match that, or pick another name"
    if name in SUSPECTS and _gives_nothing(method):
        return f"{name} gives no answer: is a `return` missing?"
    return None


def _gives_nothing(method: FunctionType) -> bool:
    with suppress(Refusal):  # with no source, there is no telling
        endings = ast.Return | ast.Yield | ast.YieldFrom | ast.Raise | ast.While
        return not any(isinstance(node, endings) for node in ast.walk(definition_of(method)))
    return False


def _refuse_memory_of_a_type(species: type[Fish]) -> None:
    """A fish's type is the engine's own subclass, where each remembered name is a property."""
    steps = [each for each in mentions_of(species) if each.operation not in ("PRECALL", "COPY")]
    words = [each.name if isinstance(each.name, str) else each.operation for each in steps]
    for index, step in enumerate(steps):
        before = words[max(index - 3, 0) : index]
        is_on_type = before == ["type", "self", "CALL"] or before[-2:] == ["self", "__class__"]
        if is_on_type and "ATTR" in step.operation and step.name in memory_of(species).starts:
            ways = f"`self.{step.name}` for each fish's own, or `{species.__name__}.{step.name}`"
            raise SpeciesError(f"{place(step.filename, step.line)}: write {ways} to share one")


def _point_out_misspellings(species: Any, parent: type) -> None:
    used = {
        mention.name
        for mention in mentions_of(species)
        if mention.operation[:4] == "LOAD" and isinstance(mention.name, str)
    }
    for name, _ in own_members(species):
        if name not in used and not hasattr(parent, name):
            for meant in get_close_matches(name.lower(), OFTEN_OVERRIDDEN, n=1, cutoff=0.85):
                where = place(*species._defined_at)
                notices.warning("%s: nothing uses %s. Did you mean %s?", where, name, meant)
