"""The gallery's classic models, each held against its known answer."""

from itertools import product

import numpy as np
import pytest

from wator import Direction
from wator.files import read_settings
from wator.files.gallery import name_of, scenarios
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import find_species, programs

AROUND = [shift for shift in product((-1, 0, 1), repeat=2) if any(shift)]


def scenario(name):
    return read_settings(next(path for path in scenarios() if name_of(path) == name))


def cells_of(ocean, name):
    return ocean.kinds == ocean.kind_of(find_species(name))


def count_around(cells):
    return sum(np.roll(cells, shift, (0, 1)).astype(int) for shift in AROUND)


@pytest.mark.parametrize(
    "name", ["life", "dilemma", "schelling", "sugarscape", "ants", "langton", "coral", "traffic"]
)
def test_each_runs_compiled_in_its_own_ocean(name):
    ocean = scenario(name).build()
    ocean.step(100)
    assert not any(map(programs.is_plain, ocean.species))


def test_life_equals_a_numpy_life_cell_for_cell():
    ocean = scenario("life").build()
    alive = cells_of(ocean, "GlowJelly")
    for _ in range(200):
        living = count_around(alive)
        alive = (living == 3) | (alive & (living == 2))
        ocean.step()
        assert np.array_equal(cells_of(ocean, "GlowJelly"), alive)
    assert alive.any()


RANDOM_DILEMMA = {
    "size": 120,
    "fish": (),
    "species.FairWrasse.density": 0.9,
    "species.CheatWrasse.density": 0.1,
}


def share_of_fair(ocean, steps):
    return ocean.record(steps)[find_species("FairWrasse")].mean() / ocean.kinds.size


def test_in_the_dilemma_0_318_cooperate_after_a_random_start():
    ocean = scenario("dilemma").changed(RANDOM_DILEMMA).build()
    assert ocean.life(find_species("CheatWrasse"))["temptation"] == 1.9
    ocean.step(150)
    assert share_of_fair(ocean, 300) == pytest.approx(0.318, abs=0.01)


def test_one_cheat_makes_a_kaleidoscope_in_which_about_a_third_are_fair():
    ocean = scenario("dilemma").build()
    ocean.step(200)
    fair = cells_of(ocean, "FairWrasse")
    assert np.array_equal(fair, fair.T)
    assert np.array_equal(fair, fair[::-1])
    assert share_of_fair(ocean, 300) == pytest.approx(1 / 3, abs=0.03)


def unhappy_and_alike(town, wanted):
    """Who would move, and the share of all neighbors that are alike. An empty house is 0."""
    neighbors = count_around(town != 0) * (town != 0)
    alike = sum(count_around(town == color) * (town == color) for color in (1, 2))
    return alike < wanted * neighbors, alike.sum() / neighbors.sum()


def schelling_step(town, wanted, dice):
    unhappy, _ = unhappy_and_alike(town, wanted)
    houses = town.ravel()
    empty = np.flatnonzero(houses == 0)
    for old in dice.permutation(np.flatnonzero(unhappy)):
        pick = dice.integers(len(empty))
        houses[empty[pick]] = houses[old]
        houses[old] = 0
        empty[pick] = old


def town_of(ocean):
    return cells_of(ocean, "GoldDamsel") + 2 * cells_of(ocean, "BlueDamsel")


def test_in_schellings_model_exactly_the_unhappy_move():
    ocean = scenario("schelling").build()
    before = town_of(ocean)
    ocean.step()
    fish = ocean.details(np.s_[:, :])
    rows, cols = np.nonzero(fish.moved_rows | fish.moved_cols)
    left = np.zeros(before.shape, bool)
    left[rows - fish.moved_rows[rows, cols], cols - fish.moved_cols[rows, cols]] = True
    assert np.array_equal(left, unhappy_and_alike(before, 0.4)[0])


@pytest.mark.parametrize("wanted", [0.3, 0.4, 0.6])
def test_schellings_model_agrees_with_an_independent_program_step_by_step(wanted):
    def measures(town):
        unhappy, alike = unhappy_and_alike(town, wanted)
        return unhappy.mean(), alike

    changes = {f"species.{name}.wanted": wanted for name in ("GoldDamsel", "BlueDamsel")}
    runs, steps = 8, 15
    ours, theirs = np.zeros((2, runs, steps, 2))
    for seed in range(runs):
        ocean = scenario("schelling").changed(changes | {"seed": seed}).build()
        town = town_of(ocean)
        dice = np.random.default_rng(seed)
        for step in range(steps):
            ocean.step()
            schelling_step(town, wanted, dice)
            ours[seed, step] = measures(town_of(ocean))
            theirs[seed, step] = measures(town)
    assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=0.02)
    assert ours[:, -1, 1].mean() > 0.7


