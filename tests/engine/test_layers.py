"""A layer's update gives the vocabulary's numbers, whatever runs it."""

import numpy as np
import pytest

from wator import Layer, Ocean, Tuna
from wator.model.ocean.ocean import ROCK


def after_a_step(amounts, is_open, wrap):
    """For a spread of 0.3, a fade of 0.02, and growth of 0.05 up to 1."""
    edge = "wrap" if wrap else "constant"
    around = np.pad(amounts, 1, edge)
    open_around = np.pad(is_open, 1, edge)
    sides = np.s_[:-2, 1:-1], np.s_[2:, 1:-1], np.s_[1:-1, :-2], np.s_[1:-1, 2:]
    inflow = sum((around[side] - amounts) * open_around[side] for side in sides)
    faded = (amounts + 0.3 / 4 * inflow) * (1 - 0.02)
    return np.maximum(faded, np.minimum(faded + 0.05, 1)) * is_open


@pytest.mark.parametrize("how", [{"threads": 1}, {"threads": 3}, {"plain": True}])
@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("shape", [(1, 7), (7, 1), (2, 2), (3, 6000), (130, 141)])
@pytest.mark.parametrize("fish", [0, 1])
def test_a_layer_has_the_same_numbers_on_any_threads_and_plain(shape, wrap, how, fish):
    dice = np.random.default_rng(1)
    ocean = Ocean(*shape, wrap=wrap, seed=1, **how)
    is_open = dice.random(shape) > 0.2
    ocean.paint(ROCK, *np.nonzero(~is_open))
    ocean.populate(Tuna, fish)
    scent = Layer("scent", spread=0.3, fade=0.02, grow=0.05)
    expected = ocean.layer(scent)[:] = dice.random(shape) * 2
    ocean.step(3)
    for _ in range(3):
        expected = after_a_step(expected, is_open, wrap)
    assert np.array_equal(ocean.layer(scent), expected)
