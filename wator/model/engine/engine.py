"""Steps one ocean, and sees to it that a failed turn costs nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.model.engine.compiler.programs import demote, programs_for
from wator.model.engine.crews import PATIENCE_SECONDS, CompiledCrew, PlainCrew, plain_fish
from wator.model.engine.dice import mixed
from wator.model.engine.grid import Grid
from wator.model.engine.primitives import code_of
from wator.model.engine.stepper import FAILED_KIND, FAILED_ROW, Stepper
from wator.model.engine.watchdog import watchdog
from wator.model.engine.wiring import MOST_STEPS, Setup, Wiring
from wator.model.errors import Endless, is_built_in
from wator.model.location import CODES

CELLS_IN_A_CALL = 2**25  # about a tenth of a second's work


class Engine:
    """Good until the ocean's species or settings change."""

    def __init__(self, grid: Grid, setup: Setup) -> None:
        self.grid, self.wiring = grid, Wiring(grid, setup)
        self.members = self.wiring.members
        self._hire()

    def _hire(self) -> None:
        species = [member.species for member in self.members]
        wanted = [] if self.wiring.setup.plain or not species else [Stepper, *species]
        self._programs = programs_for(wanted)
        compiled = bool(wanted) and len(self._programs) == len(wanted)
        self._crew = (CompiledCrew if compiled else PlainCrew)(self.wiring, self._programs)
        self._students = [
            self._programs[c] for c in species if c in self._programs and not is_built_in(c)
        ]
        self._can_fail = not compiled or bool(self._students)
        cells = self.grid.rows * self.grid.cols
        self.most_steps = max(1, min(MOST_STEPS, CELLS_IN_A_CALL // cells)) if compiled else 1

    def advance(self, steps: int) -> int:
        """Takes up to so many steps, at least one, and returns how many it took."""
        if not self.members:
            self.grid.clock[0] += steps
            return steps
        if self._students and not all(program.is_current() for program in self._students):
            self._hire()
        steps = min(steps, self.most_steps)
        if self._can_fail:
            return self._advance_carefully(steps)
        self._run(self._crew, steps)
        assert not self.wiring.progress.item(FAILED_KIND), "a built-in species failed in its turn"
        return steps

    def counts_after(self, steps: int) -> NDArray[np.int64]:
        """For the last `advance`: a row for each member, and a column for each step."""
        if self.members:
            self.wiring.history[steps] = [self.grid.counts[member.kind] for member in self.members]
        return self.wiring.history[1 : steps + 1].T

    def _run(self, crew: CompiledCrew | PlainCrew, steps: int) -> None:
        self.wiring.progress.fill(0)
        crew.run(self.grid.clock.item(), steps)

    def _attempt(self, crew: CompiledCrew | PlainCrew, steps: int) -> bool:
        """Takes all the steps, or leaves the grid as it was."""
        backup, done = [array.copy() for array in self.grid.arrays()], False
        try:
            self._run(crew, steps)
            done = not self.wiring.progress[FAILED_KIND]
        finally:
            if not done:
                for array, saved in zip(self.grid.arrays(), backup, strict=True):
                    array[...] = saved
                self._crew = type(self._crew)(self.wiring, self._programs)  # with clean tallies
        return done

    def _advance_carefully(self, steps: int) -> int:
        if self._attempt(self._crew, steps):
            return steps
        if steps > 1:
            self.most_steps = steps // 2  # close in on the step that fails
            return self._advance_carefully(self.most_steps)
        if self._attempt(PlainCrew(self.wiring, self._programs), 1):  # one thread finds the first
            return 1
        # Machine code says only that it failed. Plain Python, at the same spot, raises the reason.
        kind, row = self.wiring.progress[[FAILED_KIND, FAILED_ROW]].tolist()
        done = self._attempt(PlainCrew(self.wiring, self._programs, suspect=(kind, row)), 1)
        # It found no fault, so the turn only outgrew what compiled code allows.
        demote(next(member.species for member in self.members if member.kind == kind))
        self._hire()
        return 1 if done else self._advance_carefully(1)


def candidates(grid: Grid, setup: Setup, row: int, col: int) -> list[tuple[int, int]]:
    """The cells that a fish's `find_move_locs` offers. None, if that fails."""
    wiring = Wiring(grid, setup)
    member = next(m for m in wiring.members if m.kind == grid.kinds[row, col])
    fish: Any = plain_fish(wiring, member, wiring.stepper_values())
    table = fish._offsets[fish._tables[fish._row_tables[row] + col] * CODES :]
    near = np.divmod(grid.cell_at(row, col) + np.array(table[:CODES]), grid.stride)
    backup = [(array, array[near]) for array in (grid.all_kinds, grid.all_states, grid.all_memory)]
    try:
        with watchdog(lambda: None, PATIENCE_SECONDS):
            fish._dice = mixed(setup.seed, grid.clock.item()) | 1
            fish._begin_turn(grid.cell_at(row, col), table)
            codes = [code_of(there) for there in fish.find_move_locs()]
    except (Exception, SystemExit, Endless):
        return []  # the next step reports it
    finally:
        for array, saved in backup:
            array[near] = saved
    cells = [(int(near[0][code]), int(near[1][code])) for code in codes]
    return [(r, c) for r, c in cells if r < grid.rows and c < grid.cols]
