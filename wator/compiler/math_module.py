"""Every function of Python's `math`, and `round`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from wator.compiler import arithmetic
from wator.compiler.assembly import Barrier
from wator.compiler.flow import Flow
from wator.compiler.python_calls import ask_python
from wator.compiler.values import NONE, Known, Value

# Python hands these to the C library, and differs from it only where a number is not finite.
C_FUNCTIONS = "acos acosh asin asinh atan atanh cbrt cos cosh exp exp2 expm1 log log10 sin sinh"
C_FUNCTIONS += " tan tanh"
C_PAIRS = "atan2 fmod pow"
# Python works these out itself, at least on some systems (log2 on Windows), so machine code asks.
# Each has the type of its result.
PYTHONS = {
    float: "dist erf erfc fma fmax fmin fsum gamma hypot ldexp lgamma log1p log2 nextafter"
    " remainder ulp",
    int: "comb factorial gcd isqrt lcm perm",
    bool: "isclose isnormal issubnormal signbit",
}
FLOAT_SUMPROD: Any = partial(getattr(math, "sumprod", lambda: None))  # Python 3.11 has none


def _finite(flow: Flow, number: Value) -> Value:
    number = arithmetic.as_float(flow, number)
    size = arithmetic.fabs(flow, number)
    flow.check(arithmetic.compare(flow, "lt", size, Known(math.inf)), "is not a finite number")
    return number


def _c_function(name: str, count: int, flow: Flow, *numbers: Value) -> Value:
    if name == "log" and len(numbers) == 2:
        of_number, of_base = (_c_function(name, 1, flow, n) for n in numbers)
        return arithmetic.calculate(flow, "truediv", of_number, of_base)
    if len(numbers) != count:
        flow.hand_over()
    text = flow.assembly.call_text("double", name, *(f"double {_finite(flow, n)}" for n in numbers))
    return _finite(flow, flow.assembly.emit(float, f"{text} nobuiltin", Barrier))


def _instruction(name: str, count: int, flow: Flow, *numbers: Value) -> Value:
    if len(numbers) != count:
        flow.hand_over()
    operands = [_finite(flow, number) for number in numbers]
    return _finite(flow, flow.assembly.intrinsic(float, f"{name}.f64", *operands))


def _rounded(how: str, flow: Flow, number: Value, /) -> Value:
    return arithmetic.rounded(flow, number, how=how)


def _round(flow: Flow, number: Value, ndigits: Value = NONE) -> Value:
    if ndigits == NONE:
        return arithmetic.rounded(flow, number, how="rint")
    return ask_python(flow, partial(round), float if number.type is float else int, number, ndigits)


def _ask_python(function: Any, result: type, flow: Flow, *given: Value, **named: Value) -> Value:
    flow.require(all(isinstance(x, Known) and x.type in (bool, int, float) for x in named.values()))
    keywords = {name: known.value for name, known in named.items()}
    return ask_python(flow, partial(function, **keywords), result, *given)


def _product(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def _sumprod(p: Any, q: Any, /) -> Any:
    p = list(p)
    q = list(q)
    if any(type(number) is float for number in p + q):
        return FLOAT_SUMPROD(p, q)
    return sum(a * b for a, b in zip(p, q, strict=True))


def _frexp(number: float, /) -> tuple[float, int]:
    number = math.copysign(number, number)
    exponent = 0
    while number and abs(number) < 0.5:
        number = number * 2
        exponent = exponent - 1
    while abs(number) >= 1:
        number = number / 2
        exponent = exponent + 1
    return number, exponent


def _modf(number: float, /) -> tuple[float, float]:
    rest = math.fmod(number, 1)
    return rest, math.copysign(number - rest, number)


IN_PYTHON: dict[Any, Any] = {
    math.degrees: lambda angle, /: angle * (180 / math.pi),
    math.frexp: _frexp,
    math.isfinite: lambda number, /: math.fabs(number) < math.inf,
    math.isinf: lambda number, /: math.fabs(number) == math.inf,
    math.isnan: lambda number, /: not math.fabs(number) >= 0,
    math.modf: _modf,
    math.prod: _product,
    math.radians: lambda angle, /: angle * (math.pi / 180),
    FLOAT_SUMPROD.func: _sumprod,
}
FORMS: dict[Any, Callable[..., Value]] = {
    round: _round,
    math.copysign: partial(_instruction, "copysign", 2),
    math.fabs: arithmetic.fabs,
    math.sqrt: partial(_instruction, "sqrt", 1),
    FLOAT_SUMPROD: partial(_ask_python, FLOAT_SUMPROD, float),
    **{getattr(math, name): partial(_rounded, name) for name in ("ceil", "floor", "trunc")},
    **{getattr(math, name): partial(_c_function, name, 1) for name in C_FUNCTIONS.split()},
    **{getattr(math, name): partial(_c_function, name, 2) for name in C_PAIRS.split()},
    **{
        getattr(math, name): partial(_ask_python, getattr(math, name), result)
        for result, names in PYTHONS.items()
        for name in names.split()
        if hasattr(math, name)
    },
}
