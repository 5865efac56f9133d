"""Sets a stepper to work on one grid: as machine code on threads, or as plain Python."""

import ctypes
import math
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wator.engine import stepper
from wator.engine.fields import PackedFields, plain_object
from wator.engine.grid import CELL_MASK, KINDS, ROCK, WATER, Grid
from wator.engine.primitives import PlainCalls
from wator.engine.stepper import Stepper
from wator.engine.turn_order import TurnOrder
from wator.engine.watchdog import watchdog

MAX_THREADS = 256
CGROUP = Path("/sys/fs/cgroup")
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # new Linux, and old
MOST_STEPS = 1024  # in one run, which Ctrl+C has to wait for
TILE_SIDE = 64  # at most, and at least half of it: far more than two fish can see and reach
WHOLE_CELLS = 2**14  # up to here, an ocean is one tile
FEW_TURNS = 40  # fewer are quicker as plain Python than with a copy of their cells
PATIENCE_SECONDS = 1  # for one plain turn

_helpers = ThreadPoolExecutor(MAX_THREADS, "wator tiles")


class Code(Protocol):
    """A method as machine code."""

    address: int

    def __call__(self, fields: int, *numbers: int) -> int: ...

    def is_current(self) -> bool:
        """Is all that it took as constant still so?"""


class Member(NamedTuple):
    """A species, as the engine knows it."""

    kind: int
    is_predator: bool
    cls: Any  # whose `_take_turns(first, stop, dice, step)` gives a batch its turns
    values: dict[str, Any]  # of its fields, but for `_turns` and `_tally`
    code: Code | None
    is_sure: bool  # its code cannot hand over, and no plain turn can change what it reads


HandOvers = dict[int, int]  # by kind: what machine code returned when it could not finish


