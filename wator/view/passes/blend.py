"""The ocean from so far off that a pixel holds several cells, and shows their mean color."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.colors import Packed
from wator.simulation.frame import Frame
from wator.view.camera import Camera
from wator.view.coloring import Coloring, Colors, colors_of
from wator.view.passes.blocks import picking, surface_of
from wator.view.passes.sparse_pixels import add_marks, mark_strength
from wator.view.scene import Latest, Scene

_COARSE, _FINE = 2, 4  # samples along each side of a pixel
_FINE_SCALE = 1 / 3  # from here out, coarse samples would look like static
_MOST_FINE_PIXELS = 700_000  # more would take too long, and are too small to show their grain
_HALVES = 0x7F7F7F7F  # what is left of four bytes that were halved together
_BAND_SAMPLES = 2**17  # taken at a time, so that they stay in the processor's cache


class Blend:
    """Takes a few fixed samples in each pixel, so that no ocean is too large for it."""

    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()
        self._canvas: Latest[Packed] = Latest()  # fresh memory for each frame would be slow
        self._shares: Latest[Packed] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        key = scene.revision, camera.x, camera.y
        if frame.layers or not scene.coloring.is_by_kind:
            picture = self._picture.get(key, lambda: _cell_by_cell(scene.coloring, camera))
            surface.blit(picture, camera.area, special_flags=pygame.BLEND_PREMULTIPLIED)
            return
        picture = self._picture.get(key, lambda: self._blended(frame, camera))
        # The picture has the darkest water in it, so the lighter water behind shows through.
        surface.blit(picture, camera.area, special_flags=pygame.BLEND_RGB_MAX)

    def _blended(self, frame: Frame, camera: Camera) -> Surface:
        colors, shape = colors_of(frame), camera.area.size[::-1]
        marks = mark_strength(frame, camera)
        side = _COARSE if marks else _samples_a_side(camera)
        shares = self._shares.get((colors.tobytes(), side), lambda: _pair_shares(colors, side))
        canvas = self._canvas.get(shape, lambda: np.empty(shape, np.uint32))
        _blend(canvas, frame.kinds, camera, shares, side)
        if marks:
            add_marks(canvas, frame, camera, marks)
        return surface_of(canvas)


def _cell_by_cell(coloring: Coloring, camera: Camera) -> Surface:
    """Two samples on each pixel's diagonal. Water is clear, so that the layers show through."""
    rows, cols = (axis.samples(2).reshape(-1, 2).T for axis in (camera.y, camera.x))
    canvas = np.zeros(camera.area.size[::-1], np.uint32)
    band = max(_BAND_SAMPLES // len(cols[0]), 1)
    for top in range(0, len(canvas), band):
        for down, across in zip(rows[:, top : top + band], cols, strict=True):
            colors = coloring.of_cells(picking(down, across))
            canvas[top : top + band] += colors >> 1 & _HALVES
    return surface_of(canvas)


def _samples_a_side(camera: Camera) -> int:
    is_affordable = camera.area.width * camera.area.height <= _MOST_FINE_PIXELS
    return _FINE if camera.scale <= _FINE_SCALE and is_affordable else _COARSE


def _pair_shares(colors: Colors, side: int) -> Packed:
    """What every two kinds add to the color of a pixel that has side × side samples."""
    sums = colors[:, None].astype(np.uint16) + colors[None, :]
    return (sums // side**2).astype(np.uint8).view(np.uint32).ravel()


def _blend(
    canvas: Packed, kinds: NDArray[np.uint8], camera: Camera, shares: Packed, side: int
) -> None:
    """Two samples side by side are read as one 16-bit number, and colored with one look-up."""
    height, width = canvas.shape
    rows = camera.y.samples(side).reshape(height, side)
    # Every pixel's first pair, then every pixel's second, since whole rows are quick to add.
    cols = camera.x.samples(side).reshape(width, -1, 2).swapaxes(0, 1).ravel()
    band = max(_BAND_SAMPLES // (side * len(cols)), 1)
    for top in range(0, height, band):
        samples = kinds.take(rows[top : top + band], axis=0).take(cols, axis=2)
        colored = shares.take(samples.view(np.uint16), mode="wrap")
        colored.reshape(len(samples), -1, width).sum(axis=1, out=canvas[top : top + band])
