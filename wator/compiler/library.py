"""Python's built-in functions, written in Python for the compiler to take in with the user's code.

An error here needs no message: it hands over to plain Python, which raises the real one.
"""

import math
import sys
from collections.abc import Iterator
from operator import gt, index, lt
from typing import Any

# From Python 3.12, `sum` keeps track of what rounding has lost. From 3.14 it does for ints too.
COMPENSATED = tuple(kind for kind in (float, int, bool) if sum([1e16, kind(1), kind(1)]) > 1e16)
NO_DEFAULT = object()


def walk(items: Any) -> Iterator[Any]:
    place = 0
    while place < len(items):
        place += 1
        yield items[place - 1]


def walk_range(start: int, stop: int, step: int) -> Iterator[int]:
    while start < stop if step > 0 else start > stop:
        start += step
        yield start - step


def length_of_range(start: int, stop: int, step: int) -> int:
    size = max(-((start - stop) // step), 0)
    if size > sys.maxsize:
        raise OverflowError
    return size


def next_item(items: Any, *default: Any) -> Any:
    for item in items:
        return item
    return default[0]


def middle(items: Any, before: int, after: int) -> list[Any]:
    return [items[place] for place in range(before, len(items) - after)]


def product(*pools: list[Any]) -> Iterator[tuple[Any, ...]]:
    if not pools:
        yield ()
        return
    for item in pools[0]:
        for rest in product(*pools[1:]):
            yield item, *rest


def _counted(items: Any, number: int) -> Iterator[tuple[int, Any]]:
    for item in items:
        number += 1
        yield number - 1, item


def _zipped(first: Any, second: Any, strict: bool) -> Iterator[tuple[Any, Any]]:
    count = 0
    for item in first:
        count += 1
        if count > len(second):
            break
        yield item, second[count - 1]
    if strict and count != len(second):
        raise ValueError


def _indexed(items: Any) -> Any:
    if not isinstance(items, (list, tuple, range, str)):
        raise TypeError
    return list(items) if isinstance(items, range) else items


def _zip(first: Any, second: Any, /, *others: Any, strict: bool = False) -> Any:
    pairs = _zipped(iter(first), _indexed(second), bool(strict))
    if not others:
        return pairs
    return ((*nested[0], *nested[1:]) for nested in _zip(pairs, *others, strict=strict))


def _reversed(items: Any, /) -> Any:
    items = _indexed(items)
    return (items[place] for place in range(len(items) - 1, -1, -1))


def is_one_of(value: Any, kinds: tuple[Any, ...]) -> bool:
    return bool(kinds) and (isinstance(value, kinds[0]) or is_one_of(value, kinds[1:]))


def _any(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _sum(items: Any, /, start: Any = 0) -> Any:
    total = start
    lost = 0.0
    if type(start) not in (int, float):
        raise TypeError
    for item in items:
        if type(item) not in (int, float, bool):
            raise TypeError
        before = total
        total = total + item
        if type(before) is float and type(item) in COMPENSATED:
            large, small = (before, item) if abs(before) >= abs(item) else (item, before)
            lost += (large - total) + small
    return total + lost if lost and math.isfinite(lost) else total


def _best(beats: Any, items: Any, key: Any, default: Any) -> Any:
    is_first = True
    best = default
    top = None
    if len(items) > 1 and default is not NO_DEFAULT:
        raise TypeError
    for item in items if len(items) > 1 else items[0]:
        score = item if key is None else key(item)
        if is_first or beats(score, top):
            is_first = False
            best = item
            top = score
    if is_first and default is NO_DEFAULT:
        raise ValueError
    return best


def is_same(a: Any, b: Any) -> Any:
    """As lists compare their items. They take a NaN to equal itself, which no register can tell."""
    if type(a) is float and a != a:
        raise ValueError
    return a == b


def compare_items(sign: Any, a: Any, b: Any) -> Any:
    for x, y in _zipped(a, b, False):
        if not is_same(x, y):
            return sign(x, y)
    return sign(len(a), len(b))


def contains(items: Any, wanted: Any) -> bool:
    return any(is_same(item, wanted) for item in items)


def _places_of(wanted: Any, items: Any) -> list[int]:
    return [place for place, item in enumerate(items) if is_same(item, wanted)]


def _within(place: int, size: int, least: int) -> int:
    return max(least, min(index(place) + (size if place < 0 else 0), size + least))


def sliced(items: Any, start: Any, stop: Any, step: Any) -> list[Any]:
    size = len(items)
    step = 1 if step is None else step
    least, first, last = (0, 0, size) if step > 0 else (-1, size - 1, -1)
    start = first if start is None else _within(start, size, least)
    stop = last if stop is None else _within(stop, size, least)
    return [items[place] for place in range(start, stop, step)]


def extend(items: list[Any], more: Any, /) -> None:
    for item in list(more) if isinstance(more, list) else more:
        items.append(item)


def pop(items: list[Any], place: int = -1, /) -> Any:
    item = items[place]
    for each in range(place % len(items), len(items) - 1):
        items[each] = items[each + 1]
    del items[-1]
    return item


def remove(items: list[Any], item: Any, /) -> None:
    items.pop(items.index(item))


def _refill(items: list[Any], others: Any) -> None:
    while items:
        del items[-1]
    items += others


def _sorted(items: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    """An insertion sort, which suits the few items that a fish has."""
    if type(reverse) not in (bool, int) or reverse not in (0, 1):
        raise TypeError  # what the others mean depends on Python's version
    pairs = [(item if key is None else key(item), item) for item in list(items)]
    for end in range(len(pairs)):
        place = end
        pair = pairs[end]
        if not is_same(pair[0], pair[0]):
            raise ValueError
        while place and (
            pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]
        ):
            pairs[place] = pairs[place - 1]
            place = place - 1
        pairs[place] = pair
    return [item for _, item in pairs]


def _sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    before = items.copy()
    items.clear()  # as Python does, while the keys are worked out
    after = sorted(before, key=key, reverse=reverse)
    if items:
        raise ValueError
    items += after


def power(base: Any, exponent: Any) -> Any:
    if type(base) is float or type(exponent) is float or exponent < 0:
        return math.pow(base, exponent)
    result = 1
    for _ in range(exponent):
        result *= base
    return result


def _float_divmod(a: float, b: float) -> tuple[float, float]:
    rest = math.fmod(a, b)
    times = (a - rest) / b
    if rest and (b < 0) != (rest < 0):
        rest = rest + b
        times = times - 1
    whole = float(math.floor(times))
    whole += times - whole > 0.5
    quotient = whole if times else math.copysign(0, a / b)  # a zero keeps its sign
    return quotient, rest or math.copysign(0, b)


def enum_member(kind: Any, value: Any) -> Any:
    if type(value) is kind:
        return value
    return [member for member in kind if member._value_ == value][-1]


FLOAT_OPERATORS = {
    "floordiv": lambda a, b: _float_divmod(float(a), float(b))[0],
    "mod": lambda a, b: _float_divmod(float(a), float(b))[1],
}
IN_PYTHON: dict[Any, Any] = {
    all: lambda items, /: not any(not item for item in items),
    any: _any,
    divmod: lambda a, b, /: (a // b, a % b),
    enumerate: lambda iterable, start=0: _counted(iter(iterable), index(start)),
    filter: lambda test, items, /: (x for x in items if (x if test is None else test(x))),
    list: lambda items=(), /: [*items],
    map: lambda function, items, /: (function(item) for item in items),
    max: lambda *items, key=None, default=NO_DEFAULT: _best(gt, items, key, default),
    min: lambda *items, key=None, default=NO_DEFAULT: _best(lt, items, key, default),
    pow: lambda base, exp: base**exp,
    reversed: _reversed,
    sorted: _sorted,
    sum: _sum,
    zip: _zip,
    **dict.fromkeys([int.__neg__, float.__neg__], lambda number: number * -1),
    **dict.fromkeys([int.__pos__, float.__pos__], lambda number: number * 1),
    int.__abs__: lambda number: -number if number < 0 else +number,
    int.__invert__: lambda number: number ^ -1,
    list.__add__: lambda first, second: [*first, *second],
    list.__mul__: lambda items, times: [item for _ in range(times) for item in items],
    **dict.fromkeys([kind.__contains__ for kind in (list, tuple, range)], contains),
    **dict.fromkeys([list.count, tuple.count], lambda items, x, /: len(_places_of(x, items))),
    **dict.fromkeys([list.index, tuple.index], lambda items, x, /: _places_of(x, items)[0]),
    list.clear: lambda items, /: _refill(items, ()),
    list.copy: lambda items, /: list(items),
    list.extend: extend,
    list.insert: lambda items, at, x, /: _refill(items, [*items[: index(at)], x, *items[at:]]),
    list.pop: pop,
    list.reverse: lambda items, /: _refill(items, items[::-1]),
    list.sort: _sort,
}
