"""Swims a student's species through the solution's cases, and finds the smallest that differs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import sqrt
from typing import Any

from wator.activities.answer import RightTurn, Solution
from wator.activities.cases import GROUPS, LIFE, Case, simpler
from wator.activities.difference import Difference, events_in
from wator.activities.pictures import (
    NORTH,
    Cell,
    Picture,
    fish_in,
    newborns,
    parts_of,
    with_word,
    word_at,
    word_for,
)
from wator.activities.senses import other_species, senses_of
from wator.activities.tank import (
    LETTERS,
    Chances,
    Outcomes,
    Swimmer,
    Tank,
    first_turn,
    outcomes_of,
)
from wator.engine.watchdog import Endless
from wator.errors import SpeciesError
from wator.model.fish import Fish
from wator.model.ocean.odds import Effort, Odds
from wator.model.ocean.text_picture import ARROWS
from wator.model.species.facts import facts_of
from wator.model.species.traits import uses_word

TOLERANCE = 0.01  # a chance must be off by less than this, however it is drawn
SURE_TO_SHOW = 0.02  # sampling goes on until a difference this large would have shown
FLOAT_ERROR = 1e-9
UNLIKELY = 1e-6  # an outcome that is rarer need not be possible

USUAL = Effort(ways=400, samples=30)
THRIFTY = Effort(ways=30, samples=30)  # once a check has taken many turns
CAREFUL = Effort(ways=3000, samples=3000)
MORE_SAMPLES = Effort(ways=0, samples=3000)
MANY_TURNS = 20_000
MOST_CAREFUL_TURNS = 90_000
MOST_SAMPLES = 40_000  # of one turn
MOST_SHRINKING_TURNS = 10_000
ERRORS_TO_FAIL = 4.5  # standard errors; a check makes thousands of comparisons
ERRORS_TO_PASS = 3

TURNS = {1: "turns right", 2: "reverses", 3: "turns left"}  # by quarter turns clockwise


def gaps_between(
    expected: Mapping[Any, float], got: Odds[Any], errors: float
) -> tuple[float, float]:
    """The least and the most that the worst chance can be off by, within some standard errors."""
    least = most = 0.0
    for event in {*expected, *got}:
        chances = expected.get(event, 0), got.get(event, 0)
        variance = max(0, *(chance * (1 - chance) for chance in chances))
        noise = errors * (sqrt(variance / got.runs) + 1 / got.runs)
        gap = abs(chances[0] - chances[1])
        least = max(least, gap - noise)
        most = max(most, gap + noise)
    return least, most


def is_too_far(gap: float) -> bool:
    return gap > TOLERANCE - FLOAT_ERROR


class Comparison:
    def __init__(self, species: type[Fish], solution: Solution) -> None:
        self._solution = solution
        own = {name: each for name, each in other_species(species).items() if name not in LETTERS}
        others = {name: own.get(name, each) for name, each in solution.swimmer.others.items()}
        self.swimmer = Swimmer(species, others, solution.swimmer.first_color)
        senses = senses_of(species)
        self._sees_newborns_heading = senses.faces_newborns or solution.senses.faces_newborns
        self._counts_hunger = uses_word(species, "hunger")
        self._cases = [case for case in solution.cases(senses) if self._is_fair(case)]
        self._sampled_with_care: set[tuple[float, ...]] = set()  # by the chances expected
        self._is_stuck = False
        self.is_sampled = False

    def _is_fair(self, case: Case) -> bool:
        """A fish may count its hunger under a name of its own, which a case cannot set."""
        return self._counts_hunger or not case.hunger

    def differences(self) -> dict[str, Difference | None]:
        """The first in each group. After an endless loop, no other group is tried or passed."""
        found: dict[str, Difference | None] = {}
        last = None
        for group in GROUPS:
            if not self._is_stuck:
                in_group = (self._difference_in(c) for c in self._cases if c.group == group)
                last = next(filter(None, in_group), None)
            found[group] = last
        return found

    def smallest(self, found: Difference) -> Difference:
        most_turns = self.swimmer.turns + MOST_SHRINKING_TURNS
        while not found.told:
            case = found.case._replace(steps=found.step + 1)
            age, hunger = found.life
            afresh = Case(case.group, found.before, 1, case.wrap, age, hunger)
            for candidate in (afresh, *simpler(case)):
                if self._is_stuck or self.swimmer.turns > most_turns:
                    return found
                is_worth_trying = candidate != case and self._is_fair(candidate)
                smaller = self._difference_in(candidate) if is_worth_trying else None
                if smaller and bool(smaller.error) == bool(found.error):
                    found = smaller
                    break
            else:
                break
        return found

    def _difference_in(self, case: Case) -> Difference | None:
        turns = self._solution.turns_in(case)
        right = turns[0]
        outcomes = []
        try:
            tank = self.swimmer.tank_for(case)
            with tank.running():
                now = tank.start(case)
                for right in turns:
                    if right.outcomes.is_sampled:
                        break
                    found, agrees = self._try_turn(tank, now, case, right)
                    if not agrees:
                        difference = self._difference(case, right, outcomes_of(found))
                        return difference._replace(own_life=self._life_of(tank, now, right))
                    outcomes.append(found)
                    seen = self._like_the_one_taken(found, right)
                    if not seen:  # it is rare, and was not in the sample
                        break
                    now = tank.given(seen, right.left)
        except SpeciesError as error:
            self._is_stuck = isinstance(error.__cause__, Endless | MemoryError)
            return self._difference(case, right, Odds())._replace(error=str(error))
        if self._solution.any_turn_chance and case.is_long and case.wrap:
            return self._turn_never_made(case, turns, outcomes)
        return None

    def _life_of(self, tank: Tank, now: Chances, right: RightTurn) -> tuple[int, int]:
        """Its age and hunger before the turn. A hunger that either does not count is not wrong."""
        age, hunger = tank.life_at(now, right.turn.cell)
        both = self.swimmer.species, self._solution.species
        both_count = all("hunger" in facts_of(species).words for species in both)
        return age, hunger if both_count else right.life[1]

    def _difference(self, case: Case, right: RightTurn, got: Outcomes) -> Difference:
        before = right.turn.before
        expected = right.outcomes
        if not self._sees_newborns_heading:
            got = self._merged(got, right, _newborns_in(before))
            expected = self._merged(expected, right, _newborns_in(before))
        shows_chances = not self._solution.any_turn_chance
        found = Difference(case, right.turn.step, before, expected, got, life=right.life)
        return found._replace(shows_chances=shows_chances, is_offspring=right.is_offspring)

    # One turn.

    def _try_turn(
        self, tank: Tank, now: Chances, case: Case, right: RightTurn
    ) -> tuple[dict[Picture, Chances], bool]:
        """All that can come of it, and whether that is as it should be."""
        effort = USUAL if self.swimmer.turns < MANY_TURNS else THRIFTY
        found = tank.after_turn(now, right.turn, effort)
        got = outcomes_of(found)
        if got.is_sampled and self._deserves_care(found, case, right):
            found = tank.after_turn(now, right.turn, CAREFUL)
            got = outcomes_of(found)
            while got.is_sampled and not now.is_sampled:
                least, _ = self._gaps(got, case, right, ERRORS_TO_FAIL)
                gap, _ = self._gaps(got, case, right, 0)
                _, most = self._gaps(got, case, right, ERRORS_TO_PASS)
                is_settled = is_too_far(least) or (most < SURE_TO_SHOW and not is_too_far(gap))
                if is_settled or got.runs >= MOST_SAMPLES:
                    self.is_sampled = True
                    return found, not is_too_far(gap)
                found = _pooled(found, tank.after_turn(now, right.turn, MORE_SAMPLES))
                got = outcomes_of(found)
        self.is_sampled = self.is_sampled or got.is_sampled
        least, _ = self._gaps(got, case, right, ERRORS_TO_FAIL)
        return found, not is_too_far(least)

    def _deserves_care(self, found: dict[Picture, Chances], case: Case, right: RightTurn) -> bool:
        """The first turn with such chances does, and one that looks wrong or sets a memory."""
        least, _ = self._gaps(outcomes_of(found), case, right, ERRORS_TO_PASS)
        if is_too_far(least):
            return True
        if self.swimmer.turns > MOST_CAREFUL_TURNS:
            return False
        expected = self._as_compared(right.outcomes, right)
        chances = tuple(sorted({round(chance, 6) for chance in expected.values()}))
        is_new = chances not in self._sampled_with_care
        self._sampled_with_care.add(chances)
        is_born = bool(newborns(right.turn.before, right.taken))
        return is_new or (is_born and self._solution.senses.remembers and case.all_swim)

    def _gaps(
        self, got: Outcomes, case: Case, right: RightTurn, errors: float
    ) -> tuple[float, float]:
        """What must never happen is as far off as can be, and so is what never does and should."""
        expected = right.outcomes
        is_comparable = got.keys() == expected.keys() and not got.is_sampled
        if is_comparable and all(abs(got[each] - expected[each]) < UNLIKELY for each in got):
            return 0, 0
        before = right.turn.before
        possible = got
        if not self._sees_newborns_heading:
            possible = self._merged(got, right, _newborns_in(before))
        if possible.keys() - expected.keys():
            return 1, 1
        got = self._as_compared(got, right)
        expected = self._as_compared(expected, right)
        is_missing = any(expected[each] > UNLIKELY for each in expected.keys() - got.keys())
        if is_missing and not got.is_sampled:
            return 1, 1
        events = [events_in(before, each, case.wrap) for each in (expected, got)]
        return gaps_between(events[0], events[1], errors)

    # Headings that are for the student to choose.

    def _free_headings(self, right: RightTurn) -> Callable[[Picture], list[Cell]]:
        def cells_in(after: Picture) -> list[Cell]:
            cells = [] if self._sees_newborns_heading else newborns(right.turn.before, after)
            own = fish_in(after) if self._solution.any_turn_chance else None
            return [*cells, own] if own else cells

        return cells_in

    def _as_compared(self, outcomes: Outcomes, right: RightTurn) -> Outcomes:
        return self._merged(outcomes, right, self._free_headings(right))

    def _merged(
        self, outcomes: Outcomes, right: RightTurn, cells_in: Callable[[Picture], list[Cell]]
    ) -> Outcomes:
        """Outcomes that differ only in some cells' headings become one that is expected."""
        usual = {_without_headings(each, cells_in): each for each in sorted(right.outcomes)}
        merged: dict[Picture, float] = defaultdict(float)
        for picture, chance in outcomes.items():
            merged[usual.setdefault(_without_headings(picture, cells_in), picture)] += chance
        return Odds(merged, outcomes.runs)

    def _like_the_one_taken(
        self, found: dict[Picture, Chances], right: RightTurn
    ) -> dict[Picture, Chances]:
        if right.taken in found:
            return {right.taken: found[right.taken]}
        cells_in = self._free_headings(right)
        taken = _without_headings(right.taken, cells_in)
        return {p: each for p, each in found.items() if _without_headings(p, cells_in) == taken}

    def _turn_never_made(
        self, case: Case, turns: list[RightTurn], outcomes: list[dict[Picture, Chances]]
    ) -> Difference | None:
        """However seldom it turns, it must be able to turn each way in a long life."""
        wanted: set[tuple[int, bool]] = set()
        made: set[tuple[int, bool]] = set()
        for right, found in zip(turns, outcomes, strict=False):
            wanted |= {_turning(right, after) for after in right.outcomes}
            made |= {_turning(right, after) for after in found}
        missed = [each for each in sorted(wanted - made) if each[0]]
        if not missed:
            return None
        quarters, stays = missed[0]
        when = "stays in its cell" if stays else "moves"
        told = f"In {len(outcomes)} steps, your fish never {TURNS[quarters]} when it {when}."
        return self._difference(case, turns[0], outcomes_of(outcomes[0]))._replace(told=told)

    # A method that the student must write.

    def complaint_about(self, name: str) -> str:
        """For one that gives a list: it must be the solution's list, and the fish must go by it."""
        cases = [case for case in self._cases if case.group != LIFE]
        is_used = None
        for case in cases:
            expected = _lists_from(self._solution.swimmer, name, case)
            if not expected:
                return ""
            if _lists_from(self.swimmer, name, case) != expected:
                return f"It swims right, but {case.group} its {name} returns the wrong list."
            if not is_used and _goes_by(self._solution.swimmer, name, case):
                is_used = _goes_by(self.swimmer, name, case)
        if is_used is False:
            return f"It swims right, but it ignores what its {name} returns."
        return ""


