"""Each species' color: the one in its class body, or one that no other species has."""

from colorsys import hsv_to_rgb
from contextlib import suppress
from functools import cache

import numpy as np

from wator.errors import UserError
from wator.model.color import WAYS, Color, checked_color
from wator.model.errors import mistake_in
from wator.model.fish import Fish
from wator.model.fish.registry import known_classes

_WHEEL = np.array(
    [hsv_to_rgb(hue / 72, tint / 5, 255) for hue in range(72) for tint in (2, 3, 4, 5)]
)
# Those light enough to show on deep water. There are more than one ocean can have species.
SPARE = _WHEEL[_WHEEL @ (0.3, 0.59, 0.11) > 125].round().astype(int)

_given: dict[str, Color] = {}  # by name, so that a species keeps its color when it is reloaded


def _written_color(species: type[Fish]) -> object:
    """Its own color, or a mixin's. A parent species' color would make the two look alike."""
    owners = [c for c in species.__mro__ if c is species or not issubclass(c, Fish)]
    return next((vars(owner)["color"] for owner in owners if "color" in vars(owner)), None)


def _parsed(color: object) -> Color | None:
    with suppress(UserError):
        return checked_color(color)
    return None


def _spare_color() -> Color:
    """The spare color that is farthest from all in use."""
    written = (_parsed(_written_color(species)) for species in known_classes().values())
    taken = np.array([*filter(None, written), *_given.values()])
    nearest = ((SPARE[:, None] - taken) ** 2).sum(axis=2).min(axis=1)
    red, green, blue = SPARE[nearest.argmax()].tolist()
    return red, green, blue


@cache
def color_of(species: type[Fish]) -> Color:
    written = _written_color(species)
    if written is None:
        if species.__name__ not in _given:
            _given[species.__name__] = _spare_color()
        return _given[species.__name__]
    if color := _parsed(written):
        return color
    raise mistake_in(species, f"{written!r} is not a color: use {WAYS}")
