"""Judges a player's file in each of a puzzle's oceans, and gives it its stars."""

import ast
import re
from collections.abc import Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

from wator.activities.activity import Activity
from wator.activities.checking import LONGEST_DETAIL, Verdict
from wator.activities.fouls import refuse_fouls
from wator.activities.goals import outcome_in, rules_for
from wator.compiler.sources import parsed
from wator.engine.watchdog import Endless, impatient
from wator.errors import SpeciesError, UserError
from wator.files.handout import Goal
from wator.model.fish import Fish
from wator.model.fish.registry import holding_back, register
from wator.model.fish.vocabulary import TAKEN
from wator.model.ocean.ocean import Ocean
from wator.model.species import find_species, read_species
from wator.model.species.catalog import BUILT_IN
from wator.model.species.loader import text_of
from wator.model.species.mistakes import mistake_in
from wator.model.species.output import muted
from wator.model.species.user_code import built_in_parent
from wator.processes import Stopped, each_isolated

TURN_SECONDS = 0.4  # a turn that takes longer is taken to be endless
LOADING_SECONDS = 0.6  # and so is a player's file, if its own lines take longer to load
CLASS_LINE = re.compile(r"^class\s+(\w+)\s*\(\s*(\w+)", re.MULTILINE)  # a starter need not parse
STARTING_VALUE = re.compile(r"^(?:    |\t)(\w+) = .*", re.MULTILINE)  # in a class's body
WORD = re.compile(r"\d+\.\d+|\w+")
LOOKS = ("color", "sprite")
PLAINER = {
    TAKEN: "it swam into a rock, the edge or another fish. It can move only to an empty cell",
    "an entrant": "your fish",
    "the arena": "the puzzle",
    "one cell in a turn": "one cell in a step",
}


class Trial(NamedTuple):
    """How the fish did in one ocean."""

    passed: bool
    steps: int
    words: str  # how it ended
    hidden: bool
    left: int = 0  # of the species that the goal counts
    ocean: Ocean | None = None  # as it ended, if it began
    is_error: bool = False
    last_move: int = 0  # the last step in which one of the player's fish moved, was born or died


class Judgment(NamedTuple):
    oceans: tuple[Trial, ...]  # in the puzzle's order. The hidden ones wait until the rest pass.
    goal: Goal
    length: int = 0  # of the code, in words

    @property
    def solved(self) -> bool:
        return all(trial.passed for trial in self.oceans)

    @property
    def steps(self) -> int:
        return sum(trial.steps for trial in self.oceans)

    @property
    def left(self) -> int:
        return sum(trial.left for trial in self.oceans)

    @property
    def stars(self) -> tuple[bool, bool, bool]:
        """For solving it, for few steps or many fish left, and for short code."""
        par = self.goal.par
        if not (par and self.solved):
            return False, False, False
        is_good = self.left >= (par.left or 0) if par.steps is None else self.steps <= par.steps
        return True, is_good, self.length <= par.length

    @property
    def error(self) -> str:
        """The first crash, foul or endless loop, as in "pip.py, line 6: ..."."""
        return next((trial.words for trial in self.oceans if trial.is_error), "")

    @property
    def line(self) -> int | None:
        return line_of(self.error)


def line_of(error: str) -> int | None:
    found = re.search(r", line (\d+):", error)
    return int(found[1]) if found else None


def judge(puzzle: Activity, file: Path) -> Judgment:
    """In this process, on any thread. It registers no species, and what the fish print is dropped.

    A UserError means that the puzzle is at fault.
    """
    goal = puzzle.goal
    if not (goal and puzzle.is_puzzle):
        raise UserError(f"{puzzle.path.name} is no puzzle: it has no [[oceans]]")
    oceans = [each for each in puzzle.handout.oceans if not each.finale]
    shown = sum(not each.hidden for each in oceans)
    with holding_back(), muted():
        given = list(BUILT_IN)
        for path in puzzle.fish_files[:-1]:
            given += read_species(path)
        try:
            text = text_of(file)
            refuse_fouls(text, file.name, goal.allow)
            written = read_species(file, patience=LOADING_SECONDS)
            _refuse_other_classes(puzzle, written, given)
        except SpeciesError as error:
            return Judgment((_broken(error, hidden=False),) * shown, goal)
        register([*given, *written])
        rules = rules_for(puzzle.open().settings)
        register([rules.as_it_plays(each) for each in written])
        with impatient(TURN_SECONDS):
            trials = _trials(puzzle, range(shown))
            if all(trial.passed for trial in trials):
                trials += _trials(puzzle, range(shown, len(oceans)))
    return Judgment(tuple(trials), goal, length_of(text))


def check_puzzle(files: Sequence[Path], puzzle: Activity) -> Iterator[Verdict]:
    """A verdict for each file, in order. Each is judged in a process of its own."""
    for verdict in each_isolated(partial(_verdict_on, puzzle=puzzle), files):
        yield Verdict("", "error", str(verdict)) if isinstance(verdict, Stopped) else verdict


