"""Rocks from close up. Neighbors join into one shape, lit from above, with coral at its edges."""

from functools import lru_cache
from math import ceil

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.model.ocean.ocean import ROCK
from wator.view import art, sprites, style
from wator.view.scene import Latest, Nearby, Scene
from wator.view.style import Pixel

_NORTH, _EAST, _SOUTH, _WEST = 1, 2, 4, 8  # the sides of a rock that are open to the water
_VARIANTS = 7
_VARIANT_SHIFT = (5, 3)  # each variant shows another part of the texture
_FINEST = 24  # the most pixels of art across a cell
_CORAL_FROM = 15  # pixels of art
_CORALS = (style.CORAL, (92, 168, 140))  # muted, so that they are not taken for fish
_GRAIN_ALPHA = 110
_LIT = style.mix(style.STONE, style.TEXT, 0.35)
_SHADED = style.mix(style.STONE, style.ABYSS, 0.45)


class Rocks:
    def __init__(self) -> None:
        self._tiles: Latest[list[tuple[Surface, Pixel]]] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        key = scene.revision, scene.camera.x, scene.camera.y
        surface.fblits(self._tiles.get(key, lambda: _tiles(Nearby(scene.frame, scene.camera))))


def _tiles(nearby: Nearby) -> list[tuple[Surface, Pixel]]:
    rock = nearby.kinds == ROCK
    if not rock.any():
        return []
    water = np.pad(~rock, 1)  # a rock joins a wall
    north = water[:-2, 1:-1]
    south = water[2:, 1:-1]
    west = water[1:-1, :-2]
    east = water[1:-1, 2:]
    open_sides = north * _NORTH + east * _EAST + south * _SOUTH + west * _WEST
    down, across = np.nonzero(rock)
    variants = nearby.variations(down, across) % _VARIANTS
    looks = zip(open_sides[rock].tolist(), variants.tolist(), strict=True)
    corners = zip(nearby.lefts[across].tolist(), nearby.tops[down].tolist(), strict=True)
    return list(zip((_tile(nearby.cell, *look) for look in looks), corners, strict=True))


@lru_cache(maxsize=16 * _VARIANTS)
def _tile(cell: int, open_sides: int, variant: int) -> Surface:
    zoom = ceil(cell / _FINEST)
    size = ceil(cell / zoom)
    tile = _textured(size, variant)
    if variant < len(_CORALS) and open_sides and size >= _CORAL_FROM:
        coral = art.scenery("coral", _CORALS[variant])
        tile.blit(coral, coral.get_rect(center=tile.get_rect().center))
    _cut_and_shade(tile, _outline(size, open_sides))
    return sprites.keyed(art.enlarged(tile, zoom).subsurface(0, 0, cell, cell))


def _textured(size: int, variant: int) -> Surface:
    left, top = (variant * shift for shift in _VARIANT_SHIFT)
    grain = art.tiled(art.scenery("rock", style.STONE), (left + size, top + size))
    grain.set_alpha(_GRAIN_ALPHA)
    tile = Surface((size, size), pygame.SRCALPHA)
    tile.fill(style.STONE)
    tile.blit(grain, (-left, -top))
    return tile


def _outline(size: int, open_sides: int) -> NDArray[np.bool_]:
    """Which pixels are rock, by [x, y], in the cell and a cell's width around it."""
    north, east, south, west = (bool(open_sides & side) for side in (_NORTH, _EAST, _SOUTH, _WEST))
    left = size if west else 0
    top = size if north else 0
    right = 2 * size if east else 3 * size
    bottom = 2 * size if south else 3 * size
    shape = Surface((3 * size, 3 * size), depth=32)
    box = left, top, right - left, bottom - top
    pygame.draw.rect(shape, style.WHITE, box, border_radius=size * 2 // 5)
    solid: NDArray[np.bool_] = pygame.surfarray.array_red(shape) > 0
    return solid


def _cut_and_shade(tile: Surface, solid: NDArray[np.bool_]) -> None:
    """Cut the tile to its outline, with light on the top and left, and shade below and right."""
    size = tile.width

    def water(right: int, down: int) -> NDArray[np.bool_]:
        return ~solid[size + right : 2 * size + right, size + down : 2 * size + down]

    pixels = pygame.surfarray.pixels3d(tile)
    pixels[water(0, -1 - size // 16) | water(-1, 0)] = _LIT
    pixels[water(0, 1 + size // 7) | water(1, 0)] = _SHADED
    pygame.surfarray.pixels_alpha(tile)[water(0, 0)] = 0
