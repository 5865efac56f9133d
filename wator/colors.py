"""The colors that the window and saved pictures share, and the sums on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from wator.errors import UserError

Color = tuple[int, int, int]
Packed = NDArray[np.uint32]  # alpha, red, green and blue as one number

WHITE = (255, 255, 255)
DEPTHS = (7, 20, 44)  # water
STONE = (90, 96, 120)  # rock
STRONGEST_TINT = 0.62  # of a layer on the water, so that a fish of its color still shows
_LIGHTENING = 0.4  # of the way to white
_LEAST_BRIGHTNESS = 70  # of 255: a darker color is lost on deep water
WAYS = 'a name such as "orchid", or "#da70d6", or (218, 112, 214)'


def mix(color: Color, other: Color, share: float) -> Color:
    """`color` moved that share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def unpacked(color: Any) -> tuple[Any, Any, Any]:
    """Of one packed color, or an array of them."""
    return color >> 16 & 255, color >> 8 & 255, color & 255


def is_dark(color: tuple[Any, Any, Any]) -> Any:
    """The parts may be arrays."""
    red, green, blue = color
    return 30 * red + 59 * green + 11 * blue < 100 * _LEAST_BRIGHTNESS


def visible(color: Color) -> Color:
    """For text, curves and dots, which have no room for an outline: a dark color made lighter."""
    return mix(color, WHITE, _LIGHTENING) if is_dark(color) else color


def all_visible(colors: Packed) -> Packed:
    """`visible` for many at once. 0 is no color, and stays."""
    dark = is_dark(unpacked(colors)) & (colors != 0)
    if not np.any(dark):
        return colors
    parts, lighter = colors[dark].view(np.uint8), colors.copy()
    lighter[dark] = np.rint(parts + (255 - parts) * _LIGHTENING).astype(np.uint8).view(np.uint32)
    return lighter


def checked_color(written: object) -> Color:
    try:
        parts = (
            written
            if isinstance(written, tuple | list)
            else ImageColor.getrgb(str(written).replace(" ", ""))[:3]
        )
    except ValueError:
        parts = ()
    if len(parts) != 3 or not all(type(part) is int and 0 <= part <= 255 for part in parts):
        raise UserError(f"{written!r} is not a color: use {WAYS}")
    return parts[0], parts[1], parts[2]
