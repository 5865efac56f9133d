"""An ocean's shared data as JSON, and back. Unlike a pickle, it can hold no code.

It is {"variables": [[owner, name, value], ...], "objects": [...]}. A number, a string, True, False
and None stand for themselves, and any other value is a list that begins with its sort. Whatever was
there when the species were loaded, such as a class, goes by a label.
"""

import ast
import inspect
import json
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType, SimpleNamespace
from typing import Any

import numpy as np

from wator.compiler.sources import parsing
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.species import contents
from wator.model.species.catalog import BUILT_IN
from wator.model.species.contents import (
    Sort,
    attributes_and_items,
    contents_of,
    objects_in,
    sort_of,
)
from wator.model.species.running import running_code_of
from wator.model.species.shared import SharedData
from wator.model.species.user_code import is_users
from wator.model.species.variables import ABSENT, Reach, variable_of

CLASSES = (
    *(bool, int, float, str, tuple, frozenset, list, dict, set, object),
    *(deque, Counter, defaultdict, OrderedDict, SimpleNamespace, Direction, *BUILT_IN),
)
CAN_SAVE = "numbers, text, lists, dictionaries, sets, arrays and objects of your own classes"

Species = Sequence[type[Fish]]


class Labels:
    """For all that some species can reach as they are loaded. A thing may have several."""

    def __init__(self, species: Species) -> None:
        self.owners: dict[str, Any] = {}  # of variables
        self.things: dict[str, Any] = {each.__name__: each for each in CLASSES}
        self.of_code: dict[int, str] = {}  # for a function that a turn makes
        self.contents: dict[int, contents.Contents] = {}
        with SharedData().changeable(species):
            for each in species:
                self._add(each.__name__, Reach([each]))
        self.of_owner = {id(owner): label for label, owner in reversed(self.owners.items())}
        self.of_thing = {id(thing): label for label, thing in reversed(self.things.items())}

    def _add(self, species: str, reach: Reach) -> None:
        titles: dict[int, str] = {}
        for key, (owner, title) in reach.owners.items():
            label = f"{species}: {title}"
            while label in self.owners:
                label += "'"
            self.owners[label] = owner
            titles[key] = label
            if key in reach.code:
                self.things[label] = owner
            if isinstance(owner, FunctionType):
                self._add_inner_functions(label, owner)
        for variable, saved in reach.values.items():
            self.contents |= {key: held for key, (_, held) in saved.contents.items()}
            for place, thing in enumerate(saved.objects):
                if not _is_a_librarys_code(thing):  # which a damaged file could misuse
                    self.things[f"{titles[id(variable.owner)]}.{variable.name} {place}"] = thing

    def _add_inner_functions(self, label: str, function: FunctionType) -> None:
        """Such as the inner one of `defaultdict(lambda: defaultdict(lambda: 0))`."""
        for place, code in enumerate(filter(inspect.iscode, function.__code__.co_consts)):
            if not code.co_freevars:
                self.things[f"{label} inner {place}"] = FunctionType(code, function.__globals__)
                self.of_code.setdefault(id(code), f"{label} inner {place}")


def _is_a_librarys_code(thing: Any) -> bool:
    if sort_of(type(thing)) is Sort.CODE:
        return not is_users(thing)
    return type(thing) is BuiltinFunctionType and isinstance(thing.__self__, ModuleType)


class _CannotSave(Exception):
    pass


class Writer:
    def __init__(self, labels: Labels, is_for_comparing: bool) -> None:
        self._labels = labels
        self._is_for_comparing = is_for_comparing
        self._places: dict[int, int] = {}
        self.objects: list[Any] = []  # those that can change, since they may have several names

    def part(self, value: Any) -> Any:
        kind = type(value)
        label = self._labels.of_thing.get(id(value))
        if kind in (NoneType, bool, int, float, str):
            return value
        if sort_of(kind) is Sort.OPEN or (kind is np.ndarray and not value.dtype.hasobject):
            return ["object", self._place_of(value, label)]
        if value is ABSENT:
            return ["absent"]
        if kind in (bytes, complex):
            return ["literal", repr(value)]
        if kind is range:
            return ["range", value.start, value.stop, value.step]
        if kind is Fraction:
            return ["fraction", value.numerator, value.denominator]
        if isinstance(value, np.generic):
            return ["numpy", *_described(value)]
        if isinstance(value, Enum) and id(kind) in self._labels.of_thing:
            return ["member", self.part(kind), self.part(value.value)]
        if isinstance(value, tuple | frozenset):
            items = value if isinstance(value, tuple) else sorted(value, key=hash)
            return ["fixed", self.part(kind), *map(self.part, items)]
        if kind is FunctionType and not (label or value.__defaults__ or value.__kwdefaults__):
            label = self._labels.of_code.get(id(value.__code__))
        held = contents_of(value) if sort_of(kind) is Sort.CLOSED else None
        if label and held == self._labels.contents.get(id(value)):
            inside = [each for each in objects_in(value) if sort_of(type(each)) is Sort.OPEN]
            return ["label", label, *map(self.part, inside)]  # such as a method's object
        if self._is_for_comparing:
            return [kind.__name__, repr(held)]
        raise _CannotSave(kind.__name__)

    def _place_of(self, holder: Any, label: str | None) -> int:
        if id(holder) not in self._places:
            self._places[id(holder)] = len(self.objects)
            entry: dict[str, Any] = {"label": label} if label else {}
            self.objects.append(entry)
            entry.update(self._entry(holder))
        return self._places[id(holder)]

    def _entry(self, holder: Any) -> dict[str, Any]:
        if isinstance(holder, np.ndarray):
            return {"array": _described(holder)}
        attributes, items = attributes_and_items(contents.open_contents(holder))
        entry = {"class": self.part(type(holder)), "items": list(map(self.part, items))}
        if attributes:
            entry["attributes"] = {name: self.part(each) for name, each in attributes.items()}
        if isinstance(holder, deque):
            entry["maxlen"] = holder.maxlen
        return entry


