"""Every global and class variable that a species' code can reach, by whatever way.

Nothing here looks for what the code changes. It may change any of them.
"""

import dis
from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import Enum, EnumType
from functools import cache
from pathlib import PurePath
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from wator.compiler.sources import value_named
from wator.model.fish import Fish
from wator.model.species.contents import Marker, Saved
from wator.model.species.random_module import is_random_function
from wator.model.species.user_code import (
    globals_named_in,
    instructions_in,
    is_users,
    modules_imported_by,
)

ABSENT = Marker.ABSENT
# With one of these, code can reach a global without naming it.
REFLECTION = {"globals", "eval", "exec", "modules", "__globals__", "f_globals", "getmodule"}
NOT_DATA = ("_scope", "_defined_at", "_abc_impl")  # of a class


class Variable:
    """A name in a module, a class or a function, or a variable of an outer function."""

    def __init__(self, owner: Any, name: str, is_new: bool) -> None:
        """`is_new` if a fish has just made it."""
        self.owner = owner
        self.name = name
        self.left = Saved(self.value())  # as Wator last saw it
        self.loaded = Saved(ABSENT) if is_new else self.left  # what a new ocean starts from

    @property
    def label(self) -> str:
        """As the user's code writes it."""
        is_attribute = isinstance(self.owner, type | FunctionType)
        return f"{self.owner.__name__}.{self.name}" if is_attribute else self.name

    def value(self) -> Any:
        if isinstance(self.owner, CellType):
            try:
                return self.owner.cell_contents
            except ValueError:
                return ABSENT
        if self.name in ("__defaults__", "__kwdefaults__"):
            return getattr(self.owner, self.name)
        return _names_in(self.owner).get(self.name, ABSENT)

    def saved(self) -> Saved:
        """As it is now. That is `left` or `loaded` itself, if it is still so."""
        value = self.value()
        if self.left.is_still(value):
            return self.left
        if self.loaded is not self.left and self.loaded.is_still(value):
            return self.loaded
        return Saved(value)

    def put(self, saved: Saved) -> None:
        saved.refill()
        self.left = saved
        if self.value() is not saved.value:
            self.assign(saved.value)

    def assign(self, value: Any) -> None:
        owner = self.owner
        attribute = "cell_contents" if isinstance(owner, CellType) else self.name
        if isinstance(owner, dict) and value is ABSENT:
            owner.pop(self.name, None)
        elif isinstance(owner, dict):
            owner[self.name] = value
        elif value is not ABSENT:
            setattr(owner, attribute, value)
        elif self.value() is not ABSENT:
            delattr(owner, attribute)


known_variables: dict[int, dict[str, Variable]] = defaultdict(dict)  # by their owners' ids


def variable_of(owner: Any, name: str, is_new: bool = False) -> Variable:
    known = known_variables[id(owner)]
    if name not in known:
        known[name] = Variable(owner, name, is_new)
    return known[name]


def _names_in(owner: Any) -> Any:
    return owner if isinstance(owner, dict) else vars(owner)


class Reach:
    """The variables that some species can reach, each as it is now."""

    def __init__(self, species: Iterable[type], known_whole: Collection[int] = ()) -> None:
        """`known_whole` has the ids of owners in which any name not met before is a fish's work."""
        self.values: dict[Variable, Saved] = {}
        self.code: dict[int, Any] = {}  # the classes, functions and modules, by their ids
        self.owners: dict[int, tuple[Any, str]] = {}  # of the variables, each with a name
        self.whole: dict[int, tuple[Any, int]] = {}  # those taken whole, and their sizes
        self._known_whole = known_whole
        self._waiting: list[Any] = list(species)
        self._own_scopes = [vars(each)["_scope"] for each in self._waiting]
        for code in self._waiting:  # the list grows
            if id(code) not in self.code:
                self.code[id(code)] = code
                self._enter(code)

    def scopes(self) -> list[dict[str, Any]]:
        """The globals of each of the user's files."""
        return [owner for owner, _ in self.owners.values() if isinstance(owner, dict)]

    def can_have(self, owner: Any, name: str) -> bool:
        """Is that one of these variables, or one that a fish could make?"""
        is_known = known_variables.get(id(owner), {}).get(name) in self.values
        return is_known or (id(owner) in self.whole and _is_variable(owner, name, None))

    def is_current(self) -> bool:
        if any(len(_names_in(owner)) != size for owner, size in self.whole.values()):
            return False
        return all(saved.is_still(variable.value()) for variable, saved in self.values.items())

    def _enter(self, code: Any) -> None:
        if isinstance(code, type) and (is_users(code) or issubclass(code, Fish)):
            self._add_whole(code, code.__name__)
            self._waiting += filter(is_users, code.__bases__)
            members: Any = code.__members__ if isinstance(code, EnumType) else {}
            for name, member in members.items():
                self._add_whole(member, f"{code.__name__}.{name}")
        elif isinstance(code, ModuleType) and is_users(code):
            self._add_whole(vars(code), self._name_of(vars(code)))
        elif isinstance(code, FunctionType) and is_users(code):
            self._enter_function(code)

    def _enter_function(self, function: FunctionType) -> None:
        code, scope = function.__code__, function.__globals__
        for name in globals_named_in(code):
            value_named(function, name)  # so that a lazy import is done now, and not in a turn
            self._add(scope, self._name_of(scope), name)
        if _uses_reflection(code):
            self._add_whole(scope, self._name_of(scope))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(cell, f"outer {name}", name)
        for name in ("__defaults__", "__kwdefaults__"):
            if getattr(function, name):
                self._add(function, function.__name__, name)
        self._add_whole(function, function.__name__)
        self._waiting += modules_imported_by(function)

    def _name_of(self, scope: dict[str, Any]) -> str:
        """A species' own file may be renamed, but a helper's name is in the code."""
        if any(scope is own for own in self._own_scopes):
            return "module"
        return f"module {PurePath(scope.get('__file__') or '').stem}"

    def _add_whole(self, owner: Any, title: str) -> None:
        if id(owner) in self.whole:
            return
        present = _names_in(owner)
        self.whole[id(owner)] = owner, len(present)
        self.owners.setdefault(id(owner), (owner, title))
        names = [name for name, value in list(present.items()) if _is_variable(owner, name, value)]
        for name in (*names, *known_variables.get(id(owner), ())):
            self._add(owner, title, name)

    def _add(self, owner: Any, title: str, name: str) -> None:
        self.owners.setdefault(id(owner), (owner, title))
        variable = variable_of(owner, name, id(owner) in self._known_whole)
        is_swapped = isinstance(owner, dict) and is_random_function(variable.value())  # in a turn
        if variable not in self.values and not is_swapped:
            self.values[variable] = variable.saved()
            self._waiting += self.values[variable].code


def _is_variable(owner: Any, name: str, value: Any) -> bool:
    """Python and Wator keep notes of their own in classes and modules."""
    if name.startswith("__") and name.endswith("__"):
        return isinstance(value, FunctionType | classmethod) and "annotate" not in name
    if isinstance(owner, Enum | EnumType):
        return not name.startswith("_") and name not in getattr(owner, "__members__", ())
    return name not in NOT_DATA


@cache
def _uses_reflection(code: CodeType) -> bool:
    names = (step.argval for step in instructions_in(code) if step.opcode in dis.hasname)
    return not REFLECTION.isdisjoint(names)
