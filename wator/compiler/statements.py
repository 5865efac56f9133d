"""What a function's statements mean, and how its arguments reach it."""

import ast
import operator
from functools import cache, partial
from types import FunctionType
from typing import Any

from wator.compiler import library, lists
from wator.compiler.arithmetic import OPERATORS
from wator.compiler.flow import JUMP, GuardFailed
from wator.compiler.frames import Frame
from wator.compiler.objects import SHARED
from wator.compiler.operations import Consumer
from wator.compiler.sources import Definition
from wator.compiler.values import NONE, Compound, Known, Site, Value, type_of

ROUNDS_LEFT = "rounds left"  # of all loops together, so that an endless one is found out
JUMPS = (ast.Return, ast.Break, ast.Continue)
RESULT = "the result"


@cache
def _scope_of(definition: Definition) -> tuple[tuple[str, ...], bool]:
    """The names of a function's own variables, and whether it is a generator."""
    names, others, yields = [RESULT], set(), False
    pending = [definition.args, *ast.iter_child_nodes(definition)]
    for node in pending:
        yields |= isinstance(node, ast.Yield | ast.YieldFrom)
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            others.update(node.names)
        elif not isinstance(node, ast.keyword):
            given = (getattr(node, part, None) for part in ("asname", "name", "rest", "arg"))
            names += [name.partition(".")[0] for name in given if name][:1]
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, Definition | ast.ClassDef):
            pending += ast.iter_child_nodes(node)
    return tuple(name for name in dict.fromkeys(names) if name not in others), yields


