"""Painting on a surface of its own, and reading its pixels."""

import numpy as np
import pygame
from pygame import Rect

from wator import Shark, Tuna
from wator.simulation.history import History

RECT = Rect(30, 20, 500, 130)


def history_of(steps, start=0, tuna=900, sharks=100):
    history = History(start)
    history.record(start, {Tuna: np.full(steps + 1, tuna), Shark: np.full(steps + 1, sharks)})
    return history


def painted(paint, *arguments, rect=RECT):
    surface = pygame.Surface((rect.right + 20, rect.bottom + 20), depth=32)
    paint(surface, rect, *arguments)
    pixels = pygame.surfarray.array3d(surface)
    assert pixels.any(axis=2).sum() == rect.width * rect.height, "it fills its rectangle, no more"
    return pixels


def where(pixels, color):
    return np.nonzero((pixels == color).all(axis=2))


def ink(picture):
    return pygame.mask.from_surface(picture)
