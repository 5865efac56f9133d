"""What Wator is measured against: a careful C program."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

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
