"""The globals and class variables that fish share. Each ocean has its own values of them.

Machine code never changes one. Plain Python may change any that it can reach, so an ocean's values
are put in place while its fish run, and are saved after. They stay in place for the user to read.
A change from outside any step goes to the ocean whose value it changes, and to new oceans.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, Self

from wator.model.species.contents import Saved
from wator.model.species.variables import ABSENT, Reach, Variable, known_variables

Changes = dict[Variable, Saved]  # the variables that are not as loaded

lock = threading.RLock()  # held while one ocean's values have to stay in place
_holders: dict[Variable, "SharedData"] = {}  # for each that is not as loaded: whose value it has


class InPlace:
    """The variables that some species can reach, with one ocean's values. Hold the lock."""

    def __init__(self, species: Sequence[type], holder: "SharedData") -> None:
        self._species = species
        self._holder = holder
        self.reach = Reach(species)
        found = self.reach.values | {each: each.saved() for each in self._others_that_overlap()}
        for variable, saved in found.items():
            _note_any_edit(variable, saved)
        in_place = {each: each.left for each in found if each in _holders}
        if in_place != holder.changes:
            self._replace(in_place, holder.changes)
            self.reach = Reach(species)
            for variable, saved in self.reach.values.items():
                _note_any_edit(variable, saved)
        for variable, saved in holder.changes.items():
            self.reach.values[variable] = saved
            self._note(variable, saved)
        self._renew_sets()

    def _others_that_overlap(self) -> list[Variable]:
        """Another species may have its own name for one of these lists."""
        values = self.reach.values
        others = [each.left for each in _holders if each not in values and each.left.ids]
        overlapping = [
            other for other in others if any(other.ids & saved.ids for saved in values.values())
        ]
        return [each for each in _holders if each.left in overlapping and each not in values]

    def changes(self) -> Changes:
        """It looks at every variable again."""
        if not self.reach.is_current():
            earlier = self.reach.values
            self.reach = Reach(self._species, self.reach.whole)
            for variable in earlier.keys() - self.reach.values.keys():
                self.reach.values[variable] = variable.saved()
            for variable, saved in self.reach.values.items():
                self._note(variable, saved)
        return {each: saved for each, saved in self.reach.values.items() if each in _holders}

    def put(self, changes: Changes) -> None:
        self._replace(self.changes(), changes)
        self._renew_sets()

    def _replace(self, old: Changes, new: Changes) -> None:
        undone = {variable: variable.loaded for variable in old if variable not in new}
        for variable, saved in (undone | new).items():
            variable.put(saved)
            self._note(variable, saved)
            self.reach.values[variable] = saved

    def _note(self, variable: Variable, saved: Saved) -> None:
        variable.left = saved
        if saved is variable.loaded:
            _holders.pop(variable, None)
        else:
            _holders[variable] = self._holder

    def _renew_sets(self) -> None:
        for saved in self.reach.values.values():
            saved.renew_sets()


def _note_any_edit(variable: Variable, now: Saved) -> None:
    """Between steps, any change is the user's."""
    if now is not variable.left:
        variable.loaded = variable.left = now
        holder = _holders.pop(variable, None)
        if holder:
            holder.changes = holder.changes | {variable: now}


def as_loaded(species: type, name: str, default: Any = None) -> Any:
    """A value in a class body, as it was before any fish changed it."""
    for owner in species.__mro__ if _holders else ():
        variable = known_variables.get(id(owner), {}).get(name)
        if variable and variable in _holders and variable.value() is variable.left.value:
            if variable.loaded.value is not ABSENT:
                return variable.loaded.value
        elif name in vars(owner):
            return getattr(owner, name)
    return default if _holders else getattr(species, name, default)


class SharedData:
    """One ocean's."""

    def __init__(self) -> None:
        self.changes: Changes = {}  # it is replaced and never changed, so copies can share it

    def copy(self) -> Self:
        twin = type(self)()
        if self.changes:
            with lock:
                for variable in self.changes:
                    if _holders.get(variable) is self:
                        _note_any_edit(variable, variable.saved())
        twin.changes = self.changes
        return twin

    @property
    def nbytes(self) -> int:
        return sum(saved.nbytes for saved in self.changes.values())

    @contextmanager
    def readable(self, species: Sequence[type]) -> Iterator[None]:
        """Meanwhile the variables are this ocean's, for a reader such as the compiler."""
        with lock if species else nullcontext():
            if species and not self._is_in_place():
                InPlace(species, self)
            yield

    def _is_in_place(self) -> bool:
        """With any change from outside, which would go to this ocean anyway."""
        is_only_holder = all(holder is self for holder in _holders.values())
        return is_only_holder and {each: each.left for each in _holders} == self.changes

    @contextmanager
    def changeable(
        self, species: Sequence[type], check: Callable[[Reach], None] = lambda _: None
    ) -> Iterator[InPlace]:
        """Meanwhile the variables are this ocean's. It keeps their changes, barring an error."""
        with lock:
            variables = InPlace(species, self)
            before = self.changes
            try:
                check(variables.reach)
                yield variables
                changes = variables.changes()
                check(variables.reach)
            except BaseException:
                variables.put(before)
                raise
            self.changes = changes
