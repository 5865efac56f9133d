"""Marks students' files: does each species swim as the answer does, by its own code?"""

import inspect
import pickle
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Literal, NamedTuple

from wator.activities.answer import Answer, Solution, all_of_it_run, refusal
from wator.activities.cases import GROUPS, LIFE
from wator.activities.comparison import Comparison
from wator.activities.difference import Difference
from wator.activities.picture_cases import PictureCheck
from wator.activities.submissions import is_defined_in, species_in
from wator.activities.tank import Swimmer
from wator.engine.watchdog import watchdog
from wator.errors import SpeciesError, UserError, place
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in
from wator.model.species import default_life, eats_fish, load_species
from wator.model.species.facts import facts_of
from wator.model.species.user_code import functions_of, own_classes
from wator.processes import Stopped, each_isolated, isolated

Result = Literal["pass", "fail", "error"]

LONGEST_DETAIL = 400
PATIENCE_SECONDS = 2.0  # for one turn
ANSWER_SECONDS = 60.0
SAMPLED = "Some of its chances were sampled, since they cannot be worked out exactly."

_working_out = threading.Lock()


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


Fault = Difference | str | None  # in one group of cases


def check_files(files: Sequence[Path], answer: Answer) -> Generator[Verdict, None, None]:
    """A verdict for each file, in order. Each runs in a process of its own."""
    with _working_out:
        known = _worked_out(answer, _versions_of(answer)) if answer.solution else b""
    for verdict in each_isolated(partial(check_file, answer=answer, known=known), files):
        if isinstance(verdict, Stopped):
            verdict = Verdict("", "error", str(verdict))
        yield verdict._replace(detail=" ".join(verdict.detail[:LONGEST_DETAIL].split()))


@lru_cache(maxsize=32)
def _worked_out(answer: Answer, versions: object) -> bytes:
    """Once for a class. It is kept until a file of the answer changes."""
    try:
        return isolated(partial(work_out, answer), ANSWER_SECONDS)
    except Stopped as error:
        raise UserError(f"the answer itself has a mistake: {error}") from None


def _versions_of(answer: Answer) -> tuple[object, ...]:
    """A solution may import the files beside it."""
    if not isinstance(answer.solution, Path):
        return ()
    files = sorted(filter(Path.is_file, answer.solution.parent.glob("*.py")))
    return tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files)


def work_out(answer: Answer) -> bytes:
    """The solution's side of every case, for `check_file`. It may refuse the answer."""
    right = _load(answer)
    assert right
    solution = Solution(right)
    with _watching(solution.swimmer), all_of_it_run(right):
        solution.work_out()
    for case in answer.cases:
        difference = PictureCheck(case, answer, right).difference()
        if difference:
            raise UserError(f'the answer itself fails the case "{case.name}"')
    inherited = _passed_by_parents(solution) | _passed_by_starter(solution, answer.starter)
    return pickle.dumps(solution.known._replace(inherited=inherited))


def _load(answer: Answer) -> type[Fish] | None:
    for file in answer.fish_files:
        load_species(file)
    return answer.species()


def _passed_by_parents(solution: Solution) -> frozenset[str]:
    """The groups of cases that an empty class would pass."""
    right = solution.species
    passed: set[str] = set()
    for parent in right.__bases__:
        if not issubclass(parent, Fish) or inspect.isabstract(parent):
            continue
        groups = _groups_passed(parent, solution)
        if len(groups) == len(GROUPS) and any(functions_of(right)) and not solution.must_use:
            reason = f"it swims as {parent.__name__} does in every case"
            raise refusal(f"{reason}, and so an empty class would pass")
        passed |= groups
    return frozenset(passed)


def _passed_by_starter(solution: Solution, starter: Path | None) -> frozenset[str]:
    """A starter need not be whole Python yet, and then it passes nothing."""
    if starter is None:
        return frozenset()
    try:
        species = species_in(starter, solution.species.__name__)
    except UserError:
        return frozenset()
    return _groups_passed(species, solution)


def _groups_passed(species: type[Fish], solution: Solution) -> frozenset[str]:
    comparison = Comparison(species, solution)
    with _watching(solution.swimmer, comparison.swimmer):
        return frozenset(group for group, found in comparison.differences().items() if not found)


def _watching(*swimmers: Swimmer) -> AbstractContextManager[None]:
    return watchdog(lambda: sum(each.turns for each in swimmers), PATIENCE_SECONDS)


