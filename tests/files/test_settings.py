"""The one schema behind the panel, the options and the scenario files."""

import pytest

from wator import DarterFish, Settings, Shark, Tuna
from wator.files.scenario import SettingsError


def reasons_for(changes):
    with pytest.raises(SettingsError) as refusal:
        Settings().changed(changes)
    return refusal.value.reasons


def test_the_default_game_is_30_percent_tuna_and_5_percent_sharks():
    ocean = Settings().build()
    assert (ocean.rows, ocean.cols, ocean.counts()) == (64, 64, {Tuna: 1229, Shark: 205})


def test_a_count_that_is_not_given_keeps_its_density_through_changes():
    settings = Settings().changed({"species.Shark.count": "7"}).changed({"size": "10x20"})
    assert settings.build().counts() == {Tuna: 60, Shark: 7}


def test_a_setting_for_an_unlisted_species_scatters_none_of_it():
    darters = Settings.of({"species": {"DarterFish": {"count": 3}}})
    assert darters.changed({"species.Tuna.gestation": 2}).build().counts()[Tuna] == 0


@pytest.mark.parametrize(("text", "count"), [("0", 0), (" 12 ", 12), ("1,000", 1000)])
def test_text_from_a_field_is_read(text, count):
    assert Settings().changed({"species.DarterFish.count": text}).count_of(DarterFish) == count


@pytest.mark.parametrize("text", ["", "-1", "1.5", "1.000", "1,5", "9" * 20, "many", True])
def test_bad_text_is_refused_and_never_bent_into_a_number(text):
    assert list(reasons_for({"species.Tuna.count": text})) == ["species.Tuna.count"]


def test_an_empty_seed_means_a_fresh_one():
    settings = Settings(seed=3).changed({"seed": " "})
    assert settings.build().seed != settings.build().seed


def test_every_bad_field_gets_its_own_reason():
    assert reasons_for({"size": "3x0", "seed": "x", "species.Shark.starvation": "1001"}) == {
        "size": "size must be at least 1, not '0'",
        "seed": "seed must be a whole number, not 'x'",
        "species.Shark.starvation": "Shark.starvation must be at most 1,000, not '1001'",
    }


def test_25_fish_fill_five_by_five_and_26_mark_the_counts():
    full = {"size": 5, "species.Tuna.count": 20, "species.Shark.count": 5}
    assert len(list(Settings().changed(full).build())) == 25
    marked = reasons_for(full | {"species.Shark.count": 6})
    assert set(marked) == {"species.Tuna.count", "species.Shark.count"}


def test_the_order_of_listing_does_not_change_the_ocean():
    one = Settings.of({"seed": 1, "species": {"Tuna": {}, "Shark": {}}})
    other = Settings.of({"seed": 1, "species": {"Shark": {}, "Tuna": {}}})
    assert one.build() == other.build()


def test_a_density_takes_the_place_of_a_count_and_follows_the_size():
    settings = Settings.of({"size": 10, "species": {"DarterFish": {"density": 0.3}}})
    assert settings.build().count(DarterFish) == 30
    assert settings.changed({"size": 20}).count_of(DarterFish) == 120
    counted = settings.changed({"species.DarterFish.count": 7})
    assert counted.count_of(DarterFish) == 7
    assert counted.changed({"species.DarterFish.density": "1/4"}).count_of(DarterFish) == 25
    with pytest.raises(ValueError, match="Tuna has both a count and a density"):
        Settings.of({"species": {"Tuna": {"count": 1, "density": 0.1}}})
