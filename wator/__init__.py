"""Wator: a predator-prey ocean. Importing it loads no pygame.

Names are imported when they are first used, so that `wator --help` starts at once.
"""

from importlib import import_module

__version__ = "2.0.0"

TYPE_CHECKING = (
    False  # not from typing, which `python -m wator` would look for in the user's folder
)

if TYPE_CHECKING:
    from wator.experiments import sweep as sweep
    from wator.files import load as load
    from wator.files import save as save
    from wator.files.scenario import Settings as Settings
    from wator.model.fish import *  # noqa: F403
    from wator.model.fish.direction import Direction as Direction
    from wator.model.fish.layer import Layer as Layer
    from wator.model.fish.location import Location as Location
    from wator.model.fish.setting import Setting as Setting
    from wator.model.ocean.ocean import Ocean as Ocean
    from wator.model.species import SpeciesError as SpeciesError
    from wator.model.species import load_species as load_species
    from wator.view.ocean_view import OceanView as OceanView

_HOMES = {
    "Direction": "wator.model.fish.direction",
    "Layer": "wator.model.fish.layer",
    "Setting": "wator.model.fish.setting",
    "Location": "wator.model.fish.location",
    "Ocean": "wator.model.ocean.ocean",
    "OceanView": "wator.view.ocean_view",
    "Settings": "wator.files.scenario",
    "SpeciesError": "wator.model.species",
    "load": "wator.files",
    "load_species": "wator.model.species",
    "save": "wator.files",
    "sweep": "wator.experiments",
}


def __dir__() -> list[str]:
    return [*_HOMES, *import_module("wator.model.fish").__all__]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return [each for each in __dir__() if each != "OceanView"]  # `import *` needs no pygame
        if not (name in _HOMES or (name[0].isupper() and name in __dir__())):
            raise AttributeError(f"module 'wator' has no attribute {name!r}")
        return getattr(import_module(_HOMES.get(name, "wator.model.fish")), name)
