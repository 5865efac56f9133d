"""The globals and class variables that students' fish share, which a rewind must take back too."""

import inspect
import pickle
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from wator.model.engine.bytecode import functions_reached, mentions_of
from wator.model.errors import is_built_in, notices, own_classes

LARGEST_BYTES = 1_000_000  # a variable is copied at each step, and a growing log must not slow that


class Variable(NamedTuple):
    owner: object  # a module or a class
    name: str


Values = dict[Variable, bytes]  # pickled, so that they cannot change and their size is known


class SharedVariables:
    """Copies the variables of every species that it has been shown, and puts copies back."""

    def __init__(self) -> None:
        self._first: Values = {}  # each as it was when its species first came
        self._given_up: set[Variable] = set()

    def read(self, species: Iterable[type]) -> Values:
        variables = [*self._first, *(each for one in species for each in _variables_of(one))]
        values = {each: value for each in dict.fromkeys(variables) if (value := self._copy(each))}
        for variable, value in values.items():
            self._first.setdefault(variable, value)
        return values

    def write(self, values: Values) -> None:
        for variable, value in (self._first | values).items():
            if self._copy(variable) not in (value, None):
                setattr(*variable, pickle.loads(value))

    def _copy(self, variable: Variable) -> bytes | None:
        if variable in self._given_up:
            return None
        try:
            value = pickle.dumps(getattr(*variable))
        except Exception:  # such as an open file, which no rewind could take back
            return None
        if len(value) <= LARGEST_BYTES:
            return value
        self._given_up.add(variable)
        notices.warning("`%s` holds over 1 MB, so rewinding leaves it as it is.", variable.name)
        return None


@cache
def _variables_of(species: type) -> list[Variable]:
    """The data that a student's code names, in the student's own modules and classes."""
    if is_built_in(species):
        return []
    mentions, functions = list(mentions_of(species)), functions_reached(species)
    folders = {PurePath(function.__code__.co_filename).parent for function in functions}
    named = [mention.value for mention in mentions if _folder_of(mention.value) in folders]
    modules = [sys.modules.get(function.__module__) for function in functions]
    names = {mention.name for mention in mentions if isinstance(mention.name, str)}
    return [
        Variable(owner, name)
        for owner in dict.fromkeys(filter(None, [*own_classes(species), *modules, *named]))
        for name, value in vars(owner).items()
        if name in names and _is_data(name, value)
    ]


def _folder_of(value: object) -> PurePath | None:
    """Where a module or a class comes from."""
    module = sys.modules.get(value.__module__) if inspect.isclass(value) else value
    file = vars(module).get("__file__") if inspect.ismodule(module) else None
    return PurePath(file).parent if file else None


def _is_data(name: str, value: object) -> bool:
    is_code = callable(value) or inspect.ismodule(value) or hasattr(value, "__get__")
    return not is_code and not name.startswith("__")
