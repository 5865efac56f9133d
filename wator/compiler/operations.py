"""What Python's operators and loops mean for each kind of value. Any other case hands over."""

import operator
from abc import ABCMeta
from collections.abc import Callable
from enum import Enum, EnumType, Flag
from functools import partial
from types import (
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    MethodDescriptorType,
    WrapperDescriptorType,
)
from typing import Any

from wator.compiler import library, values
from wator.compiler.arithmetic import BITWISE, COMPARISONS, TOO_LARGE, is_number, is_whole
from wator.compiler.assumptions import MISSING
from wator.compiler.lists import LARGEST_CONSTANT, SEQUENCES, Lists
from wator.compiler.values import FALSE, TRUE, Compound, Known, Site, Value, are_constants
from wator.engine.primitives import Numbered

MOST_UNROLLED, MOST_NESTED = 8, 64  # rounds of one loop, and of all that are inside each other

# Where the left operand does not know the right one, Python calls the right one's reflection.
REFLECTIONS = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
METHOD_TYPES = (FunctionType, MethodDescriptorType, WrapperDescriptorType)
FAMILIES: dict[type, type] = {kind: kind for kind in (object, float, *SEQUENCES)}
FAMILIES |= {int: float, type(None): object}
QUIET_DESCRIPTORS = (*METHOD_TYPES, MemberDescriptorType, property, staticmethod)
USUAL_METACLASSES = (type, ABCMeta, EnumType)
IMMUTABLE_TYPE = 1 << 8  # in `__flags__`

Consumer = Callable[[Value], object]


def member_of(classes: tuple[type, ...], name: str) -> Any:
    """A name in the first of the classes that has it, as it stands in the class body."""
    for each in classes:
        if name in each.__dict__:
            return each.__dict__[name]
    return MISSING


def has_method(thing: object, name: str) -> bool:
    return member_of(type(thing).__mro__, name) is not MISSING


def is_quiet(member: object) -> bool:
    """Is it certain that reading this from its class runs none of the user's code?"""
    return type(member) in QUIET_DESCRIPTORS or not has_method(member, "__get__")


