"""What Python's operators and loops mean for each kind of value. Any other case hands over."""

import operator
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any

from wator.compiler import library
from wator.compiler.arithmetic import COMPARISONS, TOO_LARGE, is_number, is_whole
from wator.compiler.lists import LARGEST_CONSTANT, SEQUENCES, Lists
from wator.compiler.values import (
    FALSE,
    TRUE,
    Compound,
    Known,
    Site,
    Value,
    are_constants,
    is_simple,
)
from wator.engine.primitives import Numbered

MOST_UNROLLED, MOST_NESTED = 8, 64  # rounds of one loop, and of all that are inside each other
MISSING = object()

Consumer = Callable[[Value], object]


def member_of(classes: tuple[type, ...], name: str) -> Any:
    """A name in the first of the classes that has it, as it stands in the class body."""
    return next((vars(each)[name] for each in classes if name in vars(each)), MISSING)


class Operations(Lists):
    call: Callable[..., Value]
    makers: dict[Site, Any]  # what runs each generator and each inner function
    unrolled = 1

    def answer(self, function: Any, *given: Value) -> Value:
        """Calls a function now, with constants."""

        def plain(value: Value) -> Any:
            if isinstance(value, Compound) and value.type is tuple:
                return tuple(map(plain, value.parts))
            return value.value if isinstance(value, Known) else self.hand_over()

        try:
            return self.wrapped(function(*map(plain, given)))
        except Exception:
            self.hand_over()

    def fold(self, function: Any, *given: Value) -> Value:
        """Python's own answer, if it is a small one that cannot change."""
        result = self.answer(function, *given)
        is_small = are_constants(result) and result.value.__sizeof__() <= LARGEST_CONSTANT
        return result if is_small or result.type is tuple else self.hand_over()

    def special(self, name: str, owner: Value, *given: Value) -> Value:
        """Calls a method such as __getitem__, as Python does for `owner[index]`."""

        def call(owner: Value) -> Value:
            method = member_of(owner.type.__mro__, name)
            is_users = type(method) is FunctionType and method.__module__ != "enum"
            if is_users and name in ("__len__", "__iter__", "__contains__"):
                self.hand_over()  # Python would check what they return
            return self.call(method, owner, *given)

        return self.split(call, owner)

    def truth(self, value: Value, /) -> Value:
        def of(value: Value) -> Value:
            if member_of(value.type.__mro__, "__bool__") is not MISSING:
                answer = value if value.type is bool else self.special("__bool__", value)
                return self.split(lambda x: x if x.type is bool else self.hand_over(), answer)
            has_length = member_of(value.type.__mro__, "__len__") is not MISSING
            return self.truth(self.special("__len__", value)) if has_length else TRUE

        return self.split(of, value)

    def operate(self, a: Value, b: Value, /, *, sign: str) -> Value:
        return self.split(partial(self._operate, sign), a, b)

    def _operate(self, sign: str, a: Value, b: Value) -> Value:
        kinds, are_numbers = (a.type, b.type), is_number(a) and is_number(b)
        if are_constants(a, b):
            repeats = (a, b) if sign == "mul" and not are_numbers else ()
            for times in (b,) if sign in ("pow", "lshift") else repeats:
                self.require(not is_whole(times) or times.value <= LARGEST_CONSTANT, TOO_LARGE)
            return self.fold(getattr(operator, sign), a, b)
        if are_numbers:
            if sign == "pow" or (float in kinds and sign in library.FLOAT_OPERATORS):
                return self.call(library.FLOAT_OPERATORS.get(sign, library.power), a, b)
            return (self.compare if sign in COMPARISONS else self.calculate)(sign, a, b)
        if kinds in ((list, list), (tuple, tuple)) and sign in COMPARISONS:
            return self.call(library.compare_items, getattr(operator, sign), a, b)
        if sign in ("eq", "ne") and all(map(_has_usual_equality, kinds)):
            same = FALSE if is_number(a) or is_number(b) else self.identical(a, b)
            return same if sign == "eq" else self.negated(same)
        a, b = (b, a) if sign == "mul" and b.type is list else (a, b)
        if a.type in SEQUENCES and (a.type is b.type or sign != "add"):
            return self.special(f"__{sign}__", a, b)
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


def _has_usual_equality(kind: Any) -> bool:
    return is_simple(kind) or kind in (list, tuple) or kind.__eq__ is object.__eq__
