"""The ocean: the Observable that everything else looks at, edits and steps."""

import os
import secrets
import sys
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wator.errors import UserError
from wator.model import placement, text
from wator.model.direction import Direction
from wator.model.engine.engine import Engine
from wator.model.engine.grid import ROCK, WATER, Details, Grid
from wator.model.engine.memory import memory_of
from wator.model.engine.primitives import key_of
from wator.model.engine.wiring import Setup
from wator.model.fish import Fish
from wator.model.limits import (
    MAX_THREADS,
    Count,
    Order,
    RecordedSteps,
    Seed,
    Side,
    Steps,
    Threads,
    checked,
)
from wator.model.readout import Readout
from wator.model.species import is_built_in
from wator.model.species_table import SpeciesTable, checked_life
from wator.model.tracking import Cell, cell_after_step

__all__ = ["ROCK", "WATER", "Details", "Observer", "Ocean"]

RANDOM_SEEDS = 10**9  # short enough to read out and type


class Observer(Protocol):
    def update(self, ocean: "Ocean", /) -> None:
        """Called after each `step` call and each edit."""


class Ocean(Readout):
    """A grid of water, rocks and fish. Use it from one thread at a time."""

    def __init__(
        self,
        rows: int,
        cols: int | None = None,
        *,
        wrap: bool = True,
        order: str = "fair",
        seed: int | None = None,
        threads: int | None = None,
        plain: bool = False,
    ) -> None:
        rows = checked("rows", Side, rows)
        cols = checked("cols", Side, rows if cols is None else cols)
        self._setup = Setup(
            members=(),
            wrap=checked("wrap", bool, wrap),
            reading=checked("order", Order, order) == "reading",
            moves_only=False,
            seed=checked("seed", Seed, secrets.randbelow(RANDOM_SEEDS) if seed is None else seed),
            threads=_checked_threads(threads),
            plain=checked("plain", bool, plain),
        )
        self._grid, self._species_table = Grid(rows, cols), SpeciesTable()
        self._engine: Engine | None = None
        self._followed: Cell | None = None
        self._observers: list[Observer] = []

    # How it is set up.

    @property
    def wrap(self) -> bool:
        return self._setup.wrap

    @wrap.setter
    def wrap(self, value: bool) -> None:
        self._set_up(wrap=checked("wrap", bool, value))
        self._notify()

    @property
    def moves_only(self) -> bool:
        """While set, nothing breeds, starves or is eaten."""
        return self._setup.moves_only

    @moves_only.setter
    def moves_only(self, value: bool) -> None:
        self._set_up(moves_only=checked("moves_only", bool, value))
        self._notify()

    @property
    def threads(self) -> int:
        return self._setup.threads

    @threads.setter
    def threads(self, value: int | None) -> None:
        self._set_up(threads=_checked_threads(value))

    def _set_up(self, **changes: Any) -> None:
        if self._setup._replace(**changes) != self._setup:
            self._setup, self._engine = self._setup._replace(**changes), None

    # Its species.

    def configure(self, species: type[Fish], **settings: Any) -> None:
        """Sets gestation and the like, for this exact species in this ocean. None is never."""
        self._check(species)
        life, name = checked_life(species, settings), species.__name__
        self._admit(species)
        self._species_table.configured[name] = self._species_table.configured.get(name, {}) | life
        self._engine = None
        self._notify()

    def replace_species(self, species: type[Fish]) -> None:
        """Hands the fish of the species with this class's name over to this class."""
        self._check(species)
        if species.__name__ in self._species_table.classes:
            self._enroll(species)
            self._notify()

    def _heir_of(self, species: type[Fish]) -> type[Fish]:
        """The class itself, unless it is a built-in that a student's class has replaced here."""
        enrolled = self._species_table.classes.get(species.__name__, species)
        return enrolled if is_built_in(species) else species

    def _admit(self, species: type[Fish]) -> type[Fish]:
        species = self._heir_of(species)
        if self._species_table.classes.get(species.__name__) is not species:
            self._enroll(species)
        if not self.count(species):
            self._engine = None  # it knows only the species that had fish
        return species

    def _enroll(self, species: type[Fish]) -> None:
        name = species.__name__
        old, old_kind = (
            self._species_table.classes.get(name),
            self._species_table.kinds.get(name, WATER),
        )
        self._species_table.enroll(species)
        self._grid.widen_memory(len(memory_of(species).slots))
        if old:
            placement.convert(self._grid, old, old_kind, species, self.kind_of(species))
        self._engine = None

    # Edits.

    def populate(self, species: type[Fish], count: int) -> None:
        """Adds fish in random empty cells, with random headings and ages."""
        self._check(species)
        count = checked("count", Count, count)
        dice = placement.luck(self.seed, self.steps, key_of(species), int(self._grid.counts.sum()))
        batches = placement.random_empty_cells(self._grid, count, dice)
        species = self._admit(species)
        ages, memory = self.life(species)["gestation"] or 1, placement.checked_memory(species, {})
        for cells in batches:
            direction, age = (
                dice.randint(n, size=len(cells[0]), dtype=np.uint32) for n in (4, ages)
            )
            states = placement.new_states(direction, age, 0)
            placement.put_fish(self._grid, cells, species, self.kind_of(species), states, memory)
        self._notify()

    def place(
        self,
        species: type[Fish],
        row: int,
        col: int,
        direction: Direction | None = None,
        **state: Any,
    ) -> None:
        """Puts one fish in a cell, in place of what is there. `state` is as for `paint`."""
        self._check(species)
        self.paint(species, *self._cell(row, col), direction, **state)

    def place_rock(self, row: int, col: int) -> None:
        self.paint(ROCK, *self._cell(row, col))

    def remove(self, row: int, col: int) -> None:
        self.paint(WATER, *self._cell(row, col))

    def paint(
        self,
        what: type[Fish] | int,
        rows: Any,
        cols: Any,
        direction: Any = None,
        *,
        age: Any = 0,
        hunger: Any = 0,
        memory: dict[str, Any] | None = None,
    ) -> None:
        """Fills many cells with a species, ROCK or WATER. Each number may be an array."""
        brush = placement.Brush(self._grid, rows, cols)
        if isinstance(what, int) and what in (WATER, ROCK):
            placement.set_kinds(self._grid, brush.cells, what)
        else:
            species: Any = what
            self._check(species)
            if direction is None:
                direction = brush.random_directions(self.seed, self.steps)
            states = brush.states(direction, age, hunger)
            given = {name: brush.each(values) for name, values in (memory or {}).items()}
            remembered = placement.checked_memory(self._heir_of(species), given)
            species = self._admit(species)
            kind = self.kind_of(species)
            placement.put_fish(self._grid, brush.cells, species, kind, states, remembered)
        if self._followed and brush.covers(*self._followed):
            self._followed = None
        self._notify()

    # Time.

    def prepare(self) -> None:
        """Compiles what the next step needs, if that is not done yet."""
        self._ready_engine()

    def _ready_engine(self) -> Engine:
        if self._engine is None:
            self._engine = Engine(
                self._grid, self._setup._replace(members=self._species_table.members())
            )
        return self._engine

    def step(self, steps: int = 1) -> None:
        """Gives every fish a turn, so many times."""
        left = checked("steps", Steps, steps)
        try:
            while left:
                left -= self._advance(left)
        finally:
            self._notify()

    def record(self, steps: int) -> dict[type[Fish], NDArray[np.int64]]:
        """Steps, and returns each species' count after every one of those steps."""
        steps, done = checked("steps", RecordedSteps, steps), 0
        table = {
            species: np.zeros(steps, np.int64) for species in self._species_table.classes.values()
        }
        try:
            while done < steps:
                taken, engine = self._advance(steps - done), self._ready_engine()
                for member, counts in zip(engine.members, engine.counts_after(taken), strict=True):
                    table[member.species][done : done + taken] = counts
                done += taken
        finally:
            self._notify()
        return {species: table[species] for species in self.species}

    def _advance(self, steps: int) -> int:
        engine = self._ready_engine()
        if self._followed is None:
            return engine.advance(steps)
        kind = self._grid.kinds.item(self._followed)
        engine.advance(1)
        self._followed = cell_after_step(self._grid, self._followed, kind)
        return 1

    # Following one fish.

    def follow(self, row: int, col: int) -> None:
        """Keeps track of the fish in this cell, if there is one."""
        self._followed = None if self[row, col] is None else self._cell(row, col)

    def unfollow(self) -> None:
        self._followed = None

    @property
    def followed(self) -> Cell | None:
        """Where the followed fish is. None once it is dead."""
        return self._followed

    # Text pictures.

    @classmethod
    def from_text(
        cls, picture: str, *, legend: text.Legend | None = None, **options: Any
    ) -> "Ocean":
        """An ocean the size of the picture. `options` are those of `Ocean`."""
        rows = text.words_of(picture)
        ocean = cls(len(rows), len(rows[0]), **options)
        ocean.draw_text(picture, legend)
        return ocean

    def draw_text(self, picture: str, legend: text.Legend | None = None) -> None:
        """Puts in the fish and rocks of a picture that is as large as this ocean."""
        rows = text.words_of(picture)
        if (len(rows), len(rows[0])) != (self.rows, self.cols):
            raise UserError(
                f"the picture is {len(rows)}x{len(rows[0])}, not {self.rows}x{self.cols}"
            )
        drawn = self.copy()
        for group in text.groups_in(rows, legend or {}):
            drawn.paint(group.species or ROCK, group.rows, group.cols, group.direction)
        self.restore(drawn)

    # Copies and observers.

    def copy(self) -> "Ocean":
        """An ocean with the same state and the same future, and no observers."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _engine=None, _observers=[])
        twin._grid, twin._species_table = deepcopy(self._grid), self._species_table.copy()
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        """For `pickle` and `deepcopy`. An engine points at one grid, in one process."""
        return vars(self) | {"_engine": None}

    def restore(self, other: "Ocean") -> None:
        """Becomes a copy of another ocean, and keeps its own observers."""
        vars(self).update(vars(other.copy()), _observers=self._observers)
        self._notify()

    def __eq__(self, other: object) -> bool:
        from wator.model.state import same_state  # which is built on this class

        return same_state(self, other) if isinstance(other, Ocean) else NotImplemented

    def attach(self, observer: Observer) -> None:
        if not callable(getattr(observer, "update", None)):
            raise UserError("an observer needs a method update(ocean)")
        self._observers.append(observer)

    def detach(self, observer: Observer) -> None:
        self._observers.remove(observer)

    def _notify(self) -> None:
        for observer in tuple(self._observers):
            observer.update(self)


def _checked_threads(threads: int | None) -> int:
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        return min(cores or 1, MAX_THREADS)
    return int(checked("threads", Threads, threads))
