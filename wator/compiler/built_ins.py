"""The built-in functions that cannot be written in Python. Each takes the flow, and no Choice."""

import operator
from abc import ABCMeta
from collections.abc import Callable
from enum import EnumType
from functools import partial
from types import GeneratorType, GetSetDescriptorType, UnionType
from typing import Any

from wator.compiler import library
from wator.compiler.arithmetic import COMPARISONS
from wator.compiler.dicts import View
from wator.compiler.objects import Objects
from wator.compiler.operations import MOST_UNROLLED, USUAL_METACLASSES, member_of
from wator.compiler.values import ONE, ZERO, Compound, Known, Value, are_constants
from wator.engine.primitives import Numbering

# The compiler takes every iterator for a generator, though Python has many types of them.
ITERATORS: Any = (GeneratorType, enumerate, filter, map, reversed, zip, type(iter([])))


def _item(flow: Objects, items: Value, index: Value, /) -> Value:
    if items.type is Numbering:
        code = flow.operate(flow.as_int(index), Known(len(items.value) - 1), sign="and_")
        is_known, kind = isinstance(code, Known), type(items.value[0])
        return Known(items.value[code.value]) if is_known else code._replace(type=kind)
    if index.type is not slice or not isinstance(index, Compound):
        return flow.item_at(items, index)
    flow.require(items.type in (list, tuple) or isinstance(items, Known))
    if items.type is list:
        return flow.call(library.sliced, items, *index.parts)
    whole = items.parts if items.type is tuple else items.value
    return flow.fold(lambda *ends: whole[slice(*ends)], *index.parts)


def _delete(flow: Objects, items: Value, index: Value, /) -> Value:
    return flow.drop_last(items) if index == Known(-1) else flow.call(library.pop, items, index)


def _range(flow: Objects, first: Value, /, *others: Value) -> Value:
    start, stop, step = (first, *others, ONE)[:3] if others else (ZERO, first, ONE)
    flow.require(len(others) <= 2)
    flow.check(flow.truth(step := flow.as_int(step)), "has a step of zero")
    return Compound(range, (flow.as_int(start), flow.as_int(stop), step))


def _walk_range(flow: Objects, numbers: Value, /) -> Value:
    is_known = are_constants(*numbers.parts)
    if is_known and not (known := range(*(end.value for end in numbers.parts)))[MOST_UNROLLED:]:
        return flow.wrapped(tuple(known))
    return flow.call(library.walk_range, *numbers.parts)


def _isinstance(flow: Objects, value: Value, wanted: Value, /) -> Value:
    if wanted.type is UnionType:
        wanted = flow.wrapped(wanted.value.__args__)
    if wanted.type is tuple:
        return flow.call(library.is_one_of, value, wanted)
    flow.require(wanted.type in USUAL_METACLASSES)
    flow.require(type(member_of(value.type.__mro__, "__class__")) is GetSetDescriptorType)
    answers = set()
    for kind in _types_of(value):
        look_up = partial(issubclass, kind, wanted.value)
        if (
            wanted.type is ABCMeta and not flow.context.is_trusted
        ):  # `register` can change the answer
            flow.assumptions.note(kind, (issubclass, wanted.value), look_up)
        answers.add(look_up())
    flow.require(len(answers) == 1)
    return Known(answers.pop())


def _types_of(value: Value) -> Any:
    """Those that it may have in Python."""
    if value.type is GeneratorType:
        return ITERATORS
    return (value.tag if value.type is View and isinstance(value, Compound) else value.type,)


def _type(flow: Objects, value: Value, /) -> Value:
    kind, *others = _types_of(value)
    return flow.hand_over() if others else Known(kind)


def _compare(sign: str, flow: Objects, a: Value, b: Value, /) -> Value:
    return flow.operate(a, b, sign=sign)


def _convert(kind: type, flow: Objects, x: Value, /) -> Value:
    if are_constants(x):
        return flow.fold(kind, x)
    return flow.as_float(x) if kind is float else flow.rounded(x, how="trunc")


FORMS: dict[Any, Callable[..., Value]] = {
    abs: lambda flow, number, /: flow.special("__abs__", number),
    bool: Objects.truth,
    float: partial(_convert, float),
    int: partial(_convert, int),
    isinstance: _isinstance,
    iter: Objects.iterator,
    len: lambda flow, items, /: flow.special("__len__", items),
    range: _range,
    super: lambda flow, after, owner, /: Compound(super, (after, owner)),
    type: _type,
    operator.index: lambda flow, number, /: flow.as_int(number),
    **{getattr(operator, sign): partial(_compare, sign) for sign in COMPARISONS},
    **{kind.__bool__: lambda flow, x: flow.compare("ne", x, ZERO) for kind in (int, float)},
    **{kind.__getitem__: _item for kind in (list, tuple, str, bytes)},
    float.__abs__: lambda flow, x: flow.intrinsic(float, "fabs.f64", flow.as_float(x)),
    list.__delitem__: _delete,
    list.__len__: Objects.length,
    list.__setitem__: Objects.set_item,
    list.append: lambda flow, items, item, /: flow.append(items, item),
    range.__iter__: _walk_range,
    tuple.__add__: lambda flow, a, b: Compound(tuple, a.parts + b.parts),
    tuple.__len__: Objects.length,
    EnumType.__iter__: lambda flow, kind: flow.fold(tuple, kind),
    EnumType.__len__: lambda flow, kind: flow.fold(len, kind),
}
