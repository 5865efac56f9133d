"""What Wator is measured against: a careful C program, and Mesa's wolf-sheep."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

SOURCE = Path(__file__).with_name("wator.c")


@cache
def _built() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory()
    subprocess.run(
        ["cc", "-O3", "-march=native", SOURCE, "-o", "baseline"], cwd=folder.name, check=True
    )
    return folder


def baseline(rules: str, side: int, life: tuple[int, ...], warm_up: int, steps: int) -> float:
    """Nanoseconds a turn."""
    command = [Path(_built().name, "baseline"), rules, *map(str, (side, *life, warm_up, steps))]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[0])


def mesa(side: int = 100, steps: int = 20) -> float:
    """Nanoseconds a turn. Only wolves and sheep count, not the grass."""
    from mesa.examples.advanced.wolf_sheep.model import WolfSheep
    from mesa.experimental.devs import ABMSimulator

    cells, simulator, turns = side * side, ABMSimulator(), 0
    model = WolfSheep(side, side, cells * 3 // 10, cells // 20, seed=1, simulator=simulator)
    start = process_time()
    for _ in range(steps):
        turns += len(model.agents) - cells
        simulator.run_for(1)
    return (process_time() - start) * 1e9 / turns
