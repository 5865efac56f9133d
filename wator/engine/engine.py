"""Sets a stepper to work on one grid: as machine code on threads, or as plain Python."""

import ctypes
import math
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wator.engine import stepper
from wator.engine.fields import PackedFields, plain_object
from wator.engine.grid import CELL_MASK, KINDS, WATER, Grid
from wator.engine.jumps import Jumps
from wator.engine.layers import LayerRule, LayerUpdate, plain_update, update_fields
from wator.engine.primitives import PlainCalls
from wator.engine.stepper import Stepper
from wator.engine.turn_order import TURNS_AHEAD, TurnOrder
from wator.engine.watchdog import watchdog

MAX_THREADS = 256
CGROUP = Path("/sys/fs/cgroup")
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # new Linux, and old
MOST_STEPS = 1024  # in one run, which Ctrl+C has to wait for
TILE_SIDE = 64  # at most, and at least half of it: far more than two fish can see and reach
WHOLE_CELLS = 2**14  # up to here, an ocean is one tile
FEW_TURNS = 40  # fewer are quicker as plain Python than with a copy of their cells
PATIENCE_SECONDS = 1  # for one plain turn
THREADS_OWN = ("turns", "tile_table", "tally")  # a fish's fields, each with `_` before it

_helpers = ThreadPoolExecutor(MAX_THREADS, "wator tiles")


class Code(Protocol):
    """A method as machine code."""

    address: int

    def __call__(self, fields: int, *numbers: int) -> int: ...

    def is_current(self) -> bool:
        """Is all that it took as constant still so?"""


class Member(NamedTuple):
    """A species in one pass, as the engine knows it."""

    kind: int
    in_pass: int  # PREY, PREDATORS or BEFORE_STEP
    cls: Any  # whose `_entry_point` names its method of `(first, stop, dice, step)` for a batch
    values: dict[str, Any]  # of its fields, but for THREADS_OWN
    code: Code | None
    is_sure: bool  # its code cannot hand over, and no plain turn can change what it reads

    @property
    def entry(self) -> int:
        return self.kind + (KINDS if self.in_pass == stepper.BEFORE_STEP else 0)


class Watcher(Protocol):
    """Looks on at some of a step's turns. It may end the step by raising an exception."""

    def wants_tile(self, top: int, left: int, height: int, width: int) -> bool:
        """Asked before each. A tile may run over the ocean's edges."""

    def wants_batch(self, cls: type, cells: NDArray[np.int64]) -> bool:
        """Asked before each batch of a tile that it wants."""

    def attach(self, fish: Any) -> None:
        """Hears once of each object that may run plain turns, and may replace its methods."""


