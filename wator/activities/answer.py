"""What a check compares with: a solution's turns in each case, and whether they tell all of it."""

import dis
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from types import CodeType, FrameType
from typing import Any, NamedTuple

from wator.activities.cases import Case, Life, plan
from wator.activities.pictures import (
    Cell,
    Picture,
    fish_in,
    is_kin,
    is_yours,
    newborns,
    own_cells,
    with_turn_at,
    with_word,
    word_at,
)
from wator.activities.senses import Senses, other_species, senses_of
from wator.activities.submissions import species_in
from wator.activities.tank import LETTERS, Outcomes, Swimmer, Turn, outcomes_of
from wator.errors import SpeciesError, UserError, place
from wator.files.handout import PictureCase
from wator.model.fish import Fish
from wator.model.ocean.odds import Effort
from wator.model.ocean.text_picture import WATER_MARK
from wator.model.species import color_of, default_life, find_species
from wator.model.species.facts import SELF, facts_of
from wator.model.species.traits import BIRTH, layers_of, traits_of

ANY_TURN_CHANCE = ("TurningSlowFish",)  # the exercises that leave that chance to the student
EXACT = Effort(ways=5000, samples=1)
MOST_TURNS_TOGETHER = 24  # in a case where all swim
SEEN_ON_OTHERS = ("direction", "color")


class Answer(NamedTuple):
    """A solution, a lesson's own cases, or both."""

    solution: str | Path | None  # a built-in species' name, or a file
    cases: tuple[PictureCase, ...] = ()
    name: str = ""  # of the student's species, in those cases
    settings: tuple[tuple[str, str, Any], ...] = ()  # for those cases: a species, a name, a value
    fish_files: tuple[Path, ...] = ()  # with the other species in them
    starter: Path | None = None  # what it does right already earns nothing

    def species(self) -> type[Fish] | None:
        """Runs the solution's file."""
        if isinstance(self.solution, Path):
            return species_in(self.solution)
        return find_species(self.solution) if self.solution else None


class RightTurn(NamedTuple):
    turn: Turn
    outcomes: Outcomes
    taken: Picture  # the one of them that the case goes on from
    left: Picture  # that, as the next turn finds it
    life: tuple[int, int]  # the fish's age and hunger before the turn
    is_offspring: bool  # whether the fish was born during the case


class Known(NamedTuple):
    """What is worked out once for a whole class."""

    turns: dict[Case, list[RightTurn]]
    inherited: frozenset[str] = frozenset()  # the groups that the starter or an empty class passes


class Solution:
    """The right species. Each case follows one path, and has all its choices at each turn."""

    def __init__(self, species: type[Fish], known: Known | None = None) -> None:
        self.species = species
        self.senses = senses_of(species)
        self.must_use: tuple[str, ...] = tuple(getattr(species, "must_use", ()))
        self.any_turn_chance = getattr(
            species, "any_turn_chance", species.__name__ in ANY_TURN_CHANCE
        )
        others = {
            name: each
            for name, each in other_species(species).items()
            if name not in LETTERS and each not in species.__mro__
        }
        has_colors = "color" in traits_of(species).memory
        self.swimmer = Swimmer(species, others, color_of(species) if has_colors else None)
        settings = default_life(species)
        waits = [int(settings.get(name) or 0) for name in ("gestation", "starvation")]
        self._life = Life(waits[0], waits[1], tuple(sorted(others)))
        self.known = known or Known({})

    def cases(self, senses: Senses) -> list[Case]:
        """Its own, and those that it takes to see all of a species with other senses too."""
        own = list(self.known.turns) or plan(self.senses, self._life)
        both = self.senses.together_with(senses)
        more = plan(both, self._life) if both != self.senses else []
        return list(dict.fromkeys(own + more))

    def turns_in(self, case: Case) -> list[RightTurn]:
        if case in self.known.turns:
            return self.known.turns[case]
        try:
            with self.swimmer.tank_for(case).running():
                return list(self._follow(case))
        except SpeciesError as error:
            raise UserError(f"the answer itself has a mistake: {error}") from None

    def _follow(self, case: Case) -> Iterator[RightTurn]:
        tank = self.swimmer.tank_for(case)
        now = tank.start(case)
        picture = case.picture
        path = Random(str(picture))
        count = 0
        offspring: set[Cell | None] = set()
        for step in range(case.steps):
            cell = fish_in(picture)
            cells = own_cells(picture) if case.all_swim else [cell] if cell else []
            count += len(cells)
            if case.all_swim and count > MOST_TURNS_TOGETHER:
                return
            for number, cell in enumerate(cells):
                word = word_at(picture, cell)
                if not (is_yours(word) or is_kin(word)):  # it has been eaten
                    continue
                before = with_turn_at(picture, cell)
                turn = Turn(step, cell, before, number == 0, tuple(cells[number + 1 :]))
                found = tank.after_turn(now, turn, EXACT)
                outcomes = outcomes_of(found)
                taken = path.choice(sorted(filter(fish_in, found)) or sorted(found))
                picture = taken
                for newborn in newborns(before, taken) if case.is_long else ():
                    picture = with_word(picture, newborn, WATER_MARK)
                is_offspring = case.all_swim and cell in offspring
                if is_offspring:
                    offspring.remove(cell)
                    offspring.add(fish_in(taken))
                offspring.update(newborns(before, taken))
                life = tank.life_at(now, cell)
                yield RightTurn(turn, outcomes, taken, picture, life, is_offspring)
                if outcomes.is_sampled:
                    return
                now = tank.given({taken: found[taken]}, picture)

    def work_out(self) -> None:
        """All its own cases, once for a whole class. It refuses an answer that they cannot show."""
        _refuse_what_does_not_show(self.species)
        known = {}
        for case in self.cases(self.senses):
            known[case] = self.turns_in(case)
            if any(each.outcomes.is_sampled for each in known[case]):
                way_out = "draw with self.chance and self.choose, and remember only a few values"
                raise refusal(f"its chances cannot be worked out exactly: {way_out}")
        if self.swimmer.shared:
            raise refusal(f"it changes `{min(self.swimmer.shared)}`, which all its fish share")
        self.known = Known(known)


