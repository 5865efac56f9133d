"""The chance of each picture that whole steps can make of a picture."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from wator.engine.grid import MOVE_MASK, MOVE_SHIFT, PARITY_SHIFT, ROCK, WATER
from wator.model.fish.layer import update_layer
from wator.model.ocean import placement
from wator.model.ocean.moments import Moment, Moments
from wator.model.ocean.odds import THOROUGH, Effort, Odds, odds_after
from wator.model.ocean.one_turn import PlainTurns
from wator.model.ocean.state import OceanState
from wator.model.ocean.text import Group
from wator.model.ocean.tracking import Cell
from wator.model.ocean.wiring import Wiring
from wator.model.species import eats_fish
from wator.model.species.output import muted
from wator.model.species.undecided import Dice

MOST_TURNS = 60_000  # to spend on being exact, and then on samples
LEAST_SAMPLES = 400

Stage = Callable[[Dice], None]


class PictureOdds:
    """Uses up an empty ocean that has admitted the picture's species.

    It goes a turn at a time, so that orders of turns which come to the same thing go on as one.
    """

    def __init__(self, state: OceanState, groups: list[Group], moves_only: bool) -> None:
        self._state, self._grid, self._groups = state, state.grid, groups
        self._moments = Moments(state)
        table = state.table
        species = [traits.species for traits in table.traits.values()]
        self._predators = {table.kinds[each.__name__] for each in species if eats_fish(each)}
        self._turns = PlainTurns(state, Wiring(state.grid, table, state.setup))
        # It is set after the fish are placed, so it does not hold in their __init__.
        state.set_up(moves_only=moves_only)
        self._turns.wiring = Wiring(state.grid, table, state.setup)

    def after(self, steps: int, draw: Callable[[], str], runs: int | None) -> Odds[str]:
        """`draw` gives the ocean's picture. If there are too many ways, it takes `runs` samples."""

        def picture_of(moment: Moment) -> str:
            self._moments.restore(moment)
            return draw()

        with muted():
            with self._turns.running():
                empty = Odds({self._moments.save(self._turns.shared()): 1})
            odds = self._exact(empty, steps) or self._sampled(empty, steps, runs)
        return odds.seen_as(picture_of)

    def _exact(self, odds: Odds[Moment], steps: int) -> Odds[Moment] | None:
        def most_fish() -> int:
            return max(len(moment.kinds.translate(None, bytes((WATER, ROCK)))) for moment in odds)

        with self._turns.running():
            for stage in self._stages(steps, most_fish):
                ways = min(MOST_TURNS - self._turns.taken, THOROUGH.ways)
                odds = self._after(odds, stage, Effort(ways, samples=1))
                if odds.is_sampled:
                    return None
        return odds

    def _sampled(self, empty: Odds[Moment], steps: int, runs: int | None) -> Odds[Moment]:
        def whole_run(dice: Dice) -> None:
            for stage in self._stages(steps, self._count_fish):
                stage(dice)

        turns = max(steps * sum(len(group.rows) for group in self._groups if group.species), 1)
        runs = runs or min(max(MOST_TURNS // turns, LEAST_SAMPLES), THOROUGH.samples)
        with self._turns.running():
            return self._after(empty, whole_run, Effort(min(runs, LEAST_SAMPLES), runs))

    def _after(self, odds: Odds[Moment], stage: Stage, effort: Effort) -> Odds[Moment]:
        def attempt(moment: Moment, dice: Dice) -> Moment:
            self._moments.restore(moment, dice)
            self._turns.put_shared(moment.shared)
            stage(dice)
            return self._moments.save(self._turns.shared(), dice)

        return odds_after(odds, attempt, effort, Moment.look)

    def _stages(self, steps: int, count_fish: Callable[[], int]) -> Iterator[Stage]:
        for group in self._groups:
            yield partial(self._place, group)
        for step in range(steps):
            for _ in range(count_fish()):
                yield partial(self._take_next_turn, step)
            yield self._end_step

    def _count_fish(self) -> int:
        return int(np.count_nonzero((self._grid.kinds != WATER) & (self._grid.kinds != ROCK)))

    def _place(self, group: Group, dice: Dice) -> None:
        cells = np.array(group.rows), np.array(group.cols)
        if group.species is None:
            placement.set_kinds(self._grid, cells, ROCK)
            return
        directions = [group.direction or dice.draw(4) for _ in group.rows]
        traits = self._state.table.traits[group.species.__name__]
        self._moments.put_fish(traits, cells, np.array(directions))
        self._turns.start_lives(cells, 0, dice)

    def _take_next_turn(self, step: int, dice: Dice) -> None:
        """An even pick from those still waiting, again and again, is a shuffle."""
        waiting = self._waiting(step)
        if not waiting:
            return
        if self._state.setup.reading:
            cell = waiting[0]
        else:
            prey = [each for each in waiting if self._grid.kinds.item(each) not in self._predators]
            first = prey or waiting
            cell = first[dice.draw(len(first))]
        self._turns.take_turn(cell, step, dice)

    def _waiting(self, step: int) -> list[Cell]:
        kinds, states = self._grid.kinds, self._grid.states
        is_due = (states >> PARITY_SHIFT & 1) == (step & 1)
        rows, cols = np.nonzero(is_due & (kinds != WATER) & (kinds != ROCK))
        return list(zip(rows.tolist(), cols.tolist(), strict=True))

    def _end_step(self, _: Dice) -> None:
        table = self._state.table
        for place, name in enumerate(table.layers):
            update_layer(self._grid, place, table.layer_settings(name), self._state.setup.wrap)
        self._grid.states[:] &= ~np.uint32(MOVE_MASK << MOVE_SHIFT)  # no later step reads the move
