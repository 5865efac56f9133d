"""Runs fish's code as plain Python, and outside a step: one turn at a time, or `__init__`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wator.engine.dice import mixed
from wator.engine.engine import PATIENCE_SECONDS, Watcher
from wator.engine.fields import PackedFields, plain_object
from wator.engine.grid import KINDS, MOVE_MASK, MOVE_SHIFT
from wator.engine.offsets import PREPARED
from wator.engine.primitives import PlainCalls
from wator.engine.turn_order import turns_of
from wator.engine.watchdog import Endless, watchdog
from wator.model.fish import Fish
from wator.model.ocean.placement import Cell, Cells
from wator.model.ocean.wiring import Wiring
from wator.model.species import programs
from wator.model.species.mistakes import failure_of
from wator.model.species.output import write_printed
from wator.model.species.runner import BEFORE_STEP, INIT, TURN
from wator.model.species.running import running_code_of
from wator.model.species.shared import Changes, InPlace, SharedData
from wator.model.species.traits import Traits, has_before_step
from wator.model.species.undecided import Dice, Different, Undecided
from wator.model.species.variables import Variable

WORTH_COMPILING = 10_000  # fish, for `__init__`

_placed_plain = WeakKeyDictionary[type, int]()  # by runner: the fish since it was last compiled

Shared = frozenset[tuple[Variable, object]]  # stands for the values of all that the fish share


@contextmanager
def errors_told(calls: PlainCalls) -> Iterator[None]:
    """Whatever goes wrong comes out as a SpeciesError, about the fish that ran last."""
    try:
        yield
    except (Exception, SystemExit, Endless) as error:
        if calls.last_record is None:
            raise
        raise failure_of(calls.last_record, error) from error


class PlainTurns:
    """For one ocean, whose grid they change. It leaves the counts to its caller.

    Wherever it takes `dice`, they are a seed, or else Dice that try one way.
    """

    def __init__(self, wiring: Wiring, shared: SharedData, watcher: Watcher | None = None) -> None:
        self.wiring = wiring  # for turns; a caller may replace it
        self._placing_wiring = wiring  # for `__init__`
        self._grid = wiring.grid
        self._table = wiring.table
        self._shared = shared
        self._watcher = watcher
        self._edges = wiring.grid.edges(wiring.setup.wrap)
        self._variables: InPlace | None = None
        self._saved: dict[Shared, Changes] = {}
        self._objects: dict[tuple[int, str], Any] = {}
        self._calls = PlainCalls()
        self.taken = 0
        self.tally = np.zeros(KINDS, np.int64)  # how the turns have changed each kind's count

    @contextmanager
    def running(self, is_watched: bool = False) -> Iterator[None]:
        """All else here is called inside this. Whatever goes wrong comes out as a SpeciesError.

        A watchdog takes as long to start as many turns, so a caller may keep one for many calls.
        """
        watching = nullcontext() if is_watched else watchdog(self._progress, PATIENCE_SECONDS)
        with running_code_of(self._table.own_species(), self._shared) as variables:
            self._variables = variables
            with errors_told(self._calls), watching:
                yield

    def _progress(self) -> object:
        return self.taken, getattr(self._calls.last_record, "_index", 0)

    def fish_in(self, cell: Cell, entry_point: str = TURN) -> Any:
        """The object that runs for that species. Its methods can be replaced, for these turns."""
        kind = self._grid.kinds.item(cell)
        if (kind, entry_point) not in self._objects:
            traits = self._table.traits_of(kind)
            wiring = self._placing_wiring if entry_point == INIT else self.wiring
            values = wiring.values(traits) | {"_tally": self.tally}
            runner = wiring.runner(traits, entry_point)
            self._objects[kind, entry_point] = plain_object(runner, values)
            if self._watcher:
                self._watcher.attach(self._objects[kind, entry_point])
        return self._objects[kind, entry_point]

    def prepare_turn(self, cell: Cell, step: int, dice: int | Dice) -> None:
        """Runs its `before_step`, if it has one."""
        if has_before_step(self._table.traits_of(self._grid.kinds.item(cell)).species):
            self._run(self.fish_in(cell, BEFORE_STEP), cell, step, dice)

    def _run(self, fish: Any, cell: Cell, step: int, dice: int | Dice) -> None:
        turn = self._edges.row_turns.item(cell[0]) + self._edges.col_turns.item(cell[1])
        seed = self._begin(fish, [turn], dice)
        self._calls.run(fish, getattr(fish, fish._entry_point), 0, 1, seed, step)

    def take_turn(self, cell: Cell, step: int, dice: int | Dice) -> Cell:
        """With its `before_step` first, unless it has had that. Returns the cell where it ended."""
        if self._grid.states.item(cell) >> MOVE_SHIFT & MOVE_MASK != PREPARED:
            self.prepare_turn(cell, step, dice if isinstance(dice, Dice) else mixed(dice, 0))
        fish = self.fish_in(cell)
        self._run(fish, cell, step, dice)
        return divmod(int(fish._cell), self._grid.stride)

    def start_lives(self, cells: Cells, step: int, dice: int | Dice) -> None:
        """Runs `__init__` for fish of one species that have just been placed."""
        fish = self.fish_in((cells[0][0], cells[1][0]), entry_point=INIT)
        turns = turns_of(self._grid, self.wiring.setup.wrap, *cells)
        seed = self._begin(fish, turns.data, dice)
        self._calls.run(fish, fish._start_lives, 0, len(turns), seed, step)

    def _begin(self, fish: Any, turns: Sequence[int], dice: int | Dice) -> int:
        """Returns the seed."""
        self.taken += 1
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
        if any(type(each) is Undecided for saved in changes.values() for each in saved.others):
            raise Different  # it would outlast its dice
        shared = frozenset((variable, saved.key) for variable, saved in changes.items())
        self._saved.setdefault(shared, changes)
        return shared

    def put_shared(self, shared: Shared) -> None:
        if self._variables:
            self._variables.put(self._saved[shared])


def run_init(wiring: Wiring, shared: SharedData, traits: Traits, cells: Cells) -> None:
    """For fish that have been placed, as opposed to born.

    Each fish's dice depend on its cell alone, so it is the same compiled and plain.
    """
    step = wiring.grid.steps
    dice = mixed(mixed(wiring.setup.seed, 1), step)
    if not wiring.setup.plain and _run_init_compiled(wiring, shared, traits, cells, dice):
        return
    turns = PlainTurns(wiring, shared)
    with turns.running():
        turns.start_lives(cells, step, dice)


def _run_init_compiled(
    wiring: Wiring, shared: SharedData, traits: Traits, cells: Cells, dice: int
) -> bool:
    """Could it? If not, nothing has changed."""
    grid = wiring.grid
    runner = wiring.runner(traits, entry_point=INIT)
    with shared.readable(wiring.table.own_species()):
        if not programs.is_ready(runner):
            _placed_plain[runner] = _placed_plain.get(runner, 0) + len(cells[0])
            if _placed_plain[runner] < WORTH_COMPILING:
                return False
            del _placed_plain[runner]
            programs.compile_all([runner])
        program = programs.program_of(runner)
    if not program:
        return False
    turns = turns_of(grid, wiring.setup.wrap, *cells)
    values = wiring.values(traits) | {"_turns": turns, "_tally": np.zeros(KINDS, np.int64)}
    fields = PackedFields(runner, values)
    before = grid.contents_of(cells)
    is_done = program(fields.address, 0, len(turns), dice, grid.steps) >= 0
    write_printed(is_done)
    if not is_done:
        grid.put_contents(cells, before)
    return is_done
