"""The class that really takes a species' turns: the species itself, with its memory wired in."""

from functools import cache
from typing import Any

from wator.model.engine import grid
from wator.model.engine.guards import COLLECTIONS, Guards, read_only
from wator.model.engine.memory import memory_of, memory_properties
from wator.model.errors import is_built_in


def _state_mask(species: Any) -> int:
    """The parts of the state that a species can set. Leaving out the rest saves their upkeep."""
    flags = (1 << len(memory_of(species).flags)) - 1
    hunger = grid.HUNGER_MASK if species.is_predator or not is_built_in(species) else 0
    return int(grid.packed(grid.DIRECTION_MASK, 0, flags, hunger, grid.HUNGER_MASK))


@cache
def runner_of(species: Any) -> type:
    memory = memory_of(species)
    namespace = {
        "__module__": __name__,
        "_is_runner": True,
        "_checked": not is_built_in(species),
        "_looks_first": is_built_in(species) and species._looks_first,
        "_state_mask": _state_mask(species),
        "_newborn_flags": memory.starting_flags,
        "_slots": len(memory.slots),
        **memory_properties(memory),
    }
    parents = (species,) if is_built_in(species) else (Guards, species)
    return type(species.__name__, parents, namespace)


def shared_values(species: type) -> dict[str, Any]:
    """Read-only copies of the collections in a species' class bodies."""
    values = {name: getattr(species, name, None) for name in dir(species) if name[:2] != "__"}
    del values["_scope"]
    return {n: read_only(n, v) for n, v in values.items() if type(v) in COLLECTIONS}
