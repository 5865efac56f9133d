"""The preview under the pointer: the cells that a click would paint, with what, facing where."""

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.edits import LayerPaint
from wator.view import shapes, sprites, style
from wator.view.camera import Axis, Camera, Indexes
from wator.view.scene import BrushPreview, Latest, Scene
from wator.view.style import Color, Pixel

_FILL_ALPHA = 36
_EDGE_ALPHA = 235
_FISH_ALPHA = 170
_SMALLEST = 6  # units: a smaller brush gets a marker around it
_MARKER = 16
_ARROW = 5


class BrushOutline:
    def __init__(self) -> None:
        self._shape: Latest[tuple[Surface, Pixel]] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        preview = scene.preview
        camera = scene.camera
        if preview is None:
            return
        key = preview.look, camera.x, camera.y
        shape, corner = self._shape.get(key, lambda: _shape(preview, camera))
        surface.blit(shape, corner)
        cell = camera.rect_of(*preview.cell)
        bounds = shapes.at_least(cell, round(max(preview.footprint.shape) * camera.scale))
        if bounds.width < _SMALLEST * camera.unit:
            bounds = shapes.at_least(bounds, _MARKER * camera.unit)
            shapes.paint_brackets(surface, bounds, _color(preview), camera.unit)
        if isinstance(preview.what, int | LayerPaint):
            return
        if camera.shows_sprites and scene.frame.kinds[preview.cell] == WATER:
            heading = Direction.EAST if preview.direction is None else preview.direction
            poses = sprites.poses(preview.what, cell.width)
            fish = poses[heading * len(sprites.FLICKS)].copy()
            fish.set_alpha(_FISH_ALPHA)
            surface.blit(fish, fish.get_rect(center=cell.center))
        if preview.direction is not None:
            _paint_arrow(surface, bounds, preview.direction, camera.unit)


def _color(preview: BrushPreview) -> Color:
    if isinstance(preview.what, LayerPaint):
        return style.TEXT if preview.what.fills else style.CORAL
    if isinstance(preview.what, int):
        return style.DIM if preview.what == ROCK else style.CORAL
    return style.mix(color_of(preview.what), style.WHITE, 0.4)


def _shape(preview: BrushPreview, camera: Camera) -> tuple[Surface, Pixel]:
    """The footprint as a tinted shape with a bright edge, and where it goes."""
    top, rows = _under(camera.y, preview.cell[0], preview.footprint.shape[0])
    left, cols = _under(camera.x, preview.cell[1], preview.footprint.shape[1])
    inside = np.pad(preview.footprint, (0, 1)).take(rows, axis=0).take(cols, axis=1).T
    around = np.pad(inside, 1)
    deep = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    picture = Surface(inside.shape, pygame.SRCALPHA)
    picture.fill(_color(preview))
    alpha = np.where(deep, np.uint8(_FILL_ALPHA), np.uint8(_EDGE_ALPHA))
    pygame.surfarray.pixels_alpha(picture)[:] = alpha * inside
    return picture, (left, top)


def _under(axis: Axis, middle: int, size: int) -> tuple[int, Indexes]:
    """The brush's first pixel, and its own cell at each pixel from there on (`size` for none)."""
    offsets = axis.samples(1) - (middle - size // 2)
    if axis.wrap:
        overhang = max(size - axis.cells, 0) // 2
        offsets = (offsets - overhang) % axis.cells + overhang
    touched = (offsets >= 0) & (offsets < size)
    first = touched.argmax()
    last = len(touched) - touched[::-1].argmax()
    stop = last if touched.any() else 1
    return axis.covered.start + int(first), np.where(touched, offsets, size)[first:stop]


def _paint_arrow(surface: Surface, bounds: Rect, heading: Direction, unit: int) -> None:
    ahead = Vector2(0, -1).rotate(90 * heading)
    base = bounds.center + ahead * (bounds.width // 2 + 3 * unit)
    corners = [base + ahead.rotate(turn) * _ARROW * unit for turn in (-90, 0, 90)]
    pygame.draw.polygon(surface, style.ABYSS, corners, width=3 * unit)
    pygame.draw.polygon(surface, style.WHITE, corners)
