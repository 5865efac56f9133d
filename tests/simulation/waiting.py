"""A small ocean, and waiting for the worker."""

import time

from wator import Ocean
from wator.files.scenario import Settings

SMALL = Settings.of({"size": "8x9", "seed": 2, "plain": True})
FRAME = 1 / 60


def until(simulation, condition, seconds=FRAME):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        simulation.tick(seconds)
        time.sleep(0.001)


def settled(simulation):
    """The ocean, once every request so far has been carried out."""
    until(simulation, lambda: simulation.is_settled, seconds=0)
    copy = simulation.read(Ocean.copy).result()
    until(simulation, lambda: simulation.is_settled, seconds=0)
    return copy


def stepped(steps, settings=SMALL):
    ocean = settings.build()
    ocean.step(steps)
    return ocean
