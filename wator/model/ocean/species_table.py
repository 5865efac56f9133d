"""The species and layers of one ocean: the byte for each, and how each is configured."""

from copy import copy
from functools import lru_cache
from typing import Any, Self

from wator.engine.grid import ROCK, WATER
from wator.engine.layers import LayerRule
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.body import UNSET
from wator.model.fish.layer import MAX_LAYERS, SETTINGS, Layer
from wator.model.species import color_of, default_life, eats_fish, in_tree_order, is_built_in
from wator.model.species.catalog import BUILT_IN
from wator.model.species.traits import (
    BIRTH,
    NO_START,
    Traits,
    can_be_given,
    changes_by,
    start_of,
    traits_of,
)
from wator.validation import MAX_SPECIES

BUILT_IN_CODES = {species.__name__: code for code, species in enumerate(BUILT_IN, start=1)}


@lru_cache(maxsize=16)
def _in_order(*species: type[Fish]) -> tuple[type[Fish], ...]:
    return tuple(in_tree_order(species))


class SpeciesTable:
    """All go by name, so a class that is defined again takes over from the old one."""

    def __init__(self) -> None:
        self.traits: dict[str, Traits] = {}
        self.kinds: dict[str, int] = {}
        self.predators: dict[str, bool] = {}
        self.configured: dict[str, dict[str, Any]] = {}
        self.placed_with: dict[str, frozenset[str]] = {}  # memories that only placing has given
        self.given: dict[str, frozenset[str]] = {}  # those, and all that come with `become`
        self.codes: dict[str, int] = {}  # of the user's own species, once they have been shown
        self.layers: dict[str, Layer] = {}  # in the order of the grid's
        self.layers_configured: dict[str, dict[str, float]] = {}

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update({name: dict(table) for name, table in vars(self).items()})
        return twin

    def find(self, name: str) -> type[Fish] | None:
        return self.traits[name].species if name in self.traits else None

    def species(self) -> tuple[type[Fish], ...]:
        return _in_order(*(traits.species for traits in self.traits.values()))

    def own_species(self) -> list[type[Fish]]:
        """Those that a user wrote."""
        return [species for species in self.species() if not is_built_in(species)]

    def by_kind(self) -> dict[int, Traits]:
        return {self.kinds[name]: traits for name, traits in self.traits.items()}

    def traits_of(self, kind: int) -> Traits:
        return next(self.traits[name] for name, own in self.kinds.items() if own == kind)

    def life(self, species: type[Fish]) -> dict[str, Any]:
        """Its settings, and the starting memories that it was given."""
        name = species.__name__
        defaults = default_life(self.find(name) or species)
        traits = self.traits.get(name)
        known = {*defaults, *(traits.memory if traits else ())}
        return defaults | {
            key: value for key, value in self.configured.get(name, {}).items() if key in known
        }

    def starting_memory(self, traits: Traits) -> dict[str, float]:
        """As it is stored."""
        return self.usual_memory(traits) | dict.fromkeys(traits.given, UNSET)

    def usual_memory(self, traits: Traits) -> dict[str, float]:
        """What a fish reads until it is given a value of its own."""
        species = traits.species
        life = self.life(traits.species)
        life.setdefault("color", vars(species).get("color") or color_of(species))
        starts = {name: life.get(name, start_of(species, name)) for name in traits.memory}
        try:
            return {
                name: UNSET if start is NO_START else traits.memory[name].encode(start)
                for name, start in starts.items()
            }
        except ValueError as error:
            raise UserError(f"{species.__name__}.{error}") from None

    def memories_to_give(self) -> dict[str, frozenset[str]]:
        """What each species needs room for, so that no fish forgets anything through `become`."""
        classes = {name: traits.species for name, traits in self.traits.items()}
        changes = [change for each in classes.values() for change in changes_by(each, classes)]
        if not (changes or self.placed_with):
            return {}
        own = {name: set(traits_of(species).memory) for name, species in classes.items()}
        held = {name: own[name] | self.placed_with.get(name, frozenset()) for name in classes}
        before = None
        while before != held:
            before = {name: set(memories) for name, memories in held.items()}
            for old, new in changes:
                held[new] |= {n for n in held[old] - {"color"} if can_be_given(classes[new], n)}
                held[old] |= held[new] & {BIRTH}  # or its life so far would not be known
        return {name: frozenset(held[name] - own[name]) for name in classes}

    def layer_settings(self, name: str) -> dict[str, float]:
        layer = self.layers[name]
        defaults = {
            key: each.checked(f"{name}.{key}", getattr(layer, key))
            for key, each in SETTINGS.items()
        }
        return defaults | self.layers_configured.get(name, {})

    def layer_rules(self) -> list[LayerRule]:
        """In an order that does not depend on how the ocean was made."""
        names = list(self.layers)
        rules = []
        for name in sorted(names, key=lambda name: (bool(self.layers[name].most_layer), name)):
            most = self.layers[name].most_layer
            place_of_most = names.index(most.name) if most else None
            settings = self.layer_settings(name)
            del settings["start"]
            rules.append(LayerRule(names.index(name), place_of_most, **settings))
        return rules

    def enroll(self, traits: Traits) -> None:
        """Adds a species, or puts it in the place of the one with its name."""
        species = traits.species
        name = traits.species.__name__
        if name not in self.traits and len(self.traits) >= MAX_SPECIES:
            raise UserError(f"one ocean holds at most {MAX_SPECIES} species")
        self.traits[name] = traits
        if name not in self.kinds or not self.is_in_place(name):
            self.kinds.pop(name, None)
            kinds = range(WATER + 1, ROCK)[:: -1 if eats_fish(species) else 1]
            self.kinds[name] = next(kind for kind in kinds if kind not in self.kinds.values())
            self.predators[name] = eats_fish(species)

    def is_in_place(self, name: str) -> bool:
        """Prey count up and predators down, so that a range of kinds tells them apart."""
        return self.predators[name] == eats_fish(self.traits[name].species)

    def add_layer(self, layer: Layer) -> None:
        if layer.name not in self.layers and len(self.layers) >= MAX_LAYERS:
            raise UserError(f"one ocean holds at most {MAX_LAYERS} layers")
        self.layers[layer.name] = layer

    def shown_codes(self) -> dict[str, int]:
        """Each species' number in `to_array`. New ones get the next numbers, in order of name."""
        for name in sorted(self.kinds.keys() - BUILT_IN_CODES.keys() - self.codes.keys()):
            free = range(len(BUILT_IN_CODES) + 1, ROCK)
            self.codes[name] = next(code for code in free if code not in self.codes.values())
        return {name: BUILT_IN_CODES.get(name) or self.codes[name] for name in self.kinds}
