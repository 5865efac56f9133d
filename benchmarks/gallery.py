"""The gallery's oceans that have species files of their own, each grown to a million fish."""

import math
from functools import partial
from pathlib import Path

import numpy as np
from stepping import MILLION, Figures, baseline_ns, ns_a_turn

from wator import Fish, Ocean
from wator.files import read_settings
from wator.files.gallery import name_of, scenarios
from wator.model.ocean.ocean import ROCK
from wator.model.species.traits import traits_of

WARM_UP, STEPS = 200, 10
LEAST_DENSITY = 0.2  # a thinner ocean's time goes into its empty cells
NUMBERS = ("int", "float")
SCENARIOS = {name_of(path): path for path in scenarios() if path.with_suffix(".py").exists()}


def _warmed_up(scenario: Path) -> Ocean:
    ocean = read_settings(scenario).build()
    ocean.step(WARM_UP)
    counts = ocean.counts()
    times_more = LEAST_DENSITY * ocean.rows * ocean.cols / sum(counts.values()) - 1
    if times_more > 0:
        for species, count in counts.items():
            ocean.populate(species, int(count * times_more))
        ocean.step(STEPS)
    return ocean


def grown(scenario: Path, fish: int = MILLION, threads: int | None = 1) -> Ocean:
    """Copies of the scenario's ocean side by side, as it is after WARM_UP steps."""
    small = _warmed_up(scenario)
    side = math.ceil(math.sqrt(fish * small.rows * small.cols / sum(small.counts().values())))
    ocean = Ocean(side, wrap=small.wrap, seed=1, threads=threads)
    cells = np.ix_(np.arange(side) % small.rows, np.arange(side) % small.cols)
    kinds = small.kinds[cells]
    ocean.paint(ROCK, *np.nonzero(kinds == ROCK))
    for layer in small.layers:
        ocean.layer(layer)[:] = small.layer(layer)[cells]
    for species in small.species:
        rows, cols = np.nonzero(kinds == small.kind_of(species))
        originals = rows % small.rows, cols % small.cols
        fish = small.details(originals)
        memory = {
            name: small.readings().of(name).values[originals].astype(kind)
            for name, kind in _numbers_of(species).items()
        }
        ocean.paint(
            species, rows, cols, fish.direction, age=fish.age, hunger=fish.hunger, memory=memory
        )
    ocean.step(STEPS)
    return ocean


def _numbers_of(species: type[Fish]) -> dict[str, str]:
    """The memories that start as numbers in its class body, and their types."""
    memory = traits_of(species).memory
    return {name: codec.kind for name, codec in memory.items() if codec.kind in NUMBERS}


def at_a_million_fish(scenario: Path) -> Figures:
    """On one thread. A turn's time includes its `before_step`, and the layers'."""
    ocean = grown(scenario)
    ours = ns_a_turn(ocean, STEPS)
    return {
        "ns a turn": ours,
        "baseline turns": ours / baseline_ns(),
        "million fish": sum(ocean.counts().values()) / MILLION,
    }


MEASURES = {f"gallery {name}": partial(at_a_million_fish, path) for name, path in SCENARIOS.items()}
