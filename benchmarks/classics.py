"""Schelling and wolf-sheep beside Mesa's own examples, from an empty start to the last step.

The sizes and numbers are those of JuliaDynamics/ABMFrameworksComparison.
"""

import gc
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

import numpy as np

import wator
from wator import Fish, Layer, Ocean, Setting, Shark, Tuna, load_species

GALLERY = Path(wator.__file__).parents[1] / "assets" / "gallery"
SCHELLING_STEPS = 20
WOLF_SHEEP_STEPS = 100
SHEEP_GAIN = 5
WOLF_GAIN = 13
OUR_RUNS = 25
MESA_RUNS = 9
MOST_SECONDS = 8  # after which no more runs are started

Run = Callable[[int], int]  # from a seed to the number of turns that were taken


class Town(NamedTuple):
    side: int
    agents: int
    radius: int
    wanted: float


class Meadow(NamedTuple):
    side: int
    sheep: int
    wolves: int
    sheep_fertility: float
    wolf_fertility: float
    regrowth: int


# The models, for Wator.


class WideDamsel(Tuna):
    """The gallery's damsel, but it looks two cells away."""

    gestation = None
    wanted = Setting(0.4, low=0, high=1)

    def seek(self, own_species):
        neighbors = self.count_around(Tuna, 2)
        if self.count_around(own_species, 2) < self.wanted * neighbors:
            self.jump()


class WideGold(WideDamsel):
    def act(self):
        self.seek(WideGold)


class WideBlue(WideDamsel):
    def act(self):
        self.seek(WideBlue)


grass = Layer("grass", grow=1)  # the steps since it was eaten


class Animal:
    gestation = None

    def born(self, parent):
        parent.energy /= 2
        self.energy = parent.energy

    def live_on(self):
        self.energy -= 1
        if self.energy < 0:
            self.die()
        elif self.chance(self.fertility) and (room := self.empty_neighbors()):
            self.spawn(self.choose(room), self.direction)


class Sheep(Animal, Tuna):
    energy = 0.0
    fertility = Setting(0.2)
    regrowth = Setting(20)

    def act(self):
        free = self.empty_neighbors()
        grassy = [there for there in free if grass[there] >= self.regrowth]
        self.move(self.choose_or(grassy, self.choose_or(free, self.location)))
        if grass[self.location] >= self.regrowth:
            grass[self.location] = 0
            self.energy += SHEEP_GAIN
        self.live_on()


class Wolf(Animal, Shark):
    starvation = None
    energy = 0.0
    fertility = Setting(0.1)

    def act(self):
        anywhere = self.choose_or(self.empty_neighbors(), self.location)
        there = self.choose_or(self.prey_neighbors(), anywhere)
        if self.eat(there):
            self.energy += WOLF_GAIN
        self.move(there)
        self.live_on()


@cache
def _damsels() -> list[type[Fish]]:
    return list(load_species(next(GALLERY.glob("*-schelling.py"))))


def _turns_in(ocean: Ocean, steps: int) -> int:
    at_start = sum(ocean.counts().values())
    return at_start + sum(int(counts[:-1].sum()) for counts in ocean.record(steps).values())


