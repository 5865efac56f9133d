"""What is on the disk after a quit, and what the next start offers."""

from datetime import datetime
from pathlib import Path

import pygame
import pytest

from wator import Tuna, load

CTRL = pygame.KMOD_CTRL


def kept_oceans(open_game):
    """Quits, and reads the autosaves, oldest first."""
    return [load(path) for path in open_game().game.autosave.kept()]


def test_the_next_start_offers_the_last_ocean_without_blocking_play(open_game):
    first = open_game()
    first.click_cell(0, 0)
    first.key(pygame.K_RIGHT)
    last = first.ocean()
    second = open_game(size=5)
    assert "last ocean" in second.notices
    second.key(pygame.K_RIGHT)
    assert second.frame.steps == 1
    second.drag(second.game.notices.places[0].button.center)
    assert second.ocean() == last


def test_a_stroke_reaches_the_disk_without_a_quit(tank, tmp_path, monkeypatch):
    monkeypatch.setattr("wator.controller.documents.autosave.EDITED_SECONDS", 0)
    tank.click_cell(4, 4)
    tank.until(lambda: list((tmp_path / "data" / "last-oceans").glob("ocean*.wator")))
    [kept] = (tmp_path / "data" / "last-oceans").glob("ocean*.wator")
    assert isinstance(load(kept)[4, 4], Tuna)


def test_a_game_that_was_never_touched_is_not_offered(open_game):
    open_game()
    assert not open_game().notices


@pytest.mark.parametrize("clicks", [["New"], ["New", "New"], ["Gallery", "Empty tank"]])
def test_an_untouched_ocean_does_not_take_the_place_of_a_painted_one(open_game, clicks):
    first = open_game()
    first.click_cell(0, 0)
    painted = first.ocean()
    for name in clicks:
        first.click(name)
    second = open_game(size=5)
    second.drag(second.game.notices.places[0].button.center)
    assert second.ocean() == painted


def test_an_autosave_folder_that_cannot_be_made_is_a_notice(open_game, tmp_path, monkeypatch):
    monkeypatch.setattr("wator.controller.documents.autosave.EDITED_SECONDS", 0)
    (tmp_path / "data").touch()
    player = open_game()
    player.click_cell(0, 0)
    player.until(lambda: "not being kept" in player.notices)


def test_a_run_with_no_painting_is_kept_beside_the_new_ocean_after_it(open_game):
    player = open_game(moves_only=True)
    player.key(pygame.K_RIGHT, times=5)
    run = player.ocean()
    player.key(pygame.K_n)
    player.key(pygame.K_RIGHT)
    new = player.ocean()
    assert kept_oceans(open_game) == [run, new]


def test_a_run_that_was_undone_is_not_written_over(open_game):
    player = open_game(moves_only=True)
    player.click_cell(0, 0)
    player.key(pygame.K_RIGHT, times=30)
    run = player.ocean()
    for key in (pygame.K_z, pygame.K_y, pygame.K_z):
        player.key(key, CTRL)
        player.game.autosave.flush()
    player.key(pygame.K_RIGHT)
    other = player.ocean()
    assert kept_oceans(open_game) == [run, other]


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_long_rewind_is_not_written_over_the_end_of_its_run(open_game, goes_on):
    player = open_game(moves_only=True)
    player.key(pygame.K_RIGHT, times=30)
    run = player.ocean()
    player.drag((player.game.views.chart.x_of(2), player.game.views.regions.chart.centery))
    if goes_on:
        player.click_cell(0, 0)
    shown = player.ocean()
    assert kept_oceans(open_game) == [run, shown]


def test_only_the_last_few_runs_are_kept(open_game, monkeypatch):
    monkeypatch.setattr("wator.controller.documents.autosave.KEPT", 2)
    player = open_game(moves_only=True)
    for steps in (1, 2, 3):
        player.key(pygame.K_n)
        player.key(pygame.K_RIGHT, times=steps)
    assert [ocean.steps for ocean in kept_oceans(open_game)] == [2, 3]


def test_runs_that_are_saved_in_one_tick_of_the_clock_get_a_file_each(open_game, monkeypatch):
    class Stopped(datetime):
        now = staticmethod(lambda: datetime(2000, 1, 1))

    monkeypatch.setattr("wator.controller.documents.autosave.datetime", Stopped)
    player = open_game()
    player.click_cell(0, 0)
    player.click("New")
    player.click_cell(1, 1)
    open_game()
    assert len(list(Path("data", "last-oceans").glob("ocean*.wator"))) == 2
