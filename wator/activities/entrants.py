"""From a folder of files to species that can share an ocean, whatever their classes are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from wator.activities.fouls import refuse_fouls
from wator.activities.submissions import files_in, species_in
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.species import check_species, color_of
from wator.model.species.catalog import BUILT_IN
from wator.model.species.loader import text_of
from wator.model.species.referee import with_referee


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
    stems, entrants = Counter(path.stem for path in files), []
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
        is_taken = vars(written).get("color") and color_of(written) in map(color_of, classes)
        species = with_referee(written, keeps_color=not is_taken)
        check_species(species)
        classes.append(species)
    return classes
