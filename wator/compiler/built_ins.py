"""The built-in functions that cannot be written in Python. Each takes the flow, and no Choice."""

import itertools
import operator
from abc import ABCMeta
from collections.abc import Callable
from enum import EnumType
from functools import partial
from types import GeneratorType, GetSetDescriptorType, UnionType
from typing import Any

from wator.compiler import arithmetic, library, lists, operations
from wator.compiler.arithmetic import COMPARISONS
from wator.compiler.dicts import View
from wator.compiler.flow import Flow
from wator.compiler.operations import MOST_UNROLLED, USUAL_METACLASSES, member_of
from wator.compiler.values import ONE, ZERO, Compound, Known, Value, are_constants
from wator.engine.primitives import Numbering

# The compiler takes every iterator for a generator, though Python has many types of them.
ITERATORS: Any = (GeneratorType, enumerate, filter, map, reversed, zip, type(iter([])))
ITERATORS += (itertools.product,)


def _item(flow: Flow, items: Value, index: Value, /) -> Value:
    if items.type is Numbering:
        mask = Known(len(items.value) - 1)
        code = operations.operate(flow, arithmetic.as_int(flow, index), mask, sign="and_")
        if isinstance(code, Known):
            return Known(items.value[code.value])
        return code._replace(type=type(items.value[0]))
    if index.type is not slice or not isinstance(index, Compound):
        return lists.item_at(flow, items, index)
    flow.require(items.type in (list, tuple) or isinstance(items, Known))
    if items.type is list:
        return flow.call(library.sliced, items, *index.parts)
    whole = items.parts if items.type is tuple else items.value
    return operations.fold(flow, lambda *ends: whole[slice(*ends)], *index.parts)


def _delete(flow: Flow, items: Value, index: Value, /) -> Value:
    if index == Known(-1):
        return lists.drop_last(flow, items)
    return flow.call(library.pop, items, index)


def _range(flow: Flow, first: Value, /, *others: Value) -> Value:
    flow.require(len(others) <= 2)
    start, stop = (first, others[0]) if others else (ZERO, first)
    step = arithmetic.as_int(flow, others[1]) if len(others) == 2 else ONE
    flow.check(operations.truth(flow, step), "has a step of zero")
    return Compound(range, (arithmetic.as_int(flow, start), arithmetic.as_int(flow, stop), step))


def _walk_range(flow: Flow, numbers: Value, /) -> Value:
    if are_constants(*numbers.parts):
        known = range(*(end.value for end in numbers.parts))
        beyond_unrolling = known[MOST_UNROLLED:]  # `len` fails on a huge range
        if not beyond_unrolling:
            return flow.wrapped(tuple(known))
    return flow.call(library.walk_range, *numbers.parts)


def _next(flow: Flow, items: Value, /, *default: Value) -> Value:
    flow.require(items.type is GeneratorType and len(default) <= 1)
    return flow.call(library.next_item, items, *default)


def _product(flow: Flow, *sources: Value, repeat: Value = ONE) -> Value:
    flow.require(are_constants(repeat) and repeat.type is int and 0 < repeat.value <= MOST_UNROLLED)
    pools = [flow.call(list, items) for items in sources]
    return flow.call(library.product, *pools * repeat.value)


def _isinstance(flow: Flow, value: Value, wanted: Value, /) -> Value:
    if wanted.type is UnionType:
        wanted = flow.wrapped(wanted.value.__args__)
    if wanted.type is tuple:
        return flow.call(library.is_one_of, value, wanted)
    flow.require(wanted.type in USUAL_METACLASSES)
    flow.require(type(member_of(value.type.__mro__, "__class__")) is GetSetDescriptorType)
    answers = set()
    for kind in _types_of(value):
        look_up = partial(issubclass, kind, wanted.value)
        if wanted.type is ABCMeta and not flow.context.is_trusted:
            # `register` can change the answer.
            flow.assumptions.note(kind, (issubclass, wanted.value), look_up)
        answers.add(look_up())
    flow.require(len(answers) == 1)
    return Known(answers.pop())


def _types_of(value: Value) -> Any:
    """Those that it may have in Python."""
    if value.type is GeneratorType:
        return ITERATORS
    if value.type is View and isinstance(value, Compound):
        return (value.tag,)
    return (value.type,)


def _type(flow: Flow, value: Value, /) -> Value:
    kind, *others = _types_of(value)
    flow.require(not others)
    return Known(kind)


def _compare(sign: str, flow: Flow, a: Value, b: Value, /) -> Value:
    return operations.operate(flow, a, b, sign=sign)


def _convert(kind: type, flow: Flow, x: Value, /) -> Value:
    if are_constants(x):
        return operations.fold(flow, kind, x)
    if kind is float:
        return arithmetic.as_float(flow, x)
    return arithmetic.rounded(flow, x, how="trunc")


FORMS: dict[Any, Callable[..., Value]] = {
    abs: lambda flow, number, /: operations.special(flow, "__abs__", number),
    bool: operations.truth,
    float: partial(_convert, float),
    int: partial(_convert, int),
    isinstance: _isinstance,
    iter: operations.iterator,
    len: lambda flow, items, /: operations.special(flow, "__len__", items),
    next: _next,
    range: _range,
    super: lambda flow, after, owner, /: Compound(super, (after, owner)),
    tuple: operations.as_tuple,
    type: _type,
    itertools.product: _product,
    operator.index: lambda flow, number, /: arithmetic.as_int(flow, number),
    **{getattr(operator, sign): partial(_compare, sign) for sign in COMPARISONS},
    **{
        kind.__bool__: lambda flow, x: arithmetic.compare(flow, "ne", x, ZERO)
        for kind in (int, float)
    },
    **{kind.__getitem__: _item for kind in (list, tuple, str, bytes)},
    float.__abs__: arithmetic.fabs,
    list.__delitem__: _delete,
    list.__len__: lists.length,
    list.__setitem__: lists.set_item,
    list.append: lambda flow, items, item, /: lists.append(flow, items, item),
    list.remove: lists.remove,
    range.__iter__: _walk_range,
    tuple.__add__: lambda flow, a, b: Compound(tuple, a.parts + b.parts),
    range.__len__: lambda flow, numbers, /: flow.call(library.length_of_range, *numbers.parts),
    tuple.__iter__: lambda flow, items, /: items,
    tuple.__len__: lists.length,
    EnumType.__iter__: lambda flow, kind: operations.fold(flow, tuple, kind),
    EnumType.__len__: lambda flow, kind: operations.fold(flow, len, kind),
}
