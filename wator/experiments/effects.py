"""Refuses to vary a setting that could not reach the runs, whose rows would then mislead."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wator.errors import UserError
from wator.experiments.digest import Digest
from wator.experiments.run import Plan
from wator.experiments.starts import Built, Given
from wator.model.fish import Fish
from wator.model.fish.layer import layer_named
from wator.model.ocean.ocean import ROCK, Ocean
from wator.model.species import find_species, settings_of
from wator.model.species.facts import facts_of
from wator.model.species.traits import traits_of
from wator.model.species.user_code import built_in_parent

TRIAL_FISH = 16
STARTING_STATE = ("_direction", "age", "hunger", "memory")


class Effects:
    """`first` is the first run's ocean."""

    def __init__(self, starts: Given | Built, first: Ocean, plan: Plan) -> None:
        self._starts = starts
        self._first = first
        self._combinations = starts.combinations
        self._plan = plan
        self._words = Digest((plan.species, plan.measures, plan.until)).words

    def check(self) -> None:
        """The size, the edges, the order and moves_only always reach a run."""
        axes = self._starts.axes
        for setting, path in zip(axes.names, axes.values, strict=True):
            match path.split("."):
                case ["species", owner, name]:
                    obstacle = self._obstacle_in_species(find_species(owner), name)
                case ["layers", owner, name]:
                    obstacle = self._obstacle_in_layer(owner, name)
                case _:
                    obstacle = None
            if obstacle:
                raise UserError(f"varying {setting} would not have its effect: {obstacle}")

    def _obstacle_in_species(self, species: type[Fish], name: str) -> str | None:
        owner = species.__name__
        setting = settings_of(species).get(name)
        if species not in self._plan.species:
            return f"there is no {owner} here"
        if name in ("count", "density"):
            return None
        if name == "own":
            return "it is no setting of the fish"
        if setting and setting.is_life and all(each.moves_only for each in self._combinations):
            return "moves_only switches it off"
        if name not in self._words and not hasattr(built_in_parent(species), name):
            return f"no method reads self.{name}"
        if where := self._place_that_reads(name, species.__mro__):
            return f"{where} reads it from the class, which keeps its default; write self.{name}"
        if (owner, name) in self._starts.held:
            way_out = self._starts.way_to_vary_start()
            return f"the fish in this ocean already have their own {name}; {way_out}"
        if self._is_too_late(species, name):
            way_out = self._starts.way_to_vary_start()
            return f"__init__ uses {name}, and the fish in this ocean are already made; {way_out}"
        is_memory = name in traits_of(species).memory
        return self._obstacle_to_memory(species, name) if is_memory else None

    def _is_too_late(self, species: type[Fish], name: str) -> bool:
        """Would fish that are already placed have started otherwise, with one of the values?"""
        start = self._starts.ocean
        if start is None or not start.counts().get(species):
            return False
        as_placed = _new_fish(start, species, {})
        values = self._values_of(species, name)
        return any(_new_fish(start, species, {name: value}) != as_placed for value in values)

    def _obstacle_to_memory(self, species: type[Fish], name: str) -> str | None:
        """What each fish holds for itself gets its starting value only when the fish is made."""
        value, *others = self._values_of(species, name)
        fish = _new_fish(self._first, species, {name: value})
        if others:
            tried = (_new_fish(self._first, species, {name: other}) for other in others)
            is_lost = all(each == fish for each in tried)
        else:
            is_lost = all(each["memory"][name] != value for each in fish)
        if is_lost:
            return f"__init__ gives each fish its {name}; give it in the class body instead"
        return None

    def _values_of(self, species: type[Fish], name: str) -> list[Any]:
        return list(dict.fromkeys(each.life_of(species)[name] for each in self._combinations))

    def _obstacle_in_layer(self, owner: str, name: str) -> str | None:
        layer = layer_named(owner)
        growth = [each.layers[owner].get("grow", layer.grow) for each in self._combinations]
        if owner not in self._words:
            return f"no species or measure here uses {owner}"
        if where := self._place_that_reads(name, [layer]):
            return f"{where} reads {owner}.{name}, which keeps its default; use a Setting there"
        if name == "most" and not any(growth):
            return f"it is where growth stops, and {owner}.grow is 0"
        way_out = self._starts.way_to_vary_start()
        if name == "start" and isinstance(self._starts, Built):
            return f"{owner} is filled as the ocean is built; {way_out}"
        start = self._starts.ocean
        if name == "start" and start and not _is_as_new(start.copy(), owner):
            return f"this ocean has stepped, or its {owner} has been filled in; {way_out}"
        return None

    def _place_that_reads(self, name: str, owners: Sequence[object]) -> str | None:
        """Where a fish's code takes the name from one of these, and so not from its ocean."""
        for species in self._plan.species:
            for use in facts_of(species).uses:
                if use.name == name and use.is_read and any(use.owner is each for each in owners):
                    return use.where
        return None


def _new_fish(start: Ocean, species: type[Fish], settings: dict[str, Any]) -> list[dict[str, Any]]:
    """All that a few along the diagonal would hold, if they were made with these settings."""
    ocean = start.copy()
    ocean.configure(species, **settings)
    rows = np.linspace(0, ocean.rows - 1, TRIAL_FISH, dtype=int)
    cols = np.linspace(0, ocean.cols - 1, TRIAL_FISH, dtype=int)
    ocean.paint(species, rows, cols)
    made = [vars(ocean[cell]) for cell in zip(rows, cols, strict=True)]
    return [{name: fish[name] for name in STARTING_STATE} for fish in made]


def _is_as_new(ocean: Ocean, layer: str) -> bool:
    amounts = ocean.layer(layer)[ocean.kinds != ROCK]
    return not ocean.steps and bool(np.all(amounts == ocean.life(layer_named(layer))["start"]))
