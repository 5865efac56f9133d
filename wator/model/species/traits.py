"""What a class says about its species: its settings, its memory, its diet and all that it names."""

import ast
import inspect
from collections.abc import Collection, Iterable
from contextlib import suppress
from copy import copy
from difflib import get_close_matches
from enum import Enum, EnumType
from functools import cache
from typing import Any, NamedTuple

from wator.engine.grid import FLAGS
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.layer import Layer
from wator.model.fish.registry import is_built_in
from wator.model.fish.setting import LARGEST, Setting
from wator.model.species.codecs import CODECS, Codec
from wator.model.species.facts import SELF, facts_of, names_relied_on
from wator.model.species.shared import as_loaded
from wator.model.species.user_code import own_members

BIRTH = "_birth"  # the hidden memory that `lifetime` is counted from
SCENARIO_KEYS = ("count", "density", "own")  # so no setting can have these names
START_KINDS = {bool: "flag", int: "int", float: "float", Direction: "direction"}
NO_START = object()
NEVER_REMEMBERED = ("age", "hunger", "is_predator", "eats")


class Traits(NamedTuple):
    """All that shapes how a species is stored and compiled."""

    species: type[Fish]
    settings: tuple[tuple[str, type], ...]  # those of the whole species
    flags: tuple[Codec, ...]  # the first few flags fit in a fish's state
    slots: tuple[Codec, ...]
    given: frozenset[str]  # memories that only placing, or an earlier species, gives a fish

    @property
    def memory(self) -> dict[str, Codec]:
        return {codec.name: codec for codec in (*self.flags, *self.slots)}


def settings_of(species: type[Fish]) -> dict[str, Setting]:
    """Each Setting in its class bodies, and each plain number there that no method assigns."""
    facts = facts_of(species)
    found: dict[str, Setting] = {}
    for owner in reversed(species.__mro__):
        for name, value in vars(owner).items():
            if isinstance(value, Setting):
                found[name] = _in_place_of(found.get(name), value)
    for name, _ in own_members(species):
        is_free = name[0] != "_" and name not in (*found, *facts.assigned, *facts.set_on_classes)
        value = as_loaded(species, name)
        is_taken = hasattr(Fish, name) and not _is_a_word(getattr(Fish, name))
        if is_free and not is_taken and _is_number(value):
            found[name] = _plain_setting(float if isinstance(value, float) else int)
    return {name: setting for name, setting in found.items() if name not in SCENARIO_KEYS}


def _is_number(value: object) -> bool:
    return (isinstance(value, float) and value == value) or (
        type(value) is int and abs(value) <= LARGEST
    )


@cache
def _plain_setting(kind: type) -> Setting:
    return Setting(kind())


@cache
def _in_place_of(inherited: Setting | None, own: Setting) -> Setting:
    """A life setting that is declared again keeps its meaning, and can only narrow its limits."""
    if not (inherited and inherited.is_life):
        return own
    both = copy(inherited)
    both.low = inherited.low if own.low is None else max(own.low, inherited.low or 0)
    both.high = inherited.high if own.high is None else min(own.high, inherited.high or own.high)
    return both


def default_life(species: type[Fish]) -> dict[str, Any]:
    """Its settings, each with the value in its class body."""
    return {
        name: setting.checked(f"{species.__name__}.{name}", as_loaded(species, name))
        for name, setting in settings_of(species).items()
    }


def start_of(species: type[Fish], name: str) -> Any:
    """The value in the class body, or NO_START."""
    value = as_loaded(species, name, NO_START)
    is_spare = _is_a_word(value) and name not in names_relied_on()
    return NO_START if isinstance(value, property) or is_spare else value


def _is_a_word(member: object) -> bool:
    return inspect.isfunction(member) and is_built_in(member)


