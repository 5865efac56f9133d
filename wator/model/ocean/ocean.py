"""The ocean: the Observable that everything else looks at, edits and steps."""

import secrets
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from wator.engine.engine import usable_cores
from wator.engine.grid import DIRECTION_MASK, KINDS, ROCK, WATER, Details, packed
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.fish.layer import Layer, checked_layer_settings, layer_named
from wator.model.fish.vocabulary import key_of
from wator.model.ocean import placement, png, saving, tables, text_picture
from wator.model.ocean.explanation import Explanation, Line
from wator.model.ocean.odds import QUICK, THOROUGH, Odds, odds_of_turn
from wator.model.ocean.placement import Cell
from wator.model.ocean.player import Player, cell_after_step, steered_step
from wator.model.ocean.rehearsal import explain, first_to_reach
from wator.model.ocean.saving import Arrays
from wator.model.ocean.state import CellCopies, OceanState
from wator.model.ocean.stepping import Stepping
from wator.model.ocean.tables import Readings
from wator.model.ocean.wiring import Setup
from wator.model.species import check_species, programs
from wator.model.species.statements import Stop
from wator.model.species.traits import Traits, checked_settings, is_read_by
from wator.validation import (
    Count,
    Order,
    RecordedSteps,
    Seed,
    Share,
    Side,
    Steps,
    Threads,
    checked,
)

__all__ = ["ROCK", "WATER", "Details", "Observer", "Ocean"]

RANDOM_SEEDS = 10**9  # short enough to read out and type
SAVED_SIDE, NOTEBOOK_SIDE = 4096, 1024  # the most pixels along a picture

Subject = TypeVar("Subject", contravariant=True)


class Observer(Protocol[Subject]):
    def update(self, ocean: Subject, /) -> None:
        """Called after each `step` call and each edit."""


