"""The built-in species have no secrets: a student could have written each of them."""

import inspect
import re
from pathlib import Path

import pytest

import wator
from wator import BasicFish, Ocean, Shark, SpeciesError, Tuna, load_species
from wator.model.species import all_species, is_built_in
from wator.model.species.shipped import is_as_shipped
from wator.testing import compiles

BUILT_IN = [species for species in all_species() if is_built_in(species)]
FILES = sorted({Path(inspect.getfile(species)) for species in BUILT_IN})


def pictures_of(species):
    ocean = Ocean(13, 17, seed=3)
    for each in {each.__name__: each for each in (Tuna, Shark, species)}.values():
        ocean.populate(each, 30)
    if issubclass(species, BasicFish) or species.__name__ == "BasicFish":
        ocean.configure(species, breed_chance=0.05, death_chance=0.05)
    for _ in range(25):
        ocean.step()
        yield [
            (type(fish).__name__, fish.row, fish.col, fish.direction, fish.age) for fish in ocean
        ]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_students_copy_of_a_built_in_file_compiles_and_gives_the_same_ocean(tmp_path, file):
    originals = [species for species in BUILT_IN if Path(inspect.getfile(species)) == file]
    expected = [list(pictures_of(species)) for species in originals]
    text = file.read_text("utf-8")
    (tmp_path / "copy.py").write_text(text + "# Now it is mine.\n", "utf-8")
    copies = load_species(tmp_path / "copy.py")
    assert [list(pictures_of(species)) for species in copies] == expected
    assert all(compiles(species) and not is_as_shipped(species) for species in copies)
    assert not re.search(r"self\._", text)


def test_fish_move_can_be_copied_into_a_subclass(written):
    species = written(inspect.getsource(wator.Fish.move), "Tuna")
    assert compiles(species)


def test_the_fingerprints_are_those_of_todays_code():
    assert all(map(is_as_shipped, BUILT_IN)), "see wator/model/species/shipped.py"


def test_a_built_in_that_has_been_changed_gets_a_students_guards(monkeypatch):
    ocean = Ocean(10, seed=1)
    ocean.populate(Tuna, 80)
    ocean.step()
    monkeypatch.setattr(Tuna, "ok_to_move", lambda self, there: True)
    with pytest.raises(SpeciesError, match="cannot move onto another"):
        ocean.step()
    assert ocean.count(Tuna) == len(list(ocean))
