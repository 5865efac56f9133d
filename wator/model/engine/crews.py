"""The two ways to run the stepper: as machine code on threads, or as plain Python."""

import ctypes
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from wator.model.engine.compiler.programs import Program
from wator.model.engine.fields import packed_fields, plain_object
from wator.model.engine.grid import KINDS
from wator.model.engine.runner import runner_of, shared_values
from wator.model.engine.stepper import Stepper
from wator.model.engine.watchdog import watchdog
from wator.model.engine.wiring import Member, Wiring
from wator.model.errors import Endless, mistake_from
from wator.model.limits import MAX_THREADS

PATIENCE_SECONDS = 1  # for one turn

_helpers = ThreadPoolExecutor(MAX_THREADS, "wator stripes")


@cache
def _nap() -> int | None:
    """The address of the system's function for letting another thread run."""
    if sys.platform == "win32":
        nap = ctypes.windll.kernel32.SwitchToThread
    else:
        nap = ctypes.CDLL(None).sched_yield
    return ctypes.cast(nap, ctypes.c_void_p).value


def plain_fish(wiring: Wiring, member: Member, stepper: dict[str, Any]) -> Any:
    """An object that takes a species' turns as plain Python, with every guard on."""
    values = shared_values(member.species) | wiring.fish_values(member, stepper)
    return plain_object(
        runner_of(member.species), values | {"_checked": True, "_origin": 0, "_cell": 0}
    )


class CompiledCrew:
    """A compiled stepper for each thread."""

    def __init__(self, wiring: Wiring, programs: dict[type, Program]) -> None:
        self._kept: list[object] = []  # machine code points into all this
        self._run = programs[Stepper].entry
        threads = min(wiring.setup.threads, wiring.pairs or 1)
        self._first, *self._others = (self._stepper(wiring, programs) for _ in range(threads))

    def _packed(self, cls: type, values: dict[str, Any]) -> int:
        record = packed_fields(cls, values)
        self._kept += [values, record]
        return record.ctypes.data

    def _stepper(self, wiring: Wiring, programs: dict[type, Program]) -> int:
        stepper = wiring.stepper_values()
        entries, fields = np.zeros((2, KINDS), np.int64)
        for member in wiring.members:
            values = wiring.fish_values(member, stepper)
            entries[member.kind] = programs[member.species].address
            fields[member.kind] = self._packed(runner_of(member.species), values)
        return self._packed(
            Stepper, stepper | {"entries": entries, "fields": fields, "nap": _nap()}
        )

    def _work(self, stepper: int, first_step: int, steps: int) -> None:
        self._run(stepper, first_step, steps, 0, 0)

    def run(self, first_step: int, steps: int) -> None:
        helping = [_helpers.submit(self._work, other, first_step, steps) for other in self._others]
        try:
            self._work(self._first, first_step, steps)
        finally:
            for helper in helping:
                if not helper.cancel():  # one that has not started has nothing left to do
                    helper.result()


class PlainCrew:
    """The stepper as plain Python. A species that has a program still runs that."""

    def __init__(
        self, wiring: Wiring, programs: dict[type, Program], suspect: tuple[int, int] = (0, 0)
    ) -> None:
        """`suspect` is a kind and a row, whose turns run as plain Python whatever."""
        self._suspect, self._rows_begun = suspect, 0
        self._fish: Any = None
        stepper = wiring.stepper_values()
        entries = {
            member.kind: self._entry(wiring, member, stepper, programs.get(member.species))
            for member in wiring.members
        }
        self._stepper = plain_object(Stepper, stepper | {"entries": entries, "fields": [0] * KINDS})

    def _entry(
        self, wiring: Wiring, member: Member, stepper: dict[str, Any], program: Program | None
    ) -> Callable[..., int]:
        fish, values = plain_fish(wiring, member, stepper), wiring.fish_values(member, stepper)
        record = packed_fields(type(fish), values)
        address = record.ctypes.data

        def entry(*arguments: Any, _kept: object = (values, record)) -> int:
            row, *turns = arguments[1:]
            self._fish, self._rows_begun = fish, self._rows_begun + 1
            if program and (member.kind, row) != self._suspect:
                return int(program.entry(address, row, *turns))
            try:
                fish._take_turns(row, *turns)
            except (Exception, SystemExit, Endless) as error:
                raise mistake_from(error, member.species) from error
            return 0

        return entry

    def _progress(self) -> object:
        return self._rows_begun, self._stepper.progress[0], self._fish and self._fish._origin

    def run(self, first_step: int, steps: int) -> None:
        with watchdog(self._progress, PATIENCE_SECONDS):
            self._stepper.run(first_step, steps, 0, 0)
