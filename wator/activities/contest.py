"""Holds a contest: tries each entrant alone, and then all that are left together."""

from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

import numpy as np

from wator.activities.arena import Arena
from wator.activities.entrants import Entrant, entrants_in, refereed, written_species
from wator.activities.isolation import Stopped, each_isolated, isolated
from wator.activities.standings import Results, running_scores
from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.species import SpeciesError
from wator.validation import MAX_SPECIES

TRIAL_SIZE, TRIAL_STEPS = 16, 30
LONGEST_NOTE = 400


def hold_contest(
    folder: Path, arena: Arena, is_canceled: Callable[[], bool] = lambda: False
) -> Results:
    """No entrant's code runs in this process."""
    entrants = entrants_in(folder)
    if len(entrants) > (most := MAX_SPECIES - len(arena.settings.species)):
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
        for half in (some[: len(some) // 2], some[len(some) // 2 :]):
            if half and isinstance(result := outcome(half), Stopped):
                return culprit_among(half, result)
        names = ", ".join(each.name for each in some)
        raise UserError(f"the contest stopped, but only with these together: {names} ({crash})")

    while isinstance(results := outcome(entrants), Stopped):
        culprit = culprit_among([each for each in entrants if not each.note], results)
        entrants = [culprit if each.path == culprit.path else each for each in entrants]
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
    out, playing = [each for each in entrants if each.note], [e for e in entrants if not e.note]
    classes, scores = refereed(playing), list[np.ndarray]()
    while classes and len(scores) < arena.runs:
        ocean = arena.ocean(classes, len(scores))
        start = [ocean.count(species) for species in classes]
        try:
            counts = ocean.record(arena.steps)
        except SpeciesError as error:
            culprit = type(error.cell and ocean[error.cell])
            labels = [each.label for each in playing]
            if culprit.__name__ not in labels:
                raise
            index = labels.index(culprit.__name__)
            out.append(_out(playing.pop(index), error))
            del classes[index], scores[:]
        else:
            table = np.column_stack([counts[species] for species in classes])
            scores.append(running_scores(np.vstack([start, table])))
    return Results(arena, playing, sorted(out), np.array(scores))
