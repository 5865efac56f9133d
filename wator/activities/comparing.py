"""Swims a species and the answer through the same cases, and finds the smallest that differs."""

from collections import defaultdict
from math import sqrt
from random import Random

from wator.activities.cases import Case, Picture, fish_in, plan, simpler, with_mark
from wator.activities.difference import Difference, Outcomes
from wator.activities.tank import Chances, Tank, Usage
from wator.engine.watchdog import Endless, watchdog
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.ocean.odds import Effort, Odds
from wator.model.species import SpeciesError

USUAL, THOROUGH = Effort(ways=60, samples=36), Effort(ways=12_000, samples=3000)
ROUNDING = 0.004  # so that 0.33 passes for a third
STANDARD_ERRORS = 6  # a check makes thousands of comparisons, and none may fail by bad luck
PATIENCE_SECONDS = 2.0  # for one turn
MOST_SHRINKING_TURNS = 30_000


class Comparison:
    """With `any_turn_chance`, it must turn as the answer may, but how often is up to it."""

    def __init__(self, species: type[Fish], answer: type[Fish], any_turn_chance: bool) -> None:
        self._species, self._answer, self._any_turn_chance = species, answer, any_turn_chance
        self.usage, self._answers_usage = Usage(), Usage()
        self._tanks: dict[tuple[int, int, bool], tuple[Tank, Tank]] = {}
        self._is_stuck = False

    def smallest_difference(self) -> Difference | None:
        with watchdog(lambda: self.usage.turns + self._answers_usage.turns, PATIENCE_SECONDS):
            found = next(filter(None, map(self._difference_in, plan())), None)
            return found and self._shrunk(found)

    def _shrunk(self, found: Difference) -> Difference:
        most_turns = self.usage.turns + MOST_SHRINKING_TURNS
        while True:
            case = found.case._replace(steps=found.step + 1)
            afresh = [case._replace(picture=found.before, steps=found.step)] if found.step else []
            for candidate in (*afresh, *simpler(case)):
                if self._is_stuck or self.usage.turns > most_turns:
                    return found
                smaller = self._difference_in(candidate)
                if smaller and bool(smaller.error) == bool(found.error):
                    found = smaller
                    break
            else:
                return found

    def _difference_in(self, case: Case) -> Difference | None:
        """Follows one path that both can take, and compares all their choices at each step."""
        theirs, ours = self._tanks_for(case)
        before, path = case.picture, Random("".join(case.picture))
        their_now, our_now = theirs.start(before), ours.start(before)
        for step in range(case.steps):
            effort = THOROUGH if case.is_thorough and not step else USUAL
            try:
                expected = ours.after_turn(our_now, step, effort)
            except SpeciesError as error:
                raise UserError(f"the answer itself has a mistake: {error}") from None
            try:
                got = theirs.after_turn(their_now, step, effort)
            except SpeciesError as error:
                self._is_stuck = isinstance(error.__cause__, Endless | MemoryError)
                return Difference(case, step, before, _outcomes(expected), Odds(), str(error))
            if not self._agree(before, expected, got):
                return Difference(case, step, before, _outcomes(expected), _outcomes(got))
            if not (both := sorted(filter(fish_in, expected.keys() & got.keys()))):
                break
            before = path.choice(both)
            their_now, our_now = theirs.given(got[before]), ours.given(expected[before])
        return None

    def _tanks_for(self, case: Case) -> tuple[Tank, Tank]:
        shape = len(case.picture), len(case.picture[0]), case.wrap
        if shape not in self._tanks:
            ours = Tank(self._answer, *shape, self._answers_usage)
            self._tanks[shape] = Tank(self._species, *shape, self.usage), ours
        return self._tanks[shape]

    def _agree(
        self, before: Picture, expected: dict[Picture, Chances], got: dict[Picture, Chances]
    ) -> bool:
        ours, theirs = _outcomes(expected), _outcomes(got)
        if not ours.is_sampled and theirs.keys() - ours.keys():
            return False
        if self._any_turn_chance:
            if theirs.runs >= THOROUGH.samples and ours.keys() - theirs.keys() - {before}:
                return False
            ours, theirs = _without_headings(ours), _without_headings(theirs)
        noise = 1 / ours.runs + 1 / theirs.runs
        return all(_are_close(ours.get(p, 0), theirs.get(p, 0), noise) for p in ours | theirs)


def _outcomes(pictures: dict[Picture, Chances]) -> Outcomes:
    sums = {picture: sum(chances.values()) for picture, chances in pictures.items()}
    return Odds(sums, next(iter(pictures.values())).runs)


def _without_headings(outcomes: Outcomes) -> Outcomes:
    merged: dict[Picture, float] = defaultdict(float)
    for picture, chance in outcomes.items():
        fish = fish_in(picture)
        merged[with_mark(picture, *fish[:2], "^") if fish else picture] += chance
    return Odds(merged, outcomes.runs)


def _are_close(one: float, other: float, noise: float) -> bool:
    """`noise` is 1 / runs. The last term allows for rare outcomes in a small sample."""
    variance = max(one * (1 - one), other * (1 - other), 0) * noise
    return abs(one - other) <= ROUNDING + STANDARD_ERRORS * (sqrt(variance) + noise)
