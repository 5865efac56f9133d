"""The order of turns in a step, and how threads share them.

A step is a pass for each species. A pass has phases: call the roll (note where the species' fish
are, so that none acts twice), then let them act. A large ocean is cut into stripes, and acts in two
phases, one for every other stripe. The stripes of a phase are too far apart to affect each other,
so threads can take them in any order and the ocean comes out the same.
"""

from wator.model.engine.body import LAST_CELL, is_on_roll, strike_off
from wator.model.engine.dice import below, mixed
from wator.model.engine.grid import ROCK, WATER
from wator.model.engine.primitives import (
    Bytes,
    Longs,
    Shorts,
    call,
    call_roll,
    fetch,
    fetch_add,
    high_bits,
    list_roll,
)

# Places in `progress`, a cache line apart so that threads do not fight over one.
TAKEN, DONE, FAILED_KIND, FAILED_ROW, PROGRESS_SIZE = 0, 16, 32, 33, 48
ROW_PARTS = 4
THIN_WORDS, FEW_IN_A_WORD = 10, 3
SPINS_BEFORE_NAP = 2_000

# What a step draws, besides a key for each species.
ROWS_BACKWARD, COLS_BACKWARD, STRIPE_SHIFT, FIRST_SET, READING_DICE, ROW_SHIFT = range(6)


