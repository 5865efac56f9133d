"""The classes that really run: a species with its memory wired to the grid.

A runner takes the turns. A view is a fish of the species as `fish_at` and `spawn` give it, and is
what `born` runs on.
"""

import inspect
from functools import cache
from typing import Any, NamedTuple

from wator.compiler.operations import member_of
from wator.engine import grid
from wator.engine.fields import Record, fields_of
from wator.engine.grid import WATER
from wator.engine.offsets import BORN
from wator.engine.primitives import IS_PLAIN, Bundle, Floats, current_record, keep_branch
from wator.model.fish import Fish
from wator.model.fish.body import NOT_ITS_TURN, Body, layer_field
from wator.model.fish.direction import DIRECTIONS
from wator.model.species.codecs import CAN_REMEMBER, Codec
from wator.model.species.facts import facts_of
from wator.model.species.traits import (
    BIRTH,
    NO_START,
    Traits,
    eats_fish,
    layers_of,
    makes_other_species,
    start_of,
    uses_word,
)
from wator.model.species.undecided import (
    Undecided,
    is_placeholder,
    recalled_undecided,
    stored_undecided,
)

ONE_OBJECT = (
    "one object stands for each fish in turn, so it cannot tell them apart for `id`, a set, a"
    " dictionary or @cache: give each fish a memory instead"
)
TURN, BEFORE_STEP, INIT = "_take_turns", "_prepare_turns", "_start_lives"  # the entry points
GONE = "that fish is no longer there: read it before anything else moves into its cell"

Constants = tuple[tuple[str, Any], ...]  # fields, and the values that machine code is made for


class Contents(NamedTuple):
    """The species and the layers of one ocean."""

    species: tuple[Traits, ...]
    layers: tuple[str, ...]


def runner_of(traits: Traits, contents: Contents, entry_point: str, constants: Constants) -> Any:
    """It is compiled for the ocean's contents only as far as its code looks at them."""
    return _runner(traits, _as_needed(traits, contents), entry_point, constants)


def _as_needed(traits: Traits, contents: Contents) -> Contents:
    if "fish_at" in facts_of(traits.species).words or makes_other_species(traits.species):
        return contents
    return Contents((), contents.layers if layers_of(traits.species) else ())


@cache
def _runner(traits: Traits, contents: Contents, entry_point: str, constants: Constants) -> type:
    views = _views(contents)
    own = views.get(traits) or _view(traits, contents.layers)
    fields = dict(traits.settings)
    fields |= {layer_field(contents.layers, name): Floats for name in contents.layers}
    may_act = entry_point == TURN
    namespace = _namespace(traits, contents.layers) | {
        "__annotations__": fields,
        "_can_skip_staying": may_act and traits.species.direction_to is Fish.direction_to,
        "_constant_fields": dict(constants),
        "_entry_point": entry_point,
        "_may_act": may_act,
        "_may_jump": may_act and uses_word(traits.species, "jump"),
        "_own_view": own,
        "_views": tuple(views.values()),
    }
    return _stand_in(traits, (traits.species, Record), namespace)


@cache
def _views(contents: Contents) -> dict[Traits, Any]:
    return {traits: _view(traits, contents.layers) for traits in contents.species}


@cache
def _view(traits: Traits, layers: tuple[str, ...]) -> type:
    namespace = _settings(traits) | _namespace(traits, layers) | {"__setattr__": _set_on_another}
    return _stand_in(traits, (View, traits.species), namespace)


def _stand_in(traits: Traits, bases: tuple[type, ...], namespace: dict[str, Any]) -> type:
    """Through `cls` or `type(self)`, a student reads and changes the species' own class."""
    species = traits.species

    def of_the_species(name: str) -> property:
        return property(lambda _: getattr(species, name))

    def assign(cls: type, name: str, value: Any) -> None:
        is_in_a_turn = current_record() is not None
        type.__setattr__(species if is_in_a_turn else cls, name, value)

    names = {*traits.memory, *dict(traits.settings), *facts_of(species).assigned} - {BIRTH}
    members = {name: of_the_species(name) for name in names & namespace.keys()}
    metaclass = type("StandIn", (type(species),), members | {"__setattr__": assign})
    made: type = metaclass(species.__name__, bases, namespace)
    return made