class FunctionFrame(Frame):
    """Each `run_X` method takes a statement of the class `ast.X`."""

    _consume: Consumer  # of what a generator yields
    _loop: tuple[Site, Site]  # where break and continue jump to

    def call(
        self,
        definition: Definition,
        defaults: dict[str, Value],
        arguments: Any,
        keywords: dict[str, Value],
    ) -> Value:
        names, is_generator = _scope_of(definition)
        self.open(names)
        for name, value in (
            defaults | self._bound(definition.args, defaults, arguments, keywords)
        ).items():
            self.flow.state[self.site, name] = value
        if not is_generator:
            return self._run(definition)

        def generate(consume: Consumer) -> None:
            self._consume = consume
            self._run(definition)

        return self.flow.generator(generate)

    def _bound(
        self,
        wanted: ast.arguments,
        defaults: dict[str, Value],
        arguments: Any,
        keywords: dict[str, Value],
    ) -> dict[str, Value]:
        by_place = [each.arg for each in (*wanted.posonlyargs, *wanted.args)]
        by_name = {each.arg for each in (*wanted.args, *wanted.kwonlyargs)}
        bound, extra = dict(zip(by_place, arguments, strict=False)), arguments[len(by_place) :]
        is_missing = {*by_place, *by_name} - {*bound, *keywords, *defaults}
        is_odd = keywords.keys() - (by_name - bound.keys()) or (extra and not wanted.vararg)
        if is_missing or is_odd or wanted.kwarg:
            self.flow.hand_over()
        return (
            bound
            | keywords
            | ({wanted.vararg.arg: Compound(tuple, extra)} if wanted.vararg else {})
        )

    def _run(self, definition: Definition) -> Value:
        flow, outer = self.flow, self.flow.calls
        flow.calls += (definition,)
        flow.state[self.site, RESULT] = None
        if isinstance(definition, ast.Lambda):
            result = self.visit(definition.body)
        else:
            self.block([*definition.body, ast.Return(None, lineno=definition.body[-1].lineno)])
            flow.land(self.site)
            result = flow.state[self.site, RESULT] or NONE
        flow.calls = outer
        self.close()
        return result

    def block(self, body: list[Any]) -> None:
        for place, statement in enumerate(body[:-1]):
            if isinstance(statement, ast.If) and isinstance(statement.body[-1], JUMPS):
                # An early return is an if with the rest as its else, which needs no jump.
                whole = ast.If(statement.test, statement.body, statement.orelse + body[place + 1 :])
                body = [*body[:place], ast.copy_location(whole, statement)]
                break
        self.flow.in_turn([partial(self.visit, statement, "run_") for statement in body])

    def eval_Lambda(self, node: Definition) -> Value:
        wanted = node.args
        names = [each.arg for each in (*wanted.posonlyargs, *wanted.args)]
        if any(wanted.kw_defaults):
            self.flow.hand_over()
        defaults = dict(zip(names[::-1], [*map(self.visit, wanted.defaults)][::-1], strict=False))
        self.capture()
        site = self.flow.site(FunctionType)
        self.flow.makers[site] = lambda *given: self.inner().call(node, defaults, *given)
        self.flow.state[site] = NONE
        return Known(site)

    def run_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            self.flow.hand_over()
        self.assign(ast.Name(node.name), self.eval_Lambda(node))

    def run_Pass(self, node: ast.stmt) -> None:
        pass

    run_Nonlocal = run_Pass

    def run_Global(self, node: ast.Global) -> None:
        if self.parent:
            self.flow.hand_over(SHARED)

    def run_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield):
            self._consume(self.visit(node.value.value) if node.value.value else NONE)
        else:
            self.visit(node.value)

    def run_Return(self, node: ast.Return) -> None:
        result = self.visit(node.value) if node.value else NONE
        self.flow.state.update({(self.site, RESULT): result, JUMP: Known(self.site)})

    def run_Raise(self, node: ast.stmt) -> None:
        reason = "raises an error" if self.is_users else "cannot be compiled"
        raise GuardFailed(self.flow.position, reason)

    def run_Assert(self, node: ast.Assert) -> None:
        if __debug__:
            self.flow.branch(self.test(node.test), lambda: None, partial(self.run_Raise, node))

    def run_Try(self, node: ast.Try) -> None:
        """Any error hands over, so it is plain Python that runs the handlers."""
        self.block(self.flow.hand_over() if node.finalbody else node.body + node.orelse)

    def run_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self.assign(target, value)

    def run_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value))

    def run_AugAssign(self, node: ast.AugAssign) -> None:
        flow, sign = self.flow, OPERATORS.get(type(node.op)) or self.flow.hand_over()
        read, write = self.place(node.target)

        def changed(old: Value) -> Any:
            if type_of(old) is not list:
                return flow.operate(sign, old, change)
            flow.call(library.extend, old, change if sign is operator.add else flow.hand_over())
            return old

        before, change = read(), self.visit(node.value)
        write(flow.split(before, changed))

    def run_Delete(self, node: ast.Delete) -> None:
        def delete(items: Value, index: Value) -> None:
            if type_of(items) is not list:
                self.flow.hand_over()
            if index == Known(-1):
                lists.drop_last(self.flow, items)
            else:
                self.flow.call(library.pop, items, index)

        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                self.flow.hand_over()
            self.flow.split_all((self.visit(target.value), self.visit(target.slice)), delete)

    def run_If(self, node: ast.If) -> None:
        paths = (partial(self.block, part) for part in (node.body, node.orelse))
        self.flow.branch(self.test(node.test), *paths)

    def run_Break(self, node: ast.stmt) -> None:
        self.flow.state[JUMP] = Known(self._loop[isinstance(node, ast.Continue)])

    run_Continue = run_Break

    def _loop_over(self, node: ast.For | ast.While, repeat: Any) -> None:
        flow = self.flow
        targets = flow.site("break"), flow.site("continue")

        def body() -> None:
            outer, self._loop = getattr(self, "_loop", targets), targets
            try:
                self.block(node.body)
            finally:
                self._loop = outer
            flow.land(targets[1])

        repeat(body)
        if node.orelse:
            flow.unless_jumping(partial(self.block, node.orelse))
        flow.land(targets[0])

    def run_For(self, node: ast.For) -> None:
        def with_item(body: Any, item: Value) -> None:
            self.assign(node.target, item)
            body()

        items = self.visit(node.iter)
        self._loop_over(node, lambda body: self.flow.each(items, partial(with_item, body)))

    def run_While(self, node: ast.While) -> None:
        flow = self.flow

        def counted(body: Any) -> None:
            if flow.may_overflow and not self.trusted:
                left = flow.state[ROUNDS_LEFT] = lists.plus(
                    flow, flow.state[ROUNDS_LEFT], Known(-1)
                )
                flow.check(flow.truth(left), "takes over a million rounds")
            body()

        test = partial(self.test, node.test)
        self._loop_over(node, lambda body: flow.loop(test, partial(counted, body)))
