"""A species' own picture: `sprite` in its class body is a few lines of text, or a PNG's name."""

from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from wator.model.errors import mistake_in
from wator.model.fish import Fish

LARGEST_TEXT, LARGEST_PNG = 64, 1024  # on a side
CLEAR, SHADES = ".", "bldowkr"


class Pixels(NamedTuple):
    size: tuple[int, int]
    rgba: bytes


Sprite = tuple[str, ...] | Pixels  # rows of equal length, in the letters of assets/README.md


@cache
def sprite_of(species: type[Fish]) -> Sprite | None:
    """Raises a SpeciesError if it cannot be drawn."""
    owner: Any = next(each for each in species.__mro__ if "sprite" in vars(each))
    sprite = vars(owner)["sprite"]
    if sprite is None:
        return None
    if isinstance(sprite, list | tuple) and all(isinstance(row, str) for row in sprite):
        sprite = "\n".join(sprite)
    if not isinstance(sprite, str | Path):
        example = 'a picture in text, or the name of a PNG such as "fish.png"'
        raise mistake_in(species, f"sprite must be {example}, not {sprite!r:.40}")
    suffix = Path(sprite).suffix.lower()
    if suffix == ".png":
        defined_in, _ = vars(owner if issubclass(owner, Fish) else species)["_defined_at"]
        return _pixels(species, Path(defined_in).parent / sprite)
    if suffix in (".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp"):
        raise mistake_in(species, f"a sprite's file must be a PNG: save {sprite} as one")
    return _rows(species, str(sprite))


def _rows(species: type[Fish], text: str) -> tuple[str, ...]:
    rows = [row.rstrip() for row in dedent(text.expandtabs()).strip("\n").rstrip().splitlines()]
    width = max(map(len, rows), default=0)
    if max(width, len(rows)) > LARGEST_TEXT:
        raise mistake_in(species, f"a sprite in text is at most {LARGEST_TEXT} letters each way")
    if not "".join(rows).strip(" " + CLEAR):
        raise mistake_in(species, "this sprite is empty: draw the fish with #, and water with .")
    return tuple("".join(map(_shade, row.ljust(width))) for row in rows)


def _shade(letter: str) -> str:
    return CLEAR if letter in (" ", CLEAR) else letter if letter in SHADES else SHADES[0]


def _pixels(species: type[Fish], path: Path) -> Pixels:
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG"]) as file:
            is_small = max(file.size) <= LARGEST_PNG
            picture = file.convert("RGBA") if is_small else None
    except FileNotFoundError:
        raise mistake_in(species, f"there is no {path.name} in {path.parent}") from None
    except Image.DecompressionBombError:
        picture = None
    except (OSError, ValueError, SyntaxError):
        raise mistake_in(species, f"{path.name} cannot be read as a PNG") from None
    if picture is None:
        raise mistake_in(species, f"{path.name} is too large: at most {LARGEST_PNG} pixels a side")
    if (drawn := picture.getbbox()) is None:
        raise mistake_in(species, f"{path.name} is empty: every pixel is clear")
    picture = picture.crop(drawn)
    return Pixels(picture.size, picture.tobytes())
