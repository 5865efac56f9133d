"""Tells a user's code from a library's, and finds its classes, functions, globals and imports."""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from wator.model.fish.registry import is_built_in

Scope = dict[str, Any]  # the globals of a file or a notebook

LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
PYTHONS_FOLDER = PurePath(inspect.__file__).parent
WATORS_FOLDER = PurePath(__file__).parents[2]
COMPILED_ENDINGS = (".so", ".pyd", ".pyc")

_packages_with_species: set[str] = set()  # a teacher may install one like any library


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


def note_package_of(species: type) -> None:
    if not is_built_in(species):
        _packages_with_species.add(species.__module__.partition(".")[0])


def is_users(code: type | FunctionType | ModuleType) -> bool:
    """Is it neither Python's, nor Wator's, nor an installed library's?"""
    if isinstance(code, FunctionType):
        scope = code.__globals__
    elif isinstance(code, ModuleType):
        scope = vars(code)
    elif "_scope" in vars(code):
        scope = vars(code)["_scope"]
    else:
        module = sys.modules.get(code.__module__)
        scope = vars(module) if module else {"__name__": code.__module__}
    return is_users_scope(scope)


def is_users_scope(scope: Scope) -> bool:
    package = str(scope.get("__name__")).partition(".")[0]
    if "__wator_loaded__" in scope or package in _packages_with_species:
        return True
    file = scope.get("__file__")
    if isinstance(file, str):  # which says more than a name: a user may write a statistics.py
        return not is_library_file(file)
    return package != "wator" and package not in sys.stdlib_module_names


@cache
def is_library_file(file: str) -> bool:
    """Is it Python's, Wator's, or installed?"""
    path = PurePath(file)
    if path.suffix in COMPILED_ENDINGS or not LIBRARY_FOLDERS.isdisjoint(path.parts):
        return True
    is_in_the_app = getattr(sys, "frozen", False) and path.is_relative_to(sys.prefix)
    return is_in_the_app or any(map(path.is_relative_to, (PYTHONS_FOLDER, WATORS_FOLDER)))


def instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of its lambdas, comprehensions and inner functions too."""
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from instructions_in(inner)


def is_about_a_global(step: dis.Instruction) -> bool:
    return "GLOBAL" in step.opname or step.opname == "LOAD_NAME"


@cache
def globals_named_in(code: CodeType) -> tuple[str, ...]:
    names = (step.argval for step in instructions_in(code) if is_about_a_global(step))
    return tuple(dict.fromkeys(names))


def modules_imported_by(function: FunctionType) -> Iterator[ModuleType]:
    """Does the imports that are inside a function, and gives what each one finds."""
    import_module = cast(Any, function).__builtins__["__import__"]
    for module, names, level in _imports_in(function.__code__):
        with suppress(Exception):  # the function will meet that itself, if it gets so far
            yield import_module(module, function.__globals__, None, names, level)


@cache
def _imports_in(code: CodeType) -> list[tuple[str, Any, int]]:
    """For each: its module, the names that it takes, and how many dots come before the module."""
    steps = [step for step in instructions_in(code) if step.opname != "EXTENDED_ARG"]
    return [
        (step.argval, names.argval, level.argval)
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False)
        if step.opname == "IMPORT_NAME"
    ]
