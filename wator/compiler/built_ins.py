"""The built-in functions that cannot be written in Python. Each takes the flow, and no Choice."""

import math
import operator
from collections.abc import Callable
from enum import EnumType
from functools import partial
from types import GeneratorType
from typing import Any

from wator.compiler import arithmetic, library, lists, printing
from wator.compiler.arithmetic import as_float, as_int, compare, float_function, rounded
from wator.compiler.objects import Objects
from wator.compiler.operations import View, are_constants
from wator.compiler.python_calls import ask_python
from wator.compiler.values import (
    NONE,
    Compound,
    Known,
    Scalar,
    Value,
    is_scalar,
    operand,
    type_of,
)

# Python hands these to the C library, and differs from it only where a number is not finite.
C_FUNCTIONS = (
    "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 "
    "sin sinh tan tanh"
)
C_PAIRS = "atan2 fmod pow"
# Python works these out itself, so machine code asks it. Each has the type of its result.
PYTHONS = {
    float: "dist fma fsum gamma hypot ldexp lgamma nextafter remainder ulp",
    int: "comb factorial gcd isqrt lcm perm",
    bool: "isclose",
}


def _finite(flow: Objects, number: Value) -> Value:
    size = float_function(flow, "fabs", number := as_float(flow, number))
    flow.check(compare(flow, operator.lt, size, Known(math.inf)), "is not a finite number")
    return number


def _c_function(name: str, count: int, flow: Objects, *numbers: Value) -> Value:
    if name == "log" and len(numbers) == 2:
        return arithmetic.calculate(
            flow, operator.truediv, *(_c_function(name, 1, flow, n) for n in numbers)
        )
    if len(numbers) != count:
        flow.hand_over()
    arguments = (f"double {operand(_finite(flow, number))}" for number in numbers)
    flow.barrier(
        f"{(result := flow.name())} = {flow.call_text('double', name, *arguments)} nobuiltin"
    )
    return _finite(flow, Scalar(float, result))


def _instruction(name: str, flow: Objects, *numbers: Value) -> Value:
    if len(numbers) != 1 + (name == "copysign"):
        flow.hand_over()
    if name == "fabs":
        return float_function(flow, name, as_float(flow, numbers[0]))
    return _finite(flow, float_function(flow, name, *(_finite(flow, each) for each in numbers)))


def _abs(flow: Objects, number: Value, /) -> Any:
    if type_of(number) is float:
        return float_function(flow, "fabs", number)
    number = as_int(flow, number)
    is_negative = compare(flow, operator.lt, number, Known(0))
    return flow.branch(
        is_negative, lambda: flow.operate(operator.sub, Known(0), number), lambda: number
    )


def _round(flow: Objects, number: Value, ndigits: Value = NONE) -> Value:
    if ndigits == NONE:
        return rounded(flow, "rint", number)
    return ask_python(
        flow, partial(round), float if type_of(number) is float else int, number, ndigits
    )


def _range(flow: Objects, *ends: Value) -> Value:
    if are_constants(*ends) or not 1 <= len(ends) <= 3:
        return flow.fold(range, *ends) if are_constants(*ends) else flow.hand_over()
    ends = tuple(as_int(flow, end) for end in (*[Known(0)][: len(ends) == 1], *ends, Known(1))[:3])
    flow.check(flow.truth(ends[2]), "has a step of zero")
    return Compound(range, ends)


def _type(flow: Objects, value: Value, /) -> Value:
    kind = type_of(value)
    return flow.hand_over() if kind in (GeneratorType, View) else Known(kind)


def _isinstance(flow: Objects, value: Value, wanted: Any, /) -> Value:
    kinds = wanted.parts if type_of(wanted) is tuple else [wanted]
    iterators = (GeneratorType, enumerate, filter, map, reversed, zip)  # all one type here
    if not all(
        isinstance(k, Known) and isinstance(k.value, type) and k.value not in iterators
        for k in kinds
    ):
        flow.hand_over()
    return Known(issubclass(type_of(value), tuple(kind.value for kind in kinds)))


def _append(flow: Objects, items: Value, item: Value, /) -> Value:
    lists.append(flow, items if type_of(items) is list else flow.hand_over(), item)
    return NONE


def _view(part: int | None, flow: Objects, table: Any, /) -> Value:
    pairs = table.parts if type_of(table) is dict else flow.hand_over()
    return Compound(View, pairs if part is None else tuple(pair.parts[part] for pair in pairs))


def enum_member(kind: EnumType, flow: Objects, value: Value, /) -> Value:
    if not (is_scalar(kind) and arithmetic.is_whole(value) and isinstance(value, Scalar)):
        return flow.call(library.member_of, Known(kind), value)
    number = as_int(flow, value)
    flow.check(arithmetic.is_below(flow, number, Known(len(kind))), f"is no {kind.__name__}")
    return Scalar(kind, arithmetic.at_most(flow, number, len(kind) - 1).register)


def _ask_python(
    function: Any, result: type, flow: Objects, *arguments: Value, **keywords: Any
) -> Value:
    if not are_constants(*keywords.values()):
        flow.hand_over()
    return ask_python(
        flow, partial(function, **{k: v.value for k, v in keywords.items()}), result, *arguments
    )


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    abs: _abs,
    bool: lambda flow, value, /: flow.truth(value),
    float: lambda flow, x, /: flow.fold(float, x) if are_constants(x) else as_float(flow, x),
    int: lambda flow, x, /: flow.fold(int, x) if are_constants(x) else rounded(flow, "trunc", x),
    isinstance: _isinstance,
    iter: lambda flow, items, /: flow.iterator(items),
    len: lambda flow, items, /: flow.length(items),
    operator.index: lambda flow, number, /: as_int(flow, number),
    range: _range,
    round: _round,
    super: lambda flow, after, owner, /: Compound(super, (after, owner)),
    type: _type,
    library.FLOAT_SUMPROD: partial(_ask_python, library.FLOAT_SUMPROD, float),
    list.append: _append,
    print: printing.print_,
    repr: lambda flow, value, /: printing.text(repr, flow, value),
    str: lambda flow, value, /: printing.text(str, flow, value),
    str.format: partial(printing.text, str.format),
    dict.items: partial(_view, None),
    dict.keys: partial(_view, 0),
    dict.values: partial(_view, 1),
    **{
        sign: partial(lambda s, flow, a, b, /: flow.operate(s, a, b), sign)
        for sign in arithmetic.COMPARISONS
    },
    **{
        getattr(math, n): partial(lambda n, flow, x, /: rounded(flow, n, x), n)
        for n in ("ceil", "floor", "trunc")
    },
    **{getattr(math, n): partial(_instruction, n) for n in ("copysign", "fabs", "sqrt")},
    **{getattr(math, n): partial(_c_function, n, 1) for n in C_FUNCTIONS.split()},
    **{getattr(math, n): partial(_c_function, n, 2) for n in C_PAIRS.split()},
    **{
        getattr(math, name): partial(_ask_python, getattr(math, name), result)
        for result, names in PYTHONS.items()
        for name in names.split()
        if hasattr(math, name)
    },
}
