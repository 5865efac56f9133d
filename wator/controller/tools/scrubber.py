"""Dragging along the population chart, to go to another step."""

import pygame
from pygame import Event

from wator.controller.stage import Stage
from wator.controller.tools.tool import Tool
from wator.model.simulation import Simulation
from wator.view.style import Pixel


class Scrubber(Tool):
    def __init__(self, simulation: Simulation, stage: Stage) -> None:
        self._simulation, self._stage = simulation, stage

    def press(self, event: Event) -> bool:
        is_on_chart = self._stage.layout.chart.collidepoint(event.pos)
        if is_mine := event.button == pygame.BUTTON_LEFT and is_on_chart:
            self._stage.chart.grab(event.pos)
            self.drag(event.pos)
        return bool(is_mine)

    def drag(self, pixel: Pixel) -> None:
        self._simulation.go_to(self._stage.chart.step_at(pixel[0]))
