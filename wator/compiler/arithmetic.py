"""Python's numbers in 64 bits. Wherever the two could part ways, there is a check."""

import operator
from collections.abc import Callable

from wator.compiler.assembly import llvm_type
from wator.compiler.flow import Flow
from wator.compiler.proofs import MOST_NUMBERS
from wator.compiler.values import ONE, TRUE, ZERO, Known, Scalar, Value, are_known, is_simple

TOO_LARGE = "needs a number that is too large for machine code"
EXACT = 2**53  # a float holds every whole number up to here

# An operator's `sign` is its name in Python's `operator`. With each goes LLVM's name.
COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}
BITWISE = ("and_", "or_", "xor")
_RING = ("add", "sub", "mul")


def is_whole(value: Value) -> bool:
    return issubclass(value.type, int) and is_simple(value.type)


def is_number(value: Value) -> bool:
    return value.type is float or is_whole(value)


def as_int(flow: Flow, value: Value) -> Value:
    """A bool or an IntEnum as a plain int."""
    flow.require(is_whole(value))
    if isinstance(value, Known):
        low_bits = (int(value.value) + 2**63) % 2**64 - 2**63
        flow.require(low_bits == value.value or not flow.context.is_checked, TOO_LARGE)
        return Known(low_bits)
    if value.type is bool:
        number = flow.assembly.once(int, f"zext i1 {value} to i64")
        flow.assembly.proofs.note_numbers(number, (0, 1))
        return number
    return value._replace(type=int)


def as_float(flow: Flow, value: Value, exactly: bool = False) -> Value:
    if value.type is float:
        return value
    if isinstance(value, Known) and is_whole(value):
        flow.require(abs(value.value) <= (EXACT if exactly else 1e308), TOO_LARGE)
        return Known(float(value.value))
    whole = as_int(flow, value)
    if exactly:
        shifted = flow.assembly.binary("add", whole, Known(EXACT))
        flow.check(is_below(flow, shifted, Known(2 * EXACT + 1)), TOO_LARGE)
    return flow.assembly.once(float, f"sitofp i64 {whole} to double")


def fabs(flow: Flow, number: Value, /) -> Value:
    """Any number as a float, without its sign."""
    return flow.assembly.intrinsic(float, "fabs.f64", as_float(flow, number))


def is_below(flow: Flow, number: Value, limit: Value) -> Value:
    """From 0 to just under the limit?"""
    return _tested(flow, "ult", lambda number, limit: 0 <= number < limit, number, limit)


def are_same_number(flow: Flow, a: Value, b: Value) -> Value:
    """For two flags, or two objects of one class that are nothing but their numbers."""
    return _tested(flow, "eq", operator.eq, a, b)


def _tested(flow: Flow, name: str, test: Callable[[int, int], bool], a: Value, b: Value) -> Value:
    """One of LLVM's tests of two whole numbers, unless its answer is certain."""
    answers = flow.assembly.proofs.results_of(test, a, b)
    if len(answers) == 1:
        return Known(*answers)
    return flow.assembly.once(bool, f"icmp {name} {llvm_type(a.type)} {a}, {b}")


def at_most(flow: Flow, number: Value, most: int) -> Scalar:
    """A number kept from 0 to `most`, so that it is safe even where its check is left out."""
    return flow.assembly.intrinsic(int, "umin.i64", number, Known(most))


def plus(flow: Flow, a: Value, b: Value) -> Value:
    """For counts, which cannot overflow."""
    a = as_int(flow, a)
    b = as_int(flow, b)
    if are_known(a, b):
        return Known(a.value + b.value)
    return flow.assembly.binary("add", a, b)


def high_product(flow: Flow, dice: Value, sides: Value) -> Value:
    assembly = flow.assembly
    x, y = (assembly.once(int, f"zext i64 {each} to i128") for each in (dice, sides))
    product = assembly.once(int, f"mul i128 {x}, {y}")
    high = assembly.once(int, f"lshr i128 {product}, 64")
    result = assembly.once(int, f"trunc i128 {high} to i64")
    assembly.proofs.drawn[result.register] = dice, sides
    possible = assembly.proofs.numbers_in(sides)
    if possible and min(possible) >= 0 and max(possible) <= MOST_NUMBERS:
        assembly.proofs.note_numbers(result, range(max(*possible, 1)))
    return result


