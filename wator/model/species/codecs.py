"""How one thing that a fish remembers is kept in a slot, which is a float.

A number is itself, from -2**53 to 2**53. All else lies far beyond those: a string, an Enum member
or None has a code that comes from its text, and so is the same in every process.
"""

import math
from enum import Enum
from hashlib import blake2b
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.colors import WAYS, checked_color
from wator.engine.primitives import on_constants
from wator.model.fish.body import UNSET
from wator.model.fish.direction import Direction
from wator.model.fish.setting import LARGEST, NEVER

CAN_REMEMBER = "numbers, True or False, strings, None, directions and other Enum members"
DECIMAL_SCALE = 2.0**200  # marks a whole float such as 10.0, where it must not come back as 10
COLOR_BASE = 2**52  # from here on, the low bits of a float are those of the whole number that it is

Stored = NDArray[np.float64]


def text_of(symbol: object) -> str:
    """What stands for a value in a snapshot."""
    if isinstance(symbol, Enum):
        return f"{type(symbol).__name__}.{symbol.name}"
    return f"'{symbol}" if isinstance(symbol, str) else repr(symbol)


def _hash(symbol: object) -> int:
    text = text_of(symbol).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(text, digest_size=6).digest())


class Codec:
    """For a name that can hold anything, and gives back just what it was given.

    It notes the types and the symbols that it has met. Machine code is made for those alone.
    """

    kind = "any"

    def __init__(self, name: str) -> None:
        self.name = name
        self.has_ints = self.has_floats = False
        self.symbols: dict[float, Any] = {}

    def encode(self, value: Any) -> float:
        if type(value) is float:
            self._meet(float)
            return self._float_code(self._in_range(value))
        if type(value) is int:
            self._meet(int)
            return float(self._in_range(value))
        if self._is_symbol(value):
            return self._code_of(value)
        if isinstance(value, Real):
            return self.encode(int(value) if isinstance(value, Integral) else float(value))
        if isinstance(value, np.bool_):
            return self.encode(bool(value))
        raise ValueError(
            f"{self.name} cannot hold {value!r:.40}: a fish can remember {CAN_REMEMBER}"
        )

    def decode(self, stored: float, may_be_unset: bool = True) -> Any:
        if self.has_floats or self.has_ints:
            has_only_numbers = not (may_be_unset or self.symbols)
            if has_only_numbers or stored < UNSET or (self.has_floats and stored == math.inf):
                return self._number(stored)
        if stored not in self.symbols:
            raise AttributeError(f"{self.name} has no value yet: assign it in __init__ first")
        return self.symbols[stored]

    def _is_symbol(self, value: object) -> bool:
        return value is None or isinstance(value, (bool, str, Enum))

    def _in_range(self, number: Any) -> Any:
        if not _fits(number):
            raise ValueError(f"{self.name} has grown past the limit of 2**53, or is no number")
        return number

    def _float_code(self, number: float) -> float:
        if not _is_whole(number):
            return number
        return (number or math.copysign(0.5, number)) * DECIMAL_SCALE

    def _number(self, stored: float) -> Any:
        if not self.has_floats or (self.has_ints and _is_whole(stored)):
            return int(stored)
        if abs(stored) <= LARGEST:
            return stored
        number = stored / DECIMAL_SCALE
        return number if abs(number) >= 1 else number * 0

    @on_constants
    def _meet(self, kind: type) -> None:
        vars(self)["has_ints" if kind is int else "has_floats"] = True

    @on_constants
    def _code_of(self, symbol: Any) -> float:
        code = (_hash(symbol) + 2.0) * UNSET
        self.symbols[code] = symbol
        return code

    # Between steps, for many fish at once.

    def is_symbol_code(self, stored: Stored) -> NDArray[np.bool_]:
        return (stored >= UNSET) & (stored < math.inf)

    def numbers(self, stored: Stored) -> Stored:
        """NaN where there is no number."""
        scaled = np.trunc(stored / DECIMAL_SCALE)
        return np.where(
            self.is_symbol_code(stored), np.nan, np.where(abs(stored) > LARGEST, scaled, stored)
        )

    def accept(self, stored: Stored) -> bool:
        """Takes note of numbers that were stored elsewhere. Are they all such as it would store?"""
        is_whole = stored == np.trunc(stored)
        size = abs(stored)
        is_marked = (size > LARGEST) & (size < math.inf)
        is_int = is_whole & (size <= LARGEST)
        self.has_ints |= bool(is_int.any())
        self.has_floats |= not is_int.all()
        plain = size[is_marked] / DECIMAL_SCALE
        is_sound = (plain == 0.5) | ((plain % 1 == 0) & (plain <= LARGEST))
        return (
            not np.isnan(stored).any()
            and bool(is_sound.all())
            and (self.kind == "any" or not plain.size)
        )


