"""Marks students' files: does each species swim as the answer does, by its own code?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from math import sqrt
from pathlib import Path
from random import Random
from types import CodeType
from typing import Literal, NamedTuple

from wator.activities.cases import Case, Picture, fish_in, plan, simpler, with_mark
from wator.activities.difference import Difference, Outcomes
from wator.activities.submissions import is_defined_in, species_in
from wator.activities.tank import Chances, Tank, Usage
from wator.engine.watchdog import Endless, watchdog
from wator.errors import UserError, place
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.ocean.odds import Effort, Odds
from wator.model.species import SpeciesError, find_species
from wator.model.species.facts import facts_of
from wator.model.species.user_code import functions_of, own_classes
from wator.processes import Stopped, each_isolated

Answer = str | Path  # a built-in species' name, or a file with the solution
Result = Literal["pass", "fail", "error"]

ANY_TURN_CHANCE = ("TurningSlowFish",)  # the exercises that leave that chance to the student
LONGEST_DETAIL = 400

USUAL = Effort(ways=60, samples=36)
THOROUGH = Effort(ways=12_000, samples=3000)
ROUNDING = 0.004  # so that 0.33 passes for a third
STANDARD_ERRORS = 6  # a check makes thousands of comparisons, and none may fail by bad luck
PATIENCE_SECONDS = 2.0  # for one turn
MOST_SHRINKING_TURNS = 30_000


class Verdict(NamedTuple):
    species: str
    result: Result
    detail: str = ""
    difference: Difference | None = None
    score: float = 0.0  # the share of the groups of cases that pass; it is 1 only for a pass

    @property
    def pictures(self) -> str:
        """The smallest failing case as text, if there is one."""
        return self.difference.as_text() if self.difference else ""


def check_files(files: Sequence[Path], answer: Answer) -> Iterator[Verdict]:
    """A verdict for each file, in order. Each runs in a process of its own."""
    for verdict in each_isolated(partial(check_file, answer=answer), files):
        if isinstance(verdict, Stopped):
            verdict = Verdict("", "error", str(verdict))
        yield verdict._replace(detail=" ".join(verdict.detail[:LONGEST_DETAIL].split()))


def check_file(path: Path, answer: Answer) -> Verdict:
    """In this process. A UserError means that the answer is at fault."""
    right = species_in(answer) if isinstance(answer, Path) else find_species(answer)
    try:
        species = species_in(path, right.__name__)
    except UserError as error:
        return Verdict("", "error", str(error))
    name = species.__name__
    is_answer = is_defined_in(right, path)
    complaint = None if is_answer else _use_of(right, species)
    if complaint:
        return Verdict(name, "fail", complaint)
    is_free = getattr(right, "any_turn_chance", right.__name__ in ANY_TURN_CHANCE)
    comparison = Comparison(species, right, is_free)
    difference = comparison.smallest_difference()
    if not is_answer and _has_run(right, comparison.usage.code):
        return Verdict(name, "fail", f"{name} runs the code of {right.__name__}: write your own.")
    if difference:
        result: Result = "error" if difference.error else "fail"
        return Verdict(name, result, difference.summary, difference)
    must_use = getattr(right, "must_use", ())
    unused = _unused(must_use, species, comparison.usage.code)
    if unused:
        return Verdict(name, "fail", f"It swims right, but it must have and use its own {unused}.")
    return Verdict(name, "pass", score=1.0)


def _is_answer(thing: object, right: type[Fish]) -> bool:
    """Or a subclass. A solution that a student imports runs again, and makes other classes."""
    owners = thing.__mro__ if isinstance(thing, type) else ()
    return any(vars(owner).get("_defined_at") == vars(right)["_defined_at"] for owner in owners)


def _use_of(right: type[Fish], species: type[Fish]) -> str | None:
    name = right.__name__
    way_out = "That is the answer: write the rule yourself."
    if _is_answer(species, right):
        return f"{place(*vars(species)['_defined_at'])}: it extends {name}. {way_out}"
    for use in facts_of(species).uses:
        if _is_answer(use.owner, right) and callable(use.value):
            return f"{use.where}: it calls {name}. {way_out}"
    return None


def _has_run(right: type[Fish], code: set[CodeType]) -> bool:
    def places(codes: Iterator[CodeType] | set[CodeType]) -> set[tuple[Path, int]]:
        return {(Path(each.co_filename).resolve(), each.co_firstlineno) for each in codes}

    return bool(places(function.__code__ for function in functions_of(right)) & places(code))


def _unused(names: Sequence[str], species: type[Fish], code: set[CodeType]) -> str:
    own = [f for owner in own_classes(species) for f in functions_of(owner) if not is_built_in(f)]
    used = {function.__name__ for function in own if function.__code__ in code}
    return " and ".join(name for name in names if name not in used)


class Comparison:
    """Swims a species and the answer through the same cases, to find the smallest that differs.

    With `any_turn_chance`, it must turn as the answer may, but how often is up to it.
    """

    def __init__(self, species: type[Fish], answer: type[Fish], any_turn_chance: bool) -> None:
        self._species = species
        self._answer = answer
        self._any_turn_chance = any_turn_chance
        self.usage = Usage()
        self._answers_usage = Usage()
        self._tanks: dict[tuple[int, int, bool], tuple[Tank, Tank]] = {}
        self._is_stuck = False

    def smallest_difference(self) -> Difference | None:
        with watchdog(lambda: self.usage.turns + self._answers_usage.turns, PATIENCE_SECONDS):
            for case in plan():
                found = self._difference_in(case)
                if found:
                    return self._shrunk(found)
        return None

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
        before = case.picture
        path = Random("".join(case.picture))
        their_now = theirs.start(before)
        our_now = ours.start(before)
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
            both = sorted(filter(fish_in, expected.keys() & got.keys()))
            if not both:
                break
            before = path.choice(both)
            their_now = theirs.given(got[before])
            our_now = ours.given(expected[before])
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
        ours = _outcomes(expected)
        theirs = _outcomes(got)
        if not ours.is_sampled and theirs.keys() - ours.keys():
            return False
        if self._any_turn_chance:
            if theirs.runs >= THOROUGH.samples and ours.keys() - theirs.keys() - {before}:
                return False
            ours = _without_headings(ours)
            theirs = _without_headings(theirs)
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
