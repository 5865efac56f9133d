"""Fills in the fields of the fish and the steppers, for one ocean as it is set up now."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.model.engine.grid import KINDS, ROCK, Grid, edges_of
from wator.model.engine.memory import memory_of
from wator.model.engine.primitives import ROLL_WORD, key_of
from wator.model.engine.stepper import PROGRESS_SIZE
from wator.model.limits import MAX_WAIT

NEVER = 2**30  # a wait that no age or hunger reaches
STRIPE_ROWS = 32  # at least; more than twice a fish's reach
STRIPED_CELLS = 2**17  # a smaller ocean steps faster than threads can share it out
WIDE_COLS = 128
MOST_STEPS = 1024  # in one call, which Ctrl+C has to wait for
PADDING = 16  # listing the roll writes a little past its end; it also keeps threads' data apart


class Member(NamedTuple):
    """A species in one ocean."""

    species: Any
    kind: int
    life: dict[str, Any]


class Setup(NamedTuple):
    """All that stepping depends on, besides the cells."""

    members: Sequence[Member]
    wrap: bool
    reading: bool
    moves_only: bool
    seed: int
    threads: int
    plain: bool


def _lineages(members: Sequence[Member]) -> NDArray[np.int64]:
    """For each kind, where in this same array its classes' keys begin. Each list ends with 0."""
    table = [KINDS] * KINDS + [0]
    for member in members:
        table[member.kind] = len(table)
        table += [*map(key_of, member.species.__mro__), 0]
    return np.array(table, np.int64)


def _setting(name: str, value: Any, moves_only: bool) -> Any:
    if name.endswith("_chance"):
        return 0.0 if moves_only else float(value)
    return NEVER if moves_only or value is None else value


class Wiring:
    """The arrays that stepping shares, and the values of every field that points at them."""

    def __init__(self, grid: Grid, setup: Setup) -> None:
        self.grid, self.setup = grid, setup
        self.members = [member for member in setup.members if grid.counts[member.kind]]
        predators = [member.kind for member in setup.members if member.species.is_predator]
        self.first_predator = min(predators, default=ROCK)
        large = grid.rows * grid.cols >= STRIPED_CELLS and not setup.reading
        self.pairs = grid.rows // (2 * STRIPE_ROWS) if large else 0
        self.roll = np.zeros(grid.all_kinds.size // 8, np.uint8)
        self.rows_called = np.zeros(grid.rows, np.uint8)
        self.progress = np.zeros(PROGRESS_SIZE, np.int64)
        self.history = np.zeros((MOST_STEPS + 1, len(self.members)), np.int64)
        self.lineages = _lineages(setup.members)

    def stepper_values(self) -> dict[str, Any]:
        """For one more thread. `entries`, `fields` and `nap` are the caller's to add."""
        grid, keys = self.grid, np.zeros(KINDS, np.int64)
        for member in self.members:
            keys[member.kind] = key_of(member.species)
        return {
            "kinds": grid.all_kinds,
            "counts": grid.counts,
            "clock": grid.clock,
            "rows": grid.rows,
            "stride": grid.stride,
            "words": -(-grid.cols // ROLL_WORD),
            "seed": self.setup.seed,
            "reading": self.setup.reading,
            "wide": grid.cols >= WIDE_COLS and not self.setup.reading,
            "lanes": self.pairs or 1,
            "sets": 2 if self.pairs else 1,
            "present": np.array([member.kind for member in self.members], np.int64),
            "species": len(self.members),
            "first_predator": self.first_predator,
            "keys": keys,
            "roll": self.roll,
            "rows_called": self.rows_called,
            "progress": self.progress,
            "history": self.history,
            "columns": np.zeros(grid.stride + PADDING, np.uint16),
            "in_order": np.zeros(2 * grid.stride + PADDING, np.uint16),
            "tally": np.zeros(KINDS + PADDING, np.int64),
            "order": np.zeros(len(self.members) + PADDING, np.int64),
        }

    def fish_values(self, member: Member, stepper: dict[str, Any]) -> dict[str, Any]:
        """For one species, on the thread of that stepper."""
        grid, setup = self.grid, self.setup
        edges = edges_of(grid.rows, grid.cols, grid.stride, setup.wrap)
        return {
            "_kinds": grid.all_kinds,
            "_states": grid.all_states,
            "_memory": grid.all_memory,
            "_memory_width": grid.all_memory.shape[2],
            "_stride": grid.stride,
            "_row_tables": edges.row_tables,
            "_tables": edges.tables,
            "_offsets": edges.offsets,
            "_roll": self.roll,
            "_edible_kinds": 0 if setup.moves_only else self.first_predator - 1,
            "_first_predator": self.first_predator,
            "_lineages": self.lineages,
            "_moves_only": setup.moves_only,
            "_kind": member.kind,
            "_oldest": member.life["gestation"] or MAX_WAIT,
            "_hungriest": 0 if setup.moves_only else MAX_WAIT,
            "_newborn_memory": np.array(list(memory_of(member.species).slots.values()), float),
            "_columns": stepper["columns"],
            "_tally": stepper["tally"],
            **{
                name: _setting(name, value, setup.moves_only) for name, value in member.life.items()
            },
        }
