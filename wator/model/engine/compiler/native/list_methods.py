"""The rest of a list's behavior, in Python, on top of what `lists.py` gives."""

import operator
from functools import wraps
from typing import Any

from numba.extending import overload, overload_method

from wator.model.engine.compiler.native.basics import inlined
from wator.model.engine.compiler.native.lists import StackList, drop_last, empty_like


def _for_lists(register: Any) -> Any:
    """Registers a plain function as an operation whose first argument is a list."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def choose(items: Any, *_: Any, **__: Any) -> Any:
            return function if isinstance(items, StackList) else None

        register(choose)
        return inlined(function)

    return decorate


@_for_lists(overload_method(StackList, "count"))
def _count(items: Any, wanted: Any) -> int:
    count = 0
    for item in items:
        count += item == wanted
    return count


@_for_lists(overload(operator.contains))
def _contains(items: Any, wanted: Any) -> Any:
    return items.count(wanted) > 0


@_for_lists(overload_method(StackList, "index"))
def _index(items: Any, wanted: Any) -> int:
    index = 0
    while items[index] != wanted:
        index += 1
    return index


@_for_lists(overload_method(StackList, "pop"))
def _pop(items: Any, index: int = -1) -> Any:
    item = items[index]
    for place in range(index % len(items), len(items) - 1):
        items[place] = items[place + 1]
    drop_last(items)
    return item


@_for_lists(overload_method(StackList, "remove"))
def _remove(items: Any, item: Any) -> None:
    items.pop(items.index(item))


@_for_lists(overload_method(StackList, "insert"))
def _insert(items: Any, index: int, item: Any) -> None:
    after = sliced(items, index, len(items))
    for _ in after:
        drop_last(items)
    items.append(item)
    items += after


@inlined
def sliced(items: Any, start: int, stop: int) -> Any:
    part, size = empty_like(items), len(items)
    for index in range(size):
        if (index if start >= 0 else index - size) >= start and (
            index if stop >= 0 else index - size
        ) < stop:
            part.append(items[index])
    return part


@_for_lists(overload_method(StackList, "copy"))
def _copy(items: Any) -> Any:
    return sliced(items, 0, len(items))


@_for_lists(overload(operator.iadd))
def _extend(items: Any, more: Any) -> Any:
    same = items  # an argument cannot take on an item type, but another name for it can
    for index in range(len(more)):
        same.append(more[index])
    return same


@_for_lists(overload(operator.add))
def _joined(items: Any, more: Any) -> Any:
    both = items.copy()
    both += more
    return both