def our_schelling(town: Town, seed: int) -> int:
    ocean = Ocean(town.side, wrap=False, seed=seed, threads=1)
    for species in _damsels() if town.radius == 1 else (WideGold, WideBlue):
        ocean.configure(species, wanted=town.wanted)
        ocean.populate(species, town.agents // 2)
    return _turns_in(ocean, SCHELLING_STEPS)


def our_wolf_sheep(meadow: Meadow, seed: int) -> int:
    dice = np.random.default_rng(seed)
    ocean = Ocean(meadow.side, seed=seed, threads=1)
    ocean.configure(Sheep, fertility=meadow.sheep_fertility, regrowth=meadow.regrowth)
    ocean.configure(Wolf, fertility=meadow.wolf_fertility)
    ocean.configure(grass, most=meadow.regrowth)
    herds = (Sheep, meadow.sheep, SHEEP_GAIN), (Wolf, meadow.wolves, WOLF_GAIN)
    for species, number, gain in herds:
        ocean.populate(species, number, memory={"energy": dice.random(number) * 2 * gain})
    shape = meadow.side, meadow.side
    to_wait = dice.integers(meadow.regrowth, size=shape) * (dice.random(shape) < 0.5)
    ocean.layer(grass)[:] = meadow.regrowth - to_wait
    return _turns_in(ocean, WOLF_SHEEP_STEPS)


# Mesa's, with their data collectors switched off once they are made.


def mesas_schelling(town: Town, seed: int) -> int:
    from mesa.examples.basic.schelling.model import Schelling

    density = town.agents / town.side**2
    model = Schelling(town.side, town.side, density, 0.5, town.wanted, town.radius, seed=seed)
    model.datacollector.collect = lambda _: None
    for _ in range(SCHELLING_STEPS):
        model.step()
    return len(model.agents) * SCHELLING_STEPS


def mesas_wolf_sheep(meadow: Meadow, seed: int) -> int:
    from mesa.examples.advanced.wolf_sheep.model import WolfSheep
    from mesa.experimental.devs import ABMSimulator

    simulator = ABMSimulator()
    model = WolfSheep(
        width=meadow.side,
        height=meadow.side,
        initial_sheep=meadow.sheep,
        initial_wolves=meadow.wolves,
        sheep_reproduce=meadow.sheep_fertility,
        wolf_reproduce=meadow.wolf_fertility,
        sheep_gain_from_food=SHEEP_GAIN,
        wolf_gain_from_food=WOLF_GAIN,
        grass_regrowth_time=meadow.regrowth,
        seed=seed,
        simulator=simulator,
    )
    model.datacollector.collect = lambda _: None
    turns = 0
    for _ in range(WOLF_SHEEP_STEPS):
        turns += len(model.agents) - meadow.side**2  # each patch of grass is an agent too
        simulator.run_for(1)
    return turns


def _timed(run: Run, seed: int) -> tuple[float, int]:
    """Milliseconds of the processor, and turns."""
    start = process_time()
    turns = run(seed)
    return (process_time() - start) * 1000, turns


def _typical(run: Run, most_runs: int) -> tuple[float, float]:
    """The medians of both, over seeds 1 and up."""
    gc.collect()
    results = []
    deadline = process_time() + MOST_SECONDS
    while len(results) < most_runs and process_time() < deadline:
        results.append(_timed(run, len(results) + 1))
    times, turns = zip(*results, strict=True)
    return median(times), median(turns)


def side_by_side(ours: Callable[..., int], mesas: Callable[..., int], size: tuple) -> dict:
    import mesa.examples  # noqa: F401  (so that importing is not timed)

    first_ms, _ = _timed(partial(ours, size), 0)
    our_ms, our_turns = _typical(partial(ours, size), OUR_RUNS)
    mesa_ms, mesa_turns = _typical(partial(mesas, size), MESA_RUNS)
    return {
        "ms": our_ms,
        "Mesa": mesa_ms,
        "× Mesa": mesa_ms / our_ms,
        "our turns over Mesa's": our_turns / mesa_turns,
        "first run, ms": first_ms,
    }


schelling = partial(side_by_side, our_schelling, mesas_schelling)
wolf_sheep = partial(side_by_side, our_wolf_sheep, mesas_wolf_sheep)

MEASURES = {
    "mesa Schelling, small": partial(schelling, Town(40, 1000, 1, 3 / 8)),
    "mesa Schelling, large": partial(schelling, Town(100, 8000, 2, 8 / 24)),
    "mesa wolf-sheep, small": partial(wolf_sheep, Meadow(25, 60, 40, 0.2, 0.1, 20)),
    "mesa wolf-sheep, large": partial(wolf_sheep, Meadow(100, 1000, 500, 0.4, 0.2, 10)),
}
