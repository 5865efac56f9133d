"""Python's numbers in 64 bits. Wherever the two could part ways, there is a check."""

import operator
from functools import partial

from wator.compiler.flow import Flow
from wator.compiler.values import ONE, TRUE, ZERO, Known, Scalar, Value, is_simple

TOO_LARGE = "needs a number that is too large for machine code"
EXACT = 2**53  # a float holds every whole number up to here

# An operator's sign == "its" name in Python's `operator`. These are LLVM's names.
COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}
BITWISE = ("and_", "or_", "xor")
_RING = ("add", "sub", "mul")


def is_whole(value: Value) -> bool:
    return issubclass(value.type, int) and is_simple(value.type)


def is_number(value: Value) -> bool:
    return value.type is float or is_whole(value)


class Arithmetic(Flow):
    def as_int(self, value: Value) -> Value:
        """A bool or an IntEnum as a plain int."""
        self.require(is_whole(value))
        if isinstance(value, Known):
            low_bits = (int(value.value) + 2**63) % 2**64 - 2**63
            self.require(low_bits == value.value or not self.context.is_checked, TOO_LARGE)
            return Known(low_bits)
        is_flag = value.type is bool
        return self.emit(int, f"zext i1 {value} to i64") if is_flag else value._replace(type=int)

    def as_float(self, value: Value, exactly: bool = False) -> Value:
        if value.type is float:
            return value
        if isinstance(value, Known) and is_whole(value):
            self.require(abs(value.value) <= (EXACT if exactly else 1e308), TOO_LARGE)
            return Known(float(value.value))
        whole = self.as_int(value)
        if exactly:
            shifted = self.binary("add", whole, EXACT)
            self.check(self.is_below(shifted, Known(2 * EXACT + 1)), TOO_LARGE)
        return self.emit(float, f"sitofp i64 {whole} to double")

    def is_below(self, number: Value, limit: Value) -> Value:
        """From 0 to just under the limit?"""
        if isinstance(number, Known) and isinstance(limit, Known):
            return Known(0 <= number.value < limit.value)
        return self.emit(bool, f"icmp ult i64 {number}, {limit}")

    def at_most(self, number: Value, most: int) -> Scalar:
        """A number kept from 0 to `most`, so that it is safe even where its check is left out."""
        return self.intrinsic(int, "umin.i64", number, Known(most))

    def plus(self, a: Value, b: Value) -> Value:
        """For counts, which cannot overflow."""
        a, b = self.as_int(a), self.as_int(b)
        return Known(a.value + b.value) if type(a) is type(b) is Known else self.binary("add", a, b)

    def rounded(self, number: Value, /, *, how: str) -> Value:
        """A number as an int, by LLVM's `trunc`, `floor`, `ceil` or `rint`."""
        if number.type is not float:
            return self.as_int(number)
        size = self.intrinsic(float, "fabs.f64", number)
        self.check(self.compare("lt", size, Known(2.0**63)), TOO_LARGE)
        whole = self.intrinsic(float, f"{how}.f64", number)
        return self.intrinsic(int, "fptosi.sat.i64.f64", whole)

    def compare(self, sign: str, a: Value, b: Value) -> Value:
        if isinstance(a, Known) and isinstance(b, Known):
            return Known(getattr(operator, sign)(a.value, b.value))
        if float in (a.type, b.type):
            a, b = (self.as_float(each, exactly=True) for each in (a, b))
            return self.emit(bool, f"fcmp {'une' if sign == 'ne' else f'o{sign}'} double {a}, {b}")
        if (a := self.as_int(a)) == (b := self.as_int(b)):
            return Known(getattr(operator, sign)(0, 0))
        return self.emit(bool, f"icmp {COMPARISONS[sign]} i64 {a}, {b}")

    def calculate(self, sign: str, a: Value, b: Value) -> Value:
        """Any operator on whole numbers but **, and + - * / on floats."""
        if sign == "truediv":  # Python divides whole numbers exactly, and then rounds
            a, b = map(partial(self.as_float, exactly=float not in (a.type, b.type)), (a, b))
            self.check(self.compare("ne", b, ZERO), "divides by zero")
            return self.binary("fdiv", a, b)
        if float in (a.type, b.type) and sign in _RING:
            return self.binary(f"f{sign}", self.as_float(a), self.as_float(b))
        if not (a.type is b.type is bool and sign in BITWISE):
            a, b = self.as_int(a), self.as_int(b)
        if sign in ("floordiv", "mod"):
            return self._divide(sign, a, b)
        if sign in ("lshift", "rshift"):
            return self._shift(sign, a, b)
        if sign in _RING and self.context.is_checked:
            name = f"llvm.s{sign}.with.overflow.i64"
            pair = self.emit(tuple, self.call_text("{i64, i1}", name, f"i64 {a}", f"i64 {b}"))
            overflows = self.emit(bool, f"extractvalue {{i64, i1}} {pair}, 1")
            self.check(self.negated(overflows), TOO_LARGE)
        return self.binary(sign.rstrip("_"), a, b)

    def _divide(self, sign: str, a: Value, b: Value) -> Value:
        """Python rounds a quotient down, where the processor rounds it toward zero."""
        if isinstance(b, Known) and b.value > 0 and b.value.bit_count() == 1:
            is_rest, places = sign == "mod", b.value.bit_length() - 1
            return self.binary("and", a, b.value - 1) if is_rest else self.binary("ashr", a, places)
        is_least = self.compare("eq", a, Known(-(2**63)))
        fits = self.select(self.compare("gt", b, ZERO), bool, TRUE, self.negated(is_least))
        is_safe = self.select(self.compare("ne", b, ZERO), bool, fits, Known(False))
        self.check(is_safe, TOO_LARGE)
        rest = self.binary("srem", a, b := self.select(is_safe, int, b, ONE))
        signs_differ = self.compare("lt", self.binary("xor", rest, b), ZERO)
        is_over = self.binary("and", self.compare("ne", rest, ZERO), signs_differ)
        if sign == "mod":
            return self.binary("add", rest, self.select(is_over, int, b, ZERO))
        return self.binary("sub", self.binary("sdiv", a, b), self.as_int(is_over))

    def _shift(self, sign: str, a: Value, b: Value) -> Value:
        self.check(self.is_below(b, Known(64)), TOO_LARGE)
        places = b if isinstance(b, Known) else self.at_most(b, 63)
        shifted = self.binary("shl" if sign == "lshift" else "ashr", a, places)
        if sign == "lshift" and self.context.is_checked:
            self.check(self.compare("eq", self.binary("ashr", shifted, places), a), TOO_LARGE)
        return shifted
