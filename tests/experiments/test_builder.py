"""A sweep that starts from a function gives each run its own ocean, and keeps its promises."""

import random
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from wator import DarterFish, Layer, Ocean, Shark, Tuna, sweep
from wator.model.ocean.ocean import ROCK

QUICK = {"steps": 6, "seed": 1, "workers": 1}
ROCKS = {"rocks": lambda ocean: int(np.flatnonzero(ocean.kinds == ROCK).sum())}


def reef(seed, rock=0.2, sharks=4):
    np.random.seed(seed)
    ocean = Ocean(12, seed=seed)
    ocean.paint(ROCK, *np.nonzero(np.random.random((12, 12)) < rock))
    ocean.populate(Tuna, 30)
    if sharks:
        ocean.populate(Shark, sharks)
    return ocean


def test_each_run_has_its_own_landscape_and_can_be_replayed():
    vary = {"Shark.starvation": [1, 5], "rock": [0.1, 0.3]}
    rows = sweep(reef, runs=2, vary=vary, measure=ROCKS, **QUICK)
    assert len({row["rocks"] for row in rows}) == 8
    assert [row["rock"] for row in rows] == [0.1, 0.1, 0.3, 0.3] * 2
    for row in rows:
        ocean = reef(row["seed"], row["rock"])
        ocean.configure(Shark, starvation=row["Shark.starvation"])
        ocean.step(6)
        assert (row["Tuna"], row["Shark"]) == (ocean.count(Tuna), ocean.count(Shark))


def test_the_rows_are_the_same_elsewhere(elsewhere):
    options = {"steps": 6, "seed": 1, "runs": 3, "vary": {"rock": [0.1, 0.3]}, "measure": ROCKS}
    build = partial(reef, sharks=9)
    assert sweep(build, **options, **elsewhere) == sweep(build, **options, workers=1)


def test_a_species_that_only_some_arguments_bring_has_columns():
    rows = sweep(reef, vary={"sharks": [0, 9], "Shark.starvation": [20]}, **QUICK)
    assert [row["Shark"] > 0 for row in rows] == [False, True]


def test_a_function_may_define_its_own_species():
    def build(seed, limit):
        class Brief(Tuna):
            def act(self):
                if self.ocean.steps >= limit:
                    self.die()

        ocean = Ocean(5, seed=seed, plain=True)
        ocean.populate(Brief, 3)
        return ocean

    assert [row["Brief_extinct"] for row in sweep(build, vary={"limit": [1, 3]}, **QUICK)] == [2, 4]


def with_unseeded_rock(seed):
    return reef(seed, rock=random.random() / 2 if seed > 9 else 0)


def with_rare_darters(seed):
    ocean = reef(seed)
    if seed > 9:
        ocean.populate(DarterFish, 1)
    return ocean


@pytest.mark.parametrize(
    ("build", "vary", "cause"),
    [
        (lambda seed: reef(1), {}, "must give its seed to the ocean"),
        (lambda seed: Ocean(5), {}, "must give its seed to the ocean"),
        (lambda seed: None, {}, "must return an Ocean, not None"),
        (lambda seed, needed: None, {}, "failed with seed 1: TypeError.*needed"),
        (with_unseeded_rock, {}, r"with_unseeded_rock\(\) made two different oceans"),
        (with_rare_darters, {}, "no column for DarterFish"),
        (lambda seed, depth: reef(seed), {"depth": [1, 2]}, "same ocean with every value"),
        (lambda seed, **_: reef(seed), {"depth": [1, 2]}, "same ocean with every value"),
        (reef, {"rocks": [1, 2]}, "rocks cannot be varied"),
        (reef, {"seed": [1, 2]}, "seed cannot be varied"),
        (reef, {"size": [9, 10]}, r"make it a parameter of reef\(\)"),
        (reef, {"Tuna.count": [9, 10]}, r"make it a parameter of reef\(\)"),
        (reef, {"DarterFish.gestation": [9, 10]}, "there is no DarterFish here"),
    ],
)
def test_what_would_mislead_is_refused(build, vary, cause):
    with pytest.raises(ValueError, match=cause):
        sweep(build, runs=5, vary=vary, **QUICK)


def test_what_the_function_has_placed_is_varied_through_it_alone():
    kelp = Layer("kelp")

    class Picky(Tuna):
        taste = 0.5

        def act(self):
            kelp[self.location] = self.taste

    def build(seed, taste=0.1):
        ocean = Ocean(5, seed=seed, plain=True)
        ocean.populate(Picky, 1, memory={"taste": taste})
        return ocean

    def through_the_class(seed, taste):
        Picky.taste = taste
        return build(seed)

    most = {"most": lambda ocean: ocean.layer("kelp").max()}
    rows = sweep(build, vary={"taste": [1.0, 2.0]}, measure=most, **QUICK)
    assert [row["most"] for row in rows] == [1, 2]
    for setting in ("Picky.taste", "kelp.start"):
        with pytest.raises(ValueError, match="make it a parameter of build"):
            sweep(build, vary={setting: [1, 2]}, **QUICK)
    with pytest.raises(ValueError, match="changes a global or a class variable that Picky uses"):
        sweep(through_the_class, vary={"taste": [1.0, 2.0]}, **QUICK)


def test_a_table_gains_runs_only_from_the_same_function():
    options = {"steps": 6, "workers": 1, "vary": {"rock": [0.1, 0.3]}}
    few = sweep(reef, runs=2, out="t.csv", seed=1, **options)
    before = Path("t.csv").read_bytes()
    with pytest.raises(ValueError, match="a change in the starting ocean"):
        sweep(lambda seed, rock: reef(seed, rock, 4 + (seed > 9)), runs=3, out="t.csv", **options)
    assert Path("t.csv").read_bytes() == before
    more = sweep(reef, runs=3, out="t.csv", **options)
    assert more == sweep(reef, runs=3, seed=1, **options)
    assert all(row in more for row in few)


def test_an_argument_that_no_cell_holds_is_refused_with_a_file():
    def build(seed, shape):
        return reef(seed, *shape)

    options = {"vary": {"shape": [(0.1, 2), (0.2, 3)]}, **QUICK}
    assert [row["shape"] for row in sweep(build, **options)] == [(0.1, 2), (0.2, 3)]
    with pytest.raises(ValueError, match="shape has a value that a cell"):
        sweep(build, out="t.csv", **options)