HandOvers = dict[int, int]  # by member's entry: what machine code returned when it could not finish
HELPERS = {"arrange": (TurnOrder, "arrange"), "jump": (Jumps, "run")}  # that a Stepper calls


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
        has_jumps: bool,
        layers: list[LayerRule],
    ) -> None:
        """`codes` has the Stepper's and its helpers', unless all is to run plain."""
        self.members = members
        self._codes = codes
        self._progress = np.zeros(stepper.PROGRESS_SIZE, np.int64)
        self._kinds = [each.kind for each in members if each.in_pass != stepper.BEFORE_STEP]
        self._has_jumps = has_jumps
        self._layers = update_fields(grid, layers, wrap) if layers else []
        self._changes = np.zeros((MOST_STEPS, len(self._kinds)), np.int64)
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
        self._tried: set[int] = set()  # the entries that have had a batch in it
        self._batches_begun = 0
        self._is_tile_watched = False
        self.plain_objects: list[Any] = []  # one for each species, once any has run plain
        self.plain_calls = PlainCalls()

    def run(self, steps: int) -> HandOvers:
        """All as machine code. After a hand-over, the grid is in the middle of a step."""
        first, *others = self._compiled_steppers
        work = self._codes[Stepper]
        numbers = self._begin(steps), steps, stepper.ALL_TASKS
        helping = [_helpers.submit(work, other, *numbers) for other in others]
        try:
            work(first, *numbers)
        finally:
            for helper in helping:
                if not helper.cancel():  # one that has not started has nothing left to do
                    helper.result()
        if not self._progress.item(stepper.FAILED):
            return {}
        entry = self._progress.item(stepper.FAILED_ENTRY)
        return {entry: self._progress.item(stepper.FAILED_RESULT)}

    def run_carefully(self) -> HandOvers:
        """One whole step on one thread, as plain Python wherever machine code cannot take it.

        No plain turn is taken twice, since it may write a file. After an error, the grid is in the
        middle of the step.
        """
        self._plain_stepper = self._plain_stepper or self._new_plain_stepper()
        self._hand_overs = {}
        self._tried = set()
        with watchdog(self._where, PATIENCE_SECONDS):
            self._plain_stepper.run(self._begin(1), 1, stepper.ALL_TASKS)
        return self._hand_overs

    def run_watched(self, watcher: Watcher, is_careful: bool) -> bool:
        """One step on one thread, in which the batches that a watcher wants run as plain Python.

        A tile that needs no plain Python is all machine code. It returns False if that has
        handed over, which it cannot if the step `is_careful`.
        """
        plain = self._new_plain_stepper(watcher)
        compiled = self._compiled_stepper() if self._codes else None
        step = self._begin(1)
        tiles = plain.tiles_down * plain.tiles_across
        unsure = self._unsure_kinds(is_careful)
        with watchdog(self._where, PATIENCE_SECONDS):
            for which_pass, task in product(range(plain.passes), range(tiles)):
                *tile, _ = plain.tile_of(step, which_pass, task)
                self._is_tile_watched = watcher.wants_tile(*tile)
                if compiled and not (self._is_tile_watched or self._holds_any(unsure, *tile)):
                    self._codes[Stepper](compiled, step, 1, 1)
                else:
                    plain.run(step, 1, 1)
                    unsure = self._unsure_kinds(is_careful)
                if self._progress.item(stepper.FAILED):
                    return False
        return True

    def _unsure_kinds(self, is_careful: bool) -> list[int]:
        """Those whose batches cannot simply be left to machine code."""

        def is_trusted(member: Member) -> bool:
            if member.code is None:
                return False
            return member.is_sure or (not is_careful and member.code.is_current())

        return [member.kind for member in self.members if not is_trusted(member)]

    def _holds_any(self, kinds: list[int], top: int, left: int, height: int, width: int) -> bool:
        if not kinds:
            return False
        grid = self._grid
        rows = np.arange(top, top + height) % grid.rows
        cols = np.arange(left, left + width) % grid.cols
        tile = grid.kinds[np.ix_(rows, cols)]
        return any((tile == kind).any() for kind in kinds)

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
        else:
            is_whole = grid.rows * grid.cols <= WHOLE_CELLS
            down = 1 if is_whole else _tiles_along(grid.rows)
            across = 1 if is_whole else _tiles_along(grid.cols)
        passes = self._passes(reading)
        most_jumpers = grid.rows * grid.cols + 1 if self._has_jumps else 0
        return grid.fields() | {
            "jumpers": np.zeros(most_jumpers, np.uint32),
            "empty": np.zeros(most_jumpers, np.uint32),
            "seed": seed,
            "reading": reading,
            "tiles_down": down,
            "tiles_across": across,
            "phases_down": 1 if reading else min(down, 2),
            "phases_across": min(across, 2),
            "passes": len(passes),
            "pass_kinds": np.array(passes, np.int64),
            "species": len(self._kinds),
            "present": np.array(self._kinds, np.int64),
            "progress": self._progress,
            "changes": self._changes,
        }

    def _passes(self, reading: bool) -> list[tuple[int, int, int]]:
        """For each: which it is, and its lowest and highest kind, or else its layer."""
        kinds: dict[int, list[int]] = {}
        for member in self.members:
            if member.in_pass == stepper.BEFORE_STEP:
                kinds[stepper.BEFORE_STEP] = self._kinds  # all, so that their numbers do not matter
            else:
                in_pass = stepper.PREY if reading else member.in_pass
                kinds.setdefault(in_pass, []).append(member.kind)
        if self._has_jumps:
            kinds[stepper.JUMPS] = self._kinds
        in_order = stepper.BEFORE_STEP, stepper.PREY, stepper.PREDATORS, stepper.JUMPS
        passes = [(each, min(kinds[each]), max(kinds[each])) for each in in_order if each in kinds]
        for number, layer in enumerate(self._layers):
            if layer["spread"]:
                passes.append((stepper.COPY_LAYER, number, number))
            passes.append((stepper.UPDATE_LAYER, number, number))
        return passes

    def _thread_values(self) -> dict[str, Any]:
        """The fields of one more thread's Stepper, TurnOrder and fish."""
        values = self._values
        tile_height = math.ceil(values["rows"] / values["tiles_down"])
        tile_width = math.ceil(values["cols"] / values["tiles_across"])
        cells = tile_height * tile_width
        tally = np.zeros(KINDS, np.int64)
        self._tallies.append(tally)
        return values | {
            "turns": np.zeros(cells + TURNS_AHEAD, np.int64),
            "tile_table": np.zeros(1, np.int64),
            "batches": np.zeros(2 * cells, np.uint32),
            "chunks": np.zeros(3 * cells, np.uint64),
            "tally": tally,
        }

    def _packed(self, cls: type, values: dict[str, Any]) -> int:
        self._kept.append(PackedFields(cls, values))
        return self._kept[-1].address

    def _compiled_stepper(self) -> int:
        values = self._thread_values()
        entries = np.zeros(2 * KINDS, np.int64)
        fields = np.zeros(2 * KINDS, np.int64)
        for member in self.members:
            entries[member.entry] = member.code.address if member.code else 0
            fields[member.entry] = self._packed(member.cls, _fish_values(member, values))
        own = {"entries": entries, "fields": fields, "yield_thread": _yield_function()}
        for name, (cls, _) in HELPERS.items():
            if cls in self._codes:
                own[name] = self._codes[cls].address
                own[f"{name}_fields"] = self._packed(cls, values)
        if self._layers:
            own["update_layer"] = self._codes[LayerUpdate].address
            own["layer_fields"] = self._packed_layers()
        return self._packed(Stepper, values | own)

    def _packed_layers(self) -> NDArray[np.int64]:
        return np.array([self._packed(LayerUpdate, each) for each in self._layers], np.int64)

    def _new_plain_stepper(self, watcher: Watcher | None = None) -> Any:
        values = self._thread_values()
        entries: list[Any] = [None] * 2 * KINDS
        for member in self.members:
            entries[member.entry] = self._entry(member, values, watcher)
        own: dict[str, Any] = {"entries": entries, "fields": [0] * 2 * KINDS}
        for name, (cls, method) in HELPERS.items():
            plain = getattr(plain_object(cls, values), method)
            own[name] = self._codes.get(cls) or partial(_without_fields, plain)
            own[f"{name}_fields"] = self._packed(cls, values)
        if LayerUpdate in self._codes:
            own["update_layer"] = self._codes[LayerUpdate]
            own["layer_fields"] = self._packed_layers()
        else:
            own["update_layer"] = LayerUpdate.run
            own["layer_fields"] = [plain_update(each) for each in self._layers]
        return plain_object(Stepper, values | own)

    def _entry(
        self, member: Member, thread: dict[str, Any], watcher: Watcher | None
    ) -> Callable[..., int]:
        values = _fish_values(member, thread)
        fish = plain_object(member.cls, values)
        address = self._packed(member.cls, values)
        self.plain_objects.append(fish)
        if watcher:
            watcher.attach(fish)

        def is_watched(first: int, stop: int) -> bool:
            if watcher is None or not self._is_tile_watched:
                return False
            return watcher.wants_batch(member.cls, thread["turns"][first:stop] & CELL_MASK)

        def entry(_: int, first: int, stop: int, dice: int, step: int) -> int:
            self._batches_begun += 1
            numbers = first, stop, dice, step
            if not is_watched(first, stop):
                if member.code and member.is_sure:
                    return member.code(address, *numbers)
                if self._try_machine_code(member, thread, address, numbers):
                    return 0
            self.plain_calls.run(fish, getattr(fish, fish._entry_point), *numbers)
            return 0

        return entry

    def _try_machine_code(
        self, member: Member, thread: dict[str, Any], address: int, numbers: tuple[int, ...]
    ) -> bool:
        """Did it take the whole batch? If not, nothing has changed."""
        first, stop = numbers[:2]
        # Its first batch is tried even if it is short, so that a need for plain Python is found.
        is_worth_trying = stop - first >= FEW_TURNS or member.entry not in self._tried
        self._tried.add(member.entry)
        if not is_worth_trying or member.entry in self._hand_overs:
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
            self._hand_overs[member.entry] = result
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


def _without_fields(method: Callable[..., int], _: int, *numbers: int) -> int:
    return method(*numbers)


def _fish_values(member: Member, thread: dict[str, Any]) -> dict[str, Any]:
    return member.values | {f"_{name}": thread[name] for name in THREADS_OWN}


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
