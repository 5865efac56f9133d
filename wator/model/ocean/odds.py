"""The chance of each thing that can come of a fish's code, found by trying each way it can go."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from math import ceil, inf, isclose
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wator.engine.fields import plain_object
from wator.engine.grid import (
    AGE_SHIFT,
    HUNGER_MASK,
    HUNGER_SHIFT,
    MOVE_MASK,
    MOVE_SHIFT,
    PARITY_SHIFT,
    ROCK,
    WATER,
    Grid,
    packed,
)
from wator.engine.jumps import Jumps
from wator.engine.layers import update_layers
from wator.engine.offsets import JUMPING, PREPARED
from wator.errors import SpeciesError
from wator.model.fish import Fish
from wator.model.ocean import placement
from wator.model.ocean.one_turn import PlainTurns, Shared
from wator.model.ocean.placement import Cell, Cells
from wator.model.ocean.state import OceanState
from wator.model.ocean.text_picture import Group
from wator.model.ocean.wiring import Wiring
from wator.model.species import eats_fish
from wator.model.species.output import muted
from wator.model.species.traits import BIRTH, Traits, has_before_step, uses_word
from wator.model.species.undecided import (
    Dice,
    Different,
    Operations,
    Way,
    is_placeholder,
    place_of,
    placeholder,
)

NEGLIGIBLE = 1e-12  # a way this unlikely is left out, so a loop that draws again can have an end
FEW_SAMPLES = 100
SIMPLE_DENOMINATOR = 10**6
MOST_TURNS = 60_000  # to spend on being exact, and then on samples
LEAST_SAMPLES = 400
AGE_BITS = ~np.uint32(2**AGE_SHIFT - 1)
HUNGER_BITS = np.uint32(HUNGER_MASK << HUNGER_SHIFT)

Stage = Callable[[Dice], None]
Start = TypeVar("Start", bound=Hashable)
Result = TypeVar("Result", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)


class Effort(NamedTuple):
    """How many ways to try one by one, and how many samples any estimate is to be worth."""

    ways: int
    samples: int


QUICK, THOROUGH = Effort(400, 200), Effort(20_000, 30_000)


class Odds(dict[Result, float]):
    """Each result with its chance. They are as good as so many `runs`: infinite, if exact."""

    def __init__(self, chances: Mapping[Result, float] | None = None, runs: float = inf) -> None:
        super().__init__(chances or {})
        self.runs = runs

    @property
    def is_sampled(self) -> bool:
        return self.runs < inf

    def seen_as(self, look: Callable[[Result], Other]) -> "Odds[Other]":
        """With the results that look alike put together, and the likeliest first."""
        sums: dict[Other, float] = defaultdict(float)
        for result, chance in self.items():
            sums[look(result)] += chance
        total = sum(sums.values())
        ordered = sorted(sums, key=lambda each: -sums[each])
        return Odds({each: _tidy(sums[each] / total) for each in ordered}, self.runs)


def _tidy(chance: float) -> float:
    """0.2, where sums of floats have given 0.20000000000000007."""
    simple = float(Fraction(chance).limit_denominator(SIMPLE_DENOMINATOR))
    return simple if isclose(simple, chance, rel_tol=1e-10) else chance


def _itself(result: Any) -> Any:
    return result


def odds_after(
    starts: Odds[Start],
    attempt: Callable[[Start, Dice], Result],
    effort: Effort,
    look: Callable[[Result], object] = _itself,
    seed: int = 0,
) -> Odds[Result]:
    """What comes of an attempt, which must depend on its start and its dice alone.

    `look` gives the part of a result that holds no undecided number.
    """
    luck = Random(seed)
    all_ways = [(start, Way(chance, ())) for start, chance in starts.items()]
    try:
        found, left = _try_each(all_ways, attempt, effort.ways, look, luck)
    except Different:
        found = defaultdict(float)
        left = all_ways
    if not left:
        return Odds(found, starts.runs)
    chances = [way.chance for _, way in left]
    unknown = sum(chances)
    noise = min(2 * unknown, 1)  # of one sample, at most. The less is unknown, the fewer will do.
    samples = max(ceil(effort.samples * noise), min(effort.samples, FEW_SAMPLES))
    for start, way in luck.choices(left, chances, k=samples):
        found[attempt(start, Dice(way, luck))] += unknown / samples
    return Odds(found, 1 / (1 / starts.runs + noise / samples))


def _try_each(
    ways: list[tuple[Start, Way]],
    attempt: Callable[[Start, Dice], Result],
    most: int,
    look: Callable[[Result], object],
    luck: Random,
) -> tuple[dict[Result, float], list[tuple[Start, Way]]]:
    """Returns the results of the ways that it could follow to their end, and the other ways."""
    found: dict[Result, float] = defaultdict(float)
    waiting = deque(ways)
    left = []
    for _ in range(most):
        if not 0 < len(waiting) <= most:
            break
        start, way = waiting.popleft()
        dice = Dice(way, luck, most_values=most)
        try:
            result = attempt(start, dice)
        except Exception:
            if not dice.has_given_undecided:
                raise
            attempt(start, dice.replay())  # if the error is the fish's, this gives Python's words
            raise Different from None
        if dice.is_splitting:
            found[result] += dice.way.chance
        else:
            left.append((start, dice.way))
        waiting.extend((start, other) for other in dice.others if other.chance > NEGLIGIBLE)
        if dice.has_given_undecided:
            replay = dice.replay()
            if look(attempt(start, replay)) != look(result) or replay.numbers != dice.numbers:
                raise Different
    return found, [*left, *waiting]


# One turn.


def odds_of_turn(
    state: OceanState, wiring: Wiring, cell: Cell, effort: Effort
) -> Odds[Cell | None]:
    """Where a fish would end a turn taken now. None is a jump. It is empty if the turn can fail."""
    grid = state.grid
    near = state.grid.cells_in_reach(*cell)
    turns = PlainTurns(wiring, state.shared)
    contents = grid.contents_of(near)

    def try_turn(start: Cell, dice: Dice) -> Cell | None:
        turns.put_shared(shared)
        try:
            end = turns.take_turn(start, grid.steps, dice)
            is_jumping = grid.states.item(end) >> MOVE_SHIFT & MOVE_MASK == JUMPING
            return None if is_jumping else end
        finally:
            grid.put_contents(near, contents)

    try:
        with muted(), turns.running():
            shared = turns.shared()
            odds = odds_after(Odds({cell: 1}), try_turn, effort)
            turns.put_shared(shared)
    except SpeciesError:
        return Odds()  # the next step reports it
    return odds.seen_as(_itself)


# A small ocean that can be put back to any moment, so that all its futures can be tried.


class Moment(NamedTuple):
    """All that is in the ocean. Futures that come to equal moments go on as one."""

    kinds: bytes
    states: bytes
    other_arrays: tuple[bytes, ...]
    shared: Shared
    draws: tuple[range, ...]  # those that fish remember, as far as they are decided
    remembered: tuple[tuple[int, Operations], ...]  # what each placeholder in memory stands for

    def look(self) -> object:
        """The part that is the same whether its numbers are undecided or not."""
        return self.kinds, self.states


class Moments:
    """Good once the ocean has admitted all its species."""

    def __init__(self, state: OceanState) -> None:
        self._state = state
        self._arrays = state.grid.arrays
        others = [name for name in self._arrays if name not in ("kinds", "states", "counts")]
        self._bytes: list[Any] = [
            self._arrays[name].reshape(-1).view(np.uint8).data
            for name in ("kinds", "states", *others)
        ]

    def save(self, shared: Shared, dice: Dice | None = None) -> Moment:
        """`dice` are those of the try that has just ended."""
        is_fish = self._arrays["kinds"] != WATER  # what a fish has left behind means nothing
        self._arrays["states"] *= is_fish
        memory = self._arrays["memory"]
        if memory.size:
            memory[~is_fish] = 0
        draws, remembered = self._renumbered(dice) if dice and dice.remembered else ((), ())
        kinds, states, *others = map(bytes, self._bytes)
        return Moment(kinds, states, tuple(others), shared, draws, remembered)

    def _renumbered(self, dice: Dice) -> tuple[Any, Any]:
        """Forgets the draws that no fish remembers, and numbers the rest in reading order."""
        memory = self._arrays["memory"].reshape(-1)
        new_draws: dict[int, int] = {}
        remembered = []
        for place, slot in enumerate(np.flatnonzero(is_placeholder(memory))):
            draw, operations = dice.remembered[place_of(memory[slot])]
            remembered.append((new_draws.setdefault(draw, len(new_draws)), operations))
            memory[slot] = placeholder(place)
        return tuple(map(dice.possible, new_draws)), tuple(remembered)

    def restore(self, moment: Moment, dice: Dice | None = None) -> None:
        """All but what is shared. `dice` are those of the try that is about to begin."""
        saved = moment.kinds, moment.states, *moment.other_arrays
        for array, contents in zip(self._bytes, saved, strict=True):
            array[:] = contents
        if dice:
            for numbers in moment.draws:
                dice.new_draw(numbers)
            dice.remembered += moment.remembered

    def put_fish(
        self, traits: Traits, cells: Cells, directions: Any, age: int = 0, hunger: int = 0
    ) -> None:
        """As they are before the first step, and before their `__init__`."""
        grid = self._state.grid
        table = self._state.table
        grid.kinds[cells] = table.kinds[traits.species.__name__]
        grid.states[cells] = packed(directions, 0, 0, 0, hunger, age)
        placement.write_memory(grid, cells, traits, table.starting_memory(traits) | {BIRTH: 0})

    @contextmanager
    def keeping_life(self, cells: Cells) -> Iterator[None]:
        """An age or hunger that fish were put with stays, though their `__init__` assigns 0."""
        states = self._state.grid.states
        given = states[cells]
        yield
        for bits in (AGE_BITS, HUNGER_BITS):
            kept = states[cells] & ~bits | given & bits
            states[cells] = np.where(given & bits, kept, states[cells])


# Whole steps.


class PictureOdds:
    """The chance of each picture that steps can make of a picture.

    It uses up an empty ocean that has admitted the picture's species.
    It goes a turn at a time, so that orders of turns which come to the same thing go on as one.
    """

    def __init__(
        self,
        state: OceanState,
        groups: list[Group],
        moves_only: bool,
        life: Mapping[type[Fish], tuple[int, int]] | None = None,
    ) -> None:
        """`life` has the age and hunger that a species' fish start with."""
        self._life = life or {}
        self._state = state
        self._grid = state.grid
        self._groups = groups
        self._moments = Moments(state)
        table = state.table
        species = [traits.species for traits in table.traits.values()]
        self._preparing = [table.kinds[each.__name__] for each in species if has_before_step(each)]
        self._has_jumps = any(uses_word(each, "jump") for each in species)
        self._predators = {table.kinds[each.__name__] for each in species if eats_fish(each)}
        self._turns = state.plain_turns()
        # It is set after the fish are placed, so it does not hold in their __init__.
        state.set_up(moves_only=moves_only)
        self._turns.wiring = state.wiring()

    def after(self, steps: int, draw: Callable[[], str], runs: int | None) -> Odds[str]:
        """`draw` gives the ocean's picture. If there are too many ways, it takes `runs` samples."""

        def picture_of(moment: Moment) -> str:
            self._moments.restore(moment)
            return draw()

        return self.moments_after(steps, runs).seen_as(picture_of)

    def moments_after(self, steps: int, runs: int | None = None) -> Odds[Moment]:
        with muted():
            with self._turns.running():
                empty = Odds({self._moments.save(self._turns.shared()): 1})
            return self._exact(empty, steps) or self._sampled(empty, steps, runs)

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
            for _ in range(count_fish() if self._preparing else 0):
                yield partial(self._prepare_next_turn, step)
            for _ in range(count_fish()):
                yield partial(self._take_next_turn, step)
            for _ in range(count_fish() if self._has_jumps else 0):
                yield self._jump_next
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
        life = self._life.get(group.species, (0, 0))
        self._moments.put_fish(traits, cells, np.array(directions), *life)
        with self._moments.keeping_life(cells):
            self._turns.start_lives(cells, 0, dice)

    def _prepare_next_turn(self, step: int, dice: Dice) -> None:
        is_due = np.isin(self._grid.kinds, self._preparing) & (_moves_in(self._grid) != PREPARED)
        waiting = _cells_where(is_due)
        if waiting:
            place = 0 if self._state.setup.reading else dice.draw(len(waiting))
            self._turns.prepare_turn(waiting[place], step, dice)

    def _jump_next(self, dice: Dice) -> None:
        jump_next(self._grid, dice)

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
        kinds = self._grid.kinds
        states = self._grid.states
        is_due = (states >> PARITY_SHIFT & 1) == (step & 1)
        return _cells_where(is_due & (kinds != WATER) & (kinds != ROCK))

    def _end_step(self, _: Dice) -> None:
        update_layers(self._grid, self._state.table.layer_rules(), self._state.setup.wrap)
        self._grid.states[:] &= ~np.uint32(MOVE_MASK << MOVE_SHIFT)  # no later step reads the move


def jump_next(grid: Grid, dice: Dice) -> Cell | None:
    """One of the fish that are to jump does so. Returns where it lands."""
    is_fish = (grid.kinds != WATER) & (grid.kinds != ROCK)
    jumpers = _cells_where(is_fish & (_moves_in(grid) == JUMPING))
    if not jumpers:
        return None
    start = jumpers[dice.draw(len(jumpers))]
    empty = _cells_where(grid.kinds == WATER) or [start]
    end: Cell = empty[dice.draw(len(empty))]
    jumps = plain_object(Jumps, grid.fields())
    jumps.move(start[0] * grid.stride + start[1], end[0] * grid.stride + end[1])
    return end


def _moves_in(grid: Grid) -> Any:
    return grid.states >> MOVE_SHIFT & MOVE_MASK


def _cells_where(mask: Any) -> list[Cell]:
    rows, cols = np.nonzero(mask)
    return list(zip(rows.tolist(), cols.tolist(), strict=True))
