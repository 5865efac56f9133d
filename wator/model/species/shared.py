"""The globals and class variables that fish share. Each ocean has its own values of them.

Machine code never changes one. Plain Python may change any that it can reach, so an ocean's values
are put in place while its fish run, and are saved after. They stay in place for the user to read.
A new ocean starts from the values as loaded, or as last changed from outside any step.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, Self

from wator.model.species.contents import Saved
from wator.model.species.variables import ABSENT, Reach, Variable, known_variables

Changes = dict[Variable, Saved]  # the variables that are not as loaded

lock = threading.RLock()  # held while one ocean's values have to stay in place
_changed: set[Variable] = set()  # those that now hold some ocean's values


class InPlace:
    """The variables that some species can reach, put back as they were loaded. Hold the lock."""

    def __init__(self, species: Sequence[type]) -> None:
        self._species = species
        self.reach = Reach(self._species)
        related = self._changed_within_reach()
        edited = [each for each in related if not each.left.is_still(each.value())]
        for variable in edited:
            variable.loaded = Saved(variable.value())
        for variable in related:
            _put(variable, variable.loaded)
        if related:
            self.reach = Reach(self._species)
        for variable, saved in self.reach.values.items():
            variable.loaded = saved  # which is new if it was changed from outside
            _put(variable, saved)

    def _changed_within_reach(self) -> list[Variable]:
        """Another species may have its own name for one of these lists."""
        values = self.reach.values
        holders = {key for saved in values.values() for key in saved.holders}
        return [
            variable
            for variable in _changed
            if variable in values or not variable.left.holders.keys().isdisjoint(holders)
        ]

    def changes(self) -> Changes:
        if not self.reach.is_current():
            earlier = self.reach.values
            self.reach = Reach(self._species, self.reach.whole)
            for variable in earlier.keys() - self.reach.values.keys():
                self.reach.values[variable] = variable.saved()
            for variable, saved in self.reach.values.items():
                _note(variable, saved)
        return {each: saved for each, saved in self.reach.values.items() if each in _changed}

    def put(self, changes: Changes) -> None:
        wanted = {variable: variable.loaded for variable in self.changes().keys() - changes.keys()}
        for variable, saved in (wanted | changes).items():
            _put(variable, saved)
            self.reach.values[variable] = saved


def _put(variable: Variable, saved: Saved) -> None:
    variable.put(saved)
    _note(variable, saved)


def _note(variable: Variable, saved: Saved) -> None:
    variable.left = saved
    if saved is variable.loaded:
        _changed.discard(variable)
    else:
        _changed.add(variable)


def as_loaded(species: type, name: str, default: Any = None) -> Any:
    """A value in a class body, as it was before any fish changed it."""
    for owner in species.__mro__ if _changed else ():
        variable = known_variables.get(id(owner), {}).get(name)
        if variable and variable in _changed and variable.value() is variable.left.value:
            if variable.loaded.value is not ABSENT:
                return variable.loaded.value
        elif name in vars(owner):
            return getattr(owner, name)
    return default if _changed else getattr(species, name, default)


class SharedData:
    """One ocean's changes. Each holds until its variable is changed from outside."""

    def __init__(self) -> None:
        self._changes: dict[Variable, tuple[Saved, Saved]] = {}  # as it was loaded, and as it is

    def copy(self) -> Self:
        twin = type(self)()
        twin._changes = self._changes
        return twin

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    @property
    def nbytes(self) -> int:
        return sum(saved.nbytes for _, saved in self._changes.values())

    @contextmanager
    def readable(self, species: Sequence[type]) -> Iterator[None]:
        """Meanwhile the variables are this ocean's, for a reader such as the compiler."""
        with lock if species else nullcontext():
            if species and (self._changes or _changed):
                self._put_in_place(species)
            yield

    @contextmanager
    def changeable(self, species: Sequence[type]) -> Iterator[InPlace]:
        """Meanwhile the variables are this ocean's. It keeps their changes, barring an error."""
        with lock:
            variables = self._put_in_place(species)
            before = variables.changes()
            try:
                yield variables
            except BaseException:
                variables.put(before)
                raise
            changes = variables.changes()
            self._changes = {each: (each.loaded, saved) for each, saved in changes.items()}

    def _put_in_place(self, species: Sequence[type]) -> InPlace:
        variables = InPlace(species)
        own = self._changes.items()
        variables.put({each: saved for each, (loaded, saved) in own if loaded is each.loaded})
        return variables
