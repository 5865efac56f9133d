"""The ocean: the Observable that everything else looks at, edits and steps."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from wator.engine.grid import ROCK, WATER, Details
from wator.errors import UserError
from wator.model.fish.direction import Direction
from wator.model.ocean import census, saving, text
from wator.model.ocean.editable_ocean import EditableOcean, Observer, checked_threads
from wator.model.ocean.odds import QUICK, THOROUGH, Odds, odds_of_turn
from wator.model.ocean.player import Player, steered_step
from wator.model.ocean.saving_format import Arrays
from wator.model.ocean.state import OceanState
from wator.model.ocean.stepping import Stepping
from wator.model.ocean.tracking import Cell, cell_after_step
from wator.model.ocean.wiring import Setup
from wator.model.species import programs
from wator.validation import (
    Order,
    RecordedSteps,
    Seed,
    Side,
    Steps,
    checked,
)

__all__ = ["ROCK", "WATER", "Details", "Observer", "Ocean"]

RANDOM_SEEDS = 10**9  # short enough to read out and type


class Ocean(EditableOcean):
    """A grid of water, rocks and fish. Use it from one thread at a time."""

    waits_for_compiler = True  # if not, what has not been compiled yet runs as plain Python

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
        setup = Setup(
            wrap=checked("wrap", bool, wrap),
            reading=checked("order", Order, order) == "reading",
            moves_only=False,
            seed=checked("seed", Seed, secrets.randbelow(RANDOM_SEEDS) if seed is None else seed),
            threads=checked_threads(threads),
            plain=checked("plain", bool, plain),
        )
        self._begin(OceanState(rows, cols, setup))

    def _begin(self, inside: OceanState) -> Self:
        self._inside = inside
        self._stepping: tuple[int, Stepping] | None = None  # and the version that it is for
        self._followed = self._player = None
        self._observers = []
        return self

    def __repr__(self) -> str:
        fish = self._inside.grid.counts.sum()
        return f"<Ocean {self.rows}x{self.cols}, step {self.steps}, {fish} fish>"

    # Time.

    def prepare(self) -> None:
        """Compiles what the next step needs, if that is not done yet."""
        self._ready().compile()

    def compiling_left(self) -> Callable[[], None] | None:
        """What `prepare` would do, as a job for any thread. None if there is nothing."""
        classes = self._ready().uncompiled()
        return partial(programs.compile_all, classes) if classes else None

    def _ready(self) -> Stepping:
        inside = self._inside
        if self._stepping and not self._stepping[1].is_current():
            inside.version += 1
        if not self._stepping or self._stepping[0] != inside.version:
            for species in self.species:  # a script may have changed a class
                inside.admit(species)
            self._stepping = (
                inside.version,
                Stepping(inside.grid, inside.table, inside.setup, inside.shared),
            )
        return self._stepping[1]

    def step(self, steps: int = 1) -> None:
        """Gives every fish a turn, so many times."""
        left = checked("steps", Steps, steps)
        try:
            while left:
                left -= self._advance(self._ready(), left)
        finally:
            self._notify()

    def record(self, steps: int) -> census.CountsBySpecies:
        """Steps, and returns each species' count after every one of those steps."""
        steps, done = checked("steps", RecordedSteps, steps), 0
        table = census.CountsBySpecies({each: np.zeros(steps, np.int64) for each in self.species})
        try:
            while done < steps:
                taken = self._advance(stepping := self._ready(), steps - done)
                for traits, counts in zip(
                    stepping.members, stepping.counts_after(taken), strict=True
                ):
                    table[traits.species][done : done + taken] = counts
                done += taken
        finally:
            self._notify()
        return table

    def _advance(self, stepping: Stepping, steps: int) -> int:
        if self._player and self._player.is_alive:
            step, taken = partial(stepping.advance, 1, self.waits_for_compiler), 1
            self._player = steered_step(self._inside, stepping.wiring, self._player, step)
        else:
            taken = stepping.advance(1 if self._followed else steps, self.waits_for_compiler)
            self._player = None
        self._followed = self._followed and cell_after_step(self._inside.grid, self._followed)
        return taken

    def outcomes(self, row: int, col: int, *, quick: bool = False) -> Odds[Cell]:
        """Where the fish in this cell would end a turn taken now, with each cell's chance.

        The chances are exact unless the result `is_sampled`. With `quick`, it samples sooner.
        """
        if self[row, col] is None:
            return Odds()
        effort = QUICK if quick else THOROUGH
        return odds_of_turn(self._inside, self._ready().wiring, self._cell(row, col), effort)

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

    # Steering one fish.

    @property
    def player(self) -> Player | None:
        """The steered fish. It stays until the step after its death, and is not saved."""
        return self._player

    def take_control(self, row: int, col: int) -> None:
        """From now on the fish in this cell swims straight ahead, unless it is steered."""
        if (fish := self[row, col]) is None:
            raise UserError(f"there is no fish at ({row}, {col}) to steer")
        self._player = Player(self._cell(row, col), fish.direction)

    def steer(self, heading: Direction) -> None:
        self._player = self._player and self._player._replace(heading=Direction(heading))

    def go_on_as_young(self) -> None:
        """The newest of the steered fish's young takes its place, and keeps its score."""
        if (player := self._player) and player.young and (fish := self[player.young[-1]]):
            *young, cell = player.young
            self._player = player._replace(
                cell=cell, heading=fish.direction, fate="alive", young=tuple(young)
            )

    def let_go(self) -> None:
        self._player = None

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

    # Copies.

    def copy(
        self, *, seed: int | None = None, order: str | None = None, plain: bool | None = None
    ) -> "Ocean":
        """The same ocean, with no observers. With another seed or order, it has another future."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _inside=self._inside.copy(), _stepping=None, _observers=[])
        twin._inside.set_up(
            seed=checked("seed", Seed, self.seed if seed is None else seed),
            reading=checked("order", Order, order or self.order) == "reading",
            plain=checked("plain", bool, self.plain if plain is None else plain),
        )
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> "Ocean":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        known = {each.__name__: each for each in self.species}, self._inside.table.layers
        return type(self).from_state, (*self.to_state(), self.threads, self.plain, *known)

    def to_state(self) -> tuple[dict[str, Any], Arrays]:
        """Its exact state as plain data: a header that is ready for JSON, and arrays."""
        return saving.describe(self._inside)

    @classmethod
    def from_state(
        cls,
        header: object,
        arrays: Arrays,
        threads: int | None = None,
        plain: bool = False,
        *known: Any,
    ) -> "Ocean":
        return object.__new__(cls)._begin(
            saving.rebuild(header, arrays, checked_threads(threads), plain, *known)
        )

    def restore(self, other: "Ocean") -> None:
        """Becomes a copy of another ocean, and keeps its own observers."""
        codes = self._inside.table.codes
        self._inside, self._stepping, self._followed = other._inside.copy(), None, other._followed
        self._player = other._player
        self._inside.table.codes = codes or self._inside.table.codes
        self._notify()

    def __eq__(self, other: object) -> bool:
        return (
            saving.are_same(self._inside, other._inside)
            if isinstance(other, Ocean)
            else NotImplemented
        )
