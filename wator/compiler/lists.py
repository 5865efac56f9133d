"""Lists, tuples and constant tables: their length, their items, and changing them.

A short list is a few values in registers, some of which may be gaps. One that grows in a loop, or
changes other than at its end, is a long list: its length and then its items, in scratch memory.
That memory is handed out in order and never freed during a turn, so no list outlives its room.
"""

import operator
from functools import partial, reduce
from itertools import count
from typing import Any

from wator.compiler import values
from wator.compiler.arithmetic import as_int, at_most, compare, is_below
from wator.compiler.flow import Flow
from wator.compiler.values import (
    GAP,
    TRUE,
    Compound,
    Known,
    Marker,
    Pointer,
    Scalar,
    Site,
    Value,
    llvm_type,
    operand,
    type_of,
)

MOST_SLOTS = 16  # in a short list
LIST_WORDS, MOST_LISTS = 2056, 2048  # not a power of two, or all lists would share a cache line
SCRATCH_BYTES = 8 * LIST_WORDS * (MOST_LISTS + 1)  # the first room is for stores with no effect
LISTS_MADE = "lists made"
TOO_MUCH = "needs more or longer lists than machine code has room for"

ZERO: Value = Known(0)

Slots = list[tuple[Value, Value]]  # whether each is there, and its value


def new_list(flow: Flow) -> Value:
    site = flow.site(list)
    if site.number not in flow.guesses.long_lists:
        flow.state[site] = Compound(Marker.SLOTS, ())
        return Known(site)
    flow.check(is_below(flow, flow.state[LISTS_MADE], Known(MOST_LISTS)), TOO_MUCH, always=True)
    made = flow.state[LISTS_MADE] = plus(flow, flow.state[LISTS_MADE], Known(1))
    start = flow.address(f"[{LIST_WORDS} x i64]", Scalar(Pointer, "%scratch"), made)
    flow.store("i64", "0", start, "lengths")
    return Compound(site, (start,))


def slots_of(flow: Flow, items: Any) -> Slots | None:
    """The items of a sequence, unless it is a long list."""
    if isinstance(items, Compound):
        return [(TRUE, part) for part in items.parts] if items.kind is tuple else None
    if type(items.value) is not Site:
        return [(TRUE, values.constant(item)) for item in items.value]
    if items.value not in flow.state:
        flow.hand_over()
    slots = (values.separate(slot, GAP) for slot in flow.state[items.value].parts)
    return [(flow.negated(is_gap), item) for is_gap, item in slots if item]


def length(flow: Flow, items: Any) -> Value:
    if isinstance(items, Known) and type(items.value) is not Site:
        return Known(len(items.value))
    if (slots := slots_of(flow, items)) is None:
        return Scalar(int, flow.load("i64", items.parts[0], "lengths"))
    return reduce(partial(plus, flow), (is_there for is_there, _ in slots), ZERO)


def item_at(flow: Flow, items: Any, index: Value) -> Value:
    index = _checked_index(flow, items, index)
    if isinstance(items, Known) and type(items.value) is bytes:
        data = "".join(f"\\{byte:02x}" for byte in items.value)
        table = flow.constant(f'[{len(items.value)} x i8] c"{data}"')
        address = flow.address("i8", table, at_most(flow, index, len(items.value) - 1))
        limits = f", !range !{{i8 0, i8 {max(items.value) + 1}}}" * (max(items.value) < 127)
        byte = flow.emit(int, f"load i8, ptr {address.register}{limits}")
        return flow.emit(int, f"zext i8 {byte.register} to i64")
    if (slots := slots_of(flow, items)) is None:
        template, addresses = _addresses(flow, items, index)
        return values.filled(
            template, lambda kind: flow.load(llvm_type(kind), next(addresses), "items")
        )
    if not slots:
        flow.hand_over()
    if all(is_there == TRUE for is_there, _ in slots):
        if isinstance(index, Known):
            return slots[index.value][1]
        if all(values.widened(None, item) == item for _, item in slots):
            return _looked_up(flow, [item for _, item in slots], index)
    found, before = slots[0][1], as_int(flow, slots[0][0])
    for is_there, item in slots[1:]:
        is_reached = operand(compare(flow, operator.le, before, index))
        found = values.merge(item, found, partial(flow.select, is_reached))
        before = plus(flow, before, is_there)
    return found


