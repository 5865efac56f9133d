"""The stops in the editor's margin, at which a running ocean halts."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import Rect

from wator.controller.notices import Notices
from wator.model.species.statements import Stop, line_to_stop_at, stopped_lines
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.widgets.editor.overlay import RowPlace
from wator.widgets.pen import Pen

STOPS_TOPIC = "stops"
DOT_SIDE = 8  # units
DOT_LEFT = 2


class Stops:
    def __init__(self, simulation: Simulation, notices: Notices) -> None:
        self._simulation = simulation
        self._notices = notices
        self.all: list[Stop] = []

    def switch(self, file: str, text: str, number: int) -> None:
        """Sets a stop on a line, or takes away the one that is there."""
        is_stopped = number in stopped_lines(self.all, file, text)
        line = number if is_stopped else line_to_stop_at(text, number)
        if line is None:
            self._notices.tell("A stop goes on a line inside a method.", STOPS_TOPIC)
            return
        others = [stop for stop in self.all if stop.number_in(file, text) != line]
        if others == self.all:
            self._notices.tell(
                f"The ocean will halt before any fish runs line {line}.", STOPS_TOPIC
            )
            self._use([*others, Stop(file, text, line)])
        else:
            self._notices.withdraw(STOPS_TOPIC)
            self._use(others)

    def clear(self) -> None:
        self._use([])

    def _use(self, stops: list[Stop]) -> None:
        self.all = stops
        self._simulation.set_stops(stops)


@dataclass
class StopMargin:
    """An editor's overlay, for one file."""

    stops: Stops
    file: str
    text: Callable[[], str]

    def paint(self, pen: Pen, places: list[RowPlace]) -> None:
        numbers = stopped_lines(self.stops.all, self.file, self.text())
        for place in places:
            if place.row + 1 in numbers:
                dot = Rect(0, 0, DOT_SIDE * pen.unit, DOT_SIDE * pen.unit)
                dot.midleft = place.band.move(DOT_LEFT * pen.unit, 0).midleft
                pygame.draw.rect(pen.surface, style.DANGER, dot, border_radius=3 * pen.unit)

    def click(self, row: int, is_in_margin: bool) -> bool:
        if is_in_margin:
            self.stops.switch(self.file, self.text(), row + 1)
        return is_in_margin
