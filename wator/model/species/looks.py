"""How a species looks: its color, or one that no other has, and any sprite of its own."""

from colorsys import hsv_to_rgb
from contextlib import suppress
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wator.colors import WAYS, Color, checked_color
from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.registry import is_built_in, known_classes
from wator.model.species.mistakes import mistake_in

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
    raise mistake_in(species, f"{written!r} is not a color: use {WAYS}", "color")


LARGEST_TEXT, LARGEST_PNG = 64, 1024  # on a side
CLEAR, SHADES = ".", "bldowkr"


class Pixels(NamedTuple):
    size: tuple[int, int]
    rgba: bytes


Sprite = tuple[str, ...] | Pixels  # rows of equal length, in the letters of assets/README.md


@cache
def sprite_of(species: type[Fish]) -> Sprite | None:
    """Raises a SpeciesError if it cannot be drawn."""
    try:
        return _sprite(species)
    except UserError as error:
        raise mistake_in(species, str(error), "sprite") from None


def _sprite(species: type[Fish]) -> Sprite | None:
    sprite = vars(_owner_of_sprite(species))["sprite"]
    if sprite is None:
        return None
    if isinstance(sprite, list | tuple) and all(isinstance(row, str) for row in sprite):
        sprite = "\n".join(sprite)
    if not isinstance(sprite, str | Path):
        example = 'a picture in text, or the name of a PNG such as "fish.png"'
        raise UserError(f"sprite must be {example}, not {sprite!r:.40}")
    suffix = Path(sprite).suffix.lower()
    if file := sprite_file_of(species):
        return _pixels(file)
    if suffix in (".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp"):
        raise UserError(f"a sprite's file must be a PNG: save {sprite} as one")
    return _rows(str(sprite))


def sprite_file_of(species: type[Fish]) -> Path | None:
    """Its PNG, if it has one."""
    owner = _owner_of_sprite(species)
    sprite = vars(owner)["sprite"]
    if not isinstance(sprite, str | Path) or Path(sprite).suffix.lower() != ".png":
        return None
    defined_in, _ = vars(owner if issubclass(owner, Fish) else species)["_defined_at"]
    return Path(defined_in).parent / sprite


def _owner_of_sprite(species: type[Fish]) -> type:
    return next(each for each in species.__mro__ if "sprite" in vars(each))


def _rows(text: str) -> tuple[str, ...]:
    rows = [row.rstrip() for row in dedent(text.expandtabs()).strip("\n").rstrip().splitlines()]
    width = max(map(len, rows), default=0)
    if max(width, len(rows)) > LARGEST_TEXT:
        raise UserError(f"a sprite in text is at most {LARGEST_TEXT} letters each way")
    if not "".join(rows).strip(" " + CLEAR):
        raise UserError("this sprite is empty: draw the fish with #, and water with .")
    if len(rows) == 1 and not set(rows[0]) <= {"#", " ", CLEAR, *SHADES}:
        picture = 'lines of text with # for the fish and . for water, such as ["#.##.", ".####"]'
        raise UserError(f"{rows[0]!r} is no picture: a sprite is {picture}, or the name of a PNG")
    return tuple("".join(map(_shade, row.ljust(width))) for row in rows)


def _shade(letter: str) -> str:
    return CLEAR if letter in (" ", CLEAR) else letter if letter in SHADES else SHADES[0]


def _pixels(path: Path) -> Pixels:
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG"]) as file:
            is_small = max(file.size) <= LARGEST_PNG
            picture = file.convert("RGBA") if is_small else None
    except FileNotFoundError:
        raise UserError(f"there is no {path.name} in {path.parent}") from None
    except Image.DecompressionBombError:
        picture = None
    except (OSError, ValueError, SyntaxError):
        raise UserError(f"{path.name} cannot be read as a PNG") from None
    if picture is None:
        raise UserError(f"{path.name} is too large: at most {LARGEST_PNG} pixels a side")
    if (drawn := picture.getbbox()) is None:
        raise UserError(f"{path.name} is empty: every pixel is clear")
    picture = picture.crop(drawn)
    return Pixels(picture.size, picture.tobytes())
