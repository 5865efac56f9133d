"""Runs `__init__` for fish that have been placed, as opposed to born."""

import numpy as np

from wator.engine.dice import mixed
from wator.engine.fields import PackedFields
from wator.engine.grid import KINDS
from wator.engine.turn_order import turns_of
from wator.model.ocean.one_turn import Inside, PlainTurns
from wator.model.ocean.placement import Cells
from wator.model.ocean.wiring import Wiring
from wator.model.species import programs
from wator.model.species.output import write_printed
from wator.model.species.traits import Traits

WORTH_COMPILING = 10_000  # fish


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
