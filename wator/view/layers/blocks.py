"""The ocean from afar: a block of color for each cell."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.model.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import style
from wator.view.camera import Camera
from wator.view.scene import Latest, Scene

Colors = NDArray[np.uint8]  # for each kind, the bytes blue, green, red and alpha
Packed = NDArray[np.uint32]  # those four bytes as one number


class Blocks:
    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera = scene.frame, scene.camera
        key = scene.revision, camera.x, camera.y
        surface.blit(self._picture.get(key, lambda: _blocks(frame, camera)), camera.area)


def colors_of(frame: Frame) -> Colors:
    colors = np.zeros((256, 4), np.uint8)
    kinds = {kind: style.visible(color_of(species)) for kind, species in frame.species.items()}
    for kind, (red, green, blue) in (kinds | {ROCK: style.STONE, WATER: style.DEPTHS}).items():
        colors[kind] = blue, green, red, 0 if kind == WATER else 255
    return colors


def surface_of(pixels: Packed) -> Surface:
    height, width = pixels.shape
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA")


def _blocks(frame: Frame, camera: Camera) -> Surface:
    """Each row of cells is colored once, and then repeated."""
    rows, repeats = np.unique(camera.y.samples(1), return_inverse=True)
    kinds = frame.kinds.take(rows, axis=0).take(camera.x.samples(1), axis=1)
    return surface_of(colors_of(frame).view(np.uint32).take(kinds).take(repeats, axis=0))