def rounded(flow: Flow, number: Value, /, *, how: str) -> Value:
    """A number as an int, by LLVM's `trunc`, `floor`, `ceil` or `rint`."""
    if number.type is not float:
        return as_int(flow, number)
    size = fabs(flow, number)
    flow.check(compare(flow, "lt", size, Known(2.0**63)), TOO_LARGE)
    whole = number if how == "trunc" else flow.assembly.intrinsic(float, f"{how}.f64", number)
    return flow.assembly.intrinsic(int, "fptosi.sat.i64.f64", whole)


def compare(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    if are_known(a, b):
        return Known(getattr(operator, sign)(a.value, b.value))
    if float in (a.type, b.type):
        a = as_float(flow, a, exactly=True)
        b = as_float(flow, b, exactly=True)
        condition = "une" if sign == "ne" else f"o{sign}"  # only != is true of a NaN
        return flow.assembly.once(bool, f"fcmp {condition} double {a}, {b}")
    a = as_int(flow, a)
    b = as_int(flow, b)
    if a == b:
        return Known(getattr(operator, sign)(0, 0))
    return _tested(flow, COMPARISONS[sign], getattr(operator, sign), a, b)


def calculate(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    """Any operator on whole numbers but **, and + - * / on floats."""
    if sign == "truediv":  # Python divides whole numbers exactly, and then rounds
        are_whole = float not in (a.type, b.type)
        a = as_float(flow, a, exactly=are_whole)
        b = as_float(flow, b, exactly=are_whole)
        flow.check(compare(flow, "ne", b, ZERO), "divides by zero")
        return flow.assembly.binary("fdiv", a, b)
    if float in (a.type, b.type) and sign in _RING:
        return flow.assembly.binary(f"f{sign}", as_float(flow, a), as_float(flow, b))
    if not (a.type is b.type is bool and sign in BITWISE):
        a = as_int(flow, a)
        b = as_int(flow, b)
    if sign in ("floordiv", "mod"):
        return _divide(flow, sign, a, b)
    if sign in ("lshift", "rshift"):
        return _shift(flow, sign, a, b)
    is_small = all(map(flow.assembly.proofs.is_small, (a, b)))
    if sign in _RING and flow.context.is_checked and not is_small:
        name = f"llvm.s{sign}.with.overflow.i64"
        text = flow.assembly.call_text("{i64, i1}", name, f"i64 {a}", f"i64 {b}")
        pair = flow.assembly.emit(tuple, text)
        overflows = flow.assembly.emit(bool, f"extractvalue {{i64, i1}} {pair}, 1")
        flow.check(flow.negated(overflows), TOO_LARGE)
    return flow.assembly.binary(sign.rstrip("_"), a, b)


def _divide(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    """Python rounds a quotient down, where the processor rounds it toward zero."""
    if isinstance(b, Known) and b.value > 0 and b.value.bit_count() == 1:
        if sign == "mod":
            return flow.assembly.binary("and", a, Known(b.value - 1))
        return flow.assembly.binary("ashr", a, Known(b.value.bit_length() - 1))
    is_least = compare(flow, "eq", a, Known(-(2**63)))
    fits = flow.assembly.select(compare(flow, "gt", b, ZERO), bool, TRUE, flow.negated(is_least))
    is_safe = flow.assembly.select(compare(flow, "ne", b, ZERO), bool, fits, Known(False))
    flow.check(is_safe, TOO_LARGE)
    b = flow.assembly.select(is_safe, int, b, ONE)
    rest = flow.assembly.binary("srem", a, b)
    signs_differ = compare(flow, "lt", flow.assembly.binary("xor", rest, b), ZERO)
    is_over = flow.assembly.binary("and", compare(flow, "ne", rest, ZERO), signs_differ)
    if sign == "mod":
        return flow.assembly.binary("add", rest, flow.assembly.select(is_over, int, b, ZERO))
    return flow.assembly.binary("sub", flow.assembly.binary("sdiv", a, b), as_int(flow, is_over))


def _shift(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    flow.check(is_below(flow, b, Known(64)), TOO_LARGE)
    places = b if isinstance(b, Known) else at_most(flow, b, 63)
    shifted = flow.assembly.binary("shl" if sign == "lshift" else "ashr", a, places)
    if sign == "lshift" and flow.context.is_checked:
        flow.check(compare(flow, "eq", flow.assembly.binary("ashr", shifted, places), a), TOO_LARGE)
    return shifted
