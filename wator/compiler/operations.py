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

from wator.compiler import arithmetic, library, lists, values
from wator.compiler.arithmetic import BITWISE, COMPARISONS, TOO_LARGE, is_number, is_whole
from wator.compiler.assumptions import MISSING
from wator.compiler.flow import Flow
from wator.compiler.lists import LARGEST_CONSTANT, SEQUENCES
from wator.compiler.values import (
    FALSE,
    IMMUTABLE_TYPE,
    TRUE,
    Compound,
    Known,
    Site,
    Value,
    are_constants,
)
from wator.engine.primitives import Numbered

MOST_UNROLLED = 8  # rounds of one loop
MOST_NESTED = 64  # rounds of all the loops that are inside each other
MOST_IN_A_TUPLE = 8  # items, if their number is not known while compiling
EMPTY = Compound(tuple, ())

# Where the left operand does not know the right one, Python calls the right one's reflection.
REFLECTIONS = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
METHOD_TYPES = (FunctionType, MethodDescriptorType, WrapperDescriptorType)
FAMILIES: dict[type, type] = {kind: kind for kind in (object, float, *SEQUENCES)}
FAMILIES |= {int: float, type(None): object}
QUIET_DESCRIPTORS = (*METHOD_TYPES, MemberDescriptorType, property, staticmethod)
USUAL_METACLASSES = (type, ABCMeta, EnumType)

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


def answer(flow: Flow, function: Any, *given: Value) -> Value:
    """Calls a function now, with constants."""

    def plain(value: Value) -> Any:
        if isinstance(value, Compound) and value.type is tuple:
            return tuple(map(plain, value.parts))
        if values.is_named_tuple(getattr(value, "type", None)):
            return tuple.__new__(value.type, map(plain, value.parts))
        flow.require(isinstance(value, Known))
        if value.type is list:
            flow.assumptions.note_contents(value.value)
        return value.value

    try:
        return flow.wrapped(function(*map(plain, given)))
    except Exception:
        flow.hand_over()


def fold(flow: Flow, function: Any, *given: Value) -> Value:
    """Python's own answer, if it is a small one that cannot change."""
    result = answer(flow, function, *given)
    is_small = are_constants(result) and result.value.__sizeof__() <= LARGEST_CONSTANT
    flow.require(is_small or result.type is tuple)
    return result


def class_member(flow: Flow, kind: type, name: str) -> Any:
    """What a class or its bases have under a name, or MISSING. It is noted as an assumption."""
    look_up = partial(member_of, kind.__mro__, name)
    member = look_up()
    if kind.__flags__ & IMMUTABLE_TYPE or is_ours(flow, name):
        return member
    is_usual = type(kind) in USUAL_METACLASSES and not name.startswith("__")
    if is_usual and is_quiet(member):
        flow.assumptions.note(kind, name)  # which is quicker to check at each step
    else:
        flow.assumptions.note(kind, (member_of, name), look_up)
    return member


def is_ours(flow: Flow, name: str) -> bool:
    """The vocabulary's private names never change."""
    return flow.context.is_trusted and name.startswith("_") and not name.endswith("__")


def special(flow: Flow, name: str, owner: Value, *given: Value) -> Value:
    """Calls a method such as __getitem__, as Python does for `owner[index]`."""

    def call_on(owner: Value) -> Value:
        method = class_member(flow, owner.type, name)
        flow.require(type(method) in METHOD_TYPES)
        if values.is_users_code(method) and name in ("__len__", "__iter__", "__contains__"):
            flow.hand_over()  # Python would check what they return
        return flow.call(method, owner, *given)

    return flow.split(call_on, owner)


def truth(flow: Flow, value: Value, /) -> Value:
    def as_bool(said: Value) -> Value:
        flow.require(said.type is bool)
        return said

    def of(value: Value) -> Value:
        if value.type is list:
            return lists.has_items(flow, value)
        if class_member(flow, value.type, "__bool__") is not MISSING:
            said = value if value.type is bool else special(flow, "__bool__", value)
            return flow.split(as_bool, said)
        if class_member(flow, value.type, "__len__") is not MISSING:
            return truth(flow, special(flow, "__len__", value))
        return TRUE

    return flow.split(of, value)


def contains(flow: Flow, wanted: Value, items: Value) -> Value:
    if items.type is GeneratorType:
        return flow.call(library.contains, items, wanted)
    return special(flow, "__contains__", items, wanted)


