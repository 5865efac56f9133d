"""Finds the globals and class variables that a student's code names, and which may change."""

import inspect
import sys
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import PurePath
from typing import Any

from wator.model.errors import is_built_in, own_classes
from wator.model.layer import Layer
from wator.model.species.bytecode import functions_reached, mentions_by

STORES = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "DELETE_GLOBAL", "DELETE_ATTR")
UNCHANGING = (bool, int, float, complex, str, bytes, range, frozenset, type(None), Enum, Layer)
ABSENT = object()  # in place of the value of a name that has none


@cache
def data_named_by(species: type) -> dict[tuple[int, str], tuple[Any, bool]]:
    """The data that a student's code names in their own files, and whether it may change."""
    functions, found = functions_reached(species), {}
    mentions = [each for function in functions for each in mentions_by(function)]
    folders = {PurePath(function.__code__.co_filename).parent for function in functions}
    names = {each.name for each in mentions if isinstance(each.name, str)}
    stored = {
        m.name
        for m in mentions
        if m.operation in STORES and (m.owner is not None or m.operation != "STORE_ATTR")
    }
    modules = {function.__module__ for function in functions}
    named = [
        m.value
        for m in mentions
        if (_folder_of(m.value) in folders or _has_no_file(m.value, modules))
        and not _is_ours(m.value)
    ]
    owners = [*own_classes(species), *named, *(function.__globals__ for function in functions)]
    places = [(vars(o) if inspect.ismodule(o) else o, name) for o in owners for name in names]
    for owner, name in places:
        value = (owner if type(owner) is dict else vars(owner)).get(name, ABSENT)
        is_new_global = type(owner) is dict and any(
            m[:2] == ("STORE_GLOBAL", name) for m in mentions
        )
        if not name.startswith("__") and (
            is_new_global or (value is not ABSENT and _is_data(value))
        ):
            found[id(owner), name] = owner, name in stored or _is_mutable(value)
    for function in functions:
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):
                if _is_data(cell.cell_contents):
                    found[id(cell), name] = cell, name in stored or _is_mutable(cell.cell_contents)
        if _is_mutable(function.__defaults__):
            found[id(function), "__defaults__"] = function, True
    return found


def may_change_what_is_read(writer: type, reader: type) -> bool:
    return any(
        may_change and key in data_named_by(reader)
        for key, (_, may_change) in data_named_by(writer).items()
    )


def _is_ours(value: Any) -> bool:
    return isinstance(value, type) and (is_built_in(value) or issubclass(value, Enum))


def _has_no_file(value: object, modules: set[str]) -> bool:
    """Is it a student's class from a notebook, or one that was sent to this worker?"""
    return inspect.isclass(value) and (
        value.__module__ in modules or value.__module__ not in sys.modules
    )


def _folder_of(value: object) -> PurePath | None:
    """Where a module or a class comes from."""
    if inspect.isclass(value) and hasattr(value, "_defined_at"):
        return PurePath(value._defined_at[0]).parent
    module = inspect.getmodule(value) if inspect.isclass(value) else value
    file = vars(module).get("__file__") if inspect.ismodule(module) else None
    return PurePath(file).parent if file else None


def _is_data(value: object) -> bool:
    """An ocean that a fish's code looks at is no variable of that ocean."""
    is_code = callable(value) or inspect.ismodule(value) or hasattr(value, "__get__")
    return not is_code and not is_built_in(type(value))


def _is_mutable(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return _is_data(value) and not isinstance(value, UNCHANGING)
