"""Marks students' files: does each species swim as the answer does, by its own code?"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Literal, NamedTuple

from wator.activities.comparing import Comparison
from wator.activities.difference import Difference
from wator.activities.isolation import Stopped, each_isolated
from wator.activities.submissions import is_defined_in, species_in
from wator.errors import UserError, place
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.species import find_species
from wator.model.species.facts import facts_of
from wator.model.species.user_code import functions_of, own_classes

Answer = str | Path  # a built-in species' name, or a file with the solution

ANY_TURN_CHANCE = ("TurningSlowFish",)  # the exercises that leave that chance to the student
LONGEST_DETAIL = 400


class Verdict(NamedTuple):
    species: str
    result: Literal["pass", "fail", "error"]
    detail: str = ""
    difference: Difference | None = None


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
    if not is_answer and (complaint := _use_of(right, species)):
        return Verdict(name, "fail", complaint)
    is_free = getattr(right, "any_turn_chance", right.__name__ in ANY_TURN_CHANCE)
    comparison = Comparison(species, right, is_free)
    difference = comparison.smallest_difference()
    if not is_answer and _has_run(right, comparison.usage.code):
        return Verdict(name, "fail", f"{name} runs the code of {right.__name__}: write your own.")
    if difference:
        return Verdict(
            name, "error" if difference.error else "fail", difference.summary, difference
        )
    if unused := _unused(getattr(right, "must_use", ()), species, comparison.usage.code):
        return Verdict(name, "fail", f"It swims right, but it must have and use its own {unused}.")
    return Verdict(name, "pass")


def _is_answer(thing: object, right: type[Fish]) -> bool:
    """Or a subclass. A solution that a student imports runs again, and makes other classes."""
    owners = thing.__mro__ if isinstance(thing, type) else ()
    return any(vars(owner).get("_defined_at") == vars(right)["_defined_at"] for owner in owners)


def _use_of(right: type[Fish], species: type[Fish]) -> str | None:
    name, way_out = right.__name__, "That is the answer: write the rule yourself."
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
