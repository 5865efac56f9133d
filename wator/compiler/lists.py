"""Lists, tuples and constant tables: their length, their items, and changing them.

A short list is a few values in registers, some of which may be gaps. One that grows in a loop, or
changes other than at its end, is a long list: its length and then its items, in scratch memory.
That memory is handed out in order and never freed during a turn, so no list outlives its room.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import count
from typing import Any

from wator.compiler import values
from wator.compiler.arithmetic import Arithmetic
from wator.compiler.assembly import SCRATCH, llvm_type
from wator.compiler.budget import PARTS_FOR_ONE
from wator.compiler.flow import STALE
from wator.compiler.values import GAP, ONE, SLOTS, TRUE, ZERO, Compound, Known, Site, Value

SEQUENCES = (list, tuple, str, bytes)
MOST_SLOTS, LARGEST_CONSTANT = 16, 4096  # items in a short list, and in a table
LIST_WORDS, MOST_LISTS = 2056, 2048  # not a power of two, or all lists would share a cache line
SCRATCH_BYTES = 8 * LIST_WORDS * (MOST_LISTS + 1)  # the first room is for stores with no effect
LISTS_MADE = "lists made"
TOO_MUCH = "needs more or longer lists than machine code has room for"
SHARED = "changes something that all fish share"


class Lists(Arithmetic):
    wrapped: Callable[[Any], Value]
    record: Site

    def new_list(self) -> Value:
        site = self.site(list)
        if site.number not in self.guesses.long_lists:
            self.state[site] = Compound(SLOTS, ())
            return site
        self.check(self.is_below(self.state[LISTS_MADE], Known(MOST_LISTS)), TOO_MUCH, always=True)
        made = self.state[LISTS_MADE] = self.plus(self.state[LISTS_MADE], ONE)
        start = self.address(f"[{LIST_WORDS} x i64]", SCRATCH, made)
        self.store("i64", ZERO, start, "lengths")
        return Compound(list, (start,), site.number)

    def slots_of(self, items: Value) -> list[tuple[Value, Value]] | None:
        """Each item of a sequence, after whether it is there. None for a long list."""
        if isinstance(items, Compound) and items.type in (list, tuple):
            return [(TRUE, part) for part in items.parts] if items.type is tuple else None
        if isinstance(items, Known) and items.type in SEQUENCES:
            self.require(len(items.value) <= LARGEST_CONSTANT, TOO_MUCH)
            self.spend(len(items.value) // PARTS_FOR_ONE)
            if items.type is list:
                self.assumptions.note_contents(items.value)
            return [(TRUE, self.wrapped(item)) for item in items.value]
        held = self.state[items] if items.type is list and items in self.state else self.hand_over()
        slots = (values.separate(slot, GAP) for slot in held.parts)
        return [(self.negated(is_gap), item) for is_gap, item in slots if item]

    def length(self, items: Value, /) -> Value:
        if (slots := self.slots_of(items)) is None:
            return self.load(int, items.parts[0], "lengths")
        return reduce(self.plus, (is_there for is_there, _ in slots), ZERO)

    def item_at(self, items: Value, index: Value) -> Value:
        index = self._checked(items, index)
        if items.type is bytes:  # it may be large, so it is not taken apart
            return self._from_table(int, items.value, index)
        if (slots := self.slots_of(items)) is None:
            template, addresses = self._addresses(items, index)
            load = partial(self.load, name="items")
            return values.for_each_word(template, None, lambda kind, _: load(kind, next(addresses)))
        parts = [item for _, item in slots]
        self.require(slots, "is not in the list")
        if all(is_there == TRUE for is_there, _ in slots):
            if isinstance(index, Known):
                return parts[index.value]
            if all(values.widened(None, item) == item for item in parts):
                return self._from_tables(parts, index)
        found, before = parts[0], slots[0][0]
        for is_there, item in slots[1:]:
            is_reached = self.compare("le", before, index)
            found = values.merge(item, found, partial(self.select, is_reached))
            before = self.plus(before, is_there)
        return found

    def append(self, items: Value, item: Value) -> None:
        if isinstance(items, Site) and items.type is list and items in self.state:
            self.state[items] = Compound(SLOTS, (*self.state[items].parts, item))
            if len(self.state[items].parts) > MOST_SLOTS:
                self.needs_long_list(items)
        elif self._make_long(items):
            self._put(items, size := self.length(items), item)
            self.store("i64", self.plus(size, ONE), items.parts[0], "lengths")

    def set_item(self, items: Value, index: Value, item: Value, /) -> None:
        if self._make_long(items):
            self._put(items, self._checked(items, index), item)

    def drop_last(self, items: Value) -> None:
        if self._make_long(items):
            self.store("i64", self._checked(items, Known(-1)), items.parts[0], "lengths")

    def _make_long(self, items: Value) -> bool:
        """Is it long already? If not, it will be in the next pass."""
        self.require(items.type is list and not isinstance(items, Known), SHARED)
        if isinstance(items, Site):
            self.needs_long_list(items)
        return isinstance(items, Compound)

    def _checked(self, items: Value, index: Value) -> Value:
        place = self.as_int(index)
        size = Known(len(items.value)) if items.type is bytes else self.length(items)
        is_negative = self.compare("lt", place, ZERO)
        index = self.branch(is_negative, partial(self.plus, place, size), lambda: place)
        is_long = isinstance(items, Compound) and items.type is list
        self.check(self.is_below(index, size), "is not in the list", always=is_long)
        return index

    def _from_table(self, kind: Any, words: Sequence[Any], index: Value) -> Value:
        form, texts = llvm_type(kind), [str(word) for word in words]
        table = self.constant(f"[{len(texts)} x {form}] [{form} {f', {form} '.join(texts)}]")
        address = self.address(form, table, self.at_most(index, len(texts) - 1))
        numbers = [int(text) if text != values.BLANK else 0 for text in texts if form == "i64"]
        limits = numbers and f", !range !{{i64 {min(numbers)}, i64 {max(numbers) + 1}}}"
        return self.emit(kind, f"load {form}, ptr {address}{limits or ''}")

    def _from_tables(self, constants: list[Value], index: Value) -> Value:
        """There is one for each scalar in the items."""
        template, words = reduce(values.widened, constants), list[Value]()
        for item in constants:
            values.for_each_word(template, item, lambda _, word: words.append(word))
        columns = (words[first :: len(words) // len(constants)] for first in count())
        look_up = partial(self._from_table, index=index)
        return values.for_each_word(template, None, lambda kind, _: look_up(kind, next(columns)))

    def _addresses(self, items: Compound, index: Value) -> tuple[Value, Any]:
        """The template of a long list's items, and the addresses of one item's words."""
        template, words = self.guesses.long_lists[items.tag], count()
        values.for_each_word(template or self.hand_over(), None, lambda *_: next(words))
        size = max(next(words), 1)
        self.check(self.is_below(index, Known((LIST_WORDS - 1) // size)), TOO_MUCH, always=True)
        start = self.address(f"[{size} x i64]", items.parts[0], index)
        return template, (self.address("i64", start, word) for word in count(1))

    def _put(self, items: Compound, index: Value, item: Value) -> None:
        def refuse_short_lived(site: Site) -> None:
            if site == self.record:
                return
            if site.type is list or site.type is STALE:
                self.split(self._make_long, site)
            self.hand_over()

        def store(kind: Any, word: Value) -> None:
            self.store(llvm_type(kind), word, next(addresses), "items")

        values.map_leaves(item, Site, refuse_short_lived)
        templates = self.guesses.long_lists
        if (wider := values.widened(templates[items.tag], item)) != templates[items.tag]:
            self.guesses.budget.note_widening(items.tag, wider, self.position)
            templates[items.tag], self.guessed_right = wider, False
        template, addresses = self._addresses(items, index)
        values.for_each_word(template, item, store)
