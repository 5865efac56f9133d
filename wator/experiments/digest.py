"""A digest of Python values, with all the code and data that they lead to.

It is the same in every process, since it leaves out what a restart changes: the names of files and
notebook cells, line numbers, and the order of sets. A library counts by its name and version.
"""

import copyreg
import io
import sys
import threading
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, EnumType
from functools import cached_property
from hashlib import sha256
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from wator.compiler.values import IMMUTABLE_TYPE
from wator.model.fish import Fish
from wator.model.fish.setting import Setting
from wator.model.species.user_code import (
    Scope,
    globals_named_in,
    is_users,
    modules_imported_by,
    note_package_of,
)

SIMPLE = (type(None), bool, int, float, complex, str, range, type(...), type(NotImplemented))
STATELESS = (type(threading.Lock()), type(threading.RLock()))
FINDS_NAMES_ITSELF = {"globals", "eval", "exec"}
PICKLE_PROTOCOL = 4

# What Python and Wator note in a class or a module, some only once it has been used.
# A name counts if it starts with one of these.
BOOKKEEPING = (
    *("__wator_", "_scope", "_defined_at"),
    *("__annotat", "__dataclass_", "_abc_", "__firstlineno__", "__slotnames__"),
    *("__module__", "__dict__", "__weakref__", "__doc__", "__builtins__", "__warningregistry__"),
    *("__name__", "__file__", "__path__", "__package__", "__loader__", "__spec__", "__cached__"),
)


class Digest:
    """Of one value. Two that have the same `text` do the same, unless something is `unreadable`."""

    def __init__(self, value: object) -> None:
        self.words: set[str] = set()  # the names that its code uses, and the text in it
        self.unreadable: list[str] = []  # the types of what could not be looked into
        self._hash = sha256()
        self._seen: ChainMap[int, tuple[int, object]] = ChainMap()
        self._count = 0
        try:
            self._add(value)
        except RecursionError:
            self.unreadable.append("very deeply nested value")
        self.text = self._hash.hexdigest()

    def _write(self, data: bytes) -> None:
        self._hash.update(b"%d:" % len(data))
        self._hash.update(data)

    def _add(self, value: Any) -> None:
        kind = type(value)
        self._write(kind.__name__.encode())
        if kind is str:
            self.words.add(value)
        if kind in SIMPLE:
            self._write((hex(value) if kind is int else ascii(value)).encode())
        elif kind is bytes:
            self._write(value)
        elif kind is tuple:
            self._add_each(value)
        elif kind in (set, frozenset):
            self._add_each(sorted(map(self._digest_apart, value)))
        elif id(value) in self._seen:
            self._write(b"again %d" % self._seen[id(value)][0])
        else:
            self._count += 1
            self._seen[id(value)] = self._count, value  # kept, so that nothing else gets its id
            self._add_each(self._parts_of(value))

    def _add_each(self, parts: Any) -> None:
        for part in parts:
            self._add(part)
        self._write(b"end")

    def _digest_apart(self, value: object) -> bytes:
        """For a member of a set: it must not matter which of the others came first."""
        before = self._hash, self._seen, self._count
        self._hash = sha256()
        self._seen = self._seen.new_child()
        self._add(value)
        digest = self._hash.digest()
        self._hash, self._seen, self._count = before
        return digest

    def _parts_of(self, value: Any) -> Any:
        """The simpler values that it is made of."""
        if type(value) is list:
            return value
        if type(value) is dict:
            return value.items()
        match value:
            case CodeType():
                return _parts_of_code(value)
            case FunctionType():
                return self._parts_of_function(value)
            case type():
                return self._parts_of_class(value)
            case ModuleType() if not is_users(value):
                return _library_name(value.__name__)
            case ModuleType():
                return _members_of(vars(value))
            case Enum():
                return type(value), value.name, value.value
            case Setting():
                return value.default, value.low, value.high, value.may_be_never, value.is_life
            case property():
                return value.fget, value.fset, value.fdel
            case staticmethod() | classmethod():
                return [value.__func__]
            case cached_property():
                return [value.func]
            case MethodType() | BuiltinMethodType() if _is_library_function(value):
                return _library_name(type(value.__self__).__module__, value.__name__)
            case MethodType():
                return value.__func__, value.__self__
            case io.IOBase() if value.closed or not value.readable():  # such as a log
                return ()
        return () if isinstance(value, STATELESS) else self._pickled_parts_of(value)

    def _parts_of_function(self, function: FunctionType) -> Iterator[Any]:
        if not is_users(function):
            yield _library_name(function.__globals__.get("__name__"), function.__code__.co_qualname)
        else:
            yield function.__code__, function.__defaults__, function.__kwdefaults__
            yield _members_of(vars(function))
            yield from _globals_used(function)
            yield from modules_imported_by(function)
        for cell in function.__closure__ or ():  # a library's decorator may hold a user's function
            with suppress(ValueError):  # it is empty
                yield cell.cell_contents

    def _parts_of_class(self, cls: type) -> Iterator[Any]:
        is_species = issubclass(cls, Fish)  # even a built-in one may have been assigned to
        if is_species:
            note_package_of(cls)
        elif _is_from_library(cls):
            yield _library_name(cls.__module__, cls.__qualname__)
            return
        yield cls.__name__, type(cls), cls.__bases__
        members = dict(vars(cls))
        if isinstance(cls, EnumType):  # a Flag notes each combination that it has met
            members = {name: each for name, each in members.items() if not _is_sunder(name)}
            yield tuple(cls.__members__.values())
        yield _members_of(members)

    def _pickled_parts_of(self, value: Any) -> Any:
        """What pickle would save of it."""
        reducer: Any = copyreg.dispatch_table.get(type(value))
        try:
            recipe = reducer(value) if reducer else value.__reduce_ex__(PICKLE_PROTOCOL)
        except Exception:  # an object may refuse in any way
            self.unreadable.append(type(value).__name__)
            return ()
        if isinstance(recipe, str):  # it goes by its name, as a function under @cache does
            return recipe, getattr(value, "__wrapped__", None)
        return [tuple(part) if isinstance(part, Iterator) else part for part in recipe]


