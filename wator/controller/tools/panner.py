"""Moving the camera."""

import pygame
from pygame import Event

from wator.controller.tools.tool import Tool
from wator.view.camera import Camera
from wator.view.style import Pixel


class Panner(Tool):
    """The middle button, or the left one with Shift, drags the ocean about."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._last_pixel: Pixel = (0, 0)

    def press(self, event: Event) -> bool:
        self._last_pixel = event.pos
        is_shifted = (
            event.button == pygame.BUTTON_LEFT and pygame.key.get_mods() & pygame.KMOD_SHIFT
        )
        is_mine = event.button == pygame.BUTTON_MIDDLE or is_shifted
        return bool(is_mine) and self._camera.viewport.collidepoint(event.pos)

    def drag(self, pixel: Pixel) -> None:
        self._camera.pan(pixel[0] - self._last_pixel[0], pixel[1] - self._last_pixel[1])
        self._last_pixel = pixel
