"""What surrounds a student's code while it runs as plain Python."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from wator.errors import SpeciesError
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.species.contents import Sort, sort_of
from wator.model.species.facts import SELF, facts_of
from wator.model.species.mistakes import mistake_in
from wator.model.species.random_module import seeded_by_the_ocean
from wator.model.species.shared import InPlace, SharedData
from wator.model.species.traits import settings_of, traits_of
from wator.model.species.user_code import built_in_parent
from wator.model.species.variables import ABSENT, Variable


@contextmanager
def running_code_of(species: Sequence[type[Fish]], shared: SharedData) -> Iterator[InPlace | None]:
    """Gives it the ocean's own shared data and dice. `species` are the user's, if any."""
    if not species:
        yield None
        return
    with shared.changeable(species) as variables:
        _refuse_what_cannot_be_shared(species, variables)
        with seeded_by_the_ocean(variables.reach.scopes()):
            yield variables
        if variables.changes():
            _refuse_what_cannot_be_shared(species, variables)


def _refuse_what_cannot_be_shared(species: Sequence[type[Fish]], variables: InPlace) -> None:
    for variable, saved in variables.reach.values.items():
        name = variable.label
        if saved is not variable.loaded and _is_wired_in(variable, species):
            way_out = "to share a value, give it a name of its own at the top of the file"
            raise _mistake_at(variable, species, f"a fish cannot change {name}: {way_out}")
        for each in saved.objects:
            if isinstance(each, Iterator) and sort_of(type(each)) is Sort.CLOSED:
                cause = f"`{name}` holds a {type(each).__name__}, which cannot be copied or saved"
                way_out = "keep a number or a list instead, such as `next_id = 0`"
                raise _mistake_at(variable, species, f"{cause}: {way_out}")
            if isinstance(each, Random):
                cause = f"`{name}` draws numbers that do not come from the ocean's seed"
                raise _mistake_at(variable, species, f"{cause}: write `random.` in the call")
            if hasattr(type(each), "_is_runner") and isinstance(each, Fish):
                cause = f"`{name}` holds a fish, which is good for one turn only"
                raise _mistake_at(variable, species, f"{cause}: keep its row and col instead")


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
