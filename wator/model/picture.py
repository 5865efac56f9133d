"""An ocean as a PNG with a block of color for each cell. It needs no pygame and no display."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wator.engine.grid import KINDS, ROCK, WATER
from wator.model.inhabitants import Inhabitants
from wator.model.species import color_of

USUAL_SIDE, LARGEST_BLOCK = 512, 24  # pixels

# As the window has them.
WATER_COLOR, ROCK_COLOR = (7, 20, 44), (90, 96, 120)
LUMINANCE, LEAST_BRIGHTNESS, LIGHTENING = (0.3, 0.59, 0.11), 70, 0.4
STRONGEST_TINT = 0.62


def png_of(inside: Inhabitants, longest: int) -> bytes:
    """An ocean with a side of more than `longest` shows every second cell, or every third..."""
    side = max(inside.grid.rows, inside.grid.cols)
    stride, block = -(-side // longest), min(max(USUAL_SIDE // side, 1), LARGEST_BLOCK)
    pixels = _colors(inside, np.s_[::stride, ::stride]).repeat(block, 0).repeat(block, 1)
    Image.fromarray(pixels).save(png := BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _colors(inside: Inhabitants, cells: Any) -> NDArray[np.uint8]:
    kinds, table = inside.grid.kinds[cells], inside.table
    palette = np.full((KINDS, 3), WATER_COLOR, np.uint8)
    palette[ROCK] = ROCK_COLOR
    for name, traits in table.traits.items():
        palette[table.kinds[name]] = _visible(color_of(traits.species))
    colors: NDArray[np.uint8] = palette.take(kinds, axis=0)
    for name, layer in table.layers.items():
        amounts, is_water = inside.layer(name)[cells], kinds == WATER
        full = max(table.layer_settings(name)["most"], amounts.max()) or 1
        tint = STRONGEST_TINT * (amounts[is_water, None] / full).clip(0, 1)
        colors[is_water] = np.rint(colors[is_water] * (1 - tint) + _visible(layer.color) * tint)
    for name, traits in table.traits.items():
        if "color" in traits.memory:  # in the first slot, with the RGB in its low bits
            is_own = kinds == table.kinds[name]
            stored = inside.grid.memory[cells][is_own, :1].astype(np.int64)
            colors[is_own] = _visible(stored >> np.array([16, 8, 0]) & 255)
    return colors


def _visible(colors: Any) -> Any:
    """A dark color is made lighter, or it would be lost on deep water."""
    colors = np.asarray(colors)
    is_dark = (colors @ LUMINANCE < LEAST_BRIGHTNESS)[..., None]
    return np.rint(colors + (255 - colors) * LIGHTENING * is_dark)
