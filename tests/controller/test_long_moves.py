"""Rewind, Follow, sounds and snapshots, with long moves, jumps, and rock that comes and goes."""

import numpy as np
import pygame
import pytest

from wator import Direction, Ocean, load

RULES = {
    "long move": "def act(self): self.move(self.ahead(12))",
    "jump": "def act(self): self.jump()",
    "rock": """
def act(self):
    there = self.ahead(3)
    if self.is_rock(there):
        self.remove_rock(there)
    else:
        self.build_rock(there)
        self.move(self.left())
        self.turn_right()
    if self.ocean.steps % 3 == 2 and self.is_empty(self.behind(2)):
        self.move(self.behind(2))
        self.reverse()
""",
}


@pytest.fixture(params=RULES)
def game(request, open_game, written):
    """One fish, in an ocean so wide that a jump may be of hundreds of cells."""
    ocean = Ocean(300, seed=1, plain=True)
    ocean.place(written("gestation = None\n" + RULES[request.param]), 150, 270, Direction.EAST)
    return open_game(ocean=ocean)


def cell_of_fish(player):
    (fish,) = player.ocean()
    return fish.row, fish.col


def test_follow_keeps_the_fish_in_sight_and_rewind_brings_back_each_ocean(game):
    game.move(game.pixel_of(150, 270))
    game.key(pygame.K_t)
    past = []
    for _ in range(6):
        past.append(game.ocean())
        game.key(pygame.K_RIGHT)
        assert game.frame.followed.cell == cell_of_fish(game)
        assert game.camera.viewport.collidepoint(game.pixel_of(*cell_of_fish(game)))
    for ocean in reversed(past):
        game.key(pygame.K_LEFT)
        assert game.ocean() == ocean
        assert np.array_equal(game.frame.kinds, ocean.kinds)
        assert game.frame.followed.cell == cell_of_fish(game)
        assert game.camera.viewport.collidepoint(game.pixel_of(*cell_of_fish(game)))


def test_a_snapshot_goes_on_as_the_ocean_does(game, tmp_path):
    game.key(pygame.K_RIGHT, times=3)
    game.key(pygame.K_s, pygame.KMOD_CTRL)
    game.answer_with(tmp_path / "sea.wator")
    game.key(pygame.K_RIGHT, times=3)
    saved = load(tmp_path / "sea.wator")
    saved.step(3)
    assert saved == game.ocean()


def test_none_of_them_sounds_like_a_bite_or_a_birth(game, monkeypatch):
    heard = []
    monkeypatch.setattr("wator.controller.views.SINGLE_GLIDE_SECONDS", 0.01)
    monkeypatch.setattr(game.game.sound, "play_in_background", heard.append)
    game.game.sound.is_on = True
    game.move(game.pixel_of(150, 270))
    game.key(pygame.K_t)
    for _ in range(4):
        game.key(pygame.K_RIGHT)
    assert game.game.views.shows_each_step
    assert not heard
