"""The globals and class variables that fish share. Each ocean has its own values of them.

They are put in place while that ocean steps, and stay there afterward for its user to read. A new
ocean starts from the values as loaded, or as last assigned from outside any step.
"""

import ast
import io
import pickle
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from wator.model.layer import Layer
from wator.model.species.named_data import ABSENT, UNCHANGING, data_named_by

in_place = threading.RLock()  # held while an ocean's values are
_kept_whole: dict[int, Any] = {id(ABSENT): ABSENT}


class Saved(NamedTuple):
    value: Any  # the very object, so that other names for it stay true
    contents: bytes


class Variable:
    """A name in a module or a class, or a variable of an outer function."""

    def __init__(self, owner: Any, name: str) -> None:
        self._owner, self.name = owner, name
        self._attribute = "cell_contents" if isinstance(owner, CellType) else name
        self.label = f"{owner.__name__}.{name}" if isinstance(owner, type | FunctionType) else name
        self.first = self.left = self.saved()  # as loaded; and as the last step left it
        self.version = 0  # grows each time that it is changed from outside

    def value(self) -> Any:
        if type(self._owner) is dict:
            return self._owner.get(self.name, ABSENT)
        with suppress(ValueError):  # a cell may be empty
            return getattr(self._owner, self._attribute, ABSENT)
        return ABSENT

    def saved(self) -> Saved:
        return _saved(self.value())

    def notice_outside_change(self) -> None:
        if (now := self.saved()).contents != self.left.contents:
            self.first, self.left, self.version = now, now, self.version + 1

    def put(self, saved: Saved) -> None:
        if saved.contents == self.left.contents:
            return
        value = _refilled(saved.value, pickle.loads(saved.contents))
        if type(self._owner) is dict and value is ABSENT:
            self._owner.pop(self.name, None)
        elif type(self._owner) is dict:
            self._owner[self.name] = value
        elif value is not ABSENT:
            setattr(self._owner, self._attribute, value)
        self.left = self.saved()


def _whole(key: int) -> Any:
    return _kept_whole[key]


class _Copier(pickle.Pickler):
    """Code, and things such as open files, stay the objects that they are."""

    def reducer_override(self, value: Any) -> Any:
        is_code = isinstance(value, type | FunctionType | ModuleType | Enum | Layer | io.IOBase)
        if value is _whole or not (is_code or value is ABSENT):
            return NotImplemented
        _kept_whole[id(value)] = value
        return _whole, (id(value),)


def _saved(value: Any) -> Saved:
    try:
        _Copier(contents := io.BytesIO()).dump(value)
    except Exception:  # such as a lock or a generator, which nothing could copy
        _kept_whole[id(value)] = value
        return Saved(value, pickle.dumps(_Whole(id(value))))
    return Saved(value, contents.getvalue())


class _Whole(int):
    def __reduce__(self) -> tuple[Any, ...]:
        return _whole, (int(self),)


def _refilled(original: Any, copy: Any) -> Any:
    if original is copy or isinstance(original, (*UNCHANGING, tuple)):
        return copy
    if isinstance(original, list) or (
        isinstance(original, np.ndarray)
        and original.shape == copy.shape
        and original.flags.writeable
        and original.ndim
    ):
        original[:] = copy
    elif isinstance(original, dict | set):
        original.clear()
        original.update(copy)
    elif hasattr(original, "__dict__") and "__reduce__" not in vars(type(original)):
        vars(original).clear()
        vars(original).update(vars(copy))
    else:
        return copy
    return original


class SharedValues:
    """One ocean's."""

    def __init__(self) -> None:
        self._values: dict[Variable, tuple[int, Saved]] = {}

    def copy(self) -> "SharedValues":
        twin = SharedValues()
        twin._values = dict(self._values)
        return twin

    @property
    def nbytes(self) -> int:
        return sum(len(saved.contents) for _, saved in self._values.values())

    def _own(self, variable: Variable) -> Saved:
        version, saved = self._values.get(variable, (None, variable.first))
        return saved if version == variable.version else variable.first

    @contextmanager
    def installed(self, variables: Iterable[Variable]) -> Iterator[None]:
        """Meanwhile the variables are this ocean's. It keeps their changes, barring an error."""
        with in_place:
            for variable in variables:
                variable.notice_outside_change()
            self.put_back(variables)
            try:
                yield
                self._values |= {each: (each.version, each.saved()) for each in variables}
            finally:
                self.put_back(variables, changed=True)

    def put_back(self, variables: Iterable[Variable], changed: bool = False) -> None:
        for variable in variables:
            if changed:
                variable.left = variable.saved()
            variable.put(self._own(variable))

    def as_text(self, species: type) -> dict[str, str | None]:
        """The values that its fish have changed, by label. None for what is not plain data."""
        with in_place:
            for variable in (variables := changeable_by(species)):
                variable.notice_outside_change()
            changed = [
                each for each in variables if self._own(each).contents != each.first.contents
            ]
            return {
                each.label: _literal(pickle.loads(self._own(each).contents)) for each in changed
            }

    def take_text(self, species: type, texts: dict[str, str]) -> set[str]:
        """The reverse. Returns the labels that the species no longer has."""
        variables = {each.label: each for each in changeable_by(species)}
        with in_place:
            for label in texts.keys() & variables.keys():
                (variable := variables[label]).notice_outside_change()
                value, first = ast.literal_eval(texts[label]), variable.first.value
                fits = type(first) is type(value) or (
                    isinstance(first, dict) and type(value) is dict
                )
                holder = first if fits else value
                self._values[variable] = variable.version, Saved(holder, _saved(value).contents)
        return texts.keys() - variables.keys()


def _literal(value: Any) -> str | None:
    """A Counter or a defaultdict is saved as the dict that it holds."""
    value = dict(value) if isinstance(value, dict) else value
    with suppress(ValueError, SyntaxError, RecursionError):
        if ast.literal_eval(text := repr(value)) == value:
            return text
    return None


_variables: dict[tuple[int, str], Variable] = {}


def _variable(owner: Any, name: str) -> Variable:
    with in_place:
        if (id(owner), name) not in _variables:
            _variables[id(owner), name] = Variable(owner, name)
        return _variables[id(owner), name]


def changeable_by(species: type) -> list[Variable]:
    named = data_named_by(species).items()
    return [_variable(owner, name) for (_, name), (owner, may_change) in named if may_change]
