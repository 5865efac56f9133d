"""A step as a list of tasks, and how threads share them.

A step is a pass for the prey and then one for the predators. Where species need them, a pass for
`before_step` comes first, and one for the jumps follows. Last come the passes for each layer.

A small ocean is one tile, whose fish are shuffled whole. A large one is cut into tiles, at new
places in every pass, and takes them in up to four phases. The tiles of one phase never touch, so
threads can take them in any order and the ocean comes out the same.
"""

from wator.engine.dice import below, mixed
from wator.engine.fields import Record
from wator.engine.grid import KINDS
from wator.engine.primitives import Longs, Words, call, fetch, fetch_add

# Places in `progress`, a cache line apart so that threads do not fight over one.
TAKEN = 0
DONE = 16
FAILED = 32
PROGRESS_SIZE = 48
FAILED_ENTRY = FAILED + 1
FAILED_RESULT = FAILED + 2
SPINS_BEFORE_YIELD = 2_000
ALL_TASKS = 2**40  # more than any run has

PREY, PREDATORS, BEFORE_STEP, JUMPS, COPY_LAYER, UPDATE_LAYER = range(6)  # the passes

# What a pass draws. A tile's own dice follow these.
ROW_SHIFT, COL_SHIFT, TRANSPOSED, FIRST_TILE = range(4)


class Stepper(Record):
    """One thread's view of the work. It is compiled as the fish are, and runs plain as they do."""

    # The ocean.
    counts: Longs
    clock: Longs
    rows: int
    cols: int
    seed: int
    reading: bool
    tiles_down: int
    tiles_across: int
    phases_down: int  # 2 if only every other tile is taken at a time, or else 1
    phases_across: int

    # The species. `entries` and `fields` are indexed by kind, plus KINDS for `before_step`.
    passes: int
    pass_kinds: Longs  # for each pass: which it is, and its lowest and highest kind, or its layer
    species: int
    present: Longs  # their kinds
    entries: Longs
    fields: Longs

    # Shared between threads.
    progress: Longs
    changes: Longs  # of each species' count, in each step
    yield_thread: int
    update_layer: int
    layer_fields: Longs

    # This thread's own.
    jump: int
    jump_fields: int
    arrange: int
    arrange_fields: int
    batches: Words
    tally: Longs  # changes of counts, by kind

    def run(self, first_step: int, steps: int, most_tasks: int) -> None:
        """Takes the next task until none is left. Each waits for all of the phase before it."""
        tiles = self.tiles_down * self.tiles_across
        per_phase = tiles // (self.phases_down * self.phases_across)
        tasks = steps * self.passes * tiles
        for _ in range(most_tasks):
            number = fetch_add(self.progress, TAKEN, 1)
            if number >= tasks or not self.wait_for(number - number % per_phase):
                return
            step = number // (self.passes * tiles)
            which_pass = number // tiles % self.passes
            if self.pass_kinds[3 * which_pass] >= COPY_LAYER:
                self.do_band(which_pass, number % tiles, tiles)
            elif not self.do_tile(first_step + step, which_pass, number % tiles):
                return
            self.hand_in_tally(step)
            if fetch_add(self.progress, DONE, 1) + 1 == tasks:
                self.clock[0] = first_step + steps

    def wait_for(self, tasks: int) -> bool:
        """Waits until so many tasks are done. False if a turn has failed."""
        spins = 0
        while fetch(self.progress, DONE) < tasks and not fetch(self.progress, FAILED):
            spins += 1
            if spins > SPINS_BEFORE_YIELD:
                call(self.yield_thread, 0)
        return not fetch(self.progress, FAILED)

    def do_band(self, which_pass: int, band: int, bands: int) -> None:
        """A layer's pass has a band of whole rows in place of each tile."""
        about = self.pass_kinds[3 * which_pass :]
        top = band * self.rows // bands
        bottom = (band + 1) * self.rows // bands
        only_copies = int(about[0] == COPY_LAYER)
        call(self.update_layer, self.layer_fields[about[1]], only_copies, top, bottom)

    def do_tile(self, step: int, which_pass: int, task: int) -> bool:
        """Gives a turn to each waiting fish of one tile. False if a turn failed."""
        about = self.pass_kinds[3 * which_pass :]
        if about[0] == JUMPS:
            if task == 0:
                call(self.jump, self.jump_fields, self.key_of(step, which_pass))
            return True
        top, left, height, width, key = self.tile_of(step, which_pass, task)
        batches = call(
            self.arrange, self.arrange_fields, top, left, height, width, about[1], about[2], key
        )
        first = 0
        for batch in range(batches):
            entry = self.batches[2 * batch] + (KINDS if about[0] == BEFORE_STEP else 0)
            stop = self.batches[2 * batch + 1]
            dice = mixed(key, batch)
            if self.entries[entry] and not self.give_turns(entry, first, stop, dice, step):
                return False
            first = stop
        return True

    def key_of(self, step: int, which_pass: int) -> int:
        return mixed(mixed(mixed(self.seed, 0), step), self.pass_kinds[3 * which_pass])

    def tile_of(self, step: int, which_pass: int, task: int) -> tuple[int, int, int, int, int]:
        """For one task of a pass: its tile's top, left, height and width, and its dice."""
        per_phase = self.tiles_down * self.tiles_across // (self.phases_down * self.phases_across)
        phase = task // per_phase
        place = task % per_phase
        key = self.key_of(step, which_pass)
        if below(mixed(key, TRANSPOSED), 2):
            down = phase % self.phases_down
            across = phase // self.phases_down
        else:
            down = phase // self.phases_across
            across = phase % self.phases_across
        per_row = self.tiles_across // self.phases_across
        down += place // per_row * self.phases_down
        across += place % per_row * self.phases_across
        top, height = self.span(self.rows, self.tiles_down, down, mixed(key, ROW_SHIFT))
        left, width = self.span(self.cols, self.tiles_across, across, mixed(key, COL_SHIFT))
        dice = mixed(key, FIRST_TILE + down * self.tiles_across + across)
        return top, left, height, width, dice

    def span(self, size: int, tiles: int, tile: int, dice: int) -> tuple[int, int]:
        """A tile's start and length on one axis. Fixed borders would show in the ocean."""
        shift = below(dice, size) if tiles > 1 and not self.reading else 0
        start = tile * size // tiles
        end = (tile + 1) * size // tiles
        return (start + shift) % size, end - start

    def give_turns(self, entry: int, first: int, stop: int, dice: int, step: int) -> bool:
        result = call(self.entries[entry], self.fields[entry], first, stop, dice, step)
        if result < 0 and fetch_add(self.progress, FAILED, 1) == 0:
            self.progress[FAILED_ENTRY] = entry
            self.progress[FAILED_RESULT] = result
        return result >= 0

    def hand_in_tally(self, step: int) -> None:
        for index in range(self.species):
            kind = self.present[index]
            if self.tally[kind]:
                fetch_add(self.counts, kind, self.tally[kind])
                fetch_add(self.changes, step * self.species + index, self.tally[kind])
                self.tally[kind] = 0
