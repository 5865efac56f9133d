"""Attributes and constants: of `self`, which is a record of fields, and of all that is outside."""

import enum
from functools import partial
from types import (
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from wator.compiler.assumptions import MISSING
from wator.compiler.budget import MOST_PARTS, PARTS_FOR_ONE
from wator.compiler.flow import Guesses, Options
from wator.compiler.lists import SHARED, TOO_MUCH
from wator.compiler.operations import IMMUTABLE_TYPE, Operations, has_method, is_quiet, member_of
from wator.compiler.values import SIMPLE_TYPES, Choice, Compound, Known, Scalar, Site, Value
from wator.engine.primitives import Bundle, Numbered

FIELD = "field"  # with its name, the key of each of the record's


class Objects(Operations):
    def __init__(self, options: Options, guesses: Guesses, cls: type) -> None:
        super().__init__(options, guesses)
        self.record = self.site(cls)
        self.makers, self.prints = {}, False

    def wrapped(self, value: Any) -> Value:
        if isinstance(value, Known | Scalar | Site | Compound | Choice):
            return value
        kind = type(value := self.options.stand_in(value))
        if kind is MethodType:
            return Compound(kind, (Known(value.__func__), self.wrapped(value.__self__)))
        if kind is range:
            return Compound(kind, tuple(map(Known, (value.start, value.stop, value.step))))
        if kind in (tuple, dict, set, frozenset):
            return Compound(kind, tuple(map(self.wrapped, self._items_of(value))))
        self.require(value is not MISSING)
        is_changeable = not (kind.__flags__ & IMMUTABLE_TYPE or issubclass(kind, type | enum.Enum))
        if is_changeable and self.context.is_users:
            self.assumptions.note(value, type, partial(type, value))  # __class__ can be assigned
        return Known(value)

    def _items_of(self, container: Any) -> Any:
        self.require(len(container) < MOST_PARTS, TOO_MUCH)
        self.spend(len(container) // PARTS_FOR_ONE)
        if type(container) in (dict, set):
            self.assumptions.note_contents(container)
        if type(container) in (set, frozenset):
            return sorted(container, key=_same_in_every_run)
        return container.items() if type(container) is dict else container

    def attribute(self, name: str, owner: Value) -> Value:
        kind, is_open = owner.type, self.context.is_trusted or name[0] != "_"
        if kind is super:
            return self._inherited(name, *owner.parts)
        self.require(_looks_up_as_usual(kind))
        if isinstance(owner, Known) and issubclass(kind, type):
            return self._class_attribute(name, owner.value)
        if isinstance(owner, Known) and kind is ModuleType:
            return self.wrapped(self._own(owner.value, name))
        if name == "_code" and is_open:
            self.require(issubclass(kind, Numbered))
            return Known(owner.value._code) if type(owner) is Known else owner._replace(type=int)
        member = self.class_member(kind, name)
        if isinstance(owner, Compound) and issubclass(kind, Bundle) and name in kind._parts:
            return owner.parts[kind._parts.index(name)] if is_open else self.hand_over()
        if owner == self.record and (FIELD, name) in self.state and type(member) is not property:
            return self.state[FIELD, name] if is_open else self.hand_over()
        if isinstance(owner, Scalar) and issubclass(kind, enum.Enum):
            has_own = any(self._own(each, name) is not MISSING for each in kind)
            if has_own or type(member) is enum.property:
                return self.split(partial(self.attribute, name), self.as_constants(owner))
        if isinstance(owner, Known):
            is_enums = member is vars(enum.Enum)["name"] or member is vars(enum.Enum)["value"]
            if is_enums or type(member) is MemberDescriptorType:
                return self.wrapped(self.assumptions.note(owner.value, name))
            is_overridden = any(has_method(member, method) for method in ("__set__", "__delete__"))
            if not is_overridden and self._own(owner.value, name) is not MISSING:
                return self.wrapped(self._own(owner.value, name))
        return self._bound(owner, member, name)

    def _own(self, owner: object, name: str) -> Any:
        """What an object has under a name, apart from its class. It may get one later."""
        if not has_method(owner, "__dict__"):
            return MISSING
        return self.assumptions.note(owner, (vars, name), lambda: vars(owner).get(name, MISSING))

    def _class_attribute(self, name: str, cls: type) -> Value:
        """Hands over where Python would run code to find it, which could give anything."""
        member = self.class_member(cls, name)
        of_metaclass = member_of(type(cls).__mro__, name)
        self.require(type(member) is not WrapperDescriptorType)  # only an operator checks its types
        if of_metaclass is MISSING:
            is_method = type(member) is classmethod and type(member.__func__) is FunctionType
            is_enum_member = type(member) is enum.property
            self.require(
                member is not MISSING and (is_method or is_enum_member or is_quiet(member))
            )
        else:  # such as __name__
            self.require(type(of_metaclass) in (GetSetDescriptorType, MemberDescriptorType))
        if cls.__flags__ & IMMUTABLE_TYPE:
            return self.wrapped(getattr(cls, name, MISSING))
        return self.wrapped(self.assumptions.note(cls, name))

    def _inherited(self, name: str, after: Value, owner: Value) -> Value:
        kind, order = owner.type, owner.type.__mro__
        self.require(isinstance(after, Known) and after.value in order)
        look_up = partial(member_of, order[order.index(after.value) + 1 :], name)
        if not self.is_ours(name):
            self.assumptions.note(kind, (after.value, name), look_up)
        return self._bound(owner, look_up(), name)

    def set_attribute(self, name: str, value: Value, owner: Value) -> None:
        member, setter = self.class_member(owner.type, name), owner.type.__setattr__
        is_ours = type(setter) is FunctionType and self.options.is_trusted(setter)
        self.require(type(setter) is WrapperDescriptorType or is_ours)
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

    def _bound(self, owner: Value, member: Any, name: str) -> Value:
        """What a member of a class is, when it is read through an object."""
        kind = type(member)
        if kind in (property, enum.property) and member.fget:
            return self.call(member.fget, owner)
        if kind in (FunctionType, MethodDescriptorType):
            is_ours = kind is not FunctionType or self.options.is_trusted(member)
            self.require(self.context.is_trusted or not (is_ours and name[0] == "_"))
            return Compound(MethodType, (Known(member), owner))
        if kind is classmethod and type(member.__func__) is FunctionType:
            return Compound(MethodType, (Known(member.__func__), Known(owner.type)))
        if kind is staticmethod:
            return self.wrapped(member.__func__)
        return self.hand_over() if has_method(member, "__get__") else self.wrapped(member)


def _looks_up_as_usual(kind: type) -> bool:
    """Not so a proxy, a thread's own data, or a class with its own __getattribute__."""
    method = member_of(kind.__mro__, "__getattribute__")
    is_built_in = type(method) is WrapperDescriptorType
    return is_built_in and method.__objclass__.__module__ in ("builtins", "types")


def _same_in_every_run(member: object) -> str:
    """Sorts a set's members, so that the cache knows the code again."""
    if isinstance(member, enum.Enum):
        return str(member._name_)
    if type(member) is tuple:
        return str([_same_in_every_run(part) for part in member])
    return repr(member) if type(member) in SIMPLE_TYPES else ""
