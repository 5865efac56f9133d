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

from wator.compiler import arithmetic, lists, operations
from wator.compiler.assembly import SCRATCH
from wator.compiler.flow import Flow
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

SPACE = Known(" ")
NEWLINE = Known("\n")
CONVERSIONS = {"s": str, "r": repr}  # as in f"{name!r}"

# Formats that suit one number and may fail on the next: a character's code, a width that is itself
# a value, and %d of a float, which may be infinite.
DEPENDS_ON_THE_NUMBER = re.compile(r"c}|c$|%[^a-zA-Z]*[hlL]?c|\*|{[^}]*{")
WANTS_A_WHOLE_NUMBER = re.compile(r"%[^a-zA-Z]*[hlL]?[diu]")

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


def text(function: Any, flow: Flow, *given: Value) -> Any:
    """The string that a function with no side effects will make of some values."""

    def of(*values: Any) -> Value:
        if function is str.format and are_constants(values[0]):
            flow.require(not READS_A_PART.search(values[0].value))
        for value in values:
            _check_wording(flow, value)
        if are_constants(*values):
            return operations.fold(flow, function, *values)
        has_no_style = function is format and values[1] == Known("")
        if not (has_no_style or function in (str, repr, _joined)):
            _try_out(flow, function, values)
        return Compound(str, (Known(function), *(_as_it_is_now(flow, value) for value in values)))

    return flow.split(of, *given)


def _check_wording(flow: Flow, value: Value) -> None:
    """Python calls an Enum's own __str__ before or after the turn, so it must give a constant.

    Compiling it shows that it changes nothing, and notes what it reads.
    """
    if value.type is tuple:
        for part in value.parts:
            flow.split(partial(_check_wording, flow), part)
    if not issubclass(value.type, Enum) or value.type.__module__.startswith("wator."):
        return
    for name in WORDING_METHODS:
        method = operations.class_member(flow, value.type, name)
        if not is_users_code(method):
            continue
        for member in value.type if isinstance(value, Scalar) else [value.value]:
            length = len(flow.assembly.code)
            words = flow.call(method, member)
            flow.require(isinstance(words, Known) and words.type is str)
            flow.require(len(flow.assembly.code) == length)


def _joined(*parts: str) -> str:
    return "".join(parts)


joined = partial(text, _joined)


def f_string(flow: Flow, visit: Callable[[Any], Value], node: ast.JoinedStr) -> Value:
    def piece(part: ast.expr) -> Value:
        if not isinstance(part, ast.FormattedValue):
            return visit(part)
        value = visit(part.value)
        style = visit(part.format_spec) if part.format_spec else Known("")
        if part.conversion >= 0:
            convert = CONVERSIONS.get(chr(part.conversion))
            flow.require(convert)
            value = text(convert, flow, value)
        return text(format, flow, value, style)

    return reduce(partial(joined, flow), [*map(piece, node.values)], Known(""))


def _try_out(flow: Flow, function: Any, values: tuple[Any, ...]) -> None:
    """A format that suits one number suits all of its type, so one try will do."""

    def sample(value: Any) -> Any:
        if value.type is tuple:
            return tuple(map(sample, value.parts))
        flow.require(isinstance(value, Known | Scalar) and is_simple(value.type))
        return value.value if isinstance(value, Known) else value.type(0)

    samples = [sample(value) for value in values]
    pattern = str(samples[1] if function is format else samples[0])
    flow.require(not DEPENDS_ON_THE_NUMBER.search(pattern))
    if any(map(_has_a_float, samples)):
        flow.require(not WANTS_A_WHOLE_NUMBER.search(pattern))
    operations.fold(flow, lambda: function(*samples))


def _has_a_float(sample: Any) -> bool:
    parts = sample if type(sample) is tuple else [sample]
    return any(type(part) is float for part in parts)


