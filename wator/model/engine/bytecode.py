"""What a species' code mentions. It reads bytecode, as a class typed at a prompt has no source."""

import builtins
import dis
import inspect
from collections.abc import Iterator
from pathlib import PurePath
from types import CodeType, FunctionType

from wator.model.mistakes import functions_of, own_classes


def value_named(function: FunctionType, name: str, default: object = None) -> object:
    """What a name that is not one of the function's own variables stands for."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        return cells[name].cell_contents
    except (KeyError, ValueError):
        return function.__globals__.get(name, vars(builtins).get(name, default))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _instructions(inner)


def instructions_of(species: type) -> Iterator[tuple[FunctionType, dis.Instruction]]:
    """Those of its own methods, and of the helper functions that they reach in the same folder."""
    functions = [f for owner in own_classes(species) or [species] for f in functions_of(owner)]
    for function in functions:  # the list grows as helpers turn up
        for step in _instructions(function.__code__):
            yield function, step
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                helper = value_named(function, step.argval)
                if (
                    inspect.isfunction(helper)
                    and helper not in functions
                    and _are_near(function, helper)
                ):
                    functions.append(helper)


def _are_near(one: FunctionType, other: FunctionType) -> bool:
    """Are they the same author's? A library may use `time` for reasons of its own."""
    return PurePath(one.__code__.co_filename).parent == PurePath(other.__code__.co_filename).parent


def assigned_attributes(species: type) -> set[str]:
    return {step.argval for _, step in instructions_of(species) if step.opname == "STORE_ATTR"}