class Stepper:
    """One thread's view of the work. It is compiled as the fish are, and runs plain as they do."""

    # The ocean.
    kinds: Bytes
    counts: Longs
    clock: Longs
    rows: int
    stride: int
    words: int  # of the roll, in a row
    seed: int
    reading: bool
    wide: bool
    lanes: int  # tasks in a phase
    sets: int  # phases in which fish act: 1, or 2 with stripes

    # The species: `present` lists their kinds, and the others are indexed by kind.
    present: Longs
    species: int
    first_predator: int
    keys: Longs
    entries: Longs
    fields: Longs

    # Shared between threads.
    roll: Bytes
    rows_called: Bytes
    progress: Longs
    history: Longs
    nap: int

    # This thread's own.
    columns: Shorts
    in_order: Shorts
    tally: Longs
    order: Longs
    step_key: int
    thin: bool
    few: bool

    def run(self, first_step: int, steps: int, unused_c: int, unused_d: int) -> None:
        """Takes the next task until none is left. Each waits for all of the phase before it."""
        phases = 1 + self.sets
        per_step = (1 if self.reading else self.species) * phases * self.lanes
        planned = -1
        while True:
            ticket = fetch_add(self.progress, TAKEN, 1)
            if ticket >= steps * per_step or not self.wait_for(ticket - ticket % self.lanes):
                return
            step, task = ticket // per_step, ticket % per_step
            if step != planned:
                self.plan(first_step + step)
                planned = step
            if task == 0:
                self.record_counts(step)
            phase = task // self.lanes
            self.do_task(self.order[phase // phases], phase % phases, task % self.lanes)
            if fetch_add(self.progress, DONE, 1) + 1 == steps * per_step:
                self.clock[0] = first_step + steps

    def wait_for(self, tasks: int) -> bool:
        """Waits until so many tasks are done. False if a turn has failed."""
        spins = 0
        while fetch(self.progress, DONE) < tasks and not fetch(self.progress, FAILED_KIND):
            spins += 1
            if spins > SPINS_BEFORE_NAP:
                call(self.nap, 0, 0, 0, 0, 0)
        return not fetch(self.progress, FAILED_KIND)

    def plan(self, step: int) -> None:
        """Draws the order of the species."""
        self.step_key = mixed(mixed(self.seed, 0), step)
        for count in range(self.species):
            kind, place = self.present[count], count
            while place > 0 and self.rank(self.order[place - 1]) > self.rank(kind):
                self.order[place] = self.order[place - 1]
                place -= 1
            self.order[place] = kind

    def rank(self, kind: int) -> int:
        """A random number for this step that puts all prey before all predators."""
        luck = high_bits(mixed(self.step_key, self.keys[kind]), 60)
        return luck + (1 << 60 if kind >= self.first_predator else 0)

    def draw(self, purpose: int, sides: int) -> int:
        return below(mixed(self.step_key, purpose), sides)

    def record_counts(self, step: int) -> None:
        for index in range(self.species):
            self.history[step * self.species + index] = self.counts[self.present[index]]

    def do_task(self, kind: int, phase: int, lane: int) -> None:
        if not self.reading and fetch(self.counts, kind) == 0:
            return
        self.gauge(kind)
        if phase == 0 and self.reading:
            self.call_rows(lane, WATER + 1, ROCK - 1)
        elif phase == 0:
            self.call_rows(lane, kind, kind)
        elif self.reading:
            self.swim_in_reading_order()
        else:
            self.swim_stripe(kind, lane * self.sets + (phase + self.draw(FIRST_SET, 2)) % self.sets)
        for index in range(self.species):
            changed = self.present[index]
            if self.tally[changed]:
                fetch_add(self.counts, changed, self.tally[changed])
                self.tally[changed] = 0

    def gauge(self, kind: int) -> None:
        """Picks the quickest way with the roll for this many fish. All ways give the same."""
        fish, words = 0, self.rows * self.words
        for index in range(self.species):
            fish += fetch(self.counts, self.present[index])
        on_roll = fish if self.reading else fetch(self.counts, kind)
        self.thin = fish * THIN_WORDS < words
        self.few = not self.thin and on_roll < FEW_IN_A_WORD * words

    def call_rows(self, lane: int, low: int, high: int) -> None:
        for row in range(lane * self.rows // self.lanes, (lane + 1) * self.rows // self.lanes):
            start = row * self.stride
            self.rows_called[row] = call_roll(
                self.kinds, self.roll, start, self.words, low, high, self.thin
            )

    def list_row(self, row: int, leftward: int) -> int:
        """Puts the columns of a row's waiting fish in `columns`, and returns how many."""
        if not self.rows_called[row]:
            return 0
        listing = self.in_order if self.wide else self.columns
        count = list_roll(self.roll, row * self.stride, self.words, leftward, listing, self.few)
        if self.wide:
            self.deal(count, mixed(mixed(self.step_key, ROW_SHIFT), row))
        return count

    def deal(self, count: int, dice: int) -> None:
        """Scans the parts of a wide row side by side, each in its order.

        A turn then need not wait to see what the one before it did, so the processor overlaps them.
        The parts shift at random, as the stripes do.
        """
        share = count // ROW_PARTS
        shift = below(dice, share)
        for index in range(shift):
            self.in_order[count + index] = self.in_order[index]
        shifted = self.in_order[shift:]
        for index in range(share):
            for part in range(ROW_PARTS):
                self.columns[index * ROW_PARTS + part] = shifted[part * share + index]
        for index in range(ROW_PARTS):  # the few left over; a fixed number is quicker to copy
            self.columns[share * ROW_PARTS + index] = shifted[share * ROW_PARTS + index]

    def swim_stripe(self, kind: int, stripe: int) -> None:
        """The fair order. Stripes shift at random, or their borders would show in the ocean."""
        stripes = self.lanes * self.sets
        top, bottom = stripe * self.rows // stripes, (stripe + 1) * self.rows // stripes
        shift = self.draw(STRIPE_SHIFT, self.rows) if stripes > 1 else 0
        upward, leftward = self.draw(ROWS_BACKWARD, 2), self.draw(COLS_BACKWARD, 2)
        key = mixed(self.step_key, self.keys[kind])
        for index in range(bottom - top):
            row = shift + (bottom - 1 - index if upward else top + index)
            row -= self.rows if row >= self.rows else 0
            count = self.list_row(row, leftward)
            if count and not self.give_turns(kind, row, 0, count, mixed(key, row)):
                return

    def swim_in_reading_order(self) -> None:
        key = mixed(self.step_key, READING_DICE)
        for row in range(self.rows):
            for index in range(self.list_row(row, 0)):
                cell = row * self.stride + self.columns[index]
                if is_on_roll(self.roll, cell):
                    dice = mixed(mixed(key, row), index)
                    if not self.give_turns(self.kinds[cell], row, index, index + 1, dice):
                        return
                    strike_off(self.roll, self.tally[LAST_CELL])  # it may have eaten a waiting fish

    def give_turns(self, kind: int, row: int, first: int, stop: int, dice: int) -> bool:
        """Runs a species' `_take_turns`. False if a turn failed."""
        if call(self.entries[kind], self.fields[kind], row, first, stop, dice) == 0:
            return True
        if fetch_add(self.progress, FAILED_KIND, kind) == 0:
            self.progress[FAILED_ROW] = row
        else:
            fetch_add(self.progress, FAILED_KIND, -kind)  # another thread failed first
        return False