def _is_library_function(method: Any) -> bool:
    """Such as random.choice, a method of a generator that each process seeds anew."""
    owner = type(method.__self__)
    module = sys.modules.get(owner.__module__)
    return _is_from_library(owner) and getattr(module, method.__name__, None) is method


def _is_from_library(cls: type) -> bool:
    """A class that a library has made for a user may claim to be that library's."""
    if cls.__flags__ & IMMUTABLE_TYPE:
        return True
    scope = getattr(sys.modules.get(cls.__module__), "__dict__", {})
    return cls.__qualname__.partition(".")[0] in scope and not is_users(cls)


def _library_name(module: object, name: str = "") -> tuple[str, ...]:
    package = sys.modules.get(str(module).partition(".")[0])
    version = vars(package).get("__version__") if package else None
    return str(module), name, str(version)


def _is_sunder(name: str) -> bool:
    return name.startswith("_") and name.endswith("_") and not name.startswith("__")


def _members_of(scope: Scope) -> tuple[tuple[bytes, Any], ...]:
    """The names are bytes, so that they are no `words`: to have a member is not to use it."""
    names = sorted(name for name in scope if not name.startswith(BOOKKEEPING))
    return tuple((name.encode(), scope[name]) for name in names)


def _parts_of_code(code: CodeType) -> tuple[Any, ...]:
    parameters = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    variables = " ".join(code.co_varnames + code.co_freevars + code.co_cellvars).encode()
    return (
        code.co_code,
        code.co_exceptiontable,
        code.co_consts,
        code.co_names,
        variables,
        parameters,
    )


def _globals_used(function: FunctionType) -> Iterator[Any]:
    scope = function.__globals__
    for name in globals_named_in(function.__code__):
        if name.startswith(BOOKKEEPING):
            continue
        if name in scope:
            yield name, scope[name]
        elif name in FINDS_NAMES_ITSELF:
            yield _members_of(scope)
