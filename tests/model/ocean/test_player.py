from collections import Counter

import pytest

from wator import DewdneyShark, Direction, Ocean, Shark, Tuna
from wator.model.species import SpeciesError
from wator.model.species.catalog import BUILT_IN

SWIMMERS = [species for species in BUILT_IN if not species.__abstractmethods__]


def steered(picture, row, col, **options):
    ocean = Ocean.from_text(picture, plain=True, seed=1, **options)
    ocean.take_control(row, col)
    return ocean


@pytest.mark.parametrize("species", SWIMMERS)
def test_every_species_goes_one_cell_where_it_is_steered(species):
    ocean = Ocean(9, plain=True, seed=1)
    ocean.place(species, 4, 4, Direction.EAST)
    ocean.take_control(4, 4)
    for way, cell in zip(Direction, [(3, 4), (3, 5), (4, 5), (4, 4)], strict=True):
        ocean.steer(way)
        ocean.step()
        assert ocean.player.cell == cell
        assert type(ocean[cell]) is species


def test_a_shark_bites_what_is_in_front_of_it_before_that_can_flee():
    ocean = steered(". . .\nS> T .\n. . .", 1, 0)
    ocean.step()
    assert (ocean.player.meals, ocean.player.score, ocean.count(Tuna)) == (1, 10, 0)


def test_a_steered_shark_starves_on_time():
    ocean = steered("S> #", 0, 0)
    ocean.step(Shark.starvation - 1)
    assert ocean.player.is_alive
    ocean.step()
    assert (ocean.player.fate, ocean.player.meals, ocean.count(Shark)) == ("starved", 0, 0)


def test_an_eaten_tuna_can_go_on_as_its_young():
    ocean = steered("T> . DewdneyShark", 0, 0, wrap=False)
    ocean.configure(Tuna, gestation=1)
    ocean.step()
    assert (ocean.player.fate, ocean.player.young) == ("eaten", ((0, 0),))
    ocean.go_on_as_young()
    assert (ocean.player.is_alive, ocean.player.cell, ocean.player.score) == (True, (0, 0), 25)


def test_the_counts_stay_true_and_compiled_agrees_with_plain():
    oceans = [Ocean(12, seed=5, plain=plain) for plain in (True, False)]
    for ocean in oceans:
        ocean.populate(Tuna, 60)
        ocean.place(DewdneyShark, 0, 0, Direction.EAST)
        ocean.take_control(0, 0)
        ocean.step(10)
        assert ocean.counts() == Counter(map(type, ocean))
    assert oceans[0] == oceans[1]
    assert oceans[0].player.births == 1


def test_a_step_that_fails_takes_back_the_players_move_too():
    class Faulty(Tuna):
        def act(self):
            raise KeyError

    ocean = steered("S> T . . .", 0, 0)
    ocean.place(Faulty, 0, 3)
    before = ocean.copy()
    with pytest.raises(SpeciesError):
        ocean.step()
    assert (ocean, ocean.player) == (before, before.player)


def test_painting_over_the_steered_fish_ends_its_game():
    ocean = steered("S> . .", 0, 0)
    ocean.place_rock(0, 0)
    assert not ocean.player.is_alive
    ocean.step()
    assert ocean.player is None
