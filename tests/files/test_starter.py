"""The first text of a student's file."""

import pytest

from wator import BasicFish, Ocean, Shark, Tuna, load_species
from wator.errors import UserError
from wator.files.starter import class_name, copy_of, file_name, starter
from wator.model.species import all_species, is_built_in

BUILT_IN = [species for species in all_species() if is_built_in(species)]


def loaded(text, folder):
    (folder / "mine.py").write_text(text)
    [species] = load_species(folder / "mine.py")
    return species


def headings_after_steps(species):
    ocean = Ocean.from_text(
        "X> . . . .\n" + ". . . . .\n" * 4, legend={"X": species}, seed=1, plain=True
    )
    ocean.step(5)
    return [(fish.row, fish.col, fish.direction) for fish in ocean]


@pytest.mark.parametrize("parent", BUILT_IN)
def test_the_starter_swims_with_any_parent(parent, tmp_path):
    species = loaded(starter("Mine", parent), tmp_path)
    assert species.__bases__ == (parent,)
    assert len(headings_after_steps(species)) == 1


@pytest.mark.parametrize("original", BUILT_IN)
def test_a_copy_of_a_built_in_is_one_new_species_that_swims_the_same(original, tmp_path):
    copy = loaded(copy_of("Mine", original), tmp_path)
    assert (copy.__name__, copy.is_predator) == ("Mine", original.is_predator)
    assert headings_after_steps(copy) == headings_after_steps(type("Mine", (original,), {}))


@pytest.mark.parametrize("original", [Tuna, Shark, BasicFish])
def test_a_copy_of_a_branchs_first_class_eats_breeds_and_dies_the_same(original, tmp_path):
    def pictures(species):
        others = "S> T> T> . .\n. T> . . S>\n"
        legend = {"X": species, "S": Shark, "T": Tuna}
        ocean = Ocean.from_text(
            "X> . T> X> .\n" + others, legend=legend, seed=1, order="reading", plain=True
        )
        ocean.configure(species, gestation=2)
        return [ocean.step() or ocean.to_text(legend) for _ in range(12)]

    by_inheritance = pictures(type("Mine", (original,), {}))
    assert pictures(loaded(copy_of("Mine", original), tmp_path)) == by_inheritance


@pytest.mark.parametrize(
    ("words", "name", "file"),
    [
        (" my fish ", "MyFish", "my_fish.py"),
        ("R2D2", "R2D2", "r2_d2.py"),
        ("рыба", "Рыба", "рыба.py"),
    ],
)
def test_a_name_is_tidied_for_its_class_and_its_file(words, name, file):
    assert (class_name(words), file_name(name)) == (name, file)


@pytest.mark.parametrize("words", ["", "2fast", "../up", "none", "tuna", "wator", "x" * 41])
def test_a_name_that_would_not_work_is_refused(words):
    with pytest.raises(UserError, match="name"):
        class_name(words)
