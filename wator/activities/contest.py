"""A contest: its arena, its scores, and holding it.

Each entrant is tried alone, and then all that are left play together.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf, sqrt
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from wator.activities.fouls import refuse_fouls
from wator.activities.submissions import Submissions, latest, species_in, unused
from wator.errors import UserError
from wator.files import read_settings
from wator.files.scenario import DEFAULT_DENSITY, Settings
from wator.files.table import name_cell, printable_row
from wator.model.fish import Fish, Shark, Tuna
from wator.model.ocean.ocean import RANDOM_SEEDS, WATER, Ocean
from wator.model.species import SpeciesError, check_species, color_of
from wator.model.species.catalog import BUILT_IN
from wator.model.species.loader import text_of
from wator.model.species.referee import life_settings, with_referee
from wator.processes import Stopped, each_isolated, isolated, report_progress
from wator.validation import MAX_SPECIES, WHOLE, Seed, checked

USUAL_RUNS = 10
USUAL_STEPS = 300
TRIAL_SIZE = 16
TRIAL_STEPS = 30
MOMENTS = 100  # in each run, at which the score so far is kept
LONGEST_NOTE = 400
LONGEST_SHORT_NAME = 14
STUDENT_NUMBER = re.compile(r"\d{3,}|@.*")  # or the rest of an email address

# The usual arena has these. In the default ocean, whose numbers boom and crash, most of a class
# would die out.
AMONG_PREY = {
    "Tuna": {"density": 0.3, "gestation": 10},
    "Shark": {"density": 0.04, "gestation": 20, "starvation": 5},
}
AMONG_SHARKS = {
    "Tuna": {"density": 0.4, "gestation": 3},
    "Shark": {"density": 0.1, "gestation": 30, "starvation": 6},
}
ABOUT_THE_OCEAN = {"rows", "cols", "species", "picture", "fish", "rocks"}

Progress = Callable[[int, int], object]  # is told how much is done, and of how much

ContestRuns = Annotated[int, Field(ge=1, le=1_000), WHOLE]
ContestSteps = Annotated[int, Field(ge=1, le=100_000), WHOLE]


class Entrant(NamedTuple):
    path: Path
    name: str  # as a gradebook has it
    short_name: str  # for the projector
    label: str  # its species' name in the arena
    species: str = ""  # as its file has it
    is_shark: bool = False
    note: str = ""  # why it is out, if it is


def entrants_in(handed_in: Submissions) -> list[Entrant]:
    """A student's latest try. Where there is no telling which that is, each file enters."""
    entrants = []
    names: set[str] = set()
    short_names: set[str] = set()
    labels = {name.casefold() for name in ("Fish", *(each.__name__ for each in BUILT_IN))}
    for student in handed_in.students:
        entering = latest([file for file in student.work if not file.refusal])
        for file in sorted(student.work, key=lambda file: file not in entering):
            is_only = entering == [file] or len(student.work) == 1
            name = student.name if is_only else f"{student.name}/{file.stem}"
            name = unused(name, "{} ({})", names, fold=False)
            if file in entering:
                short_name = unused(_shortened(student.given_name), "{} {}", short_names)
                word = re.sub(r"\W+", "_", short_name).strip("_")
                label = unused(word if word.isidentifier() else f"Fish_{word}", "{}_{}", labels)
                entrants.append(Entrant(file.path.absolute(), name, short_name, label))
            else:
                note = f"{file.parts[-1]}: {file.refusal or 'a later try takes its place'}"
                entrants.append(Entrant(file.path, name, "", "", note=note))
    return entrants


def _shortened(name: str) -> str:
    words = re.split(r"[\s_]+", STUDENT_NUMBER.sub("", name).strip("_-., "))
    short = " ".join(words)
    if len(short) > LONGEST_SHORT_NAME and len(words) > 1:
        short = f"{words[0]} {words[-1][0]}."
    return short[:LONGEST_SHORT_NAME] if len(short) > 1 or short == name else "Entry"


def written_species(entrant: Entrant) -> type[Fish]:
    """Runs its file, unless that has a foul in it."""
    refuse_fouls(text_of(entrant.path), entrant.path.name)
    return species_in(entrant.path)


def refereed(entrants: Sequence[Entrant], longest_move: int = 1) -> list[type[Fish]]:
    """Each with its label for a name, and a color that no other has."""
    classes: list[type[Fish]] = []
    for entrant in entrants:
        written = written_species(entrant)
        written.__name__ = entrant.label  # `holds` goes by name, and many are called MyFish
        has_own_color = bool(vars(written).get("color"))
        is_taken = has_own_color and color_of(written) in map(color_of, classes)
        species = with_referee(written, not is_taken, longest_move)
        check_species(species)
        classes.append(species)
    return classes


def arena_in(place: Path) -> Path | None:
    """The one that is used when no other is named: in a folder, or beside a file or a zip."""
    path = (place if place.is_dir() else place.parent) / "arena.toml"
    return path if path.is_file() else None


