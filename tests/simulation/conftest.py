import pytest

from wator.simulation.simulation import Simulation

from .waiting import SMALL


@pytest.fixture
def simulate():
    made = []

    def simulate(settings=SMALL, *others, **options):
        made.append(Simulation(settings, *others, **options))
        return made[-1]

    yield simulate
    for simulation in made:
        simulation.close()