def _verdict_on(file: Path, puzzle: Activity) -> Verdict:
    """Its score is the share of the oceans that pass. The stars make no difference to that."""
    judgment = judge(puzzle, file)
    if judgment.solved:
        measures = f"{judgment.steps:,} steps, and {judgment.length:,} words of code"
        detail = f"{sum(judgment.stars)} of 3 stars: {measures}."
        return Verdict(puzzle.species_name, "pass", detail, score=1.0)
    passed = [trial.passed for trial in judgment.oceans]
    first = passed.index(False)
    trial = judgment.oceans[first]
    words = f"Ocean {first + 1}: {trial.words}" if trial.ocean else trial.words
    detail = " ".join(words[:LONGEST_DETAIL].split())
    score = sum(passed) / sum(not ocean.finale for ocean in puzzle.handout.oceans)
    return Verdict(puzzle.species_name, "error" if trial.is_error else "fail", detail, score=score)


def _refuse_other_classes(
    puzzle: Activity, written: list[type[Fish]], given: list[type[Fish]]
) -> None:
    """Or a tuna could be safe by being a shark, or by writing a harmless shark of its own."""
    started = dict(CLASS_LINE.findall(puzzle.starter()))
    parents = [each.__name__ for each in BUILT_IN if each.__name__ in started.values()]
    taken = {each.__name__.lower() for each in given}
    for species in written:
        name = species.__name__
        if name.lower() in taken:
            raise mistake_in(species, f"the puzzle has its own {name}: give yours another name")
        if parents and built_in_parent(species).__name__ not in parents:
            raise mistake_in(species, f"in this puzzle, {name} must extend {' or '.join(parents)}")
    missing = [name for name in started if name not in [each.__name__ for each in written]]
    if missing:
        raise mistake_in(written[-1], f"the puzzle needs a class called {missing[0]}")


def _trials(puzzle: Activity, numbers: range) -> list[Trial]:
    trials = []
    for number in numbers:
        hidden = puzzle.handout.oceans[number].hidden
        try:
            trials.append(_trial(puzzle, number, hidden))
        except SpeciesError as error:  # each other ocean would take as long to fail
            return trials + [_broken(error, hidden)] * (len(numbers) - len(trials))
    return trials


def _trial(puzzle: Activity, number: int, hidden: bool) -> Trial:
    opened, ocean = puzzle.build(plain=True, threads=1, ocean=number)
    goal = opened.settings.goal
    assert goal
    pearls = opened.settings.pearls
    outcome = outcome_in(goal, pearls, ocean)
    names = dict(CLASS_LINE.findall(puzzle.starter()))
    last_move = 0
    try:
        while outcome is None:
            before = _cells_of(names, ocean)
            ocean.step()
            if _cells_of(names, ocean) != before:
                last_move = ocean.steps
            outcome = outcome_in(goal, pearls, ocean)
    except SpeciesError as error:
        if isinstance(error.__cause__, Endless):
            raise
        _refuse_unusable_memory(puzzle, error)
        return _broken(error, hidden)._replace(steps=ocean.steps, ocean=ocean)
    trial = Trial(bool(outcome.stars), ocean.steps, outcome.words, hidden, outcome.score, ocean)
    return trial._replace(last_move=last_move)


def _cells_of(names: Container[str], ocean: Ocean) -> list[bytes]:
    """Where the fish of these species are, in a form that is quick to compare."""
    kinds = [ocean.kind_of(each) for each in ocean.species if each.__name__ in names]
    return [(ocean.kinds == kind).tobytes() for kind in kinds]


def _refuse_unusable_memory(puzzle: Activity, error: SpeciesError) -> None:
    """The puzzle's own fish may fail where it reads a memory that the starter gave the player's."""
    cause = error.__cause__
    files = {str(path) for path in puzzle.fish_files[:-1]}
    codes = [frame.f_code for frame, _ in walk_tb(cause.__traceback__)] if cause else []
    theirs = [code for code in codes if code.co_filename in files]
    read = set(theirs[-1].co_names) if theirs else set()
    if not isinstance(cause, TypeError):  # which alone does not name the memory
        read &= set(WORD.findall(str(cause)))
    for found in STARTING_VALUE.finditer(puzzle.starter()):
        name = found[1]
        if name in read:
            species = find_species(puzzle.species_name)
            need = f"the other fish look at each {species.__name__}'s {name}"
            start = found[0].strip()
            way_out = f"Keep `{start}` in the class, and give {name} only values of that kind"
            raise mistake_in(species, f"{need}. {way_out}", name)


def _broken(error: SpeciesError, hidden: bool) -> Trial:
    words = str(error)
    for usual, plainer in PLAINER.items():
        words = words.replace(usual, plainer)
    return Trial(False, 0, words, hidden, is_error=True)


def length_of(text: str) -> int:
    """In words: each name, keyword and number is one, even in a string, but `self` is free.

    So are imports, comments, docstrings, the fish's looks, and the `class` and `def act` lines.
    """
    code = "\n".join(map(ast.unparse, _counted(parsed(text).body)))
    return sum(word != "self" for word in WORD.findall(code))


def _counted(statements: list[ast.stmt]) -> list[ast.stmt]:
    counted = []
    for statement in statements:
        match statement:
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Assign([ast.Name(name)], ast.Constant()) if name in LOOKS:
                pass
            case ast.ClassDef(body=body) | ast.FunctionDef("act", body=body):
                counted += _counted(body)
            case ast.FunctionDef(body=body):
                statement.body = _counted(body)
                counted.append(statement)
            case _:
                counted.append(statement)
    return counted
