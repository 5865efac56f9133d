"""The measures that `--mean` names: of one thing about a species' fish, or of a layer."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real

import numpy as np

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.layer import layer_named
from wator.model.ocean.ocean import ROCK, Ocean
from wator.model.ocean.tables import memories_of
from wator.model.species import find_species
from wator.model.species.traits import traits_of

SIGNIFICANT_DIGITS = 7
OF_EVERY_FISH = ("age", "hunger", "row", "col")


@dataclass(frozen=True)
class Mean:
    """With no species, `name` is a layer's."""

    species: type[Fish] | None
    name: str

    @classmethod
    def named(cls, text: str) -> "Mean":
        """From "Grazer.energy" or "plankton", in any letter case."""
        owner, dot, written = text.strip().rpartition(".")
        if not dot:
            try:
                return cls(None, layer_named(written).name)
            except UserError:
                way = "of a layer, or of what a species' fish have, such as Shark.hunger"
                raise UserError(f"there is no layer {written!r:.40}: a mean is {way}") from None
        species = find_species(owner)
        known = [*OF_EVERY_FISH, *memories_of(traits_of(species))]
        by_lower_case = {name.lower(): name for name in known}
        name = written if written in known else by_lower_case.get(written.lower())
        if name is None:
            has = f"each has {', '.join(known)}"
            raise UserError(f"the fish of {species.__name__} have no {written!r:.40}; {has}")
        return cls(species, name)

    @property
    def column(self) -> str:
        return f"{self.species.__name__}.{self.name}_mean" if self.species else f"{self.name}_mean"

    def check_among(self, present: Collection[str]) -> None:
        """`present` has the names of a sweep's species and layers."""
        owner = self.species.__name__ if self.species else self.name
        if owner not in present:
            raise UserError(f"{self.column} would be empty: there is no {owner} here")

    def __call__(self, ocean: Ocean) -> float | None:
        """Over the fish that hold a number there, or the cells that are not rock."""
        if self.species is None:
            values = ocean.layer(self.name)[ocean.kinds != ROCK]
        else:
            values = ocean.table(self.species).get(self.name, np.empty(0))
        if values.dtype.hasobject:
            if not all(each is None or isinstance(each, Real) for each in values):
                raise UserError(f"{self.name} holds things other than numbers")
            values = values.astype(float)
        values = values[~np.isnan(values)]
        return float(f"{values.mean():.{SIGNIFICANT_DIGITS}g}") if values.size else None
