"""The species of one ocean: the byte that stands for each, and how each is configured."""

from functools import lru_cache
from typing import Any

from wator.errors import UserError
from wator.model.engine.grid import ROCK, WATER
from wator.model.engine.wiring import Member
from wator.model.fish import Fish
from wator.model.limits import MAX_SPECIES, Life, checked
from wator.model.species import default_life, in_tree_order


@lru_cache(maxsize=16)
def _in_order(*species: type[Fish]) -> tuple[type[Fish], ...]:
    return tuple(in_tree_order(species))


class SpeciesTable:
    """Species go by name, so a class that is defined again takes over from the old one."""

    def __init__(self) -> None:
        self.classes: dict[str, type[Fish]] = {}
        self.kinds: dict[str, int] = {}
        self.configured: dict[str, dict[str, Any]] = {}

    def copy(self) -> "SpeciesTable":
        twin = SpeciesTable()
        twin.classes, twin.kinds = dict(self.classes), dict(self.kinds)
        twin.configured = dict(self.configured)
        return twin

    def species(self) -> tuple[type[Fish], ...]:
        return _in_order(*self.classes.values())

    def species_of(self, kind: int) -> type[Fish]:
        return next(self.classes[name] for name, own in self.kinds.items() if own == kind)

    def members(self) -> list[Member]:
        return [Member(c, self.kinds[name], self.life(c)) for name, c in self.classes.items()]

    def life(self, species: type[Fish]) -> dict[str, Any]:
        name = species.__name__
        defaults = default_life(self.classes.get(name, species))
        return {
            key: self.configured.get(name, {}).get(key, value) for key, value in defaults.items()
        }

    def enroll(self, species: type[Fish]) -> None:
        """Adds a species, or puts it in the place of the one with its name."""
        name, old = species.__name__, self.classes.get(species.__name__)
        if old is None and len(self.classes) >= MAX_SPECIES:
            raise UserError(f"one ocean holds at most {MAX_SPECIES} species")
        if old is None or old.is_predator != species.is_predator:
            self.kinds.pop(name, None)
            # Prey count up and predators down, so that one comparison tells them apart.
            kinds = range(WATER + 1, ROCK)[:: -1 if species.is_predator else 1]
            self.kinds[name] = next(kind for kind in kinds if kind not in self.kinds.values())
        self.classes[name] = species


def checked_life(species: type[Fish], settings: dict[str, Any]) -> dict[str, Any]:
    """The settings as proper values, or a ValueError that names the bad one."""
    own = default_life(species)
    for name in settings.keys() - own.keys():
        raise UserError(f"{species.__name__} has no setting {name!r}; it has {', '.join(own)}")
    life = checked(species.__name__, Life, settings)
    return {name: getattr(life, name) for name in settings}
