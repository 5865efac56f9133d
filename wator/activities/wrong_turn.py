"""A failed check's case as a real ocean, just before the turn that goes wrong."""

from contextlib import suppress

from wator.activities.difference import Difference
from wator.activities.pictures import Picture, fish_in, parts_of, word_at
from wator.errors import SpeciesError
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.placement import Cell
from wator.model.ocean.text_picture import ARROWS
from wator.model.species.output import muted

MOST_SEEDS = 200

Pose = tuple[Cell, str] | None  # a fish's cell and its arrow, unless it is gone


def before_wrong_turn(difference: Difference, settings: Settings) -> tuple[Ocean, Cell]:
    """The ocean and the fish's cell. `settings` are those of the difference's case.

    A fish may go wrong only by chance, so it looks for dice with which this one does. Where it
    finds none, it gives the case as it starts.
    """
    first = settings.build()
    start = _pose_in(difference.case.picture)
    assert start
    first.follow(*start[0])
    for seed in range(MOST_SEEDS):
        ocean = first.copy(seed=seed, plain=True)
        with muted(), suppress(SpeciesError):
            ocean.step(difference.step)
            if ocean.followed and _is_about_to_go_wrong(ocean, difference):
                return ocean.copy(plain=first.plain), ocean.followed
    return first, start[0]


def _is_about_to_go_wrong(ocean: Ocean, difference: Difference) -> bool:
    if _followed_pose(ocean) != _pose_in(difference.before):
        return False
    after = ocean.copy()
    try:
        after.step()
    except SpeciesError:
        return True
    if difference.error:
        return False
    got = difference.got
    too_likely = max(got, key=lambda picture: got[picture] - difference.expected.get(picture, 0))
    return _followed_pose(after) == _pose_in(too_likely)


def _pose_in(picture: Picture) -> Pose:
    cell = fish_in(picture)
    if cell is None:
        return None
    _, arrow, _ = parts_of(word_at(picture, cell))
    return cell, arrow


def _followed_pose(ocean: Ocean) -> Pose:
    cell = ocean.followed
    fish = ocean[cell] if cell else None
    return (cell, ARROWS[fish.direction]) if cell and fish else None
