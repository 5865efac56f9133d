"""The gallery's scenarios, and the species files that ship beside them."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wator.assets import ASSETS
from wator.files.handout import Handout
from wator.model.fish import Fish
from wator.model.fish.registry import known_classes, registry
from wator.model.species import find_species, is_built_in, read_species, register_species, source_of

GALLERY = ASSETS / "gallery"
GROUPS = {
    "Predators and prey": "classic dewdney great-waves million reef plankton evolution",
    "On the move": "schooling ants traffic langton race aquarium empty-tank",
    "Neighbors": "life dilemma schelling sugarscape coral epidemic rock-paper-scissors",
}


def scenarios() -> list[Path]:
    return sorted(GALLERY.glob("*.toml"))


def name_of(scenario: Path) -> str:
    """Without its number and its ending."""
    return scenario.stem.partition("-")[2]


def groups() -> dict[str, list[Path]]:
    paths = {name_of(path): path for path in scenarios()}
    return {group: [paths[name] for name in names.split()] for group, names in GROUPS.items()}


def heading_of(scenario: Path) -> Handout:
    """What its card shows. Reading only this loads no species."""
    return Handout.model_validate(tomllib.loads(scenario.read_text("utf-8")))


def first_species_of(scenario: Path) -> type[Fish]:
    """The first that it lists, whose code is the place to start reading."""
    names = list(tomllib.loads(scenario.read_text("utf-8"))["species"])
    load_gallery_species(names)
    return find_species(names[0])


def is_ours(species: type[Fish]) -> bool:
    """Built in, or from the gallery: its file is not the user's to change."""
    return is_built_in(species) or Path(source_of(species)[1]).parent == GALLERY


def load_gallery_species(names: Iterable[str]) -> list[str]:
    """Loads and returns those that we ship, unless they are known: a user's class comes first."""
    missing = [name for name in names if name not in known_classes() and name in _files()]
    for path in {_files()[name] for name in missing}:
        classes = read_species(path)
        register_species([each for each in classes if each.__name__ not in known_classes()])
    return missing


def take_over_gallery_species(classes: Iterable[type[Fish]]) -> None:
    """A copy of a gallery's file is meant to replace its species, so this gives no warning."""
    for species in classes:
        old = registry.get(species.__name__)
        if old and is_ours(old) and not is_built_in(old):
            registry[species.__name__] = species


@cache
def _files() -> dict[str, Path]:
    """By the name of each species in them."""
    return {
        name: path
        for path in GALLERY.glob("*.py")
        for name in re.findall(r"(?m)^class (\w+)\(", path.read_text("utf-8"))
    }