def append(flow: Flow, items: Any, item: Value) -> None:
    if isinstance(items, Compound):
        size = length(flow, items)
        _put(flow, items, size, item)
        flow.store("i64", operand(plus(flow, size, Known(1))), items.parts[0], "lengths")
        return
    site = _own_site(flow, items)
    flow.state[site] = Compound(Marker.SLOTS, (*flow.state[site].parts, item))
    if len(flow.state[site].parts) > MOST_SLOTS:
        flow.needs_long_list(site.number)


def set_item(flow: Flow, items: Any, index: Value, item: Value) -> None:
    if isinstance(items, Compound):
        _put(flow, items, _checked_index(flow, items, index), item)
    else:
        flow.needs_long_list(_own_site(flow, items).number)


def drop_last(flow: Flow, items: Any) -> None:
    if isinstance(items, Compound):
        flow.store(
            "i64", operand(_checked_index(flow, items, Known(-1))), items.parts[0], "lengths"
        )
    else:
        flow.needs_long_list(_own_site(flow, items).number)


def _own_site(flow: Flow, items: Known) -> Site:
    if type(items.value) is not Site or items.value not in flow.state:
        flow.hand_over("changes something that all fish share")
    return items.value


def plus(flow: Flow, a: Value, b: Value) -> Value:
    """For counts, which cannot overflow."""
    a, b = as_int(flow, a), as_int(flow, b)
    if isinstance(a, Known) and isinstance(b, Known):
        return Known(a.value + b.value)
    return flow.emit(int, f"add i64 {operand(a)}, {operand(b)}")


def _checked_index(flow: Flow, items: Value, index: Value) -> Value:
    index, size = as_int(flow, index), length(flow, items)
    is_negative = compare(flow, operator.lt, index, Known(0))
    index = flow.branch(is_negative, lambda: plus(flow, index, size), lambda: index)
    is_long = isinstance(items, Compound) and items.kind is not tuple
    if is_long or flow.may_overflow:
        flow.check(is_below(flow, index, size), "is not in the list", always=True)
    return index


def _looked_up(flow: Flow, constants: list[Value], index: Value) -> Value:
    """From a table for each scalar in the items."""
    template = reduce(values.widened, constants)
    columns = zip(*(values.words_of(template, item) for item in constants), strict=True)
    index = at_most(flow, index, len(constants) - 1)

    def load(kind: Any) -> str:
        form, words = llvm_type(kind), [word for _, word in next(columns)]
        table = flow.constant(
            f"[{len(words)} x {form}] [{', '.join(f'{form} {w}' for w in words)}]"
        )
        text = f"load {form}, ptr {flow.address(form, table, index).register}"
        if form == "i64" and (top := max(map(int, words)) + 1) < 2**63:
            text += f", !range !{{i64 {min(map(int, words))}, i64 {top}}}"
        return flow.emit(kind, text).register

    return values.filled(template, load)


def _addresses(flow: Flow, items: Compound, index: Value) -> tuple[Value, Any]:
    """The template of a long list's items, and the addresses of one item's words."""
    template = flow.guesses.long_lists[items.kind.number]
    if template is None:
        flow.hand_over("is not in the list")
    words = len(values.words_of(template, None))
    flow.check(
        is_below(flow, index, Known((LIST_WORDS - 1) // max(words, 1))), TOO_MUCH, always=True
    )
    start = flow.address(f"[{words} x i64]", items.parts[0], index)
    return template, (flow.address("i64", start, Known(word)) for word in count(1))


def _put(flow: Flow, items: Compound, index: Value, item: Value) -> None:
    def refuse_short_lived(known: Known) -> Known:
        if type(known.value) is Site:
            flow.split(known, lambda _: None)
            if type_of(known) is not list:
                flow.hand_over()
            flow.needs_long_list(known.value.number)
            flow.hand_over()
        return known

    values.map_leaves(item, Known, refuse_short_lived)
    templates, number = flow.guesses.long_lists, items.kind.number
    if (wider := values.widened(templates[number], item)) != templates[number]:
        templates[number], flow.guessed_right = wider, False
    template, addresses = _addresses(flow, items, index)
    for kind, word in values.words_of(template, item):
        flow.store(llvm_type(kind), word, next(addresses), "items")
