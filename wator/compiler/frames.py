"""One call of a function: its variables, and what its expressions mean."""

import ast
from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any, Self

from wator.compiler import dicts, printing
from wator.compiler.flow import Context
from wator.compiler.lists import SHARED
from wator.compiler.objects import Objects
from wator.compiler.operations import Consumer
from wator.compiler.sources import mangled, value_named
from wator.compiler.values import FALSE, NONE, UNSET, Compound, Known, Value, separate

# The operators whose name in `operator` is not that of their node, in lower case.
SIGNS = {"Mult": "mul", "Div": "truediv", "BitAnd": "and_", "BitOr": "or_", "BitXor": "xor"}
SIGNS |= {"NotEq": "ne", "LtE": "le", "GtE": "ge", "MatMult": ""}
UNARY = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__"}


class Frame:
    """A node that matches no case hands over."""

    run: Callable[[ast.stmt], None]
    inner_function: Callable[[Any], Value]

    def __init__(self, flow: Objects, function: FunctionType, context: Context) -> None:
        self.flow, self.context = flow, context
        self.function = function  # for a lambda, the function that it is in
        self.parent: Frame | None = None
        self.names: set[str] = set()
        self.is_captured = False  # by a lambda or a generator, which may outlive the call
        self.site = flow.site(function)

    def inner(self) -> Self:
        frame = type(self)(self.flow, self.function, self.context)
        frame.parent = self
        return frame

    def open(self, names: Iterable[str]) -> None:
        for name in map(self.mangled, names):
            self.names.add(name)
            self.flow.state[self.site, name] = UNSET

    def close(self) -> None:
        for name in () if self.is_captured else self.names:
            self.flow.state.pop((self.site, name), None)

    def capture(self) -> None:
        self.is_captured = True
        if self.parent:
            self.parent.capture()

    def _key(self, name: str) -> Any:
        name = self.mangled(name)
        return (self.site, name) if name in self.names else self.parent and self.parent._key(name)

    def mangled(self, name: str) -> str:
        return mangled(self.function, name)

    def visit(self, node: Any, assigned: Value | None = None) -> Value:
        """Runs a statement, works out an expression, or assigns to one."""
        flow, outer = self.flow, (self.flow.context, self.flow.position)
        flow.context = self.context
        is_variable_set = assigned is not None and type(node) is ast.Name  # its statement says more
        if self.context.is_users and hasattr(node, "lineno") and not is_variable_set:
            flow.position = self.function.__code__.co_filename, node
        try:
            if assigned is not None:
                return self._assign(node, assigned)
            if isinstance(node, ast.stmt):
                return self.run(node)
            value = self._evaluate(node)
            flow.spend(flow.guesses.budget.work_for(value, flow.position))
            return value
        finally:
            flow.context, flow.position = outer

    def test(self, node: ast.expr) -> Value:
        return self.flow.truth(self.visit(node))

    def operate(self, sign: ast.AST, a: Value, b: Value) -> Value:
        name = type(sign).__name__
        return self.flow.operate(a, b, sign=SIGNS.get(name, name.lower()) or self.flow.hand_over())

    def _assign(self, target: ast.expr, value: Value) -> None:
        flow, visit = self.flow, self.visit
        match target:
            case ast.Name(name):
                key = self._key(name) or flow.hand_over(SHARED)
                flow.state[key] = value
                flow.assigned_at[key] = flow.position
            case ast.Attribute(owner, name):
                flow.split(partial(flow.set_attribute, self.mangled(name), value), visit(owner))
            case ast.Subscript(items, index):
                flow.special("__setitem__", visit(items), visit(index), value)
            case ast.Tuple(targets) | ast.List(targets):
                items = flow.split(partial(flow.unpacked, len(targets)), value)
                for each, item in zip(targets, items.parts, strict=True):
                    visit(each, item)
            case _:
                flow.hand_over()

    def _evaluate(self, node: ast.expr) -> Value:
        flow, visit = self.flow, self.visit
        match node:
            case ast.Name(name):
                return self._variable(name)
            case ast.Attribute(owner, name):
                return flow.split(partial(flow.attribute, self.mangled(name)), visit(owner))
            case ast.Constant(constant):
                return flow.wrapped(constant)
            case ast.Call():
                return self._call(node)
            case ast.Subscript(items, index):
                return flow.special("__getitem__", visit(items), visit(index))
            case ast.Slice(start, stop, step):
                return Compound(slice, tuple(visit(x) if x else NONE for x in (start, stop, step)))
            case ast.BinOp(left, sign, right):
                return self.operate(sign, visit(left), visit(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return Known(-number)
            case ast.UnaryOp(ast.Not(), operand):
                return flow.negated(self.test(operand))
            case ast.UnaryOp(unary, operand):
                return flow.special(UNARY[type(unary)], visit(operand))
            case ast.BoolOp(word, [first, *rest]):
                value, more = visit(first), ast.BoolOp(word, rest) if rest[1:] else rest[0]
                paths = partial(visit, more), lambda: value
                return flow.branch(flow.truth(value), *paths[:: 1 if type(word) is ast.And else -1])
            case ast.Compare(left, signs, others):
                return self._compare(visit(left), signs, others)
            case ast.IfExp(test, body, orelse):
                return flow.branch(self.test(test), partial(visit, body), partial(visit, orelse))
            case ast.NamedExpr(target, expression):
                visit(target, value := visit(expression))
                return value
            case ast.Tuple(parts):
                return Compound(tuple, self._spread(parts))
            case ast.List(parts):
                made = flow.new_list()
                for part in parts:
                    flow.each(self._piece(part), partial(flow.append, made))
                return made
            case ast.ListComp(_, [clause, *_]):
                items, made = visit(clause.iter), flow.new_list()
                self._comprehend(node, items, partial(flow.append, made))
                return made
            case ast.GeneratorExp(_, [clause, *_]):
                self.capture()
                items = flow.split(flow.iterator, visit(clause.iter))
                return flow.closure(GeneratorType, partial(self._comprehend, node, items))
            case ast.Lambda():
                return self.inner_function(node)
            case ast.Set() | ast.Dict():
                return dicts.display(flow, visit, node)
            case ast.JoinedStr():
                return printing.f_string(flow, visit, node)
        return flow.hand_over()

    def _variable(self, name: str) -> Value:
        flow, name = self.flow, self.mangled(name)
        if key := self._key(name):
            is_unset, value = separate(flow.state.get(key, UNSET), UNSET)
            flow.check(flow.negated(is_unset), "has no value yet", always=True)
            return value or flow.hand_over()
        look_up = partial(value_named, self.function, name)
        if self.context.is_users:
            is_free = name in self.function.__code__.co_freevars
            owner = self.function.__closure__ if is_free else self.function.__globals__
            return flow.wrapped(flow.assumptions.note(owner, name, look_up))
        ours = {"IS_PLAIN": FALSE, "HAS_GUARDS": Known(flow.options.has_guards)}
        return ours.get(name) or flow.wrapped(look_up())

    def _compare(self, left: Value, signs: list[ast.cmpop], others: list[ast.expr]) -> Value:
        flow, sign, right = self.flow, signs[0], self.visit(others[0])
        if isinstance(sign, ast.Is | ast.IsNot):
            answer = flow.identical(left, right)
        elif isinstance(sign, ast.In | ast.NotIn):
            answer = flow.special("__contains__", right, left)
        else:
            answer = self.operate(sign, left, right)
        answer = flow.negated(answer) if isinstance(sign, ast.IsNot | ast.NotIn) else answer
        go_on = partial(self._compare, right, signs[1:], others[1:])
        return flow.branch(answer, go_on, lambda: FALSE) if signs[1:] else answer

    def _piece(self, node: Any) -> Value:
        """What one part of a display or of a call adds: a *sequence, or a tuple of one item."""
        is_starred = isinstance(node, ast.Starred)
        return self.visit(node.value) if is_starred else Compound(tuple, (self.visit(node),))

    def _spread(self, nodes: list[ast.expr]) -> tuple[Value, ...]:
        pieces = [*map(self._piece, nodes)]
        self.flow.require(all(type(each) is Compound and each.type is tuple for each in pieces))
        return tuple(part for each in pieces for part in each.parts)

    def _comprehend(self, node: Any, items: Value, consume: Consumer) -> None:
        flow, frame = self.flow, self.inner()
        targets = [part for clause in node.generators for part in ast.walk(clause.target)]
        frame.open(part.id for part in targets if isinstance(part, ast.Name))

        def with_item(clauses: list[ast.comprehension], item: Value) -> None:
            frame.visit(clauses[0].target, item)
            if_wanted(clauses[0].ifs, clauses[1:])

        def if_wanted(tests: list[ast.expr], clauses: list[ast.comprehension]) -> None:
            if tests:
                flow.branch(frame.test(tests[0]), partial(if_wanted, tests[1:], clauses))
            elif clauses:
                flow.each(frame.visit(clauses[0].iter), partial(with_item, clauses))
            else:
                consume(frame.visit(node.elt))

        flow.each(items, partial(with_item, node.generators))
        frame.close()

    def _call(self, node: ast.Call) -> Value:
        function, arguments = self.visit(node.func), self._spread(node.args)
        if function == Known(super) and not arguments and self.parent is None:
            names = ("__class__", *self.function.__code__.co_varnames[:1])
            arguments = tuple(map(self._variable, names))
        keywords = {
            each.arg or self.flow.hand_over(): self.visit(each.value) for each in node.keywords
        }
        return self.flow.call(function, *arguments, **keywords)