def _lists_from(swimmer: Swimmer, name: str, case: Case) -> set[tuple[str, ...] | None]:
    """All that the method can return there, if that is a list and it needs no arguments."""
    results: set[tuple[str, ...] | None] = set()

    def asking(fish: Any) -> Callable[[], None]:
        def take_turn() -> None:
            result = getattr(fish, name)()
            is_list = isinstance(result, list | tuple | set)
            results.add(tuple(sorted(map(repr, result))) if is_list else None)

        return take_turn

    method = getattr(swimmer.species, name)
    if method.__code__.co_argcount - len(method.__defaults__ or ()) == 1:
        _outcomes_with(swimmer, case, "take_turn", asking)
    return set() if results == {None} else results


def _goes_by(swimmer: Swimmer, name: str, case: Case) -> bool:
    """Does it swim another way when the method's list is cut short?"""

    def whole(fish: Any) -> Any:
        return getattr(fish, name)

    def cut_short(fish: Any) -> Any:
        method = getattr(fish, name)
        return lambda: sorted(method(), key=repr)[:1]

    usual, cut = (_outcomes_with(swimmer, case, name, each) for each in (whole, cut_short))
    return usual != cut


def _outcomes_with(
    swimmer: Swimmer, case: Case, name: str, make: Callable[[Any], Any]
) -> set[Picture]:
    tank = swimmer.tank_for(case)
    turn = first_turn(case)
    with tank.running():
        now = tank.start(case)
        with tank.replacing(now, turn.cell, name, make):
            return set(tank.after_turn(now, turn, USUAL))


