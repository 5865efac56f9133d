"""Runs fish's code as plain Python, outside a step: one turn at a time, or `__init__`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, Protocol

import numpy as np

from wator.engine.dice import mixed
from wator.engine.engine import PATIENCE_SECONDS
from wator.engine.fields import PackedFields, plain_object
from wator.engine.grid import KINDS, Grid
from wator.engine.primitives import running
from wator.engine.turn_order import turns_of
from wator.engine.watchdog import Endless, watchdog
from wator.model.fish import Fish
from wator.model.ocean.placement import Cell, Cells
from wator.model.ocean.species_table import SpeciesTable
from wator.model.ocean.wiring import Setup, Wiring
from wator.model.species import programs
from wator.model.species.mistakes import failure_of
from wator.model.species.output import write_printed
from wator.model.species.running import running_code_of
from wator.model.species.shared import Changes, InPlace, SharedData
from wator.model.species.traits import Traits
from wator.model.species.undecided import Dice, Different, Undecided

WORTH_COMPILING = 10_000  # fish, for `__init__`

Shared = frozenset[object]  # stands for the values of all that the fish share


class Inside(Protocol):
    """An ocean's OceanState, which cannot be imported here since they use this file."""

    grid: Grid
    table: SpeciesTable
    setup: Setup
    shared: SharedData
    version: int


class PlainTurns:
    """For one ocean, whose grid they change. It leaves the counts to its caller.

    Wherever it takes `dice`, they are a seed, or else Dice that try one way.
    """

    def __init__(self, state: Inside, wiring: Wiring) -> None:
        self._state = state
        self.wiring = self.placing_wiring = wiring  # for turns, and for `__init__`
        self._edges = state.grid.edges(state.setup.wrap)
        self._variables: InPlace | None = None
        self._saved: dict[Shared, Changes] = {}
        self._objects: dict[tuple[int, bool], Any] = {}
        self._last_fish: Any = None
        self.taken = 0
        self.tally = np.zeros(KINDS, np.int64)  # how the turns have changed each kind's count

    @contextmanager
    def running(self, is_watched: bool = False) -> Iterator[None]:
        """All else here is called inside this. Whatever goes wrong comes out as a SpeciesError.

        A watchdog takes as long to start as many turns, so a caller may keep one for many calls.
        """
        watching = nullcontext() if is_watched else watchdog(self._progress, PATIENCE_SECONDS)
        outer, state = running.record, self._state
        with running_code_of(state.table.own_species(), state.shared) as self._variables:
            try:
                with watching:
                    yield
            except (Exception, SystemExit, Endless) as error:
                if self._last_fish is None:
                    raise
                raise failure_of(self._last_fish, error) from error
            finally:
                running.record = outer

    def _progress(self) -> object:
        return self.taken, getattr(self._last_fish, "_index", 0)

    def fish_in(self, cell: Cell, may_act: bool = True) -> Any:
        """The object that runs for that species. Its methods can be replaced, for these turns."""
        kind = self._state.grid.kinds.item(cell)
        if (kind, may_act) not in self._objects:
            traits = self._state.table.traits_of(kind)
            wiring = self.wiring if may_act else self.placing_wiring
            values = wiring.values(traits) | {"_tally": self.tally}
            self._objects[kind, may_act] = plain_object(wiring.runner(traits, may_act), values)
        return self._objects[kind, may_act]

    def take_turn(self, cell: Cell, step: int, dice: int | Dice) -> Cell:
        """Returns the cell in which it ended."""
        fish = self.fish_in(cell)
        turn = self._edges.row_turns.item(cell[0]) + self._edges.col_turns.item(cell[1])
        seed = self._begin(fish, [turn], dice)
        fish._take_turns(0, 1, seed, step)
        return divmod(int(fish._cell), self._state.grid.stride)

    def start_lives(self, cells: Cells, step: int, dice: int | Dice) -> None:
        """Runs `__init__` for fish of one species that have just been placed."""
        fish = self.fish_in((cells[0][0], cells[1][0]), may_act=False)
        turns = turns_of(self._state.grid, self._state.setup.wrap, *cells)
        seed = self._begin(fish, turns.data, dice)
        fish._start_lives(0, len(turns), seed, step)

    def _begin(self, fish: Any, turns: Sequence[int], dice: int | Dice) -> int:
        """Returns the seed."""
        self.taken += 1
        self._last_fish = running.record = fish
        own = vars(fish)
        own["_turns"] = turns
        if not isinstance(dice, Dice):
            return dice
        own.update(_trial_dice=dice, _draw=dice.draw, _roll_dice=dice.roll_dice)
        species = type(fish)
        for word in ("chance", "gauss"):  # unless the species has its own
            if species.random is Fish.random and getattr(species, word) is getattr(Fish, word):
                own[word] = getattr(dice, word)
        return 0

    def shared(self) -> Shared:
        """What the fish share, as it is now."""
        changes = self._variables.changes() if self._variables else {}
        if any(type(each) is Undecided for saved in changes.values() for each in saved.objects):
            raise Different  # it would outlast its dice
        shared = frozenset((variable, saved.key) for variable, saved in changes.items())
        self._saved.setdefault(shared, changes)
        return shared

    def put_shared(self, shared: Shared) -> None:
        if self._variables:
            self._variables.put(self._saved[shared])

    @contextmanager
    def undone_on_failure(self, cell: Cell) -> Iterator[None]:
        """Takes back a turn from this cell. It goes around `running`."""
        state, grid = self._state, self._state.grid
        near = grid.cells_in_reach(*cell)
        contents, counts, shared = grid.contents_of(near), grid.counts.copy(), state.shared.copy()
        try:
            yield
        except BaseException:
            grid.put_contents(near, contents)
            grid.counts[:] = counts
            state.shared = shared
            state.version += 1
            raise


def run_init(state: Inside, traits: Traits, cells: Cells) -> None:
    """Each fish's dice depend on its cell alone, so it is the same compiled and plain."""
    grid, setup = state.grid, state.setup
    wiring, dice = Wiring(grid, state.table, setup), mixed(mixed(setup.seed, 1), grid.steps)
    may_compile = len(cells[0]) >= WORTH_COMPILING and not setup.plain
    if may_compile and _run_compiled(state, wiring, traits, cells, dice):
        return
    turns = PlainTurns(state, wiring)
    with turns.running():
        turns.start_lives(cells, grid.steps, dice)


def _run_compiled(state: Inside, wiring: Wiring, traits: Traits, cells: Cells, dice: int) -> bool:
    """Could it? If not, nothing has changed."""
    grid, cls = state.grid, wiring.runner(traits, may_act=False)
    with state.shared.readable(state.table.own_species()):
        programs.compile_all([cls])
        program = programs.program_of(cls)
    if not program:
        return False
    turns = turns_of(grid, state.setup.wrap, *cells)
    values = wiring.values(traits) | {"_turns": turns, "_tally": np.zeros(KINDS, np.int64)}
    before, fields = grid.contents_of(cells), PackedFields(cls, values)
    is_done = program(fields.address, 0, len(turns), dice, grid.steps) >= 0
    write_printed(is_done)
    if not is_done:
        grid.put_contents(cells, before)
    return is_done
