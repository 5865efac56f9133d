"""Saves a value with all that is inside it, so that the very same objects can be refilled later.

Refilling keeps every other name for those objects true.
"""

import gc
import pickle
from abc import ABC
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property, partial
from itertools import chain, islice
from numbers import Number
from operator import is_
from types import (
    BuiltinMethodType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
    SimpleNamespace,
)
from typing import Any, Generic, TypeVar

import numpy as np

from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.registry import is_built_in
from wator.model.species.user_code import is_users

SIMPLE = frozenset({bool, int, float, complex, str, bytes, range, NoneType, Direction})
CONTAINERS = (OrderedDict, dict, list, set, deque)
OPEN_CLASSES = {*CONTAINERS, defaultdict, Counter, SimpleNamespace, object, ABC, Generic}
WRAPPERS = (property, classmethod, staticmethod, MethodType, BuiltinMethodType, MappingProxyType)
ARRAYS = (np.ndarray, bytearray, array)


class Marker(Enum):
    ABSENT = auto()  # in place of the value of a name that has none
    END_OF_ATTRIBUTES = auto()


PLAIN = SIMPLE | {Marker}
COMMONEST = (list, dict, tuple)


class Sort(Enum):
    """How an object is saved."""

    CODE = auto()  # a class, a function or a module. Its variables are saved on their own.
    FIXED = auto()  # it never changes, though what it holds may, as with a tuple
    OPEN = auto()  # by its items and its attributes
    CLOSED = auto()  # a library's object, by pickling it


Answer = TypeVar("Answer")
Contents = tuple[Any, ...] | bytes | None  # None for what cannot be pickled, such as a lock


def _for_each_class(function: Callable[[type], Answer]) -> Callable[[type], Answer]:
    """`cache`, in a form that mypy lets take a class."""
    return cache(function)


@_for_each_class
def sort_of(kind: type) -> Sort:
    if issubclass(kind, type | FunctionType | ModuleType):
        return Sort.CODE
    fixed = (tuple, frozenset, str, Number, np.generic, Enum, partial, cached_property, *WRAPPERS)
    if issubclass(kind, (*fixed, Fish)) or is_built_in(kind):
        return Sort.FIXED
    if all(base in OPEN_CLASSES or is_users(base) for base in kind.__mro__):
        return Sort.OPEN
    return Sort.CLOSED


@_for_each_class
def container_class(kind: type) -> Any:
    """Its methods are used in place of a subclass's, which may do something else."""
    return next((each for each in CONTAINERS if issubclass(kind, each)), None)


@_for_each_class
def _slots_of(kind: type) -> dict[str, Any]:
    members = (member for owner in kind.__mro__ for member in vars(owner).items())
    return {
        name: slot
        for name, slot in members
        if type(slot) is MemberDescriptorType and name != "__dict__"
    }


def items_of(holder: Any) -> tuple[Any, ...]:
    """A dict's keys and values take turns. A set's order must not depend on its history."""
    base = container_class(type(holder))
    if base is None:
        return ()
    if issubclass(base, dict):
        return tuple(chain.from_iterable(base.items(holder)))
    items = base.__iter__(holder)
    return tuple(sorted(items, key=hash) if base is set else items)


def open_contents(holder: Any) -> tuple[Any, ...]:
    """Its attributes' names and values by turns, a marker, and its items."""
    attributes = dict(getattr(holder, "__dict__", {}))
    for name, slot in _slots_of(type(holder)).items():
        with suppress(AttributeError):  # it has no value yet
            attributes[name] = slot.__get__(holder)
    return (*chain.from_iterable(attributes.items()), Marker.END_OF_ATTRIBUTES, *items_of(holder))


def attributes_and_items(contents: tuple[Any, ...]) -> tuple[dict[str, Any], tuple[Any, ...]]:
    end = next(place for place, part in enumerate(contents) if part is Marker.END_OF_ATTRIBUTES)
    return _as_dict(contents[:end]), contents[end + 1 :]


def _as_dict(by_turns: tuple[Any, ...]) -> dict[Any, Any]:
    return dict(zip(by_turns[::2], by_turns[1::2], strict=True))


def set_attributes(holder: Any, attributes: dict[str, Any]) -> None:
    slots = _slots_of(type(holder))
    if hasattr(holder, "__dict__"):
        vars(holder).clear()
        vars(holder).update({name: each for name, each in attributes.items() if name not in slots})
    for name, slot in slots.items():
        with suppress(AttributeError):  # it had no value either
            if name in attributes:
                slot.__set__(holder, attributes[name])
            else:
                slot.__delete__(holder)


def set_items(holder: Any, items: tuple[Any, ...]) -> None:
    base = container_class(type(holder))
    if base is None:
        return
    base.clear(holder)
    if issubclass(base, dict):
        base.update(holder, _as_dict(items))
    elif base is set:
        base.add(holder, 0)
        base.pop(holder)  # which makes it forget where its last pop ended
        base.update(holder, items)
    else:
        base.extend(holder, items)


def contents_of(holder: Any) -> Contents:
    if sort_of(type(holder)) is Sort.OPEN:
        return open_contents(holder)
    try:
        return pickle.dumps(holder)
    except Exception:
        return None


