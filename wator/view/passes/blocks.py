"""The ocean from afar: a block of color for each cell."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import Surface

from wator.colors import Packed
from wator.view.axis import Indexes
from wator.view.camera import Camera
from wator.view.coloring import Pick
from wator.view.scene import Latest, Scene


class Blocks:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        key = scene.revision, camera.x, camera.y
        picture = self._picture.get(key, lambda: blocks(camera, scene.coloring.of_cells))
        surface.blit(picture, camera.area)


def surface_of(pixels: Packed) -> Surface:
    height, width = pixels.shape
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA")


def picking(rows: Indexes, cols: Indexes) -> Pick:
    return lambda array: array.take(rows, axis=0).take(cols, axis=1)


def blocks(camera: Camera, colors: Callable[[Pick], Packed]) -> Surface:
    """Each cell in sight is colored once, and then repeated."""
    rows, down = np.unique(camera.y.samples(1), return_inverse=True)
    cols, across = np.unique(camera.x.samples(1), return_inverse=True)
    cells = colors(picking(rows, cols))
    return surface_of(cells.take(across, axis=1).take(down, axis=0))
