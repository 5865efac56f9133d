"""One call of a function: its variables, and what its statements and expressions mean."""

import ast
import inspect
from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any, NamedTuple

from wator.compiler import arithmetic, dicts, library, lists, objects, operations, printing
from wator.compiler.flow import JUMP, Context, Flow, GuardFailed, Path
from wator.compiler.lists import SHARED
from wator.compiler.operations import Consumer
from wator.compiler.patterns import Matcher
from wator.compiler.sources import Definition, code_of_inner, mangled, signature_of, value_named
from wator.compiler.values import FALSE, NONE, UNSET, Compound, Known, Site, Value, separate

# The operators whose name in `operator` is not that of their node, in lower case.
SIGNS = {"Mult": "mul", "Div": "truediv", "BitAnd": "and_", "BitOr": "or_", "BitXor": "xor"}
SIGNS |= {"NotEq": "ne", "LtE": "le", "GtE": "ge"}
UNARY = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__"}

ROUNDS_LEFT = "rounds left"  # of all loops together, so that an endless one is found out
JUMPS = (ast.Return, ast.Break, ast.Continue)
RESULT = "the result"


class _Loop(NamedTuple):
    """Where break and continue jump to."""

    end: Site
    next_round: Site


class Frame:
    """A node that matches no case hands over."""

    def __init__(self, flow: Flow, function: FunctionType, context: Context) -> None:
        self.flow = flow
        self.context = context
        self.function = function  # for a lambda, the function that it is in
        self.parent: Frame | None = None
        self.names: set[str] = set()
        self.is_captured = False  # by a lambda or a generator, which may outlive the call
        self.site = flow.site(function)
        self._consume: Any = None  # what takes each item that a generator yields
        self._loop: _Loop | None = None

    def inner(self) -> "Frame":
        frame = Frame(self.flow, self.function, self.context)
        frame.parent = self
        return frame

    def open(self, names: Iterable[str]) -> None:
        for name in map(self.mangled, names):
            self.names.add(name)
            self.flow.state[self.site, name] = UNSET

    def close(self) -> None:
        if not self.is_captured:
            for name in self.names:
                self.flow.state.pop((self.site, name), None)

    def capture(self) -> None:
        self.is_captured = True
        if self.parent:
            self.parent.capture()

    def _key(self, name: str) -> Any:
        name = self.mangled(name)
        if name in self.names:
            return self.site, name
        return self.parent._key(name) if self.parent else None

    def mangled(self, name: str) -> str:
        return mangled(self.function, name)

    def visit(self, node: Any, assigned: Value | None = None) -> Value:
        """Runs a statement, works out an expression, or assigns to one."""
        flow = self.flow
        outer = (self.flow.context, self.flow.position)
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

    # The call itself, and its statements.

    def call(self, function: FunctionType, node: Definition, given: Any, named: Any) -> Value:
        flow = self.flow
        code = function.__code__
        try:
            bound = signature_of(function).bind(*given, **named)
        except TypeError:
            flow.hand_over()
        bound.apply_defaults()
        self.open((RESULT, *code.co_varnames, *code.co_cellvars))
        for name, argument in bound.arguments.items():
            flow.state[self._key(name)] = flow.wrapped(argument)
        if code.co_flags & inspect.CO_GENERATOR:
            return operations.closure(flow, GeneratorType, partial(self._run_body, node))
        return self._run_body(node)

    def _run_body(self, node: Definition, consume: Any = None) -> Value:
        self._consume = consume
        self.flow.state[self.site, RESULT] = None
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

        def run(given: Any, named: Any) -> Value:
            return self.inner().call(function, node, given, named)

        return operations.closure(self.flow, FunctionType, run)

    def block(self, body: list[Any]) -> None:
        for place, statement in enumerate(body[:-1]):
            if isinstance(statement, ast.If) and isinstance(statement.body[-1], JUMPS):
                # An early return is an if with the rest as its else, which needs no jump.
                whole = ast.If(statement.test, statement.body, statement.orelse + body[place + 1 :])
                body = [*body[:place], ast.copy_location(whole, statement)]
                break
        self.flow.in_turn([partial(self.visit, statement) for statement in body])

    def run(self, node: ast.stmt) -> None:
        flow = self.flow
        visit = self.visit
        match node:
            case ast.Expr(ast.Yield(value)):
                self._consume(visit(value) if value else NONE)
            case ast.Expr(value):
                visit(value)
            case ast.Return(value):
                result = visit(value) if value else NONE
                flow.state[self.site, RESULT] = result
                flow.state[JUMP] = self.site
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
                old = visit(target)
                change = visit(value)
                visit(target, flow.split(partial(self._changed, sign, change), old))
            case ast.For(target, items):
                self._loop_over(node, partial(self._for, target, visit(items)))
            case ast.While(test):
                self._loop_over(node, partial(self._while, test))
            case ast.Match(subject, cases):
                self._match(visit(subject), cases)
            case ast.Break() if self._loop:
                flow.state[JUMP] = self._loop.end
            case ast.Continue() if self._loop:
                flow.state[JUMP] = self._loop.next_round
            case ast.Delete([ast.Subscript(items, index)]):
                operations.special(flow, "__delitem__", visit(items), visit(index))
            case ast.FunctionDef(name):
                visit(ast.Name(name), self.inner_function(node))
            case ast.Raise():
                reason = "raises an error" if self.context.is_users else "cannot be compiled"
                raise GuardFailed(flow.position, reason)
            case ast.Assert(test) if __debug__:
                flow.branch(self.test(test), lambda: None, partial(visit, ast.Raise()))
            case ast.Try(body, _, orelse, []):  # an error hands over, so plain Python handles it
                self.block(body + orelse)
            case ast.Global(names) | ast.Nonlocal(names):
                is_seen = isinstance(node, ast.Nonlocal) or not self.parent
                flow.require(is_seen and self.names.isdisjoint(names), SHARED)
            case _:
                flow.require(isinstance(node, ast.Pass | ast.AnnAssign | ast.Assert))

    def _match(self, subject: Value, cases: list[ast.match_case]) -> None:
        if not cases:
            return
        flow = self.flow
        case, *others = cases
        matches = Matcher(flow, self.visit).run(case.pattern, subject)
        if case.guard:
            matches = flow.branch(matches, partial(self.test, case.guard), lambda: FALSE)
        flow.branch(matches, partial(self.block, case.body), partial(self._match, subject, others))

    def _pinned(self, target: Any) -> Any:
        """The target of a += with its parts worked out, since they must be only once."""
        parts = [part for _, part in ast.iter_fields(target)]
        done = [ast.Constant(self.visit(x)) if isinstance(x, ast.expr) else x for x in parts]
        return type(target)(*done)

    def _changed(self, sign: ast.operator, change: Value, old: Value) -> Value:
        if old.type is not list:
            return self.operate(sign, old, change)
        self.flow.require(isinstance(sign, ast.Add))
        self.flow.call(library.extend, old, change)
        return old

    def _loop_over(self, node: ast.For | ast.While, repeat: Callable[[Any], None]) -> None:
        flow = self.flow
        outer = self._loop
        loop = _Loop(flow.site("break"), flow.site("continue"))

        def body() -> None:
            self._loop = loop
            try:
                self.block(node.body)
            finally:
                self._loop = outer
            flow.land(loop.next_round)

        repeat(body)
        if node.orelse:
            flow.unless_jumping(partial(self.block, node.orelse))
        flow.land(loop.end)

    def _for(self, target: ast.expr, items: Value, body: Path) -> None:
        def one_round(item: Value) -> None:
            self.visit(target, item)
            body()

        operations.each(self.flow, items, one_round)

    def _while(self, test: ast.expr, body: Path) -> None:
        flow = self.flow

        def counted() -> None:
            if self.context.is_checked and not self.context.is_trusted:
                left = arithmetic.plus(flow, flow.state[ROUNDS_LEFT], Known(-1))
                flow.state[ROUNDS_LEFT] = left
                flow.check(operations.truth(flow, left), "takes over a million rounds")
            body()

        flow.loop(partial(self.test, test), counted)

    # Expressions.

    def test(self, node: ast.expr) -> Value:
        return operations.truth(self.flow, self.visit(node))

    def operate(self, sign: ast.AST, a: Value, b: Value) -> Value:
        self.flow.require(not isinstance(sign, ast.MatMult))
        name = type(sign).__name__
        return operations.operate(self.flow, a, b, sign=SIGNS.get(name, name.lower()))

    def _assign(self, target: ast.expr, value: Value) -> None:
        flow = self.flow
        visit = self.visit
        match target:
            case ast.Name(name):
                key = self._key(name)
                flow.require(key, SHARED)
                flow.state[key] = value
                flow.assigned_at[key] = flow.position
            case ast.Attribute(owner, name):
                set_on = partial(objects.set_attribute, flow, self.mangled(name), value)
                flow.split(set_on, visit(owner))
            case ast.Subscript(items, index):
                operations.special(flow, "__setitem__", visit(items), visit(index), value)
            case ast.Tuple(targets) | ast.List(targets):
                items = flow.split(partial(self._unpacked, targets), value)
                for each, item in zip(targets, items.parts, strict=True):
                    visit(each, item)
            case ast.Starred(inner):
                visit(inner, value)
            case _:
                flow.hand_over()

    def _unpacked(self, targets: list[ast.expr], items: Value) -> Value:
        kinds = [type(target) for target in targets]
        if ast.Starred not in kinds:
            return operations.unpacked(self.flow, len(targets), items)
        before = kinds.index(ast.Starred)
        return operations.unpacked_with_star(self.flow, before, len(targets) - before - 1, items)

    def _evaluate(self, node: ast.expr) -> Value:
        flow = self.flow
        visit = self.visit
        match node:
            case ast.Name(name):
                return self._variable(name)
            case ast.Attribute(owner, name):
                read_from = partial(objects.attribute, flow, self.mangled(name))
                return flow.split(read_from, visit(owner))
            case ast.Constant(constant):
                return flow.wrapped(constant)
            case ast.Call():
                return self._call_in(node)
            case ast.Subscript(items, index):
                return operations.special(flow, "__getitem__", visit(items), visit(index))
            case ast.Slice(start, stop, step):
                return Compound(slice, tuple(visit(x) if x else NONE for x in (start, stop, step)))
            case ast.BinOp(left, sign, right):
                return self.operate(sign, visit(left), visit(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return Known(-number)
            case ast.UnaryOp(ast.Not(), operand):
                return flow.negated(self.test(operand))
            case ast.UnaryOp(unary, operand):
                return operations.special(flow, UNARY[type(unary)], visit(operand))
            case ast.BoolOp():
                return self._and_or(node)
            case ast.Compare(left, signs, others):
                return self._compare(visit(left), signs, others)
            case ast.IfExp(test, body, orelse):
                return flow.branch(self.test(test), partial(visit, body), partial(visit, orelse))
            case ast.NamedExpr(target, expression):
                value = visit(expression)
                visit(target, value)
                return value
            case ast.Tuple(parts):
                return self._spread(parts)
            case ast.List(parts):
                made = lists.new_list(flow)
                for part in parts:
                    operations.each(flow, self._piece(part), partial(lists.append, flow, made))
                return made
            case ast.ListComp(_, [clause, *_]):
                items = visit(clause.iter)
                made = lists.new_list(flow)
                self._comprehend(node, items, partial(lists.append, flow, made))
                return made
            case ast.GeneratorExp(_, [clause, *_]):
                self.capture()
                items = flow.split(partial(operations.iterator, flow), visit(clause.iter))
                run = partial(self._comprehend, node, items)
                return operations.closure(flow, GeneratorType, run)
            case ast.Lambda():
                return self.inner_function(node)
            case ast.Set(parts):
                return flow.call(set, visit(ast.List(parts)))
            case ast.SetComp(item, clauses):
                return flow.call(set, visit(ast.ListComp(item, clauses)))
            case ast.Dict():
                return dicts.display(flow, visit, node)
            case ast.JoinedStr():
                return printing.f_string(flow, visit, node)
        return flow.hand_over()

    def _and_or(self, node: ast.BoolOp) -> Value:
        first, *rest = node.values
        value = self.visit(first)
        others = rest[0] if len(rest) == 1 else ast.BoolOp(node.op, rest)
        go_on = partial(self.visit, others)
        is_true = operations.truth(self.flow, value)
        if isinstance(node.op, ast.And):
            return self.flow.branch(is_true, go_on, lambda: value)
        return self.flow.branch(is_true, lambda: value, go_on)

    def _variable(self, name: str) -> Value:
        flow = self.flow
        name = self.mangled(name)
        if key := self._key(name):
            is_unset, value = separate(flow.state.get(key, UNSET), UNSET)
            flow.check(flow.negated(is_unset), "has no value yet", always=True)
            flow.require(value)
            return value
        look_up = partial(value_named, self.function, name)
        if self.context.is_users:
            is_free = name in self.function.__code__.co_freevars
            owner = self.function.__closure__ if is_free else self.function.__globals__
            return flow.wrapped(flow.assumptions.note(owner, name, look_up))
        if name == "IS_PLAIN":
            return FALSE
        if name == "HAS_GUARDS":
            return Known(flow.options.has_guards)
        return flow.wrapped(look_up())

    def _compare(self, left: Value, signs: list[ast.cmpop], others: list[ast.expr]) -> Value:
        flow = self.flow
        sign = signs[0]
        right = self.visit(others[0])
        if isinstance(sign, ast.Is | ast.IsNot):
            answer = operations.identical(flow, left, right)
        elif isinstance(sign, ast.In | ast.NotIn):
            answer = flow.split(partial(operations.contains, flow, left), right)
        else:
            answer = self.operate(sign, left, right)
        if isinstance(sign, ast.IsNot | ast.NotIn):
            answer = flow.negated(answer)
        if len(signs) == 1:
            return answer
        go_on = partial(self._compare, right, signs[1:], others[1:])
        return flow.branch(answer, go_on, lambda: FALSE)

    def _piece(self, node: Any) -> Value:
        """What one part of a display or of a call adds: a *sequence, or a tuple of one item."""
        if isinstance(node, ast.Starred):
            return self.visit(node.value)
        return Compound(tuple, (self.visit(node),))

    def _spread(self, nodes: list[ast.expr]) -> Value:
        """A tuple. With a *sequence in it, it may be a choice between tuples of several lengths."""
        flow = self.flow
        whole = operations.EMPTY
        for node in nodes:
            piece = flow.split(partial(operations.as_tuple, flow), self._piece(node))
            whole = flow.split(lambda a, b: Compound(tuple, a.parts + b.parts), whole, piece)
        return whole

    def _comprehend(self, node: Any, items: Value, consume: Consumer) -> None:
        flow = self.flow
        frame = self.inner()
        targets = [part for clause in node.generators for part in ast.walk(clause.target)]
        frame.open(part.id for part in targets if isinstance(part, ast.Name))

        def with_item(clauses: list[ast.comprehension], item: Value) -> None:
            frame.visit(clauses[0].target, item)
            if_wanted(clauses[0].ifs, clauses[1:])

        def if_wanted(tests: list[ast.expr], clauses: list[ast.comprehension]) -> None:
            if tests:
                flow.branch(frame.test(tests[0]), partial(if_wanted, tests[1:], clauses))
            elif clauses:
                operations.each(flow, frame.visit(clauses[0].iter), partial(with_item, clauses))
            else:
                consume(frame.visit(node.elt))

        operations.each(flow, items, partial(with_item, node.generators))
        frame.close()

    def _call_in(self, node: ast.Call) -> Value:
        flow = self.flow
        function = self.visit(node.func)
        # Python goes through a lone *sequence last, after it has worked out the keywords.
        arguments = self._piece(node.args[0]) if len(node.args) == 1 else self._spread(node.args)
        if function == Known(super) and not node.args and self.parent is None:
            names = ("__class__", *self.function.__code__.co_varnames[:1])
            arguments = Compound(tuple, tuple(map(self._variable, names)))
        keywords = {}
        for keyword in node.keywords:
            if keyword.arg is None:  # **options
                flow.hand_over()
            keywords[keyword.arg] = self.visit(keyword.value)
        arguments = flow.split(partial(operations.as_tuple, flow), arguments)
        return flow.split(lambda given: flow.call(function, *given.parts, **keywords), arguments)