def _holds(holder: Any, contents: Contents) -> bool:
    now = contents_of(holder)
    if not (isinstance(now, tuple) and isinstance(contents, tuple)):
        return now == contents
    if isinstance(holder, set):
        return set(map(id, now)) == set(map(id, contents))
    return len(now) == len(contents) and all(map(is_, now, contents))


def refill(holder: Any, contents: Contents) -> None:
    if isinstance(contents, tuple):
        attributes, items = attributes_and_items(contents)
        set_attributes(holder, attributes)
        set_items(holder, items)
    elif contents is not None:
        _take_state(holder, pickle.loads(contents))


def _take_state(holder: Any, twin: Any) -> None:
    if isinstance(holder, ARRAYS):
        holder[... if isinstance(holder, np.ndarray) else slice(None)] = twin  # type: ignore[index]
    elif hasattr(holder, "__setstate__"):
        holder.__setstate__(twin.__getstate__())
    else:
        vars(holder).clear()
        vars(holder).update(vars(twin))


def _parts_of(value: Any) -> tuple[Any, ...]:
    """What can be reached through an object, with its class if that is the user's."""
    kind = type(value)
    sort = sort_of(type(value))
    if sort is Sort.OPEN:
        parts = open_contents(value)
    elif isinstance(value, tuple | frozenset):
        parts = tuple(value)
    elif isinstance(value, WRAPPERS):
        parts = tuple(gc.get_referents(value))
    elif isinstance(value, partial):
        parts = value.func, *value.args, *value.keywords.values()
    elif isinstance(value, cached_property):
        parts = (value.func,)
    elif callable(value) and not isinstance(value, type):
        parts = (getattr(value, "__wrapped__", None),)  # a decorator's, such as @_for_each_class
    else:
        parts = ()
    return (*parts, kind) if _is_users_class(kind) else parts


_is_users_class = _for_each_class(is_users)


def objects_in(value: Any) -> list[Any]:
    """The value and all that is inside it, each once, but for numbers and text.

    It goes a level at a time, so that a long log takes few steps of Python.
    """
    found: dict[int, Any] = {}
    level: Iterable[Any] = [value]
    while True:
        kept = [each for each in level if type(each) not in PLAIN]
        new = {id(each): each for each in kept if id(each) not in found}
        if not new:
            return list(found.values())
        found |= new
        dicts = [each for each in new.values() if type(each) is dict]
        sequences = [each for each in new.values() if type(each) in (list, tuple)]
        others = [_parts_of(each) for each in new.values() if type(each) not in COMMONEST]
        level = chain(*sequences, *dicts, *map(dict.values, dicts), *others)


class Saved:
    """A value as it is now. All its ordinary lists and dicts are kept as one, which is quicker."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.objects = objects_in(value)
        self._lists = [each for each in self.objects if type(each) is list]
        self._dicts = [each for each in self.objects if type(each) is dict]
        self._lengths = list(map(len, chain(self._lists, self._dicts)))
        self._items = list(self._items_now())
        self.others = [each for each in self.objects if type(each) not in COMMONEST]
        self.code = [each for each in self.others if sort_of(type(each)) is Sort.CODE]
        holders = [each for each in self.others if sort_of(type(each)) in (Sort.OPEN, Sort.CLOSED)]
        self.contents = {id(each): (each, contents_of(each)) for each in holders}

    def _items_now(self) -> Iterator[Any]:
        return chain(*self._lists, *self._dicts, *map(dict.values, self._dicts))

    @cached_property
    def ids(self) -> set[int]:
        """Of all that can change."""
        return {*map(id, self._lists), *map(id, self._dicts), *self.contents}

    @cached_property
    def nbytes(self) -> int:
        """Roughly."""
        held = [self.objects, self._items, *(contents for _, contents in self.contents.values())]
        return sum(each.__sizeof__() for each in held)

    @cached_property
    def key(self) -> object:
        """Equal for two that would put back the same."""

        def described(parts: Iterable[Any]) -> tuple[object, ...]:
            return tuple((type(each), each) if type(each) in PLAIN else id(each) for each in parts)

        others = [
            described(contents) if isinstance(contents, tuple) else contents
            for _, contents in self.contents.values()
        ]
        return described([self.value, *self._lengths, *self._items]), *others

    def is_still(self, value: Any) -> bool:
        """Is this what saving the value again would give?"""
        if value is not self.value:
            return False
        if not self.objects:
            return True
        return self._has_its_items() and all(_holds(*each) for each in self.contents.values())

    def _has_its_items(self) -> bool:
        lengths = list(map(len, chain(self._lists, self._dicts)))
        return lengths == self._lengths and all(map(is_, self._items_now(), self._items))

    def refill(self) -> None:
        if not self._has_its_items():
            items = iter(self._items)
            for each, length in zip(self._lists, self._lengths, strict=False):
                each[:] = islice(items, length)
            lengths = self._lengths[len(self._lists) :]
            all_keys = [list(islice(items, length)) for length in lengths]
            for table, keys in zip(self._dicts, all_keys, strict=True):
                table.clear()
                table.update(zip(keys, items, strict=False))
        for holder, contents in self.contents.values():
            if not _holds(holder, contents):
                refill(holder, contents)

    def renew_sets(self) -> None:
        """A set's order depends on its history, which a rewind or a snapshot does not keep."""
        for holder, contents in self.contents.values():
            if isinstance(holder, set):
                refill(holder, contents)
