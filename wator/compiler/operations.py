"""What Python's operators mean for each kind of value. Any other case hands over."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, EnumType
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any

from wator.compiler import arithmetic, library, lists, values
from wator.compiler.arithmetic import COMPARISONS, as_float, as_int, is_number
from wator.compiler.flow import Flow
from wator.compiler.values import (
    FALSE,
    TRUE,
    Compound,
    Known,
    Scalar,
    Site,
    Value,
    is_simple,
    operand,
    type_of,
)
from wator.engine.primitives import Numbered, Numbering

MOST_UNROLLED, MOST_NESTED = 8, 64  # rounds of one loop, and of all that are inside each other
LARGEST_CONSTANT = 4096  # items in a table; the same limit keeps a constant like 9**9**9 out

Consumer = Callable[[Value], None]


View: Any = type({}.items())  # it stands for a dict's keys and values too


class Operations(Flow, ABC):
    unrolled = 1
    makers: dict[Site, Any]  # what runs each generator and each inner function

    @abstractmethod
    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        """`function` is a Value, or one of the library's functions."""

    @abstractmethod
    def set_item(self, items: Value, index: Value, value: Value) -> None: ...

    def split_all(self, given: tuple[Value, ...], use: Callable[..., Any]) -> Any:
        if not given:
            return use()
        return self.split(given[0], lambda first: self.split_all(given[1:], partial(use, first)))

    def fold(self, function: Any, *given: Any) -> Value:
        """Python's own answer, for constants."""
        try:
            result = function(*(each.value for each in given))
        except Exception:
            self.hand_over()
        size = (
            result.bit_length()
            if type(result) is int
            else len(result)
            if type(result) is str
            else 0
        )
        if not is_simple(type_of(Known(result))) or size > LARGEST_CONSTANT:
            self.hand_over()
        return Known(result)

    def truth(self, value: Value) -> Any:
        def of(value: Value) -> Value:
            kind = type_of(value)
            if isinstance(method := getattr(kind, "__bool__", None), FunctionType):
                answer = self.call(Known(method), value)
                return self.split(answer, lambda x: x if type_of(x) is bool else self.hand_over())
            if are_constants(value):
                return self.fold(bool, value)
            if is_number(value):
                return (
                    value
                    if kind is bool
                    else arithmetic.compare(self, operator.ne, value, Known(0))
                )
            if method or hasattr(kind, "__len__"):
                return self.truth(self.length(value))
            return TRUE

        return self.split(value, of)

    def operate(self, sign: Any, a: Value, b: Value) -> Any:
        return self.split_all((a, b), partial(self._operate, sign))

    def _operate(self, sign: Any, a: Any, b: Any) -> Value:
        kinds = type_of(a), type_of(b)
        if are_constants(a, b):
            may_explode = sign in (operator.pow, operator.lshift) or str in kinds
            sizes = [abs(x.value) for x in (a, b)[str not in kinds :] if isinstance(x.value, int)]
            if may_explode and sign not in COMPARISONS and max(sizes, default=0) > LARGEST_CONSTANT:
                self.hand_over(arithmetic.TOO_LARGE)
            return self.fold(sign, a, b)
        if is_number(a) and is_number(b):
            if sign in COMPARISONS:
                return arithmetic.compare(self, sign, a, b)
            if sign is operator.pow:
                return self.call(library.power, a, b)
            if float in kinds and sign in (operator.floordiv, operator.mod):
                both = self.call(library.float_divmod, as_float(self, a), as_float(self, b))
                return lists.item_at(self, both, Known(int(sign is operator.mod)))
            return arithmetic.calculate(self, sign, a, b)
        if kinds in ((list, list), (tuple, tuple)) and sign in COMPARISONS:
            return self.call(library.compare_items, Known(sign), a, b)
        if kinds == (tuple, tuple) and sign is operator.add:
            return Compound(tuple, a.parts + b.parts)
        if kinds == (list, list) and sign is operator.add:
            self.call(library.extend, both := self.call(Known(list), a), b)
            return both
        if list in kinds and sign is operator.mul:
            return self.call(library.repeated, *((a, b) if kinds[0] is list else (b, a)))
        if sign in (operator.eq, operator.ne) and all(map(_has_usual_equality, kinds)):
            same = FALSE if is_number(a) or is_number(b) else self.identical(a, b)
            return same if sign is operator.eq else self.negated(same)
        return self.hand_over()

    def identical(self, a: Value, b: Value) -> Any:
        """`a is b`, where the answer does not hang on how Python keeps its numbers and strings."""

        def compare(a: Value, b: Value) -> Value:
            kind = type_of(a)
            if kind is not type_of(b):
                return FALSE
            if kind is bool or issubclass(kind, Enum | Numbered):
                if Scalar in (type(a), type(b)):
                    form = values.llvm_type(kind)
                    return self.emit(bool, f"icmp eq {form} {operand(a)}, {operand(b)}")
            elif kind in (int, float, str, bytes, range) or Compound in (type(a), type(b)):
                self.hand_over()
            return Known(a == b)

        return self.split_all((a, b), compare)

    def contains(self, items: Value, wanted: Value) -> Any:
        def search(items: Any, wanted: Value) -> Value:
            if are_constants(items, wanted):
                return self.fold(operator.contains, items, wanted)
            if type_of(items) in (dict, set, frozenset, View):
                self.check_hashable(wanted)
            if type_of(items) in (set, frozenset):
                items = Compound(tuple, items.parts)
            elif type_of(items) in (str, bytes, EnumType):
                self.hand_over()
            return self.call(library.contains, items, wanted)

        return self.split_all((items, wanted), search)

    def check_hashable(self, key: Value) -> None:
        if isinstance(key, Compound) and key.kind is tuple:
            for part in key.parts:
                self.split(part, self.check_hashable)
        elif not type_of(key).__hash__:
            self.hand_over()

    def length(self, items: Any) -> Value:
        if are_constants(items) or type_of(items) is EnumType:
            return self.fold(len, items)
        if type_of(items) in (dict, View):
            return Known(len(items.parts))
        return lists.length(self, self._sequence(items))

    def _sequence(self, items: Any) -> Value:
        is_table = isinstance(items, Known) and type(items.value) in (str, bytes, range, list)
        if not (
            len(items.value[: LARGEST_CONSTANT + 1]) <= LARGEST_CONSTANT
            if is_table
            else type_of(items) in (list, tuple)
        ):
            self.hand_over()
        return items

    def item(self, items: Any, index: Value) -> Value:
        kind = type_of(items)
        if are_constants(items, index):
            return self.fold(operator.getitem, items, index)
        if kind is dict:
            self.check_hashable(index)
            return self.call(library.look_up, items, index, Known(KeyError))
        if kind is Numbering:
            code = self._operate(operator.and_, as_int(self, index), Known(len(items.value) - 1))
            return (
                Known(items.value[code.value])
                if isinstance(code, Known)
                else Scalar(type(items.value[0]), operand(code))
            )
        return lists.item_at(self, self._sequence(items), index)

    def sliced(self, items: Any, *bounds: Any) -> Value:
        if type_of(items) is list:
            return self.call(library.sliced, items, *bounds)
        if not are_constants(*bounds):
            self.hand_over()
        if type_of(items) is not tuple:
            return self.fold(lambda x, *ends: x[slice(*ends)], self._sequence(items), *bounds)
        places: Any = self.fold(lambda *ends: range(len(items.parts))[slice(*ends)], *bounds)
        return Compound(tuple, tuple(items.parts[place] for place in places.value))

    # Iteration. The loop's body is handed to the thing that is looped over.

    def generator(self, run: Callable[[Consumer], object]) -> Value:
        site = self.site(GeneratorType)
        self.makers[site], self.state[site] = run, TRUE  # which says that it is unused
        return Known(site)

    def iterator(self, items: Value) -> Value:
        def check(items: Value) -> None:
            if type_of(items) not in (GeneratorType, EnumType, View, dict, range):
                self._sequence(items)

        self.split(items, check)
        return self.generator(partial(self.each, items))

    def each(self, items: Value, body: Consumer) -> None:
        self.split(items, partial(self._each, body))

    def _each(self, body: Consumer, items: Any) -> None:
        kind = type_of(items)
        if kind is GeneratorType:
            self.check(self.state.get(items.value, FALSE), "is looped over twice", always=True)
            self.state[items.value] = FALSE
            self.makers[items.value](body)
            return
        if kind is EnumType:
            items = values.constant(tuple(items.value))
        elif kind in (dict, View):
            items = Compound(tuple, tuple(p.parts[0] if kind is dict else p for p in items.parts))
        elif kind is range and (isinstance(items, Compound) or items.value[MOST_UNROLLED:]):
            ends = (
                [Known(getattr(items.value, end)) for end in ("start", "stop", "step")]
                if isinstance(items, Known)
                else items.parts
            )
            self.each(self.call(library.walk_range, *ends), body)
            return
        slots = lists.slots_of(self, self._sequence(items))
        if slots is None or len(slots) > min(MOST_UNROLLED, MOST_NESTED // self.unrolled):
            self.each(self.call(library.walk, items), body)
        else:
            self._unroll(items, slots, body)

    def _unroll(self, items: Any, slots: lists.Slots, body: Consumer) -> None:
        site = items.value if isinstance(items, Known) and type(items.value) is Site else None
        before, outer = self.state.get(site), self.unrolled

        def one_round(is_there: Value, item: Value) -> None:
            self.branch(is_there, partial(body, item))
            if site and self.state.get(site) != before:
                self.needs_long_list(site.number)

        self.unrolled *= max(len(slots), 1)
        try:
            self.in_turn([partial(one_round, *slot) for slot in slots])
        finally:
            self.unrolled = outer

    def unpacked(self, items: Value, count: int) -> list[Value]:
        def as_tuple(items: Value) -> Value:
            if type_of(items) not in (list, tuple):
                items = self.call(Known(list), items)
            self.check(
                self.operate(operator.eq, self.length(items), Known(count)), "does not unpack"
            )
            return Compound(tuple, tuple(self.item(items, Known(n)) for n in range(count)))

        return list(self.split(items, as_tuple).parts)


def are_constants(*given: Value) -> bool:
    return all(
        isinstance(each, Known) and type(each.value) is not Site and is_simple(type_of(each))
        for each in given
    )


def _has_usual_equality(kind: Any) -> bool:
    return is_simple(kind) or kind in (list, tuple) or kind.__eq__ is object.__eq__
