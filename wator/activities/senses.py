"""What a species can sense and do, as far as that decides which cases it needs."""

import ast
import inspect
from typing import NamedTuple

from wator.engine.offsets import SIGHT
from wator.model.fish import Fish
from wator.model.fish.marks import Role, marks_of
from wator.model.fish.registry import known_classes
from wator.model.species import default_life
from wator.model.species.facts import Use, facts_of
from wator.model.species.traits import diet_of, traits_of
from wator.model.species.user_code import instructions_in
from wator.validation import MAX_WAIT

LEAST_REACH = 2

# The words that take a distance, each with the number of arguments that come before it.
DISTANCE_WORDS = {
    **dict.fromkeys(("ahead", "behind", "left", "right", "around", "offset"), 0),
    **dict.fromkeys(("neighbor", "count_near", "count_around", "nearest"), 1),
}
FURTHER_WORDS = {"beyond", "neighbors_of"}  # each looks one cell further than it is given
PLACE_WORDS = {"row", "col", "rows", "cols"}
TIME_WORDS = {"lifetime", "steps"}
NEWBORN_WORDS = {"newborn_direction", "spawn", "born"}
# These tell only water from what is not. Any other word that senses gets more cases.
SIMPLE_WORDS = {
    *("ahead", "behind", "left", "right", "ahead_left", "ahead_right", "neighbor", "neighbors"),
    *("location", "direction", "direction_to", "beyond", "is_empty", "empty_neighbors"),
    *("random", "chance", "random_int", "random_direction", "gauss", "choose", "choose_or"),
    *("find_move_locs", "next_location", "ok_to_move", "newborn_direction", "is_elsewhere"),
    *("age", "hunger", "lifetime", "ocean"),  # which get cases of their own
}


class Senses(NamedTuple):
    """Each field of two species together is the larger of their two."""

    reach: int  # in rows or columns
    tells_apart: bool  # whether it senses more than where there is water
    sees_others: bool  # their headings, or their memory
    knows_place: int  # how large an ocean it may take to meet every row and column that it names
    counts_to: int  # how many steps it may count
    remembers: bool
    reads_life: bool  # its hunger, or its age for more than the usual breeding
    faces_newborns: bool  # whether its own code has a say in how they start

    def together_with(self, other: "Senses") -> "Senses":
        return Senses(*map(max, self, other))  # type: ignore[arg-type]


def senses_of(species: type[Fish]) -> Senses:
    uses = facts_of(species).uses
    words = {use.name for use in uses if use.is_attribute}
    words |= {use.function.__name__ for use in uses if use.function} & NEWBORN_WORDS
    sensing = {name for name, mark in marks_of(Fish).items() if mark and mark.role is Role.SENSES}
    traits = traits_of(species)
    numbers = _whole_numbers_in(species)
    largest = max(numbers, default=0)
    can_count = words & TIME_WORDS or any(codec.kind != "color" for codec in traits.slots)
    return Senses(
        reach=_reach_of(uses, numbers),
        tells_apart=bool(facts_of(species).words & sensing - SIMPLE_WORDS),
        sees_others=bool(words & {"direction_of", "fish_at"}),
        knows_place=largest + 1 if words & PLACE_WORDS else 0,
        counts_to=largest + 1 if can_count else 0,
        remembers=bool(traits.memory),
        reads_life="age" in words or "hunger" in facts_of(species).words,
        faces_newborns=bool(words & NEWBORN_WORDS),
    )


def _whole_numbers_in(species: type[Fish]) -> set[int]:
    """Those in its code, its class body and the constants that it names."""
    facts = facts_of(species)
    values = list(facts.named)
    for function in {use.function for use in facts.uses if use.function}:
        steps = instructions_in(function.__code__)
        values += [step.argval for step in steps if "CONST" in step.opname or "INT" in step.opname]
    life = default_life(species)
    values += [life[use.name] for use in facts.uses if use.name in life]
    return {abs(each) for each in values if type(each) is int and abs(each) <= MAX_WAIT}


def _reach_of(uses: tuple[Use, ...], numbers: set[int]) -> int:
    """A distance that is worked out may be any number in the code."""
    any_number = max((number for number in numbers if number <= SIGHT), default=0)
    distances = [LEAST_REACH]
    for use in uses:
        if use.name in FURTHER_WORDS:
            distances.append(any_number)
        if use.name in DISTANCE_WORDS and use.call:
            given = use.call.args[DISTANCE_WORDS[use.name] :]
            given += [keyword.value for keyword in use.call.keywords]
            for distance in given:
                number = getattr(distance, "value", None)
                is_written_out = isinstance(distance, ast.Constant) and type(number) is int
                distances.append(number if is_written_out else any_number)  # type: ignore[arg-type]
    return min(max(distances), SIGHT)


def other_species(species: type[Fish]) -> dict[str, type[Fish]]:
    """Those that its code or its diet names, by name."""
    known = known_classes() | getattr(species, "_scope", {})
    diet = [known.get(name) for name in diet_of(species) or ()]
    named = [each for each in (*facts_of(species).named, *diet) if inspect.isclass(each)]
    fish = [each for each in named if issubclass(each, Fish) and not inspect.isabstract(each)]
    return {each.__name__: each for each in fish if each is not species}
