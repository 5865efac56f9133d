"""Plays the real game at 1280x800, on an X server of its own. Needs Xvfb and xdotool."""

import gc
import os
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

import pygame

from wator import Ocean
from wator.controller.game import Game
from wator.files.scenario import Settings
from wator.simulation.simulation import Simulation

WINDOW = (1280, 800)
PATIENCE_SECONDS = 45
DOCUMENTS = "wator.controller.dialogs.file_dialogs.user_documents_path"


@contextmanager
def display() -> Iterator[None]:
    """An X server, and a folder for autosaves, for this process and those that it starts."""
    screen = "{}x{}x24".format(*WINDOW)
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", screen]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        assert server.stdout
        ours = {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        try:
            with patch.dict(os.environ, ours, XDG_DATA_HOME=folder):
                yield
        finally:
            pygame.quit()
            server.terminate()


@contextmanager
def running_game(settings: Settings, speed: float, ocean: Ocean | None = None) -> Iterator[Game]:
    gc.collect()  # or the last game's memory would count against this one
    simulation = Simulation(settings, ocean)
    first = simulation.frame.steps
    with (
        tempfile.TemporaryDirectory() as folder,
        patch(DOCUMENTS, lambda: Path(folder)),  # where a puzzle's starter is copied
        closing(Game(simulation, size=WINDOW, data_folder=Path(folder))) as game,
    ):
        game.speed.set(speed)
        simulation.start()
        until(game, lambda: simulation.frame.steps > first)
        yield game


@contextmanager
def after_each_picture(game: Game, note: Callable[[], object]) -> Iterator[None]:
    """Times are taken when a picture has reached the X server, and not when it was painted."""
    show = game.screen.show
    with patch.object(game.screen, "show", lambda: (show(), note())):
        yield


def until(game: Game, is_done: Callable[[], object], patience: float = PATIENCE_SECONDS) -> int:
    frames, deadline = 0, perf_counter() + patience
    while not is_done():
        if perf_counter() > deadline:
            raise TimeoutError([notice.text for notice in game.notices.shown])
        game.play_frame()
        frames += 1
    return frames


def play(game: Game, seconds: float) -> int:
    end = perf_counter() + seconds
    return until(game, lambda: perf_counter() > end)


def keystroke(key: int) -> list[pygame.Event]:
    return [pygame.Event(kind, key=key, mod=0) for kind in (pygame.KEYDOWN, pygame.KEYUP)]


def click(pixel: tuple[int, int]) -> list[pygame.Event]:
    kinds = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    return [pygame.Event(kind, pos=pixel, button=pygame.BUTTON_LEFT) for kind in kinds]


def seconds_to_show(game: Game, events: list[pygame.Event], is_done: Callable[[], object]) -> float:
    """The events come at a random moment within a frame, as a player's do."""
    posted: list[float] = []
    shown: list[float] = []

    def post() -> None:
        posted.append(perf_counter())
        for event in events:
            pygame.event.post(event)

    threading.Timer(random.uniform(0.02, 0.06), post).start()
    with after_each_picture(game, lambda: posted and is_done() and shown.append(perf_counter())):
        until(game, lambda: shown)
    return shown[0] - posted[0]


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout


def window_titled(is_wanted: Callable[[str], bool]) -> str:
    deadline = perf_counter() + PATIENCE_SECONDS
    while perf_counter() < deadline:
        for window in xdotool("search", "--onlyvisible", "--class", "wator").split():
            if is_wanted(xdotool("getwindowname", window)):
                return window
        time.sleep(0.01)
    raise TimeoutError("the window never got that far")