def refusal(reason: str) -> UserError:
    way_out = "Change the answer, or give the lesson [[case]] pictures in its place."
    return UserError(f"the answer cannot be checked against, since {reason}. {way_out}")


def _refuse_what_does_not_show(species: type[Fish]) -> None:
    """A picture has each fish's place, heading and color. All else shows only through those."""
    layers = layers_of(species)
    if layers:
        raise refusal(f"it uses the layer {layers[0].name}, and no case has one")
    memory = traits_of(species).memory.keys() - {"color", BIRTH}
    uses = [use for use in facts_of(species).uses if use.may_be_of_a_fish]
    read = {use.name for use in uses if not use.is_assigned}
    for use in uses:
        if not use.is_assigned or use.name in SEEN_ON_OTHERS:
            continue
        if use.name in memory - read:
            raise refusal(f"what it remembers as {use.name} never shows ({use.where})")
        if use.owner is not SELF and use.name not in memory:
            raise refusal(f"it assigns another fish's {use.name}, which never shows ({use.where})")


@contextmanager
def all_of_it_run(species: type[Fish]) -> Iterator[None]:
    """Refuses the species if some part of a method has not run meanwhile."""
    files = {use.filename for use in facts_of(species).uses}
    seen: dict[CodeType, set[int]] = {}

    def on_call(frame: FrameType, *_: object) -> Any:
        if frame.f_code.co_filename not in files:
            return None
        frame.f_trace = on_instruction  # since Python 3.12, before the next line can take effect
        frame.f_trace_opcodes = True
        return on_instruction

    def on_instruction(frame: FrameType, *_: object) -> Any:
        seen.setdefault(frame.f_code, set()).add(frame.f_lasti)
        return on_instruction

    outer = sys.gettrace()
    sys._getframe().f_trace_opcodes = True  # Python 3.12 reports no instructions without this
    sys.settrace(on_call if files else outer)
    try:
        yield
    finally:
        sys.settrace(outer)
    for code, offsets in seen.items():
        line = _first_line_not_run(code, offsets)
        if line:
            raise refusal(f"no case reaches all of {place(code.co_filename, line)}")


def _first_line_not_run(code: CodeType, offsets: set[int]) -> int | None:
    """It goes by places in the text, since Python makes several copies of some instructions."""
    steps = list(dis.get_instructions(code))
    run = {step.positions for step in steps if step.offset in offsets}
    raising = {
        step.positions and step.positions.lineno for step in steps if step.opname == "RAISE_VARARGS"
    }
    for step in steps:
        line = step.positions and step.positions.lineno
        gives_a_value = step.opname.startswith(("LOAD", "RETURN_CONST")) and step.argval is not None
        if line and gives_a_value and step.positions not in run and line not in raising:
            return line
    return None
