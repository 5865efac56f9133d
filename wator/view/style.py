"""The deep-water palette, and how large things are drawn in a window of a given size."""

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

_UNIT_WINDOW = (1152, 720)  # a window of about this size shows the art pixel for pixel


def unit_for(window: Size) -> int:
    """How many pixels wide one pixel of text is: whole, so that nothing blurs."""
    times = min(window[0] / _UNIT_WINDOW[0], window[1] / _UNIT_WINDOW[1])
    return max(1, int(times + 0.5))


def mix(color: Color, other: Color, share: float) -> Color:
    """`color` moved that share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue
