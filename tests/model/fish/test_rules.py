"""Breeding, eating, starving and the order of turns."""

from collections import Counter

import numpy as np
import pytest

from wator import (
    BasicFish,
    DarterFish,
    DewdneyShark,
    DewdneyTuna,
    Direction,
    Fish,
    Ocean,
    Settings,
    Shark,
    Tuna,
)
from wator.testing import check_chances, check_step, outcomes


def test_the_class_tree_has_its_shape():
    assert Fish.__abstractmethods__ == {"ok_to_move"}
    assert Tuna.move is Fish.move
    assert Shark.move is not Fish.move


def test_a_fish_with_gestation_three_has_its_first_child_in_step_three():
    ocean = Ocean(9, seed=1)
    ocean.configure(Tuna, gestation=3)
    ocean.place(Tuna, 4, 4)
    ocean.step(2)
    (parent,) = ocean
    assert parent.age == 2
    ocean.step()
    assert [fish.age for fish in ocean] == [0, 0]
    assert ocean[parent.row, parent.col] is not None


def test_a_boxed_in_tuna_breeds_on_its_first_move():
    ocean = Ocean.from_text("DT^ #", wrap=False)
    ocean.step(5000)
    assert ocean[0, 0].age == 10
    ocean.remove(0, 1)
    ocean.step()
    assert ocean.count(DewdneyTuna) == 2


@pytest.mark.parametrize("starvation", [1, 7, 1000])
def test_a_boxed_in_shark_starves_on_time(starvation):
    ocean = Ocean.from_text("S^", wrap=False)
    ocean.configure(Shark, starvation=starvation)
    ocean.step(starvation - 1)
    assert ocean[0, 0].hunger == starvation - 1
    ocean.step()
    assert ocean.count(Shark) == 0


def test_never_means_never():
    ocean = Ocean.from_text("S^ . .")
    ocean.configure(Shark, gestation=None, starvation=None)
    ocean.step(3000)
    (shark,) = ocean
    assert (shark.age, shark.hunger) == (1000, 1000)


def test_a_shark_starves_even_in_the_turn_that_it_breeds():
    ocean = Ocean.from_text("DS> .", wrap=False)
    ocean.configure(DewdneyShark, gestation=1, starvation=1)
    ocean.step()
    (child,) = ocean
    assert (child.col, child.age, child.hunger) == (0, 0, 0)


def test_eating_resets_hunger():
    ocean = Ocean(1, 2, wrap=False)
    ocean.place(DewdneyShark, 0, 0, hunger=6)
    ocean.place(Tuna, 0, 1)
    ocean.step()
    assert (ocean[0, 1].hunger, ocean.count(Tuna)) == (0, 0)


def test_a_blind_shark_finds_its_prey_one_time_in_four_and_never_eats_a_shark():
    check_chances("S^ T^", {". S>": 1 / 4, "S^ T^": 3 / 4}, moves_only=False)
    check_step("S^ DS^", "S^ DS^", moves_only=False)


def test_prey_move_before_predators():
    check_step("DS> D> . .", ". DS> . D>", moves_only=False)


def test_reading_order_goes_by_cell_whatever_the_species():
    check_step("DS> D> . .", ". DS> . .", moves_only=False, order="reading")
    check_step("D> D> . .", "D< . . D>", order="reading")


def test_with_moves_only_nothing_breeds_starves_or_is_eaten():
    ocean = Settings(seed=1).build()
    ocean.moves_only, before = True, ocean.counts()
    ocean.step(50)
    assert ocean.counts() == before
    assert {fish.hunger for fish in ocean} == {0}


def test_a_litter_fills_every_empty_neighbor_and_takes_the_turn():
    ocean = Ocean.from_text(". . .\n. B^ #\n. . .", seed=1)
    ocean.configure(BasicFish, breed_chance=1)
    ocean.step()
    assert [(f.row, f.col) for f in ocean] == [(0, 1), (1, 0), (1, 1), (2, 1)]
    assert ocean[1, 1].direction is Direction.NORTH


def test_a_fish_with_no_room_for_a_litter_acts_as_usual():
    ocean = Ocean.from_text("D^", wrap=False)
    ocean.configure(DarterFish, breed_chance=1)
    ocean.step()
    assert ocean.to_text() == "Dv"


def test_death_and_newborns_headings_are_by_chance():
    ocean = Ocean(600, seed=1)
    ocean.configure(DarterFish, gestation=1, death_chance=1 / 5)
    ocean.paint(DarterFish, *np.mgrid[0:600:3, 0:600:2], Direction.NORTH)
    ocean.step()
    assert ocean.count(DarterFish) / 60_000 == pytest.approx(1.8, abs=0.01)
    headings = ocean.details(np.s_[::3, ::2]).direction
    assert np.bincount(headings.ravel()) / 60_000 == pytest.approx([0.25] * 4, abs=0.01)


