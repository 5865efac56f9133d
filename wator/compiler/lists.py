"""Lists, tuples and constant tables: their length, their items, and changing them.

A short list is a few values in registers, some of which may be gaps. One that grows in a loop, or
changes other than at its end, is a long list: its length and then its items, in scratch memory.
That memory is handed out in order and never freed during a turn, so no list outlives its room.
"""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import count
from typing import Any

from wator.compiler import arithmetic, library, values
from wator.compiler.assembly import SCRATCH, llvm_type
from wator.compiler.budget import PARTS_FOR_ONE
from wator.compiler.flow import NO_ROOM, STALE, Flow
from wator.compiler.values import (
    FALSE,
    GAP,
    ONE,
    SLOTS,
    TRUE,
    ZERO,
    Compound,
    Known,
    Scalar,
    Site,
    Value,
)

SEQUENCES = (list, tuple, str, bytes)
MOST_SLOTS = 16  # items in a short list
MOST_IN_A_DRAW = 4  # slots, for a draw by table
FACES = 12  # of its dice: 1, 2, 3 or 4 items share them evenly
LARGEST_CONSTANT = 4096  # items in a table
LIST_WORDS = 2056  # not a power of two, or all lists would share a cache line
MOST_LISTS = 2048
SCRATCH_BYTES = 8 * LIST_WORDS * (MOST_LISTS + 1)  # the first room is for stores with no effect
LISTS_MADE = "lists made"
SHARED = "changes something that all fish share"


def new_list(flow: Flow) -> Value:
    site = flow.site(list)
    if site.number not in flow.guesses.long_lists:
        flow.state[site] = Compound(SLOTS, ())
        return site
    has_room = arithmetic.is_below(flow, flow.state[LISTS_MADE], Known(MOST_LISTS))
    flow.check(has_room, NO_ROOM, always=True)
    made = arithmetic.plus(flow, flow.state[LISTS_MADE], ONE)
    flow.state[LISTS_MADE] = made
    start = flow.assembly.address(f"[{LIST_WORDS} x i64]", SCRATCH, made)
    flow.assembly.store("i64", ZERO, start, "lengths")
    return Compound(list, (start,), site.number)