def _newborns_in(before: Picture) -> Callable[[Picture], list[Cell]]:
    return lambda after: newborns(before, after)


def _without_headings(picture: Picture, cells_in: Callable[[Picture], list[Cell]]) -> Picture:
    for cell in cells_in(picture):
        name, _, color = parts_of(word_at(picture, cell))
        picture = with_word(picture, cell, word_for(name, NORTH, color))
    return picture


def _turning(right: RightTurn, after: Picture) -> tuple[int, bool]:
    """How many quarter turns the fish has made, and whether it has stayed in its cell."""
    start = right.turn.cell
    end = fish_in(after)
    if not end:
        return 0, False
    old = parts_of(word_at(right.turn.before, start))[1]
    new = parts_of(word_at(after, end))[1]
    return (ARROWS.index(new) - ARROWS.index(old)) % len(ARROWS), start == end


def _pooled(*samples: dict[Picture, Chances]) -> dict[Picture, Chances]:
    runs = [outcomes_of(each).runs for each in samples]
    pooled: dict[Picture, Chances] = defaultdict(lambda: Odds(runs=sum(runs)))
    for sample, weight in zip(samples, runs, strict=True):
        for picture, chances in sample.items():
            for moment, chance in chances.items():
                earlier = pooled[picture].get(moment, 0)
                pooled[picture][moment] = earlier + chance * weight / sum(runs)
    return dict(pooled)
