"""A fish's tie to the grid.

Fish are numbers in arrays, not objects. One object for each species stands in for every fish in
turn: it takes on that fish's state, runs `take_turn`, and writes the state back.

Machine code may read an array on the side of an `if` that is not taken. So every index here stays
in range, whatever the conditions around it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from wator.engine import grid
from wator.engine.dice import below, mixed, passed_on, rolled
from wator.engine.fields import Record
from wator.engine.grid import CELL_MASK, KINDS, ROCK, TABLE_SHIFT, WATER, packed, with_move
from wator.engine.offsets import (
    BORN,
    FAR,
    JUMPING,
    MOVES,
    PREPARED,
    SHORT_MOVE,
    cols_moved,
    cols_moved_far,
    cols_of,
    far_move_for,
    move_for,
    rows_moved,
    rows_moved_far,
    rows_of,
)
from wator.engine.primitives import (
    IS_PLAIN,
    Bytes,
    Floats,
    Ints,
    Longs,
    Words,
    assume,
    bundle,
    current_record,
    keep_branch,
    on_constants,
    prefetch,
    quick_for,
    rewrite,
    start_turn,
    unrolled,
    usually,
)
from wator.engine.turn_order import TURNS_AHEAD
from wator.model.fish.direction import DIRECTIONS, Direction
from wator.model.fish.location import NOWHERE, START, Location

UNCHECKED_ARITHMETIC = True  # no number of a student's reaches this file's arithmetic
OTHER_PARITY = bytes((1, 0))  # from a table, it is worked out once and not in each turn
PREY, SHARK = 1, 2  # the bits in `_relations`
UNSET = 2.0**400  # in a slot of memory that has no value yet
NO_VALUE = ...  # what such a slot is read as, since no fish can remember it
REFUSED_MEALS = WATER  # the place in the tally that notes a try to eat with no diet
ONLY_A_COPY = (
    "this fish is a copy, so assigning its {} changes nothing in the ocean:"
    " use ocean.place(Species, row, col, direction, age=..., memory=...)"
)
ONLY_ITSELF = {
    "_start_lives": "a fish that is being placed can change only itself and its own cell",
    "_prepare_turns": "before_step may sense, turn and assign its own memory, and nothing else",
}
NOT_ITS_TURN = "only the fish whose turn it is can move, eat, breed, change or die"


class Body(Record, ABC):
    """Reads and writes the grid for a fish. `ocean/wiring.py` fills in the fields."""

    # Filled in for each species; see `species/runner.py`.
    _entry_point: ClassVar[str] = ""  # which of the three methods that the engine calls
    _may_act: ClassVar[bool] = False  # only the fish whose turn it is
    _may_jump: ClassVar[bool] = False  # whether its code names `jump`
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

    _asked_about = ("_kinds",)

    # The ocean.
    _kinds: Bytes
    _states: Words
    _memory: Floats
    _memory_width: int
    _far_moves: Ints
    _rows: int
    _cols: int
    _stride: int
    _wrap: bool
    _is_tiny: bool  # a torus so small that two locations in sight can be one cell
    _moves_only: bool
    _offsets: Ints  # of its `Edges`
    _rings: Ints  # for a tiny torus, in place of RINGS
    _ring_ends: Ints

    # Its species, by kind.
    _relations: Bytes  # for each pair: is the second prey to the first, and is it a shark?
    _family_keys: Longs  # of every class that some species is or extends, at its `family_place`
    _family_places: int  # so many that no two share one
    _families: Bytes  # for each place, and then for no class, whether each kind is one
    _view_places: Bytes
    _view_kinds: Bytes  # by place in `_views`
    _start_flags: Bytes
    _start_memory: Floats
    _settings: Floats
    _settings_width: int

    # This species, on this thread.
    _kind: int
    _turns: Longs
    _tile_table: Longs
    _tally: Longs

    @abstractmethod
    def take_turn(self) -> None:
        """All that happens to one fish in one step."""

    def __setattr__(self, name: str, value: Any) -> None:
        """The classes that take turns leave this out, so it costs them nothing."""
        if "_is_copy" in vars(self):
            raise ValueError(ONLY_A_COPY.format(name))
        object.__setattr__(self, name, value)

    # Turns. The engine calls `_take_turns`, `_prepare_turns` and `_start_lives`.

    def _take_turns(self, first: int, stop: int, dice: int, step: int) -> None:
        """Gives a turn to each fish in `_turns[first:stop]` that has not had one in this step."""
        dice = dice | 1
        self._step = step
        self._growth = 0
        self._next_parity = OTHER_PARITY[step & 1]
        tile_table = self._tile_table[0]  # with one, machine code looks up each offset just once
        for index in range(first, stop):
            if not IS_PLAIN:
                self._fetch_early(index + TURNS_AHEAD)
            is_waiting = self._begin_turn(index, tile_table)
            if is_waiting if IS_PLAIN else usually(is_waiting):
                if not IS_PLAIN:
                    self._prepare_machine_code()
                self._dice, dice = dice, passed_on(dice)
                self.take_turn()
                self._end_turn(self._next_parity)
        self._tally[self._kind] += self._growth

    def _prepare_turns(self, first: int, stop: int, dice: int, step: int) -> None:
        """Runs `before_step` for each of those fish."""
        dice = dice | 1
        self._step = step
        self._next_parity = OTHER_PARITY[step & 1]
        for index in range(first, stop):
            if not IS_PLAIN:
                self._fetch_early(index + TURNS_AHEAD)
            if self._begin_turn(index):
                if not IS_PLAIN:
                    self._prepare_machine_code()
                self._dice, dice = dice, passed_on(dice)
                self.before_step()  # type: ignore[attr-defined]
                self._move = PREPARED
                self._end_turn(step)

    def _fetch_early(self, index: int) -> None:
        """Turns come in shuffled order, so the processor cannot guess which memory is next."""
        cell = self._turns[index] & CELL_MASK
        if self._eats_fish:  # their tile is listed too quickly for its states to have come
            prefetch(self._states, cell)
        if self._slots:
            for row in (-1, 0, 1):
                prefetch(self._memory, (cell + row * self._stride) * self._memory_width)
        for name in self._layer_names:
            prefetch(self._amounts_in(name), cell)

    def _start_lives(self, first: int, stop: int, dice: int, step: int) -> None:
        """Runs __init__ for fish that have just been placed."""
        self._step = step
        self._growth = 0
        self._next_parity = OTHER_PARITY[step & 1]
        for index in range(first, stop):
            self._dice = mixed(dice, self._turns[index] & CELL_MASK) | 1
            self._begin_turn(index)
            self._prepare_machine_code()
            self._start_life()
            self._end_turn(step)

    def _begin_turn(self, index: int, tile_table: int = 0) -> bool:
        """Takes on the state of a fish. Is it still waiting for its turn?"""
        self._index = index
        turn = self._turns[index]
        self._home = self._cell = turn & CELL_MASK
        if tile_table:
            keep_branch()
            self._table = self._offsets[tile_table:]
        else:
            self._table = self._offsets[turn >> TABLE_SHIFT :]
        self._location = START
        self._move = 0
        self._alive = True
        self._next_life = None
        if self._may_jump:
            self._is_jumping = False
        state = self._states[self._cell]
        self._direction = DIRECTIONS[state & grid.DIRECTION_MASK]
        self._flags = state >> grid.FLAGS_SHIFT & grid.FLAGS_MASK
        self._hunger = state >> grid.HUNGER_SHIFT & grid.HUNGER_MASK
        self._age = state >> grid.AGE_SHIFT
        self._held_slots: tuple[float, ...] = ()  # its memory, until its turn ends
        if self._slots:
            for slot in unrolled(self._slots):
                self._held_slots += (self._memory[self._cell * self._memory_width + slot],)
        is_waiting: bool = (state >> grid.PARITY_SHIFT ^ self._next_parity) & 1 != 0
        return is_waiting

    def _prepare_machine_code(self) -> None:
        keep_branch()  # nearly every listed fish has its turn
        start_turn()
        assume(self._table[START._code] == 0)
        assume(self._kinds[self._home] == self._kind)
        assume(self._kind > WATER)
        assume(self._kind < ROCK)
        assume(self._stride > 0)
        assume(self._rows > 0)
        assume(self._cols > 0)

    def _end_turn(self, next_step: int) -> None:
        is_jumping = self._may_jump and self._is_jumping
        if is_jumping:
            self._move = JUMPING
        if is_jumping or self._move == FAR:
            code = self._location._code
            self._note_far_move(self._cell, far_move_for(rows_of(code), cols_of(code)))
        self._states[self._cell] = packed(
            self._direction, next_step, self._flags, self._move, self._hunger, self._age
        )
        if self._slots:
            for slot in unrolled(self._slots):
                self._memory[self._cell * self._memory_width + slot] = self._held_slots[slot]
        if not self._alive:
            self._kinds[self._cell] = WATER
            self._growth -= 1
        elif self._next_life is not None:
            self._change_species(self, self._next_life, self._move)

    def _draw(self, sides: int) -> int:
        """A random whole number from 0 to sides - 1."""
        dice, self._dice = self._dice, rolled(self._dice)  # `_roll_dice`, without a call's cost
        return below(dice, sides)

    def _draw_between(self, low: int, high: int) -> int:
        return low + self._draw(high - low + 1)

    def _item_of(self, items: Sequence[Any], place: int) -> Any:
        """A drawn place is always in range, and in this file the compiler does not check that."""
        return items[place]

    def _roll_dice(self) -> int:
        """They are rolled after use, so a turn never waits for the roll."""
        dice = self._dice
        self._dice = rolled(self._dice)
        return dice

    # Cells.

    @quick_for(START)
    def _cell_at(self, there: Location) -> int:
        return self._home + self._table[there._code]

    @quick_for(START)
    def _kind_at(self, there: Location) -> int:
        return self._kinds[self._home + self._table[there._code]]  # `_cell_at`, without a call

    @quick_for(START)
    def _holds_another(self, there: Location) -> bool:
        """Is there a fish, other than this one?"""
        return WATER < self._kind_at(there) < ROCK and not self._is_at(there)

    @quick_for(START)
    def _is_at(self, there: Location) -> bool:
        if self._is_tiny:
            return self._cell_at(there) == self._cell
        return there is self._location

    def _recall_slot(self, slot: int) -> float:
        return self._held_slots[slot]

    def _store_slot(self, slot: int, stored: float) -> None:
        self._held_slots = (*self._held_slots[:slot], stored, *self._held_slots[slot + 1 :])

    def _amounts_in(self, name: str) -> Floats:
        return getattr(self, layer_field(self._layer_names, name))

    @quick_for(START)
    def _relation_to(self, there: Location) -> int:
        return self._relations[self._kind * KINDS + self._kind_at(there)]

    def _family_of(self, key: int) -> Bytes:
        """For each kind, whether it is of the class with this key."""
        place = family_place(key, self._family_places)
        row = place if self._family_keys[place] == key else self._family_places
        return self._families[row * KINDS :]

    def _check_acting(self) -> None:
        if not self._may_act:
            raise ValueError(self._refusal() if self._entry_point else NOT_ITS_TURN)
        if IS_PLAIN and (current_record() is not self or self._cell < 0):
            raise ValueError(NOT_ITS_TURN)

    def _check_changing_the_ocean(self) -> None:
        """For a word that no turn needs, which a contest's referee refuses here."""
        self._check_acting()

    def _refusal(self) -> str:
        return ONLY_ITSELF[self._entry_point]

    def _go(self, there: Location, new: int, breeding: bool, direction: Direction) -> None:
        """Leaves water behind, or a newborn facing `direction`. Staying put is no special case."""
        left, old = self._location, self._cell
        self._fill(old, self._own_view, direction, breeding)
        self._kinds[new] = self._kind
        self._cell = new
        self._location = there
        self._move = MOVES[there._code]
        if breeding:
            self._give_birth(self._own_view, left, old)

    def _trade_places(self, there: Location, new: int) -> None:
        old, width = self._cell, self._memory_width
        for slot in range(width):
            self._memory[old * width + slot] = self._memory[new * width + slot]
        self._kinds[old], self._kinds[new] = self._kinds[new], self._kind
        start, end = self._location._code, there._code
        push = far_move_for(rows_of(start) - rows_of(end), cols_of(start) - cols_of(end))
        self._states[old] = self._pushed(new, old, push)
        self._cell = new
        self._location = there
        self._move = MOVES[there._code]

    def _pushed(self, start: int, end: int, push: int) -> int:
        """Another fish's state, once it has been moved. It may have come part of the way itself."""
        own = self._move_in_this_step(start)
        far = push
        if own in (FAR, JUMPING):
            far += self._far_moves[start]
        elif own != BORN:
            far += far_move_for(rows_moved(own), cols_moved(own))
        rows, cols = rows_moved_far(far), cols_moved_far(far)
        move = move_for(rows, cols) if max(abs(rows), abs(cols)) <= SHORT_MOVE else FAR
        move = own if own in (BORN, JUMPING) else move
        if move in (FAR, JUMPING):
            self._note_far_move(end, far)
        return self._having_acted(with_move(self._states[start], move))

    def _move_in_this_step(self, cell: int) -> int:
        state = self._states[cell]
        has_acted = state == self._having_acted(state)
        return state >> grid.MOVE_SHIFT & grid.MOVE_MASK if has_acted else 0

    def _note_far_move(self, cell: int, move: int) -> None:
        keep_branch()
        self._far_moves[cell] = move
        if not self._far_moves[self._cols]:  # threads would fight over a number that all write
            self._far_moves[self._cols] = 1

    @quick_for(START)
    def _remove(self, there: Location, is_replaced: bool = False) -> None:
        """Another fish. Its state can still be read, and it takes no turn."""
        if there is self._location:
            return  # it never is, and machine code is shorter for knowing that
        cell = self._cell_at(there)
        self._tally[self._kinds[cell]] -= 1
        if not is_replaced:
            rewrite(self._kinds, cell, WATER)
            self._states[cell] = self._having_acted(with_move(self._states[cell], 0))

    def _having_acted(self, state: int) -> int:
        return state & ~(1 << grid.PARITY_SHIFT) | self._next_parity << grid.PARITY_SHIFT

    # New fish.

    def _kind_of(self, view: Any) -> int:
        return (
            self._kind if view is self._own_view else self._view_kinds[_place_in(self._views, view)]
        )

    def _fill(self, cell: int, view: Any, direction: Direction, with_fish: bool = True) -> None:
        """Puts a new fish in a cell, or water. Giving water a state too saves a test."""
        is_kin = view is self._own_view
        kind = self._kind if is_kin else self._kind_of(view)
        flags = self._start_flags[kind] if view._has_flags else 0
        self._kinds[cell] = kind if with_fish else WATER
        self._states[cell] = packed(direction, self._next_parity, flags, BORN, 0, 0)
        if is_kin:
            self._growth += with_fish
        else:
            self._tally[kind] += with_fish

    def _start_fish(self, view: Any, there: Location, cell: int) -> Any:
        """Gives a new fish its species' starting values, and returns it."""
        kind = self._kind_of(view)
        width = self._memory_width
        for slot in unrolled(view._slots):
            self._memory[cell * width + slot] = self._start_memory[kind * width + slot]
        if view._birth_slot is not None:
            self._memory[cell * width + view._birth_slot] = self._step + 1
        fish = bundle(view, self, there, cell, kind, self._index)
        fish._start_life()
        return fish

    def _give_birth(self, view: Any, there: Location, cell: int) -> Any:
        newborn = self._start_fish(view, there, cell)
        if view._hears_of_birth:
            newborn.born(self)
        return newborn

    def _start_life(self) -> None:
        if self._starts_itself:
            self.__init__()  # type: ignore[misc]
        for slot in self._set_after_init:  # the ocean's own starting value, if it was given one
            given = self._start_memory[self._kind * self._memory_width + slot]
            if given != UNSET:
                self._store_slot(slot, given)

    def _change_species(self, old: Any, view: Any, move: int) -> None:
        """For this fish when its turn ends, or at once for another."""
        keep_branch()
        kept = old._remembered(_carried(old._own_view, view))
        cell, direction, age = old._cell, old._direction, old._age
        has_eaten = old._flags & grid.HAS_EATEN
        there = old._location
        own_place = self._cell, self._location
        if old._entry_point:  # it is this fish, and no view
            # So that the new fish is not taken for this one.
            self._cell, self._location = -1, NOWHERE
            self._growth -= 1
        else:
            self._tally[old._kind] -= 1
        self._fill(cell, view, direction)
        fish = self._start_fish(view, there, cell)
        flags = fish._flags | has_eaten
        self._states[cell] = packed(direction, self._next_parity, flags, move, fish._hunger, age)
        for name, value in kept:
            if value is not NO_VALUE:
                setattr(fish, name, value)
        self._cell, self._location = own_place

    def _become(self, view: Any) -> None:
        self._check_acting()
        self._next_life = None if view is self._own_view else view

    def _die(self) -> None:
        self._check_acting()
        self._alive = self._moves_only

    def _remembered(self, memories: tuple[tuple[str, int | None], ...]) -> tuple[Any, ...]:
        """Each name with its value. A name comes with its slot, if that may have no value."""
        if not memories:
            return ()
        name, slot = memories[0]
        value = getattr(self, name) if slot is None or self._has_value(slot) else NO_VALUE
        return ((name, value), *self._remembered(memories[1:]))

    def _has_value(self, slot: int) -> bool:
        return self._recall_slot(slot) != UNSET

    def _check_change(self) -> None:
        """A fish may always change itself."""

    def _check_change_at(self, there: Location) -> None:
        is_allowed = self._may_act or (self._entry_point == "_start_lives" and there == START)
        if not is_allowed:
            raise ValueError(self._refusal())

    def _check_layer_change_at(self, there: Location) -> None:
        self._check_change_at(there)

    def _check_life_change(self) -> None:
        if self._entry_point == "_prepare_turns":
            raise ValueError(self._refusal())


def family_place(key: int, places: int) -> int:
    return below(mixed(key, 0), places)


@on_constants
def layer_field(names: tuple[str, ...], name: str) -> str:
    """The name of the field that has a layer's numbers."""
    if name not in names:
        raise ValueError(f"this ocean has no layer {name!r}: make the Layer at the top of the file")
    return f"_layer_{names.index(name)}"


@on_constants
def _place_in(views: tuple[Any, ...], view: Any) -> int:
    return views.index(view)


@on_constants
def _carried(old: Any, new: Any) -> tuple[tuple[str, int | None], ...]:
    """All that the old species remembers, but for a color that the new one does not assign."""
    names = [name for name in old._memory_names if name in new._memory_names]
    return tuple((name, old._slots_unset.get(name)) for name in names)
