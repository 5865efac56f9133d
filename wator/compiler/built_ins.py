"""The built-in functions that cannot be written in Python. Each takes the flow, and no Choice."""

import operator
from collections.abc import Callable
from enum import EnumType
from functools import partial
from types import GeneratorType
from typing import Any

from wator.compiler import library
from wator.compiler.arithmetic import COMPARISONS
from wator.compiler.objects import Objects
from wator.compiler.operations import MOST_UNROLLED
from wator.compiler.values import ONE, ZERO, Compound, Known, Value, are_constants
from wator.engine.primitives import Numbering

# Each of these stands for several of Python's types here.
VAGUE: Any = (GeneratorType, enumerate, filter, map, reversed, zip, type({}.items()))


def _item(flow: Objects, items: Value, index: Value, /) -> Value:
    if items.type is Numbering:
        code = flow.operate(flow.as_int(index), Known(len(items.value) - 1), sign="and_")
        is_known, kind = isinstance(code, Known), type(items.value[0])
        return Known(items.value[code.value]) if is_known else code._replace(type=kind)
    if index.type is not slice or not isinstance(index, Compound):
        return flow.item_at(items, index)
    if items.type is list:
        return flow.call(library.sliced, items, *index.parts)
    whole = items.parts if items.type is tuple else flow.fold(lambda x: x[:], items).value
    return flow.fold(lambda *ends: whole[slice(*ends)], *index.parts)


def _delete(flow: Objects, items: Value, index: Value, /) -> Value:
    return flow.drop_last(items) if index == Known(-1) else flow.call(library.pop, items, index)


def _range(flow: Objects, first: Value, *others: Value) -> Value:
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
    kinds = wanted.parts if wanted.type is tuple else [wanted]
    flow.require(not any(Known(kind) in kinds for kind in VAGUE))
    return flow.fold(issubclass, Known(value.type), wanted)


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
    type: lambda flow, value, /: flow.hand_over() if value.type in VAGUE else Known(value.type),
    operator.index: Objects.as_int,
    **{getattr(operator, sign): partial(Objects.operate, sign=sign) for sign in COMPARISONS},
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
