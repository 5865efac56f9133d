"""Python's numbers in 64 bits. Wherever the two could part ways, there is a check."""

import ast
import operator
from typing import Any

from wator.compiler.flow import Flow
from wator.compiler.values import Known, Scalar, Value, is_simple, operand, type_of

TOO_LARGE = "needs a number that is too large for machine code"
EXACT = 2**53  # a float holds every whole number up to here

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# LLVM's names.
_RING = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
COMPARISONS = {
    operator.eq: ("eq", "oeq"),
    operator.ne: ("ne", "une"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


def is_whole(value: Value) -> bool:
    kind = type_of(value)
    return isinstance(kind, type) and issubclass(kind, int) and is_simple(type_of(value))


def is_number(value: Value) -> bool:
    return type_of(value) is float or is_whole(value)


def as_int(flow: Flow, value: Value) -> Value:
    """A bool or an IntEnum as a plain int."""
    if not is_whole(value):
        flow.hand_over()
    if isinstance(value, Known):
        low_bits = (int(value.value) + 2**63) % 2**64 - 2**63
        flow.check(Known(low_bits == value.value or not flow.may_overflow), TOO_LARGE)
        return Known(low_bits)
    if type_of(value) is bool:
        return flow.emit(int, f"zext i1 {operand(value)} to i64")
    return Scalar(int, operand(value))


def as_float(flow: Flow, value: Value, exactly: bool = False) -> Value:
    if type_of(value) is float:
        return value
    whole = as_int(flow, value)
    if isinstance(whole, Known):
        flow.check(Known(not exactly or abs(whole.value) <= EXACT), TOO_LARGE)
        return Known(float(whole.value))
    if exactly and flow.checked:
        shifted = flow.emit(int, f"add i64 {operand(whole)}, {EXACT}")
        flow.check(is_below(flow, shifted, Known(2 * EXACT + 1)), TOO_LARGE)
    return flow.emit(float, f"sitofp i64 {operand(whole)} to double")


def is_below(flow: Flow, number: Value, limit: Value) -> Value:
    """From 0 to just under the limit?"""
    if isinstance(number, Known) and isinstance(limit, Known):
        return Known(0 <= number.value < limit.value)
    return flow.emit(bool, f"icmp ult i64 {operand(number)}, {operand(limit)}")


def at_most(flow: Flow, number: Value, most: int) -> Scalar:
    """A number kept from 0 to `most`, so that it is safe even where its check does not apply."""
    return flow.emit(
        int, flow.call_text("i64", "llvm.umin.i64", f"i64 {operand(number)}", f"i64 {most}")
    )


def float_function(flow: Flow, name: str, *numbers: Value) -> Scalar:
    arguments = (f"double {operand(number)}" for number in numbers)
    return flow.emit(float, flow.call_text("double", f"llvm.{name}.f64", *arguments))


def rounded(flow: Flow, how: str, number: Value) -> Value:
    """A number as an int, by LLVM's `trunc`, `floor`, `ceil` or `rint`."""
    if type_of(number) is not float:
        return as_int(flow, number)
    size = float_function(flow, "fabs", number)
    flow.check(compare(flow, operator.lt, size, Known(2.0**63)), TOO_LARGE)
    whole = f"double {operand(float_function(flow, how, number))}"
    return flow.emit(int, flow.call_text("i64", "llvm.fptosi.sat.i64.f64", whole))


def compare(flow: Flow, sign: Any, a: Value, b: Value) -> Value:
    if isinstance(a, Known) and isinstance(b, Known):
        return Known(sign(a.value, b.value))
    if float in (type_of(a), type_of(b)):
        x, y = (operand(as_float(flow, each, exactly=True)) for each in (a, b))
        return flow.emit(bool, f"fcmp {COMPARISONS[sign][1]} double {x}, {y}")
    x, y = (operand(as_int(flow, each)) for each in (a, b))
    return (
        Known(sign(0, 0))
        if x == y
        else flow.emit(bool, f"icmp {COMPARISONS[sign][0]} i64 {x}, {y}")
    )


def calculate(flow: Flow, sign: Any, a: Value, b: Value) -> Value:
    """Any operator on whole numbers but **, and + - * / on floats."""
    if sign is operator.truediv:
        both_whole = is_whole(a) and is_whole(b)  # Python divides those exactly, and then rounds
        a, b = (as_float(flow, each, exactly=both_whole) for each in (a, b))
        flow.check(compare(flow, operator.ne, b, Known(0.0)), "divides by zero")
        return flow.emit(float, f"fdiv double {operand(a)}, {operand(b)}")
    if float in (type_of(a), type_of(b)) and sign in _RING:
        x, y = (operand(as_float(flow, each)) for each in (a, b))
        return flow.emit(float, f"f{_RING[sign]} double {x}, {y}")
    if type_of(a) is type_of(b) is bool and sign in _BITWISE:
        return flow.emit(bool, f"{_BITWISE[sign]} i1 {operand(a)}, {operand(b)}")
    a, b = as_int(flow, a), as_int(flow, b)
    if sign in (operator.floordiv, operator.mod):
        return _divide(flow, sign, a, b)
    if sign in (operator.lshift, operator.rshift):
        return _shift(flow, sign, a, b)
    if sign in _BITWISE or not flow.may_overflow:
        return flow.emit(int, f"{(_RING | _BITWISE)[sign]} i64 {operand(a)}, {operand(b)}")
    name, operands = f"llvm.s{_RING[sign]}.with.overflow.i64", (f"i64 {operand(x)}" for x in (a, b))
    pair = flow.emit(tuple, flow.call_text("{i64, i1}", name, *operands)).register
    flow.check(flow.negated(flow.emit(bool, f"extractvalue {{i64, i1}} {pair}, 1")), TOO_LARGE)
    return flow.emit(int, f"extractvalue {{i64, i1}} {pair}, 0")


def _divide(flow: Flow, sign: Any, a: Value, b: Value) -> Value:
    """Python rounds a quotient down, where the processor rounds it toward zero."""
    x, y = operand(a), operand(b)
    if isinstance(b, Known) and b.value > 0 and b.value.bit_count() == 1:
        if sign is operator.mod:
            return flow.emit(int, f"and i64 {x}, {b.value - 1}")
        return flow.emit(int, f"ashr i64 {x}, {b.value.bit_length() - 1}")
    if not (isinstance(b, Known) and b.value > 0):
        is_least = operand(compare(flow, operator.eq, a, Known(-(2**63))))
        is_bad = flow.emit(
            bool, f"or i1 {is_least}, {operand(compare(flow, operator.eq, b, Known(0)))}"
        )
        flow.check(flow.negated(is_bad), TOO_LARGE)
        y = flow.select(is_bad.register, int, "1", y)
    rest = flow.emit(int, f"srem i64 {x}, {y}").register
    signs = flow.emit(int, f"xor i64 {rest}, {y}").register
    differ = flow.emit(bool, f"icmp slt i64 {signs}, 0").register
    is_over = flow.select(flow.emit(bool, f"icmp ne i64 {rest}, 0").register, bool, differ, "0")
    if sign is operator.mod:
        return flow.emit(int, f"add i64 {rest}, {flow.select(is_over, int, y, '0')}")
    quotient = flow.emit(int, f"sdiv i64 {x}, {y}").register
    return flow.emit(int, f"sub i64 {quotient}, {flow.select(is_over, int, '1', '0')}")


def _shift(flow: Flow, sign: Any, a: Value, b: Value) -> Value:
    flow.check(is_below(flow, b, Known(64)), TOO_LARGE)
    places = operand(b if isinstance(b, Known) else at_most(flow, b, 63))
    if sign is operator.rshift:
        return flow.emit(int, f"ashr i64 {operand(a)}, {places}")
    shifted = flow.emit(int, f"shl i64 {operand(a)}, {places}")
    if flow.may_overflow:
        back = flow.emit(int, f"ashr i64 {shifted.register}, {places}")
        flow.check(compare(flow, operator.eq, back, a), TOO_LARGE)
    return shifted
