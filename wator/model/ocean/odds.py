"""The chance of each thing that can come of a fish's code, found by trying each way it can go."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from math import ceil, inf, isclose
from random import Random
from typing import Any, NamedTuple, TypeVar

from wator.errors import SpeciesError
from wator.model.ocean.one_turn import PlainTurns
from wator.model.ocean.state import OceanState
from wator.model.ocean.tracking import Cell
from wator.model.ocean.wiring import Wiring
from wator.model.species.output import muted
from wator.model.species.undecided import Dice, Different, Way

NEGLIGIBLE = 1e-12  # a way this unlikely is left out, so a loop that draws again can have an end
FEW_SAMPLES = 100
SIMPLE_DENOMINATOR = 10**6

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
        found, left = defaultdict(float), all_ways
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
    waiting, left = deque(ways), []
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


def odds_of_turn(state: OceanState, wiring: Wiring, cell: Cell, effort: Effort) -> Odds[Cell]:
    """Where a fish would end a turn taken now. It is empty if that turn can fail."""
    grid, near = state.grid, state.grid.cells_in_reach(*cell)
    turns, contents = PlainTurns(state, wiring), grid.contents_of(near)

    def try_turn(start: Cell, dice: Dice) -> Cell:
        turns.put_shared(shared)
        try:
            return turns.take_turn(start, grid.steps, dice)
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
