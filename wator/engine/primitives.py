"""The few operations that cannot be written in Python that is both plain and compilable.

These are their plain forms. `compiler/machine_forms.py` has each one's machine form.
"""

import threading
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Arrays: memoryviews when plain, and bare pointers when compiled.
Bytes = Annotated[Any, "uint8"]
Words = Annotated[Any, "uint32"]
Ints = Annotated[Any, "int32"]
Longs = Annotated[Any, "int64"]
Bits = Annotated[Any, "uint64"]
Floats = Annotated[Any, "float64"]

CELLS_AT_ONCE = 64  # that `matching` looks at

# The compiler gives these two names its own values. It also leaves out its checks for overflow
# in a file that sets UNCHECKED_ARITHMETIC.
IS_PLAIN = True
HAS_GUARDS = True  # False only in machine code that was made without its checks


class Numbered:
    """An object that is nothing but a small number, its place in a Numbering."""

    __slots__ = ("_code",)
    _code: int


class Numbering(tuple[Any, ...]):
    """Every object of one Numbered class or IntEnum. Their count is a power of two."""


class Bundle:
    """An object that is nothing but the few values named in `_parts`, which never change."""

    _parts: tuple[str, ...]


class _Running(threading.local):
    record: Any = None


_running = _Running()


def current_record() -> Any:
    """The object whose method this thread was asked to run, or None."""
    return _running.record


class PlainCalls:
    """The one way in which a record's method is run as plain Python."""

    def __init__(self) -> None:
        self.last_record: Any = None  # so that an error can say whose it is

    def run(self, record: Any, method: Callable[..., object], *numbers: int) -> None:
        self.last_record = record
        outer = _running.record
        _running.record = record
        try:
            method(*numbers)
        finally:
            _running.record = outer


def bundle(cls: Any, *values: Any) -> Any:
    made = object.__new__(cls)
    vars(made).update(zip(cls._parts, values, strict=True))
    return made


def on_constants(function: Function) -> Function:
    """Marks a function that the compiler calls itself, so that machine code has only its answer."""
    function.on_constants = True  # type: ignore[attr-defined]
    return function


def quick_for(special: Numbered) -> Callable[[Function], Function]:
    """Marks a function that has little to do when its last argument is `special`.

    Where that argument was chosen between `special` and another, each case is compiled apart.
    """

    def mark(function: Function) -> Function:
        function.quick_for = special  # type: ignore[attr-defined]
        return function

    return mark


def asks_about(array: str) -> Callable[[Function], Function]:
    """Marks a test whose answer stays the same until that array is written.

    What is picked from a list of things that have passed it is not tested again.
    """

    def mark(function: Function) -> Function:
        function.asks_about = array  # type: ignore[attr-defined]
        return function

    return mark


def start_turn() -> None:
    """Gives a compiled turn its allowance of lists and loops."""


def as_one_list(items: list[Any]) -> list[Any]:
    """For a list that is only read, and may come from several places: what follows is made once."""
    return items


def keep_branch() -> None:
    """Keeps the compiler from working out both sides of the `if` around this."""


def usually(fact: bool) -> bool:
    """Tells the compiler which way the `if` around this mostly goes."""
    return fact


def rewrite(array: Any, index: int, number: int) -> None:
    """Assigns an item. On a path that is not taken, machine code stores the old one again.

    The next look at it then needs no load. No other thread may be changing that item.
    """
    array[index] = number


def assume(fact: bool) -> None:
    """Tells the compiler of something that is always true here."""


def prefetch(array: Any, index: int) -> None:
    """Tells the processor what will be needed soon."""


def high_product(a: int, b: int) -> int:
    """The top 64 of the 128 bits of a * b."""
    return a * b >> 64


def unrolled(count: int) -> range:
    """A `range`. If it is a constant, however long, machine code has each round written out."""
    return range(count)


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


@cache
def _digits(low: int, high: int) -> bytes:
    return bytes(b"01"[low <= byte <= high] for byte in range(256))


def matching(array: Bytes, start: int, count: int, low: int, high: int) -> int:
    """A bit for each of up to 64 bytes: is it from `low` to `high`? All 64 must be there."""
    digits = bytes(array[start : start + count]).translate(_digits(low, high))
    return int(digits[::-1], 2)  # the first byte gives the lowest bit


def each_row(start: int, stop: int) -> list[Any]:
    """A `range` for rounds that do not depend on each other. Plain, it takes all at once."""
    return [np.arange(start, stop)[:, None]]


def each_col(start: int, stop: int) -> list[Any]:
    """The same, for a loop inside that one."""
    return [np.arange(start, stop)]


def each_cell(start: int, stop: int) -> list[Any]:
    """The same, for a loop that only indexes with its number."""
    return [slice(start, stop)]


def either(test: Any, if_true: Any, if_false: Any) -> Any:
    """In such loops, for a choice that differs from cell to cell."""
    return np.where(test, if_true, if_false)


def fetch_add(numbers: Longs, index: int, amount: int) -> int:
    """Adds to a number that threads share, and returns what it was."""
    numbers[index] += amount
    return int(numbers[index] - amount)


def fetch(numbers: Longs, index: int) -> int:
    """A number that threads share, with all that its last writer did before."""
    return int(numbers[index])


def call(function: Any, fields: int, *numbers: int) -> int:
    """Calls an entry point with its object's packed `fields`. A negative result is a failure."""
    return int(function(fields, *numbers))
