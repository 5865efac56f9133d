"""Attributes and constants: of `self`, which is a record of fields, and of all that is outside."""

import enum
import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from types import FunctionType, MemberDescriptorType, MethodDescriptorType, MethodType, ModuleType
from typing import Any

from wator.compiler.flow import Guesses, Options
from wator.compiler.lists import SHARED
from wator.compiler.operations import MISSING, Operations, member_of
from wator.compiler.values import Choice, Compound, Known, Scalar, Site, Value
from wator.engine.primitives import Bundle, Numbered

CONTAINERS = (list, tuple, dict, set, frozenset)
FIELD = "field"  # with its name, the key of each of the record's


class Assumptions:
    """What the machine code took for granted about the classes and modules around it."""

    def __init__(self, stand_in: Callable[[Any], Any]) -> None:
        self._stand_in = stand_in
        self._look_ups: dict[tuple[int, str], Callable[[], Any]] = {}
        self._values: dict[tuple[int, str], Any] = {}
        self._contents: list[list[Any]] = []  # each starts with its container

    def note(self, owner: object, name: str, look_up: Callable[[], Any] | None = None) -> Any:
        if (key := (id(owner), name)) not in self._values:
            self._look_ups[key] = look_up or partial(getattr, owner, name, MISSING)
            self._values[key] = value = self._look_ups[key]()
            self._contents += [list(_everything_in(value))] * (type(value) in CONTAINERS)
        return self._values[key]

    def hold(self) -> bool:
        old, new = self._values.values(), [*map(operator.call, self._look_ups.values())]
        changed = compress(zip(old, new, strict=True), map(operator.is_not, old, new))
        if not all(callable(b) and self._stand_in(a) == self._stand_in(b) for a, b in changed):
            return False
        return all([*map(id, _everything_in(x[0]))] == [*map(id, x)] for x in self._contents)


def _everything_in(value: Any) -> Iterator[Any]:
    yield value
    if type(value) in CONTAINERS:
        for item in (*value, *value.values()) if type(value) is dict else value:
            yield from _everything_in(item)
        yield MISSING  # which marks its end


class Objects(Operations):
    def __init__(self, options: Options, guesses: Guesses, cls: type) -> None:
        super().__init__(options, guesses)
        self.assumptions, self.record = Assumptions(options.stand_in), self.site(cls)
        self.makers, self.prints = {}, False

    def wrapped(self, value: Any) -> Value:
        if isinstance(value, Known | Scalar | Site | Compound | Choice):
            return value
        kind = type(value := self.options.stand_in(value))
        if kind is MethodType:
            return Compound(kind, (Known(value.__func__), self.wrapped(value.__self__)))
        if kind is range:
            return Compound(kind, tuple(map(Known, (value.start, value.stop, value.step))))
        if kind in CONTAINERS and kind is not list:
            items = sorted(value, key=repr) if kind in (set, frozenset) else value
            items = value.items() if kind is dict else items
            return Compound(kind, tuple(map(self.wrapped, items)))
        return self.hand_over() if value is MISSING else Known(value)

    def attribute(self, name: str, owner: Value) -> Value:
        kind, is_open = owner.type, self.context.is_trusted or name[0] != "_"
        if kind is super:
            after, owner = owner.parts
            order = owner.type.__mro__
            self.require(after.value in order)
            return self._member(owner, order[order.index(after.value) + 1 :], name)
        if isinstance(owner, Known) and isinstance(owner.value, type | ModuleType):
            return self.wrapped(self.assumptions.note(owner.value, name))
        self.require(type(kind.__getattribute__) is not FunctionType)
        if name == "_code" and is_open:
            self.require(issubclass(kind, Numbered))
            return Known(owner.value._code) if type(owner) is Known else owner._replace(type=int)
        member = self._found(kind.__mro__, name)
        if isinstance(owner, Compound) and issubclass(kind, Bundle) and name in kind._parts:
            return owner.parts[kind._parts.index(name)] if is_open else self.hand_over()
        if owner == self.record and (FIELD, name) in self.state and type(member) is not property:
            return self.state[FIELD, name] if is_open else self.hand_over()
        if isinstance(owner, Scalar) and isinstance(member, enum.property):
            return self.split(partial(self.attribute, name), self.as_constants(owner))
        is_own = isinstance(owner, Known) and name in getattr(owner.value, "__dict__", ())
        is_data = isinstance(owner, Known) and type(member) in (MemberDescriptorType, enum.property)
        if is_data or (is_own and not hasattr(member, "__set__")):
            return self.wrapped(self.assumptions.note(owner.value, name))
        return self._member(owner, kind.__mro__, name)

    def set_attribute(self, name: str, value: Value, owner: Value) -> None:
        member = self._found(owner.type.__mro__, name)
        self.require(type(owner.type.__setattr__) is not FunctionType)
        if type(member) is property and member.fset:
            self.split(partial(self.call, member.fset, owner), value)
        elif owner == self.record and self.context.is_trusted:
            self.state[FIELD, name] = value
        else:
            self.hand_over(SHARED)

    def as_constants(self, value: Scalar) -> Choice:
        """A flag or an Enum member, as a choice between all that it may be."""
        members = map(Known, (False, True) if value.type is bool else value.type)
        return Choice(tuple((self.compare("eq", value, each), each) for each in members))

    def _found(self, classes: tuple[type, ...], name: str) -> Any:
        if classes and not (name[0] == "_" and self.context.is_trusted):
            self.assumptions.note(classes[0], name)
        return member_of(classes, name)

    def _member(self, owner: Value, classes: tuple[type, ...], name: str) -> Value:
        match member := self._found(classes, name):
            case property() if type(member) is property and member.fget:
                return self.call(member.fget, owner)
            case FunctionType() | MethodDescriptorType():
                is_ours = type(member) is not FunctionType or self.options.is_trusted(member)
                self.require(self.context.is_trusted or not (is_ours and name[0] == "_"))
                return Compound(MethodType, (Known(member), owner))
            case classmethod():
                return Compound(MethodType, (Known(member.__func__), Known(owner.type)))
            case staticmethod():
                return Known(member.__func__)
        is_plain = member_of(type(member).__mro__, "__get__") is MISSING
        return self.wrapped(member) if is_plain else self.hand_over()
