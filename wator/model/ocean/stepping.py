"""Steps one ocean, compiled where it can, and sees to it that a failed turn costs nothing."""

from collections.abc import Iterator
from itertools import repeat
from operator import is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.compiler.program import Program
from wator.engine import stepper
from wator.engine.engine import MOST_STEPS, Engine, HandOvers, Member, Watcher
from wator.engine.fields import fields_of
from wator.engine.grid import Grid
from wator.engine.jumps import Jumps
from wator.engine.layers import LayerUpdate
from wator.engine.stepper import Stepper
from wator.engine.turn_order import TurnOrder
from wator.model.fish.layer import SETTINGS
from wator.model.fish.registry import is_built_in
from wator.model.ocean.one_turn import errors_told
from wator.model.ocean.species_table import SpeciesTable
from wator.model.ocean.state import OceanState
from wator.model.species import eats_fish, programs
from wator.model.species.checks import is_private, point_out_diet, refuse_unreachable_ages
from wator.model.species.mistakes import mistake_in
from wator.model.species.output import printing_limited, write_printed
from wator.model.species.runner import BEFORE_STEP, TURN
from wator.model.species.running import running_code_of
from wator.model.species.shared import as_loaded
from wator.model.species.traits import Traits, has_before_step, makes_other_species, settings_of

CELLS_IN_A_CALL = 2**25  # about a tenth of a second's work
MOST_RETRIES = 4  # of compiling a species that keeps remembering new kinds of value
KEEPS_LEARNING = "its fish keep remembering new kinds of value"
USES_CHANGING_DATA = "its turn uses a global or a class variable that fish change"


