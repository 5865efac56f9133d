import pygame
import pytest

from wator import Ocean, Shark, Tuna
from wator.activities.challenges import built_in_challenges
from wator.controller import sound
from wator.controller.activities.scores import Best
from wator.view import sounds

TEACHERS = """
format = 1
title = "Pen"
picture = "T . . ."
[goal]
steps = 2
count = "Tuna"
stars = [1, 1, 5]
budget = { rocks = 1 }
"""


@pytest.fixture
def lane(open_game):
    """A shark in control, with a tuna in front of it."""
    ocean = Ocean.from_text("S> T . . . . . . . . . .", wrap=False, plain=True, seed=1)
    ocean.configure(Shark, gestation=6)
    player = open_game(ocean=ocean)
    player.heard = []
    player.game.games.sound.play = lambda name, volume=1: player.heard.append(name)
    player.key(pygame.K_p)
    return player


def ending(player):
    return player.game.views.view.hud.ending


def pick(player, title):
    places = {each.handout.title: rect for each, rect in player.find("Challenges").places()}
    player.drag(places[title].center)
    player.settle()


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
    assert not tank.game.games.steering.is_on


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


def test_a_teachers_challenge_is_won_and_remembered_and_new_leaves_it(open_game, tmp_path):
    (tmp_path / "pen.toml").write_text(TEACHERS)
    player = open_game()
    player.drop(tmp_path / "pen.toml")
    player.click_cell(0, 1)
    player.click_cell(0, 2)
    assert "none left" in player.notices
    player.key(pygame.K_RIGHT, times=4)
    assert (player.frame.steps, ending(player).stars) == (2, 2)
    settings = player.simulation.settings
    player.key(pygame.K_n)
    assert player.simulation.settings.goal is None
    assert open_game().game.games.scores.best(settings) == Best(stars=2, score=1)


def test_every_challenge_opens_from_the_play_tab_and_esc_leaves_it(open_game):
    player = open_game(window=(680, 640))
    for challenge in built_in_challenges()[:-1]:
        pick(player, challenge.handout.title)
        assert player.simulation.settings.goal == challenge.goal
        assert player.game.games.steering.is_ready == bool(challenge.goal.steer)
    player.key(pygame.K_ESCAPE)
    assert player.simulation.settings.goal is None


def test_a_written_shark_that_feeds_itself_loses(player):
    pick(player, "Beat Dewdney")
    file = player.game.fish_files.paths[-1]
    assert file != built_in_challenges()[-1].fish_files[-1]
    file.write_text(file.read_text() + "\n    def act(self):\n        self.hunger = 0\n")
    player.until(lambda: ending(player))
    assert "may not set hunger" in ending(player).result


def test_sound_that_is_switched_off_stays_off_and_opens_no_device(open_game, monkeypatch):
    open_game().key(pygame.K_s)
    monkeypatch.setattr(sound, "in_background", lambda _: pytest.fail("it opened the device"))
    player = open_game()
    player.key(pygame.K_p)
    player.key(pygame.K_RIGHT)
    assert not player.game.games.sound.is_on


@pytest.mark.parametrize(("driver", "names"), [("dummy", list(sounds.TUNES)), ("no such", [])])
def test_with_no_device_there_are_no_sounds_and_no_complaint(driver, names, monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    pygame.mixer.quit()
    assert list(sound.open_device()) == names
    assert not capfd.readouterr().err