def operate(flow: Flow, a: Value, b: Value, /, *, sign: str) -> Value:
    return flow.split(partial(_operate, flow, sign), a, b)


def _operate(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    name = sign.rstrip("_")
    reflection = REFLECTIONS.get(name, f"r{name}")
    class_member(flow, a.type, f"__{name}__")  # so that a later change to either is found
    class_member(flow, b.type, f"__{reflection}__")
    a = as_plain_tuple(flow, a, f"__{name}__", f"__{reflection}__")
    if not issubclass(a.type, str):  # whose % may word a member or a named tuple by its name
        b = as_plain_tuple(flow, b, f"__{name}__", f"__{reflection}__")
        a = _as_float_if_one(a)
        b = _as_float_if_one(b)
    if are_constants(a, b):
        return _operate_on_constants(flow, sign, a, b)
    if is_number(a) and is_number(b):
        return _operate_on_numbers(flow, sign, a, b)
    if a.type is b.type and a.type in (list, tuple) and sign in COMPARISONS:
        return flow.call(library.compare_items, getattr(operator, sign), a, b)
    if sign == "eq":
        return _are_equal(flow, a, b)
    if sign == "ne":
        return flow.negated(_are_equal(flow, a, b))
    if sign == "mul" and b.type is list:
        a, b = b, a
    flow.require(a.type in SEQUENCES and (a.type is b.type or sign != "add"))
    return special(flow, f"__{sign}__", a, b)


def _operate_on_constants(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    """Python works it out now, unless the answer would be huge, as that of 9**9**9 is."""
    are_numbers = is_number(a) and is_number(b)
    if sign == "mod" and not are_numbers:
        return special(flow, "__mod__", a, b)  # it words a string
    if sign in ("pow", "lshift"):
        flow.require(not _is_large(b), TOO_LARGE)
    if sign == "mul" and not are_numbers:
        flow.require(not _is_large(a) and not _is_large(b), TOO_LARGE)
    return fold(flow, getattr(operator, sign), a, b)


def _operate_on_numbers(flow: Flow, sign: str, a: Value, b: Value) -> Value:
    has_flag = issubclass(a.type, Flag) or issubclass(b.type, Flag)
    flow.require(not (has_flag and sign in BITWISE))  # it would make another Flag
    if sign == "pow":
        return flow.call(library.power, a, b)
    if float in (a.type, b.type) and sign in library.FLOAT_OPERATORS:
        return flow.call(library.FLOAT_OPERATORS[sign], a, b)
    if sign in COMPARISONS:
        return arithmetic.compare(flow, sign, a, b)
    return arithmetic.calculate(flow, sign, a, b)


def _are_equal(flow: Flow, a: Value, b: Value) -> Value:
    """For values that are not two constants, two numbers, two lists or two tuples."""
    family = _family_of(flow, a.type)
    if family is not _family_of(flow, b.type):
        return FALSE
    flow.require(family is object)
    return identical(flow, a, b)


def _family_of(flow: Flow, kind: type) -> type:
    """The built-in type whose == it has. Values of different families are never equal."""
    methods = [class_member(flow, kind, name) for name in ("__eq__", "__ne__")]
    for owner, family in FAMILIES.items():
        if methods == [owner.__eq__, owner.__ne__]:
            return family
    return flow.hand_over()


def identical(flow: Flow, a: Value, b: Value) -> Value:
    """`a is b`, where the answer does not hang on how Python keeps its numbers and strings."""

    def is_same(a: Value, b: Value) -> Value:
        if a.type is not b.type:
            return FALSE
        if a.type is bool or issubclass(a.type, Enum | Numbered):
            if not values.are_known(a, b):
                return arithmetic.are_same_number(flow, a, b)
        elif a.type in (int, float, str, bytes) or Compound in (type(a), type(b)):
            flow.hand_over()
        return Known(a == b)

    return flow.split(is_same, a, b)


# Iteration. The loop's body is handed to the thing that is looped over.


def closure(flow: Flow, kind: type, run: Callable[..., Value]) -> Site:
    """A generator, whose `run` takes a loop's body, or an inner function."""
    site = flow.site(kind)
    flow.closures[site] = run
    flow.state[site] = TRUE  # which says that it is unused
    return site


def iterator(flow: Flow, items: Value, /) -> Value:
    if items.type not in (GeneratorType, *SEQUENCES):
        items = special(flow, "__iter__", items)
    return closure(flow, GeneratorType, partial(each, flow, items))


def each(flow: Flow, items: Value, body: Consumer) -> None:
    flow.split(partial(_each, flow, body), items)


def _each(flow: Flow, body: Consumer, items: Value) -> None:
    most = min(MOST_UNROLLED, MOST_NESTED // flow.unrolled)
    if items.type is GeneratorType:
        is_unused = flow.state.get(items, FALSE) if isinstance(items, Site) else FALSE
        flow.check(is_unused, "uses an iterator for a second time", always=True)
        flow.state[items] = FALSE
        flow.closures[items](body)
    elif items.type not in SEQUENCES:
        each(flow, special(flow, "__iter__", items), body)
    else:
        slots = lists.slots_of(flow, items)
        if slots is None or len(slots) > most:
            each(flow, flow.call(library.walk, items), body)
        else:
            unroll(flow, items, slots, body)


def unroll(flow: Flow, items: Value, slots: list[tuple[Value, Value]], body: Consumer) -> None:
    before = flow.state.get(items)
    outer = flow.unrolled

    def one_round(is_there: Value, item: Value) -> None:
        flow.branch(is_there, partial(body, item))
        if flow.state.get(items) != before:
            flow.needs_long_list(items)

    flow.unrolled *= max(len(slots), 1)
    try:
        flow.in_turn([partial(one_round, *slot) for slot in slots])
    finally:
        flow.unrolled = outer


def unpacked(flow: Flow, count: int, items: Value) -> Compound:
    if items.type not in (list, tuple):
        items = flow.call(list, items)
    has_so_many = arithmetic.compare(flow, "eq", lists.length(flow, items), Known(count))
    flow.check(has_so_many, "does not unpack")
    return Compound(tuple, tuple(lists.item_at(flow, items, Known(n)) for n in range(count)))


def unpacked_with_star(flow: Flow, before: int, after: int, items: Value) -> Compound:
    """For `first, *rest, last = items`."""
    items = flow.call(list, items)
    has_enough = arithmetic.compare(flow, "ge", lists.length(flow, items), Known(before + after))
    flow.check(has_enough, "does not unpack")
    ends = items_at_ends(flow, items, before, after)
    middle = flow.call(library.middle, items, before, after)
    return Compound(tuple, (*ends[:before], middle, *ends[before:]))


def items_at_ends(flow: Flow, items: Value, first: int, last: int) -> list[Value]:
    return [lists.item_at(flow, items, Known(n)) for n in (*range(first), *range(-last, 0))]


def as_tuple(flow: Flow, items: Value = EMPTY, /) -> Value:
    """A tuple's length is part of its type, so this is a choice between all that it may have."""
    if items.type not in (list, tuple):
        return flow.split(partial(as_tuple, flow), flow.call(list, items))
    slots = lists.slots_of(flow, items)
    if slots is not None and all(is_there == TRUE for is_there, _ in slots):
        return Compound(tuple, tuple(item for _, item in slots))
    most = MOST_IN_A_TUPLE if slots is None else min(len(slots), MOST_IN_A_TUPLE)
    size = lists.length(flow, items)
    if slots is None or len(slots) > most:
        is_short = arithmetic.compare(flow, "le", size, Known(most))
        flow.check(is_short, f"needs a tuple of over {most} items", always=True)

    def going_on_from(found: tuple[Value, ...]) -> Value:
        def with_one_more() -> Value:
            return going_on_from((*found, lists.item_at(flow, items, Known(len(found)))))

        if len(found) == most:
            return Compound(tuple, found)
        has_more = arithmetic.compare(flow, "gt", size, Known(len(found)))
        return flow.branch(has_more, with_one_more, lambda: Compound(tuple, found))

    return going_on_from(())


def as_plain_tuple(flow: Flow, value: Value, *methods: str) -> Value:
    """A named tuple is a plain one to each method that its class has not replaced."""
    if not values.is_named_tuple(value.type):
        return value
    are_usual = [class_member(flow, value.type, n) is member_of(tuple.__mro__, n) for n in methods]
    return value._replace(type=tuple) if all(are_usual) else value


def _is_large(constant: Value) -> bool:
    return is_whole(constant) and constant.value > LARGEST_CONSTANT


def _as_float_if_one(value: Value) -> Value:
    """A member of `class Speed(float, Enum)` is a plain float to every operator."""
    if are_constants(value) and issubclass(value.type, float):
        return Known(float.__float__(value.value))
    return value