class Engine:
    """Good until the grid's arrays, its species or their settings change."""

    def __init__(
        self,
        grid: Grid,
        members: Sequence[Member],
        codes: dict[type, Code],
        *,
        wrap: bool,
        seed: int,
        reading: bool,
        threads: int,
    ) -> None:
        """`codes` has the Stepper's and the TurnOrder's, unless all is to run plain."""
        self.members = members
        self._codes = codes
        self._progress = np.zeros(stepper.PROGRESS_SIZE, np.int64)
        self._changes = np.zeros((MOST_STEPS, len(members)), np.int64)
        self._grid = grid
        self._values = self._shared_values(grid, seed, reading) | grid.edges(wrap)._asdict()
        self.is_compiled = bool(codes) and all(member.code for member in members)
        tiles = self._values["tiles_down"] * self._values["tiles_across"]
        per_phase = tiles // (self._values["phases_down"] * self._values["phases_across"])
        self._kept: list[PackedFields] = []  # machine code points into these
        self._tallies: list[NDArray[np.int64]] = []
        if not self.is_compiled:
            self.threads = 0
        elif reading:
            self.threads = 1
        else:
            self.threads = min(threads, per_phase)
        self._compiled_steppers = [self._compiled_stepper() for _ in range(self.threads)]
        self._plain_stepper: Any = None
        self._hand_overs: HandOvers = {}  # in this careful step
        self._tried: set[int] = set()  # the kinds that have had a batch in it
        self._batches_begun = 0
        self.plain_objects: list[Any] = []  # one for each species, once any has run plain
        self.plain_calls = PlainCalls()

    def run(self, steps: int) -> HandOvers:
        """All as machine code. After a hand-over, the grid is in the middle of a step."""
        first, *others = self._compiled_steppers
        work = self._codes[Stepper]
        first_step = self._begin(steps)
        helping = [_helpers.submit(work, other, first_step, steps) for other in others]
        try:
            work(first, first_step, steps)
        finally:
            for helper in helping:
                if not helper.cancel():  # one that has not started has nothing left to do
                    helper.result()
        if not self._progress.item(stepper.FAILED):
            return {}
        kind = self._progress.item(stepper.FAILED_KIND)
        return {kind: self._progress.item(stepper.FAILED_RESULT)}

    def run_carefully(self) -> HandOvers:
        """One whole step on one thread, as plain Python wherever machine code cannot take it.

        No plain turn is taken twice, since it may write a file. After an error, the grid is in the
        middle of the step.
        """
        self._plain_stepper = self._plain_stepper or self._new_plain_stepper()
        self._hand_overs = {}
        self._tried = set()
        with watchdog(self._where, PATIENCE_SECONDS):
            self._plain_stepper.run(self._begin(1), 1)
        return self._hand_overs

    def counts_after(self, steps: int) -> NDArray[np.int64]:
        """For the last run: a row for each member, and a column for each step."""
        sums = self._changes[:steps].cumsum(axis=0)
        counts: NDArray[np.int64] = self._grid.counts[self._values["present"]] - sums[-1] + sums
        return counts.T

    def take_note(self) -> int:
        """The highest number that a fish has left at the start of a tally in the last run."""
        return max(int(tally.item(WATER)) for tally in self._tallies)

    def _begin(self, steps: int) -> int:
        for tally in self._tallies:  # a run that failed has left some
            tally.fill(0)
        self._progress.fill(0)
        self._changes[:steps] = 0
        return self._grid.steps

    def _where(self) -> object:
        """Something that changes for as long as turns go on ending."""
        fish = self.plain_calls.last_record
        return self._batches_begun, self._progress.item(stepper.DONE), getattr(fish, "_index", 0)

    def _shared_values(self, grid: Grid, seed: int, reading: bool) -> dict[str, Any]:
        if reading:
            down = math.ceil(grid.rows * grid.cols / WHOLE_CELLS)
            across = 1
            passes = [(0, WATER + 1, ROCK - 1)]
        else:
            is_whole = grid.rows * grid.cols <= WHOLE_CELLS
            down = 1 if is_whole else _tiles_along(grid.rows)
            across = 1 if is_whole else _tiles_along(grid.cols)
            passes = self._fair_passes()
        return grid.arrays | {
            "rows": grid.rows,
            "cols": grid.cols,
            "stride": grid.stride,
            "seed": seed,
            "reading": reading,
            "tiles_down": down,
            "tiles_across": across,
            "phases_down": 1 if reading else min(down, 2),
            "phases_across": min(across, 2),
            "passes": len(passes),
            "pass_kinds": np.array(passes, np.int64),
            "species": len(self.members),
            "present": np.array([member.kind for member in self.members], np.int64),
            "progress": self._progress,
            "changes": self._changes,
        }

    def _fair_passes(self) -> list[tuple[int, int, int]]:
        """The prey's and the predators': a number for its dice, its lowest kind and its highest."""
        prey = [member.kind for member in self.members if not member.is_predator]
        predators = [member.kind for member in self.members if member.is_predator]
        numbered = enumerate([prey, predators])
        return [(number, min(kinds), max(kinds)) for number, kinds in numbered if kinds]

    def _thread_values(self) -> dict[str, Any]:
        """The fields of one more thread's Stepper, TurnOrder and fish."""
        values = self._values
        tile_height = math.ceil(values["rows"] / values["tiles_down"])
        tile_width = math.ceil(values["cols"] / values["tiles_across"])
        cells = tile_height * tile_width
        tally = np.zeros(KINDS, np.int64)
        self._tallies.append(tally)
        return values | {
            "turns": np.zeros(cells, np.int64),
            "batches": np.zeros(2 * cells, np.uint32),
            "chunks": np.zeros(3 * cells, np.uint64),
            "tally": tally,
        }

    def _packed(self, cls: type, values: dict[str, Any]) -> int:
        self._kept.append(PackedFields(cls, values))
        return self._kept[-1].address

    def _compiled_stepper(self) -> int:
        values = self._thread_values()
        entries = np.zeros(KINDS, np.int64)
        fields = np.zeros(KINDS, np.int64)
        for member in self.members:
            assert member.code
            entries[member.kind] = member.code.address
            fields[member.kind] = self._packed(member.cls, _fish_values(member, values))
        own = {
            "entries": entries,
            "fields": fields,
            "arrange": self._codes[TurnOrder].address,
            "arrange_fields": self._packed(TurnOrder, values),
            "yield_thread": _yield_function(),
        }
        return self._packed(Stepper, values | own)

    def _new_plain_stepper(self) -> Any:
        values = self._thread_values()
        order = plain_object(TurnOrder, values)
        own = {
            "entries": {member.kind: self._entry(member, values) for member in self.members},
            "fields": [0] * KINDS,
            "arrange": self._codes.get(TurnOrder) or (lambda _, *numbers: order.arrange(*numbers)),
            "arrange_fields": self._packed(TurnOrder, values),
        }
        return plain_object(Stepper, values | own)

    def _entry(self, member: Member, thread: dict[str, Any]) -> Callable[..., int]:
        values = _fish_values(member, thread)
        fish = plain_object(member.cls, values)
        address = self._packed(member.cls, values)

        self.plain_objects.append(fish)

        def entry(_: int, first: int, stop: int, dice: int, step: int) -> int:
            self._batches_begun += 1
            numbers = first, stop, dice, step
            if member.code and member.is_sure:
                return member.code(address, *numbers)
            if self._try_machine_code(member, thread, address, numbers):
                return 0
            self.plain_calls.run(fish, fish._take_turns, *numbers)
            return 0

        return entry

    def _try_machine_code(
        self, member: Member, thread: dict[str, Any], address: int, numbers: tuple[int, ...]
    ) -> bool:
        """Did it take the whole batch? If not, nothing has changed."""
        first, stop = numbers[:2]
        # Its first batch is tried even if it is short, so that a need for plain Python is found.
        is_worth_trying = stop - first >= FEW_TURNS or member.kind not in self._tried
        self._tried.add(member.kind)
        if not is_worth_trying or member.kind in self._hand_overs:
            return False
        if not (member.code and member.code.is_current()):
            return False
        grid = self._grid
        rows, cols = np.divmod(thread["turns"][first:stop] & CELL_MASK, grid.stride)
        near = grid.cells_in_reach(rows, cols)
        contents = grid.contents_of(near)
        tally = thread["tally"].copy()
        result = member.code(address, *numbers)
        if result < 0:
            grid.put_contents(near, contents)
            thread["tally"][:] = tally
            self._hand_overs[member.kind] = result
        return result >= 0


def usable_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), _cores_in_quota(CGROUP), MAX_THREADS)
    return min(os.cpu_count() or 1, MAX_THREADS)


@cache
def _cores_in_quota(cgroup: Path) -> int:
    """A container's limit. joblib reads the same files, but is too slow to import for an ocean."""
    for names in QUOTA_FILES:
        with suppress(OSError, ValueError):  # with no limit, the quota is "max" or -1
            text = " ".join((cgroup / name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0:
                return math.ceil(quota / period)
    return MAX_THREADS


def _fish_values(member: Member, thread: dict[str, Any]) -> dict[str, Any]:
    return member.values | {"_turns": thread["turns"], "_tally": thread["tally"]}


def _tiles_along(side: int) -> int:
    """An even number, so that every other tile is still apart across the seam."""
    return 1 if side <= TILE_SIDE else 2 * math.ceil(side / (2 * TILE_SIDE))


@cache
def _yield_function() -> int | None:
    """The address of the system's function for letting another thread run."""
    if sys.platform == "win32":
        yield_thread = ctypes.windll.kernel32.SwitchToThread
    else:
        yield_thread = ctypes.CDLL(None).sched_yield
    return ctypes.cast(yield_thread, ctypes.c_void_p).value