class Arena(NamedTuple):
    """The ocean that entrants share. They take the place of its tuna, or of its sharks."""

    settings: Settings
    runs: int = USUAL_RUNS
    steps: int = USUAL_STEPS
    seed: int = 0

    @classmethod
    def of(
        cls, path: Path | None, runs: Any = None, steps: Any = None, seed: Any = None
    ) -> "Arena":
        settings = read_settings(path) if path else Settings()
        return cls(
            settings,
            checked("runs", ContestRuns, USUAL_RUNS if runs is None else runs),
            checked("steps", ContestSteps, USUAL_STEPS if steps is None else steps),
            checked("seed", Seed, (settings.seed or 0) if seed is None else seed),
        )

    def ocean(self, entrants: Sequence[type[Fish]], run: int) -> Ocean:
        """Each entrant has as many fish as the next, and the same life."""
        settings = self.settings
        replaced = Shark if entrants[0].is_predator else Tuna
        if not settings.model_fields_set & ABOUT_THE_OCEAN:
            usual = AMONG_SHARKS if replaced is Shark else AMONG_PREY
            settings = settings.changed({"species": usual})
        seed = Random(f"{self.seed} {run}").randrange(RANDOM_SEEDS)
        others = {name: s for name, s in settings.species.items() if name != replaced.__name__}
        ocean = settings.changed({"seed": seed, "threads": 1, "species": others}).build()
        room = int((ocean.kinds == WATER).sum())
        total = settings.count_of(replaced) or round(DEFAULT_DENSITY[replaced.__name__] * room)
        if total < len(entrants):
            raise UserError(f"the arena's {total} {replaced.__name__} are too few to share out")
        given = settings.life_of(replaced)
        for species in entrants:
            ocean.configure(
                species, **{name: given.get(name, 0) for name in life_settings(species)}
            )
            ocean.populate(species, total // len(entrants))
        return ocean


class Standing(NamedTuple):
    entrant: Entrant
    rank: int
    score: float
    error: float | None  # the standard error, which takes two runs


class Results(NamedTuple):
    arena: Arena
    entrants: list[Entrant]  # those that took part
    disqualified: list[Entrant]
    scores: NDArray[np.float64]  # by run, moment and entrant: its mean share so far in that run
    handed_in: Submissions | None = None  # which keeps the files of a zip, for a replay

    def table(self) -> bytes:
        """As CSV, for the teacher."""
        lines = [printable_row("rank", "entrant", "species", "score", "error", "note")]
        for entrant, rank, score, error in self.standings():
            numbers = f"{score:.5f}", "" if error is None else f"{error:.5f}"
            name = name_cell(entrant.name)
            lines.append(printable_row(str(rank), name, entrant.species, *numbers, ""))
        for entrant in self.disqualified:
            name = name_cell(entrant.name)
            lines.append(printable_row("", name, entrant.species, "", "", entrant.note))
        return b"".join(lines)

    def standings(self, run: int | None = None, step: int = 0) -> list[Standing]:
        """Best first. In the middle of a run, that run counts for as much of it as has passed."""
        if not self.entrants:
            return []
        whole = self.scores[:run, -1]
        scores = whole.sum(axis=0)
        if run is not None:
            part = min(max(step, 1) / self.arena.steps, 1)
            scores = scores + part * self.scores[run, round(part * MOMENTS)]
        scores = scores / scores.sum()
        errors = whole.std(axis=0, ddof=1) / sqrt(len(whole)) if len(whole) > 1 else None
        standings = []
        for index, entrant in enumerate(self.entrants):
            score = float(scores[index])
            rank = 1 + int((scores > score).sum())
            error = None if errors is None else float(errors[index])
            standings.append(Standing(entrant, rank, score, error))
        return sorted(standings, key=lambda standing: standing.rank)


def running_scores(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """From a row of counts for each step, the start too. Steps with no fish at all are left out."""
    totals = counts.sum(axis=1, keepdims=True)
    shares = np.cumsum(counts / np.maximum(totals, 1), axis=0) / np.cumsum(totals > 0, axis=0)
    steps = np.linspace(0, len(counts) - 1, MOMENTS + 1).astype(int)
    moments: NDArray[np.float64] = shares[steps]
    return moments


def hold_contest(
    place: Path,
    arena: Arena,
    is_canceled: Callable[[], bool] = lambda: False,
    progress: Progress = lambda done, total: None,
) -> Results:
    """Of the entries in a folder or a zip. No entrant's code runs in this process."""
    if place.is_file() and place.suffix.lower() != ".zip":
        raise UserError(f"{place} is a file: a contest needs a folder or a zip of them")
    handed_in = Submissions([place])
    handed_in.refuse_if_empty()
    entrants = entrants_in(handed_in)
    most = MAX_SPECIES - len(arena.settings.species)
    entering = sum(not each.note for each in entrants)
    if entering > most:
        raise UserError(f"{place} has {entering:,} entrants, and the arena takes {most}")
    total = len(entrants) + arena.runs
    tried = []
    for entrant in try_each(entrants, arena, is_canceled):
        tried.append(entrant)
        progress(len(tried), total)

    def after_runs(runs: int) -> None:
        progress(len(tried) + runs, total)

    results = _play_safely(_of_one_kind(tried), arena, is_canceled, after_runs)
    return results._replace(handed_in=handed_in)


def try_each(
    entrants: Sequence[Entrant], arena: Arena, is_canceled: Callable[[], bool] = lambda: False
) -> Iterator[Entrant]:
    """As `try_alone`, but each in a process of its own."""
    trial = partial(try_alone, longest_move=arena.settings.longest_move)
    for entrant, result in zip(entrants, each_isolated(trial, entrants, is_canceled), strict=True):
        yield _out(entrant, result) if isinstance(result, Stopped) else result


def try_files(files: Sequence[Path], arena: Arena) -> Iterator[Entrant]:
    """Would a contest take each of them? If not, it comes back with a note."""
    return try_each([Entrant(file.absolute(), "", "", "YourFish") for file in files], arena)


def _play_safely(
    entrants: list[Entrant],
    arena: Arena,
    is_canceled: Callable[[], bool],
    after_runs: Callable[[int], None],
) -> Results:
    """A crash does not say whose it was, so halves of the field play until one is left with it."""

    def outcome(some: list[Entrant]) -> Results | Stopped:
        try:
            return isolated(partial(_play_or_stop, some, arena), inf, is_canceled, after_runs)
        except Stopped as error:
            if is_canceled():
                raise
            return error

    def culprit_among(some: list[Entrant], crash: Stopped) -> Entrant:
        if len(some) == 1:
            return _out(some[0], crash)
        middle = len(some) // 2
        for half in (some[:middle], some[middle:]):
            result = outcome(half) if half else None
            if isinstance(result, Stopped):
                return culprit_among(half, result)
        names = ", ".join(each.name for each in some)
        raise UserError(f"the contest stopped, but only with these together: {names} ({crash})")

    results = outcome(entrants)
    while isinstance(results, Stopped):
        culprit = culprit_among([each for each in entrants if not each.note], results)
        entrants = [culprit if each.path == culprit.path else each for each in entrants]
        results = outcome(entrants)
    return results


def _play_or_stop(entrants: list[Entrant], arena: Arena) -> Results | Stopped:
    try:
        return play(entrants, arena)
    except SpeciesError as error:  # outside a turn, as in a placed fish's __init__
        return Stopped(str(error))


def try_alone(entrant: Entrant, longest_move: int = 1) -> Entrant:
    """With what its file has turned out to hold, and a note if it is out already."""
    if entrant.note:
        return entrant
    try:
        species = written_species(entrant)
        entrant = entrant._replace(species=species.__name__, is_shark=species.is_predator)
        trial = Arena(Settings.of({"size": TRIAL_SIZE, "plain": True}))
        trial.ocean(refereed([entrant], longest_move), 0).step(TRIAL_STEPS)
    except UserError as error:
        return _out(entrant, error)
    return entrant


def _out(entrant: Entrant, reason: object) -> Entrant:
    return entrant._replace(note=" ".join(str(reason)[:LONGEST_NOTE].split()))


def _of_one_kind(entrants: list[Entrant]) -> list[Entrant]:
    """It is a contest of sharks if most entrants are sharks."""
    kinds = [each.is_shark for each in entrants if not each.note]
    of_sharks = kinds.count(True) > kinds.count(False)
    reason = f"this is a contest of {'sharks' if of_sharks else 'prey'}, as most entrants are"
    return [e if e.note or e.is_shark == of_sharks else _out(e, reason) for e in entrants]


def play(entrants: list[Entrant], arena: Arena) -> Results:
    """After a foul it all starts again without that entrant, so that no score owes it anything."""
    out = [each for each in entrants if each.note]
    playing = [each for each in entrants if not each.note]
    classes = refereed(playing, arena.settings.longest_move)
    scores: list[np.ndarray] = []
    while classes and len(scores) < arena.runs:
        ocean = arena.ocean(classes, len(scores))
        start = [ocean.count(species) for species in classes]
        try:
            counts = ocean.record(arena.steps)
        except SpeciesError as error:
            culprit = type(ocean[error.cell]).__name__ if error.cell else None
            labels = [each.label for each in playing]
            if culprit not in labels:
                raise
            index = labels.index(culprit)
            out.append(_out(playing.pop(index), error))
            del classes[index]
            scores.clear()
        else:
            table = np.column_stack([counts[species] for species in classes])
            scores.append(running_scores(np.vstack([start, table])))
            report_progress(len(scores))
    out.sort(key=lambda entrant: entrant.name.casefold())
    return Results(arena, playing, out, np.array(scores))