class Stepping:
    """Good until the ocean's species or settings change."""

    def __init__(self, state: OceanState) -> None:
        grid = self._grid = state.grid
        table = self._table = state.table
        self._setup = state.setup
        self._shared = state.shared
        self.version = state.version
        self._defaults = _Defaults(table)
        self.wiring = state.wiring()
        self.members = _living_and_their_offspring(grid, table)
        # Each species takes turns, and some have a `before_step` too.
        self._parts = [(traits, TURN) for traits in self.members]
        preparing = [traits for traits in self.members if has_before_step(traits.species)]
        self._parts += [(traits, BEFORE_STEP) for traits in preparing]
        self._species = [traits.species for traits, _ in self._parts]
        self._runners = [self.wiring.runner(*part) for part in self._parts]
        self._has_jumps = any(runner._may_jump for runner in self._runners)
        self._engine_classes = [Stepper, TurnOrder, *([Jumps] if self._has_jumps else [])]
        self._own_species = table.own_species()
        self._layers = table.layer_rules()
        if self._layers:
            self._engine_classes.append(LayerUpdate)
        self._has_work = bool(self.members or self._layers)
        self._programs: list[Any] = []
        self._codes: dict[type, Any] | None = None  # the engine's own, once there is an engine
        self._backup: Grid | None = None
        self._retries = 0
        self._most_steps = 1

    def is_current(self) -> bool:
        return self._defaults.hold()

    def uncompiled(self) -> list[type]:
        """The classes that the next step would have to wait for."""
        if self._setup.plain or not self._has_work:
            return []
        classes = *self._engine_classes, *self._runners
        return [cls for cls in classes if not programs.is_ready(cls)]

    def compile(self) -> None:
        with self._shared.readable(self._own_species):
            programs.compile_all(self.uncompiled())

    def advance(self, steps: int, waits_for_compiler: bool) -> int:
        """Takes up to so many steps, at least one, and returns how many it took."""
        if not self._has_work:
            self._grid.arrays["clock"] += steps
            return steps
        self._prepare(waits_for_compiler)
        return self._take(min(steps, self._most_steps))

    def watch_step(self, watcher: Watcher, waits_for_compiler: bool, is_careful: bool) -> bool:
        """As `Engine.run_watched`. Putting the ocean back is left to the caller."""
        self._prepare(waits_for_compiler)
        running = running_code_of(self._own_species, self._shared)
        with running, printing_limited(), errors_told(self._engine.plain_calls):
            return self._engine.run_watched(watcher, is_careful)

    def _prepare(self, waits_for_compiler: bool) -> None:
        with self._shared.readable(self._own_species):
            # The compiler must see shared data hold still.
            self._update_engine(waits_for_compiler or bool(self._shared.changes))

    def counts_after(self, steps: int) -> NDArray[np.int64]:
        """For the last `advance`: a row for each member, and a column for each step."""
        return self._engine.counts_after(steps) if self.members else np.zeros((0, steps), np.int64)

    def _take(self, steps: int) -> int:
        """Takes them all, or leaves the ocean as it was."""
        if not self._can_fail:
            self._engine.run(steps)
            return steps
        if self._backup is None:
            self._backup = self._grid.copy()
        else:
            self._backup.fill_from(self._grid)
        try:
            hand_overs = self._run_compiled(steps) if self._engine.is_compiled else {}
            if hand_overs:
                self._grid.fill_from(self._backup)
            if hand_overs and steps > 1:
                self._most_steps = steps // 2  # close in on the step that hands over
                return self._take(self._most_steps)
            if hand_overs or not self._engine.is_compiled:
                self._run_carefully(hand_overs)
        except BaseException:
            self._grid.fill_from(self._backup)
            raise
        self._point_out_refused_meal()
        return steps

    def _update_engine(self, waits: bool) -> None:
        if self._programs and all(each and each.assumptions.hold() for each in self._programs):
            return
        if not self._programs:
            for species in self._species:
                refuse_unreachable_ages(species, self._table.life(species)["gestation"])
        if waits:
            programs.compile_all(self.uncompiled())
        codes = self._engine_codes()
        found = [programs.program_of(cls) if codes else None for cls in self._runners]
        if found != self._programs or codes != self._codes:
            self._programs = found
            self._codes = codes
            self._new_engine(found, codes)

    def _engine_codes(self) -> dict[type, Any]:
        """The engine's own machine code. Without it, everything runs plain."""
        if self._setup.plain:
            return {}
        codes: dict[type, Any] = {cls: programs.program_of(cls) for cls in self._engine_classes}
        return codes if all(codes.values()) else {}

    def _new_engine(self, found: list[Program | None], codes: dict[type, Any]) -> None:
        members = []
        for (traits, _), cls, program in zip(self._parts, self._runners, found, strict=True):
            values = self.wiring.values(traits)
            code = _MachineCode(program) if program else None
            is_sure = is_built_in(traits.species) and not (program and program.can_hand_over)
            in_pass = stepper.PREDATORS if eats_fish(traits.species) else stepper.PREY
            in_pass = in_pass if cls._may_act else stepper.BEFORE_STEP
            members.append(Member(values["_kind"], in_pass, cls, values, code, is_sure))
        setup = self._setup
        prints = any(program and program.prints for program in found)
        threads = 1 if prints else setup.threads  # so that the lines come in one order
        self._engine = Engine(
            self._grid,
            members,
            codes,
            wrap=setup.wrap,
            seed=setup.seed,
            reading=setup.reading,
            threads=threads,
            has_jumps=self._has_jumps,
            layers=self._layers,
        )
        can_hand_over = any(program and program.can_hand_over for program in found)
        self._can_fail = can_hand_over or not self._engine.is_compiled
        is_quick = self._engine.is_compiled and not prints
        most = min(MOST_STEPS, CELLS_IN_A_CALL // (self._grid.rows * self._grid.cols))
        self._most_steps = max(most, 1) if is_quick else 1

    def _run_compiled(self, steps: int) -> HandOvers:
        is_done = False
        try:
            hand_overs = self._engine.run(steps)
            is_done = not hand_overs
        finally:
            write_printed(is_done)
        return hand_overs

    def _run_carefully(self, hand_overs: HandOvers) -> None:
        """Plain Python raises any real error. With none, the turn was beyond machine code."""
        engine = self._engine
        values_met = self._values_met()
        with running_code_of(self._own_species, self._shared), printing_limited():
            with errors_told(engine.plain_calls):
                hand_overs = engine.run_carefully() | hand_overs
            self._refuse_stray_attributes()
            outdated = [each for each in self._programs if each and not each.assumptions.hold()]
        if hand_overs or outdated:
            has_learned = self._values_met() != values_met
            self._retries += 1
            if not has_learned or self._retries > MOST_RETRIES:
                self._give_up_compiling(hand_overs, outdated, has_learned)

    def _give_up_compiling(
        self, hand_overs: HandOvers, outdated: list[Program], has_learned: bool
    ) -> None:
        members = self._engine.members
        for species, member, program in zip(self._species, members, self._programs, strict=True):
            if member.entry in hand_overs:
                programs.run_plain(species, *program.reason_for(hand_overs[member.entry]))
            elif program in outdated:
                reason = KEEPS_LEARNING if has_learned else USES_CHANGING_DATA
                programs.run_plain(species, None, reason)
        self._programs = []

    def _values_met(self) -> int:
        """It grows when a fish remembers a new kind of value, which a new compile can take in."""
        codecs = [codec for traits in self.members for codec in traits.slots]
        return sum(codec.has_ints + codec.has_floats + len(codec.symbols) for codec in codecs)

    def _refuse_stray_attributes(self) -> None:
        """Most are refused where they are assigned. This finds those that `setattr` has made."""
        for member, fish in zip(self._engine.members, self._engine.plain_objects, strict=True):
            own = vars(fish)
            runner = member.cls
            strays = [name for name in own.keys() - fields_of(runner) if not is_private(name)]
            settings = [name for name in fields_of(runner) if name[0] != "_"]
            strays += [name for name in settings if own[name] != member.values[name]]
            if strays:
                self._programs = []  # so that the next step starts from new objects
                way_out = f"assign it as `self.{min(strays)} = ...` in __init__"
                raise mistake_in(runner.__bases__[0], f"to remember {min(strays)}, {way_out}")

    def _point_out_refused_meal(self) -> None:
        if kind := self._engine.take_note():
            point_out_diet(self._table.traits_of(kind).species)


class _MachineCode:
    """A program that gives up what it has printed after each batch, in step with plain fish."""

    def __init__(self, program: Program) -> None:
        self.address = program.address
        self._program = program

    def __call__(self, fields: int, *numbers: int) -> int:
        result = self._program(fields, *numbers)
        if self._program.prints:
            write_printed(result >= 0)
        return result

    def is_current(self) -> bool:
        return self._program.assumptions.hold()


class _Defaults:
    """The values in class bodies and layers that were wired in. A script may change them."""

    def __init__(self, table: SpeciesTable) -> None:
        places: list[tuple[object, str]] = [
            (layer, key) for layer in table.layers.values() for key in SETTINGS
        ]
        for traits in table.traits.values():
            places += [
                (traits.species, name)
                for name in (*settings_of(traits.species), *traits.memory, "eats")
            ]
        self._owners = [owner for owner, _ in places]
        self._names = [name for _, name in places]
        self._values = list(self._as_loaded())

    def _as_loaded(self) -> Iterator[object]:
        for owner, name in zip(self._owners, self._names, strict=True):
            yield as_loaded(owner, name) if isinstance(owner, type) else getattr(owner, name)

    def hold(self) -> bool:
        now = map(getattr, self._owners, self._names, repeat(None))  # which is much quicker
        return all(map(is_, now, self._values)) or all(map(is_, self._as_loaded(), self._values))


def _living_and_their_offspring(grid: Grid, table: SpeciesTable) -> list[Traits]:
    living = [traits for name, traits in table.traits.items() if grid.counts[table.kinds[name]]]
    makes_others = any(makes_other_species(traits.species) for traits in living)
    return list(table.traits.values()) if makes_others else living
