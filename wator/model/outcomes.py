"""Where one fish may end its turn, found by trying each way that its dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import prod
from typing import Any

from wator.engine.dice import mixed
from wator.engine.watchdog import Endless
from wator.model.inhabitants import Inhabitants
from wator.model.one_turn import OneTurn
from wator.model.printing import muted
from wator.model.tracking import Cell
from wator.model.wiring import Wiring

MOST_TRIES = 120
SLICES = 20  # of `random()`, which is right for any chance that is a multiple of 5%


class Forks:
    """Stands in for the dice. It takes the forks that it is told to, and the first of any after."""

    def __init__(self) -> None:
        self.taken: list[int] = []
        self.chances: list[list[float]] = []  # of each way, at each fork in this try

    def choose(self, chances: list[float]) -> int:
        if len(self.taken) == len(self.chances):
            self.taken.append(0)
        self.chances.append(chances)
        return self.taken[len(self.chances) - 1]

    def chance_of_this_try(self) -> float:
        return prod(chances[way] for chances, way in zip(self.chances, self.taken, strict=True))

    def go_to_next(self) -> bool:
        while self.taken and self.taken[-1] == len(self.chances[len(self.taken) - 1]) - 1:
            self.taken.pop()
        self.chances = []
        if self.taken:
            self.taken[-1] += 1
        return bool(self.taken)

    def draw(self, sides: int) -> int:
        if sides > MOST_TRIES:
            return int(self.random() * sides)
        return self.choose([1 / sides] * sides) if sides else 0

    def random(self) -> float:
        return (self.choose([1 / SLICES] * SLICES) + 0.5) / SLICES

    def chance(self, probability: float) -> bool:
        return (
            not self.choose([probability, 1 - probability])
            if 0 < probability < 1
            else probability >= 1
        )


def outcomes_of(inside: Inhabitants, wiring: Wiring, cell: Cell) -> dict[Cell, float]:
    """Exact, unless there are too many ways; then from a sample. Nothing, if the turn fails."""
    grid, turn = inside.grid, OneTurn(inside, wiring, cell)
    before, tries = grid.contents_of(turn.near), iter(range(10**9))

    def try_turn() -> Cell:
        try:
            turn.take(mixed(inside.setup.seed, next(tries)))
            return turn.cell
        finally:
            grid.put_contents(turn.near, before)
            inside.shared.put_back(turn.variables, changed=True)

    try:
        with muted(), turn.running():
            return _every_way(turn.fish, try_turn) or _sampled(try_turn)
    except (Exception, SystemExit, Endless):
        return {}  # the next step reports it


def _every_way(fish: Any, try_turn: Callable[[], Cell]) -> dict[Cell, float] | None:
    forks, found = Forks(), defaultdict[Cell, float](float)
    vars(fish).update(
        stand_ins := {"_draw": forks.draw, "random": forks.random, "chance": forks.chance}
    )
    for _ in range(MOST_TRIES):
        cell = try_turn()
        found[cell] += forks.chance_of_this_try()
        if not forks.go_to_next():
            return dict(found)
    for name in stand_ins:
        del vars(fish)[name]
    return None


def _sampled(try_turn: Callable[[], Cell]) -> dict[Cell, float]:
    return {
        cell: count / MOST_TRIES
        for cell, count in Counter(try_turn() for _ in range(MOST_TRIES)).items()
    }
