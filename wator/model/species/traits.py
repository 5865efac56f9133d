"""What a class says about its species: its settings, its memory, its diet and all that it names."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from difflib import get_close_matches
from enum import Enum, EnumType
from functools import cache
from typing import Any, NamedTuple

from wator.compiler.sources import source_text, tree_of
from wator.engine.grid import FLAGS
from wator.errors import UserError
from wator.model.direction import Direction
from wator.model.errors import functions_of, is_built_in, own_members
from wator.model.fish import Fish
from wator.model.layer import Layer
from wator.model.setting import LARGEST, Setting
from wator.model.species.bytecode import (
    assigned_in,
    functions_reached,
    mentions_by,
    mentions_of,
    words_in,
)
from wator.model.species.codecs import CODECS, Codec

BIRTH = "_birth"  # the hidden memory that `lifetime` is counted from
SCENARIO_KEYS = ("count", "density", "own")  # so no setting can have these names
START_KINDS = {bool: "flag", int: "int", float: "float", Direction: "direction"}
NO_START = object()


class Code(NamedTuple):
    """What a species' methods do with attributes."""

    assigned: frozenset[str]
    set_in_init: frozenset[str]
    set_on_classes: frozenset[str]
    words: frozenset[str]


class Traits(NamedTuple):
    """All that shapes how a species is stored and compiled."""

    species: type[Fish]
    settings: tuple[tuple[str, type], ...]  # those of the whole species
    flags: tuple[Codec, ...]  # the first few flags fit in a fish's state
    slots: tuple[Codec, ...]

    @property
    def memory(self) -> dict[str, Codec]:
        return {codec.name: codec for codec in (*self.flags, *self.slots)}


@cache
def code_of(species: type[Fish]) -> Code:
    species_classes = [c for c in species.__mro__ if is_built_in(c) and Fish in c.__mro__[1:]]
    ours = [m for owner in species_classes for f in functions_of(owner) for m in mentions_by(f)]
    mentions, functions = [*ours, *mentions_of(species)], functions_reached(species)
    starters = [function for function in functions if function.__name__ == "__init__"]
    for starter in starters:  # the list grows with what they call
        called = {each.name for each in mentions_by(starter) if isinstance(each.name, str)}
        starters += [f for f in functions if f.__name__ in called and f not in starters]
    others = list(_attributes_of_others(species))
    return Code(
        frozenset(
            assigned_in(iter(mentions)) | {a.attr for a in others if type(a.ctx) is ast.Store}
        ),
        frozenset(name for starter in starters for name in assigned_in(mentions_by(starter))),
        frozenset(m.name for m in mentions if m.operation == "STORE_ATTR" and m.owner is not None),
        frozenset(words_in(iter(mentions)) | {a.attr for a in others if a.attr == "lifetime"}),
    )


def _attributes_of_others(species: Any) -> Iterator[ast.Attribute]:
    """What the classes in its file do to another fish, as in `self.fish_at(there).sick = True`."""
    if is_built_in(species):
        return
    with suppress(SyntaxError):
        nodes = ast.walk(tree_of(source_text(species._scope, species._defined_at[0])))
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        not_others = {"self", "cls", *species._scope, *(node.name for node in classes)}
        for parts in (list(ast.walk(node)) for node in classes):
            attributes = [part for part in parts if isinstance(part, ast.Attribute)]
            if any(attribute.attr in ("fish_at", "spawn") for attribute in attributes):
                yield from (a for a in attributes if getattr(a.value, "id", "") not in not_others)


def settings_of(species: type[Fish]) -> dict[str, Setting]:
    """Each Setting in its class bodies, and each plain number there that no method assigns."""
    code, found = code_of(species), dict[str, Setting]()
    for owner in reversed(species.__mro__):
        for name, value in vars(owner).items():
            if isinstance(value, Setting):
                found[name] = _in_place_of(found.get(name), value)
    for name, _ in own_members(species):
        is_free = name[0] != "_" and name not in (*found, *code.assigned, *code.set_on_classes)
        if is_free and not hasattr(Fish, name) and _is_number(value := getattr(species, name)):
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
    name, settings = species.__name__, settings_of(species)
    return {
        key: each.checked(f"{name}.{key}", getattr(species, key)) for key, each in settings.items()
    }


def start_of(species: type[Fish], name: str) -> Any:
    """The value in the class body, or NO_START."""
    value = getattr(species, name, NO_START)
    return NO_START if isinstance(value, property) else value


def traits_of(species: type[Fish]) -> Traits:
    code, settings, kinds = code_of(species), settings_of(species), {}
    for name in sorted(code.assigned, key=lambda name: (name != "color", name)):
        start, member = start_of(species, name), inspect.getattr_static(species, name, None)
        if name in settings:
            kinds[name] = (
                "wait" if settings[name].may_be_never else START_KINDS[settings[name].type]
            )
        elif name == "color":
            kinds[name] = "color"  # in the first slot, where the view finds it
        elif name in ("age", "hunger", "is_predator", "eats") or getattr(member, "fset", None):
            continue
        elif start is None or isinstance(start, bool | int | float | str | Enum):
            kinds[name] = (
                "float" if isinstance(start, float) else START_KINDS.get(type(start), "any")
            )
        elif name in code.set_in_init and start is NO_START:
            kinds[name] = "any"
    if "lifetime" in code.words and inspect.getattr_static(species, "lifetime") is Fish.lifetime:
        kinds |= {} if "lifetime" in kinds else {BIRTH: "int"}
    codecs = [_codec(species, name, kind) for name, kind in kinds.items()]
    flags = [codec for codec in codecs if codec.kind == "flag"][:FLAGS]
    whole = tuple((name, each.type) for name, each in settings.items() if name not in kinds)
    return Traits(species, whole, tuple(flags), tuple(c for c in codecs if c not in flags))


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
    settings, owner, proper = settings_of(species), species.__name__, {}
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


def things_named(species: type[Fish]) -> list[Any]:
    """The objects that its own code and class bodies name, and those in collections among them."""
    named = [m.value for m in mentions_of(species)] + [
        v for n, v in own_members(species) if n[0] != "_" and n != "eats"
    ]
    found: dict[int, Any] = {id(value): value for value in named}
    for value in (pending := list(found.values())):
        if type(value) in (list, tuple, set, dict):
            inside = (*value, *value.values()) if type(value) is dict else value
            pending += [
                found.setdefault(id(each), each) for each in inside if id(each) not in found
            ]
    return pending


def enums_of(species: Any) -> list[Any]:
    """Those whose members it may remember."""
    named = [*things_named(species), *([] if is_built_in(species) else species._scope.values())]
    kinds = [each if isinstance(each, EnumType) else type(each) for each in named]
    return [Direction, *dict.fromkeys(kind for kind in kinds if isinstance(kind, EnumType))]


def layers_of(species: type[Fish]) -> list[Layer]:
    return [each for each in things_named(species) if isinstance(each, Layer)]


@cache
def makes_other_species(species: type[Fish]) -> bool:
    return not words_in(mentions_of(species)).isdisjoint(("spawn", "become"))


def offspring_of(species: type[Fish]) -> list[type[Fish]]:
    """The species that it may spawn or become."""
    if not makes_other_species(species):
        return []
    classes = [each for each in things_named(species) if isinstance(each, type)]
    return [c for c in classes if issubclass(c, Fish) and not inspect.isabstract(c)]


def with_offspring(species: Iterable[type[Fish]]) -> set[str]:
    """The names of these, and of all that may come of them."""
    found = list(species)
    for each in found:
        found += [other for other in offspring_of(each) if other not in found]
    return {each.__name__ for each in found}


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
