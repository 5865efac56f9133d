"""What the compiler knows about a value, and how it merges two where paths of the code meet."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum
from itertools import zip_longest
from types import FunctionType
from typing import Any, NamedTuple

from wator.engine.primitives import Numbered

Value = Any  # one of the five classes below. All but Choice have a Python `type`.

BLANK = "zeroinitializer"  # stands for a scalar of any type, on a path that has none

# The compiler knows what these exact types mean. It takes no subclass for granted, but an Enum.
SIMPLE_TYPES = (bool, int, float, str, bytes, type(None))
IMMUTABLE_TYPE = 1 << 8  # in `__flags__`
WORDING_METHODS = ("__str__", "__repr__", "__format__")
HARMLESS_METHODS = ("__bool__", "__init__", "__new__", *WORDING_METHODS)


@dataclass(init=False, unsafe_hash=True)
class Known:
    """A Python object that is known while compiling. As text, it is a number in LLVM."""

    key: Any

    def __init__(self, value: Any) -> None:
        self.value = value
        self.type = type(value)
        if self.type is float:
            self.key = float, repr(value)  # which tells 0.0 from -0.0
        elif self.type in (int, str):
            self.key = self.type, value
        else:
            self.key = self.type, id(value)

    def __str__(self) -> str:
        if self.type is float:
            return "0x" + struct.pack(">d", self.value).hex()
        return str(int(getattr(self.value, "_code", self.value)))


class Scalar(NamedTuple):
    """A number, or an object that stands for one, in a register."""

    type: Any
    register: str

    def __str__(self) -> str:
        return self.register


class Site(NamedTuple):
    """Something that the running code makes at one place, such as a short list or a generator."""

    type: Any
    number: int


class Compound(NamedTuple):
    """A fixed number of parts, such as a tuple's items or a method and its object."""

    type: Any
    parts: tuple[Value, ...]
    tag: Any = None  # tells apart those of one type that must not merge


class Choice(NamedTuple):
    """A value whose type depends on the path taken. Exactly one of the conditions is true."""

    options: tuple[tuple[Value, Value], ...]


POINTER = "the type of an address"
SLOTS = "the type of the Compound that holds a short list's items and gaps"
UNSET = Site("a variable that has no value yet", 0)
GAP = Site("a slot that has no item", 0)
TRUE, FALSE, NONE, ZERO, ONE = map(Known, (True, False, None, 0, 1))


def is_simple(kind: Any) -> bool:
    """Do operators on this type run only Python's own code, which has no side effects?"""
    if not issubclass(kind, Enum):
        return kind in SIMPLE_TYPES
    if kind._member_type_ not in (object, *SIMPLE_TYPES):
        return False
    for owner in kind.__mro__:
        if owner.__module__ in ("enum", "builtins"):
            continue
        for name, member in vars(owner).items():
            is_special = name.startswith("__") and name.endswith("__") and is_users_code(member)
            is_hook = name == "_missing_" and issubclass(kind, Flag)  # which its operators call
            if (is_special and name not in HARMLESS_METHODS) or is_hook:
                return False
    return True


def is_users_code(member: Any) -> bool:
    """Is this something in a class body that runs, and that Python did not put there?"""
    if type(member) is FunctionType:
        return member.__module__ != "enum" and member.__name__ != "__annotate__"
    return type(member) in (staticmethod, classmethod, property)


def is_scalar(kind: Any) -> bool:
    if issubclass(kind, IntEnum):
        numbers = list(range(max(len(kind), 2)))
        member_values = [member._value_ for member in kind]
        return is_simple(kind) and list(kind) == member_values == numbers
    return kind in (bool, int, float) or issubclass(kind, Numbered)


def is_named_tuple(kind: Any) -> bool:
    """One that is nothing but its items. A subclass of it could have attributes too."""
    is_tuple = type(kind) is type and kind.__bases__ == (tuple,)
    return is_tuple and "_fields" in vars(kind) and not kind.__dictoffset__


def are_known(*given: Value) -> bool:
    return all(isinstance(each, Known) for each in given)


