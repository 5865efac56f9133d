"""Dicts whose keys are constants, and sets. They can be read, and not changed."""

import ast
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from wator.compiler import operations
from wator.compiler.flow import Flow
from wator.compiler.library import contains, is_same
from wator.compiler.values import Compound, Known, Value, are_constants, is_users_code

View: Any = type({}.items())  # it stands for keys and values too, and the tag says which
LISTED = "the tag of a set whose one part is a list of its members, some perhaps twice"


def display(flow: Flow, visit: Callable[[Any], Value], node: ast.Dict) -> Value:
    pairs = [(visit(key), visit(item)) for key, item in zip(node.keys, node.values, strict=True)]
    keys = [key for key, _ in pairs]
    flow.require(are_constants(*keys) and len({key.value for key in keys}) == len(keys))
    return Compound(dict, tuple(Compound(tuple, pair) for pair in pairs))


def _view(kind: type, part: int | None, flow: Flow, table: Value, /) -> Value:
    """The parts of a dict, a set or a view, or one half of each."""
    flow.require(table.type in (dict, set, frozenset, View))
    if part is None:
        return Compound(kind, table.parts)
    return Compound(kind, tuple(pair.parts[part] for pair in table.parts))


def _real_view(real: type, part: int | None, flow: Flow, table: Value, /) -> Value:
    return _view(View, part, flow, table)._replace(tag=real)


def _length(flow: Flow, table: Value, /) -> Value:
    return Known(len(_view(tuple, None, flow, table).parts))


def _new_set(kind: type, flow: Flow, items: Value = operations.EMPTY, /) -> Value:
    return Compound(kind, (flow.call(_hashable_items, items),), LISTED)


def _hashable_items(items: Any) -> list[Any]:
    members = list(items)
    for member in members:
        _check_hashable(member)
    return members


def _members(flow: Flow, table: Value, /) -> Value:
    if isinstance(table, Compound) and table.tag is LISTED:
        return table.parts[0]
    return _view(tuple, None, flow, table)


def _in_any_order(members: Any) -> Any:
    """Its form gives a set's members, which a loop may not see: their order is not Python's."""


def _check_hash_method(key: Any) -> None:
    """Its form hands over unless the key has a hash, and one that is Python's or Wator's own."""


def _require_usual_hash(flow: Flow, key: Value, /) -> None:
    method = operations.class_member(flow, key.type, "__hash__")
    is_ours = type(method) is FunctionType and flow.options.is_trusted(method)
    flow.require(callable(method) and (is_ours or not is_users_code(method)))


def _check_hashable(key: Any) -> None:
    _check_hash_method(key)
    if isinstance(key, tuple):
        for part in key:
            _check_hashable(part)


def _has(table: Any, wanted: Any, /) -> bool:
    _check_hashable(wanted)
    return contains(table.keys() if type(table) is dict else _in_any_order(table), wanted)


def _get(table: Any, wanted: Any, default: Any = None, /) -> Any:
    _check_hashable(wanted)
    for key, value in table.items():
        if is_same(key, wanted):
            return value
    if default is KeyError:
        raise KeyError
    return default


IN_PYTHON: dict[Any, Any] = {
    dict.get: _get,
    dict.__getitem__: lambda table, key: table.get(key, KeyError),
    **{kind.__contains__: _has for kind in (dict, set, frozenset, View)},
}
FORMS: dict[Any, Callable[..., Value]] = {
    dict.items: partial(_real_view, View, None),
    dict.keys: partial(_real_view, type({}.keys()), 0),
    dict.values: partial(_real_view, type({}.values()), 1),
    dict.__iter__: partial(_view, tuple, 0),
    View.__iter__: partial(_view, tuple, None),
    set: partial(_new_set, set),
    frozenset: partial(_new_set, frozenset),
    _in_any_order: _members,
    _check_hash_method: _require_usual_hash,
    dict.__len__: _length,
    View.__len__: _length,
}
