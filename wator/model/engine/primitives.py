"""The few operations that the engine cannot write in Python that is both plain and compilable.

These are their plain forms. `compiler/native/` has each one's machine form, under the same name.
"""

from collections.abc import Iterable, Sequence, Set
from typing import Annotated, Any, TypeVar
from zlib import crc32

import numpy as np

from wator.model.location import LOCATIONS, Location

Item = TypeVar("Item")

# Arrays: memoryviews when plain, and bare pointers when compiled.
Bytes = Annotated[Any, "uint8"]
Shorts = Annotated[Any, "uint16"]
Words = Annotated[Any, "uint32"]
Offsets = Annotated[Any, "int32"]
Longs = Annotated[Any, "int64"]
Floats = Annotated[Any, "float64"]

ROLL_WORD = 64  # the roll is called for this many cells at a time


def require(condition: bool, message: str) -> None:
    """Ends the step with an error, unless `condition` holds."""
    if not condition:
        raise ValueError(message)


def refill(fish: object) -> None:
    """Gives a compiled turn its allowance of lists and loops. A plain turn needs none."""


def multiply_add(a: int, b: int, c: int) -> int:
    """a * b + c, in 64 bits."""
    return (a * b + c) & 0xFFFF_FFFF_FFFF_FFFF


def high_bits(number: int, count: int) -> int:
    """The top `count` of 64 bits."""
    return number >> 64 - count


def high_product(a: int, b: int) -> int:
    """The top 64 of the 128 bits of a * b."""
    return a * b >> 64


def whole(number: int) -> int:
    if not isinstance(number, (int, np.integer)):
        raise TypeError(f"expected a whole number but got {number!r} (// divides without decimals)")
    return number


def is_below(number: int, limit: int) -> bool:
    """From 0 to just under the limit? A processor tells in one comparison."""
    return 0 <= number < limit


def location_at(code: int) -> Location:
    return LOCATIONS[code]


def code_of(there: Location) -> int:
    if not isinstance(there, Location):
        hint = "is a `return` missing?" if there is None else "use self.ahead(), self.neighbor(...)"
        raise TypeError(f"expected a location but got {there!r}: {hint}")
    return there._code


def key_of(species: type) -> int:
    """A number that depends on the species' name alone, never on when it was loaded."""
    require(isinstance(species, type), "expected one species, such as Tuna")
    return crc32(species.__name__.encode()) + 2**32


def listed(fish: object, items: Iterable[Item]) -> list[Item]:
    """A list to read, from what a student has passed: it may be a tuple, or a filter."""
    if type(items) is list:
        return items
    if not isinstance(items, Iterable):
        hint = "is a `return` missing?" if items is None else "put it in [brackets]"
        raise TypeError(f"expected a list but got {items!r}: {hint}")
    # The order of a set of strings differs from one process to the next.
    return sorted(items, key=repr) if isinstance(items, Set) else list(items)


def item_or(items: Sequence[Item], from_end: int, otherwise: Item) -> Item:
    """An item, counted from the end, or `otherwise` if there are no items."""
    return items[-1 - from_end] if items else otherwise


def call_roll(
    kinds: Bytes, roll: Bytes, start: int, words: int, low: int, high: int, thin: bool
) -> bool:
    """Sets a bit for each cell from `start` whose kind is from `low` to `high`. Was there any?

    `thin` is a hint that the ocean is nearly all water.
    """
    cells = np.asarray(kinds[start : start + words * ROLL_WORD])
    bits = np.packbits((cells >= low) & (cells <= high), bitorder="little")
    roll[start // 8 : start // 8 + len(bits)] = bits
    return bool(bits.any())


def list_roll(
    roll: Bytes, start: int, words: int, backward: int, columns: Shorts, few: bool
) -> int:
    """Fills `columns` with the cells on the roll, counted from `start`. Returns how many.

    `few` is a hint that a word of the roll has about one.
    """
    bits = np.asarray(roll[start // 8 : (start + words * ROLL_WORD) // 8])
    found = np.flatnonzero(np.unpackbits(bits, bitorder="little"))
    columns[: len(found)] = found[:: -1 if backward else 1].astype(np.uint16)
    return len(found)


def fetch_add(numbers: Longs, index: int, amount: int) -> int:
    """Adds to a number that threads share, and returns what it was."""
    numbers[index] += amount
    return int(numbers[index] - amount)


def fetch(numbers: Longs, index: int) -> int:
    """A number that threads share, with all that its last writer did before."""
    return int(numbers[index])


def call(function: Any, fields: int, a: int, b: int, c: int, d: int) -> int:
    """Calls an entry point with its object's packed `fields`. Anything but 0 is a failure."""
    return int(function(fields, a, b, c, d))
