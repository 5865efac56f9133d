"""Takes the next step as far as one turn, watches that turn, and puts the ocean back.

The engine takes the step as it always does, so the dice and the order of turns are the real ones.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.compiler.sources import source_text
from wator.engine.grid import PARITY_SHIFT, ROCK, WATER
from wator.errors import SpeciesError
from wator.model.fish.direction import Direction
from wator.model.fish.location import HEADINGS, START
from wator.model.fish.registry import is_built_in
from wator.model.ocean.explanation import Explanation, cell_of, way_between
from wator.model.ocean.placement import Cell
from wator.model.ocean.player import Player, steered_step
from wator.model.ocean.state import OceanState
from wator.model.ocean.stepping import Stepping
from wator.model.ocean.tracing import (
    BUILT_IN_FILES,
    Tracer,
    deeds_of,
    is_species_code,
    source_of_frame,
)
from wator.model.species.output import muted, write_printed
from wator.model.species.runner import BEFORE_STEP, TURN
from wator.model.species.statements import Stop, statement_at, stopped_lines
from wator.model.species.user_code import functions_of


class _SeenEnough(BaseException):
    """Ends a rehearsal. It is raised between two turns, where no fish can catch it."""


class _TurnWatcher(ABC):
    """An engine's Watcher that traces whole turns."""

    def __init__(self) -> None:
        self.outer_tracing = sys.gettrace()  # a debugger's, say

    @abstractmethod
    def wants_tile(self, top: int, left: int, height: int, width: int) -> bool: ...

    @abstractmethod
    def wants_batch(self, cls: type, cells: NDArray[np.int64]) -> bool: ...

    @abstractmethod
    def tracing_for(self, fish: Any) -> Any:
        """As a turn begins: a function for `sys.settrace`, or None."""

    @abstractmethod
    def note_end(self, fish: Any) -> None:
        """After a turn that was traced."""

    def attach(self, fish: Any) -> None:
        begin = fish._begin_turn
        end = fish._end_turn
        tracing = None

        def begin_turn(*numbers: int) -> bool:
            nonlocal tracing
            is_waiting: bool = begin(*numbers)
            tracing = self.tracing_for(fish) if is_waiting else None
            if tracing:
                sys.settrace(tracing)
            return is_waiting

        def end_turn(next_step: int) -> None:
            end(next_step)
            if tracing:
                sys.settrace(self.outer_tracing)
                self.note_end(fish)

        vars(fish).update(_begin_turn=begin_turn, _end_turn=end_turn)


def _rehearse(state: OceanState, player: Player | None, watcher: _TurnWatcher, waits: bool) -> None:
    """If machine code hands over, the step is taken again carefully, as a real one is."""
    if not state.grid.counts.any():
        return
    grid = state.grid.copy()
    shared = state.shared.changes
    for is_careful in (False, True):
        try:
            with muted():
                _watch_step(state, player, watcher, waits, is_careful)
        except _SeenEnough:
            return
        finally:
            sys.settrace(watcher.outer_tracing)
            write_printed(False)
            state.grid.fill_from(grid)
            state.shared.changes = shared
            with state.shared.readable(state.table.own_species()):
                pass  # which puts the variables back as they were


def _watch_step(
    state: OceanState, player: Player | None, watcher: _TurnWatcher, waits: bool, is_careful: bool
) -> None:
    """It returns only after a hand-over."""
    stepping = Stepping(state)  # not the ocean's own, since the watcher changes its fish

    def step() -> None:
        if stepping.watch_step(watcher, waits, is_careful):
            raise _SeenEnough

    if player and player.is_alive:
        steered_step(state, stepping.wiring, player, step, watcher)
    else:
        step()


# Explaining one fish's turn.


