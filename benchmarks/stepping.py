"""Speed and memory through the Python API."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter

import rivals

from wator import (
    BasicFish,
    DewdneyShark,
    DewdneyTuna,
    Fish,
    Layer,
    Ocean,
    Shark,
    Tuna,
    load,
    load_species,
    save,
)
from wator.model.species import all_species, is_built_in

Figures = dict[str, float]

RULES = {"blind": (Tuna, Shark), "dewdney": (DewdneyTuna, DewdneyShark)}
LIFE = (3, 10, 3)
WARM_UP, TRIES = 50, 3
MILLION = 1_000_000
JAVA_NS = 460  # the case study's program, at its best, on this kind of machine
BEGINNERS = Path(__file__).parents[1] / "tests" / "model" / "species" / "beginners.py"


def seconds_for(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def classic(rows: int, cols: int, life=LIFE, species=RULES["blind"], **options) -> Ocean:
    """30% prey and 5% sharks, as the baseline starts."""
    (prey, shark), ocean = species, Ocean(rows, cols, **{"seed": 1, "threads": 1} | options)
    ocean.configure(prey, gestation=life[0])
    ocean.configure(shark, gestation=life[1], starvation=life[2])
    ocean.populate(prey, rows * cols * 3 // 10)
    ocean.populate(shark, rows * cols // 20)
    return ocean


def ns_a_turn(ocean: Ocean, steps: int) -> float:
    """Through `step`, at the best of a few tries of the same steps."""
    turns = sum(ocean.counts().values()) + sum(
        c.sum() for c in ocean.copy().record(steps - 1).values()
    )
    twins = (ocean.copy() for _ in range(TRIES))
    return min(seconds_for(partial(twin.step, steps)) for twin in twins) * 1e9 / turns


def _steps_for(cells: int) -> int:
    return max(100, min(1000, 10**8 // cells))


def _warm_ns(ocean: Ocean) -> float:
    ocean.step(WARM_UP)
    return ns_a_turn(ocean, _steps_for(ocean.rows * ocean.cols))


@cache
def baseline_ns() -> float:
    """One blind turn of the C program."""
    return min(rivals.baseline("blind", 1000, LIFE, WARM_UP, 100) for _ in range(2))


@cache
def copy_of(species: type[Fish]) -> type[Fish]:
    """A student's empty subclass, which runs with guards."""
    return type(f"My{species.__name__}", (species,), {"is_a_copy": lambda _: True})


def against_c(rules: str, side: int, life: tuple[int, ...] = LIFE) -> Figures:
    ours = _warm_ns(classic(side, side, life, RULES[rules]))
    students = _warm_ns(classic(side, side, life, [*map(copy_of, RULES[rules])]))
    theirs = min(rivals.baseline(rules, side, life, WARM_UP, _steps_for(side**2)) for _ in range(2))
    return {
        "ns a turn": ours,
        "a student's copy": students,
        "C": theirs,
        "× C": theirs / ours,
        "the copy, × C": theirs / students,
    }


def layer() -> Figures:
    """One that spreads and fades, at 1000×1000."""
    figures = {}
    ways = {"one thread": {"threads": 1}, "two": {"threads": 2}, "plain": {"plain": True}}
    for name, options in ways.items():
        ocean = Ocean(1000, **options)
        ocean.layer(Layer("scent", spread=0.5, fade=0.01))[::2] = 1
        ocean.step()
        seconds = min(seconds_for(partial(ocean.step, 10)) for _ in range(TRIES))
        figures[f"{name}, ms a step"] = seconds * 1000 / 10
    return figures


def oblong() -> Figures:
    shapes = ((311, 3217), (3217, 311), (9973, 101))
    return {f"{rows}×{cols}, ns a turn": _warm_ns(classic(rows, cols)) for rows, cols in shapes}


def two_threads() -> Figures:
    """The speed of two threads over that of one."""
    figures = {}
    for side in (64, 200, 400, 1000, 2003, 4000):
        one, two = (_warm_ns(classic(side, side, threads=threads)) for threads in (1, 2))
        figures[f"{side}×{side}"] = one / two
    return figures


def tiny() -> Figures:
    ocean = classic(10, 10, threads=None)
    ocean.moves_only = True
    ocean.step()
    return {"µs a step()": seconds_for(lambda: [ocean.step() for _ in range(100_000)]) * 10}


def _swimming_ns(species: list[type[Fish]], share: float = 0.3, **options) -> float:
    """With nothing breeding or dying, so that every species meets the same ocean."""
    ocean = Ocean(601, 587, seed=1, threads=1, **options)
    ocean.moves_only = True
    for each in species:
        ocean.populate(each, int(share * ocean.rows * ocean.cols / len(species)))
    ocean.step(10)
    return ns_a_turn(ocean, 30)


