"""What the compiler knows about a value, and how it merges two where paths of the code meet."""

import struct
from collections.abc import Callable, Hashable
from enum import Enum, IntEnum
from functools import cache
from itertools import zip_longest
from types import FunctionType
from typing import Any, NamedTuple, Union

from wator.engine.primitives import Numbered

Value = Union["Known", "Scalar", "Compound", "Choice"]
Combine = Callable[[Any, str, str], str]  # a type and two operands, to the one that stands for both

UNKNOWN = "?"  # the register of every scalar in a template
HARMLESS_METHODS = ("__bool__", "__str__", "__repr__", "__format__", "__init__", "__new__")


class Site(NamedTuple):
    """Something that the running code makes at one place, such as a list or a generator."""

    kind: Any
    number: int


class Known:
    """A Python object that is known while compiling."""

    __slots__ = ("key", "value")

    def __init__(self, value: Any) -> None:
        self.value, kind = value, type(value)
        by_value = kind in (int, str, range, Site)
        self.key = kind, value if by_value else repr(value) if kind is float else id(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class Scalar(NamedTuple):
    """A number, or an object that stands for one, in a register."""

    type: Any
    register: str


class Compound(NamedTuple):
    """A fixed number of parts, such as a tuple's items or a method and its object."""

    kind: Any
    parts: tuple[Value, ...]


class Choice(NamedTuple):
    """A value whose type depends on the path taken. Exactly one of the conditions is true."""

    options: tuple[tuple[Value, Value], ...]


class Pointer:
    """The type of an address."""


class Marker(Enum):
    UNSET = "a variable that has no value yet"
    GAP = "a place in a short list that holds no item"
    SLOTS = "the kind of Compound that holds a short list's items and gaps"


TRUE, FALSE, NONE = Known(True), Known(False), Known(None)
UNSET, GAP = Known(Marker.UNSET), Known(Marker.GAP)


def constant(value: Any) -> Value:
    return Compound(tuple, tuple(map(constant, value))) if type(value) is tuple else Known(value)


@cache
def is_simple(kind: Any) -> bool:
    """Do operators on this type run only Python's own code, which has no side effects?"""
    if not issubclass(kind, Enum):
        return kind in (bool, int, float, str, bytes, range, type(None))
    own = [owner for owner in kind.__mro__ if owner.__module__ not in ("enum", "builtins")]
    methods = [(name, value) for owner in own for name, value in vars(owner).items()]
    return not any(
        name[:2] == "__" and name not in HARMLESS_METHODS and value.__module__ != "enum"
        for name, value in methods
        if isinstance(value, FunctionType)
    )


@cache
def is_scalar(kind: Any) -> bool:
    if issubclass(kind, IntEnum):
        return is_simple(kind) and [*kind] == [*range(len(kind))]
    return kind in (bool, int, float) or issubclass(kind, Numbered)


def type_of(value: Value) -> Any:
    """The Python type of anything but a Choice."""
    if isinstance(value, Known):
        return value.value.kind if type(value.value) is Site else type(value.value)
    kind = value[0]
    return kind.kind if type(kind) is Site else kind


def llvm_type(kind: Any) -> str:
    return {bool: "i1", float: "double", Pointer: "ptr"}.get(kind, "i64")


def operand(value: Value | None, kind: Any = int) -> str:
    """A scalar as LLVM writes it. Where there is no value, any of that type will do."""
    if value is None:
        return "null" if kind is Pointer else "0.0" if kind is float else "0"
    if isinstance(value, Scalar):
        return value.register
    number: Any = value.value  # type: ignore[union-attr]
    if type(number) is float:
        return "0x" + struct.pack(">d", number).hex()
    return str(int(getattr(number, "_code", number)))


def shape_of(value: Value) -> Hashable:
    """Values of one shape merge part by part. Those of different shapes make a Choice."""
    if isinstance(value, Known):
        kind: Any = type(value.value)
        fits = is_scalar(kind) and (kind is not int or -(2**63) <= value.value < 2**63)
        return kind if fits else value
    if isinstance(value, Compound):
        return value.kind, value.kind is Marker.SLOTS or len(value.parts)
    return type_of(value)


def options_of(value: Value | None) -> tuple[tuple[Value, Value], ...]:
    if isinstance(value, Choice):
        return value.options
    return () if value is None else ((TRUE, value),)


def separate(value: Value, special: Known) -> tuple[Value, Value | None]:
    """The condition under which a value is `special`, and what it is otherwise."""
    options = options_of(value)
    others = tuple(option for option in options if option[1] != special)
    condition = next((when for when, option in options if option == special), FALSE)
    return condition, Choice(others) if others[1:] else others[0][1] if others else None


def merge(a: Any, b: Any, combine: Combine) -> Any:
    """One value that can be either. None stands for a path on which there is no value."""
    if a == b:
        return a
    if a is None or b is None:

        def with_blank(scalar: Scalar) -> Scalar:
            pair = scalar.register, operand(None, scalar.type)
            return Scalar(scalar.type, combine(scalar.type, *(pair if b is None else pair[::-1])))

        return map_leaves(a or b, Scalar, with_blank)
    if Choice not in (type(a), type(b)) and shape_of(a) == shape_of(b):
        if not isinstance(a, Compound):
            return Scalar(type_of(a), combine(type_of(a), operand(a), operand(b)))
        pairs = zip_longest(a.parts, b.parts, fillvalue=GAP)
        return Compound(a.kind, tuple(merge(x, y, combine) for x, y in pairs))
    left, right = ({shape_of(option[1]): option for option in options_of(each)} for each in (a, b))
    sides = [(left.get(key, (FALSE, None)), right.get(key, (FALSE, None))) for key in left | right]
    return Choice(tuple((merge(x[0], y[0], combine), merge(x[1], y[1], combine)) for x, y in sides))


def map_leaves(value: Any, kind: type, change: Callable[[Any], Value]) -> Any:
    """A copy in which every Known, or every Scalar, has been through `change`."""
    if isinstance(value, Compound):
        return Compound(value.kind, tuple(map_leaves(part, kind, change) for part in value.parts))
    if isinstance(value, Choice):
        options = value.options
        return Choice(
            tuple((map_leaves(c, kind, change), map_leaves(v, kind, change)) for c, v in options)
        )
    return change(value) if isinstance(value, kind) else value


# A template is a value with no registers: it describes all that a variable or a list may hold.


def widened(template: Value | None, value: Value | None) -> Any:
    """The template that describes `value` as well."""
    merged = merge(template, value, lambda *_: UNKNOWN)
    return map_leaves(merged, Scalar, lambda scalar: Scalar(scalar.type, UNKNOWN))


def words_of(template: Value, value: Value | None) -> list[tuple[Any, str]]:
    """The type and the operand that `value` has for each of the template's scalars."""
    words: list[tuple[Any, str]] = []

    def note(kind: Any, _: str, word: str) -> str:
        words.append((kind, word))
        return word

    merge(template, value, note)
    return words


def filled(template: Value, register_for: Callable[[Any], str]) -> Value:
    """A value of that template, with a register for each scalar, in the order of `words_of`."""
    value: Value = map_leaves(template, Scalar, lambda s: Scalar(s.type, register_for(s.type)))
    return value
