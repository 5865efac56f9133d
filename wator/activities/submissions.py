"""Finding students' files, and the species that each one hands in."""

import os
from collections.abc import Iterable
from pathlib import Path

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.species import SpeciesError, read_species

SKIPPED = (".", "__MACOSX", "__pycache__")  # what archives, editors and Python leave about


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file, and each .py file in or below each folder, in order of name."""
    found: set[Path] = set()
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: there is no such file or folder")
        inside = _below(path) if path.is_dir() else [path]
        if not inside:
            raise UserError(f"{path} has no .py files in it")
        found.update(inside)
    return sorted(found, key=Path.as_posix)


def _below(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(SKIPPED)]
        wanted = [n for n in names if n.lower().endswith(".py") and not n.startswith(SKIPPED)]
        found += [Path(parent, name) for name in wanted]
    return found


def species_in(path: Path, name: str = "") -> type[Fish]:
    """Runs the file. It gives the class with this name, or else the one that no other extends."""
    classes = read_species(path)
    for species in classes:
        if name and species.__name__ in (name, f"My{name}"):
            return species
    own = [each for each in classes if is_defined_in(each, path)] or classes
    last = [each for each in own if not any(each in other.__mro__[1:] for other in own)]
    if len(last) > 1:
        way_out = f"call one of them {name}" if name else "keep only one"
        names = ", ".join(each.__name__ for each in last)
        raise SpeciesError(f"{path.name} has several species ({names}): {way_out}")
    return last[0]


def is_defined_in(species: type, path: Path) -> bool:
    filename = vars(species).get("_defined_at", ("",))[0]
    return Path(filename).resolve() == path.resolve()
