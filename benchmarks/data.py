"""Speed of getting data out: tables, pictures, and what a sweep's options cost."""

from collections.abc import Callable
from functools import partial

import numpy as np
from stepping import TRIES, Figures, classic, seconds_for

from wator import Ocean, Settings, Shark, Tuna, sweep


class Census(Tuna):
    """Remembers a whole number, a decimal, a flag and a word."""

    meals, energy, sick, mood = 0, 1.5, False, "calm"

    def act(self):
        self.meals, self.energy, self.sick, self.mood = 1, 2.5, True, "wild"


def _best(work: Callable[[], object]) -> float:
    return min(seconds_for(work) for _ in range(TRIES))


def _million(prey: type[Tuna]) -> Ocean:
    ocean = Ocean(1500, seed=1)
    ocean.populate(prey, 850_000)
    ocean.populate(Shark, 150_000)
    return ocean


def million_fish() -> Figures:
    plain, remembering = _million(Tuna), _million(Census)
    return {
        "table, ms": 1000 * _best(plain.table),
        "table with four memories, ms": 1000 * _best(remembering.table),
        "notebook picture, ms": 1000 * _best(plain._repr_png_),
    }


def explain() -> Figures:
    """The turn of a fish in the middle row."""
    figures = {}
    for side in (64, 1700):
        ocean = classic(side, side, threads=None)
        ocean.step()
        cells = np.argwhere(ocean.kinds)
        row, col = cells[len(cells) // 2].tolist()
        figures[f"{len(cells):,} fish, ms"] = 1000 * _best(partial(ocean.explain, row, col))
    return figures


def sweep_options() -> Figures:
    """20 runs of the default game for 1,000 steps, on one worker."""
    run = partial(sweep, Settings(seed=1), steps=1000, runs=20, workers=1)
    options = {
        "none": {},
        "until extinct": {"until": "extinct"},
        "until a function": {"until": lambda ocean: False},
        "every 10": {"every": 10},
        "every 1": {"every": 1},
    }
    return {f"{name}, s": _best(partial(run, **given)) for name, given in options.items()}


MEASURES: dict[str, Callable[[], Figures]] = {
    "data: a million fish": million_fish,
    "data: explain": explain,
    "data: sweep options": sweep_options,
}
