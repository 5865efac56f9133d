"""Attributes: of `self`, which is a record of fields, and of all that is outside."""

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

from wator.compiler import arithmetic, operations
from wator.compiler.assumptions import MISSING
from wator.compiler.flow import Flow
from wator.compiler.lists import SHARED
from wator.compiler.operations import has_method, is_quiet, member_of
from wator.compiler.values import (
    IMMUTABLE_TYPE,
    Choice,
    Compound,
    Known,
    Scalar,
    Value,
    is_named_tuple,
)
from wator.engine.primitives import Bundle, Numbered

FIELD = "field"  # with its name, the key of each of the record's
TUPLE_FIELD = type(vars(Compound)["parts"])  # what a named tuple has for each field


def attribute(flow: Flow, name: str, owner: Value) -> Value:
    kind = owner.type
    is_open = flow.context.is_trusted or name[0] != "_"
    if kind is super:
        return flow.split(partial(_inherited, flow, name), *owner.parts)
    flow.require(_looks_up_as_usual(kind))
    if isinstance(owner, Known) and issubclass(kind, type):
        return _class_attribute(flow, name, owner.value)
    if isinstance(owner, Known) and kind is ModuleType:
        return flow.wrapped(_own(flow, owner.value, name))
    if name == "_code" and is_open:
        flow.require(issubclass(kind, Numbered))
        if isinstance(owner, Known):
            return Known(owner.value._code)
        return owner._replace(type=int)
    member = operations.class_member(flow, kind, name)
    if isinstance(owner, Compound) and issubclass(kind, Bundle) and name in kind._parts:
        flow.require(is_open)
        return owner.parts[kind._parts.index(name)]
    if is_named_tuple(kind) and type(member) is TUPLE_FIELD:
        _, (place, _) = member.__reduce__()
        flow.require(place < len(owner.parts))
        return owner.parts[place]
    if owner == flow.record and (FIELD, name) in flow.state and type(member) is not property:
        flow.require(is_open)
        return flow.state[FIELD, name]
    if isinstance(owner, Scalar) and issubclass(kind, enum.Enum):
        has_own = any(_own(flow, each, name) is not MISSING for each in kind)
        if has_own or type(member) is enum.property:
            return flow.split(partial(attribute, flow, name), as_constants(flow, owner))
    if isinstance(owner, Known):
        is_enums = member is vars(enum.Enum)["name"] or member is vars(enum.Enum)["value"]
        if is_enums or type(member) is MemberDescriptorType:
            return flow.wrapped(flow.assumptions.note(owner.value, name))
        is_overridden = any(has_method(member, method) for method in ("__set__", "__delete__"))
        if not is_overridden and _own(flow, owner.value, name) is not MISSING:
            return flow.wrapped(_own(flow, owner.value, name))
    return _bound(flow, owner, member, name)


def _own(flow: Flow, owner: object, name: str) -> Any:
    """What an object has under a name, apart from its class. It may get one later."""
    if not has_method(owner, "__dict__"):
        return MISSING
    return flow.assumptions.note(owner, (vars, name), lambda: vars(owner).get(name, MISSING))


def _class_attribute(flow: Flow, name: str, cls: type) -> Value:
    """Hands over where Python would run code to find it, which could give anything."""
    member = operations.class_member(flow, cls, name)
    of_metaclass = member_of(type(cls).__mro__, name)
    flow.require(type(member) is not WrapperDescriptorType)  # only an operator checks its types
    if of_metaclass is MISSING:
        is_method = type(member) is classmethod and type(member.__func__) is FunctionType
        is_enum_member = type(member) is enum.property
        flow.require(member is not MISSING)
        flow.require(is_method or is_enum_member or is_quiet(member))
    else:  # such as __name__
        flow.require(type(of_metaclass) in (GetSetDescriptorType, MemberDescriptorType))
    if cls.__flags__ & IMMUTABLE_TYPE:
        return flow.wrapped(getattr(cls, name, MISSING))
    return flow.wrapped(flow.assumptions.note(cls, name))


def _inherited(flow: Flow, name: str, after: Value, owner: Value) -> Value:
    kind = owner.type
    order = owner.type.__mro__
    flow.require(isinstance(after, Known) and after.value in order)
    look_up = partial(member_of, order[order.index(after.value) + 1 :], name)
    if not operations.is_ours(flow, name):
        flow.assumptions.note(kind, (after.value, name), look_up)
    return _bound(flow, owner, look_up(), name)


def set_attribute(flow: Flow, name: str, value: Value, owner: Value) -> None:
    member = operations.class_member(flow, owner.type, name)
    setter = owner.type.__setattr__
    is_ours = type(setter) is FunctionType and flow.options.is_trusted(setter)
    flow.require(type(setter) is WrapperDescriptorType or is_ours)
    if type(member) is property and member.fset:
        flow.split(partial(flow.call, member.fset, owner), value)
    elif owner == flow.record and flow.context.is_trusted:
        flow.state[FIELD, name] = value
    else:
        flow.hand_over(SHARED)


def as_constants(flow: Flow, value: Scalar) -> Choice:
    """A flag or an Enum member, as a choice between all that it may be."""
    members = map(Known, (False, True) if value.type is bool else value.type)
    return Choice(tuple((arithmetic.compare(flow, "eq", value, each), each) for each in members))


def _bound(flow: Flow, owner: Value, member: Any, name: str) -> Value:
    """What a member of a class is, when it is read through an object."""
    kind = type(member)
    if kind in (property, enum.property) and member.fget:
        return flow.call(member.fget, owner)
    if kind in (FunctionType, MethodDescriptorType):
        is_ours = kind is not FunctionType or flow.options.is_trusted(member)
        flow.require(flow.context.is_trusted or not (is_ours and name[0] == "_"))
        return Compound(MethodType, (Known(member), owner))
    if kind is classmethod and type(member.__func__) is FunctionType:
        return Compound(MethodType, (Known(member.__func__), Known(owner.type)))
    if kind is staticmethod:
        return flow.wrapped(member.__func__)
    flow.require(not has_method(member, "__get__"))
    return flow.wrapped(member)


def _looks_up_as_usual(kind: type) -> bool:
    """Not so a proxy, a thread's own data, or a class with its own __getattribute__."""
    method = member_of(kind.__mro__, "__getattribute__")
    is_built_in = type(method) is WrapperDescriptorType
    return is_built_in and method.__objclass__.__module__ in ("builtins", "types")
