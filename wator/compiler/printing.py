"""`print`, and the strings that are made for it: machine code notes values, and Python words them.

Any other use of a string that is made while running hands over.
"""

import re
from functools import partial
from types import FunctionType
from typing import Any

from wator.compiler import lists
from wator.compiler.objects import Objects
from wator.compiler.operations import are_constants
from wator.compiler.python_calls import add_number, holding_python
from wator.compiler.values import (
    NONE,
    Compound,
    Known,
    Pointer,
    Scalar,
    Value,
    is_simple,
    type_of,
)

SPACE, NEWLINE = Known(" "), Known("\n")
LIST_WORD = 1  # where scratch memory has the address of the Python list that takes the notes

# A note is a place in this table, and a number. Each step works on a stack of lists of values.
_steps: list[tuple[str, Any]] = []
_places: dict[tuple[str, Known], int] = {}


class Worded(str):
    """What an object's own __repr__ gave, for where Python would have called that."""

    __repr__ = str.__str__


def text(function: Any, flow: Objects, *given: Value) -> Any:
    """The string that a function with no side effects will make of some values."""

    def of(*values: Any) -> Value:
        if are_constants(*values):
            return flow.fold(function, *values)
        is_plain = function in (str, repr, _joined) or (
            function is format and values[1] == Known("")
        )
        if not is_plain:
            _try_out(flow, function, values)
        return Compound(str, (Known(function), *(_as_it_is_now(flow, value) for value in values)))

    return flow.split_all(given, of)


def _joined(*parts: str) -> str:
    return "".join(parts)


joined = partial(text, _joined)


def _try_out(flow: Objects, function: Any, values: tuple[Any, ...]) -> None:
    """A format that suits one number suits all of its type, so one try will do."""

    def sample(value: Any) -> Any:
        if type_of(value) is tuple:
            return tuple(map(sample, value.parts))
        if isinstance(value, Known) and is_simple(type_of(value)):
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
    if re.search(r"c}|c$|%\W*\d*c|\*|{[^}]*{" + ("" if is_whole else r"|%\W*\d*[di]"), pattern):
        flow.hand_over()
    flow.fold(lambda: function(*samples))


def _as_it_is_now(flow: Objects, value: Any) -> Any:
    """A list may change before it is printed, and an object's __repr__ may read the fish."""
    kind = type_of(value)
    if kind is tuple:
        return Compound(
            tuple, tuple(flow.split(x, partial(_as_it_is_now, flow)) for x in value.parts)
        )
    if kind is list:
        copy = lists.new_list(flow)
        flow.each(
            value, lambda x: lists.append(flow, copy, flow.split(x, partial(_as_it_is_now, flow)))
        )
        return copy
    if is_simple(kind) or (isinstance(value, Known) and isinstance(value.value, type)):
        return value
    if type(kind.__repr__) is not FunctionType or (kind.__str__, kind.__format__) != (
        object.__str__,
        object.__format__,
    ):
        flow.hand_over()
    words = flow.call(Known(kind.__repr__), value)
    return flow.split(
        words,
        lambda x: Compound(str, (Known(Worded), x)) if type_of(x) is str else flow.hand_over(),
    )


def print_(
    flow: Objects,
    *given: Value,
    sep: Value = SPACE,
    end: Value = NEWLINE,
    flush: Value = NONE,
) -> Value:
    if not are_constants(sep, end, flush) or not all(type_of(x) is str for x in (sep, end)):
        flow.hand_over()
    line = Compound(str, (Known(_line), sep, end, *(_as_it_is_now(flow, value) for value in given)))
    flow.prints, label = True, flow.call(flow.label_of_print)
    address = flow.address("i64", Scalar(Pointer, "%scratch"), Known(LIST_WORD))
    with holding_python(flow):
        _note_value(
            flow, f"ptr {flow.load('ptr', address, 'printing')}", Compound(tuple, (label, line))
        )
    return NONE


def _line(sep: str, end: str, *values: object) -> str:
    return sep.join(map(str, values)) + end


def _note_value(flow: Objects, notes: str, value: Any) -> None:
    def note(step: str, about: Any = None, number: Value = lists.ZERO) -> None:
        if (key := (step, Known(about))) not in _places:
            _places[key] = len(_steps)
            _steps.append((step, about))
        for each in (Known(_places[key]), number):
            add_number(flow, notes, each)

    kind = type_of(value)
    if isinstance(value, Scalar):
        note("number", kind, value)
    elif kind in (list, tuple) or isinstance(value, Compound):
        note("open")
        items = value if kind is not str else Compound(tuple, value.parts[1:])
        for part in items.parts if kind is not list else ():
            flow.split(part, partial(_note_value, flow, notes))
        if kind is list:
            flow.each(items, lambda part: flow.split(part, partial(_note_value, flow, notes)))
        note("call", value.parts[0].value) if kind is str else note("gather", kind)
    else:
        note("constant", value.value)


def texts_of(notes: list[Any]) -> list[str]:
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
