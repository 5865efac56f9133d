"""How the window feels, at 1280x800 on an X server of its own. Needs Xvfb and xdotool.

Run it for a table, or import it and call any measure inside `with display():`.
"""

import gc
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from unittest.mock import patch

import psutil
import pygame

from wator import Shark, Tuna
from wator.controller import Game
from wator.model.edits import Dab
from wator.model.engine import prepare
from wator.model.ocean import ROCK
from wator.model.settings import Settings
from wator.model.simulation import FLAT_OUT, Simulation
from wator.model.species import find_species, load_species, load_species_source

WINDOW = (1280, 800)
PATIENCE_SECONDS = 45
APP = os.environ.get("WATOR_APP")  # a frozen app to time as well
LIFE = {"species.Tuna.gestation": 3, "species.Shark.gestation": 10, "species.Shark.starvation": 3}
NEW_SPECIES = """
from wator import BasicFish
class Newcomer(BasicFish):
    def next_location(self):
        return super().next_location() if self.chance({chance}) else self.location
"""

Figures = dict[str, float]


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


def smoothness(side: int, seconds: float = 5) -> Figures:
    """At 60 steps a second: frames a second, the share with a step, and the 99th percentile."""
    with _game(side, speed=60) as game:
        _run(game, seconds=1)
        times, steps = [perf_counter()], [game.simulation.frame.steps]
        while times[-1] < times[0] + seconds:
            game.play_frame()
            times.append(perf_counter())
            steps.append(game.simulation.frame.steps)
    frames = len(times) - 1
    lengths = [times[n + 1] - times[n] for n in range(frames)]
    return {
        "frames a second": frames / (times[-1] - times[0]),
        "share of frames with a step": sum(steps[n + 1] > steps[n] for n in range(frames)) / frames,
        "99% of frames within, ms": 1000 * quantiles(lengths, n=100)[-1],
    }


def response_flat_out(side: int = 4000, tries: int = 40) -> Figures:
    """From a key or a click to the frame that shows it."""
    with _game(side, speed=FLAT_OUT) as game:
        _run(game, seconds=1)
        return _summary([_response(game, number) for number in range(tries)])


def response_while_compiling() -> Figures:
    """The same, for as long as a species that no cache has seen is compiling."""
    [species] = load_species_source(NEW_SPECIES.format(chance=random.random()), "newcomer.py")
    with _game(64, speed=60) as game:
        game.simulation.edit(Dab(species, (0, 0), (0, 5)))
        _until(game, lambda: game.simulation.activity == "compiling")
        waits: list[float] = []
        while game.simulation.activity == "compiling":
            waits.append(_response(game, len(waits)))
    return _summary(waits)


def reload() -> Figures:
    """From saving a species' file until its new rule is swimming."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "newcomer.py")
        path.write_text(NEW_SPECIES.format(chance=0.5))
        load_species(path)
        simulation = Simulation(_settings(64).changed({"species.Newcomer.count": 99}))
        with closing(Game(simulation, [path], WINDOW)) as game:
            simulation.start()
            _until(game, lambda: simulation.frame.steps > 3)
            old = find_species("Newcomer")
            path.write_text(NEW_SPECIES.format(chance=random.random()))
            began = perf_counter()
            _until(game, lambda: old not in simulation.frame.species.values())
            steps = simulation.frame.steps
            _until(game, lambda: simulation.frame.steps > steps)
            return {"seconds": perf_counter() - began}


def stepping_back(side: int = 1000, tries: int = 200) -> Figures:
    """From Left to the frame that shows the step before, after a run that filled the keyframes."""
    with _game(side, speed=FLAT_OUT) as game:
        _run(game, seconds=5)
        simulation, waits = game.simulation, []
        simulation.stop()
        _until(game, lambda: simulation.is_settled)
        for wanted in range(simulation.frame.steps - 1, simulation.frame.steps - 1 - tries, -1):
            press = _key(pygame.K_LEFT)
            waits.append(_wait(game, press, lambda step=wanted: simulation.frame.steps == step))
    return _summary(waits)


def idle_share(seconds: float = 3) -> Figures:
    """Stopped and untouched."""
    with _game(64, speed=60) as game:
        game.simulation.stop()
        _run(game, seconds=1.5)
        began = time.process_time()
        _run(game, seconds)
        return {"share of a core": (time.process_time() - began) / seconds}


def flat_out(side: int = 1000, seconds: float = 5) -> Figures:
    """The window's time for some steps, over that of bare `step` for the very same steps."""
    with _game(side, speed=FLAT_OUT) as game:
        _run(game, seconds=1)
        first, began = game.simulation.frame.steps, perf_counter()
        _run(game, seconds)
        steps, in_window = game.simulation.frame.steps - first, perf_counter() - began
    ocean = _settings(side).build()
    ocean.step(first)
    began = perf_counter()
    ocean.step(steps)
    return {
        "times bare step": in_window / (perf_counter() - began),
        "steps a second": steps / in_window,
    }


def flatness(early: int = 10_000, late: int = 1_000_000) -> Figures:
    """The work of a frame at 60 steps a second, and the memory, early and late in one run."""
    figures = {}
    with _game(64, speed=60) as game:
        for steps in (early, late):
            _set_speed(game, FLAT_OUT)
            _until(game, lambda steps=steps: game.simulation.frame.steps >= steps, patience=3600)
            _set_speed(game, 60)
            _run(game, seconds=1)
            began = time.thread_time()
            frames = _run(game, seconds=2)
            figures[f"frame at step {steps:,}, ms"] = 1000 * (time.thread_time() - began) / frames
            figures[f"memory at step {steps:,}, MB"] = psutil.Process().memory_info().rss / 1e6
    return figures