def _as_it_is_now(flow: Flow, value: Any) -> Any:
    """A list may change before it is printed, and an object's __repr__ may read the fish."""
    kind = value.type
    frozen = partial(flow.split, partial(_as_it_is_now, flow))
    if kind is tuple:
        return Compound(tuple, tuple(map(frozen, value.parts)))
    if kind is list:
        copy = lists.new_list(flow)
        operations.each(flow, value, lambda item: lists.append(flow, copy, frozen(item)))
        return copy
    if is_simple(kind):
        _check_wording(flow, value)
        return value
    if issubclass(kind, type):
        flow.require(not any(is_users_code(getattr(kind, name)) for name in WORDING_METHODS))
        return value
    for name in WORDING_METHODS:
        operations.class_member(flow, kind, name)
    flow.require(type(kind.__repr__) is FunctionType)
    flow.require(kind.__str__ == object.__str__ and kind.__format__ == object.__format__)
    return flow.split(partial(_worded, flow), flow.call(kind.__repr__, value))


def _worded(flow: Flow, words: Value) -> Value:
    flow.require(words.type is str)
    return Compound(str, (Known(Worded), words))


def _print(
    flow: Flow, *given: Value, sep: Value = SPACE, end: Value = NEWLINE, flush: Value = NONE
) -> None:
    if not are_constants(sep, end, flush) or not all(x.type is str for x in (sep, end)):
        flow.hand_over()
    line = Compound(str, (Known(_line), sep, end, *(_as_it_is_now(flow, value) for value in given)))
    flow.prints = True
    label = flow.call(flow.options.label_of_print)
    address = flow.assembly.address("i64", SCRATCH, LIST_WORD)
    notes = flow.assembly.load(POINTER, address, "printing")
    with holding_python(flow):
        _note_value(flow, f"ptr {notes}", Compound(tuple, (label, line)))
    has_room = arithmetic.compare(flow, "gt", flow.state[CHARACTERS_LEFT], ZERO)
    flow.check(has_room, "prints too much in one turn", always=True)


def _line(sep: str, end: str, *values: object) -> str:
    return sep.join(map(str, values)) + end


def _note_value(flow: Flow, notes: str, value: Any) -> None:
    def note(step: str, about: Any = None, number: Value = ZERO) -> None:
        key = step, Known(about)
        if key not in _places:
            _places[key] = len(_steps)
            _steps.append((step, about))
        for each in (Known(_places[key]), number):
            add_number(flow, notes, each)
        characters = CHARACTERS_IN_A_NOTE + (len(about) if type(about) is str else 0)
        left = flow.state[CHARACTERS_LEFT]
        flow.state[CHARACTERS_LEFT] = arithmetic.plus(flow, left, Known(-characters))

    note_part = partial(flow.split, partial(_note_value, flow, notes))
    kind = value.type
    if isinstance(value, Scalar):
        note("number", kind, value)
    elif kind is list:
        note("open")
        operations.each(flow, value, note_part)
        note("gather", list)
    elif isinstance(value, Compound) and kind is str:
        function, *parts = value.parts
        note("open")
        for part in parts:
            note_part(part)
        note("call", function.value)
    elif kind is tuple or isinstance(value, Compound):
        note("open")
        for part in value.parts:
            note_part(part)
        note("gather", kind)
    else:
        note("constant", value.value)


def drop_printed() -> None:
    noted.values.clear()


def take_printed() -> list[Any]:
    """What machine code has printed on this thread since the last call, each with its label."""
    notes = noted.values.copy()
    noted.values.clear()
    stack: list[list[Any]] = [[]]
    for place, number in zip(notes[::2], notes[1::2], strict=False):
        step, about = _steps[place]
        if step == "open":
            stack.append([])
        elif step == "call":
            arguments = stack.pop()
            stack[-1].append(about(*arguments))
        elif step == "gather":
            items = stack.pop()
            stack[-1].append(about(items))
        elif step == "number":
            stack[-1].append(about(number))
        else:
            stack[-1].append(about)
    return stack[0]


FORMS: dict[Any, Callable[..., Value]] = {
    print: _print,
    repr: lambda flow, value, /: text(repr, flow, value),
    str: lambda flow, value, /: text(str, flow, value),
    str.format: partial(text, str.format),
    str.__add__: joined,
    str.__mod__: partial(text, operator.mod),
}
