"""`print`, and the strings that are made for it: machine code notes values, and Python words them.

Any other use of a string that is made while running hands over.
"""

import ast
import operator
import re
import threading
from collections.abc import Callable
from enum import Enum
from functools import partial, reduce
from types import FunctionType
from typing import Any

from wator.compiler.assembly import SCRATCH
from wator.compiler.objects import Objects
from wator.compiler.python_calls import add_number, holding_python
from wator.compiler.values import (
    NONE,
    POINTER,
    WORDING_METHODS,
    ZERO,
    Compound,
    Known,
    Scalar,
    Value,
    are_constants,
    is_simple,
    is_users_code,
)

SPACE, NEWLINE = Known(" "), Known("\n")
READS_A_PART = re.compile(r"{[^{}:!]*[.[]")  # as "{0.size}" does

# What one turn may print. Notes wait in memory, so an endless loop must be found out soon.
MOST_CHARACTERS = 1_000_000
CHARACTERS_IN_A_NOTE = 25  # as many as a float can have
CHARACTERS_LEFT = "characters left"
LIST_WORD = 1  # where scratch memory has the address of the Python list that takes the notes

# A note is a place in this table, and a number. Each step works on a stack of lists of values.
_steps: list[tuple[str, Any]] = []
_places: dict[tuple[str, Known], int] = {}


class _Noted(threading.local):
    def __init__(self) -> None:
        self.values: list[Any] = []


noted = _Noted()


class Worded(str):
    """What an object's own __repr__ gave, for where Python would have called that."""

    __repr__ = str.__str__


def text(function: Any, flow: Objects, *given: Value) -> Any:
    """The string that a function with no side effects will make of some values."""

    def of(*values: Any) -> Value:
        if function is str.format and are_constants(values[0]):
            flow.require(not READS_A_PART.search(values[0].value))
        for value in values:
            _check_wording(flow, value)
        if are_constants(*values):
            return flow.fold(function, *values)
        is_plain = function in (str, repr, _joined) or (
            function is format and values[1] == Known("")
        )
        if not is_plain:
            _try_out(flow, function, values)
        return Compound(str, (Known(function), *(_as_it_is_now(flow, value) for value in values)))

    return flow.split(of, *given)


def _check_wording(flow: Objects, value: Value) -> None:
    """Python calls an Enum's own __str__ before or after the turn, so it must give a constant.

    Compiling it shows that it changes nothing, and notes what it reads.
    """
    if value.type is tuple:
        for part in value.parts:
            flow.split(partial(_check_wording, flow), part)
    if not issubclass(value.type, Enum) or value.type.__module__.startswith("wator."):
        return
    for name in WORDING_METHODS:
        method = flow.class_member(value.type, name)
        if not is_users_code(method):
            continue
        for member in value.type if isinstance(value, Scalar) else [value.value]:
            length = len(flow.code)
            words = flow.call(method, member)
            flow.require(isinstance(words, Known) and words.type is str)
            flow.require(len(flow.code) == length)


def _joined(*parts: str) -> str:
    return "".join(parts)


joined = partial(text, _joined)


def f_string(flow: Objects, visit: Callable[[Any], Value], node: ast.JoinedStr) -> Value:
    def piece(part: ast.expr) -> Value:
        if not isinstance(part, ast.FormattedValue):
            return visit(part)
        value = visit(part.value)
        style = visit(part.format_spec) if part.format_spec else Known("")
        if part.conversion >= 0:
            convert = {"s": str, "r": repr}.get(chr(part.conversion)) or flow.hand_over()
            value = text(convert, flow, value)
        return text(format, flow, value, style)

    return reduce(partial(joined, flow), [*map(piece, node.values)], Known(""))


def _try_out(flow: Objects, function: Any, values: tuple[Any, ...]) -> None:
    """A format that suits one number suits all of its type, so one try will do."""

    def sample(value: Any) -> Any:
        if value.type is tuple:
            return tuple(map(sample, value.parts))
        if isinstance(value, Known) and is_simple(value.type):
            return value.value
        return (
            value.type(0)
            if isinstance(value, Scalar) and is_simple(value.type)
            else flow.hand_over()
        )

    samples = [sample(value) for value in values]
    pattern = str(samples[function is format])
    is_whole = not any(
        type(x) is float for each in samples for x in (each if type(each) is tuple else [each])
    )
    if re.search(
        r"c}|c$|%[^a-zA-Z]*[hlL]?c|\*|{[^}]*{" + ("" if is_whole else r"|%[^a-zA-Z]*[hlL]?[diu]"),
        pattern,
    ):
        flow.hand_over()
    flow.fold(lambda: function(*samples))


