"""The Python API of an ocean."""

import copy
import pickle

import numpy as np
import pytest

from wator import BasicFish, DarterFish, Direction, Fish, Ocean, Shark, Tuna
from wator.model.species import color_of


def small_ocean():
    ocean = Ocean(5, seed=1)
    ocean.populate(Tuna, 6)
    ocean.populate(Shark, 2)
    return ocean


def test_a_placed_fish_is_an_instance_of_its_class():
    ocean = Ocean(6, 9)
    ocean.place(Shark, 3, 4, Direction.EAST)
    fish = ocean[3, 4]
    assert type(fish) is Shark
    assert (fish.row, fish.col, fish.direction, fish.age, fish.hunger) == (3, 4, 1, 0, 0)
    assert ocean[0, 0] is None


def test_placing_replaces_what_is_there():
    ocean = Ocean.from_text("T^ # S^")
    ocean.place(Shark, 0, 0, Direction.WEST)
    ocean.place(Tuna, 0, 1, Direction.SOUTH)
    ocean.place_rock(0, 2)
    assert (ocean.to_text(), ocean.counts()) == ("S< Tv #", {Tuna: 1, Shark: 1})
    assert (ocean[0, 2], ocean.is_rock(0, 2)) == (None, True)
    ocean.remove(0, 0)
    assert ocean.to_array().tolist() == [[0, 1, 255]]


def test_count_is_of_the_exact_species_and_fish_come_in_reading_order():
    ocean = Ocean.from_text(". D^\nB> T<")
    assert [type(fish) for fish in ocean] == [DarterFish, BasicFish, Tuna]
    assert (ocean.count(BasicFish), ocean.count(Shark)) == (1, 0)


def test_a_random_seed_is_known_and_replays():
    first = Ocean(10)
    again = Ocean(10, seed=first.seed)
    for ocean in (first, again):
        ocean.populate(Tuna, 20)
        ocean.place(Shark, 1, 1)
        ocean.step(5)
    assert first == again
    assert len({Ocean(1).seed for _ in range(5)}) > 1


def test_25_fish_fit_in_25_cells_and_26_do_not():
    ocean = Ocean(5)
    ocean.populate(Tuna, 20)
    with pytest.raises(ValueError, match="6 fish do not fit in the 5 empty cells"):
        ocean.populate(Shark, 6)
    ocean.populate(Shark, 5)
    assert ocean.to_array().all()


def test_populate_spreads_cells_headings_and_ages_evenly():
    ocean = Ocean(600, seed=1)
    ocean.populate(Tuna, 90_000)
    fish = ocean.details(np.nonzero(ocean.kinds))
    assert np.bincount(fish.age) / 90_000 == pytest.approx([0.1] * 10, abs=0.005)
    assert np.bincount(fish.direction) / 90_000 == pytest.approx([0.25] * 4, abs=0.005)
    assert ocean.to_array().reshape(6, -1).mean(axis=1) == pytest.approx([0.25] * 6, abs=0.007)


def test_settings_belong_to_one_species_in_one_ocean():
    ocean = Ocean(3)
    ocean.configure(BasicFish, gestation=None)
    assert ocean.life(BasicFish)["gestation"] is None
    assert ocean.life(DarterFish)["gestation"] == Ocean(3).life(BasicFish)["gestation"] == 10


def test_an_observer_hears_once_of_each_step_call_and_each_edit():
    class Listener:
        def update(self, ocean):
            heard.append((ocean.steps, ocean.count(Tuna)))

    heard, ocean = [], Ocean(9)
    ocean.attach(Listener())
    ocean.populate(Tuna, 1)
    ocean.configure(Tuna, gestation=None)
    ocean.step(2000)
    ocean.place_rock(*next((fish.row, fish.col) for fish in ocean))
    assert heard == [(0, 1), (0, 1), (2000, 1), (2000, 0)]


def test_record_gives_the_count_after_each_step():
    ocean, twin = small_ocean(), small_ocean()
    for tuna, sharks in zip(*ocean.record(1100).values(), strict=True):
        twin.step()
        assert twin.counts() == {Tuna: tuna, Shark: sharks}


def test_an_empty_ocean_only_counts_its_steps():
    ocean = Ocean(3)
    ocean.configure(Tuna)
    assert ocean.record(5000)[Tuna].sum() == 0
    assert ocean.steps == 5000


@pytest.mark.parametrize("duplicate", [Ocean.copy, copy.deepcopy, copy.copy, pickle.dumps])
def test_a_copy_has_the_same_future_and_a_life_of_its_own(duplicate):
    ocean = small_ocean()
    ocean.step()
    twin = duplicate(ocean)
    twin = pickle.loads(twin) if isinstance(twin, bytes) else twin
    twin.step(4)
    assert (ocean.steps, ocean == twin) == (1, False)
    ocean.step(4)
    assert ocean == twin


