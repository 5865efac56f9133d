"""Steps one ocean, compiled where it can, and sees to it that a failed turn costs nothing."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache, partial
from itertools import repeat
from operator import is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wator.compiler.program import Program
from wator.engine.engine import MOST_STEPS, Engine, Failure, Member
from wator.engine.fields import fields_of
from wator.engine.grid import Grid
from wator.engine.stepper import Stepper
from wator.engine.turn_order import TurnOrder
from wator.engine.watchdog import Endless
from wator.model.errors import SpeciesError, mistake_in, notices, place
from wator.model.layer import SETTINGS, update_layer
from wator.model.printing import held_back, muted, write_printed
from wator.model.species import eats_fish, programs
from wator.model.species.named_data import may_change_what_is_read
from wator.model.species.running import failure_of, running_code_of
from wator.model.species.shared import SharedValues, changeable_by
from wator.model.species.slips import refuse_unreachable_ages
from wator.model.species.traits import Traits, makes_other_species, settings_of
from wator.model.species_table import SpeciesTable
from wator.model.wiring import Setup, Wiring

CELLS_IN_A_CALL = 2**25  # about a tenth of a second's work
MOST_RETRIES = 4  # of compiling a species that keeps remembering new kinds of value


class Stepping:
    """Good until the ocean's species or settings change."""

    def __init__(self, grid: Grid, table: SpeciesTable, setup: Setup, shared: SharedValues) -> None:
        self._grid, self._table, self._setup, self._shared = grid, table, setup, shared
        self._defaults = _Defaults(table)
        self.wiring = Wiring(grid, table, setup)
        self.members = _living_and_their_offspring(grid, table)
        self._species = [traits.species for traits in self.members]
        self._runners = [self.wiring.runner(traits) for traits in self.members]
        self._variables = [*{v: None for species in self._species for v in changeable_by(species)}]
        self._layers = [table.layer_settings(name) for name in table.layers]
        self._programs: list[Any] = []
        self._backup: Grid | None = None
        self._retries, self._most_steps = 0, 1

    def is_current(self) -> bool:
        return self._defaults.hold()

    def uncompiled(self) -> list[type]:
        """The classes that the next step would have to wait for."""
        if self._setup.plain or not self.members:
            return []
        wanted = [
            cls
            for cls, species in zip(self._runners, self._species, strict=True)
            if self._may_compile(species)
        ]
        return [cls for cls in (Stepper, TurnOrder, *wanted) if not programs.is_ready(cls)]

    def _may_compile(self, reader: type) -> bool:
        """Machine code takes what it reads as constant, so no plain fish may change that."""
        plain = filter(programs.is_plain, self._species if self._variables else ())
        return not (
            self._setup.plain or any(may_change_what_is_read(writer, reader) for writer in plain)
        )

    def compile(self) -> None:
        with self._shared.installed(self._variables):
            programs.compile_all(self.uncompiled())

    def advance(self, steps: int, waits_for_compiler: bool) -> int:
        """Takes up to so many steps, at least one, and returns how many it took."""
        if not self.members:
            steps = 1 if self._layers else steps
            self._grid.arrays["clock"] += steps
        elif self._variables:
            with self._shared.installed(self._variables):
                steps = self._take(steps, waits=True)  # the compiler must see them hold still
        else:
            steps = self._take(steps, waits_for_compiler)
        for index, settings in enumerate(self._layers):
            update_layer(self._grid, index, settings, self._setup.wrap)
        return steps

    def counts_after(self, steps: int) -> NDArray[np.int64]:
        """For the last `advance`: a row for each member, and a column for each step."""
        return self._engine.counts_after(steps) if self.members else np.zeros((0, steps), np.int64)

    def _take(self, steps: int, waits: bool) -> int:
        self._update_engine(waits)
        steps = min(steps, self._most_steps)
        if not self._can_fail:
            self._engine.run(steps)
            return steps
        if self._backup is None:
            self._backup = self._grid.copy()
        else:
            self._backup.fill_from(self._grid)
        failure = self._attempt(partial(self._engine.run, steps))
        if failure and steps > 1:
            self._most_steps = steps // 2  # close in on the step that fails
        elif not failure or self._replay(failure):
            return steps
        return self._take(steps, waits)

    def _update_engine(self, waits: bool) -> None:
        if self._programs and all(each and each.assumptions.hold() for each in self._programs):
            return
        for species in () if self._programs else self._species:
            refuse_unreachable_ages(species, self._table.life(species)["gestation"])
        if waits:
            programs.compile_all(self.uncompiled())
        pairs = zip(self._runners, self._species, strict=True)
        found = [
            programs.program_of(cls) if self._may_compile(species) else None
            for cls, species in pairs
        ]
        codes: dict[type, Any] = {
            cls: programs.program_of(cls) for cls in (Stepper, TurnOrder) if not self._setup.plain
        }
        found = found if all(codes.values()) else [None] * len(found)
        if found != self._programs:
            self._programs = found
            self._new_engine(found, codes if all(codes.values()) else {})

    def _new_engine(self, found: list[Program | None], codes: dict[type, Any]) -> None:
        members = [
            Member(
                values["_kind"],
                eats_fish(traits.species),
                cls,
                values,
                program and _Printing(program),
            )
            for traits, cls, program in zip(self.members, self._runners, found, strict=True)
            if (values := self.wiring.values(traits))
        ]
        setup, prints = self._setup, any(program and program.prints for program in found)
        threads = 1 if prints else setup.threads  # so that the lines come in one order
        self._engine = Engine(
            self._grid,
            members,
            codes,
            wrap=setup.wrap,
            seed=setup.seed,
            reading=setup.reading,
            threads=threads,
        )
        self._can_fail = not all(program and not program.can_hand_over for program in found)
        is_quick = self._engine.is_compiled and not (prints or self._layers)
        most = min(MOST_STEPS, CELLS_IN_A_CALL // (self._grid.rows * self._grid.cols))
        self._most_steps = max(most, 1) if is_quick else 1

    def _attempt(self, run: Callable[[], Failure | None], is_plain: bool = False) -> Failure | None:
        """Takes all the steps, or leaves the ocean as it was."""
        is_done, engine = False, self._engine
        try:
            failure = self._run(run, is_plain or not engine.is_compiled)
            self._refuse_stray_attributes()
            is_done = not failure
        except (Exception, SystemExit, Endless) as error:
            if engine.plain_fish is None or isinstance(error, SpeciesError):
                raise
            raise failure_of(engine.plain_fish, error) from error
        finally:
            write_printed(is_done)
            if not is_done and self._backup:
                self._grid.fill_from(self._backup)
                self._shared.put_back(self._variables, changed=True)
        self._point_out_refused_meal()
        return failure

    def _run(self, run: Callable[[], Failure | None], is_plain: bool) -> Failure | None:
        """A step that machine code gives up on is taken again, and must not print twice."""
        may_hand_over = is_plain and any(self._programs)
        printing: Any = held_back(may_hand_over) if is_plain else nullcontext([])
        with running_code_of(self._species if is_plain else []), printing as printed:
            if failure := run():
                printed.clear()
        return failure

    def _replay(self, failure: Failure) -> bool:
        """Runs a step with the failed batch as plain Python, which raises any error.

        With none, the turn was only more than machine code can do. Was the whole step taken?
        """
        values_met = self._values_met()
        if self._engine.threads > 1:  # one thread finds the failure that comes first
            with muted():
                failure = (
                    self._attempt(partial(self._engine.run_plain, 1), is_plain=True) or failure
                )
        is_done = not self._attempt(
            partial(self._engine.run_plain, 1, [failure.batch]), is_plain=True
        )
        kinds = [self._table.kinds[species.__name__] for species in self._species]
        index = kinds.index(failure.kind)
        program = self._programs[index]
        self._retries += 1
        if self._values_met() == values_met or self._retries > MOST_RETRIES:
            programs.run_plain(self._species[index], *program.reason_for(failure.result))
            self._programs = []
        return is_done

    def _values_met(self) -> int:
        """It grows when a fish remembers a new kind of value, which a new compile can take in."""
        codecs = [codec for traits in self.members for codec in traits.slots]
        return sum(codec.has_ints + codec.has_floats + len(codec.symbols) for codec in codecs)

    def _refuse_stray_attributes(self) -> None:
        """Most are refused where they are assigned. This finds those that `setattr` has made."""
        for fish in self._engine.plain_objects:
            species: Any = type(fish)
            for name in vars(fish).keys() - fields_of(species).keys():
                if name.startswith("_"):
                    continue
                del vars(fish)[name]
                way_out = f"assign it as `self.{name} = ...` in __init__"
                raise mistake_in(species.__bases__[0], f"to remember {name}, {way_out}")

    def _point_out_refused_meal(self) -> None:
        if kind := self._engine.take_note():
            _point_out_diet(self._table.traits_of(kind))


@cache
def _point_out_diet(traits: Traits) -> None:
    species: Any = traits.species
    way_out = "To let it, list that species in the class body, as in `eats = (Tuna,)`."
    notices.warning(
        "%s: %s tried to eat a fish that is not in its diet. %s",
        place(*species._defined_at),
        species.__name__,
        way_out,
    )


class _Printing:
    """A program that hands over what it has printed after each batch, in step with plain fish."""

    def __init__(self, program: Program) -> None:
        self.address, self._program = program.address, program

    def __call__(self, fields: int, *numbers: int) -> int:
        result = self._program(fields, *numbers)
        if self._program.prints:
            write_printed(result >= 0)
        return result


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
        self._owners, self._names = [owner for owner, _ in places], [name for _, name in places]
        self._values = list(self._now())

    def _now(self) -> Iterator[object]:
        return map(getattr, self._owners, self._names, repeat(None))

    def hold(self) -> bool:
        return all(map(is_, self._now(), self._values))


def _living_and_their_offspring(grid: Grid, table: SpeciesTable) -> list[Traits]:
    living = [traits for name, traits in table.traits.items() if grid.counts[table.kinds[name]]]
    makes_others = any(makes_other_species(traits.species) for traits in living)
    return list(table.traits.values()) if makes_others else living
