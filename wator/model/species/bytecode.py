"""What a species' code mentions. It reads bytecode, as a class typed at a prompt has no source."""

import dis
import inspect
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from wator.compiler.assumptions import MISSING
from wator.compiler.frames import value_named
from wator.model.errors import functions_of, is_built_in, own_classes

NAME_LOADS = ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME")
ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")


class Mention(NamedTuple):
    """One instruction, and the object that it names if that is known before the code runs."""

    operation: str
    name: Any
    value: object
    filename: str
    line: int | None
    owner: object = None  # whose attribute it is, if that is known too


def mentions_in(code: CodeType, look_up: Callable[[str], object]) -> Iterator[Mention]:
    value: object = None
    augmented: dict[str, object] = {}  # in `a.b += c`, the `a` comes long before the store
    before = ""
    for step in dis.get_instructions(code):
        owner = None
        if step.opname in NAME_LOADS:
            value = None if (value := look_up(step.argval)) is MISSING else value
        elif step.opname in ATTRIBUTE_LOADS:
            owner, is_namespace = value, inspect.ismodule(value) or inspect.isclass(value)
            value = getattr(owner, step.argval, None) if is_namespace else None
            augmented |= {step.argval: owner} if before == "COPY" else {}
        elif step.opname == "STORE_ATTR":
            owner, value = augmented.pop(step.argval, value) if before == "SWAP" else value, None
        elif step.opname != "COPY":
            value = None
        line, before = step.positions.lineno if step.positions else None, step.opname
        yield Mention(step.opname, step.argval, value, code.co_filename, line, owner)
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


def mentions_by(function: FunctionType) -> Iterator[Mention]:
    return mentions_in(function.__code__, partial(value_named, function))


def functions_reached(species: type) -> list[FunctionType]:
    """The methods that a student wrote for it, and the helpers that they reach."""
    return _reached(*(f for owner in own_classes(species) for f in functions_of(owner)))


@cache
def _reached(*methods: FunctionType) -> list[FunctionType]:
    functions = list(methods)
    for function in functions:  # the list grows as helpers turn up
        for mention in mentions_by(function):
            if mention.value is not None:
                functions += [helper for helper in _helpers_in(mention) if helper not in functions]
    return functions


def mentions_of(species: type) -> Iterator[Mention]:
    for function in functions_reached(species):
        yield from mentions_by(function)


def assigned_in(mentions: Iterator[Mention]) -> set[str]:
    """The attributes that are assigned on a fish, or on anything else that is not known."""
    return {each.name for each in mentions if each.operation == "STORE_ATTR" and each.owner is None}


def words_in(mentions: Iterator[Mention]) -> set[str]:
    """The attributes that are read or called."""
    return {each.name for each in mentions if each.operation in ATTRIBUTE_LOADS}
