"""Rewrites one function for Numba: names here, and the rest in `syntax.py` and `calls.py`.

- `self` becomes a record, passed to every function as `fish`; variables get the prefix `v_`.
- `self.f()`, `super().f()`, properties and helpers become calls of other translated functions.
- Any other name becomes the constant that it stands for now.
- Whatever is not known to mean the same as in plain Python is refused, with its line.
"""

import ast
import inspect
from abc import ABC, abstractmethod
from copy import copy
from types import FunctionType
from typing import Any, NoReturn

from wator.model.engine.bytecode import value_named
from wator.model.engine.compiler import loops
from wator.model.engine.compiler.translation import Refusal, Translation
from wator.model.errors import is_built_in, place

FISH = "fish"
MISSING = object()
SHARED = "is shared by all fish and breaks replay (each fish can remember for itself in `self`)"
UNCHANGED = (
    *(ast.Pass, ast.Break, ast.Continue, ast.Tuple),
    *(ast.expr_context, ast.operator, ast.unaryop, ast.cmpop),
)


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def fish() -> ast.expr:
    return ast.Name(FISH, ast.Load())


class Rewriter(ast.NodeTransformer, ABC):
    """Gives new trees, and leaves the ones that it is given as they were."""

    def __init__(self, translation: Translation, function: FunctionType, selves: set[str]) -> None:
        self.translation, self.function = translation, function
        self.selves = selves  # the names under which this function knows the fish
        self.trusted = is_built_in(function)
        self.variables: set[str] = set()
        self.loop_variables: set[str] = set()
        self.setters: list[ast.stmt] = []  # what must follow the assignment at hand

    @abstractmethod
    def call_method(self, function: Any, node: ast.AST, *arguments: ast.expr) -> ast.expr:
        """A call of a function that takes the fish first, such as a property's."""

    def add_function(self, name: str, parameters: list[str], body: list[ast.stmt]) -> str:
        own = sorted(loops.assigned_names(body) - {*parameters})
        self.variables = {*parameters, *own}
        # Numba would read an unassigned variable as zeros. None fails when it is used.
        start = [] if self.trusted else [loops.filled(f"v_{n} = None", body[0])[0] for n in own]
        parameters = [FISH, *(f"v_{name}" for name in parameters)]
        file = self.function.__code__.co_filename
        return self.translation.add(name, parameters, start + self.block(body), file)

    def refuse(self, node: Any, reason: str = "") -> NoReturn:
        text = ast.unparse(node).partition("\n")[0]
        where = place(self.function.__code__.co_filename, node.lineno)
        raise Refusal(f"{where}: `{text:.50}` {reason or 'cannot be compiled'}")

    def visit(self, node: Any) -> Any:
        result = super().visit(node)
        for new in result if isinstance(result, list) else [result]:
            if not hasattr(new, "lineno"):
                ast.copy_location(new, node)
        return result

    def generic_visit(self, node: Any) -> Any:
        return self.with_new_parts(node) if isinstance(node, UNCHANGED) else self.refuse(node)

    def with_new_parts(self, node: Any) -> Any:
        node = copy(node)
        for name, part in ast.iter_fields(node):
            if isinstance(part, list):
                setattr(node, name, list(part))
        return super().generic_visit(node)

    def block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return list(self.with_new_parts(ast.Module(body, [])).body)

    # Names.

    def is_fish(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.selves

    def looked_up(self, node: ast.expr) -> Any:
        """What a name stands for, if that is known before the turn. Otherwise MISSING."""
        look_up = self._finder(node)
        if look_up is None:
            return MISSING
        may_change = not self.trusted or self._is_own(node)
        return self.translation.watch(look_up) if may_change else look_up()

    def _is_own(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Attribute) and self.is_fish(node.value)

    def _finder(self, node: ast.expr) -> Any:
        cls, function = self.translation.cls, self.function
        match node:
            case ast.Name(name) if name not in self.variables and name not in self.selves:
                return lambda: value_named(function, name, MISSING)
            case ast.Attribute(owner, name) if self.is_fish(owner):
                is_property = isinstance(getattr(cls, name, None), property)
                if name in self.translation.fields and not is_property:
                    return None
                return lambda: getattr(cls, name, MISSING)
            case ast.Attribute(ast.Call(ast.Name("super"), arguments), name):
                after = self.looked_up(arguments[0] if arguments else ast.Name("__class__"))
                return lambda: getattr(super(after, cls), name, MISSING)
            case ast.Attribute(owner, name) if find_owner := self._finder(owner):
                if inspect.isclass(find_owner()) or inspect.ismodule(find_owner()):
                    return lambda: getattr(find_owner(), name, MISSING)
        return None

    def constant(self, value: Any, node: ast.expr) -> ast.expr:
        if self.trusted and isinstance(value, bytes):
            return self.translation.table(ast.unparse(node), value)
        if self.trusted and type(value) is int and value >= 2**63:
            value -= 2**64  # the same bits, as a signed number
        return self.translation.constant(value) or self.refuse(node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.constant(node.value, node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.variables and node.id not in self.selves:
            return ast.Name(f"v_{node.id}", node.ctx)
        return self.constant(self.looked_up(node), node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        value, storing = self.looked_up(node), isinstance(node.ctx, ast.Store)
        if isinstance(value, property) and storing:
            holder = f"held_{len(self.setters)}"
            setting = self.call_method(value.fset, node, ast.Name(holder, ast.Load()))
            self.setters.append(ast.Expr(setting))
            return ast.Name(holder, ast.Store())
        if isinstance(value, property):
            return self.call_method(value.fget, node)
        if self._is_own(node) and node.attr in self.translation.fields:
            if self.trusted or not (storing or node.attr.startswith("_")):
                return ast.Attribute(fish(), node.attr, node.ctx)
            self.refuse(node)
        if storing:
            self.refuse(node, "" if self._is_own(node) else SHARED)
        if inspect.isfunction(value):
            self.refuse(node, "is a method (are its parentheses missing?)")
        return self.constant(value, node)
