"""The rest of the rewriter: what each call becomes. `translate` is where translation starts."""

import ast
import inspect
import math
from typing import Any

from wator.model.direction import Direction
from wator.model.engine import primitives
from wator.model.engine.compiler import loops
from wator.model.engine.compiler.rewriter import MISSING, call_of, fish
from wator.model.engine.compiler.syntax import SyntaxRewriter
from wator.model.engine.compiler.translation import Translation, definition_of
from wator.model.engine.guards import checked_direction
from wator.model.errors import is_built_in

# Those that mean the same to Numba as to Python.
LIBRARY: tuple[Any, ...] = (
    *(abs, divmod, enumerate, float, int, len, max, min, round, zip),
    *(math.ceil, math.cos, math.floor, math.sin),
)
LIST_METHODS = ("append", "copy", "count", "index", "insert", "pop", "remove")


def translate(cls: type, entry: str) -> Translation:
    """The last of the translation's functions is the entry method."""
    translation = Translation(cls)
    method = getattr(cls, entry)
    CallRewriter(translation, method, {"self"}).translated()
    return translation


class CallRewriter(SyntaxRewriter):
    def translated(self) -> str:
        """The name of this function's translation, which is made once."""
        key, names = (self.function, frozenset(self.selves)), self.translation.names
        if key not in names:
            names[key], tree = None, definition_of(self.function)
            if tree.args.vararg or tree.args.kwarg or not (self.trusted or self._is_checked()):
                self.refuse(tree)
            parameters = [name for name in self._parameters() if name not in self.selves]
            names[key] = self.add_function(tree.name, parameters, tree.body)
        return names[key] or self.refuse(definition_of(self.function), "calls itself")

    def _is_checked(self) -> bool:
        """A method patched into a built-in class would run without the guards."""
        return bool(getattr(self.translation.cls, "_checked", False))

    def _parameters(self) -> list[str]:
        code = self.function.__code__
        return list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

    def call_method(self, function: Any, node: Any, *arguments: ast.expr) -> ast.expr:
        if not inspect.isfunction(function):
            self.refuse(node)
        callee = CallRewriter(self.translation, function, {function.__code__.co_varnames[0]})
        match [line for line in definition_of(function).body if not _is_docstring(line)]:
            case [ast.Return(ast.Attribute() as field)] if callee.trusted:
                value: ast.expr = callee.visit(field)  # one function less to build
                return ast.copy_location(value, node)
        return call_of(callee.translated(), fish(), *arguments)

    def call_function(self, function: Any, node: ast.Call, arguments: list[ast.expr]) -> ast.expr:
        """Every function gets the fish first, so parameters that are given the fish are dropped."""
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        try:
            bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
        except TypeError:
            self.refuse(node, "has the wrong arguments")
        given = bound.arguments
        selves = {name for name, value in given.items() if self.is_fish(value)}
        if is_built_in(function) and not self.trusted and not _is_vocabulary(function):
            self.refuse(node)
        call = call_of(CallRewriter(self.translation, function, selves).translated(), fish())
        defaults = {n: p.default for n, p in bound.signature.parameters.items() if n not in given}
        for name in [*(name for name in given if name not in keywords), *keywords, *defaults]:
            if name not in selves:
                value = (
                    self.visit(given[name])
                    if name in given
                    else self.constant(defaults[name], node)
                )
                call.keywords.append(ast.keyword(f"v_{name}", value))
        return call

    def call_inner(self, body: list[ast.stmt], node: ast.expr) -> ast.expr:
        """Puts a loop in a function of its own, so that it can stand in an expression."""
        own = loops.assigned_names(body)
        loop = next(statement for statement in body if isinstance(statement, ast.For))
        mentioned = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - own
        mentioned |= {part.id for part in ast.walk(loop.iter) if isinstance(part, ast.Name)}
        shared = sorted(mentioned & self.variables)
        inner = CallRewriter(self.translation, self.function, self.selves)
        variables = (ast.Name(f"v_{name}", ast.Load()) for name in shared)
        return call_of(inner.add_function("loop", shared, body), fish(), *variables)

    def visit_ListComp(self, node: ast.expr) -> ast.expr:
        return self.call_inner(loops.gathering("list", node), node)

    def _listed(self, node: Any) -> Any:
        """For where a generator is used up at once, so that a list of its items will do."""
        match node:
            case ast.GeneratorExp() | ast.Call(ast.Name("filter")):
                return loops.filled("list(ITEMS)", node, ITEMS=node)[0].value
        return node

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        value = (
            self._listed(node.value) if self.function.__name__ == "find_move_locs" else node.value
        )
        return ast.Return(value and self.visit(value))

    def visit_Call(self, node: ast.Call) -> Any:
        call = self._call(node)
        if self.trusted or not self.loop_variables:
            return call
        # In a loop, this keeps each list at one place on the stack, which the optimizer needs.
        return call_of("freeing_lists", fish(), call_of("lists_used", fish()), call)

    def _call(self, node: ast.Call) -> Any:
        target = self.looked_up(node.func)
        if target is MISSING or isinstance(target, property):
            return self._call_on_value(node)
        if getattr(target, "__module__", None) == primitives.__name__ and self.trusted:
            return self._call_primitive(target.__name__, node)
        if inspect.isfunction(target):
            return self.call_function(target, node, [*self._receiver(node), *node.args])
        if target is Direction and self.trusted:
            return call_of("as_direction", self.visit(node.args[0]))
        if target is Direction:
            return self.call_function(checked_direction, node, node.args)
        return self._call_library(target, node)

    def _receiver(self, node: ast.Call) -> list[ast.expr]:
        """The fish, if the call is of one of its methods."""
        match node.func:
            case ast.Attribute(owner, name) if self.is_fish(owner) or isinstance(owner, ast.Call):
                if not isinstance(inspect.getattr_static(self.translation.cls, name), staticmethod):
                    return [ast.Name(min(self.selves))]
        return []

    def _call_primitive(self, name: str, node: ast.Call) -> ast.expr:
        arguments = node.args[:1] if name == "require" else node.args
        return call_of(name, *(fish() if self.is_fish(a) else self.visit(a) for a in arguments))

    def _call_on_value(self, node: ast.Call) -> Any:
        """A method of a list or a Direction."""
        match node.func:
            case ast.Attribute(value, name) if not (self.is_fish(value) or node.keywords):
                if name in LIST_METHODS:
                    method = ast.Attribute(self.visit(value), name, ast.Load())
                    return ast.Call(method, [self.visit(part) for part in node.args], [])
                if name in ("left", "right", "reverse") and not node.args:
                    turn = CallRewriter(self.translation, getattr(Direction, name), set())
                    direction = call_of("only_direction", self.visit(value))
                    return call_of(turn.translated(), fish(), direction)
        return self.refuse(node)

    def _call_library(self, target: Any, node: ast.Call) -> ast.expr:
        match node.args, node.keywords:
            case [], [] if target is list:
                return call_of("listed", fish(), ast.Tuple([], ast.Load()))
            case [items], [] if target in (list, sum, any, all):
                return self.call_inner(loops.gathering(target.__name__, items), node)
            case [items], [ast.keyword("key", key)] if target in (min, max):
                return self.call_inner(
                    loops.best_of(target.__name__, self._listed(items), key), node
                )
            case [items], [] if target in (min, max):
                return call_of(target.__name__, self.visit(self._listed(items)))
            case [value], [] if target is bool:
                return self.tested(value)
            case arguments, [] if target is range:
                return call_of("range", *(call_of("whole", self.visit(a)) for a in arguments))
            case arguments, [] if target in LIBRARY and not (target is round and arguments[1:]):
                return call_of(target.__name__, *map(self.visit, arguments))
        return self.refuse(node)


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _is_vocabulary(function: Any) -> bool:
    """Of Wator's own functions, may a student's code call this one?"""
    is_public = not function.__name__.startswith("_")
    return function is checked_direction or (is_public and ".fish." in function.__module__)
