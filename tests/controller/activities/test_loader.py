"""Whose copy of a starter runs unasked, and what happens when a file will not load."""

import pygame
import pytest

from wator.activities.activity import built_in_challenges, find_lesson

from .test_lessons import living

each_with_a_starter = pytest.mark.parametrize(
    "activity", [find_lesson("DarterFish"), built_in_challenges()[-1]], ids=lambda each: each.name
)
LEAVES_A_MARK = "\nopen('ran', 'w').close()\n"


def open_activity(player, activity):
    player.drop(activity.path)
    player.settle()


def has_players_fish(player):
    return any(name.startswith("My") for name in living(player))


@each_with_a_starter
def test_a_file_that_only_has_the_starters_name_runs_once_approved(open_game, tmp_path, activity):
    (tmp_path / activity.name_for_copy).write_text(activity.starter() + LEAVES_A_MARK)
    mark = tmp_path / "ran"
    for _ in range(2):  # approving it does not make it the player's
        player = open_game()
        open_activity(player, activity)
        assert "somebody else's" in player.game.dialogs.top.words
        assert not mark.exists()
        player.key(pygame.K_RETURN)
        player.until(lambda: has_players_fish(player))  # noqa: B023
        mark.unlink()


@each_with_a_starter
def test_the_players_copy_runs_unasked_even_after_it_was_closed(open_game, tmp_path, activity):
    player = open_game()
    open_activity(player, activity)
    player.game.coding.close()
    player = open_game()
    (tmp_path / activity.name_for_copy).write_text(activity.starter() + LEAVES_A_MARK)
    open_activity(player, activity)
    assert not player.game.dialogs
    assert (tmp_path / "ran").exists()


@each_with_a_starter
def test_it_begins_once_a_mistake_in_the_players_file_is_mended(player, tmp_path, activity):
    file = tmp_path / activity.name_for_copy
    file.write_text("oops(")
    player.game.fish_files.load_own(file)
    open_activity(player, activity)
    assert not player.game.dialogs
    assert not has_players_fish(player)
    file.write_text(activity.starter())
    player.until(lambda: has_players_fish(player))
