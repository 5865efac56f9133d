"""Each scenario in the gallery shows what its caption claims."""

import numpy as np
import pytest

from wator import DarterFish, DewdneyShark, DewdneyTuna, Shark, SlowFish, Tuna
from wator.assets import ASSETS
from wator.files import read_settings
from wator.files.gallery import first_species_of, groups
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import all_species, is_built_in

GALLERY = {path.stem.partition("-")[2]: path for path in (ASSETS / "gallery").glob("*.toml")}


def scenario(name):
    return read_settings(GALLERY[name])


def both_live(ocean, steps):
    ocean.step(steps)
    return all(ocean.counts().values())


@pytest.mark.parametrize("name", sorted(GALLERY))
def test_every_scenario_has_a_title_and_a_caption(name):
    assert scenario(name).title and scenario(name).caption.endswith(".")


def test_every_scenario_is_in_one_group():
    assert sorted(path for paths in groups().values() for path in paths) == sorted(GALLERY.values())


@pytest.mark.parametrize("name", sorted(GALLERY))
def test_the_code_that_a_card_opens_is_of_a_species_in_its_ocean(name):
    assert first_species_of(GALLERY[name]) in scenario(name).kinds


def test_classic_sharks_follow_the_tuna_in_waves():
    counts = scenario("classic").build().record(3_000)
    tuna, sharks = counts[Tuna], counts[Shark]
    booms = tuna > tuna.mean()
    assert np.count_nonzero(booms[1:] & ~booms[:-1]) >= 10
    assert tuna.max() > 2 * tuna.min() > 0
    later = 25
    assert np.corrcoef(tuna[:-later], sharks[later:])[0, 1] > 0.5
    assert np.corrcoef(sharks[:-later], tuna[later:])[0, 1] < -0.5


def test_dewdney_has_the_numbers_of_the_article_and_lasts():
    ocean = scenario("dewdney").build()
    assert (ocean.rows, ocean.cols) == (14, 32)
    assert ocean.counts() == {DewdneyTuna: 200, DewdneyShark: 20}
    assert ocean.life(DewdneyTuna) == {"gestation": 3}
    assert ocean.life(DewdneyShark) == {"gestation": 10, "starvation": 3}
    assert both_live(ocean, 1_000)


def test_great_waves_sweep_each_place_between_solid_shoal_and_bare_water():
    ocean, tuna, water = scenario("great-waves").build(), [], []
    ocean.step(200)
    for _ in range(100):
        ocean.step(10)
        blocks = ocean.kinds.reshape(ocean.rows // 8, 8, -1, 8)
        tuna.append((blocks == ocean.kind_of(DewdneyTuna)).mean(axis=(1, 3)))
        water.append((blocks == WATER).mean(axis=(1, 3)))
    for share in (np.array(tuna), np.array(water)):
        assert (share > 0.95).mean() > 0.1
        arrivals = ((share[1:] > 0.9) & (share[:-1] <= 0.9)).sum(axis=0)
        assert np.median(arrivals) >= 4
    assert all(ocean.counts().values())


def test_million_starts_with_a_million_and_swings_about_that():
    ocean = scenario("million").build()
    assert sum(ocean.counts().values()) == 1_000_000
    assert 1_000_000 < sum(ocean.record(400).values()).mean() < 1_200_000


def test_reef_keeps_alive_what_open_water_does_not():
    reef = scenario("reef")
    open_water = reef.without_layout()
    assert both_live(reef.build(), 3_000)
    assert sum(both_live(reef.changed({"seed": n}).build(), 2_000) for n in range(40)) >= 32
    assert sum(both_live(open_water.changed({"seed": n}).build(), 2_000) for n in range(40)) < 20


def test_aquarium_holds_every_species_and_keeps_every_fish():
    ocean = scenario("aquarium").build()
    start, picture = ocean.counts(), ocean.to_text()
    assert {kind for kind in start if start[kind]} == set(filter(is_built_in, all_species()))
    ocean.step(500)
    assert ocean.counts() == start
    assert ocean.to_text() != picture


def test_race_is_won_by_the_darters_and_lost_by_the_slow_fish():
    ocean, arrivals = scenario("race").build(), {}
    while len(arrivals) < 6 and ocean.steps < 2_000:
        ocean.step()
        for fish in filter(None, (ocean[row, ocean.cols - 1] for row in range(ocean.rows))):
            arrivals.setdefault(type(fish), ocean.steps)
    first, *others, last = arrivals
    assert (first, len(others), last) == (DarterFish, 4, SlowFish)
    assert arrivals[first] < arrivals[others[0]]


def test_empty_tank_has_walls_and_only_water():
    ocean = scenario("empty-tank").build()
    assert not ocean.wrap
    assert not list(ocean) and ROCK not in ocean.kinds
