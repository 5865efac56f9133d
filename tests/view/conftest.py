import numpy as np
import pygame
import pytest

from wator.simulation.frame import Focus, Frame
from wator.view.ocean_view import OceanView


class Screen:
    """An OceanView on a surface of its own, with the viewport away from the corner."""

    def __init__(self, ocean, size=(600, 400), unit=1):
        self.ocean = ocean
        self.view = OceanView()
        self.camera = self.view.camera
        self.surface = pygame.Surface((size[0] + 60, size[1] + 60), depth=32)
        self.camera.resize(pygame.Rect((20, 40), size), unit)
        self.camera.set_ocean(ocean.rows, ocean.cols, ocean.wrap)

    def pixels(self, trail=(), **attributes):
        """Paint the ocean as it is now, and return the colors by [x, y]."""
        for name, value in attributes.items():
            setattr(self.view, name, value)
        pointed = self.view.pointer and self.camera.cell_at(self.view.pointer)
        self.view.update(Frame.of(self.ocean, Focus(self.camera.focus(), pointed), trail))
        self.view.paint(self.surface)
        return pygame.surfarray.array3d(self.surface)

    def box(self, color, **attributes):
        """The smallest rectangle around all the pixels of that color, or None."""
        return _box((self.pixels(**attributes) == color).all(axis=2))

    def change(self, **attributes):
        """The smallest rectangle around what those attributes change, or None."""
        return _box((self.pixels() != self.pixels(**attributes)).any(axis=2))


def _box(mask):
    x, y = np.nonzero(mask)
    return pygame.Rect(x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1) if len(x) else None


@pytest.fixture
def screen():
    return Screen
