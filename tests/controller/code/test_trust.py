"""Somebody else's code runs only as it was approved. The player's own runs by itself."""

import json
from pathlib import Path

import pygame
import pytest

from wator.cli import main
from wator.controller.game import Game

FISH = """
import helper
from wator import Tuna

class Guest(Tuna):
    pass
"""
KINDS = {
    "scenario": "",
    "lesson": 'instructions = "Swim."',
    "challenge": "goal = { steps = 5, stars = [1, 2, 3], count = 'Guest', write = true }",
}


@pytest.fixture(autouse=True)
def friends_files(tmp_path):
    (tmp_path / "guest.py").write_text(FISH)
    (tmp_path / "helper.py").write_text("")
    for kind, keys in KINDS.items():
        text = f'format = 1\nfish_files = ["guest.py"]\nsize = 9\nspecies.Guest.count = 3\n{keys}'
        (tmp_path / f"{kind}.toml").write_text(text)


def change(name="guest.py"):
    copy = Path(f"my_{name}")  # which is what runs of a lesson's starter
    with (copy if copy.exists() else Path(name)).open("a") as file:
        file.write("\nopen('ran', 'w').close()\n")


def has_run():
    return Path("ran").exists()


def approve(player, name):
    player.drop(Path(name).absolute())
    assert "your own" not in player.game.dialogs.top.words
    player.key(pygame.K_RETURN)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("changed", ["guest.py", "helper.py"])
def test_a_friends_changed_code_does_not_run_at_the_next_start(open_game, kind, changed):
    approve(open_game(), f"{kind}.toml")
    change(changed)
    player = open_game()
    assert not has_run()
    approve(player, f"{kind}.toml")
    assert has_run()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("changed", ["guest.py", "helper.py"])
def test_a_friends_code_that_changes_during_play_is_asked_about_again(player, kind, changed):
    approve(player, f"{kind}.toml")
    change(changed)
    player.until(lambda: "has changed" in player.notices)
    player.settle()
    assert not has_run()
    approve(player, f"{kind}.toml")
    assert has_run()


def test_saving_a_friends_file_in_the_editor_runs_it_but_does_not_make_it_the_players(open_game):
    player = open_game()
    approve(player, "lesson.toml")
    player.type("# mine ")
    player.key(pygame.K_s, pygame.KMOD_CTRL)
    assert "Reloaded Guest" in player.notices
    change()
    open_game()
    assert not has_run()


def test_a_file_that_the_player_calls_theirs_is_never_asked_about_again(open_game):
    player = open_game()
    approve(player, "scenario.toml")
    change("helper.py")
    player.until(lambda: "has changed" in player.notices)
    player.take_offer("It is mine")
    Path("ran").unlink()
    change()
    player.until(has_run)
    Path("ran").unlink()
    assert "somebody else" not in open_game().notices
    assert has_run()


def test_the_players_file_stays_theirs_when_a_scenario_names_it(open_game):
    player = open_game()
    player.click("Load fish")
    player.answer_with("guest.py")
    player.drop(Path("scenario.toml").absolute())
    change()
    player.until(has_run)


@pytest.mark.parametrize(("scenario", "is_own"), [("scenario.toml", False), ("", True)])
def test_a_scenarios_file_is_not_the_players_for_being_named_with_the_fish_option(
    open_game, monkeypatch, tmp_path, scenario, is_own
):
    monkeypatch.setattr("wator.controller.game.usual_folder", lambda: tmp_path / "data")
    monkeypatch.setattr("sys.stdin", None)
    with monkeypatch.context() as patch:
        patch.setattr(Game, "play_frame", Game.quit)
        assert main(f"{scenario} --fish guest.py --plain".split()) == 0
    change()
    open_game()
    assert has_run() == is_own


def test_preferences_that_do_not_say_whose_a_file_is_open_and_ask(open_game, tmp_path):
    older = {"folder": str(tmp_path), "fish_files": [str(tmp_path / "guest.py")], "grid": True}
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "window.json").write_text(json.dumps(older))
    change()
    player = open_game()
    assert player.game.views.view.grid
    assert not has_run()
    player.take_offer("It is mine")
    assert open_game().game.fish_files.paths == [tmp_path / "guest.py"]
