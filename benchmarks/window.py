"""How the window feels.

python benchmarks/window.py [WORD ...]      only the measures whose names contain a word
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import driver
import gallery
import numpy as np
import psutil
import pygame
from driver import keystroke, play, running_game, seconds_to_show, until

from wator import Ocean
from wator.activities.activity import Activity, built_in_puzzles
from wator.assets import ASSETS
from wator.controller.clock import FrameClock
from wator.controller.game import Game
from wator.files import read_settings
from wator.files.scenario import Settings
from wator.model.ocean.ocean import ROCK
from wator.model.species import find_species, load_species
from wator.simulation.edits import StrokeSegment
from wator.simulation.simulation import FLAT_OUT, Simulation

APP = os.environ.get("WATOR_APP")  # a frozen app to time as well
LIFE = {"species.Tuna.gestation": 3, "species.Shark.gestation": 10, "species.Shark.starvation": 3}
MILLION_FISH = ASSETS / "gallery" / "04-million.toml"
CTRL_S = [pygame.Event(pygame.KEYDOWN, key=pygame.K_s, mod=pygame.KMOD_CTRL)]
TUTORIAL = Path(__file__).parents[1] / "docs" / "writing-a-fish.md"
NEW_SPECIES = """
from wator import BasicFish
class Newcomer(BasicFish):
    def next_location(self):
        return super().next_location() if self.chance({chance}) else self.location
"""

PRINTER = """
from wator import BasicFish
class Newcomer(BasicFish):
    def act(self):
        for number in range(100):
            print(number, self.row, self.col)
"""

Figures = dict[str, float]


def smoothness(settings: Settings, seconds: float = 25) -> Figures:
    """At 60 steps a second, for long enough to fill the keyframes and to autosave."""
    times, steps = [], []

    def note() -> None:
        times.append(perf_counter())
        steps.append(game.simulation.frame.steps)

    with running_game(settings, speed=60) as game, driver.after_each_picture(game, note):
        play(game, seconds)
    stepped = sum(after > before for before, after in pairwise(steps))
    return _evenness(times) | {"share with a step": stepped / (len(steps) - 1)}


def empty_loop(frames: int = 1500) -> Figures:
    """The best that this machine allows: frames in which nothing at all is done."""
    clock, times = FrameClock(), []
    for _ in range(frames):
        clock.wait()
        times.append(perf_counter())
    return _evenness(times)


def response_flat_out(side: int = 4000, tries: int = 100) -> Figures:
    """From a key or a click to the frame that shows it."""
    with running_game(_settings(side), speed=FLAT_OUT) as game:
        waits: list[float] = []
        for number in range(tries):
            if number % 5 == 0:
                play(game, seconds=1)  # left alone, the ocean takes every core again
            waits.append(_response(game, number))
    return _summary(waits)


def response_while_compiling() -> Figures:
    """The same, for as long as a species that no cache has seen is compiling."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "newcomer.py")
        path.write_text(NEW_SPECIES.format(chance=random.random()))
        [species] = load_species(path)
    with running_game(_settings(300), speed=60) as game:
        game.simulation.edit(StrokeSegment(species, (0, 0), (0, 5)))
        until(game, lambda: game.simulation.activity == "compiling")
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
        with closing(Game(simulation, [path], driver.WINDOW, Path(folder))) as game:
            simulation.start()
            until(game, lambda: simulation.frame.steps > 3)
            old = find_species("Newcomer")
            path.write_text(NEW_SPECIES.format(chance=random.random()))
            began = perf_counter()
            until(game, lambda: old not in simulation.frame.species.values())
            steps = simulation.frame.steps
            until(game, lambda: simulation.frame.steps > steps)
            return {"seconds": perf_counter() - began}


@contextmanager
def _editing(lines: int, rule: str = NEW_SPECIES) -> Iterator[Game]:
    """The default ocean at 60 steps a second, beside a fish file of that many lines."""
    with tempfile.TemporaryDirectory() as folder, running_game(_settings(64), speed=60) as game:
        path, text = Path(folder, "newcomer.py"), rule.format(chance=0.5)
        filler = (f"LIMIT_{n} = max({n}, len('tuna'))  # a comment\n" for n in range(lines))
        path.write_text(text + "".join(filler))
        game.fish_files.load_own(path)
        until(game, lambda: not game.jobs)
        game.coding.show_species(find_species("Newcomer"))
        game.coding.swim()
        until(game, lambda: game.simulation.frame.counts.get(find_species("Newcomer")))
        until(game, lambda: game.simulation.rate and not game.simulation.activity)
        yield game


def typing(tries: int = 100, rule: str = NEW_SPECIES) -> Figures:
    """From a letter to the frame that shows it, in 500 lines, while the ocean runs."""
    with _editing(500, rule) as game:
        code, waits = game.coding.shown.code, []
        code.move_to(len(code.text))
        for letter in islice(cycle("self.is_empty(there) "), tries):
            typed, before = [pygame.Event(pygame.TEXTINPUT, text=letter)], code.text
            waits.append(seconds_to_show(game, typed, lambda old=before: code.text != old))
    return _summary(waits)


