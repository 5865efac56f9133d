"""The gallery's oceans that bring their own species: each compiles, and holds its caption."""

import shutil
from itertools import pairwise

import numpy as np
import pytest

from wator import Direction, Ocean, Tuna, load, save
from wator.files import read_settings
from wator.files.gallery import heading_of, scenarios
from wator.model.fish.registry import registry
from wator.model.ocean.ocean import WATER
from wator.model.species import all_species, find_species, is_built_in
from wator.testing import check_contract, compiles

WITH_CODE = {
    path.stem.partition("-")[2]: path for path in scenarios() if path.with_suffix(".py").exists()
}


def scenario(name, **changes):
    return read_settings(WITH_CODE[name]).changed(changes)


def loaded():
    return [species for species in all_species() if not is_built_in(species)]


def cells_of(ocean, name):
    return ocean.kinds == ocean.kind_of(find_species(name))


@pytest.mark.parametrize("name", WITH_CODE)
def test_every_shipped_species_compiles_and_swims_in_any_ocean(name):
    scenario(name)
    assert loaded()
    for species in loaded():
        assert compiles(species), species
        check_contract(species, steps=5)


def test_a_card_has_the_scenarios_words_but_loads_no_species():
    cards = [heading_of(path) for path in scenarios()]
    assert not loaded()
    for card, whole in zip(cards, map(read_settings, scenarios()), strict=True):
        assert (card.title, card.caption) == (whole.title, whole.caption)


def test_a_users_class_keeps_its_name():
    class Krill(Tuna):
        pass

    assert set(scenario("plankton").kinds) == {Krill, find_species("Squid")}


def test_a_scenario_never_runs_a_file_beside_it(tmp_path):
    copy = shutil.copy(WITH_CODE["plankton"], tmp_path)
    (tmp_path / WITH_CODE["plankton"].with_suffix(".py").name).write_text("raise SystemExit")
    assert load(copy).count(find_species("Krill"))


def test_a_snapshot_finds_the_gallerys_species_and_says_so(tmp_path, caplog):
    ocean = load(WITH_CODE["plankton"])
    save(ocean, tmp_path / "sea.wator")
    del registry["Krill"], registry["Squid"]
    assert load(tmp_path / "sea.wator") == ocean
    assert "the gallery's Krill, Squid" in caplog.text


def test_plankton_krill_and_squid_rise_and_fall_in_turn_for_5000_steps():
    ocean, rows = scenario("plankton").build(), []
    for _ in range(1000):
        ocean.step(5)
        rows.append([ocean.layer("plankton").mean(), *ocean.counts().values()])
    plankton, krill, squid = levels = np.array(rows[100:]).T
    for level in levels:
        booms = level > level.mean()
        assert np.count_nonzero(booms[1:] & ~booms[:-1]) >= 25
        assert level[-200:].max() > 1.1 * level[-200:].min() > 0
    for food, eater, later in ((plankton, krill, 10), (krill, squid, 6)):
        assert np.corrcoef(food[:-later], eater[later:])[0, 1] > 0.5


def test_guppies_turn_blue_among_sharks_and_only_drift_behind_the_wall():
    def camouflage():
        values, wall = ocean.readings().of("camouflage").values, ocean.cols // 2
        return np.nanmean(values[:, :wall]), np.nanmean(values[:, wall:])

    ocean = scenario("evolution").build()
    assert camouflage() == pytest.approx((0.5, 0.5), abs=0.02)
    ocean.step(800)
    safe, hunted = camouflage()
    assert abs(safe - 0.5) < 0.05 and hunted > 0.8
    red, _, blue = max(ocean, key=lambda fish: getattr(fish, "camouflage", 0)).color
    assert blue > 2 * red


@pytest.mark.parametrize(
    ("chance", "runs", "least", "most"),
    [(0.4, 50, 0, 0.15), (0.5, 400, 0.42, 0.58), (0.6, 50, 0.85, 1)],
)
def test_an_epidemic_crosses_half_the_time_at_the_threshold_of_bond_percolation(
    chance, runs, least, most
):
    shipped = scenario("epidemic")
    assert shipped.cols == shipped.rows + 1 and not shipped.wrap
    assert shipped.count_of(find_species("WellFish")) == shipped.rows * shipped.cols
    assert find_species("IllFish").contagion == 0.5
    small = {"size": "20x21", "species.IllFish.contagion": chance}
    start, crossings = shipped.changed(small).build(), 0
    for seed in range(runs):
        ocean = start.copy(seed=seed)
        ocean.step(5)
        while ocean.count(find_species("IllFish")):
            ocean.step(100)
        crossings += cells_of(ocean, "ImmuneFish")[:, -1].any()
    assert least <= crossings / runs <= most


def spiral_centers(mobility):
    """How many points the three species go round."""
    names = ("RockFish", "PaperFish", "ScissorsFish")
    changes = {f"species.{name}.mobility": mobility for name in names}
    ocean = scenario("rock-paper-scissors", size=200, **changes).build()
    ocean.step(600)
    assert all(ocean.counts().values())
    wheel = sum(cells_of(ocean, name) * np.exp(2j * np.pi * n / 3) for n, name in enumerate(names))
    here = wheel.reshape(25, 8, 25, 8).mean(axis=(1, 3))
    corners = [np.roll(here, shift, (0, 1)) for shift in ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0))]
    turns = np.rint(sum(np.angle(b * a.conj()) for a, b in pairwise(corners)) / (2 * np.pi))
    return np.count_nonzero(turns)


def test_spirals_are_fewer_and_so_larger_the_more_the_fish_swap():
    slow, usual, quick = (spiral_centers(mobility) for mobility in (0.2, 0.6, 0.8))
    assert slow > 2 * usual and usual > quick > 0


def test_sardines_gather_into_schools_that_head_one_way():
    def company_and_agreement():
        fish, heading = cells_of(ocean, "Sardine"), ocean.details(np.s_[:, :]).direction
        pairs = fish & np.roll(fish, 1, 0)
        return pairs.sum() / fish.sum(), (heading == np.roll(heading, 1, 0))[pairs].mean()

    ocean, later = scenario("schooling").build(), []
    company, agreement = company_and_agreement()
    for _ in range(10):
        ocean.step(50)
        later.append(company_and_agreement())
    assert company < 0.15 and agreement < 0.45
    assert (np.mean(later, axis=0) > (0.35, 0.75)).all()


def test_a_school_scatters_before_a_shark():
    def spread_after_meeting(intruder):
        ocean = Ocean(60, seed=1)
        rows, cols = np.mgrid[24:36, 24:36]
        ocean.paint(find_species("Sardine"), rows, cols, Direction.EAST)
        if intruder:
            ocean.place(find_species("Thresher"), 30, 40, Direction.WEST)
        ocean.step(20)
        return np.nonzero(ocean.kinds != WATER)[0].std()

    scenario("schooling")
    assert spread_after_meeting(True) > 1.4 * spread_after_meeting(False)
