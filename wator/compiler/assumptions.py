"""What machine code takes for granted about the classes, modules and objects around it.

The compiler reads all of those through here, so that a later change is always found.
"""

import operator
from collections.abc import Callable
from functools import partial
from itertools import compress
from types import BuiltinMethodType, MethodType, MethodWrapperType
from typing import Any

MISSING = object()
BOUND_METHODS = (MethodType, BuiltinMethodType, MethodWrapperType)


class Assumptions:
    def __init__(self, stand_in: Callable[[Any], Any]) -> None:
        self._stand_in = stand_in
        self._look_ups: dict[tuple[int, Any], Callable[[], Any]] = {}
        self._values: dict[tuple[int, Any], Any] = {}
        self._contents: dict[int, tuple[Any, list[Any]]] = {}  # a container, and what it held

    def note(self, owner: object, name: Any, look_up: Callable[[], Any] | None = None) -> Any:
        """An attribute, or what `look_up` gives. Looking must not run any of the user's code."""
        key = id(owner), name
        if key not in self._values:
            self._look_ups[key] = look_up or partial(getattr, owner, name, MISSING)
            self._values[key] = self._look_ups[key]()
        return self._values[key]

    def note_contents(self, container: Any) -> None:
        """A list's, a set's or a dict's. One inside it is noted when it is read in its turn."""
        if id(container) not in self._contents:
            self._contents[id(container)] = container, _contents_of(container)

    def hold(self) -> bool:
        """Is everything still as it was?"""
        old = self._values.values()
        new = list(map(operator.call, self._look_ups.values()))
        changed = compress(zip(old, new, strict=True), map(operator.is_not, old, new))
        if not all(self._are_one_function(a, b) for a, b in changed):
            return False
        return all(_still_holds(*noted) for noted in self._contents.values())

    def _are_one_function(self, a: Any, b: Any) -> bool:
        """Python makes a new bound method at each look."""
        a = self._stand_in(a)
        b = self._stand_in(b)
        return a is b or (type(a) in BOUND_METHODS and type(b) in BOUND_METHODS and a == b)


def _contents_of(container: Any) -> list[Any]:
    return [*container, *container.values()] if type(container) is dict else [*container]


def _still_holds(container: Any, before: list[Any]) -> bool:
    now = _contents_of(container)
    return len(now) == len(before) and all(map(operator.is_, now, before))