@pytest.mark.parametrize(("order", "size"), [("fair", 30), ("reading", 30), ("fair", 400)])
def test_every_fish_acts_exactly_once_and_newborns_wait(order, size):
    class Counting:
        turns = 0

        def act(self):
            self.turns += 1
            super().act()

    class CountingTuna(Counting, DewdneyTuna):
        gestation = 1000

    class CountingDarter(Counting, DarterFish):
        gestation = 1000

    class CountingCannibal(Counting, Shark):
        gestation = 1000

        def ok_to_move(self, there):
            return not self.is_rock(there)

    ocean = Ocean(size, seed=2, order=order, threads=2)
    cells = np.random.default_rng(1).permutation(size * size).reshape(4, -1)
    for species, own in zip((CountingTuna, CountingDarter, CountingCannibal), cells, strict=False):
        ocean.paint(species, *np.divmod(own, size))
    ocean.step(3)
    assert {fish.turns for fish in ocean} == {3}
    assert Counter(map(type, ocean)) == ocean.counts()
    ocean.configure(CountingTuna, gestation=1)
    ocean.step()
    assert {fish.turns for fish in ocean} == {0, 4}


def test_in_reading_order_a_shark_that_eats_ahead_does_not_act_again():
    check_step("DS> Fo> Fo>", ". DS> Fo>", moves_only=False, order="reading")


@pytest.mark.parametrize("before", ["D> . D<", "Dv | . | D^", "D> . TD<", "DS> Fo^ DS<"])
def test_a_contested_cell_goes_to_each_side_half_the_time(before):
    odds = outcomes(before, moves_only=False)
    exact = sum(chance for picture, chance in odds.items() if picture.startswith("."))
    first_won = 0
    for seed in range(600):
        ocean = Ocean.from_text(before.replace("|", "\n"), seed=seed, wrap=False)
        ocean.step()
        first_won += (ocean[0, 0] is None) / 600
    expected = 0.55 if "TD" in before else 0.5  # one that has turned away does not contest
    assert exact == pytest.approx(expected)
    assert first_won == pytest.approx(expected, abs=0.07)


@pytest.mark.parametrize(("size", "steps"), [(100, 4000), (400, 600)])
def test_the_fair_order_makes_no_current(size, steps):
    ocean = Ocean(size, seed=1)
    ocean.moves_only = True
    ocean.populate(Tuna, size * size // 2)
    drift = np.zeros(2)
    for _ in range(steps):
        ocean.step()
        fish = ocean.details(np.s_[:, :])
        drift += fish.moved_rows.sum(), fish.moved_cols.sum()
    assert np.abs(drift / steps / ocean.count(Tuna)).max() < 0.004  # a fixed scan gives 0.036


def test_tiles_leave_no_trace_in_the_density_of_rows_or_columns():
    ocean = Ocean(768, seed=1)
    ocean.moves_only = True
    ocean.populate(DewdneyTuna, 768 * 384)
    density = np.zeros((768, 768))
    for _ in range(300):
        ocean.step(3)
        density += (ocean.kinds != 0) / 300
    by_row_of_a_tile = density.reshape(12, 64, 768).mean(axis=(0, 2))
    by_column_of_a_tile = density.reshape(768, 12, 64).mean(axis=(0, 1))
    assert np.ptp(by_row_of_a_tile) < 0.005
    assert np.ptp(by_column_of_a_tile) < 0.01


@pytest.mark.parametrize(
    ("settings", "tuna", "sharks"), [((3, 10, 3), 0.654, 0.105), ((3, 6, 5), 0.292, 0.184)]
)
@pytest.mark.parametrize("size", [120, 400])
def test_populations_match_an_independent_program(settings, tuna, sharks, size):
    ocean = Ocean(size, seed=1)
    ocean.configure(Tuna, gestation=settings[0])
    ocean.configure(Shark, gestation=settings[1], starvation=settings[2])
    ocean.populate(Tuna, size * size * 30 // 100)
    ocean.populate(Shark, size * size * 5 // 100)
    ocean.step(200)
    shares = [counts.mean() / size**2 for counts in ocean.record(500).values()]
    assert shares == pytest.approx([tuna, sharks], rel=0.025)


def test_with_the_defaults_both_species_live_5000_steps():
    survivors = 0
    for seed in range(100):
        ocean = Settings(seed=seed).build()
        ocean.step(5000)
        survivors += all(ocean.counts().values())
    assert survivors >= 98
