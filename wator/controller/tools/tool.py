"""The one shape that all tools have, and the rule that a drag belongs to one of them."""

from collections.abc import Sequence

import pygame
from pygame import Event

from wator.view.style import Pixel

BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)  # not the wheel's


class Tool:
    def press(self, event: Event) -> bool:
        """Take a press of a mouse button, and the drag that follows it, or leave it to others."""
        raise NotImplementedError

    def drag(self, pixel: Pixel) -> None:
        """The pointer has moved with that button held."""

    def release(self) -> None:
        """The drag is over."""


class Mouse:
    """Offers each press to the tools in turn. A drag that began on a control reaches none."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = tools
        self._button = 0
        self.dragging: Tool | None = None

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
            self.let_go()
            self._button = event.button
            self.dragging = next((tool for tool in self._tools if tool.press(event)), None)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self._button:
            self.let_go()
        elif event.type == pygame.MOUSEMOTION and self.dragging:
            self.dragging.drag(event.pos)

    def let_go(self) -> None:
        if self.dragging:
            self.dragging.release()
        self.dragging = None