def _described(array: Any) -> list[Any]:
    if array.dtype.names:
        raise _CannotSave("array with named fields")
    return [array.dtype.str, array.shape, array.tobytes().hex()]


def as_json(shared: SharedData, species: Species, is_for_comparing: bool = False) -> bytes:
    """Empty if no fish has changed anything."""
    if not shared.changes:
        return b""
    labels = Labels(species)
    variables = []
    writer = Writer(labels, is_for_comparing)
    with shared.changeable(species) as in_place:
        changed = [each for each in in_place.changes() if id(each.owner) in labels.of_owner]
        for variable in sorted(changed, key=lambda v: (labels.of_owner[id(v.owner)], v.name)):
            try:
                value = writer.part(variable.value())
            except (_CannotSave, RecursionError) as error:
                what = f"a {error}" if type(error) is _CannotSave else "things nested too deeply"
                cause = f"the fish have put {what} in `{variable.label}`"
                raise UserError(f"{cause}, and a snapshot holds only {CAN_SAVE}") from None
            variables.append([labels.of_owner[id(variable.owner)], variable.name, value])
    whole = {"variables": variables, "objects": writer.objects}
    return json.dumps(whole, separators=(",", ":")).encode() if variables else b""


class Reader:
    """An object that was there as loaded is refilled, so that its other names stay true."""

    def __init__(self, labels: Labels, objects: list[Any]) -> None:
        self._labels = labels
        self._entries = objects
        self._made: dict[int, Any] = {}

    def value(self, part: Any) -> Any:
        match part:
            case None | bool() | int() | float() | str():
                return part
            case ["object", int(place)]:
                return self._made[place] if place in self._made else self._object(place)
            case ["absent"]:
                return ABSENT
            case ["literal", text]:
                with parsing:
                    return ast.literal_eval(text)
            case ["range", *numbers]:
                return range(*numbers)
            case ["fraction", int(above), int(below)]:
                return Fraction(above, below)
            case ["numpy", *described]:
                return _array(*described)[()]
            case ["member", kind, value] if issubclass(self.value(kind), Enum):
                return self.value(kind)(self.value(value))
            case ["fixed", kind, *items]:
                base: Any = tuple if issubclass(self.value(kind), tuple) else frozenset
                return base.__new__(self.value(kind), map(self.value, items))
            case ["label", label, *inside]:
                for each in inside:
                    self.value(each)
                return self._labels.things[label]
        raise ValueError(part)

    def _object(self, place: int) -> Any:
        entry = self._entries[place]
        loaded = self._labels.things.get(entry.get("label"))
        if "array" in entry:
            array = _array(*entry["array"])
            if type(loaded) is np.ndarray and _described(loaded)[:2] == _described(array)[:2]:
                if loaded.flags.writeable:
                    loaded[...] = array
                array = loaded
            return self._made.setdefault(place, array)
        kind = self.value(entry["class"])
        if sort_of(kind) is not Sort.OPEN:
            raise ValueError(kind)
        holder = self._made[place] = loaded if type(loaded) is kind else _empty(kind, entry)
        attributes = {name: self.value(each) for name, each in entry.get("attributes", {}).items()}
        items = tuple(map(self.value, entry["items"]))
        contents.set_attributes(holder, attributes)
        contents.set_items(holder, items)
        return holder


def _array(dtype: str, shape: list[int], digits: str) -> Any:
    """NumPy refuses to make Python objects from bytes."""
    return np.frombuffer(bytearray.fromhex(digits), np.dtype(dtype)).reshape(shape)


def _empty(kind: Any, entry: dict[str, Any]) -> Any:
    """It runs none of the class's own code."""
    holder = next(each for each in kind.__mro__ if not is_users(each)).__new__(kind)
    if isinstance(holder, deque):
        deque.__init__(holder, (), entry["maxlen"])
    return holder


def take_json(shared: SharedData, species: Species, text: bytes) -> list[str]:
    """Gives an ocean the saved values. Returns the names that its species can no longer take."""
    try:
        whole = json.loads(text)
        variables = [(str(owner), str(name), part) for owner, name, part in whole["variables"]]
        objects = list(whole["objects"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError("the data that the fish share is damaged") from None
    labels = Labels(species)
    lost = []
    reader = Reader(labels, objects)
    with running_code_of(species, shared) as in_place:
        for label, name, part in variables:
            owner = labels.owners.get(label)
            if not (in_place and in_place.reach.can_have(owner, name)):
                lost.append(name)
                continue
            try:
                variable_of(owner, name, is_new=True).assign(reader.value(part))
            except Exception:  # its class may be gone, or be another kind of thing by now
                lost.append(name)
    return lost


def take_literals(shared: SharedData, species: type[Fish], texts: Mapping[str, str]) -> list[str]:
    """The same for snapshots of format 2, which have a Python literal for each variable."""
    with shared.changeable([species]) as in_place:
        variables = {each.label: each for each in reversed(in_place.reach.values)}
        for label in texts.keys() & variables.keys():
            try:
                with parsing:
                    value = ast.literal_eval(texts[label])
            except (ValueError, SyntaxError, TypeError, RecursionError):
                raise UserError("the data that the fish share is damaged") from None
            loaded = variables[label].value()
            if type(value) in (list, dict, set) and isinstance(loaded, type(value)):
                contents.set_items(loaded, contents.items_of(value))  # which may be a Counter
            else:
                variables[label].assign(value)
    return sorted(texts.keys() - variables.keys())
