"""Runs `__init__` for fish that have been placed, as opposed to born."""

from typing import Any

import numpy as np

from wator.engine.dice import mixed
from wator.engine.engine import PATIENCE_SECONDS
from wator.engine.fields import PackedFields, plain_object
from wator.engine.grid import KINDS, Grid
from wator.engine.primitives import running
from wator.engine.turn_order import turns_of
from wator.engine.watchdog import Endless, watchdog
from wator.model.printing import write_printed
from wator.model.species import programs
from wator.model.species.running import failure_of, running_code_of
from wator.model.species.traits import Traits
from wator.model.wiring import Setup, Wiring

WORTH_COMPILING = 10_000  # fish


def run_init(grid: Grid, wiring: Wiring, setup: Setup, traits: Traits, cells: Any) -> None:
    """Each fish's dice depend on its cell alone, so it is the same compiled and plain."""
    cls, turns = wiring.runner(traits, may_act=False), turns_of(grid, setup.wrap, *cells)
    values = wiring.values(traits) | {"_turns": turns, "_tally": np.zeros(KINDS, np.int64)}
    numbers = 0, len(turns), mixed(mixed(setup.seed, 1), grid.steps), grid.steps
    if len(turns) >= WORTH_COMPILING and not setup.plain:
        programs.compile_all([cls])
        if program := programs.program_of(cls):
            before, fields = grid.contents_of(cells), PackedFields(cls, values)
            write_printed(is_done := program(fields.address, *numbers) >= 0)
            if is_done:
                return
            grid.put_contents(cells, before)
    fish, outer = plain_object(cls, values), running.record
    try:
        running.record = fish
        with (
            running_code_of([traits.species]),
            watchdog(lambda: vars(fish).get("_index"), PATIENCE_SECONDS),
        ):
            fish._start_lives(*numbers)
    except (Exception, SystemExit, Endless) as error:
        raise failure_of(fish, error) from error
    finally:
        running.record = outer
