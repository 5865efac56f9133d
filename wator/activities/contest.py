"""A contest: its arena, its scores, and holding it.

Each entrant is tried alone, and then all that are left play together.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, sqrt
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from wator.activities.submissions import Entrant, entrants_in, refereed, written_species
from wator.errors import UserError
from wator.files import read_settings
from wator.files.scenario import DEFAULT_DENSITY, Settings
from wator.model.fish import Fish, Shark, Tuna
from wator.model.ocean.ocean import RANDOM_SEEDS, WATER, Ocean
from wator.model.species import SpeciesError, settings_of
from wator.processes import Stopped, each_isolated, isolated
from wator.validation import MAX_SPECIES, WHOLE, Seed, checked

USUAL_RUNS = 10
USUAL_STEPS = 300
TRIAL_SIZE = 16
TRIAL_STEPS = 30
MOMENTS = 100  # in each run, at which the score so far is kept
LONGEST_NOTE = 400

ContestRuns = Annotated[int, Field(ge=1, le=1_000), WHOLE]
ContestSteps = Annotated[int, Field(ge=1, le=100_000), WHOLE]


def arena_in(folder: Path) -> Path | None:
    """The one that is used when no other is named."""
    path = folder / "arena.toml"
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
        seed = Random(f"{self.seed} {run}").randrange(RANDOM_SEEDS)
        others = {name: s for name, s in settings.species.items() if name != replaced.__name__}
        ocean = settings.changed({"seed": seed, "threads": 1, "species": others}).build()
        room = int((ocean.kinds == WATER).sum())
        total = settings.count_of(replaced) or round(DEFAULT_DENSITY[replaced.__name__] * room)
        if total < len(entrants):
            raise UserError(f"the arena's {total} {replaced.__name__} are too few to share out")
        given = settings.life_of(replaced)
        for species in entrants:
            life = [name for name, each in settings_of(species).items() if each.is_life]
            ocean.configure(species, **{name: given.get(name, 0) for name in life})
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
    folder: Path, arena: Arena, is_canceled: Callable[[], bool] = lambda: False
) -> Results:
    """No entrant's code runs in this process."""
    entrants = entrants_in(folder)
    most = MAX_SPECIES - len(arena.settings.species)
    if len(entrants) > most:
        raise UserError(f"{folder} has {len(entrants):,} .py files, and the arena takes {most}")
    results = each_isolated(try_alone, entrants, is_canceled)
    tried = [
        entrant._replace(note=str(result)) if isinstance(result, Stopped) else result
        for entrant, result in zip(entrants, results, strict=True)
    ]
    return _play_safely(_of_one_kind(tried), arena, is_canceled)


def _play_safely(entrants: list[Entrant], arena: Arena, is_canceled: Callable[[], bool]) -> Results:
    """A crash does not say whose it was, so halves of the field play until one is left with it."""

    def outcome(some: list[Entrant]) -> Results | Stopped:
        try:
            return isolated(partial(_play_or_stop, some, arena), inf, is_canceled)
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


def try_alone(entrant: Entrant) -> Entrant:
    """With what its file has turned out to hold, and a note if it is out already."""
    try:
        species = written_species(entrant)
        entrant = entrant._replace(species=species.__name__, is_shark=species.is_predator)
        trial = Arena(Settings.of({"size": TRIAL_SIZE, "plain": True}))
        trial.ocean(refereed([entrant]), 0).step(TRIAL_STEPS)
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
    classes = refereed(playing)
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
    return Results(arena, playing, sorted(out), np.array(scores))
