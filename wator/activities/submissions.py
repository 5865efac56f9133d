"""Students' files: finding them, the species that each hands in, and its name in a contest."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from wator.activities.fouls import refuse_fouls
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.species import SpeciesError, check_species, color_of, read_species
from wator.model.species.catalog import BUILT_IN
from wator.model.species.loader import text_of
from wator.model.species.referee import with_referee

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


class Entrant(NamedTuple):
    path: Path
    name: str
    label: str  # its species' name in the arena
    species: str = ""  # as its file has it
    is_shark: bool = False
    note: str = ""  # why it is out, if it is


def entrants_in(folder: Path) -> list[Entrant]:
    """Files with the same name, as in a download of submissions, keep their subfolder's too."""
    if folder.is_file():
        raise UserError(f"{folder} is a file: a contest needs a folder of them")
    files = files_in([folder])
    stems = Counter(path.stem for path in files)
    entrants = []
    taken = {name.lower() for name in ("Fish", *(each.__name__ for each in BUILT_IN))}
    for path in files:
        below = path.relative_to(folder).with_suffix("").as_posix()
        name = path.stem if stems[path.stem] == 1 else below
        word = re.sub(r"\W", "_", name)
        labels = (f"{word}_{number}" if number > 1 else word for number in count(1))
        label = next(label for label in labels if label.lower() not in taken)
        taken.add(label.lower())
        entrants.append(Entrant(path.absolute(), name, label))
    return entrants


def written_species(entrant: Entrant) -> type[Fish]:
    """Runs its file, unless that has a foul in it."""
    refuse_fouls(text_of(entrant.path), entrant.path.name)
    return species_in(entrant.path)


def refereed(entrants: Sequence[Entrant]) -> list[type[Fish]]:
    """Each with its label for a name, and a color that no other has."""
    classes: list[type[Fish]] = []
    for entrant in entrants:
        written = written_species(entrant)
        written.__name__ = entrant.label  # `holds` goes by name, and many are called MyFish
        has_own_color = bool(vars(written).get("color"))
        is_taken = has_own_color and color_of(written) in map(color_of, classes)
        species = with_referee(written, keeps_color=not is_taken)
        check_species(species)
        classes.append(species)
    return classes