def swim(tries: int = 10) -> Figures:
    """From Ctrl+S to the frame in which the new class has the fish. Compiling comes after."""
    with _editing(lines=0) as game:
        waits = []
        for _ in range(tries):
            old, simulation = find_species("Newcomer"), game.simulation
            game.coding.shown.code.type("\n")
            waits.append(
                seconds_to_show(
                    game, CTRL_S, lambda old=old, now=simulation: old not in now.frame.counts
                )
            )
            until(game, lambda: not game.simulation.activity)
    return _summary(waits)


def stepping_back(side: int = 1000, tries: int = 200) -> Figures:
    """From Left to the frame that shows the step before, after a run that filled the keyframes."""
    with running_game(_settings(side), speed=FLAT_OUT) as game:
        play(game, seconds=5)
        simulation, waits = game.simulation, []
        simulation.stop()
        until(game, lambda: simulation.is_settled)
        for wanted in range(simulation.frame.steps - 1, simulation.frame.steps - 1 - tries, -1):
            press = keystroke(pygame.K_LEFT)
            waits.append(
                seconds_to_show(game, press, lambda step=wanted: simulation.frame.steps == step)
            )
    return _summary(waits)


def idle_share(seconds: float = 3) -> Figures:
    """Stopped and untouched."""
    with running_game(_settings(64), speed=60) as game:
        game.simulation.stop()
        play(game, seconds=1.5)
        began = time.process_time()
        play(game, seconds)
        return {"share of a core": (time.process_time() - began) / seconds}


def flat_out(settings: Settings, seconds: float = 5) -> Figures:
    """The window's time for some steps, over that of bare `step` for the very same steps."""
    with running_game(settings, speed=FLAT_OUT) as game:
        play(game, seconds=2)
        first, began = game.simulation.frame.steps, perf_counter()
        play(game, seconds)
        steps, in_window = game.simulation.frame.steps - first, perf_counter() - began
    ocean = settings.build()
    ocean.step(first)
    began = perf_counter()
    ocean.step(steps)
    return {
        "times bare step": in_window / (perf_counter() - began),
        "steps a second": steps / in_window,
    }


def gallery_million(scenario: Path) -> Figures:
    """Flat out, with every core."""
    ocean = gallery.grown(scenario, threads=None)
    with running_game(read_settings(scenario), FLAT_OUT, ocean) as game:
        return _pace(game)


def _pace(game: Game, seconds: float = 5) -> Figures:
    play(game, seconds=2)
    first = game.simulation.frame.steps
    frames = play(game, seconds)
    return {
        "steps a second": (game.simulation.frame.steps - first) / seconds,
        "frames a second": frames / seconds,
        "million fish": game.simulation.frame.population / 1e6,
    }


def why(settings: Settings, tries: int = 10) -> Figures:
    """From asking about a fish to the frame that shows its first line."""
    with running_game(settings, speed=60) as game:
        game.simulation.stop()
        until(game, lambda: game.simulation.is_settled)
        cells = np.argwhere(game.simulation.frame.kinds).tolist()
        waits = []
        for row, col in random.sample(cells, tries):
            began = perf_counter()
            game.why.open((row, col))
            until(game, lambda: game.why.turn)
            waits.append(perf_counter() - began)
            game.why.close()
            play(game, seconds=0.1)
    return _summary(waits)


def _solve(game: Game, puzzle: Activity) -> float:
    """Seconds from Ctrl+S to the frame with the verdict."""
    game.loader.open(puzzle)
    until(game, lambda: game.puzzles.puzzle == puzzle and not game.jobs)
    play(game, seconds=0.5)
    game.coding.shown.code.replace_all(puzzle.path.with_name("solution.py").read_text())
    return seconds_to_show(game, CTRL_S, lambda: game.puzzles.judgment)


def verdicts() -> Figures:
    """For each puzzle's solution."""
    with running_game(_settings(64), speed=60) as game:
        return _summary([_solve(game, puzzle) for puzzle in built_in_puzzles()])


def finale() -> Figures:
    """The last puzzle's million, flat out."""
    with running_game(_settings(64), speed=60) as game:
        _solve(game, built_in_puzzles()[-1])
        until(game, lambda: game.puzzles.is_solved)
        game.puzzles.go_on()
        until(game, lambda: game.simulation.frame.rows > 1000 and game.simulation.frame.steps)
        game.speed.set(FLAT_OUT)
        return _pace(game)


def flatness(early: int = 10_000, late: int = 1_000_000) -> Figures:
    """The work of a frame at 60 steps a second, and the memory, early and late in one run."""
    figures = {}
    with running_game(_settings(64), speed=60) as game:
        for steps in (early, late):
            game.speed.set(FLAT_OUT)
            until(game, lambda steps=steps: game.simulation.frame.steps >= steps, patience=3600)
            game.speed.set(60)
            play(game, seconds=1)
            began = time.thread_time()
            frames = play(game, seconds=2)
            figures[f"frame at step {steps:,}, ms"] = 1000 * (time.thread_time() - began) / frames
            figures[f"memory at step {steps:,}, MB"] = psutil.Process().memory_info().rss / 1e6
    return figures


