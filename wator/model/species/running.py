"""What surrounds a student's code while it runs as plain Python."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import IOBase
from random import Random

import numpy as np

from wator.errors import SpeciesError
from wator.model.fish import Fish
from wator.model.fish.location import Location
from wator.model.fish.registry import is_built_in
from wator.model.species.contents import Sort, sort_of
from wator.model.species.facts import SELF, facts_of
from wator.model.species.mistakes import mistake_in
from wator.model.species.random_module import seeded_by_the_ocean
from wator.model.species.shared import InPlace, SharedData
from wator.model.species.traits import settings_of, traits_of
from wator.model.species.user_code import built_in_parent
from wator.model.species.variables import ABSENT, Reach, Variable


@contextmanager
def running_code_of(species: Sequence[type[Fish]], shared: SharedData) -> Iterator[InPlace | None]:
    """Gives it the ocean's own shared data and dice. `species` are the user's, if any."""
    if not species:
        yield None
        return
    check = partial(_refuse_what_cannot_be_shared, species)
    with shared.changeable(species, check) as variables:
        numpys_dice = _state_of_numpys_dice()
        with seeded_by_the_ocean(variables.reach.scopes()):
            yield variables
        if _state_of_numpys_dice() != numpys_dice:
            cause = "a library has drawn from NumPy's dice, so the run could not be replayed"
            raise mistake_in(species[0], f"{cause}: use self.random() or self.gauss(mean, sd)")


def _state_of_numpys_dice() -> object:
    _, numbers, place, *_ = np.random.get_state()
    return numbers[0], place


def _refuse_what_cannot_be_shared(species: Sequence[type[Fish]], reach: Reach) -> None:
    for variable, saved in reach.values.items():
        is_changed = saved is not variable.loaded
        if is_changed and _is_wired_in(variable, species):
            way_out = "to share a value, give it a name of its own at the top of the file"
            message = f"a fish cannot change {variable.label}: {way_out}"
            raise _mistake_at(variable, species, message)
        one_of_each_type = {type(each): each for each in saved.others}
        for each in one_of_each_type.values():
            complaint = _complaint_about(each, is_changed)
            if complaint:
                raise _mistake_at(variable, species, f"`{variable.label}` {complaint}")


def _complaint_about(value: object, is_changed: bool) -> str | None:
    kind = type(value)
    is_iterator = isinstance(value, Iterator) and not isinstance(value, IOBase)
    if is_iterator and sort_of(kind) is Sort.CLOSED:
        way_out = "keep a number or a list instead, such as `next_id = 0`"
        return f"holds a {kind.__name__}, which cannot be copied or saved: {way_out}"
    if isinstance(value, Random):
        return "draws numbers that do not come from the ocean's seed: write `random.` in the call"
    if isinstance(value, type) and "_is_runner" in vars(value):
        return f"holds a fish's type, which is not its species: write {value.__name__} itself"
    is_fish = "_is_runner" in vars(kind)
    if is_fish or (kind is Location and is_changed):
        what = "fish" if is_fish else "location"
        return f"holds a {what}, which is good for one turn only: keep its row and col instead"
    return None


def _is_wired_in(variable: Variable, species: Sequence[type[Fish]]) -> bool:
    """Is it a setting or a starting value, which fish read from their ocean and not their class?"""
    owner, name = variable.owner, variable.name
    if not isinstance(owner, type):
        return False
    if name in ("eats", "is_predator") or (issubclass(owner, Fish) and is_built_in(owner)):
        return variable.loaded.value is not ABSENT
    for each in species:
        if issubclass(each, owner) and name in (*settings_of(each), *traits_of(each).memory):
            uses = facts_of(each).uses
            is_read = any(use.owner is SELF and use.name == name for use in uses)
            if is_read or hasattr(built_in_parent(each), name):
                return True
    return False


def _mistake_at(variable: Variable, species: Sequence[type[Fish]], message: str) -> SpeciesError:
    """At the first line that names the variable."""
    for each in species:
        for use in facts_of(each).uses:
            if use.name == variable.name:
                return SpeciesError(f"{use.where}: {message}")
    return mistake_in(species[0], message)