def are_constants(*given: Value) -> bool:
    return all(isinstance(each, Known) and is_simple(each.type) for each in given)


def size_of(value: Value, most: int) -> int:
    """How many values it is made of. Counting stops once there are more than `most`."""
    waiting = [value]
    size = 1
    while waiting and size <= most:
        value = waiting.pop()
        if isinstance(value, Compound):
            waiting += value.parts
            size += len(value.parts)
        elif isinstance(value, Choice):
            waiting += [option for _, option in value.options]
            size += len(value.options)
    return size


def shape_of(value: Value) -> Any:
    """Values of one shape merge part by part. Those of different shapes make a Choice."""
    if isinstance(value, Compound):
        size = None if value.type is SLOTS else len(value.parts)  # short lists of any length merge
        return value.type, value.tag, size
    if isinstance(value, Scalar):
        return value.type
    if isinstance(value, Known) and is_scalar(value.type):
        fits_a_register = value.type is not int or value.value.bit_length() < 64
        if fits_a_register:
            return value.type
    return value


def options_of(value: Value) -> tuple[tuple[Value, Value], ...]:
    return value.options if isinstance(value, Choice) else ((TRUE, value),)


def separate(value: Value, special: Value) -> tuple[Value, Value | None]:
    """The condition under which a value is `special`, and what it is otherwise."""
    others = tuple(option for option in options_of(value) if option[1] != special)
    condition = next((when for when, option in options_of(value) if option == special), FALSE)
    if not others:
        return condition, None
    if len(others) == 1:
        _, only = others[0]
        return condition, only
    return condition, Choice(others)


def merge(a: Value | None, b: Value | None, combine: Callable[..., Value]) -> Value:
    """One value that can be either. None is no value. `combine` takes a type and two scalars."""
    if a is None:
        return map_leaves(b, Scalar, lambda y: combine(y.type, Scalar(y.type, BLANK), y))
    if b is None:
        return map_leaves(a, Scalar, lambda x: combine(x.type, x, Scalar(x.type, BLANK)))
    if a == b:
        return a
    if Choice not in (type(a), type(b)) and shape_of(a) == shape_of(b):
        if not isinstance(a, Compound):
            return combine(a.type, a, b)
        pairs = zip_longest(a.parts, b.parts, fillvalue=GAP)
        return a._replace(parts=tuple(merge(x, y, combine) for x, y in pairs))
    return _choice_between(a, b, combine)


def _choice_between(a: Value, b: Value, combine: Callable[..., Value]) -> Choice:
    """It has one option for each shape that either may have."""
    left = {shape_of(value): (when, value) for when, value in options_of(a)}
    right = {shape_of(value): (when, value) for when, value in options_of(b)}
    options = []
    for shape in left | right:
        left_when, left_value = left.get(shape, (FALSE, None))
        right_when, right_value = right.get(shape, (FALSE, None))
        when = merge(left_when, right_when, combine)
        options.append((when, merge(left_value, right_value, combine)))
    return Choice(tuple(options))


def map_leaves(value: Value, kind: type, change: Callable[[Value], Value]) -> Value:
    """A copy in which every Site, or every Scalar, has been through `change`."""
    if isinstance(value, Compound):
        return value._replace(parts=tuple(map_leaves(part, kind, change) for part in value.parts))
    if isinstance(value, Choice):
        options = [
            (map_leaves(when, kind, change), map_leaves(option, kind, change))
            for when, option in value.options
        ]
        return Choice(tuple(options))
    return change(value) if isinstance(value, kind) else value


def widened(template: Value | None, value: Value | None) -> Value:
    """A template is a value with no registers. This one describes `value` as well."""
    merged = merge(template, value, lambda kind, *_: Scalar(kind, "?"))
    return map_leaves(merged, Scalar, lambda scalar: Scalar(scalar.type, "?"))


def for_each_word(template: Value, value: Value | None, use: Callable[[Any, Value], Any]) -> Value:
    """Gives `use` each scalar's type and what `value` has there. Its results fill the template."""
    return merge(template, value, lambda kind, _, word: use(kind, word))