def rewind_memory(side: int = 1000, seconds: float = 6) -> Figures:
    """How much the process grows while a run fills the keyframes, and then steps back."""
    with running_game(_settings(side), speed=FLAT_OUT) as game:
        before = psutil.Process().memory_info().rss
        play(game, seconds)
        game.simulation.go_to(game.simulation.frame.steps // 2)
        until(game, lambda: game.simulation.is_settled)
        return {"growth, MB": (psutil.Process().memory_info().rss - before) / 1e6}


def launch(command: Sequence[str] = (sys.executable, "-m", "wator"), cold: bool = False) -> Figures:
    """Seconds to the first frame, and to the first step with Space pressed at once.

    `cold` gives it an empty cache, as on the very first run.
    """
    Ocean.from_text("T> . S>").prepare()
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"WATOR_CACHE": folder} if cold else {})
        began = perf_counter()
        with subprocess.Popen(command, env=environment, cwd=folder) as game:
            try:
                window = driver.window_titled(lambda title: "step" in title)
                first_frame = perf_counter() - began
                driver.xdotool("windowfocus", "--sync", window, "key", "space")
                driver.window_titled(lambda title: "step 0 " not in title)
                return {"first frame, s": first_frame, "first step, s": perf_counter() - began}
            finally:
                game.kill()


def _settings(side: int) -> Settings:
    return Settings().changed({"size": side, "seed": 1} | (LIFE if side > 64 else {}))


def _shy_fish() -> Settings:
    """A million of the tutorial's species, which neither breed nor die, among sharks."""
    text = TUTORIAL.read_text("utf-8").split("```python")[2].split("```")[0]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shy.py").write_text(text)
        load_species(Path(folder, "shy.py"))
    counts = {"ShyFish": 1_000_000, "Shark": 10_000, "Tuna": 0}
    changes = {f"species.{name}.count": count for name, count in counts.items()}
    return Settings().changed({"size": 1600, "seed": 1, "moves_only": True, **changes})


def _response(game: Game, number: int) -> float:
    """A key and a click by turns."""
    view, camera = game.views.view, game.views.camera
    if number % 2:
        grid = view.grid
        return seconds_to_show(game, keystroke(pygame.K_g), lambda: view.grid != grid)
    game.brush.choose(ROCK)
    area = camera.area
    pixel = random.randrange(area.left, area.right), random.randrange(area.centery, area.bottom)
    cell, click = camera.cell_at(pixel), driver.click(pixel)
    return seconds_to_show(game, click, lambda: game.simulation.frame.kinds[cell] == ROCK)


def _evenness(times: list[float]) -> Figures:
    lengths = [after - before for before, after in pairwise(times)]
    return {
        "frames a second": len(lengths) / sum(lengths),
        "99% within, ms": 1000 * quantiles(lengths, n=100)[-1],
    }


def _summary(waits: list[float]) -> Figures:
    return {"median, ms": 1000 * median(waits), "worst, ms": 1000 * max(waits)}


MEASURES: dict[str, Callable[[], Figures]] = {
    "launch": launch,
    "first launch": lambda: launch(cold=True),
    **({"app: launch": lambda: launch([APP])} if APP else {}),
    "million steps": flatness,  # before the large oceans, whose freed memory the process keeps
    "rewind memory": rewind_memory,
    "reload": reload,
    "editor: Ctrl+S": swim,
    "editor: typing": typing,
    "editor: print flood": lambda: typing(rule=PRINTER),
    "smooth empty loop": empty_loop,
    "smooth 64x64": lambda: smoothness(_settings(64)),
    "smooth 1000x1000": lambda: smoothness(_settings(1000)),
    "smooth million fish": lambda: smoothness(read_settings(MILLION_FISH)),
    "flat out 1000x1000": lambda: flat_out(_settings(1000)),
    "flat out ShyFish": lambda: flat_out(_shy_fish()),
    **{
        f"flat out {name}": partial(gallery_million, gallery.SCENARIOS[name])
        for name in ("plankton", "evolution", "schooling")
    },
    "why 64x64": lambda: why(_settings(64)),
    "why million fish": lambda: why(read_settings(MILLION_FISH)),
    "puzzles: verdict": verdicts,
    "puzzles: finale": finale,
    "response 4000x4000": response_flat_out,
    "response compiling": response_while_compiling,
    "step back 1000x1000": stepping_back,
    "idle": idle_share,
}


def main(wanted: Sequence[str]) -> None:
    with driver.display():
        for name, measure in MEASURES.items():
            if not wanted or any(word in name for word in wanted):
                row = "; ".join(f"{what} {value:.3g}" for what, value in measure().items())
                print(f"{name:22}{row}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
