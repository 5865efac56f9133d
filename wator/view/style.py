"""The deep-water palette."""

from wator.colors import DEPTHS as DEPTHS
from wator.colors import STONE as STONE
from wator.colors import WHITE as WHITE
from wator.colors import Color as Color
from wator.colors import is_dark as is_dark
from wator.colors import mix as mix
from wator.colors import visible as visible

Pixel = tuple[int, int]
Size = tuple[int, int]

BLACK = (0, 0, 0)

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
BRICK = (132, 112, 104)
CORAL = (214, 112, 140)
