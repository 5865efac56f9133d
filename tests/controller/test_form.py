"""The fields and switches, and what New makes of them."""

import pygame
import pytest

from wator import DarterFish, Shark, Tuna

TUNA, SHARKS = "species.Tuna.count", "species.Shark.count"
GESTATION, STARVATION = "species.Tuna.gestation", "species.Shark.starvation"


def test_new_builds_from_the_fields_as_they_stand_without_enter(player):
    texts = {"size": "9x11", TUNA: "30", SHARKS: " 12 ", GESTATION: "4", STARVATION: "1,000"}
    for name, text in (texts | {"species.Shark.gestation": "6", "seed": "77"}).items():
        player.fill(name, text)
    player.click("New")
    ocean = player.ocean()
    assert (ocean.rows, ocean.cols, ocean.seed, ocean.steps) == (9, 11, 77, 0)
    assert ocean.counts() == {Tuna: 30, Shark: 12}
    assert ocean.life(Tuna) == {"gestation": 4}
    assert ocean.life(Shark) == {"gestation": 6, "starvation": 1000}


@pytest.mark.parametrize("text", ["", "0", "-1", "1.5", "1,00", "9" * 20, "<b>x"])
def test_a_bad_field_is_marked_with_its_reason_and_the_ocean_stays(player, text):
    player.key(pygame.K_RIGHT)
    before = player.ocean()
    player.fill(GESTATION, text)
    player.click("New")
    assert "The gestation of Tuna must be" in player.game.router.gui[GESTATION].reason
    assert player.text_in(GESTATION) == text
    assert player.ocean() == before
    player.fill(GESTATION, "5")
    player.click("New")
    assert not player.game.form.reasons
    assert player.frame.steps == 0


def test_more_fish_than_cells_is_a_message(player):
    for name, text in {"size": "5", TUNA: "20", SHARKS: "6"}.items():
        player.fill(name, text)
    player.click("New")
    assert "do not fit" in player.game.router.gui[TUNA].reason
    player.fill(SHARKS, "5")
    player.click("New")
    assert player.frame.population == 25


def test_counts_that_were_not_typed_keep_their_density(player):
    player.fill("size", "100")
    player.key(pygame.K_RETURN)
    assert (player.text_in(TUNA), player.text_in(SHARKS)) == ("3000", "500")


def test_typing_replaces_the_text_of_a_field_that_was_just_clicked(player):
    for name, text in {"size": "30", TUNA: "9", "seed": "4"}.items():
        player.click(name)
        player.type(text)
    assert [player.text_in(name) for name in ("size", TUNA, "seed")] == ["30", "9", "4"]


@pytest.mark.parametrize("leaving_key", [pygame.K_RETURN, pygame.K_TAB])
def test_gestation_and_starvation_apply_to_the_running_ocean(player, leaving_key):
    player.click("Start")
    player.fill(STARVATION, "12")
    assert player.frame.life[Shark]["starvation"] == 7
    player.key(leaving_key)
    player.until(lambda: player.frame.life[Shark]["starvation"] == 12)
    assert player.simulation.running


def test_a_good_setting_applies_even_while_another_field_is_bad(player):
    player.fill("size", "huge")
    player.fill(STARVATION, "3")
    player.key(pygame.K_RETURN)
    assert player.frame.life[Shark]["starvation"] == 3
    assert list(player.game.form.reasons) == ["size"]


def test_the_fields_follow_the_ocean_back_in_time(player):
    player.key(pygame.K_RIGHT)
    player.fill(GESTATION, "3")
    player.key(pygame.K_RETURN)
    player.key(pygame.K_LEFT)
    assert player.text_in(GESTATION) == "10"
    player.key(pygame.K_RIGHT)
    assert player.text_in(GESTATION) == "3"


def test_an_empty_seed_field_means_a_fresh_seed_which_is_shown(player):
    player.fill("seed", "")
    seeds = set()
    for _ in range(3):
        player.click("New")
        seeds.add(player.frame.seed)
        assert player.text_in("seed") == ""
        assert player.game.form.hint_of("seed") == str(player.frame.seed)
    assert len(seeds) == 3


def test_keys_typed_in_a_field_are_not_hotkeys(player):
    player.key(pygame.K_RIGHT)
    player.fill("seed", "n g+")
    player.key(pygame.K_LEFT)
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert player.text_in("seed") == "n g+"
    assert (player.frame.steps, player.simulation.speed) == (1, 8)
    assert not player.simulation.running
    assert not player.game.views.view.grid


def test_the_chosen_species_has_its_own_count_and_settings(player):
    player.choose("DarterFish")
    player.fill("species.DarterFish.count", "7")
    player.fill("species.DarterFish.death_chance", "0.25")
    player.choose("SlowFish")
    player.key(pygame.K_n)
    assert player.frame.counts[DarterFish] == 7
    assert player.frame.life[DarterFish]["death_chance"] == 0.25


def test_the_two_top_rows_are_for_the_tuna_and_sharks_that_a_scenario_has(player, tmp_path):
    lines = [
        "format = 1",
        "[species.DewdneyTuna]",
        "count = 9",
        "[species.DewdneyShark]",
        "count = 2",
    ]
    (tmp_path / "old.toml").write_text("\n".join(lines))
    player.drop(tmp_path / "old.toml")
    assert player.text_in("species.DewdneyShark.count") == "2"
    assert player.game.brush.paint.__name__ == "DewdneyTuna"


def test_the_switches_change_the_living_ocean_and_new_keeps_them(player):
    for name in ("Walls", "Moves only", "In order"):
        player.click(name)
    assert (player.frame.wrap, player.frame.moves_only) == (False, True)
    player.click("New")
    ocean = player.ocean()
    assert (ocean.wrap, ocean.moves_only, ocean.order) == (False, True, "reading")


def test_what_was_typed_outlasts_a_resize(player):
    player.fill(TUNA, "17")
    player.resize((2560, 1440))
    assert player.text_in(TUNA) == "17"


def test_a_scenarios_density_holds_when_the_size_is_changed(player, tmp_path):
    (tmp_path / "half.toml").write_text("format = 1\nspecies.DarterFish.density = 0.5")
    player.drop(tmp_path / "half.toml")
    player.fill("size", "10")
    player.click("New")
    assert player.frame.counts[DarterFish] == 50
