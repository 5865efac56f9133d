"""What a species' code mentions. It reads bytecode, as a class typed at a prompt has no source."""

import builtins
import dis
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import NamedTuple

from wator.model.errors import functions_of, is_built_in, own_classes


class Mention(NamedTuple):
    """One instruction, and the object that it names if that is known before the code runs."""

    operation: str
    name: str
    value: object
    filename: str
    line: int | None


def value_named(function: FunctionType, name: str, default: object = None) -> object:
    """What a name that is not one of the function's own variables stands for."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        return cells[name].cell_contents
    except (KeyError, ValueError):
        return function.__globals__.get(name, vars(builtins).get(name, default))


def mentions_in(code: CodeType, look_up: Callable[[str], object]) -> Iterator[Mention]:
    value: object = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME"):
            value = look_up(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and inspect.ismodule(value):
            value = getattr(value, step.argval, None)
        else:
            value = None
        line = step.positions.lineno if step.positions else None
        yield Mention(step.opname, step.argval, value, code.co_filename, line)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from mentions_in(inner, look_up)


def _helpers_in(mention: Mention) -> list[FunctionType]:
    """Only those in the same folder: a library may use `time` for reasons of its own."""
    value, folder = mention.value, PurePath(mention.filename).parent
    owner = value if isinstance(value, type) else type(value)
    found = [value] if inspect.isfunction(value) else []
    found += [] if hasattr(owner, "take_turn") else functions_of(owner)
    near = [f for f in found if PurePath(f.__code__.co_filename).parent == folder]
    return [function for function in near if not is_built_in(function)]


def _mentions_by(function: FunctionType) -> Iterator[Mention]:
    return mentions_in(function.__code__, partial(value_named, function))


def functions_reached(species: type) -> list[FunctionType]:
    """Its own methods, and the helpers that they reach."""
    functions = [f for owner in own_classes(species) or [species] for f in functions_of(owner)]
    for function in functions:  # the list grows as helpers turn up
        for mention in _mentions_by(function):
            if mention.value is not None:
                functions += [helper for helper in _helpers_in(mention) if helper not in functions]
    return functions


def mentions_of(species: type) -> Iterator[Mention]:
    for function in functions_reached(species):
        yield from _mentions_by(function)


def assigned_attributes(species: type) -> set[str]:
    return {mention.name for mention in mentions_of(species) if mention.operation == "STORE_ATTR"}
