"""What a fish is told of its ocean and its species. `model/wiring.py` fills in the fields."""

from typing import Any, ClassVar

from wator.engine.fields import Record
from wator.engine.primitives import Bytes, Floats, Ints, Longs, Words


class OceanFields(Record):
    # Filled in for each species; see `species/runner.py`.
    _may_act: ClassVar[bool] = False  # only the fish whose turn it is
    _slots: ClassVar[int]  # how many numbers it remembers
    _eats_fish: ClassVar[bool]
    _has_flags: ClassVar[bool]
    _memory_names: ClassVar[tuple[str, ...]]
    _slots_unset: ClassVar[dict[str, int]]  # those that may have no value, by name
    _starts_itself: ClassVar[bool]  # whether it has an __init__
    _hears_of_birth: ClassVar[bool]  # whether it has a `born`
    _set_after_init: ClassVar[tuple[int, ...]]  # slots that only __init__ gives a value
    _birth_slot: ClassVar[int | None] = None
    _own_view: ClassVar[Any]  # the class of one of its kind, as another fish sees it
    _views: ClassVar[tuple[Any, ...]]  # that of each species in the ocean
    _layer_names: ClassVar[tuple[str, ...]]  # each of which has a field of its own
    _can_skip_staying: ClassVar[bool] = False  # whether swimming to its own cell runs no override

    # The ocean.
    _kinds: Bytes
    _states: Words
    _memory: Floats
    _memory_width: int
    _rows: int
    _cols: int
    _stride: int
    _wrap: bool
    _moves_only: bool
    _offsets: Ints  # of its `Edges`
    _rings: Ints  # changes of code that lead to each other cell in sight, the nearest first
    _ring_ends: Ints  # for each distance, how many of those lie within it

    # Its species, by kind.
    _relations: Bytes  # for each pair: is the second prey to the first, and is it a shark?
    _family_keys: Longs  # of every class that some species is or extends; the last is 0
    _families: Bytes  # for each of those classes, whether each kind is one
    _view_places: Bytes
    _view_kinds: Bytes  # by place in `_views`
    _start_flags: Bytes
    _start_memory: Floats
    _settings: Floats
    _settings_width: int

    # This species, on this thread.
    _kind: int
    _turns: Longs
    _tally: Longs
