"""One thing about every fish at once."""

from enum import Enum

import numpy as np
import pytest

from wator import Ocean, Shark, Tuna

NAN = np.nan


class Mood(Enum):
    CALM = 1
    ANGRY = 2


def values_of(ocean, name):
    return pytest.approx(ocean.readings().of(name).values[0].tolist(), nan_ok=True)


def test_age_is_of_every_fish_and_hunger_of_those_that_eat():
    ocean = Ocean.from_text(". . . #")
    ocean.place(Tuna, 0, 0, age=3)
    ocean.place(Shark, 0, 1, age=5, hunger=2)
    assert values_of(ocean, "age") == [3, 5, NAN, NAN]
    assert values_of(ocean, "hunger") == [NAN, 2, NAN, NAN]
    assert ocean.readings().colors() is None


def test_each_kind_of_memory_reads_as_numbers_or_labels():
    class Moody(Tuna):
        tired = False

        def __init__(self):
            self.mood, self.energy, self._secret = Mood.CALM, 10.0, 1

        def act(self):
            if self.col == 1:
                self.mood, self.energy, self.tired = Mood.ANGRY, None, self.lifetime >= 0
                self.gestation, self.color = None, "orchid"

    ocean = Ocean.from_text("M> M> T>", legend={"M": Moody, "T": Tuna}, plain=True)
    ocean.step(2)
    readings = ocean.readings()
    assert readings.names() == ("age", "hunger", "energy", "gestation", "lifetime", "mood", "tired")
    assert values_of(ocean, "energy") == [10, NAN, NAN]
    assert values_of(ocean, "gestation") == [10, NAN, NAN]
    assert values_of(ocean, "lifetime") == [2, 2, NAN]
    assert readings.of("mood").labels == ("ANGRY", "CALM")
    assert values_of(ocean, "mood") == [1, 0, NAN]
    assert readings.of("tired").labels == ("False", "True")
    assert values_of(ocean, "tired") == [0, 1, NAN]
    assert readings.colors()[0, 1:].tolist() == [0xFFDA70D6, 0]