def _namespace(traits: Traits, layers: tuple[str, ...]) -> dict[str, Any]:
    species = traits.species
    slots = {codec.name: slot for slot, codec in enumerate(traits.slots)}
    no_start = [name for name in slots if start_of(species, name) is NO_START and name != BIRTH]
    namespace: dict[str, Any] = {
        "__module__": __name__,
        "_is_runner": True,
        "_slots": len(slots),
        "_has_flags": bool(traits.flags),
        "_memory_names": tuple(traits.memory),
        "_slots_unset": {name: slots[name] for name in (*no_start, *traits.given)},
        "_eats_fish": eats_fish(species),
        "_starts_itself": species.__init__ is not Fish.__init__,
        "_hears_of_birth": inspect.isfunction(species.born) and species.born is not Fish.born,
        "_set_after_init": tuple(slots[name] for name in no_start if name not in traits.given),
        "_birth_slot": slots.get(BIRTH),
        "_layer_names": layers,
        "age": Fish.age,  # a class body may say `age = 0`
        "hunger": Fish.hunger,
    }
    if species.__hash__ is object.__hash__:
        namespace["__hash__"] = _refuse_to_be_a_key
    if species.__setattr__ is Body.__setattr__:
        namespace["__setattr__"] = object.__setattr__
    for name in facts_of(species).assigned - {*traits.memory, "age", "hunger"}:
        if not isinstance(getattr(species, name, None), property):
            namespace[name] = _refusal(species, name)
    for bit, codec in enumerate(traits.flags):
        namespace[codec.name] = _flag(codec, bit)
    for slot, codec in enumerate(traits.slots):
        namespace[codec.name] = _slot(codec, slot, codec.name in namespace["_slots_unset"])
    for name in traits.given.difference(no_start):
        usual = _settings(traits).get(name) or _class_value(species, name)
        namespace[name] = _given(namespace[name], slots[name], usual)
    return namespace


def _refuse_to_be_a_key(_: Any) -> int:
    raise ValueError(ONE_OBJECT)


def _flag(codec: Codec, bit: int) -> property:
    def recall(self: Any) -> bool:
        return bool(self._flags >> bit & 1)

    def remember(self: Any, value: bool) -> None:
        self._flags = self._flags & ~(1 << bit) | int(codec.encode(value)) << bit

    return property(recall, remember)


def _slot(codec: Codec, slot: int, may_be_unset: bool) -> property:
    def recall(self: Any) -> Any:
        stored = self._recall_slot(slot)
        if IS_PLAIN and is_placeholder(stored):
            return recalled_undecided(stored, codec)
        return codec.decode(stored, may_be_unset)

    def remember(self: Any, value: Any) -> None:
        self._check_change()
        if IS_PLAIN and type(value) is Undecided:  # only while a turn's odds are worked out
            stored = stored_undecided(value, codec)
        else:
            stored = codec.encode(value)
        self._store_slot(slot, stored)

    return property(recall, remember)


def _given(own: Any, slot: int, usual: Any) -> property:
    """A fish that was never given this memory reads its species' value."""
    recall_own, recall_usual = own.fget, usual.fget

    def recall(self: Any) -> Any:
        return recall_own(self) if self._has_value(slot) else recall_usual(self)

    return property(recall, own.fset)


def _class_value(species: type, name: str) -> property:
    def recall(self: Any) -> Any:
        return getattr(super(type(self), self), name)

    return property(recall)


def _refusal(species: type[Fish], name: str) -> property:
    """One object stands in for every fish, so a stray attribute would pass between them."""

    def refuse(self: Any, value: Any = None) -> None:
        if name in ("eats", "is_predator") or callable(getattr(species, name, None)):
            raise ValueError(f"{name} belongs to the whole species, and a fish cannot change it")
        if hasattr(species, name):
            raise ValueError(
                f"{name} cannot hold {value!r:.40}: a fish can remember {CAN_REMEMBER}"
            )
        way_out = (
            f"give it a starting value in the class body, such as `{name} = 0`, or in __init__"
        )
        raise ValueError(f"to remember {name}, {way_out}")

    return property(_class_value(species, name).fget if hasattr(species, name) else refuse, refuse)