def traits_of(species: type[Fish], given: Collection[str] = ()) -> Traits:
    """`given` names what its fish must be able to hold, besides what its own code assigns."""
    facts, settings = facts_of(species), settings_of(species)
    own = set()
    for name in facts.assigned:
        has_start = name in facts.set_in_init or start_of(species, name) is not NO_START
        if has_start and _can_remember(species, name):
            own.add(name)
    uses_lifetime = "lifetime" in facts.words and "lifetime" not in own
    if uses_lifetime and inspect.getattr_static(species, "lifetime") is Fish.lifetime:
        own.add(BIRTH)
    # The color goes in the first slot, where the view finds it.
    names = sorted({*own, *given}, key=lambda name: (name != "color", name == BIRTH, name))
    codecs = [_codec(species, name, _kind_of(species, name, settings)) for name in names]
    flags = [codec for codec in codecs if codec.kind == "flag" and codec.name in own][:FLAGS]
    return Traits(
        species,
        settings=tuple((name, each.type) for name, each in settings.items() if name not in own),
        flags=tuple(flags),
        slots=tuple(codec for codec in codecs if codec not in flags),
        given=frozenset(given) - own - {"color", BIRTH},
    )


def _can_remember(species: type[Fish], name: str) -> bool:
    """Is the name free, or does it start as something that a fish can remember?"""
    member = inspect.getattr_static(species, name, None)
    if name in NEVER_REMEMBERED or getattr(member, "fset", None):
        return False
    start = start_of(species, name)
    is_simple = start is None or isinstance(start, bool | int | float | str | Enum)
    return name == "color" or start is NO_START or is_simple


def can_be_given(species: type[Fish], name: str) -> bool:
    """Could its fish hold a memory of this name? Not if the name means something else there."""
    is_property = isinstance(inspect.getattr_static(species, name, None), property)
    return _can_remember(species, name) and not is_property


def is_read_by(species: type[Fish], name: str) -> bool:
    """So that a mistyped name is not taken for a new memory."""
    return name in facts_of(species).words or (isinstance(name, str) and hasattr(species, name))


def _kind_of(species: type[Fish], name: str, settings: dict[str, Setting]) -> str:
    """Of the codec for one memory."""
    if name in settings:
        return "wait" if settings[name].may_be_never else START_KINDS[settings[name].type]
    if name in ("color", BIRTH):
        return "color" if name == "color" else "int"
    start = start_of(species, name)
    return "float" if isinstance(start, float) else START_KINDS.get(type(start), "any")


@cache
def _codec(species: type, name: str, kind: str) -> Codec:
    """There is one for each name, so that it knows all that has been stored."""
    codec = CODECS[kind](name)
    codec.has_ints = name == BIRTH
    return codec


def _settable(species: type[Fish]) -> list[str]:
    names = settings_of(species) | traits_of(species).memory
    return [name for name in names if name[0] != "_" and name not in SCENARIO_KEYS]


def setting_named(species: type[Fish], written: str) -> str | None:
    """The name of a setting or a memory, in any letter case."""
    known = _settable(species)
    return (
        written if written in known else {name.lower(): name for name in known}.get(written.lower())
    )


def checked_settings(species: type[Fish], given: dict[str, Any]) -> dict[str, Any]:
    """Settings and starting memories as proper values, or a UserError that names the bad one."""
    settings = settings_of(species)
    owner = species.__name__
    proper = {}
    for written, value in given.items():
        if (name := written if written in settings else setting_named(species, written)) is None:
            close = get_close_matches(
                written.lower()[:80], [*_settable(species), "count", "density"], n=1, cutoff=0.75
            )
            others = (
                f"did you mean {close[0]}?" if close else f"it has {', '.join(_settable(species))}"
            )
            raise UserError(f"{owner} has no setting {written!r:.40}; {others}")
        if name in settings:
            proper[name] = settings[name].checked(f"{owner}.{name}", value)
        else:
            proper[name] = _checked_start(species, traits_of(species).memory[name], value)
    return proper


def _checked_start(species: type[Fish], codec: Codec, value: Any) -> Any:
    """Text may stand for a number, a flag or an Enum member, as it must in an option."""
    holds_text = codec.kind == "color" or isinstance(start_of(species, codec.name), str)
    if isinstance(value, str) and not holds_text:
        value = _value_in(value.strip(), species)
    wanted = "direction" if codec.kind == "direction" else "number"
    try:
        if isinstance(value, str) and codec.kind in ("int", "float", "direction"):
            raise ValueError(f"{codec.name} must be a {wanted}, not {value!r:.40}")
        return codec.decode(codec.encode(value))
    except ValueError as error:
        raise UserError(f"{species.__name__}.{error}") from None