class _FishWatcher(_TurnWatcher):
    """Until it has had its turn, a fish stays in its cell."""

    def __init__(self, state: OceanState, cell: Cell) -> None:
        super().__init__()
        self.tracers: dict[str, Tracer] = {}  # by entry point
        self.running: Tracer | None = None
        self.end: Cell | None = None
        self.outcome = "It gets no turn: another fish eats, moves or changes it first."
        self._grid = state.grid
        self._table = state.table
        self._cell = cell
        self._index = cell[0] * state.grid.stride + cell[1]
        self._waiting = self._mark()
        self._faced = Direction.NORTH

    def _mark(self) -> tuple[int, int]:
        """It changes once the fish has gone, or has lost its turn."""
        parity = self._grid.states.item(self._cell) >> PARITY_SHIFT & 1
        return self._grid.kinds.item(self._cell), parity

    def wants_tile(self, top: int, left: int, height: int, width: int) -> bool:
        self.end_if_turn_is_lost()
        row, col = self._cell
        return (row - top) % self._grid.rows < height and (col - left) % self._grid.cols < width

    def wants_batch(self, cls: type, cells: NDArray[np.int64]) -> bool:
        self.end_if_turn_is_lost()
        return self._index in cells

    def end_if_turn_is_lost(self) -> None:
        if self._mark() == self._waiting:
            return
        kind = self._grid.kinds.item(self._cell)
        if kind not in (WATER, ROCK) and self._grid.details(self._cell).has_eaten:
            name = self._table.traits_of(kind).species.__name__
            self.outcome = f"It gets no turn: a {name} takes its cell first."
        raise _SeenEnough

    def tracing_for(self, fish: Any) -> Any:
        if fish._home != self._index:
            return None
        self._faced = fish._direction
        self.running = self.tracers[fish._entry_point] = Tracer(fish, self._grid.copy())
        return self.running.on_call

    def note_end(self, fish: Any) -> None:
        self.running = None
        if fish._entry_point == TURN:
            self.end = cell_of(fish._location, fish)
            self.outcome = self._outcome_of(fish)
            raise _SeenEnough

    def _outcome_of(self, fish: Any) -> str:
        has_moved = fish._location is not START
        deeds = [f"swims {way_between(START, fish._location)}" if has_moved else "stays"]
        went = HEADINGS[fish._location._code] if has_moved else self._faced
        if fish._direction != went:
            deeds.append(f"turns to face {fish._direction.name.lower()}")
        *earlier, last = deeds + deeds_of(fish, self.tracers[TURN].births)
        return f"It {', '.join(earlier)} and {last}." if earlier else f"It {last}."


def explain(state: OceanState, player: Player | None, cell: Cell, waits: bool) -> Explanation:
    species = state.table.traits_of(state.grid.kinds.item(cell)).species
    explanation = Explanation(species, cell)
    watcher = _FishWatcher(state, cell)
    try:
        _rehearse(state, player, watcher, waits)
    except SpeciesError as error:
        if watcher.running:
            watcher.running.mark_failure()
            watcher.outcome = "Its turn fails."
            explanation.error = str(error)
        else:
            raise
    tracers = watcher.tracers
    if BEFORE_STEP in tracers:
        explanation.before_step = tracers[BEFORE_STEP].lines
    if TURN in tracers or explanation.error:
        explanation += [line for tracer in tracers.values() for line in tracer.lines]
    explanation.end = watcher.end
    explanation.outcome = watcher.outcome
    explanation.is_cut_short = any(tracer.is_cut_short for tracer in tracers.values())
    return explanation


# Finding the first fish to reach a stop.


class _StopWatcher(_TurnWatcher):
    def __init__(self, stops: Collection[Stop]) -> None:
        super().__init__()
        self.found: Cell | None = None
        self._stops = stops
        self._cell = (0, 0)  # of the fish whose turn it is
        self._lines: dict[CodeType, set[int]] = {}  # those with a stop, in each function so far
        self._may_reach: dict[type, bool] = {}

    def wants_tile(self, top: int, left: int, height: int, width: int) -> bool:
        return True

    def wants_batch(self, cls: type, cells: NDArray[np.int64]) -> bool:
        """A student's fish may run any file's lines, but a built-in runs only its own classes'."""
        if cls not in self._may_reach:
            species = cls.__bases__[0]
            self._may_reach[cls] = not is_built_in(species) or self._has_stop_in(species)
        return self._may_reach[cls]

    def _has_stop_in(self, species: type) -> bool:
        methods = [each for owner in species.__mro__ for each in functions_of(owner)]
        scopes = {each.__code__.co_filename: each.__globals__ for each in methods}
        files = BUILT_IN_FILES & scopes.keys()
        return any(
            stopped_lines(self._stops, each, source_text(scopes[each], each)) for each in files
        )

    def tracing_for(self, fish: Any) -> Any:
        self._cell = cell_of(START, fish)
        return self._on_call

    def note_end(self, fish: Any) -> None:
        if self.found:
            raise _SeenEnough

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if code not in self._lines:
            self._lines[code] = self._stopped_lines_in(frame)
        return self._on_line if self._lines[code] else None

    def _stopped_lines_in(self, frame: FrameType) -> set[int]:
        if not is_species_code(frame):
            return set()
        source = source_of_frame(frame)
        numbers = stopped_lines(self._stops, frame.f_code.co_filename, source)
        return {each for number in numbers for each in statement_at(source, number).lines}

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and frame.f_lineno in self._lines[frame.f_code]:
            self.found = self._cell
        return self._on_line


def first_to_reach(
    state: OceanState, player: Player | None, stops: Collection[Stop], waits: bool
) -> Cell | None:
    watcher = _StopWatcher(stops)
    with suppress(SpeciesError):  # the step itself will report that
        _rehearse(state, player, watcher, waits)
    return watcher.found
