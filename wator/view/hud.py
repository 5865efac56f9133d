"""What a game asks to have shown over the ocean."""

from functools import lru_cache
from typing import NamedTuple

from pygame import Surface, mask

from wator.view import art, style

BAR_HEIGHT = 44  # units
ANIMATION_SECONDS = 1.6  # the ages below stop here, so that an idle window is not painted


class Ending(NamedTuple):
    title: str
    result: str
    more: str
    keys: str
    stars: int | None = None  # None where there are none to win


class Hud(NamedTuple):
    facts: tuple[tuple[str, str], ...] = ()  # names and numbers, along the top
    hint: str = ""
    ending: Ending | None = None
    ending_age: float = ANIMATION_SECONDS
    gain: int = 0  # the points last scored
    gain_age: float = ANIMATION_SECONDS
    finish: int | None = None  # the column of a race's finish line
    finishes: tuple[tuple[str, int], ...] = ()  # species and their steps, the winner first


@lru_cache(maxsize=16)
def star(is_won: bool, zoom: int) -> Surface:
    won = art.scenery("star", style.ACCENT, zoom)
    return (
        won
        if is_won
        else mask.from_surface(won).to_surface(setcolor=style.EDGE, unsetcolor=(0, 0, 0, 0))
    )
