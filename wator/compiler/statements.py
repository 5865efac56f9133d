"""What a function's statements mean, and how its arguments reach it."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any

from wator.compiler import library
from wator.compiler.flow import JUMP, GuardFailed, Path
from wator.compiler.frames import Frame
from wator.compiler.operations import Consumer
from wator.compiler.sources import Definition, code_of_inner, signature_of
from wator.compiler.values import NONE, Known, Site, Value

ROUNDS_LEFT = "rounds left"  # of all loops together, so that an endless one is found out
JUMPS = (ast.Return, ast.Break, ast.Continue)
RESULT = "the result"


class FunctionFrame(Frame):
    _consume: Consumer  # of what a generator yields
    _loop: tuple[Site, Site] | None = None  # where break and continue jump to

    def call(self, function: FunctionType, node: Definition, given: Any, named: Any) -> Value:
        flow, code = self.flow, function.__code__
        try:
            bound = signature_of(function).bind(*given, **named)
        except TypeError:
            flow.hand_over()
        bound.apply_defaults()
        self.open((RESULT, *code.co_varnames, *code.co_cellvars))
        flow.state.update({self._key(k): flow.wrapped(v) for k, v in bound.arguments.items()})
        if code.co_flags & inspect.CO_GENERATOR:
            return flow.closure(GeneratorType, partial(self._run_body, node))
        return self._run_body(node)

    def _run_body(self, node: Definition, consume: Any = None) -> Value:
        self._consume, self.flow.state[self.site, RESULT] = consume, None
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        self.block([*body, ast.Return(None)])
        self.flow.land(self.site)
        result = self.flow.state[self.site, RESULT] or NONE
        self.close()
        return result

    def inner_function(self, node: Definition) -> Value:
        self.flow.require(not (getattr(node, "decorator_list", []) or any(node.args.kw_defaults)))
        defaults = tuple(map(self.visit, node.args.defaults))
        function = FunctionType(code_of_inner(node), {}, None, defaults)
        self.capture()
        return self.flow.closure(FunctionType, lambda *x: self.inner().call(function, node, *x))

    def block(self, body: list[Any]) -> None:
        for place, statement in enumerate(body[:-1]):
            if isinstance(statement, ast.If) and isinstance(statement.body[-1], JUMPS):
                # An early return is an if with the rest as its else, which needs no jump.
                whole = ast.If(statement.test, statement.body, statement.orelse + body[place + 1 :])
                body = [*body[:place], ast.copy_location(whole, statement)]
                break
        self.flow.in_turn([partial(self.visit, statement) for statement in body])

    def run(self, node: ast.stmt) -> None:
        flow, visit = self.flow, self.visit
        match node:
            case ast.Expr(ast.Yield(value)):
                self._consume(visit(value) if value else NONE)
            case ast.Expr(value):
                visit(value)
            case ast.Return(value):
                result = visit(value) if value else NONE
                flow.state.update({(self.site, RESULT): result, JUMP: self.site})
            case ast.If(test, body, orelse):
                flow.branch(self.test(test), partial(self.block, body), partial(self.block, orelse))
            case ast.Assign(targets, value):
                result = visit(value)
                for target in targets:
                    visit(target, result)
            case ast.AnnAssign(target, _, value) if value:
                visit(target, visit(value))
            case ast.AugAssign(target, sign, value):
                target = self._pinned(target)
                old, change = visit(target), visit(value)
                visit(target, flow.split(partial(self._changed, sign, change), old))
            case ast.For(target, items):
                each = partial(flow.each, visit(items))
                self._loop_over(node, lambda body: each(lambda item: (visit(target, item), body())))
            case ast.While(test):
                self._loop_over(node, partial(self._while, test))
            case ast.Break() | ast.Continue() if self._loop:
                flow.state[JUMP] = self._loop[isinstance(node, ast.Continue)]
            case ast.Delete([ast.Subscript(items, index)]):
                flow.special("__delitem__", visit(items), visit(index))
            case ast.FunctionDef(name):
                visit(ast.Name(name), self.inner_function(node))
            case ast.Raise():
                reason = "raises an error" if self.context.is_users else "cannot be compiled"
                raise GuardFailed(flow.position, reason)
            case ast.Assert(test) if __debug__:
                flow.branch(self.test(test), lambda: None, partial(visit, ast.Raise()))
            case ast.Try(body, _, orelse, []):  # an error hands over, so plain Python handles it
                self.block(body + orelse)
            case ast.Global() if not self.parent:
                pass
            case _ if not isinstance(node, ast.Pass | ast.Nonlocal | ast.AnnAssign | ast.Assert):
                flow.hand_over()

    def _pinned(self, target: Any) -> Any:
        """The target of a += with its parts worked out, since they must be only once."""
        parts = [part for _, part in ast.iter_fields(target)]
        done = [ast.Constant(self.visit(x)) if isinstance(x, ast.expr) else x for x in parts]
        return type(target)(*done)

    def _changed(self, sign: ast.operator, change: Value, old: Value) -> Value:
        if old.type is not list:
            return self.operate(sign, old, change)
        self.flow.call(library.extend if type(sign) is ast.Add else None, old, change)
        return old

    def _loop_over(self, node: ast.For | ast.While, repeat: Callable[[Any], None]) -> None:
        flow, outer = self.flow, self._loop
        targets = flow.site("break"), flow.site("continue")

        def body() -> None:
            self._loop = targets
            try:
                self.block(node.body)
            finally:
                self._loop = outer
            flow.land(targets[1])

        repeat(body)
        if node.orelse:
            flow.unless_jumping(partial(self.block, node.orelse))
        flow.land(targets[0])

    def _while(self, test: ast.expr, body: Path) -> None:
        flow = self.flow

        def counted() -> None:
            if self.context.is_checked and not self.context.is_trusted:
                left = flow.state[ROUNDS_LEFT] = flow.plus(flow.state[ROUNDS_LEFT], Known(-1))
                flow.check(flow.truth(left), "takes over a million rounds")
            body()

        flow.loop(partial(self.test, test), counted)
