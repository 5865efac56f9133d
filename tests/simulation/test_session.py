"""What the player hears of new steps."""

import numpy as np

from wator import Shark, Tuna
from wator.simulation.session import extinctions


def test_a_species_has_not_died_out_while_another_may_become_it():
    class Tadpole(Tuna):
        def act(self):
            self.become(Shark)

    def news(tadpoles):
        counts = {Tadpole: np.array([tadpoles] * 2), Shark: np.array([1, 0])}
        return [message.text for message in extinctions(0, {Tadpole: tadpoles, Shark: 1}, counts)]

    assert (news(3), news(0)) == ([], ["Shark died out at step 2."])
