"""One call of a function: its variables, and what its expressions mean."""

import ast
import builtins
import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from types import FunctionType
from typing import Any, Self

from wator.compiler import lists, printing
from wator.compiler.arithmetic import OPERATORS, is_number
from wator.compiler.objects import MISSING, SHARED, Objects
from wator.compiler.operations import Consumer, are_constants
from wator.compiler.values import FALSE, NONE, UNSET, Compound, Known, Value, separate, type_of


def value_named(function: FunctionType, name: str) -> Any:
    """What a name that is not one of the function's own variables stands for."""
    if name in function.__code__.co_freevars and function.__closure__:
        try:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        except ValueError:
            return MISSING
    return function.__globals__.get(name, vars(builtins).get(name, MISSING))


class Frame:
    """Each `eval_X` method takes a node of the class `ast.X`. A node with none hands over."""

    def __init__(
        self, flow: Objects, function: FunctionType, trusted: bool, is_users: bool
    ) -> None:
        self.flow, self.function = flow, function  # for a lambda, the function that it is in
        self.trusted, self.is_users = trusted, is_users
        self.parent: Frame | None = None
        self.names: Iterable[str] = ()
        self.is_captured = False  # by a lambda or a generator, which may outlive the call
        self.site = flow.site(function.__code__)

    def inner(self) -> Self:
        frame = type(self)(self.flow, self.function, self.trusted, self.is_users)
        frame.parent = self
        return frame

    def open(self, names: Iterable[str]) -> None:
        self.names = names
        self.flow.state.update({(self.site, name): UNSET for name in names})

    def close(self) -> None:
        for name in () if self.is_captured else self.names:
            self.flow.state.pop((self.site, name), None)

    def capture(self) -> None:
        self.is_captured = True
        if self.parent:
            self.parent.capture()

    def _key(self, name: str) -> Any:
        return (self.site, name) if name in self.names else self.parent and self.parent._key(name)

    def _mangled(self, name: str) -> str:
        """Inside a class, Python reads __energy as _Name__energy."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        *path, _ = self.function.__code__.co_qualname.split(".")
        owners = [
            a for a, b in zip(path, [*path[1:], ""], strict=False) if "<locals>" not in (a, b)
        ]
        return f"_{owners[-1].lstrip('_')}{name}" if owners else name

    def visit(self, node: Any, prefix: str = "eval_") -> Any:
        flow, outer = self.flow, self.flow.position
        if self.is_users:
            flow.position = self.function.__code__.co_filename, node
        result = getattr(self, prefix + type(node).__name__, lambda _: flow.hand_over())(node)
        flow.position = outer
        return result

    def test(self, node: ast.expr) -> Any:
        return self.flow.truth(self.visit(node))

    def assign(self, target: ast.expr, value: Value) -> None:
        flow = self.flow
        match target:
            case ast.Name(name):
                flow.state[self._key(name) or flow.hand_over(SHARED)] = value
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, flow.unpacked(value, len(parts)), strict=True):
                    self.assign(part, item)
            case _:
                self.place(target)[1](value)

    def place(self, node: ast.expr) -> tuple[Callable[[], Any], Consumer]:
        """How to read and how to assign something. Its parts are worked out once, here."""
        flow, trusted = self.flow, self.trusted
        match node:
            case ast.Attribute(owner_node, written):
                owner, name = self.visit(owner_node), self._mangled(written)
                return (
                    lambda: flow.split(owner, lambda x: flow.attribute(x, name, trusted)),
                    lambda new: flow.split(
                        owner, lambda x: flow.set_attribute(x, name, new, trusted)
                    ),
                )
            case ast.Subscript(items, ast.Slice(start, stop, step)):
                parts = tuple(self.visit(n) if n else NONE for n in (items, start, stop, step))
                return lambda: flow.split_all(parts, flow.sliced), lambda _: flow.hand_over()
            case ast.Subscript(items, index):
                parts = self.visit(items), self.visit(index)
                return (
                    lambda: flow.split_all(parts, flow.item),
                    lambda new: flow.split_all(parts, lambda a, b: flow.set_item(a, b, new)),
                )
            case ast.Name():
                return partial(self.visit, node), partial(self.assign, node)
        return flow.hand_over()

    def eval_Attribute(self, node: ast.expr) -> Any:
        return self.place(node)[0]()

    eval_Subscript = eval_Attribute

    def eval_Constant(self, node: ast.Constant) -> Value:
        return Known(node.value)

    def eval_Name(self, node: ast.Name) -> Value:
        flow, name = self.flow, self._mangled(node.id)
        if self.trusted and name in ("IS_PLAIN", "HAS_GUARDS"):
            return Known(name == "HAS_GUARDS" and flow.checked)
        if not (key := self._key(node.id)):
            look_up = partial(value_named, self.function, name)
            is_own = name in self.function.__code__.co_freevars
            owner = self.function if is_own else self.function.__globals__
            return flow.wrapped(
                flow.assumptions.note(owner, name, look_up) if self.is_users else look_up()
            )
        is_unset, value = separate(flow.state.get(key, UNSET), UNSET)
        if is_unset != FALSE:
            flow.check(flow.negated(is_unset), "has no value yet", always=True)
        return value or flow.hand_over()

    def eval_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.visit(node.value))
        return value

    def eval_BinOp(self, node: ast.BinOp) -> Any:
        sign = OPERATORS.get(type(node.op)) or self.flow.hand_over()
        return self.flow.operate(sign, self.visit(node.left), self.visit(node.right))

    def eval_UnaryOp(self, node: ast.UnaryOp) -> Any:
        flow = self.flow

        def apply(value: Value) -> Any:
            if not is_number(value) or (
                isinstance(node.op, ast.Invert) and type_of(value) is not int
            ):
                flow.hand_over()
            if isinstance(node.op, ast.Invert):
                return flow.operate(operator.xor, value, Known(-1))
            return flow.operate(
                operator.mul, value, Known(-1 if isinstance(node.op, ast.USub) else 1)
            )

        if isinstance(node.op, ast.Not):
            return flow.negated(self.test(node.operand))
        return flow.split(self.visit(node.operand), apply)

    def eval_BoolOp(self, node: ast.BoolOp, first: int = 0) -> Any:
        value = self.visit(node.values[first])
        if first == len(node.values) - 1:
            return value
        paths = partial(self.eval_BoolOp, node, first + 1), lambda: value
        if isinstance(node.op, ast.And):
            return self.flow.branch(self.flow.truth(value), *paths)
        return self.flow.branch(self.flow.truth(value), *paths[::-1])

    def eval_Compare(self, node: ast.Compare, first: int = 0, left: Value | None = None) -> Any:
        flow, sign = self.flow, node.ops[first]
        left, right = left or self.visit(node.left), self.visit(node.comparators[first])
        if isinstance(sign, ast.Is | ast.IsNot):
            answer = flow.identical(left, right)
        elif isinstance(sign, ast.In | ast.NotIn):
            answer = flow.contains(right, left)
        else:
            answer = flow.operate(OPERATORS[type(sign)], left, right)
        answer = flow.negated(answer) if isinstance(sign, ast.IsNot | ast.NotIn) else answer
        if first == len(node.ops) - 1:
            return answer
        return flow.branch(
            answer, partial(self.eval_Compare, node, first + 1, right), lambda: FALSE
        )

    def eval_JoinedStr(self, node: ast.JoinedStr) -> Any:
        parts = [self.visit(part) for part in node.values]
        return reduce(partial(printing.joined, self.flow), parts, Known(""))

    def eval_FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = self.visit(node.value)
        style = self.visit(node.format_spec) if node.format_spec else Known("")
        if node.conversion >= 0:
            value = printing.text(
                {"s": str, "r": repr}.get(chr(node.conversion)) or self.flow.hand_over(),
                self.flow,
                value,
            )
        return printing.text(format, self.flow, value, style)

    def eval_IfExp(self, node: ast.IfExp) -> Any:
        paths = (partial(self.visit, part) for part in (node.body, node.orelse))
        return self.flow.branch(self.test(node.test), *paths)

    def _spread(self, nodes: list[ast.expr]) -> tuple[Value, ...]:
        """The values of some expressions, with those of any *tuple among them."""
        found: list[Value] = []
        for node in nodes:
            value = self.visit(node.value if isinstance(node, ast.Starred) else node)
            if not isinstance(node, ast.Starred):
                found.append(value)
            elif isinstance(value, Compound) and value.kind is tuple:
                found += value.parts
            else:
                self.flow.hand_over()
        return tuple(found)

    def eval_Tuple(self, node: ast.Tuple) -> Value:
        return Compound(tuple, self._spread(node.elts))

    def eval_Set(self, node: ast.Set) -> Value:
        items = self._spread(node.elts)
        return Compound(set, items) if are_constants(*items) else self.flow.hand_over()

    def eval_Dict(self, node: ast.Dict) -> Value:
        pairs = [
            (self.visit(k), self.visit(v)) for k, v in zip(node.keys, node.values, strict=True)
        ]
        keys = [key for key, _ in pairs]
        if not are_constants(*keys) or len({key.value for key in keys}) < len(keys):
            self.flow.hand_over()
        return Compound(dict, tuple(Compound(tuple, pair) for pair in pairs))

    def eval_List(self, node: ast.List) -> Value:
        append = partial(lists.append, self.flow, made := lists.new_list(self.flow))
        for part in node.elts:
            if isinstance(part, ast.Starred):
                self.flow.each(self.visit(part.value), append)
            else:
                append(self.visit(part))
        return made

    def eval_ListComp(self, node: ast.ListComp) -> Value:
        items, made = self.visit(node.generators[0].iter), lists.new_list(self.flow)
        self._comprehend(node, items, partial(lists.append, self.flow, made))
        return made

    def eval_GeneratorExp(self, node: ast.GeneratorExp) -> Value:
        self.capture()
        items = self.flow.iterator(self.visit(node.generators[0].iter))
        return self.flow.generator(partial(self._comprehend, node, items))

    def _comprehend(self, node: Any, items: Value, consume: Consumer) -> None:
        flow, frame = self.flow, self.inner()
        targets = [part for clause in node.generators for part in ast.walk(clause.target)]
        frame.open([part.id for part in targets if isinstance(part, ast.Name)])

        def with_item(depth: int, item: Value) -> None:
            frame.assign(node.generators[depth].target, item)
            if_wanted(depth, node.generators[depth].ifs)

        def if_wanted(depth: int, tests: list[ast.expr]) -> None:
            if tests:
                flow.branch(frame.test(tests[0]), partial(if_wanted, depth, tests[1:]))
            elif node.generators[depth + 1 :]:
                flow.each(
                    frame.visit(node.generators[depth + 1].iter), partial(with_item, depth + 1)
                )
            else:
                consume(frame.visit(node.elt))

        flow.each(items, partial(with_item, 0))
        frame.close()

    def eval_Call(self, node: ast.Call) -> Value:
        function, arguments = self.visit(node.func), self._spread(node.args)
        if function == Known(super) and not arguments and self.parent is None:
            names = ("__class__", *self.function.__code__.co_varnames[:1])
            arguments = tuple(self.eval_Name(ast.Name(name)) for name in names)
        if any((each.arg or "__").startswith("__") for each in node.keywords):
            self.flow.hand_over()
        keywords = {str(each.arg): self.visit(each.value) for each in node.keywords}
        return self.flow.call(function, *arguments, **keywords)