class Operations(Lists):
    call: Callable[..., Value]
    makers: dict[Site, Any]  # what runs each generator and each inner function
    unrolled = 1

    def answer(self, function: Any, *given: Value) -> Value:
        """Calls a function now, with constants."""

        def plain(value: Value) -> Any:
            if isinstance(value, Compound) and value.type is tuple:
                return tuple(map(plain, value.parts))
            self.require(isinstance(value, Known))
            if value.type is list:
                self.assumptions.note_contents(value.value)
            return value.value

        try:
            return self.wrapped(function(*map(plain, given)))
        except Exception:
            self.hand_over()

    def fold(self, function: Any, *given: Value) -> Value:
        """Python's own answer, if it is a small one that cannot change."""
        result = self.answer(function, *given)
        is_small = are_constants(result) and result.value.__sizeof__() <= LARGEST_CONSTANT
        return result if is_small or result.type is tuple else self.hand_over()

    def class_member(self, kind: type, name: str) -> Any:
        """What a class or its bases have under a name, or MISSING. It is noted as an assumption."""
        look_up = partial(member_of, kind.__mro__, name)
        member = look_up()
        if kind.__flags__ & IMMUTABLE_TYPE or self.is_ours(name):
            return member
        is_usual = type(kind) in USUAL_METACLASSES and not name.startswith("__")
        if is_usual and is_quiet(member):
            self.assumptions.note(kind, name)  # which is quicker to check at each step
        else:
            self.assumptions.note(kind, (member_of, name), look_up)
        return member

    def is_ours(self, name: str) -> bool:
        """The vocabulary's private names never change."""
        return self.context.is_trusted and name.startswith("_") and not name.endswith("__")

    def special(self, name: str, owner: Value, *given: Value) -> Value:
        """Calls a method such as __getitem__, as Python does for `owner[index]`."""

        def call(owner: Value) -> Value:
            method = self.class_member(owner.type, name)
            self.require(type(method) in METHOD_TYPES)
            if values.is_users_code(method) and name in ("__len__", "__iter__", "__contains__"):
                self.hand_over()  # Python would check what they return
            return self.call(method, owner, *given)

        return self.split(call, owner)

    def truth(self, value: Value, /) -> Value:
        def of(value: Value) -> Value:
            if self.class_member(value.type, "__bool__") is not MISSING:
                answer = value if value.type is bool else self.special("__bool__", value)
                return self.split(lambda x: x if x.type is bool else self.hand_over(), answer)
            has_length = self.class_member(value.type, "__len__") is not MISSING
            return self.truth(self.special("__len__", value)) if has_length else TRUE

        return self.split(of, value)

    def operate(self, a: Value, b: Value, /, *, sign: str) -> Value:
        return self.split(partial(self._operate, sign), a, b)

    def _operate(self, sign: str, a: Value, b: Value) -> Value:
        name = sign.rstrip("_")
        self.class_member(a.type, f"__{name}__")
        self.class_member(b.type, f"__{REFLECTIONS.get(name, f'r{name}')}__")
        if not issubclass(a.type, str):  # whose % may word a member by its name
            a, b = _as_float_if_one(a), _as_float_if_one(b)
        kinds, are_numbers = (a.type, b.type), is_number(a) and is_number(b)
        if are_constants(a, b):
            if sign == "mod" and not are_numbers:
                return self.special("__mod__", a, b)  # it words a string
            repeats = (a, b) if sign == "mul" and not are_numbers else ()
            for times in (b,) if sign in ("pow", "lshift") else repeats:
                self.require(not is_whole(times) or times.value <= LARGEST_CONSTANT, TOO_LARGE)
            return self.fold(getattr(operator, sign), a, b)
        if are_numbers:
            is_flag = any(issubclass(kind, Flag) for kind in kinds)
            self.require(not (is_flag and sign in BITWISE))  # it would make another Flag
            if sign == "pow" or (float in kinds and sign in library.FLOAT_OPERATORS):
                return self.call(library.FLOAT_OPERATORS.get(sign, library.power), a, b)
            return (self.compare if sign in COMPARISONS else self.calculate)(sign, a, b)
        if kinds in ((list, list), (tuple, tuple)) and sign in COMPARISONS:
            return self.call(library.compare_items, getattr(operator, sign), a, b)
        if sign in ("eq", "ne"):
            same = self._are_equal(a, b)
            return same if sign == "eq" else self.negated(same)
        a, b = (b, a) if sign == "mul" and b.type is list else (a, b)
        if a.type in SEQUENCES and (a.type is b.type or sign != "add"):
            return self.special(f"__{sign}__", a, b)
        return self.hand_over()

    def _are_equal(self, a: Value, b: Value) -> Value:
        """For values that are not two constants, two numbers, two lists or two tuples."""
        families = self._family_of(a.type), self._family_of(b.type)
        if families[0] is not families[1]:
            return FALSE
        self.require(families[0] is object)
        return self.identical(a, b)

    def _family_of(self, kind: type) -> type:
        """The built-in type whose == it has. Values of different families are never equal."""
        methods = [self.class_member(kind, name) for name in ("__eq__", "__ne__")]
        for owner, family in FAMILIES.items():
            if methods == [owner.__eq__, owner.__ne__]:
                return family
        return self.hand_over()

    def identical(self, a: Value, b: Value) -> Value:
        """`a is b`, where the answer does not hang on how Python keeps its numbers and strings."""

        def compare(a: Value, b: Value) -> Value:
            if a.type is not b.type:
                return FALSE
            if a.type is bool or issubclass(a.type, Enum | Numbered):
                if not (isinstance(a, Known) and isinstance(b, Known)):
                    return self.binary("icmp eq", a, b)._replace(type=bool)
            elif a.type in (int, float, str, bytes) or Compound in (type(a), type(b)):
                self.hand_over()
            return Known(a == b)

        return self.split(compare, a, b)

    # Iteration. The loop's body is handed to the thing that is looped over.

    def closure(self, kind: type, run: Callable[..., Value]) -> Site:
        """A generator, whose `run` takes a loop's body, or an inner function."""
        site = self.site(kind)
        self.makers[site], self.state[site] = run, TRUE  # which says that it is unused
        return site

    def iterator(self, items: Value, /) -> Value:
        if items.type not in (GeneratorType, *SEQUENCES):
            items = self.special("__iter__", items)
        return self.closure(GeneratorType, partial(self.each, items))

    def each(self, items: Value, body: Consumer) -> None:
        self.split(partial(self._each, body), items)

    def _each(self, body: Consumer, items: Value) -> None:
        most = min(MOST_UNROLLED, MOST_NESTED // self.unrolled)
        if items.type is GeneratorType:
            is_unused = self.state.get(items, FALSE) if isinstance(items, Site) else FALSE
            self.check(is_unused, "is looped over twice", always=True)
            self.state[items] = FALSE
            self.makers[items](body)
        elif items.type not in SEQUENCES:
            self.each(self.special("__iter__", items), body)
        elif (slots := self.slots_of(items)) is None or len(slots) > most:
            self.each(self.call(library.walk, items), body)
        else:
            self._unroll(items, slots, body)

    def _unroll(self, items: Value, slots: list[tuple[Value, Value]], body: Consumer) -> None:
        before, outer = self.state.get(items), self.unrolled

        def one_round(is_there: Value, item: Value) -> None:
            self.branch(is_there, partial(body, item))
            if self.state.get(items) != before:
                self.needs_long_list(items)

        self.unrolled *= max(len(slots), 1)
        try:
            self.in_turn([partial(one_round, *slot) for slot in slots])
        finally:
            self.unrolled = outer

    def unpacked(self, count: int, items: Value) -> Compound:
        items = items if items.type in (list, tuple) else self.call(list, items)
        self.check(self.compare("eq", self.length(items), Known(count)), "does not unpack")
        return Compound(tuple, tuple(self.item_at(items, Known(n)) for n in range(count)))


def _as_float_if_one(value: Value) -> Value:
    """A member of `class Speed(float, Enum)` is a plain float to every operator."""
    if are_constants(value) and issubclass(value.type, float):
        return Known(float.__float__(value.value))
    return value
