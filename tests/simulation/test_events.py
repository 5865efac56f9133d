import numpy as np

from wator import BasicFish, Ocean, Shark, Tuna
from wator.simulation.events import Events
from wator.simulation.frame import Frame


def events_of_a_step(ocean):
    before = Frame.of(ocean)
    ocean.step()
    return Events.between(before, Frame.of(ocean))


def test_births_and_bites_add_up_to_the_change_in_the_counts():
    ocean = Ocean(20, seed=1, plain=True)
    ocean.configure(Tuna, gestation=None)
    ocean.configure(Shark, gestation=3, starvation=None)
    ocean.populate(Tuna, 150)
    ocean.populate(Shark, 20)
    for _ in range(8):
        tuna, sharks = ocean.count(Tuna), ocean.count(Shark)
        events = events_of_a_step(ocean)
        assert events.biting.sum() == tuna - ocean.count(Tuna)
        assert events.born.sum() == ocean.count(Shark) - sharks


def test_an_eater_that_never_gets_hungry_does_not_seem_to_bite_water():
    class Nibbler(Tuna):
        eats = (Tuna,)

        def act(self):
            self.move(self.ahead())

    ocean = Ocean(5, seed=1, plain=True)
    ocean.place(Nibbler, 2, 2)
    assert not events_of_a_step(ocean).biting.any()


def test_a_parent_that_stays_put_is_not_taken_for_a_newborn():
    ocean = Ocean(3, seed=1, plain=True)
    ocean.configure(BasicFish, breed_chance=1)
    ocean.place(BasicFish, 1, 1)
    assert np.argwhere(events_of_a_step(ocean).born).tolist() == [[0, 1], [1, 0], [1, 2], [2, 1]]
