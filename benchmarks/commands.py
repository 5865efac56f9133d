"""Speed through the command line. WATOR_APP names a frozen app to time as well."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from stepping import TRIES, Figures, classic, seconds_for

from wator.assets import ASSETS

PLANKTON = ASSETS / "gallery" / "09-plankton.toml"
SOURCE = (sys.executable, "-m", "wator")
LIFE = "--tuna-gestation 3 --shark-gestation 10 --shark-starvation 3 --seed 1 --threads 1"


def _seconds(program: Sequence[str], words: str, tries: int = TRIES) -> float:
    """The best of a few tries, from start to exit."""
    with TemporaryDirectory() as folder:
        run = partial(
            subprocess.run, [*program, *words.split()], cwd=folder, capture_output=True, check=True
        )
        return min(seconds_for(run) for _ in range(tries))


def quick_commands(program: Sequence[str]) -> Figures:
    return {
        f"{words}, s": _seconds(program, words) for words in ("--help", "species", "run --steps 1")
    }


def run_with_csv(program: Sequence[str]) -> Figures:
    """Its time for the steps, start-up aside, over that of bare `step`."""
    figures = {}
    for side, steps in ((64, 200_000), (1000, 600)):
        whole, start_up = (
            _seconds(program, f"run --size {side} {LIFE} --steps {n}") for n in (steps, 1)
        )
        oceans = [classic(side, side) for _ in range(TRIES)]
        bare = min(seconds_for(partial(ocean.step, steps)) for ocean in oceans)
        figures[f"{side}×{side}"] = (whole - start_up) / bare
    return figures


def pictures(program: Sequence[str]) -> Figures:
    return {
        "PNG of 4000×4000, s": _seconds(program, "run --size 4000 --steps 1 --png a.png", 1),
        "GIF of 200 steps, s": _seconds(program, "run --steps 200 --gif a.gif", 1),
    }


def sharing(program: Sequence[str]) -> Figures:
    """The gallery's Plankton, with its code, saved as a zip and opened from it."""
    figures = {}
    for side in (200, 2000):
        with TemporaryDirectory() as folder:
            path = Path(folder, "shared.zip")
            saving = f"run {PLANKTON} --size {side} --steps 1 --save {path}"
            figures[f"save {side}×{side}, s"] = _seconds(program, saving)
            figures[f"open {side}×{side}, s"] = _seconds(program, f"run {path} --trust --steps 1")
    return figures


def large_dat(program: Sequence[str]) -> Figures:
    """The whole command, and what the file adds to its start-up."""
    dice = Random(1)
    species, headings = ("Fish", "SlowFish", "DarterFish"), ("North", "Southeast", "West", "90")
    lines = (
        f"{dice.choice(species)} {cell // 1000} {cell % 1000} {dice.choice(headings)}\n"
        for cell in dice.sample(range(1000 * 1000), 500_000)
    )
    with TemporaryDirectory() as folder:
        Path(folder, "large.dat").write_text("bounded 1000 1000\n" + "".join(lines))
        whole = _seconds(program, f"run {Path(folder, 'large.dat')} --steps 0")
    start_up = _seconds(program, "run --steps 0")
    return {"500,000 fish, s": whole - start_up, "with start-up, s": whole}


def sweep(program: Sequence[str]) -> Figures:
    words = "sweep --steps 1000 --runs 100 --vary Shark.starvation=3..7 --vary Tuna.gestation=8,10"
    return {"1,000 runs of 64×64 for 1,000 steps, s": _seconds(program, f"{words} --workers 2", 1)}


PROGRAMS = {"command": SOURCE} | ({"app": [app]} if (app := os.environ.get("WATOR_APP")) else {})
MEASURES: dict[str, Callable[[], Figures]] = {
    f"{door}: {measure.__name__.replace('_', ' ')}": partial(measure, program)
    for door, program in PROGRAMS.items()
    for measure in (quick_commands, run_with_csv, pictures, sharing, large_dat, sweep)
}