def test_a_followed_fish_is_tracked_across_the_seam_past_its_young_until_it_dies():
    ocean = Ocean.from_text("D> . . . . . . . .\n" + ". . . . . . . . .\n" * 30, seed=1)
    ocean.configure(DarterFish, gestation=5)
    ocean.follow(0, 0)
    ocean.step(5)
    assert (ocean.followed, ocean.count(DarterFish)) == ((0, 1), 2)
    ocean.configure(DarterFish, death_chance=1)
    ocean.step()
    assert ocean.followed is None


@pytest.mark.parametrize(
    ("picture", "wrap", "chances"),
    [
        ("B^ . .\n. . .\n. . .", True, {(0, 2): 1 / 3, (2, 0): 1 / 3, (0, 1): 1 / 3}),
        ("B^ . .\n. . .\n. . .", False, {(0, 1): 1}),
        ("Sl^ .", False, {(0, 0): 0.8, (0, 1): 0.2}),
        ("TD> . .\n. . .", False, {(0, 0): 0.05, (0, 2): 0.9, (1, 0): 0.05}),
        ("S^ T^", False, {(0, 0): 0.75, (0, 1): 0.25}),
    ],
)
def test_outcomes_are_where_a_turn_may_end_with_their_chances(picture, wrap, chances):
    ocean = Ocean.from_text(picture, wrap=wrap)
    before = ocean.copy()
    assert ocean.outcomes(0, 0) == pytest.approx(chances)
    assert ocean == before


def test_a_picture_reads_the_same_however_it_is_typed():
    assert Ocean.from_text("\r\n  Tuna>\t.\r\n\r\n  # darterfishv \r\n").to_text() == "T> .\n#  Dv"


BAD_CALLS = {
    "rows must be at least 1": lambda _: Ocean(0),
    "cols must be at most 10,000": lambda _: Ocean(5, 10**12),
    "rows must be a whole number": lambda _: Ocean(2.5),
    "order must be 'fair' or 'reading'": lambda _: Ocean(5, order="random"),
    "seed must be at least 0": lambda _: Ocean(5, seed=-1),
    "threads must be at least 1": lambda _: Ocean(5, threads=0),
    "steps must be at least 0": lambda o: o.step(-1),
    "steps must be at most 100,000,000": lambda o: o.record(10**12),
    "gestation must be at least 1": lambda o: o.configure(Shark, starvation=3, gestation=0),
    "starvation must be at most 1,000": lambda o: o.configure(Shark, starvation=1001),
    "breed_chance must be at most 1": lambda o: o.configure(BasicFish, breed_chance=7),
    "death_chance must be": lambda o: o.configure(BasicFish, death_chance=float("nan")),
    "Tuna has no setting 'starvation'": lambda o: o.configure(Tuna, starvation=3),
    "count must be at least 0": lambda o: o.populate(Tuna, -1),
    "do not fit": lambda o: o.populate(DarterFish, 18),
    "expected a species": lambda o: o.populate("Tuna", 1),
    "expected a species, such as Tuna, not None": lambda o: o.count(None),
    r"not Tuna\(\)": lambda o: o.place(Tuna(), 0, 0),
    "like Direction.NORTH": lambda o: o.place(Tuna, 0, 0, "north"),
    "Fish is abstract": lambda o: o.place(Fish, 0, 0),
    "row must be a whole number from 0 to 4, not 5": lambda o: o.place(Tuna, 5, 0),
    "col must be a whole number from 0 to 4, not -1": lambda o: o.remove(0, -1),
    "row must be a whole number": lambda o: o[1.0, 2],
    "a cell is a row and a column": lambda o: o[3],
    "direction must be": lambda o: o.place(DarterFish, 0, 0, 4),
    "age must be": lambda o: o.place(DarterFish, 0, 0, age=5000),
    "col must be": lambda o: o.paint(Tuna, [0, 1], [0, 9]),
    "remembers nothing called": lambda o: o.place(DarterFish, 0, 0, memory={"x": 1}),
    "row 1 of the picture has 1 cells": lambda _: Ocean.from_text(". .\n."),
    "row 0, column 1 of the picture": lambda _: Ocean.from_text(". Whale"),
    "the picture is empty": lambda _: Ocean.from_text(" \n"),
    "an observer needs": lambda o: o.attach("print"),
}


@pytest.mark.parametrize("cause", BAD_CALLS)
def test_a_bad_argument_names_the_cause_and_changes_nothing(cause):
    ocean = small_ocean()
    with pytest.raises(ValueError, match=cause):
        BAD_CALLS[cause](ocean)
    assert ocean == small_ocean()


def test_one_ocean_holds_200_species_and_no_more():
    ocean = Ocean(20, seed=1, plain=True)
    for number in range(200):
        ocean.populate(type(f"Tuna{number}", (Tuna,), {}), 1)
    ocean.step()
    assert len(set(ocean.to_array().ravel())) == 201
    assert len({color_of(species) for species in ocean.species}) == 200
    with pytest.raises(ValueError, match="at most 200 species"):
        ocean.populate(Shark, 1)
