"""One class as free functions that Numba can take: all that its entry method reaches."""

import ast
from collections.abc import Callable
from copy import deepcopy
from enum import EnumType
from functools import lru_cache
from types import FunctionType
from typing import Any

from wator.model.direction import Direction
from wator.model.engine.fields import fields_of
from wator.model.engine.primitives import key_of
from wator.model.errors import place
from wator.model.sources import source_text


class Refusal(Exception):
    """Why a class cannot be compiled. It will run as plain Python."""


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[int, str], ast.FunctionDef]:
    found, pending = {}, list[ast.AST](ast.parse(text).body)
    for node in pending:  # statements only: walking every expression would slow each launch
        for part in ("body", "orelse", "handlers", "finalbody"):
            pending += getattr(node, part, ())
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            found[first.lineno, node.name] = node
    return found


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """A function's syntax tree. It is shared, so it must not be changed."""
    code = function.__code__
    try:
        text = source_text(function.__globals__, code.co_filename)
        return _definitions(text)[code.co_firstlineno, code.co_name]
    except (KeyError, SyntaxError):
        where = place(code.co_filename, code.co_firstlineno)
        raise Refusal(f"{where}: there is no `def` in a file to compile") from None


class Translation:
    """The functions so far, and the constants that were written into them."""

    def __init__(self, cls: type) -> None:
        self.cls, self.fields = cls, fields_of(cls)
        self.functions: list[tuple[str, ast.FunctionDef]] = []  # each with its file's name
        self.names: dict[object, str | None] = {}  # None while a function is being translated
        self.tables: dict[str, bytes] = {}
        self._watched: list[tuple[Callable[[], Any], Any]] = []

    def add(self, name: str, parameters: list[str], body: list[ast.stmt], file: str) -> str:
        """Adds a function, and returns its name, which is made unique."""
        name = f"f{len(self.functions)}_{name}"
        tree: Any = ast.parse(f"def {name}({', '.join(parameters)}): pass").body[0]
        tree.body = body
        self.functions.append((file, tree))
        return name

    def watch(self, look_up: Callable[[], Any]) -> Any:
        """The value that `look_up` gives. The translation is stale once it gives another."""
        value = look_up()
        self._watched.append((look_up, deepcopy(value) if type(value) is list else value))
        return value

    def is_current(self) -> bool:
        now = ((look_up(), old) for look_up, old in self._watched)
        return all(
            new is old or (type(new) in (list, int, float) and new == old) for new, old in now
        )

    def constant(self, value: Any) -> ast.expr | None:
        """A value as an expression, if compiled code can hold it."""
        if value is None or type(value) in (bool, float):
            return ast.Constant(value)
        if isinstance(value, Direction):
            return ast.Call(ast.Name("as_direction", ast.Load()), [ast.Constant(int(value))], [])
        if isinstance(value, int) and -(2**63) <= value < 2**63:
            return ast.Constant(int(value))
        if isinstance(value, tuple | list | EnumType):
            items: list[Any] = [self.constant(item) for item in value]
            return ast.Tuple(items, ast.Load()) if items and all(items) else None
        if isinstance(value, type) and hasattr(value, "take_turn"):
            return ast.Constant(key_of(value))
        return None

    def table(self, name: str, value: bytes) -> ast.expr:
        self.tables[name] = value
        return ast.Name(name, ast.Load())
