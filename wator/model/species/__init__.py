"""Finding, describing, checking and loading species."""

from wator.errors import SpeciesError
from wator.model.fish.registry import is_built_in
from wator.model.fish.registry import register as register_species
from wator.model.species.catalog import (
    all_species,
    find_species,
    in_tree_order,
    source_of,
    summary_of,
)
from wator.model.species.checks import check_species
from wator.model.species.loader import helpers_beside, load_species, read_species
from wator.model.species.looks import color_of
from wator.model.species.traits import default_life, eats_fish, settings_of, with_offspring

__all__ = [
    "SpeciesError",
    "all_species",
    "check_species",
    "color_of",
    "default_life",
    "eats_fish",
    "find_species",
    "helpers_beside",
    "in_tree_order",
    "is_built_in",
    "load_species",
    "read_species",
    "register_species",
    "settings_of",
    "source_of",
    "summary_of",
    "with_offspring",
]