def slots_of(flow: Flow, items: Value) -> list[tuple[Value, Value]] | None:
    """Each item of a sequence, after whether it is there. None for a long list."""
    if isinstance(items, Compound) and items.type is list:
        return None
    if isinstance(items, Compound) and items.type is tuple:
        return [(TRUE, part) for part in items.parts]
    if isinstance(items, Known) and items.type in SEQUENCES:
        flow.require(len(items.value) <= LARGEST_CONSTANT, NO_ROOM)
        flow.spend(len(items.value) // PARTS_FOR_ONE)
        if items.type is list:
            flow.assumptions.note_contents(items.value)
        return [(TRUE, flow.wrapped(item)) for item in items.value]
    flow.require(items.type is list and items in flow.state)
    slots = (values.separate(slot, GAP) for slot in flow.state[items].parts)
    return [(flow.negated(is_gap), item) for is_gap, item in slots if item]


def length(flow: Flow, items: Value, /) -> Value:
    slots = slots_of(flow, items)
    if slots is None:
        return flow.assembly.load(int, items.parts[0], "lengths")
    return reduce(partial(arithmetic.plus, flow), (is_there for is_there, _ in slots), ZERO)


def item_at(flow: Flow, items: Value, index: Value) -> Value:
    index = _checked(flow, items, index)
    if items.type is bytes:  # it may be large, so it is not taken apart
        return _from_table(flow, int, items.value, index)
    slots = slots_of(flow, items)
    if slots is None:
        template, addresses = _addresses(flow, items, index)
        load = partial(flow.assembly.load, name="items")
        return values.for_each_word(template, None, lambda kind, _: load(kind, next(addresses)))
    parts = [item for _, item in slots]
    flow.require(slots, "is not in the list")
    if all(is_there == TRUE for is_there, _ in slots):
        if isinstance(index, Known):
            return parts[index.value]
        if _are_constant(parts):
            return _from_tables(flow, parts, index)
    dice, sides = flow.assembly.proofs.drawn.get(str(index), (None, None))
    fits_a_table = dice and len(slots) <= MOST_IN_A_DRAW and _are_constant(parts)
    if fits_a_table and sides == length(flow, items):
        found = _drawn_from_table(flow, slots, dice)
    else:
        found = _selected(flow, slots, index)
    if isinstance(found, Scalar):
        found = flow.assembly.copy_of(found)
        flow.assembly.proofs.picked[found] = slots
    return found


def _are_constant(items: list[Value]) -> bool:
    return all(values.widened(None, item) == item for item in items)


def _selected(flow: Flow, slots: list[tuple[Value, Value]], index: Value) -> Value:
    before, found = slots[0]
    for is_there, item in slots[1:]:
        is_reached = arithmetic.compare(flow, "le", before, index)
        found = values.merge(item, found, partial(flow.assembly.select, is_reached))
        before = arithmetic.plus(flow, before, is_there)
    return found


def _drawn_from_table(flow: Flow, slots: list[tuple[Value, Value]], dice: Value) -> Value:
    """The item that a draw from their number gives, without waiting to count them."""
    parts = [item for _, item in slots]
    table = []
    for face in range(FACES):
        for mask in range(2 ** len(slots)):
            there = [item for bit, item in enumerate(parts) if mask >> bit & 1] or parts
            table.append(there[face * len(there) // FACES])
    face = arithmetic.high_product(flow, dice, Known(FACES))
    row = flow.assembly.binary("mul", face, Known(2 ** len(slots)))
    return _from_tables(flow, table, arithmetic.plus(flow, row, _mask_of(flow, slots)))


def _mask_of(flow: Flow, slots: list[tuple[Value, Value]]) -> Value:
    """It has a bit for each slot that holds an item."""
    select = flow.assembly.select
    bits = [select(is_there, int, Known(1 << n), ZERO) for n, (is_there, _) in enumerate(slots)]
    return reduce(partial(arithmetic.plus, flow), bits, ZERO)


def has_items(flow: Flow, items: Value) -> Value:
    slots = slots_of(flow, items)
    is_few = slots is not None and len(slots) <= MOST_IN_A_DRAW
    size = _mask_of(flow, slots) if slots and is_few else length(flow, items)
    return arithmetic.compare(flow, "ne", size, ZERO)


def append(flow: Flow, items: Value, item: Value) -> None:
    if isinstance(items, Site) and items.type is list and items in flow.state:
        flow.state[items] = Compound(SLOTS, (*flow.state[items].parts, item))
        if len(flow.state[items].parts) > MOST_SLOTS:
            flow.needs_long_list(items)
    elif _make_long(flow, items):
        size = length(flow, items)
        _put(flow, items, size, item)
        flow.assembly.store("i64", arithmetic.plus(flow, size, ONE), items.parts[0], "lengths")


def remove(flow: Flow, items: Value, wanted: Value, /) -> None:
    """A short list gets a gap, and stays short."""
    slots = slots_of(flow, items) if isinstance(items, Site) else None
    if slots is None:
        flow.call(library.remove, items, wanted)
        return
    select = flow.assembly.select
    is_found: Value = FALSE
    left = []
    for is_there, item in slots:
        is_wanted = partial(flow.call, library.is_same, item, wanted)
        is_tried = _and_not(flow, is_there, is_found)
        is_it = flow.branch(is_tried, is_wanted, lambda: FALSE)
        left.append(values.merge(item, GAP, partial(select, _and_not(flow, is_there, is_it))))
        is_found = select(is_it, bool, TRUE, is_found)
    flow.check(is_found, "is not in the list")
    flow.state[items] = Compound(SLOTS, tuple(left))


def _and_not(flow: Flow, a: Value, b: Value) -> Value:
    return flow.assembly.select(b, bool, FALSE, a)


def set_item(flow: Flow, items: Value, index: Value, item: Value, /) -> None:
    if _make_long(flow, items):
        _put(flow, items, _checked(flow, items, index), item)


def drop_last(flow: Flow, items: Value) -> None:
    if _make_long(flow, items):
        flow.assembly.store("i64", _checked(flow, items, Known(-1)), items.parts[0], "lengths")


def _make_long(flow: Flow, items: Value) -> bool:
    """Is it long already? If not, it will be in the next pass."""
    flow.require(items.type is list and not isinstance(items, Known), SHARED)
    if isinstance(items, Site):
        flow.needs_long_list(items)
    return isinstance(items, Compound)


def _checked(flow: Flow, items: Value, index: Value) -> Value:
    place = arithmetic.as_int(flow, index)
    size = Known(len(items.value)) if items.type is bytes else length(flow, items)
    is_negative = arithmetic.compare(flow, "lt", place, ZERO)
    index = flow.branch(is_negative, partial(arithmetic.plus, flow, place, size), lambda: place)
    is_long = isinstance(items, Compound) and items.type is list
    flow.check(arithmetic.is_below(flow, index, size), "is not in the list", always=is_long)
    return index


def _from_table(flow: Flow, kind: Any, words: Sequence[Any], index: Value) -> Value:
    texts = [str(word) for word in words]
    if llvm_type(kind) != "i64" or not texts:
        return _looked_up(flow, kind, texts, index)
    proofs = flow.assembly.proofs
    numbers = [0 if text == values.BLANK else int(text) for text in texts]

    def number_at(place: int) -> int:
        return numbers[place] if 0 <= place < len(numbers) else numbers[-1]

    if str(index) in proofs.looked_up:  # one look-up can do the work of both
        index, places = proofs.looked_up[str(index)]
        numbers = list(map(number_at, places))
    places = sorted(proofs.numbers_in(index) or ())
    if places and list(map(number_at, places)) == places and isinstance(index, Scalar):
        return index._replace(type=kind)
    possible = set(map(number_at, places) if places else numbers)
    if len(possible) == 1 and kind is int:
        return Known(*possible)
    # LLVM too can drop checks if it knows how large the result may be.
    limits = f", !range !{{i64 {min(possible)}, i64 {max(possible) + 1}}}"
    result = _looked_up(flow, kind, numbers, index, limits)
    proofs.note_numbers(result, possible)
    proofs.looked_up[str(result)] = index, numbers
    return result


def _looked_up(flow: Flow, kind: Any, words: list[Any], index: Value, more: str = "") -> Scalar:
    form = llvm_type(kind)
    contents = ", ".join(f"{form} {word}" for word in words)
    table = flow.assembly.constant(f"[{len(words)} x {form}] [{contents}]")
    address = flow.assembly.address(form, table, arithmetic.at_most(flow, index, len(words) - 1))
    return flow.assembly.once(kind, f"load {form}, ptr {address}{more}")


def _from_tables(flow: Flow, constants: list[Value], index: Value) -> Value:
    """There is one for each scalar in the items."""
    template = reduce(values.widened, constants)
    words: list[Value] = []
    for item in constants:
        values.for_each_word(template, item, lambda _, word: words.append(word))
    words_in_one = len(words) // len(constants)
    columns = (words[first::words_in_one] for first in count())
    look_up = partial(_from_table, flow, index=index)
    return values.for_each_word(template, None, lambda kind, _: look_up(kind, next(columns)))


def _addresses(flow: Flow, items: Compound, index: Value) -> tuple[Value, Any]:
    """The template of a long list's items, and the addresses of one item's words."""
    template = flow.guesses.long_lists[items.tag]
    if not template:
        flow.hand_over()
    kinds: list[Any] = []
    values.for_each_word(template, None, lambda kind, _: kinds.append(kind))
    size = max(len(kinds), 1)
    most_items = (LIST_WORDS - 1) // size
    flow.check(arithmetic.is_below(flow, index, Known(most_items)), NO_ROOM, always=True)
    start = flow.assembly.address(f"[{size} x i64]", items.parts[0], index)
    return template, (flow.assembly.address("i64", start, word) for word in count(1))


def _put(flow: Flow, items: Compound, index: Value, item: Value) -> None:
    def refuse_short_lived(site: Site) -> None:
        if site == flow.record:
            return
        if site.type is list or site.type is STALE:
            flow.split(partial(_make_long, flow), site)
        flow.hand_over()

    def store(kind: Any, word: Value) -> None:
        flow.assembly.store(llvm_type(kind), word, next(addresses), "items")

    values.map_leaves(item, Site, refuse_short_lived)
    templates = flow.guesses.long_lists
    wider = values.widened(templates[items.tag], item)
    if wider != templates[items.tag]:
        flow.guesses.budget.note_widening(items.tag, wider, flow.position)
        templates[items.tag] = wider
        flow.guessed_right = False
    template, addresses = _addresses(flow, items, index)
    values.for_each_word(template, item, store)
