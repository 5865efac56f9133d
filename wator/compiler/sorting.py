"""`sorted` and `list.sort`, written in Python as those in `library.py` are."""

from typing import Any

from wator.compiler.library import is_same


def _sorted(items: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    """An insertion sort, which suits the few items that a fish has."""
    if type(reverse) not in (bool, int) or reverse not in (0, 1):
        raise TypeError  # what the others mean depends on Python's version
    pairs = [(item if key is None else key(item), item) for item in list(items)]
    for end in range(len(pairs)):
        place, pair = end, pairs[end]
        if not is_same(pair[0], pair[0]):
            raise ValueError
        while place and (
            pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]
        ):
            pairs[place], place = pairs[place - 1], place - 1
        pairs[place] = pair
    return [item for _, item in pairs]


def _sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    before = items.copy()
    items.clear()  # as Python does, while the keys are worked out
    after = sorted(before, key=key, reverse=reverse)
    if items:
        raise ValueError
    items += after


IN_PYTHON: dict[Any, Any] = {sorted: _sorted, list.sort: _sort}
