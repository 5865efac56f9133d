"""Taking control of a fish, and what is heard of it."""

import pygame
import pytest

from wator import Direction, Ocean, Shark, Tuna
from wator.controller import sound
from wator.simulation.simulation import DEFAULT_SPEED
from wator.view import sounds

from .test_challenges import ending, pick


@pytest.fixture
def lane(open_game):
    """A shark in control, with a tuna in front of it."""
    ocean = Ocean.from_text("S> T . . . . . . . . . .", wrap=False, plain=True, seed=1)
    ocean.configure(Shark, gestation=6)
    player = open_game(ocean=ocean)
    player.heard = []
    player.game.sound.play = lambda name, volume=1: player.heard.append(name)
    player.key(pygame.K_p)
    return player


def test_arrows_pressed_within_one_frame_are_each_a_step(lane):
    for key in (pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_LEFT):
        lane.press(key)
    lane.settle()
    assert (lane.frame.steps, lane.frame.player.cell, lane.frame.player.meals) == (4, (0, 2), 1)


def test_p_takes_the_fish_under_the_pointer(open_game):
    player = open_game(ocean=Ocean.from_text("S . . . . . T", plain=True))
    player.move(player.pixel_of(0, 6))
    player.key(pygame.K_p)
    assert player.frame.steered.species is Tuna


def test_p_in_an_empty_ocean_says_so_and_leaves_the_arrows_alone(tank):
    tank.key(pygame.K_p)
    assert "no fish here to steer" in tank.notices
    assert not tank.game.steering.is_on


def test_a_game_is_heard_ends_goes_on_as_the_young_and_retries(lane):
    for _ in range(10):
        lane.key(pygame.K_RIGHT)
    assert (lane.frame.steps, ending(lane).title) == (8, "You starved!")
    assert lane.heard == ["extinction", "bite", "birth", "loss"]
    lane.key(pygame.K_RETURN)
    assert (ending(lane), lane.frame.player.score) == (None, 35)
    lane.key(pygame.K_r)
    assert (lane.frame.steps, lane.frame.player.score, lane.frame.counts[Tuna]) == (0, 0, 1)
    assert lane.game.views.view.hud.facts == (("score", "0"), ("best", "35"))


def test_after_letting_go_the_arrows_rewind_and_replay_the_game(lane):
    lane.key(pygame.K_RIGHT, times=3)
    lane.key(pygame.K_LEFT)
    played = lane.ocean()
    lane.key(pygame.K_ESCAPE)
    lane.key(pygame.K_LEFT, times=5)
    assert (lane.frame.steps, lane.frame.player.score) == (0, 0)
    lane.key(pygame.K_RIGHT, times=4)
    assert (lane.ocean(), lane.frame.player) == (played, None)


def test_an_arrow_just_after_going_on_is_not_dropped(lane):
    lane.key(pygame.K_RIGHT, times=8)
    lane.press(pygame.K_RETURN)
    lane.key(pygame.K_LEFT)
    assert lane.frame.steps == 9


def test_the_pace_rises(lane):
    lane.settle()
    first = lane.simulation.speed
    lane.key(pygame.K_RIGHT, times=5)
    assert lane.simulation.speed > first


def test_plus_and_minus_change_the_pace_and_leave_the_oceans_own_speed(lane):
    lane.key(pygame.K_MINUS)
    assert lane.simulation.speed == 1
    lane.key(pygame.K_EQUALS, times=2)
    lane.key(pygame.K_r)
    assert lane.simulation.speed == 3
    lane.key(pygame.K_ESCAPE)
    assert lane.simulation.speed == DEFAULT_SPEED


@pytest.mark.parametrize("key", [pygame.K_UP, pygame.K_SPACE])
def test_a_challenge_counts_down_while_the_arrows_only_turn_the_fish(player, key):
    pick(player, "Be the shark")
    watch = player.game.steering.watch
    player.game.steering.watch = lambda seconds: watch(0)  # however slow this machine is
    player.key(key)
    player.key(pygame.K_LEFT)
    assert player.game.views.view.hud.countdown == 3
    assert (player.frame.steps, player.frame.player.heading) == (0, Direction.WEST)
    del player.game.steering.watch
    player.until(lambda: player.frame.steps)
    assert player.game.views.view.hud.countdown == 0


def test_p_in_a_running_ocean_counts_down_and_esc_ends_that(player):
    player.key(pygame.K_SPACE)
    player.key(pygame.K_p)
    assert player.game.steering.countdown
    assert not player.simulation.running
    player.key(pygame.K_ESCAPE)
    assert not player.game.steering.countdown


def test_r_gives_a_challenge_a_new_ocean(player):
    pick(player, "Be the tuna")
    first = player.ocean().to_text()
    player.key(pygame.K_r)
    assert player.game.steering.is_ready
    assert player.ocean().to_text() != first


def test_sound_that_is_switched_off_stays_off_and_opens_no_device(open_game, monkeypatch):
    open_game().key(pygame.K_s)
    monkeypatch.setattr(sound, "in_background", lambda _: pytest.fail("it opened the device"))
    player = open_game()
    player.key(pygame.K_p)
    player.key(pygame.K_RIGHT)
    assert not player.game.sound.is_on


@pytest.mark.parametrize(("driver", "names"), [("dummy", list(sounds.TUNES)), ("no such", [])])
def test_with_no_device_there_are_no_sounds_and_no_complaint(driver, names, monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    pygame.mixer.quit()
    assert list(sound.open_device()) == names
    assert not capfd.readouterr().err