def rewind_memory(side: int = 1000, seconds: float = 6) -> Figures:
    """How much the process grows while a run fills the keyframes, and then steps back."""
    with _game(side, speed=FLAT_OUT) as game:
        before = psutil.Process().memory_info().rss
        _run(game, seconds)
        game.simulation.go_to(game.simulation.frame.steps // 2)
        _until(game, lambda: game.simulation.is_settled)
        return {"growth, MB": (psutil.Process().memory_info().rss - before) / 1e6}


def launch(command: Sequence[str] = (sys.executable, "-m", "wator"), cold: bool = False) -> Figures:
    """Seconds to the first frame, and to the first step with Space pressed at once.

    `cold` gives it an empty cache, as on the very first run.
    """
    prepare([Tuna, Shark])
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"WATOR_CACHE": folder} if cold else {})
        began = perf_counter()
        with subprocess.Popen(command, env=environment, cwd=folder) as game:
            try:
                window = _window_titled(lambda title: "step" in title)
                first_frame = perf_counter() - began
                _xdotool("windowfocus", "--sync", window, "key", "space")
                _window_titled(lambda title: "step 0 " not in title)
                return {"first frame, s": first_frame, "first step, s": perf_counter() - began}
            finally:
                game.kill()


def _settings(side: int) -> Settings:
    return Settings().changed({"size": side, "seed": 1} | (LIFE if side > 64 else {}))


@contextmanager
def _game(side: int, speed: float) -> Iterator[Game]:
    """A game that is running."""
    gc.collect()  # or the last game's memory would count against this one
    simulation = Simulation(_settings(side))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Game(simulation, size=WINDOW, autosave_folder=Path(folder))) as game,
    ):
        _set_speed(game, speed)
        simulation.start()
        _until(game, lambda: simulation.frame.steps > 0)
        yield game


def _set_speed(game: Game, speed: float) -> None:
    game.speed.notch = game.speed.values.index(speed)


def _until(game: Game, is_done: Callable[[], object], patience: float = PATIENCE_SECONDS) -> int:
    frames, deadline = 0, perf_counter() + patience
    while not is_done():
        if perf_counter() > deadline:
            raise TimeoutError([notice.text for notice in game.notices.shown])
        game.play_frame()
        frames += 1
    return frames


def _run(game: Game, seconds: float) -> int:
    end = perf_counter() + seconds
    return _until(game, lambda: perf_counter() > end)


def _key(key: int) -> list[pygame.Event]:
    return [pygame.Event(kind, key=key, mod=0) for kind in (pygame.KEYDOWN, pygame.KEYUP)]


def _response(game: Game, number: int) -> float:
    """A key and a click by turns."""
    view, camera = game.stage.view, game.stage.camera
    if number % 2:
        grid = view.grid
        return _wait(game, _key(pygame.K_g), lambda: view.grid != grid)
    game.brush.choose(ROCK)
    area = camera.area
    pixel = random.randrange(area.left, area.right), random.randrange(area.centery, area.bottom)
    kinds = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    click = [pygame.Event(kind, pos=pixel, button=pygame.BUTTON_LEFT) for kind in kinds]
    return _wait(game, click, lambda: game.simulation.frame.kinds[camera.cell_at(pixel)] == ROCK)


def _wait(game: Game, events: list[pygame.Event], is_shown: Callable[[], object]) -> float:
    """The events come at a random moment within a frame, as a player's do."""
    posted: list[float] = []

    def post() -> None:
        posted.append(perf_counter())
        for event in events:
            pygame.event.post(event)

    threading.Timer(random.uniform(0.02, 0.06), post).start()
    _until(game, lambda: posted and is_shown())
    return perf_counter() - posted[0]


def _summary(waits: list[float]) -> Figures:
    return {"median, ms": 1000 * median(waits), "worst, ms": 1000 * max(waits)}


def _xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout


def _window_titled(is_wanted: Callable[[str], bool]) -> str:
    deadline = perf_counter() + PATIENCE_SECONDS
    while perf_counter() < deadline:
        for window in _xdotool("search", "--onlyvisible", "--class", "wator").split():
            if is_wanted(_xdotool("getwindowname", window)):
                return window
        time.sleep(0.01)
    raise TimeoutError("the window never got that far")


MEASURES: dict[str, Callable[[], Figures]] = {
    "launch": launch,
    "first launch": lambda: launch(cold=True),
    **({"app: launch": lambda: launch([APP])} if APP else {}),
    "million steps": flatness,  # before the large oceans, whose freed memory the process keeps
    "rewind memory": rewind_memory,
    "reload": reload,
    "smooth 64x64": lambda: smoothness(64),
    "smooth 1000x1000": lambda: smoothness(1000),
    "flat out 1000x1000": flat_out,
    "response 4000x4000": response_flat_out,
    "response compiling": response_while_compiling,
    "step back 1000x1000": stepping_back,
    "idle": idle_share,
}


def main(wanted: Sequence[str]) -> None:
    """Every measure, or those whose names contain one of the words."""
    with display():
        for name, measure in MEASURES.items():
            if not wanted or any(word in name for word in wanted):
                figures = "; ".join(f"{what} {value:.3g}" for what, value in measure().items())
                print(f"{name:22}{figures}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
