"""Dragging along the population chart, to go to another step."""

import pygame
from pygame import Event

from wator.controller.tools.tool import Tool
from wator.controller.views import Views
from wator.simulation.simulation import Simulation
from wator.view.style import Pixel


class Scrubber(Tool):
    """The pointer may move faster than a large ocean replays, so only its last stop counts."""

    def __init__(self, simulation: Simulation, views: Views) -> None:
        self._simulation, self._views = simulation, views
        self._wanted: int | None = None

    def press(self, event: Event) -> bool:
        is_on_chart = self._views.regions.chart.collidepoint(event.pos)
        if is_mine := event.button == pygame.BUTTON_LEFT and is_on_chart:
            self._views.chart.grab(event.pos)
            self.drag(event.pos)
        return bool(is_mine)

    def drag(self, pixel: Pixel) -> None:
        self._wanted = self._views.chart.step_at(pixel[0])
        self.catch_up()

    def catch_up(self) -> None:
        if self._simulation.is_listening:
            self.release()

    def release(self) -> None:
        if self._wanted is not None:
            self._simulation.go_to(self._wanted)
            self._wanted = None
