"""An ocean as a PNG with a block of color for each cell. It needs no pygame and no display."""

import math
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wator.colors import DEPTHS, STONE, STRONGEST_TINT, all_visible, unpacked, visible
from wator.engine.grid import KINDS, ROCK, WATER
from wator.model.fish.layer import full_amount
from wator.model.ocean.state import OceanState
from wator.model.ocean.tables import Readings
from wator.model.species import color_of

USUAL_SIDE = 512  # pixels
LARGEST_BLOCK = 24


def png_of(state: OceanState, longest: int) -> bytes:
    """An ocean with a side of more than `longest` shows every second cell, or every third..."""
    side = max(state.grid.rows, state.grid.cols)
    stride = math.ceil(side / longest)
    block = min(max(USUAL_SIDE // side, 1), LARGEST_BLOCK)
    pixels = _colors(state, np.s_[::stride, ::stride]).repeat(block, 0).repeat(block, 1)
    png = BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _colors(state: OceanState, cells: Any) -> NDArray[np.uint8]:
    kinds = state.grid.kinds[cells]
    table = state.table
    palette = np.full((KINDS, 3), DEPTHS, np.uint8)
    palette[ROCK] = STONE
    for name, traits in table.traits.items():
        palette[table.kinds[name]] = visible(color_of(traits.species))
    colors: NDArray[np.uint8] = palette.take(kinds, axis=0)
    for name, layer in table.layers.items():
        amounts = state.layer(name)[cells]
        is_water = kinds == WATER
        full = full_amount(table.layer_settings(name))
        tint = STRONGEST_TINT * (amounts[is_water, None] / full).clip(0, 1)
        colors[is_water] = np.rint(colors[is_water] * (1 - tint) + visible(layer.color) * tint)
    own = Readings(state).colors(cells)
    if own is not None:
        colors[own != 0] = np.column_stack(unpacked(all_visible(own[own != 0])))
    return colors
