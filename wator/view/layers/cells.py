"""The ocean from afar: a block of color for each cell, or the blend of the cells in each pixel."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.model.frame import Frame
from wator.model.ocean import ROCK
from wator.model.species import color_of
from wator.view import style
from wator.view.camera import Camera
from wator.view.scene import Latest, Scene

Packed = NDArray[np.uint32]  # a color in each number: the bytes blue, green, red and alpha


class Cells:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()
        self._pair_colors: Latest[Packed] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        key = scene.revision, camera.x, camera.y
        picture = self._picture.get(key, lambda: self._draw(scene.frame, camera))
        surface.blit(picture, camera.area, special_flags=pygame.BLEND_PREMULTIPLIED)

    def _draw(self, frame: Frame, camera: Camera) -> Surface:
        colors = _colors(frame)
        if camera.scale >= 1:
            pixels = _blocks(frame, camera, colors)
        else:
            pairs = self._pair_colors.get(colors.tobytes(), lambda: _quarters_of_pairs(colors))
            pixels = _blend(frame, camera, pairs)
        return pygame.image.frombuffer(pixels.data, camera.area.size, "BGRA")


def _colors(frame: Frame) -> NDArray[np.uint8]:
    """The four bytes of each kind's color. Water is clear."""
    colors = np.zeros((256, 4), np.uint8)
    kinds = {kind: color_of(species) for kind, species in frame.species.items()}
    for kind, (red, green, blue) in (kinds | {ROCK: style.STONE}).items():
        colors[kind] = blue, green, red, 255
    return colors


def _blocks(frame: Frame, camera: Camera, colors: NDArray[np.uint8]) -> Packed:
    rows, repeats = np.unique(camera.y.samples(1), return_inverse=True)
    kinds = frame.kinds.take(rows, axis=0).take(camera.x.samples(1), axis=1)
    pixels: Packed = colors.view(np.uint32).take(kinds).take(repeats, axis=0)
    return pixels


def _blend(frame: Frame, camera: Camera, pair_colors: Packed) -> Packed:
    """The mean of four fixed samples in each pixel, so its cost is the same for any ocean.

    Two samples side by side are read as one 16-bit number, and colored with one look-up.
    """
    samples = frame.kinds.take(camera.y.samples(2), axis=0).take(camera.x.samples(2), axis=1)
    pairs = samples.view(np.uint16)
    pixels: Packed = pair_colors.take(pairs[0::2])
    pixels += pair_colors.take(pairs[1::2])
    return pixels


def _quarters_of_pairs(colors: NDArray[np.uint8]) -> Packed:
    """For every two kinds, a quarter of the sum of their colors: two of these never overflow."""
    sums = colors[:, None].astype(np.uint16) + colors[None, :]
    return (sums // 4).astype(np.uint8).view(np.uint32).ravel()
