"""Tests for a species, as before-and-after pictures. Wator's own species are tested with these.

    check_step("D> . .", ". . D>")

A picture is as for `Ocean.from_text`, with `|` allowed between rows. Nothing breeds or dies unless
`moves_only=False`, and the edges are walls unless `wrap=True`.
"""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from typing import Any

from wator.errors import UserError
from wator.model.fish import Fish, Shark, Tuna
from wator.model.ocean import Ocean
from wator.model.species.programs import is_plain
from wator.model.text import groups_in, picture_of, words_of

RUNS = 400
TOLERANCE = 4  # standard errors; the seeds are fixed, so a test that passes always will


def _tidy(picture: str) -> str:
    return picture_of(words_of(picture.replace("|", "\n")))


def _expected(picture: str, options: dict[str, Any]) -> str:
    """The picture as an ocean would write it, whether it has names or letters."""
    legend = options.get("legend")
    groups = groups_in(words_of(_tidy(picture)), legend or {})
    if any(group.species and group.direction is None for group in groups):
        raise UserError(f"each fish in an expected picture needs ^, >, v or <:\n{_tidy(picture)}")
    return Ocean.from_text(_tidy(picture), legend=legend).to_text(legend)


def outcomes(
    before: str,
    *,
    steps: int = 1,
    runs: int = RUNS,
    moves_only: bool = True,
    wrap: bool = False,
    **options: Any,
) -> dict[str, float]:
    """Each picture that can follow, with the share of the runs that gave it."""
    seen: Counter[str] = Counter()
    for seed in range(runs):
        ocean = Ocean.from_text(_tidy(before), seed=seed, wrap=wrap, **options)
        ocean.moves_only = moves_only
        ocean.step(steps)
        seen[ocean.to_text(options.get("legend"))] += 1
    return {picture: count / runs for picture, count in seen.most_common()}


def _fail(before: str, complaint: str, picture: str) -> None:
    raise AssertionError(f"From\n{_tidy(before)}\n{complaint}\n{picture}")


def check_step(before: str, *afters: str, runs: int = 100, **options: Any) -> None:
    """Fails unless a step gives one of the pictures every time, and each of them some time."""
    seen = outcomes(before, runs=runs, **options)
    expected = {_expected(picture, options) for picture in afters}
    for picture in seen.keys() - expected:
        _fail(before, "came this, which was not expected:", picture)
    for picture in expected - seen.keys():
        _fail(before, f"this never came in {runs} runs:", picture)


def check_chances(
    before: str, chances: Mapping[str, float], runs: int = RUNS, **options: Any
) -> None:
    """Fails unless a step gives each picture about as often as its chance says, and no other."""
    seen = outcomes(before, runs=runs, **options)
    expected = {_expected(picture, options): chance for picture, chance in chances.items()}
    for picture in expected | seen:
        chance, share = expected.get(picture, 0), seen.get(picture, 0)
        if abs(share - chance) > TOLERANCE * sqrt(chance * (1 - chance) / runs):
            _fail(before, f"this came {share:.1%} of the time, not {chance:.1%}:", picture)


def _crowded(species: type[Fish], rows: int, cols: int, **options: Any) -> Ocean:
    ocean = Ocean(rows, cols, seed=rows * cols, **options)
    ocean.populate(species, max(1, rows * cols // 3))
    ocean.populate(Tuna, rows * cols // 5)
    ocean.populate(Shark, rows * cols // 12)
    return ocean


def compiles(species: type[Fish], steps: int = 20) -> bool:
    """Does a species swim among tuna and sharks with no need for plain Python?"""
    _crowded(species, 9, 12).step(steps)
    return not is_plain(species)


def check_contract(species: type[Fish], steps: int = 20) -> None:
    """Fails unless a species swims in any ocean, loses no fish, and compiles to the same rule."""
    for rows, cols in ((1, 1), (2, 2), (3, 5), (9, 12)):
        for wrap in (True, False):
            where = f"{species.__name__}, in a {rows}x{cols} ocean with wrap={wrap},"
            fast, plain = (_crowded(species, rows, cols, wrap=wrap, plain=p) for p in (False, True))
            watched, counts = fast.copy(), fast.counts()
            watched.moves_only = True
            for ocean in (fast, plain, watched):
                ocean.step(steps)
            if fast != plain:
                raise AssertionError(f"{where} does not do the same compiled and plain")
            if sum(1 for _ in watched) != sum(counts.values()):
                raise AssertionError(f"{where} gains or loses fish with moves only")
