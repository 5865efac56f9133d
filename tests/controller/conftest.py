import math
import random
from pathlib import Path

import pygame
import pytest

from wator.controller.game import Game
from wator.files.scenario import Settings
from wator.model.fish.registry import registry
from wator.simulation.simulation import Simulation

from .player import Player

SMALL_GAME = {"size": "12x16", "seed": 1, "plain": True}  # the compiler has its own tests

# What waits for the real clock happens at once or never, and so the same on any machine.
WITHOUT_THE_CLOCK = {
    "controller.code.coding.WATCH_SECONDS": 0,
    "controller.documents.autosave.EDITED_SECONDS": math.inf,
    "controller.documents.autosave.RUNNING_SECONDS": math.inf,
    "controller.documents.autosave.SAVING_SHARE": math.inf,
    "controller.code.fish_files.WATCH_SECONDS": 0,
    "controller.notices.perf_counter": lambda: 0.0,
    "controller.painter.INPUT_SECONDS": math.inf,
    "controller.preferences.LOOK_SECONDS": math.inf,
    "controller.tools.Random": lambda: random.Random(1),
    "controller.views.SINGLE_GLIDE_SECONDS": 0,
    "widgets.events.DOUBLE_CLICK_SECONDS": math.inf,
    "widgets.gui.TIP_SECONDS": math.inf,
}


@pytest.fixture
def open_game(tmp_path, monkeypatch):
    """Opens games on SDL's dummy driver. All that they can reach on disk is under tmp_path."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WATOR_SCALE", "1")
    monkeypatch.setattr("wator.controller.dialogs.file_dialogs.user_documents_path", Path.home)
    for name, value in WITHOUT_THE_CLOCK.items():
        monkeypatch.setattr(f"wator.{name}", value)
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