class Ocean:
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

    def _begin(self, state: OceanState) -> Self:
        self._state = state
        self._stepping: Stepping | None = None
        self._followed: Cell | None = None
        self._player: Player | None = None
        self._observers: list[Observer[Self] | Callable[[Self], object]] = []
        return self

    def __repr__(self) -> str:
        fish = self._state.grid.counts.sum()
        return f"<Ocean {self.rows}x{self.cols}, step {self.steps}, {fish} fish>"

    # How it is set up.

    @property
    def rows(self) -> int:
        return self._state.grid.rows

    @property
    def cols(self) -> int:
        return self._state.grid.cols

    @property
    def order(self) -> Order:
        return "reading" if self._state.setup.reading else "fair"

    @property
    def seed(self) -> int:
        return self._state.setup.seed

    @property
    def plain(self) -> bool:
        return self._state.setup.plain

    @property
    def steps(self) -> int:
        return self._state.grid.steps

    @property
    def nbytes(self) -> int:
        return self._state.grid.nbytes + self._state.shared.nbytes

    @property
    def wrap(self) -> bool:
        return self._state.setup.wrap

    @wrap.setter
    def wrap(self, value: bool) -> None:
        self._state.set_up(wrap=checked("wrap", bool, value))
        self._notify()

    @property
    def moves_only(self) -> bool:
        """While set, nothing breeds, starves or is eaten."""
        return self._state.setup.moves_only

    @moves_only.setter
    def moves_only(self, value: bool) -> None:
        self._state.set_up(moves_only=checked("moves_only", bool, value))
        self._notify()

    @property
    def threads(self) -> int:
        return self._state.setup.threads

    @threads.setter
    def threads(self, value: int | None) -> None:
        self._state.set_up(threads=checked_threads(value))

    # Its species and layers.

    @property
    def species(self) -> tuple[type[Fish], ...]:
        """All that were ever placed or configured here, in the order of the class tree."""
        return self._state.table.species()

    @property
    def layers(self) -> tuple[Layer, ...]:
        return tuple(self._state.table.layers.values())

    def layer(self, layer: Layer | str) -> NDArray[np.float64]:
        """A layer's live numbers, rows × columns, to read or to fill."""
        return self._state.layer(self._admitted(layer))

    def life(self, what: type[Fish] | Layer) -> dict[str, Any]:
        """A species' or a layer's settings here."""
        if isinstance(what, Layer):
            return self._state.table.layer_settings(self._admitted(what))
        self._check(what)
        return self._state.table.life(what)

    def count(self, species: type[Fish]) -> int:
        """How many fish of this exact species there are."""
        self._check(species)
        return int(self._state.grid.counts[self._state.table.kinds.get(species.__name__, WATER)])

    def counts(self) -> dict[type[Fish], int]:
        return {species: self.count(species) for species in self.species}

    def kind_of(self, species: type[Fish]) -> int:
        if species.__name__ not in self._state.table.kinds:
            raise UserError(f"there has been no {species.__name__} in this ocean")
        return self._state.table.kinds[species.__name__]

    def own_variables(self) -> AbstractContextManager[object]:
        """Meanwhile the globals and class variables of its fish hold this ocean's values."""
        own = self._state.table.own_species()
        return self._state.shared.changeable(own) if own else nullcontext()

    def configure(self, what: type[Fish] | Layer, /, **settings: Any) -> None:
        """Sets gestation and the like, for this exact species or layer in this ocean."""
        if isinstance(what, Layer):
            proper = checked_layer_settings(what.name, settings)
            if what.most_layer and proper.get("most", what.most) != what.most:
                hills = what.most_layer.name
                raise UserError(f"{what.name} grows up to {hills}: fill ocean.layer({hills!r})")
            self._state.configure_layer(self._admitted(what), proper)
        else:
            self._check(what)
            species = self._state.table.find(what.__name__) or what
            self._state.configure(species, checked_settings(species, settings))
        self._notify()

    def replace_species(self, species: type[Fish]) -> None:
        """Hands the fish of the species with this class's name over to this class."""
        self._check(species)
        if self._state.table.find(species.__name__):
            self._state.admit(species, even_if_built_in=True)
            self._notify()

    def _check(self, species: Any) -> None:
        if not species or self._state.table.find(getattr(species, "__name__", "")) is not species:
            check_species(species)

    def _admitted(self, layer: Layer | str) -> str:
        name = layer.name if isinstance(layer, Layer) else layer
        if name not in self._state.table.layers:
            layer = layer if isinstance(layer, Layer) else layer_named(name)
            self._state.admit_layer(layer)
            return layer.name
        return name

    # Looking at cells.

    def _cell(self, row: Any, col: Any) -> Cell:
        for name, value, size in (("row", row, self.rows), ("col", col, self.cols)):
            is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
            if not (is_whole and 0 <= value < size):
                raise UserError(
                    f"{name} must be a whole number from 0 to {size - 1}, not {value!r:.40}"
                )
        return int(row), int(col)

    def __getitem__(self, cell: Cell) -> Fish | None:
        """A copy of the fish in a cell, or None for water and for rock."""
        if not (isinstance(cell, tuple) and len(cell) == 2):
            raise UserError(f"a cell is a row and a column, as in ocean[3, 4], not {cell!r:.40}")
        (row, col) = self._cell(*cell)
        state = self._state
        kind = state.grid.kinds.item(row, col)
        if kind in (WATER, ROCK):
            return None
        traits = state.table.traits_of(kind)
        life = state.table.life(traits.species)
        return placement.copy_of_fish(state.grid, row, col, traits, life)

    def __iter__(self) -> Iterator[Fish]:
        """Every fish, in reading order."""
        grid = self._state.grid
        table = self._state.table
        about = {kind: (each, table.life(each.species)) for kind, each in table.by_kind().items()}
        for row, kinds in enumerate(grid.kinds):
            for col in np.flatnonzero((kinds != WATER) & (kinds != ROCK)).tolist():
                if kinds.item(col) in about:  # unless the caller has changed the cell
                    yield placement.copy_of_fish(grid, row, col, *about[kinds.item(col)])

    def is_rock(self, row: int, col: int) -> bool:
        return bool(self._state.grid.kinds[self._cell(row, col)] == ROCK)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """The live cells, read only: WATER, ROCK, or `kind_of` a species."""
        view = self._state.grid.kinds
        view.flags.writeable = False
        return view

    def details(self, index: Any) -> Details:
        """Headings, ages and more, for any NumPy index. Cells with no fish give zeros."""
        return self._state.grid.details(index)

    # Changing cells.

    def populate(
        self,
        species: type[Fish],
        count: int | None = None,
        *,
        density: float | None = None,
        memory: dict[str, Any] | None = None,
    ) -> None:
        """Adds fish in random empty cells, with random headings and ages.

        `density` is a share of all the cells. A memory is one value, or one for each fish.
        """
        self._check(species)
        if (count is None) == (density is None):
            raise UserError("populate takes either a count or a density")
        if density is not None:
            count = round(checked("density", Share, density) * self.rows * self.cols)
        count = checked("count", Count, count)
        state = self._state
        keys = self.seed, self.steps, key_of(species), int(state.grid.counts.sum())
        dice = placement.randomness(*keys)
        batches = placement.random_empty_cells(state.grid, count, dice)
        with state.all_or_nothing():
            traits = self._admit(species, memory)
            ages = self.life(traits.species)["gestation"] or 1
            stored = placement.stored_form(traits, memory or {})
            for cells, given in placement.dealt(batches, stored, count, keys):
                direction = dice.randint(len(Direction), size=len(cells[0]), dtype=np.uint32)
                age = dice.randint(ages, size=len(cells[0]), dtype=np.uint32)
                state.add_fish(traits, cells, packed(direction, self.steps, 0, 0, 0, age), given)
        self._notify()

    def place(
        self,
        species: type[Fish],
        row: int,
        col: int,
        direction: Direction | None = None,
        **details: Any,
    ) -> None:
        """Puts one fish in a cell, in place of what is there. `details` are as for `paint`."""
        self._check(species)
        self.paint(species, *self._cell(row, col), direction, **details)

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
        state = self._state
        species = cast(Any, what)
        selection = placement.Selection(state.grid, rows, cols)
        if isinstance(what, int) and what in (WATER, ROCK):
            placement.set_kinds(state.grid, selection.cells, what)
        else:
            self._check(species)
            if direction is None:
                direction = selection.random_directions(self.seed, self.steps)
            states = selection.states(direction, age, hunger)
            with state.all_or_nothing():
                traits = self._admit(species, memory)
                stored = placement.stored_form(traits, memory or {})
                given = {name: selection.each(values) for name, values in stored.items()}
                state.add_fish(traits, selection.cells, states, given)
        self._lose_track_of(selection)
        self._notify()

    def copy_cells(self, rows: Any, cols: Any) -> CellCopies:
        """All that is in many cells, for `put_back`: fish with their memory, rock, and layers."""
        return self._state.copy_cells(placement.Selection(self._state.grid, rows, cols).cells)

    def put_back(self, copies: CellCopies) -> None:
        """Makes cells of this ocean as they were, however many steps ago that was."""
        self._state.put_back(copies)
        self._lose_track_of(placement.Selection(self._state.grid, *copies.cells))
        self._notify()

    def _lose_track_of(self, replaced: placement.Selection) -> None:
        if self._followed and replaced.covers(*self._followed):
            self._followed = None
        if self._player:
            self._player = self._player.without(replaced.covers)

    def _admit(self, species: type[Fish], memory: object) -> Traits:
        names = memory if isinstance(memory, Mapping) else ()
        species = self._state.current_class_of(species)
        known = [name for name in names if is_read_by(species, name)]
        return self._state.admit_with_memories(species, known)

    # Time.

    def prepare(self) -> None:
        """Compiles what the next step needs, if that is not done yet."""
        self._ready().compile()

    def compiling_left(self) -> Callable[[], None] | None:
        """What `prepare` would do, as a job for any thread. None if there is nothing."""
        classes = self._ready().uncompiled()
        return partial(programs.compile_all, classes) if classes else None

    def _ready(self) -> Stepping:
        state = self._state
        if self._stepping and not self._stepping.is_current():
            state.version += 1
        if not self._stepping or self._stepping.version != state.version:
            for species in self.species:  # a script may have changed a class
                state.admit(species)
            self._stepping = Stepping(state)
        return self._stepping

    def step(self, steps: int = 1) -> None:
        """Gives every fish a turn, so many times."""
        left = checked("steps", Steps, steps)
        try:
            while left:
                left -= self._advance(self._ready(), left)
        finally:
            self._notify()

    def record(self, steps: int) -> tables.CountsBySpecies:
        """Steps, and returns each species' count after every one of those steps."""
        steps = checked("steps", RecordedSteps, steps)
        done = 0
        table = tables.CountsBySpecies({each: np.zeros(steps, np.int64) for each in self.species})
        try:
            while done < steps:
                stepping = self._ready()
                taken = self._advance(stepping, steps - done)
                runs = stepping.counts_after(taken)
                for traits, counts in zip(stepping.members, runs, strict=True):
                    table[traits.species][done : done + taken] = counts
                done += taken
        finally:
            self._notify()
        return table

    def _advance(self, stepping: Stepping, steps: int) -> int:
        if self._player and self._player.is_alive:
            step = partial(stepping.advance, 1, self.waits_for_compiler)
            taken = 1
            self._player = steered_step(self._state, stepping.wiring, self._player, step)
        else:
            taken = stepping.advance(1 if self._followed else steps, self.waits_for_compiler)
            self._player = None
        if self._followed:
            self._followed = cell_after_step(self._state.grid, self._followed)
        return taken

    def outcomes(self, row: int, col: int, *, quick: bool = False) -> Odds[Cell | None]:
        """Where the fish in this cell would end a turn taken now, with each cell's chance.

        The key None has the chance that it jumps, which may be to any empty cell.
        The chances are exact unless the result `is_sampled`. With `quick`, it samples sooner.
        """
        if self[row, col] is None:
            return Odds()
        effort = QUICK if quick else THOROUGH
        return odds_of_turn(self._state, self._ready().wiring, self._cell(row, col), effort)

    def explain(self, row: int, col: int) -> Explanation:
        """The turn that this fish will take in the next step: an item for each line that runs.

        The ocean is left as it is. The list is empty if the fish is eaten first. If another fish's
        turn fails first, that error is raised, as `step` would raise it.
        """
        if self[row, col] is None:
            raise UserError(f"there is no fish at ({row}, {col}) to explain")
        self._ready()
        return explain(self._state, self._player, self._cell(row, col), self.waits_for_compiler)

    def as_found(self, line: Line) -> "Ocean":
        """A copy of this ocean, as the fish in one of its explanations finds it at that line."""
        twin = self.copy()
        twin._state.grid.fill_from(line.grid)
        twin._state.grid.count_again()
        twin._followed = twin._player = None
        return twin

    def first_to_reach(self, stops: Collection[Stop]) -> Cell | None:
        """The fish that will be the first to run one of these lines in the next step, if any."""
        self._ready()
        return first_to_reach(self._state, self._player, stops, self.waits_for_compiler)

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
        fish = self[row, col]
        if fish is None:
            raise UserError(f"there is no fish at ({row}, {col}) to steer")
        self._player = Player(self._cell(row, col), fish.direction)

    def steer(self, heading: Direction) -> None:
        if self._player:
            self._player = self._player._replace(heading=Direction(heading))

    def go_on_as_young(self) -> None:
        """The newest of the steered fish's young takes its place, and keeps its score."""
        player = self._player
        if not (player and player.young):
            return
        *young, cell = player.young
        if fish := self[cell]:
            self._player = player._replace(
                cell=cell, heading=fish.direction, fate="alive", young=tuple(young)
            )

    def let_go(self) -> None:
        self._player = None

    # Observers.

    def attach(self, observer: Observer[Self] | Callable[[Self], object]) -> None:
        """Its `update`, or the function itself, gets the ocean after each `step` call and edit."""
        if not callable(getattr(observer, "update", observer)):
            raise UserError("an observer needs a method update(ocean), or is such a function")
        self._observers.append(observer)

    def detach(self, observer: Observer[Self] | Callable[[Self], object]) -> None:
        if observer not in self._observers:
            raise UserError(f"{observer!r:.60} is not attached to this ocean")
        self._observers.remove(observer)

    def _notify(self) -> None:
        for observer in tuple(self._observers):
            cast(Any, getattr(observer, "update", observer))(self)

    # All of it at once.

    def readings(self) -> Readings:
        """Every fish's color, age, hunger or memory as rows × columns, for a picture."""
        return Readings(self._state)

    @property
    def codes(self) -> dict[type[Fish], int]:
        """Each species' number in `to_array`, which never changes once it has been shown."""
        codes = self._state.table.shown_codes()
        return {species: codes[species.__name__] for species in self.species}

    def to_array(self) -> NDArray[np.uint8]:
        """0 for water, 255 for rock, and each fish's number in `codes`."""
        changes = {self.kind_of(species): code for species, code in self.codes.items()}
        return saving.translated(self.kinds, changes)

    def table(self, *species: type[Fish]) -> dict[str, NDArray[Any]]:
        """Columns for `pandas.DataFrame`, with a row for each fish, or each of these species."""
        for each in species:
            self._check(each)
        return tables.table_of(self._state, [each.__name__ for each in species or self.species])

    def to_png(self) -> bytes:
        """A block of color for each cell."""
        return png.png_of(self._state, SAVED_SIDE)

    def _repr_png_(self) -> bytes:
        return png.png_of(self._state, NOTEBOOK_SIDE)

    # Text pictures.

    @classmethod
    def from_text(
        cls, picture: str, *, legend: text_picture.Legend | None = None, **options: Any
    ) -> "Ocean":
        """An ocean the size of the picture. `options` are those of `Ocean`."""
        rows = text_picture.words_of(picture)
        ocean = cls(len(rows), len(rows[0]), **options)
        ocean.draw_text(picture, legend)
        return ocean

    def draw_text(self, picture: str, legend: text_picture.Legend | None = None) -> None:
        """Puts in the fish and rocks of a picture that is as large as this ocean."""
        rows = text_picture.words_of(picture)
        if (len(rows), len(rows[0])) != (self.rows, self.cols):
            raise UserError(
                f"the picture is {len(rows)}x{len(rows[0])}, not {self.rows}x{self.cols}"
            )
        drawn = self.copy()
        for group in text_picture.groups_in(rows, legend or {}):
            drawn.paint(group.species or ROCK, group.rows, group.cols, group.direction)
        self.restore(drawn)

    def legend(self) -> dict[str, type[Fish]]:
        """The word that `to_text` has for each species here."""
        return text_picture.legend_for(self.species)

    def to_text(self, legend: text_picture.Legend | None = None) -> str:
        words = np.full((KINDS, len(text_picture.ARROWS)), text_picture.WATER_MARK, object)
        words[ROCK] = text_picture.ROCK_MARK
        for word, species in text_picture.legend_for(self.species, legend).items():
            words[self.kind_of(species)] = [word + arrow for arrow in text_picture.ARROWS]
        directions = self._state.grid.states & DIRECTION_MASK
        return text_picture.picture_of(words[self.kinds, directions].tolist())

    # Copies.

    def copy(
        self, *, seed: int | None = None, order: str | None = None, plain: bool | None = None
    ) -> "Ocean":
        """The same ocean, with no observers. With another seed or order, it has another future."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _state=self._state.copy(), _stepping=None, _observers=[])
        twin._state.set_up(
            seed=checked("seed", Seed, self.seed if seed is None else seed),
            reading=checked("order", Order, order or self.order) == "reading",
            plain=checked("plain", bool, self.plain if plain is None else plain),
        )
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> "Ocean":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        known = {each.__name__: each for each in self.species}, self._state.table.layers
        return type(self).from_state, (*self.to_state(), self.threads, self.plain, *known)

    def to_state(self) -> tuple[dict[str, Any], Arrays]:
        """Its exact state as plain data: a header that is ready for JSON, and arrays."""
        return saving.describe(self._state)

    @classmethod
    def from_state(
        cls,
        header: object,
        arrays: Arrays,
        threads: int | None = None,
        plain: bool = False,
        *known: Any,
    ) -> "Ocean":
        state = saving.rebuild(header, arrays, checked_threads(threads), plain, *known)
        return object.__new__(cls)._begin(state)

    def restore(self, other: "Ocean") -> None:
        """Becomes a copy of another ocean, and keeps its own observers."""
        codes = self._state.table.codes
        self._state = other._state.copy()
        self._stepping = None
        self._followed = other._followed
        self._player = other._player
        self._state.table.codes = codes or self._state.table.codes
        self._notify()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ocean):
            return NotImplemented
        return saving.are_same(self._state, other._state)


def checked_threads(threads: int | None) -> int:
    return usable_cores() if threads is None else int(checked("threads", Threads, threads))
