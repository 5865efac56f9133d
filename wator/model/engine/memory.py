"""What each fish of a species remembers, and the properties that keep it in the grid."""

from functools import cache
from typing import Any, NamedTuple

from wator.model.direction import Direction
from wator.model.engine.bytecode import assigned_attributes
from wator.model.engine.fields import fields_of
from wator.model.engine.grid import FLAGS
from wator.model.engine.primitives import require
from wator.model.errors import built_in_parent

LARGEST = 2**53  # a slot is a float64, which holds whole numbers up to here exactly
KINDS = (bool, int, float, Direction)
RANGES: dict[type, tuple[int, int]] = {bool: (0, 1), Direction: (0, 3)}
HOLDS = {
    bool: "True or False",
    int: "a whole number (start it as 0.0 to hold decimals)",
    float: "a number",
    Direction: "a Direction",
}


class Memory(NamedTuple):
    """Starting values by name. The first few flags fit in the state; the rest need slots."""

    flags: dict[str, bool]
    slots: dict[str, Any]

    @property
    def starts(self) -> dict[str, Any]:
        return self.flags | self.slots

    @property
    def starting_flags(self) -> int:
        return sum(start << bit for bit, start in enumerate(self.flags.values()))


@cache
def memory_of(species: type) -> Memory:
    """The names that have a starting value in a class body, and are assigned in a method."""
    parent = built_in_parent(species)
    assigned = assigned_attributes(species) | assigned_attributes(parent)
    starts = {
        name: getattr(species, name)
        for name in sorted(assigned - {"is_predator", *fields_of(species)})
        if type(getattr(species, name, None)) in KINDS
    }
    flags = [name for name, start in starts.items() if type(start) is bool][:FLAGS]
    slots = {name: start for name, start in starts.items() if name not in flags}
    return Memory({name: starts[name] for name in flags}, slots)


def range_of(kind: type) -> tuple[int, int]:
    return RANGES.get(kind, (-LARGEST, LARGEST))


def _flag(name: str, bit: int) -> property:
    refusal = f"{name} can hold only {HOLDS[bool]}"

    def recall(self: Any) -> bool:
        return bool(self._flags >> bit & 1)

    def remember(self: Any, value: bool) -> None:
        require(value == 0 or value == 1, refusal)
        self._flags = self._flags & ~(1 << bit) | int(value) << bit

    return property(recall, remember)


def _slot(name: str, kind: Any, slot: int) -> property:
    low, high = range_of(kind)
    whole = kind is not float
    refusal = f"{name} can hold only {HOLDS[kind]}"
    too_large = refusal if high < LARGEST else f"{name} has grown past the limit of 2**53"

    def recall(self: Any) -> Any:
        stored = self._memory[self._cell * self._memory_width + slot]
        if whole:
            return kind(int(stored))
        else:  # noqa: RET505 (so that the compiler can drop one branch, and its type)
            return stored

    def remember(self: Any, value: Any) -> None:
        require(low <= value <= high, too_large)
        require(not whole or value == int(value), refusal)
        self._memory[self._cell * self._memory_width + slot] = 1.0 * value

    return property(recall, remember)


def memory_properties(memory: Memory) -> dict[str, property]:
    flags = {name: _flag(name, bit) for bit, name in enumerate(memory.flags)}
    slots = memory.slots.items()
    return flags | {name: _slot(name, type(start), i) for i, (name, start) in enumerate(slots)}
