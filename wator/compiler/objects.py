"""Attributes and constants: of `self`, which is a record of fields, and of all that is outside."""

import enum
import inspect
import operator
from abc import ABC
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from wator.compiler.arithmetic import compare
from wator.compiler.operations import Operations
from wator.compiler.values import Compound, Known, Scalar, Site, Value, operand, type_of
from wator.engine.primitives import Bundle, Numbered

MISSING = object()
SHARED = "changes something that all fish share"


class Array(NamedTuple):
    """The kind of a field that points at numbers."""

    name: str
    dtype: str


class Assumptions:
    """What the machine code took for granted about the classes and modules around it."""

    def __init__(self, stand_in: Callable[[Any], Any]) -> None:
        self._stand_in = stand_in
        self.seen: dict[tuple[int, str], tuple[Callable[[], Any], Any]] = {}
        self._contents: list[tuple[Any, list[Any]]] = []

    def note(self, owner: object, name: str, look_up: Callable[[], Any]) -> Any:
        if (id(owner), name) not in self.seen:
            self.seen[id(owner), name] = look_up, (value := look_up())
            if type(value) in (list, tuple, dict, set):
                self._contents.append((value, list(_everything_in(value))))
        return self.seen[id(owner), name][1]

    def hold(self) -> bool:
        return all(
            (new := look_up()) is old
            or (callable(new) and self._stand_in(new) == self._stand_in(old))
            for look_up, old in self.seen.values()
        ) and all(
            len(new := list(_everything_in(value))) == len(old) and all(map(operator.is_, new, old))
            for value, old in self._contents
        )


def _everything_in(value: Any) -> Iterator[Any]:
    yield value
    if type(value) in (list, tuple, dict, set):
        for item in (*value, *value.values()) if type(value) is dict else value:
            yield from _everything_in(item)
        yield MISSING  # which marks its end


class Objects(Operations, ABC):
    assumptions: Assumptions
    record: Known
    is_in_trusted_code = True
    prints = False
    label_of_print: Any  # a function whose result is noted with each print

    def attribute(self, owner: Any, name: str, trusted: bool) -> Value:
        kind = type_of(owner)
        if not isinstance(kind, type):
            self.hand_over()
        if kind is super:
            after, owner = owner.parts
            order = type_of(owner).__mro__
            if after.value not in order:
                self.hand_over()
            return self._member(owner, order[order.index(after.value) + 1 :], name)
        if isinstance(owner, Known) and isinstance(owner.value, type | ModuleType):
            return self._outside(owner.value, name)
        member = self._found(kind.__mro__, name)
        is_field = owner == self.record and (Array, name) in self.state
        if isinstance(kind.__getattribute__, FunctionType):
            self.hand_over()
        if name == "_code" and trusted:
            if not issubclass(kind, Numbered):
                self.hand_over()
            return Known(owner.value._code) if type(owner) is Known else Scalar(int, owner.register)
        if isinstance(owner, Compound) and issubclass(kind, Bundle) and name in kind._parts:
            return owner.parts[kind._parts.index(name)] if trusted else self.hand_over()
        if is_field and not isinstance(member, property):
            return self.state[Array, name] if trusted or name[0] != "_" else self.hand_over()
        if isinstance(owner, Scalar) and isinstance(member, enum.property):
            return self.as_member(
                owner, list(owner.type), lambda known: self.attribute(known, name, trusted)
            )
        if isinstance(owner, Known) and type(owner.value) is not Site:
            is_data = isinstance(member, MemberDescriptorType | enum.property)
            if is_data or (
                name in getattr(owner.value, "__dict__", ()) and not hasattr(member, "__set__")
            ):
                return self._outside(owner.value, name)
        return self._member(owner, kind.__mro__, name)

    def set_attribute(self, owner: Value, name: str, value: Value, trusted: bool) -> None:
        kind = type_of(owner)
        member = self._found(kind.__mro__, name)
        if isinstance(kind.__setattr__, FunctionType):
            self.hand_over()
        if type(member) is property and member.fset:
            self.split(value, partial(self.call, Known(member.fset), owner))
        elif owner == self.record and trusted:
            self.state[Array, name] = value
        else:
            self.hand_over(SHARED)

    def wrapped(self, value: Any) -> Value:
        if value is MISSING:
            self.hand_over()
        if type(value) is MethodType:
            return Compound(MethodType, (Known(value.__func__), self.wrapped(value.__self__)))
        if type(value) in (tuple, dict, set, frozenset):
            items = [*value.items()] if type(value) is dict else value
            items = sorted(items, key=repr) if isinstance(value, set | frozenset) else items
            return Compound(type(value), tuple(map(self.wrapped, items)))
        return Known(value)

    def _outside(self, owner: object, name: str) -> Value:
        return self.wrapped(
            self.assumptions.note(owner, name, partial(getattr, owner, name, MISSING))
        )

    def _found(self, classes: tuple[type, ...], name: str) -> Any:
        """A name in the first of the classes that has it, as it stands in the class body."""
        member = next((vars(each)[name] for each in classes if name in vars(each)), MISSING)
        if classes and not (name[0] == "_" and self.is_in_trusted_code):
            self.assumptions.note(classes[0], name, partial(getattr, classes[0], name, MISSING))
        return member

    def _member(self, owner: Value, classes: tuple[type, ...], name: str) -> Value:
        member = self._found(classes, name)
        if type(member) is property and member.fget:
            return self.call(Known(member.fget), owner)
        if isinstance(member, FunctionType | MethodDescriptorType):
            return Compound(MethodType, (Known(member), owner))
        if isinstance(member, classmethod):
            return Compound(MethodType, (Known(member.__func__), Known(type_of(owner))))
        if isinstance(member, staticmethod):
            return Known(member.__func__)
        if inspect.getattr_static(type(member), "__get__", None):
            self.hand_over()
        return self.wrapped(member)

    def as_member(self, number: Value, members: list[Any], use: Callable[[Known], Value]) -> Any:
        """Gives `use` each member of its Enum that a number may be."""
        first = Known(members[0])
        if not members[1:]:
            return use(first)
        is_first = compare(self, operator.eq, Scalar(int, operand(number)), first)
        return self.branch(
            is_first, lambda: use(first), lambda: self.as_member(number, members[1:], use)
        )