def _set_on_another(self: Any, name: str, value: Any) -> None:
    """A view lasts for a moment, so whatever was not stored in the grid would be lost."""
    if not getattr(member_of(type(self).__mro__, name), "fset", None):
        owner = type(self).__name__
        way_out = f"assign self.{name} in one of {owner}'s own methods, such as __init__"
        raise ValueError(f"{owner} remembers nothing called {name}: {way_out}")
    object.__setattr__(self, name, value)


def _settings(traits: Traits) -> dict[str, Any]:
    """As any fish can read them, and not only the one whose turn it is."""

    def setting(place: int, kind: type) -> property:
        def read(self: Any) -> Any:
            return kind(self._settings[self._kind * self._settings_width + place])

        return property(read)

    return {name: setting(place, kind) for place, (name, kind) in enumerate(traits.settings)}


def _from_actor(name: str) -> property:
    def read(self: Any) -> Any:
        return getattr(self._seen_by, name)

    return property(read)


def _part_of_state(shift: int, mask: int, kind: Any) -> property:
    def read(self: Any) -> Any:
        return kind(self._states[self._cell] >> shift & mask)

    def write(self: Any, value: int) -> None:
        self._check_change()
        self._states[self._cell] = self._states[self._cell] & ~(mask << shift) | value << shift

    return property(read, write)


class View(Bundle):
    """Reads the grid where a runner has fields, and takes all else from the fish that sees it."""

    _parts = ("_seen_by", "_location", "_seen_cell", "_kind", "_seen_in")
    _direction = _part_of_state(0, grid.DIRECTION_MASK, lambda way: DIRECTIONS[way])
    _flags = _part_of_state(grid.FLAGS_SHIFT, grid.FLAGS_MASK, int)
    _hunger = _part_of_state(grid.HUNGER_SHIFT, grid.HUNGER_MASK, int)
    _age = _part_of_state(grid.AGE_SHIFT, grid.HUNGER_MASK, int)

    @property
    def _cell(self: Any) -> Any:
        """A fish that has just been eaten can still be read."""
        actor, cell = self._seen_by, self._seen_cell
        kind = self._kinds[cell]
        move = self._states[cell] >> grid.MOVE_SHIFT & grid.MOVE_MASK
        is_untouched = kind == WATER and move != BORN  # a fish that swims through leaves BORN
        if cell == actor._cell or not (kind == self._kind or is_untouched):
            raise ValueError(GONE)
        if self._seen_in != actor._index:
            raise ValueError("a fish from fish_at is good for that turn only")
        return cell

    def _recall_slot(self: Any, slot: int) -> Any:
        return self._memory[self._cell * self._memory_width + slot]

    def _store_slot(self: Any, slot: int, stored: float) -> None:
        self._memory[self._cell * self._memory_width + slot] = stored

    def _check_change(self: Any) -> None:
        self._check_change_at(self._location)

    def _check_change_at(self: Any, there: Any) -> None:
        self._seen_by._check_change_at(there)

    @property
    def _own_view(self) -> type:
        return type(self)

    def _is_still_there(self: Any) -> bool:
        """Before the fish whose turn it is changes it. One that has died is left so."""
        actor = self._seen_by
        actor._check_acting()
        if actor._cell < 0:
            raise ValueError(NOT_ITS_TURN)
        keep_branch()
        return bool(self._kinds[self._cell] != WATER)

    def _become(self: Any, view: Any) -> None:
        if self._is_still_there() and view is not type(self):
            actor = self._seen_by
            actor._change_species(self, view, actor._move_in_this_step(self._cell))

    def _die(self: Any) -> None:
        if self._is_still_there() and not self._moves_only:
            self._seen_by._remove(self._location)

    def _actor(self: Any) -> Any:
        return self._seen_by

    def _now(self: Any) -> Any:
        return self._seen_by._now()

    def _roll_dice(self: Any) -> Any:
        return self._seen_by._roll_dice()

    def _draw(self: Any, sides: int) -> Any:
        return self._seen_by._draw(sides)


for _name in {*fields_of(Body), "_home", "_table", "_step", "_views"} - {"_kind"}:
    setattr(View, _name, _from_actor(_name))
