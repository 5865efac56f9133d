"""Tests for a species, as before-and-after pictures. Wator's own species are tested with these.

    check_step("D> . .", ". . D>")

A picture is as for `Ocean.from_text`, with `|` allowed between rows. Nothing breeds or dies unless
`moves_only=False`, and the edges are walls unless `wrap=True`.

The chances are exact, unless there are too many ways to try. Then they come from `runs` samples.
"""

from collections.abc import Mapping
from functools import partial
from math import sqrt
from typing import Any

from wator.errors import UserError
from wator.model.fish import Fish, Shark, Tuna
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.odds import Odds, PictureOdds
from wator.model.ocean.text_picture import groups_in, picture_of, words_of
from wator.model.species.programs import is_plain
from wator.validation import Count, checked

ROUNDING = 0.005  # so that 0.33 passes for a third, and 0.12 or 0.13 for an eighth
SMALL_CHANCES_ROUNDING = 0.1  # as a share of the chance, so that 0.001 does not pass for 0.005
STANDARD_ERRORS = 4  # for samples; the seed is fixed, so a test that passes always will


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
    runs: int | None = None,
    moves_only: bool = True,
    wrap: bool = False,
    **options: Any,
) -> Odds[str]:
    """Each picture that can follow, with its chance. They are exact unless it `is_sampled`."""
    if runs is not None and not checked("runs", Count, runs):
        raise UserError("runs must be at least 1")
    rows, legend = words_of(_tidy(before)), options.pop("legend", None)
    groups = groups_in(rows, legend or {})
    real, empty = (Ocean(len(rows), len(rows[0]), seed=0, wrap=wrap, **options) for _ in range(2))
    real.draw_text(_tidy(before), legend)
    real.moves_only = moves_only
    real.step(steps)  # this run alone prints, and gives the notices that any ocean would
    for group in groups:
        if group.species:
            empty.configure(group.species)
    odds = PictureOdds(empty._state, groups, moves_only)
    return odds.after(steps, partial(empty.to_text, legend), runs)


def _fail(before: str, complaint: str, picture: str) -> None:
    raise AssertionError(f"From\n{_tidy(before)}\n{complaint}\n{picture}")


def _percent(chance: float) -> str:
    return f"{100 * chance:.3g}%"


def _how_often(odds: Odds[str], picture: str) -> str:
    about = "about " if odds.is_sampled else ""
    return f"{about}{_percent(odds.get(picture, 0))} of the time"


def check_step(before: str, *afters: str, runs: int | None = None, **options: Any) -> None:
    """Fails unless a step always gives one of the pictures, and can give each of them."""
    odds = outcomes(before, runs=runs, **options)
    expected = [_expected(picture, options) for picture in afters]
    for picture in odds:
        if picture not in expected:
            how_often = _how_often(odds, picture)
            _fail(before, f"came this {how_often}, but it was not expected:", picture)
    for picture in expected:
        if picture not in odds:
            tried = "in a sample of the ways" if odds.is_sampled else "in any way"
            _fail(before, f"this never came, {tried} that the dice can fall:", picture)


def check_chances(
    before: str, chances: Mapping[str, float], runs: int | None = None, **options: Any
) -> None:
    """Fails unless a step gives each picture with its chance, but for rounding, and no other."""
    odds = outcomes(before, runs=runs, **options)
    expected = {_expected(picture, options): chance for picture, chance in chances.items()}
    for picture in expected | odds:
        chance = expected.get(picture, 0)
        if not 0 <= chance <= 1:
            raise UserError(f"a chance is from 0 to 1, not {chance}")
        if abs(odds.get(picture, 0) - chance) > _tolerance(chance, odds.runs):
            how_often = _how_often(odds, picture)
            _fail(before, f"this came {how_often}, not {_percent(chance)}:", picture)


def _tolerance(chance: float, runs: float) -> float:
    rounding = min(ROUNDING, SMALL_CHANCES_ROUNDING * min(chance, 1 - chance))
    noise = STANDARD_ERRORS * sqrt(chance * (1 - chance) / runs)
    return (rounding + noise) * (1 + 1e-9)  # in floats, 0.13 - 0.125 is just over 0.005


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