def _as_it_is_now(flow: Objects, value: Any) -> Any:
    """A list may change before it is printed, and an object's __repr__ may read the fish."""
    kind, frozen = value.type, partial(flow.split, partial(_as_it_is_now, flow))
    if kind is tuple:
        return Compound(tuple, tuple(map(frozen, value.parts)))
    if kind is list:
        copy = flow.new_list()
        flow.each(value, lambda item: flow.append(copy, frozen(item)))
        return copy
    if is_simple(kind):
        _check_wording(flow, value)
        return value
    if issubclass(kind, type):
        flow.require(not any(is_users_code(getattr(kind, name)) for name in WORDING_METHODS))
        return value
    for name in WORDING_METHODS:
        flow.class_member(kind, name)
    if type(kind.__repr__) is not FunctionType or (kind.__str__, kind.__format__) != (
        object.__str__,
        object.__format__,
    ):
        flow.hand_over()
    return flow.split(
        lambda x: Compound(str, (Known(Worded), x)) if x.type is str else flow.hand_over(),
        flow.call(kind.__repr__, value),
    )


def _print(
    flow: Objects, *given: Value, sep: Value = SPACE, end: Value = NEWLINE, flush: Value = NONE
) -> None:
    if not are_constants(sep, end, flush) or not all(x.type is str for x in (sep, end)):
        flow.hand_over()
    line = Compound(str, (Known(_line), sep, end, *(_as_it_is_now(flow, value) for value in given)))
    flow.prints, label = True, flow.call(flow.options.label_of_print)
    notes = flow.load(POINTER, flow.address("i64", SCRATCH, LIST_WORD), "printing")
    with holding_python(flow):
        _note_value(flow, f"ptr {notes}", Compound(tuple, (label, line)))
    has_room = flow.compare("gt", flow.state[CHARACTERS_LEFT], ZERO)
    flow.check(has_room, "prints too much in one turn", always=True)


def _line(sep: str, end: str, *values: object) -> str:
    return sep.join(map(str, values)) + end


def _note_value(flow: Objects, notes: str, value: Any) -> None:
    def note(step: str, about: Any = None, number: Value = ZERO) -> None:
        if (key := (step, Known(about))) not in _places:
            _places[key] = len(_steps)
            _steps.append((step, about))
        for each in (Known(_places[key]), number):
            add_number(flow, notes, each)
        characters = CHARACTERS_IN_A_NOTE + (len(about) if type(about) is str else 0)
        flow.state[CHARACTERS_LEFT] = flow.plus(flow.state[CHARACTERS_LEFT], Known(-characters))

    kind = value.type
    if isinstance(value, Scalar):
        note("number", kind, value)
    elif kind in (list, tuple) or isinstance(value, Compound):
        note("open")
        items = value if kind is not str else Compound(tuple, value.parts[1:])
        for part in items.parts if kind is not list else ():
            flow.split(partial(_note_value, flow, notes), part)
        if kind is list:
            flow.each(items, partial(flow.split, partial(_note_value, flow, notes)))
        note("call", value.parts[0].value) if kind is str else note("gather", kind)
    else:
        note("constant", value.value)


def drop_printed() -> None:
    noted.values.clear()


def take_printed() -> list[Any]:
    """What machine code has printed on this thread since the last call, each with its label."""
    notes, noted.values[:] = noted.values[:], []
    stack: list[list[Any]] = [[]]
    for place, number in zip(notes[::2], notes[1::2], strict=False):
        step, about = _steps[place]
        if step == "open":
            stack.append([])
            continue
        if step in ("call", "gather"):
            about = about(*stack.pop()) if step == "call" else about(stack.pop())
        stack[-1].append(about(number) if step == "number" else about)
    return stack[0]


FORMS: dict[Any, Callable[..., Value]] = {
    print: _print,
    repr: lambda flow, value, /: text(repr, flow, value),
    str: lambda flow, value, /: text(str, flow, value),
    str.format: partial(text, str.format),
    str.__add__: joined,
    str.__mod__: partial(text, operator.mod),
}
