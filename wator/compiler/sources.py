"""The text that a function was made from, kept as it was, however its file changes later."""

import ast
import builtins
import dis
import inspect
import linecache
import types
import warnings
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from threading import RLock
from types import CodeType, FunctionType
from typing import Any

from wator.compiler.assumptions import MISSING

Definition = ast.FunctionDef | ast.Lambda

# How Python calls a module's function depends on whether the import is in the same notebook cell.
CALLING_STEPS = ("PUSH_NULL", "EXTENDED_ARG")

LAZY_IMPORT = getattr(types, "LazyImportType", None)  # new in Python 3.15

signature_of = partial(inspect.signature, follow_wrapped=False)
parsing = RLock()  # on some releases of Python, `ast.parse` fails in two threads at once


def remember_source(scope: dict[str, Any], filename: str, text: str) -> None:
    scope.setdefault("__wator_sources__", {})[filename] = text


def note_source(scope: dict[str, Any], filename: str) -> None:
    """Remembers a file as it is now, unless its text was handed over already."""
    if not scope.get("__wator_loaded__") or filename not in scope["__wator_sources__"]:
        linecache.checkcache(filename)
        remember_source(scope, filename, "".join(linecache.getlines(filename, scope)))


def source_text(scope: dict[str, Any], filename: str) -> str:
    """The whole file or notebook cell. Empty for code typed at a bare prompt."""
    if filename not in scope.get("__wator_sources__", {}):
        note_source(scope, filename)
    return str(scope["__wator_sources__"][filename])


def definition_of(function: FunctionType, verify: bool = True) -> Definition | None:
    """A function's syntax tree, unless its text is lost or is no longer what runs."""
    code = function.__code__
    return _definition(code, source_text(function.__globals__, code.co_filename), verify)


def value_named(function: FunctionType, name: str) -> Any:
    """What a name that is not one of the function's own variables stands for."""
    if name in function.__code__.co_freevars and function.__closure__:
        try:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        except ValueError:
            return MISSING
    value = function.__globals__.get(name, vars(builtins).get(name, MISSING))
    if type(value) is LAZY_IMPORT:
        with suppress(ImportError):
            return eval(name, function.__globals__)  # which does the import
    return value


def mangled(function: FunctionType, name: str) -> str:
    """Inside a class, Python reads __energy as _Name__energy."""
    if not name.startswith("__") or name.endswith("__"):
        return name
    path = function.__code__.co_qualname.split(".")
    owners = [a for a, b in pairwise(path) if "<locals>" not in (a, b)]
    return f"_{owners[-1].lstrip('_')}{name}" if owners else name


@lru_cache(maxsize=256)
def code_of_inner(node: Definition) -> CodeType:
    """A lambda's or an inner function's code, for its names alone."""
    module = _codes(ast.unparse(node).replace("nonlocal ", "global "))[1, "<module>"]
    return [*filter(inspect.iscode, module.co_consts)][-1]


@lru_cache(maxsize=4096)
def _definition(code: CodeType, text: str, verify: bool) -> Definition | None:
    key = code.co_firstlineno, code.co_name
    try:
        found = _definitions(text)[key]
        is_current = not verify or _steps(_codes(text)[key]) == _steps(code)
    except (SyntaxError, KeyError):
        return None
    return found[0] if len(found) == 1 and is_current else None


def parsed(text: str) -> ast.Module:
    with parsing:
        return ast.parse(text)


@lru_cache(maxsize=64)
def tree_of(text: str) -> ast.Module:
    """It is shared, so it must not be changed."""
    with warnings.catch_warnings(action="ignore"):  # they were given when the file ran
        return parsed(text)


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[int, str], list[Definition]]:
    found = defaultdict[tuple[int, str], list[Definition]](list)
    for node in ast.walk(tree_of(text)):
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            found[first.lineno, node.name].append(node)
        elif isinstance(node, ast.Lambda):
            found[node.lineno, "<lambda>"].append(node)
    return found


@lru_cache(maxsize=16)
def _codes(text: str) -> dict[tuple[int, str], CodeType]:
    with warnings.catch_warnings(action="ignore"):
        codes = [compile(text, "", "exec", dont_inherit=True)]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    return {(code.co_firstlineno, code.co_name): code for code in codes}


def _steps(code: CodeType) -> list[object]:
    """What a piece of code does, without the details that depend on the rest of its file."""
    steps: list[object] = []
    for step in dis.get_instructions(code):
        if step.opname in CALLING_STEPS:
            continue
        given: object
        if step.opcode in dis.hasjrel:
            given = None  # how far a jump goes depends on the steps that are left out
        elif inspect.iscode(step.argval):
            given = _steps(step.argval)
        else:
            given = repr(step.argval)
        steps.append((step.opname.replace("METHOD", "ATTR"), given))
    return steps