def each_species(wrap: bool) -> Figures:
    """Cost a turn, over Tuna's."""
    family = list(filter(is_built_in, all_species()))
    costs = {species.__name__: _swimming_ns([species], wrap=wrap) for species in family}
    return {name: cost / costs["Tuna"] for name, cost in costs.items()}


def copies() -> Figures:
    """Cost a turn of a student's copy, over its parent's."""
    family = list(filter(is_built_in, all_species()))
    return {c.__name__: _swimming_ns([copy_of(c)]) / _swimming_ns([c]) for c in family}


def mixed(count: int) -> Figures:
    """Cost a turn of so many species together, over the mean of each alone."""
    family = list(filter(is_built_in, all_species()))[:count]
    return {
        f"{share:.0%} full": _swimming_ns(family, share)
        / mean(_swimming_ns([c], share) for c in family)
        for share in (0.3, 0.8)
    }


def beginners() -> Figures:
    """In baseline turns, at a million fish that fill 30% of the ocean."""
    figures = {}
    with redirect_stdout(None):  # one of them prints
        for species in load_species(BEGINNERS):
            ocean = Ocean(1826, seed=1, threads=1)
            ocean.moves_only = True
            ocean.populate(species, MILLION)
            ocean.step(10)
            figures[species.__name__] = ns_a_turn(ocean, 10) / baseline_ns()
    return figures


def reading_order() -> Figures:
    ocean = Ocean(333, seed=1, wrap=False, order="reading")
    ocean.configure(BasicFish, gestation=None, breed_chance=1 / 7, death_chance=1 / 5)
    ocean.populate(BasicFish, 30_000)
    ours = _warm_ns(ocean)
    return {"ns a turn": ours, "× Java": JAVA_NS / ours}


def one_by_one() -> Figures:
    """Microseconds for each fish that is placed or looked at."""
    ocean, cells = Ocean(100), [divmod(cell, 100) for cell in range(10_000)]
    calls = {
        "place": lambda: [ocean.place(Tuna, *cell) for cell in cells],
        "ocean[row, col]": lambda: [ocean[cell] for cell in cells],
        "for fish in ocean": lambda: list(ocean),
    }
    return {f"{name}, µs": seconds_for(call) * 1e6 / len(cells) for name, call in calls.items()}


def plain_python() -> Figures:
    slow, fast = (ns_a_turn(classic(64, 64, plain=plain), 30) for plain in (True, False))
    return {"ns a turn": slow, "× slower than compiled": slow / fast}


def sparse() -> Figures:
    ocean = Ocean(4000, seed=1, threads=1)
    ocean.moves_only = True
    ocean.populate(Tuna, 850)
    ocean.populate(Shark, 150)
    return {"ms a step": _warm_ns(ocean) * 1000 / 1e6}


def _peak_bytes(side: int) -> int:
    """From Linux's own record: `ru_maxrss` would count the parent's peak too."""
    work = f"import stepping; stepping.classic({side}, {side}, threads=None).step(3)"
    command = [sys.executable, "-c", f"{work}; print(open('/proc/self/status').read())"]
    status = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def memory() -> Figures:
    """Bytes a cell: the peak of a process that builds and steps, over that for a small ocean."""
    small = _peak_bytes(10)
    return {f"{side}×{side}": (_peak_bytes(side) - small) / side**2 for side in (3162, 10_000)}


def new_save_open(side: int) -> Figures:
    start, ocean = perf_counter(), classic(side, side)
    figures = {"new, s": perf_counter() - start}
    ocean.step(20)
    with TemporaryDirectory() as folder:
        path = Path(folder, "ocean.wator")
        figures["save, s"] = seconds_for(lambda: save(ocean, path))
        return figures | {
            "open, s": seconds_for(lambda: load(path)),
            "MB": path.stat().st_size / 1e6,
        }


MEASURES: dict[str, Callable[[], Figures]] = {
    **{f"blind {n}×{n}": partial(against_c, "blind", n) for n in (200, 1000, 1777, 4000)},
    **{
        f"blind 1000×1000, life {life}": partial(against_c, "blind", 1000, life)
        for life in ((10, 8, 7), (3, 6, 5), (5, 13, 4))
    },
    **{f"dewdney {n}×{n}": partial(against_c, "dewdney", n) for n in (200, 1000)},
    **{
        f"dewdney 1000×1000, life {life}": partial(against_c, "dewdney", 1000, life)
        for life in ((10, 8, 7), (3, 6, 5))
    },
    "spreading layer": layer,
    "oblong": oblong,
    "two threads": two_threads,
    "tiny": tiny,
    "species, wrap": partial(each_species, wrap=True),
    "species, walls": partial(each_species, wrap=False),
    "copies": copies,
    **{f"mixed {count}": partial(mixed, count) for count in (10, 15)},
    "reading order": reading_order,
    "one by one": one_by_one,
    "plain": plain_python,
    "sparse": sparse,
    "memory": memory,
    **{f"files {n}×{n}": partial(new_save_open, n) for n in (1265, 4000)},
    "beginners": beginners,
}
