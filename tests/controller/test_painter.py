"""When pictures are shown. How long they take is for the benchmarks."""

import os
import sys

import pygame
import pytest

from wator import Ocean
from wator.controller import painter
from wator.controller.jobs import in_background
from wator.simulation.simulation import FLAT_OUT


@pytest.fixture
def hands_off(open_game, monkeypatch):
    """A game that runs at 60 steps a second, long after the last input."""
    monkeypatch.setattr(painter, "INPUT_SECONDS", 0)
    player = open_game(moves_only=True)  # so that there is no news
    player.game.speed.set(60)
    player.key(pygame.K_SPACE)
    player.until(lambda: player.frame.steps > 1)
    return player


def calls_to(monkeypatch, **methods):
    """A list that is given each name when that method is called."""
    calls = []
    for name, method in methods.items():

        def watched(*given, name=name, method=method):
            calls.append(name)
            return method(*given)

        monkeypatch.setattr(method.__self__, method.__name__, watched)
    return calls


def test_a_picture_waits_for_the_next_frame_unless_it_answers_the_player(hands_off, monkeypatch):
    game = hands_off.game
    calls = calls_to(
        monkeypatch, wait=game.clock.wait, paint=game.views.paint, show=game.screen.show
    )
    hands_off.until(lambda: "paint" in calls)
    game.play_frame()
    assert calls[calls.index("paint") :][:3] == ["paint", "wait", "show"]
    monkeypatch.setattr(painter, "INPUT_SECONDS", 60)
    hands_off.key(pygame.K_g)
    assert calls[-2:] == ["paint", "show"]


def test_the_sidebar_skips_steps_but_is_never_left_behind(hands_off, monkeypatch):
    game = hands_off.game
    monkeypatch.setattr(painter, "SIDEBAR_SECONDS", 3600)
    calls = calls_to(monkeypatch, ocean=game.views.paint, sidebar=game.sidebar.paint)
    hands_off.until(lambda: calls.count("ocean") == 5)
    assert "sidebar" not in calls
    game.simulation.stop()  # as when the last fish dies: there is no input
    hands_off.settle()
    sidebar = game.screen.surface.subsurface(game.views.regions.sidebar)
    left = pygame.image.tobytes(sidebar, "RGB")
    monkeypatch.setattr(painter, "INPUT_SECONDS", 60)
    hands_off.key(pygame.K_F12)
    assert pygame.image.tobytes(sidebar, "RGB") == left


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a niceness for each thread")
def test_the_ocean_and_the_jobs_have_a_lower_priority_than_the_game_loop(open_game):
    before = os.nice(0)
    ocean = open_game().simulation.read(lambda _: os.nice(0)).result()
    assert in_background(lambda: os.nice(0)).result() == ocean > os.nice(0) == before


def test_at_a_slow_speed_the_sidebar_counts_every_step(hands_off, monkeypatch):
    game = hands_off.game
    game.speed.set(8)
    paint, seen = game.sidebar.paint, set()
    monkeypatch.setattr(
        game.sidebar, "paint", lambda *given: (paint(*given), seen.add(hands_off.frame.steps))
    )
    hands_off.until(lambda: seen)
    for _ in range(120):
        game.play_frame()
        assert hands_off.frame.steps in seen


def test_flat_out_leaves_the_game_loop_a_core_only_while_the_player_is_busy(hands_off, monkeypatch):
    monkeypatch.setattr("wator.simulation.session.usable_cores", lambda: 9)
    hands_off.game.speed.set(FLAT_OUT)
    hands_off.until(lambda: hands_off.ocean().threads == Ocean(1).threads)
    monkeypatch.setattr(painter, "INPUT_SECONDS", 60)
    hands_off.key(pygame.K_g)
    assert hands_off.ocean().threads == 8
