"""The engine records who was born in the last step, and who ate."""

import numpy as np
import pytest

from wator import BasicFish, Direction, Ocean, Shark, Tuna

pytestmark = pytest.mark.parametrize("plain", [False, True])


def after_a_step(ocean):
    ocean.step()
    return ocean.details(np.s_[:, :])


def test_births_and_bites_add_up_to_the_change_in_the_counts(plain):
    ocean = Ocean(20, seed=1, plain=plain)
    ocean.configure(Tuna, gestation=None)
    ocean.configure(Shark, gestation=3, starvation=None)
    ocean.populate(Tuna, 150)
    ocean.populate(Shark, 20)
    for _ in range(8):
        tuna, sharks = ocean.count(Tuna), ocean.count(Shark)
        fish = after_a_step(ocean)
        assert fish.has_eaten.sum() == tuna - ocean.count(Tuna)
        assert fish.was_born.sum() == ocean.count(Shark) - sharks


def test_a_fish_that_resets_its_own_age_and_hunger_shows_no_birth_and_no_bite(plain):
    class Pretender(Shark):
        def act(self):
            self.age = self.hunger = 0

    ocean = Ocean(5, seed=1, plain=plain)
    ocean.place(Pretender, 2, 2)
    ocean.follow(2, 2)
    fish = after_a_step(ocean)
    assert not fish.has_eaten.any() and not fish.was_born.any()
    assert ocean.followed == (2, 2)


def test_a_bite_from_afar_counts_though_the_fish_stays_hungry_and_changes_species(plain):
    class Sniper(Tuna):
        eats = (Shark,)

        def act(self):
            self.eat(self.ahead(3))
            self.hunger = 5
            self.become(Tuna)

    ocean = Ocean(1, 7, wrap=False, order="reading", plain=plain)
    ocean.place(Sniper, 0, 1, Direction.EAST)
    ocean.place(Shark, 0, 4)
    assert np.argwhere(after_a_step(ocean).has_eaten).tolist() == [[0, 1]]
    assert not after_a_step(ocean).has_eaten.any()


def test_a_parent_that_stays_put_is_not_taken_for_a_newborn(plain):
    ocean = Ocean(3, seed=1, plain=plain)
    ocean.configure(BasicFish, breed_chance=1)
    ocean.place(BasicFish, 1, 1)
    assert np.argwhere(after_a_step(ocean).was_born).tolist() == [[0, 1], [1, 0], [1, 2], [2, 1]]


def test_a_newborn_that_is_pushed_aside_is_still_a_newborn(plain):
    class Pusher(Tuna):
        def act(self):
            self.spawn(self.ahead(), self.direction)
            self.swap(self.ahead())

    ocean = Ocean(1, 3, plain=plain)
    ocean.place(Pusher, 0, 0, Direction.EAST)
    fish = after_a_step(ocean)
    assert fish.was_born.tolist() == [[True, False, False]]
    assert fish.moved_cols.tolist() == [[0, 1, 0]]