def check_file(path: Path, answer: Answer, known: bytes = b"") -> Verdict:
    """In this process. A UserError means that the answer is at fault."""
    right = _load(answer)
    solution = Solution(right, pickle.loads(known or work_out(answer))) if right else None
    try:
        species = species_in(path, right.__name__ if right else answer.name)
    except UserError as error:
        return Verdict("", "error", str(error))
    name = species.__name__
    faults: list[Fault] = []
    checks = [PictureCheck(case, answer, species) for case in answer.cases]
    for check in checks:
        faults.append(check.difference())
        if check.is_stuck:
            return _verdict(name, faults + faults[-1:] * (len(checks) - len(faults)), False)
    is_sampled = any(check.is_sampled for check in checks)
    if solution is None:
        return _verdict(name, faults, is_sampled)

    is_answer = is_defined_in(solution.species, path)
    complaint = None if is_answer else _use_of(solution.species, species)
    if complaint:
        return Verdict(name, "fail", complaint)
    comparison = Comparison(species, solution)
    faults += _faults_against(solution, comparison)
    if not is_answer and _has_run(solution.species, comparison.swimmer.code):
        owner = solution.species.__name__
        return Verdict(name, "fail", f"{name} runs the code of {owner}: write your own.")
    return _verdict(name, faults, is_sampled or comparison.is_sampled)


def _verdict(name: str, faults: list[Fault], is_sampled: bool) -> Verdict:
    """It tells of the first fault."""
    sampled = SAMPLED if is_sampled else ""
    first = next(filter(None, faults), None)
    if first is None:
        return Verdict(name, "pass", sampled, score=1.0)
    score = faults.count(None) / len(faults)
    if isinstance(first, str):
        return Verdict(name, "fail", f"{first} {sampled}".strip(), score=score)
    if first.error:
        return Verdict(name, "error", first.error, first, score)
    return Verdict(name, "fail", f"{first.summary} {sampled}".strip(), first, score)


def _compared(comparison: Comparison, solution: Solution) -> dict[str, Difference | None]:
    """The first difference is made as small as it can be."""
    with _watching(comparison.swimmer, solution.swimmer):
        found = comparison.differences()
        for group, difference in found.items():
            if difference:
                return found | {group: comparison.smallest(difference)}
    return found


def _faults_against(solution: Solution, comparison: Comparison) -> list[Fault]:
    """One for each group of cases that counts, and one for the methods that must be written."""
    species = comparison.swimmer.species
    faults: dict[str, Fault] = {}
    for group, found in _compared(comparison, solution).items():
        faults[group] = found and found._replace(hint=_cause_of(found, comparison, solution))
    if eats_fish(species) != eats_fish(solution.species) and not faults[LIFE]:
        faults[LIFE] = _about_predators(solution.species)
    if solution.must_use:
        swims_right = not any(faults.values())
        faults["methods"] = _about_methods(solution, comparison, swims_right)
    inherited = solution.known.inherited  # passing one of these earns nothing
    return [fault for group, fault in faults.items() if fault or group not in inherited]


def _cause_of(found: Difference, comparison: Comparison, solution: Solution) -> str:
    """What the pictures do not show."""
    swimmer = comparison.swimmer
    if swimmer.shared and found.case.all_swim:
        way_out = "For each fish to remember its own, keep it on self."
        return f"All your fish share this: {min(swimmer.shared)}. {way_out}"
    ours = default_life(solution.species)
    theirs = default_life(swimmer.species)
    for name in ("gestation", "starvation") if found.case.group == LIFE else ():
        if name in ours and theirs.get(name, ours[name]) != ours[name]:
            return f"Its {name} is {theirs[name]}, and should be {ours[name]}."
    lives = zip(("age", "hunger"), found.own_life or found.life, found.life, strict=True)
    for name, own, right in lives:
        if own != right:
            return f"After step {found.step}, its {name} is {own}, and should be {right}."
    return ""


def _about_predators(right: type[Fish]) -> str:
    if eats_fish(right):
        return "It must be a predator: give it `is_predator = True`, or a diet in `eats`."
    return "It must not be a predator: take out `is_predator` and `eats`."


def _about_methods(solution: Solution, comparison: Comparison, swims_right: bool) -> str | None:
    swimmer = comparison.swimmer
    classes = own_classes(swimmer.species)
    own = [each for owner in classes for each in functions_of(owner) if not is_built_in(each)]
    used = {function.__name__ for function in own if function.__code__ in swimmer.code}
    unused = " and ".join(name for name in solution.must_use if name not in used)
    if unused:
        return f"It swims right, but it must have and use its own {unused}."
    if not swims_right:
        return None
    try:
        with _watching(swimmer, solution.swimmer):
            return next(filter(None, map(comparison.complaint_about, solution.must_use)), None)
    except SpeciesError as error:
        return str(error)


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
