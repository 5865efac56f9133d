"""Rewrites one function for Numba. `calls.py` holds the part that deals with calls.

- `self` becomes a record, passed to every function as `fish`; variables get the prefix `v_`.
- `self.f()`, `super().f()`, properties and helpers become calls of other translated functions.
- Any other name becomes the constant that it stands for now.
- Whatever is not known to mean the same as in plain Python is refused, with its line.
"""

import ast
import inspect
from copy import copy
from types import FunctionType
from typing import Any, NoReturn

from wator.model.engine.bytecode import value_named
from wator.model.engine.compiler import loops
from wator.model.engine.compiler.translation import Refusal, Translation
from wator.model.mistakes import is_built_in, place

FISH = "fish"
MISSING = object()
UNCHANGED = (
    *(ast.Pass, ast.Break, ast.Continue, ast.Tuple, ast.Compare, ast.UnaryOp),
    *(ast.expr_context, ast.operator, ast.unaryop, ast.cmpop),
)


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def fish() -> ast.expr:
    return ast.Name(FISH, ast.Load())


class Rewriter(ast.NodeTransformer):
    """Gives new trees, and leaves the ones that it is given as they were."""

    def __init__(self, translation: Translation, function: FunctionType, selves: set[str]) -> None:
        self.translation, self.function = translation, function
        self.selves = selves  # the names under which this function knows the fish
        self.trusted = is_built_in(function)
        self.variables: set[str] = set()
        self.loop_variables: set[str] = set()
        self.setters: list[ast.stmt] = []  # what must follow the assignment at hand

    def call_method(self, function: Any, node: ast.AST, *arguments: ast.expr) -> ast.expr:
        raise NotImplementedError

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
        return (
            self.translation.watch(look_up) if not self.trusted or self._is_own(node) else look_up()
        )

    def _is_own(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Attribute) and self.is_fish(node.value)

    def _finder(self, node: ast.expr) -> Any:
        cls, function = self.translation.cls, self.function
        match node:
            case ast.Name(name) if name not in self.variables and name not in self.selves:
                return lambda: value_named(function, name, MISSING)
            case ast.Attribute(owner, name) if self.is_fish(owner):
                if name in self.translation.fields and not isinstance(
                    getattr(cls, name, 0), property
                ):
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
        return self.refuse(node) if storing else self.constant(value, node)

    # Other expressions.

    def visit_List(self, node: ast.List) -> ast.expr:
        items = ast.Tuple([self.visit(item) for item in node.elts], node.ctx)
        return items if isinstance(node.ctx, ast.Store) else call_of("listed", fish(), items)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        match node.slice:
            case ast.Slice(ast.expr() as start, None, None) if self.trusted:
                return call_of("advanced", self.visit(node.value), self.visit(start))
            case ast.Slice(start, stop, None) if isinstance(node.ctx, ast.Load):
                ends = [start or ast.Constant(0), stop or ast.Constant(2**62)]
                return call_of("sliced", *map(self.visit, [node.value, *ends]))
        return ast.Subscript(self.visit(node.value), self.visit(node.slice), node.ctx)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """Python's whole numbers never overflow, so a student's products are checked."""
        left, right = self.visit(node.left), self.visit(node.right)
        if self.trusted or not isinstance(node.op, ast.Mult | ast.Pow | ast.LShift):
            return ast.BinOp(left, node.op, right)
        if isinstance(node.op, ast.Mult):
            return call_of("product", left, right)
        is_square = isinstance(node.op, ast.Pow) and ast.unparse(right) == "2"
        return call_of("square", left) if is_square else self.refuse(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        values = [self.visit(node.values[0])]
        for value in node.values[1:]:
            if not isinstance(values[-1], ast.Constant):
                values.append(self.visit(value))
            elif bool(values[-1].value) == isinstance(node.op, ast.And):
                values[-1] = self.visit(value)
        return ast.BoolOp(node.op, values) if values[1:] else values[0]

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = self.visit(node.test)
        if isinstance(test, ast.Constant):
            return self.visit(node.body if test.value else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    # Statements.

    def visit_If(self, node: ast.If) -> Any:
        test = self.visit(node.test)
        if isinstance(test, ast.Constant):
            return self.block(node.body if test.value else node.orelse) or ast.Pass()
        match node.body, node.orelse:
            case [ast.Expr(ast.Call(ast.Attribute(ast.Name() as items, "append"), [item]))], []:
                if isinstance(item, ast.Name) and (self.trusted or item.id in self.loop_variables):
                    # Whether a neighbor is empty cannot be predicted, so a branch here is costly.
                    append_if = ast.Attribute(self.visit(items), "append_if", ast.Load())
                    arguments = [self.visit(item), call_of("bool", test)]
                    return ast.Expr(ast.Call(append_if, arguments, []))
        return ast.If(test, self.block(node.body), self.block(node.orelse))

    def _loop_body(self, body: list[ast.stmt]) -> list[ast.stmt]:
        burn: list[ast.stmt] = [] if self.trusted else [ast.Expr(call_of("burn_fuel", fish()))]
        return burn + self.block(body)

    def visit_While(self, node: ast.While) -> ast.stmt:
        return ast.While(self.visit(node.test), self._loop_body(node.body), self.block(node.orelse))

    def visit_For(self, node: ast.For) -> ast.stmt:
        if any(isinstance(part, ast.Attribute) for part in ast.walk(node.target)):
            self.refuse(node)
        self.loop_variables |= loops.assigned_names([ast.Expr(node.target)])
        target, items = self.visit(node.target), self.visit(node.iter)
        return ast.For(target, items, self._loop_body(node.body), self.block(node.orelse))

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        assignment, setters, self.setters = self.with_new_parts(node), self.setters, []
        return [assignment, *setters]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return (
            self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else ast.Pass()
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        may_be_list = isinstance(node.op, ast.Add) and isinstance(node.target, ast.Name)
        if may_be_list or isinstance(node.target, ast.Subscript):
            return self.with_new_parts(node)
        current = copy(node.target)
        current.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return self.visit_Assign(ast.Assign([node.target], value))

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return ast.Pass()
            case ast.Call(ast.Attribute(ast.Name(name), "extend"), [more]) if (
                name in self.variables
            ):
                return self.block(loops.filled(f"{name} += list(MORE)", node, MORE=more))
        return self.with_new_parts(node)

    # A failure needs no message: the engine replays it as plain Python.

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.Raise(ast.Name("ValueError", ast.Load()))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.Expr(call_of("require", call_of("bool", self.visit(node.test))))
