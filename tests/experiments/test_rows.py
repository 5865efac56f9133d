"""What a sweep notes of a run: measures, the burn-in, rows on the way, and early ends."""

import numpy as np
import pandas as pd
import pytest

from wator import Layer, Ocean, Setting, Settings, Shark, Tuna, sweep
from wator.model.species import programs

SMALL = Settings(rows=12, cols=12, seed=1)


def counts_in(row, start=SMALL, **changes):
    """From the start, for the run of this row, by stepping it here."""
    ocean = start.changed({"seed": row["seed"], **changes}).build()
    first = pd.DataFrame([{kind.__name__: count for kind, count in ocean.counts().items()}])
    return pd.concat([first, pd.DataFrame(ocean.record(row["steps"]))], ignore_index=True)


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({"burn_in": 7}, [25]),
        ({"burn_in": 25}, [25]),
        ({"every": 10}, [0, 10, 20, 25]),
        ({"every": 10, "burn_in": 5}, [5, 15, 25]),
    ],
)
def test_each_row_sums_up_its_run_from_the_burn_in_to_its_step(options, steps):
    measure = {"sharks": lambda ocean: np.int64(ocean.count(Shark))}
    rows = sweep(SMALL, steps=25, runs=2, workers=1, measure=measure, **options)
    assert pd.DataFrame(rows).steps.tolist() == steps * 2
    for row in rows:
        counts = counts_in(row)[options.get("burn_in", 0) :]
        assert row["Tuna_mean"] == pytest.approx(counts.Tuna.mean(), abs=0.001)
        assert row["sharks"] == row["Shark"] == counts.Shark.iloc[-1]
        assert type(row["sharks"]) is int


@pytest.mark.parametrize("every", [None, 50])
def test_until_extinct_ends_in_the_very_step_and_measures_that_ocean(every):
    options = {"steps": 300, "runs": 12, "workers": 1, "every": every}
    rows = sweep(SMALL, until="extinct", measure={"at": lambda ocean: ocean.steps}, **options)
    asked = sweep(SMALL, until=lambda ocean: 0 in ocean.counts().values(), **options)
    assert [row.pop("at") for row in rows] == [row["steps"] for row in rows]
    assert rows == asked
    ended = [row for row in rows if not (row["Tuna"] and row["Shark"])]
    assert len({row["steps"] for row in ended}) > 3
    for row in ended:
        assert counts_in(row).all(axis=1).tolist() == [True] * row["steps"] + [False]


def test_a_species_that_never_had_fish_does_not_end_a_run():
    vary = {"Shark.count": [0, 5], "Shark.starvation": [1]}
    without, starved = sweep(SMALL, steps=40, burn_in=30, vary=vary, until="extinct", workers=1)
    assert without["steps"] == 40
    assert starved["steps"] == starved["Shark_extinct"] < 30
    assert starved["Tuna_mean"] is None


def test_a_mistake_after_the_end_of_a_run_is_not_met():
    class Fragile(Tuna):
        def act(self):
            self.hunger = 1 // (self.ocean.steps < 5)

    ocean = Ocean.from_text("Fragile> # S>", wrap=False, plain=True)
    ocean.configure(Shark, starvation=3)
    assert sweep(ocean, steps=50, until="extinct")[0]["steps"] == 3


def test_a_sweep_from_an_ocean_gives_its_other_futures_and_leaves_it_alone():
    ocean = SMALL.build()
    ocean.step(5)
    ocean.layer(Layer("depth"))[:3] = 1
    before, measure = ocean.copy(), {"deep": lambda ocean: ocean.layer("depth").sum()}
    rows = sweep(ocean, steps=9, runs=3, workers=1, measure=measure)
    assert ocean == before
    for row in rows:
        assert (row["Tuna"], row["deep"]) == (ocean.copy(seed=row["seed"]).record(9)[Tuna][-1], 36)
    assert len({row["Tuna_mean"] for row in rows}) == 3


def test_varying_ones_own_settings_compiles_once(monkeypatch):
    food = Layer("food")

    class Grazer(Tuna):
        greed = Setting(0.5, low=0, high=1)
        gestation = None
        eaten = 0.0

        def act(self):
            self.eaten += self.greed * food[self.location]

    compiled, compile_one = [], programs._compiled
    monkeypatch.setattr(programs, "_compiled", lambda c: compiled.append(c) or compile_one(c))
    rows = sweep(
        Settings.of({"size": 4, "species": {"Grazer": {"density": 0.5}}}),
        steps=2,
        vary={"Grazer.greed": np.linspace(0, 1, 3), "food.grow": [0.5, 1]},
        measure={"eaten": lambda ocean: ocean.table()["eaten"].sum()},
        workers=1,
    )
    assert [row["eaten"] for row in rows] == [0, 0, 2, 4, 4, 8]
    assert sum(issubclass(cls, Grazer) for cls in compiled) == 1
    assert not programs.is_plain(Grazer)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": {"x": lambda ocean: 1 / 0}}, "'x' failed at step 3: ZeroDivision.*with seed"),
        ({"until": lambda ocean: ocean.to_array()}, "until failed at step 0"),
        ({"measure": {"Tuna": len}}, "two columns called Tuna"),
        ({"measure": len}, "a function for each column"),
        ({"measure": {"x": 3}}, "a function for each column"),
        ({"until": 100}, 'until is "extinct"'),
        ({"every": 0}, "every must be at least 1"),
        ({"burn_in": 4}, "at most 3"),
        ({"every": 1, "runs": 5_000_000}, "at most 10,000,000 rows"),
        ({"vary": {"Tuna.count": [1], "Tuna.density": [0.5]}}, "varied twice"),
        ({"plot_column": "Tuna"}, "name the plot's file"),
        ({"plot_column": "Cod", "plot": "a.png"}, "no column 'Cod'"),
    ],
)
def test_a_mistaken_sweep_names_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        sweep(SMALL, steps=3, workers=1, **options)
