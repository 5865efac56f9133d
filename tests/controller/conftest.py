import math
from pathlib import Path

import pygame
import pytest

from wator.controller.game import Game
from wator.model.fish.registry import registry
from wator.model.settings import Settings
from wator.simulation.simulation import Simulation

from .player import Player

SMALL_GAME = {"size": "12x16", "seed": 1, "plain": True}  # the compiler has its own tests


@pytest.fixture
def open_game(tmp_path, monkeypatch):
    """Opens games on SDL's dummy driver. All that they can reach on disk is under tmp_path."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WATOR_SCALE", "1")
    monkeypatch.setattr("wator.controller.documents.file_dialogs.user_documents_path", Path.home)
    monkeypatch.setattr("wator.widgets.double_click.SECONDS", math.inf)  # on any machine
    known, games = dict(registry), []

    def open_game(
        window=(1024, 640), fish_files=(), budget=None, ocean=None, remembers=True, **changes
    ):
        for earlier in games:
            earlier.close()
        games.clear()
        if not remembers:
            (tmp_path / "data" / "window.json").unlink()
        settings = Settings().changed(SMALL_GAME | changes)
        simulation = Simulation(settings, ocean, **({} if budget is None else {"budget": budget}))
        game = Game(simulation, fish_files, window, data_folder=tmp_path / "data")
        game.clock.waits = False
        games.append(game)
        return Player(game)

    yield open_game
    for game in games:
        game.close()
    pygame.key.set_mods(0)
    registry.clear()
    registry.update(known)


@pytest.fixture
def player(open_game):
    return open_game()


@pytest.fixture
def tank(open_game):
    """A game whose ocean is empty."""
    return open_game(**{"species.Tuna.count": 0, "species.Shark.count": 0})
