"""The deep-water palette."""

from typing import Any

Color = tuple[int, int, int]
Pixel = tuple[int, int]
Size = tuple[int, int]

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)

ABYSS = (5, 11, 24)
PANEL = (11, 24, 48)
PANEL_LIGHT = (20, 41, 74)
EDGE = (35, 68, 110)
TEXT = (226, 241, 255)
DIM = (134, 165, 200)
ACCENT = (255, 210, 63)
AQUA = (44, 200, 224)
DANGER = (255, 83, 64)

SHALLOWS = (13, 48, 86)
DEPTHS = (7, 20, 44)
STONE = (90, 96, 120)
BRICK = (132, 112, 104)
CORAL = (214, 112, 140)

LIGHTENING = 0.4  # of the way to white
_LEAST_BRIGHTNESS = 70  # of 255: a darker color is lost on deep water


def is_dark(color: tuple[Any, Any, Any]) -> Any:
    """The parts may be arrays."""
    red, green, blue = color
    return 30 * red + 59 * green + 11 * blue < 100 * _LEAST_BRIGHTNESS


def visible(color: Color) -> Color:
    """For text, curves and dots, which have no room for an outline: a dark color made lighter."""
    return mix(color, WHITE, LIGHTENING) if is_dark(color) else color


def mix(color: Color, other: Color, share: float) -> Color:
    """`color` moved that share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue
