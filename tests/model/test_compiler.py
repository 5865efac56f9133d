"""Compiled fish do what Python does: the same ocean, the same printing, or the same error."""

import io
import os
import warnings
from contextlib import redirect_stdout

from hypothesis import HealthCheck, Phase, given, settings

from wator import Ocean, Shark, SpeciesError, load_species
from wator.model.species import programs

from .random_species import METHODS, species_texts

# For a long search, set this to 2000 or more.
GENERATED_METHODS = int(os.environ.get("WATOR_GENERATED_METHODS", "45"))


def result_of(species, plain, steps=4):
    with redirect_stdout(io.StringIO()) as printed:
        ocean = Ocean(6, 7, seed=1, plain=plain)
        ocean.place_rock(2, 2)
        for each in (*species, Shark):
            ocean.populate(each, 3 if each is Shark else 7)
        try:
            ocean.step(steps)
        except SpeciesError as error:
            return ocean, str(error)
    return ocean, printed.getvalue()


def assert_same_as_plain(*species):
    compiled, plain = (result_of(species, plain) for plain in (False, True))
    assert compiled[1] == plain[1]
    assert compiled[0] == plain[0]
    return plain[1]


def test_generated_species_do_the_same_compiled(tmp_path, record_property):
    stayed_compiled = []

    @settings(
        max_examples=GENERATED_METHODS // METHODS,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(species_texts)
    def compare(text):
        (path := tmp_path / "mine.py").write_text(text)
        species = load_species(path)
        assert_same_as_plain(*species)
        stayed_compiled.append(not programs.is_plain(species[-1]))

    with warnings.catch_warnings(action="ignore"):  # of Python's, about the odd code
        compare()
    record_property("stayed compiled", sum(stayed_compiled))
    assert sum(stayed_compiled) > len(stayed_compiled) / 2, "or the compiler is hardly tested"
