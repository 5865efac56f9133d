"""An ocean as a PNG with a block of color for each cell. It needs no pygame and no display."""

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

USUAL_SIDE, LARGEST_BLOCK = 512, 24  # pixels


def png_of(state: OceanState, longest: int) -> bytes:
    """An ocean with a side of more than `longest` shows every second cell, or every third..."""
    side = max(state.grid.rows, state.grid.cols)
    stride, block = -(-side // longest), min(max(USUAL_SIDE // side, 1), LARGEST_BLOCK)
    pixels = _colors(state, np.s_[::stride, ::stride]).repeat(block, 0).repeat(block, 1)
    Image.fromarray(pixels).save(png := BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _colors(state: OceanState, cells: Any) -> NDArray[np.uint8]:
    kinds, table = state.grid.kinds[cells], state.table
    palette = np.full((KINDS, 3), DEPTHS, np.uint8)
    palette[ROCK] = STONE
    for name, traits in table.traits.items():
        palette[table.kinds[name]] = visible(color_of(traits.species))
    colors: NDArray[np.uint8] = palette.take(kinds, axis=0)
    for name, layer in table.layers.items():
        amounts, is_water = state.layer(name)[cells], kinds == WATER
        full = full_amount(table.layer_settings(name))
        tint = STRONGEST_TINT * (amounts[is_water, None] / full).clip(0, 1)
        colors[is_water] = np.rint(colors[is_water] * (1 - tint) + visible(layer.color) * tint)
    if (own := Readings(state).colors(cells)) is not None:
        colors[own != 0] = np.column_stack(unpacked(all_visible(own[own != 0])))
    return colors