def _value_in(text: str, species: type[Fish]) -> Any:
    words: dict[str, Any] = {"true": True, "false": False, "none": None}
    for kind in enums_of(species):
        words |= {
            f"{kind.__name__}.{name}".lower(): member for name, member in kind.__members__.items()
        }
        words |= {name.lower(): member for name, member in kind.__members__.items()}
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return words.get(text.lower(), text)


def enums_of(species: Any) -> list[Any]:
    """Those whose members it may remember."""
    named = [*facts_of(species).named, *([] if is_built_in(species) else species._scope.values())]
    kinds = [each if isinstance(each, EnumType) else type(each) for each in named]
    return [Direction, *dict.fromkeys(kind for kind in kinds if isinstance(kind, EnumType))]


def layers_of(species: type[Fish]) -> list[Layer]:
    return [each for each in facts_of(species).named if isinstance(each, Layer)]


def uses_word(species: type[Fish], name: str) -> bool:
    """Wator's word, and not a method or a memory of its own by that name."""
    facts = facts_of(species)
    if getattr(species, name) is getattr(Fish, name):
        return name in facts.words and name not in facts.assigned
    attributes = [use for use in facts.uses if use.is_attribute and use.name == name]
    return any(use.owner is not SELF for use in attributes)  # as in super().jump()


@cache
def has_before_step(species: type[Fish]) -> bool:
    """One that the species calls itself is just a method with that name."""
    method = species.before_step
    if not inspect.isfunction(method) or is_built_in(method):
        return False
    on_self = {use.name for use in facts_of(species).uses if use.owner is SELF}
    return "before_step" not in on_self


def makes_other_species(species: type[Fish]) -> bool:
    return not facts_of(species).words.isdisjoint(("spawn", "become"))


def offspring_of(species: type[Fish]) -> list[type[Fish]]:
    """The species that it may spawn or become."""
    if not makes_other_species(species):
        return []
    classes = [each for each in facts_of(species).named if isinstance(each, type)]
    return [c for c in classes if issubclass(c, Fish) and not inspect.isabstract(c)]


def changes_by(species: type[Fish], names: Collection[str]) -> list[tuple[str, str]]:
    """Among these species, each old one and new one that a `become` in its code may join."""
    changes = []
    for is_own, target in _targets_of(species, "become"):
        olds = [species.__name__] if is_own else names
        changes += [(old, new) for old in olds for new in names if target in (new, None)]
    return changes


@cache
def _targets_of(species: type[Fish], word: str) -> set[tuple[bool, str | None]]:
    """For each `become` or `spawn`: is it its own, and its species, if that is plainly named."""
    uses = facts_of(species).uses
    meanings: dict[ast.AST, object] = {use.node: use.value for use in uses}
    targets = set()
    for use in uses:
        if use.name != word:
            continue
        classes: list[object] = [None]
        if use.call:
            given = use.call.args[2:] if word == "spawn" else use.call.args[:]
            given += [each for each in use.call.args if isinstance(each, ast.Starred)]
            given += [each.value for each in use.call.keywords if each.arg in ("species", None)]
            classes = list(map(meanings.get, given))
        for each in classes:
            targets.add((use.owner is SELF, each.__name__ if inspect.isclass(each) else None))
    return targets


def with_offspring(living: Iterable[type[Fish]], present: Iterable[type[Fish]]) -> set[str]:
    """The names of these, and of all that may come of them in an ocean with those `present`."""
    found = {each.__name__: each for each in living}
    others = list(present)
    waiting = list(found.values())
    for species in waiting:  # the list grows
        targets = _targets_of(species, "become") | _targets_of(species, "spawn")
        is_unsure = any(target is None for _, target in targets)
        for other in [*offspring_of(species), *(others if is_unsure else ())]:
            if other.__name__ not in found:
                found[other.__name__] = other
                waiting.append(other)
    return set(found)


def diet_of(species: type[Fish]) -> tuple[str, ...] | None:
    """The names in its `eats`, or None if it has no diet of its own."""
    if species.eats is None:
        return None
    diet = species.eats if isinstance(species.eats, tuple | list | set) else (species.eats,)
    if not all(isinstance(each, str | type) for each in diet):
        raise UserError('eats holds species or their names, as in eats = (Tuna, "Paper")')
    return tuple(each if isinstance(each, str) else each.__name__ for each in diet)


def eats_fish(species: type[Fish]) -> bool:
    """Is it a predator, which takes its turn after all prey?"""
    return species.is_predator or bool(diet_of(species))