def _fits(number: float) -> bool:
    if type(number) is float:
        return abs(number) <= LARGEST or abs(number) == math.inf
    return -LARGEST <= number <= LARGEST


def _is_whole(number: float) -> bool:
    return abs(number) <= LARGEST and int(number) == number


class IntCodec(Codec):
    """For a name that starts as a whole number. 2.0 and True come back as 2 and 1."""

    kind = "int"

    def _is_symbol(self, value: object) -> bool:
        return not isinstance(value, int) and super()._is_symbol(value)

    def _float_code(self, number: float) -> float:
        return number + 0.0

    def _number(self, stored: float) -> Any:
        return int(stored) if not self.has_floats or _is_whole(stored) else stored


class FloatCodec(IntCodec):
    """For a name that starts as a decimal. Every number comes back as one."""

    kind = "float"

    def _float_code(self, number: float) -> float:
        return number

    def _number(self, stored: float) -> Any:
        return stored


class DirectionCodec(IntCodec):
    """For a name that starts as a Direction. A number from 0 to 3 comes back as one."""

    kind = "direction"

    def _in_range(self, number: Any) -> Any:
        if number not in (0, 1, 2, 3):
            raise ValueError(f"{self.name} starts as a Direction, so it cannot hold {number}")
        return number

    def _number(self, stored: float) -> Any:
        return Direction(int(stored))

    def accept(self, stored: Stored) -> bool:
        return super().accept(stored) and bool(np.isin(stored, range(4)).all())


class WaitCodec(IntCodec):
    """For a fish's own gestation or starvation. None is never, and stays so when inherited."""

    kind = "wait"

    def encode(self, value: Any) -> float:
        is_number = isinstance(value, Real)
        if value is not None and (not is_number or value != int(value)):
            raise ValueError(f"{self.name} is a whole number of steps, or None for never")
        return super().encode(NEVER if value is None or value > NEVER // 2 else int(value))

    def accept(self, stored: Stored) -> bool:
        return super().accept(stored) and bool(np.all(stored % 1 == 0))


class ColorCodec(Codec):
    """For a fish's own color. However it was written, the low 24 bits are its RGB."""

    kind = "color"

    def encode(self, value: Any) -> float:
        if isinstance(value, str):
            return self._code_of(value)
        if not isinstance(value, (tuple, list)) or len(value) != 3:
            raise ValueError(f"{value!r:.40} is not a color: use {WAYS}")
        self._meet(int)
        red, green, blue = value
        return float(COLOR_BASE + _byte(red) * 2**16 + _byte(green) * 2**8 + _byte(blue))

    def decode(self, stored: float, may_be_unset: bool = True) -> Any:
        if self.has_ints and stored < COLOR_BASE + 2**24:
            return int(stored) >> 16 & 255, int(stored) >> 8 & 255, int(stored) & 255
        return self.symbols[stored]

    @on_constants
    def _code_of(self, symbol: Any) -> float:
        rgb = int.from_bytes(bytes(checked_color(symbol)))
        spelling = _hash(symbol) % 2**27 + 1
        code = float(COLOR_BASE + (spelling << 24) + rgb)
        self.symbols[code] = symbol
        return code

    def is_symbol_code(self, stored: Stored) -> NDArray[np.bool_]:
        return stored >= COLOR_BASE + 2**24

    def accept(self, stored: Stored) -> bool:
        return super().accept(stored) and bool(np.all(stored >= COLOR_BASE))


def _byte(part: float) -> int:
    if not 0 <= part <= 255:
        raise ValueError(f"red, green and blue are each from 0 to 255, not {part}")
    return round(part)


class FlagCodec(Codec):
    """For a name that starts as True or False."""

    kind = "flag"

    def encode(self, value: Any) -> float:
        if value not in (0, 1):
            way_out = "start it as None to hold other things too"
            raise ValueError(f"{self.name} can hold only True or False: {way_out}")
        return 1.0 if value else 0.0

    def decode(self, stored: float, may_be_unset: bool = True) -> Any:
        return stored != 0

    def accept(self, stored: Stored) -> bool:
        return bool(np.isin(stored, (0, 1)).all())


CODECS = {
    c.kind: c
    for c in (Codec, IntCodec, FloatCodec, DirectionCodec, WaitCodec, ColorCodec, FlagCodec)
}