def test_on_the_sugarscape_sight_rises_appetite_falls_and_wealth_is_skewed():
    firsts, lasts = [], []
    for seed in range(10):
        ocean = scenario("sugarscape").changed({"seed": seed}).build()
        firsts.append(ocean.table())
        ocean.step(200)
        lasts.append(ocean.table())
        assert (ocean.layer("seagrass") <= ocean.layer("banks")).all()
    first, last = (
        {name: np.concatenate([table[name] for table in tables]) for name in firsts[0]}
        for tables in (firsts, lasts)
    )
    assert set(first["sight"]) == {1, 2, 3, 4, 5, 6}
    assert last["sight"].mean() > first["sight"].mean() + 0.15
    assert last["appetite"].mean() < first["appetite"].mean() - 0.4
    assert abs(skewness(first["wealth"])) < 0.1
    assert skewness(last["wealth"]) > 1


def skewness(values):
    return np.mean(((values - values.mean()) / values.std()) ** 3)


def test_more_food_comes_home_with_the_trail_than_without():
    def brought_home(marking, seed):
        ocean = shipped.changed({"species.LadenCrab.marking": marking, "seed": seed}).build()
        food = ocean.layer("scraps").sum()
        ocean.step(400)
        home = ocean.layer("larder").sum()
        assert home + ocean.layer("scraps").sum() + cells_of(ocean, "LadenCrab").sum() == food
        return home

    shipped = scenario("ants")
    with_trail = np.array([brought_home(1, seed) for seed in range(20)])
    without = np.array([brought_home(0, seed) for seed in range(20)])
    assert (with_trail > without).all()
    assert with_trail.mean() > 2 * without.mean() > 0


def test_langtons_ant_builds_a_highway_of_period_104():
    ocean = scenario("langton").build()
    ocean.step(10_000)
    (snail,) = ocean
    ocean.follow(snail.row, snail.col)
    path = []
    for _ in range(5 * 104):
        ocean.step()
        path.append(ocean.followed)
    moves = np.diff(path, axis=0)
    periods = [n for n in range(1, 200) if np.array_equal(moves[n:], moves[:-n])]
    assert periods == [104]
    assert abs(moves[:104].sum(axis=0)).tolist() == [2, 2]


def test_coral_has_a_dimension_of_about_1_7():
    """Its mass grows as its radius to that power, while the larvae are few enough."""
    thin = {"size": 160, "rocks": ((80, 80),), "species.CoralLarva.density": 0.03}
    dimensions = []
    for seed in range(6):
        ocean = scenario("coral").changed(thin | {"seed": seed, "threads": 1}).build()
        masses, radii = [0], [0]
        while masses[-1] < 400:
            ocean.step(200)
            rocks = np.argwhere(ocean.kinds == ROCK)
            masses.append(len(rocks))
            radii.append(np.sqrt(rocks.var(axis=0).sum()))
        dimensions.append(np.polyfit(np.log(radii[1:]), np.log(masses[1:]), 1)[0])
    assert np.mean(dimensions) == pytest.approx(1.7, abs=0.1)


def road(density, **settings):
    changes = {f"species.SpinyLobster.{name}": value for name, value in settings.items()}
    size = {"size": "4x1000", "species.SpinyLobster.density": density}
    return scenario("traffic").changed(changes | size).build()


def flow_of(ocean):
    ocean.step(500)
    moves = 0
    for _ in range(300):
        ocean.step()
        moves += ocean.details(np.s_[:, :]).moved_cols.sum()
    return moves / 300 / ocean.kinds.size


@pytest.mark.parametrize("density", [0.2, 0.5, 0.8])
def test_traffic_at_top_speed_1_has_the_exact_flow(density):
    """Schadschneider and Schreckenberg's formula. Taking turns would give 0.1875 at 0.5."""
    exact = (1 - np.sqrt(1 - 4 * 0.75 * density * (1 - density))) / 2
    assert flow_of(road(density, top_speed=1, dawdling=0.25)) == pytest.approx(exact, abs=0.003)


@pytest.mark.parametrize("density", [0.1, 0.4])
def test_traffic_at_top_speed_5_with_no_dawdling_has_the_exact_flow(density):
    exact = min(5 * density, 1 - density)
    assert flow_of(road(density, dawdling=0)) == pytest.approx(exact, abs=0.001)


def test_lobsters_go_east_and_their_jams_go_west():
    def stopped():
        return (ocean.kinds != WATER) & (ocean.details(np.s_[:, :]).moved_cols == 0)

    ocean = road(0.22)
    ocean.step(200)
    before = stopped()
    ocean.step(20)
    shift = max(range(-30, 31), key=lambda cols: (np.roll(before, cols, 1) & stopped()).sum())
    assert shift < -5
    assert {fish.direction for fish in ocean} == {Direction.EAST}
