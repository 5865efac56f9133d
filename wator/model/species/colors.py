"""Each species' color: the one in its class body, or one that no other species has."""

from colorsys import hsv_to_rgb
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wator.errors import UserError
from wator.model.color import WAYS, Color, checked_color
from wator.model.errors import is_built_in, mistake_in
from wator.model.fish import Fish
from wator.model.fish.registry import known_classes

_WHEEL = np.array(
    [
        hsv_to_rgb(hue / 72, tint / 5, brightness)
        for hue in range(72)
        for tint in (1, 2, 3, 4, 5)
        for brightness in (170, 210, 255)
    ]
)
# Those light enough to show on deep water. There are more than one ocean can have species.
SPARE = _WHEEL[_WHEEL @ (0.3, 0.59, 0.11) > 100].round().astype(int)

# Most built-in species are in few oceans, so a color may come this many times nearer to theirs.
_RARELY_MET = 2
_OFTEN_MET = ("Tuna", "Shark")
_RGB_TO_XYZ = np.array(
    [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
)

_given: dict[str, Color] = {}  # by name, so that a species keeps its color when it is reloaded


def _written_color(species: type[Fish]) -> object:
    """Its own color, or a mixin's. A parent species' color would make the two look alike."""
    owners = [c for c in species.__mro__ if c is species or not issubclass(c, Fish)]
    return next((vars(owner)["color"] for owner in owners if "color" in vars(owner)), None)


def _parsed(color: object) -> Color | None:
    with suppress(UserError):
        return checked_color(color)
    return None


def _as_seen(colors: ArrayLike) -> NDArray[np.float64]:
    """In CIELAB, where equal distances look about equally different."""
    x, y, z = np.cbrt(_RGB_TO_XYZ @ (np.transpose(colors) / 255) ** 2.2)
    return np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])


def _spare_color() -> Color:
    """The spare color that looks least like any in use."""
    taken = dict.fromkeys(_given.values(), 1)
    for name, species in known_classes().items():
        if color := _parsed(_written_color(species)):
            taken[color] = _RARELY_MET if is_built_in(species) and name not in _OFTEN_MET else 1
    distances = np.linalg.norm(_as_seen(SPARE)[:, None] - _as_seen(list(taken)), axis=2)
    red, green, blue = SPARE[(distances * list(taken.values())).min(axis=1).argmax()].tolist()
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
