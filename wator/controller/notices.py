"""Messages that show over the ocean for a while. A click sends one away."""

import logging
import math
from collections import deque
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

import pygame
from pygame import Event, Rect

from wator.controller.regions import Regions
from wator.controller.tools.tool import Tool
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.style import Pixel
from wator.widgets.buttons import Command
from wator.widgets.pen import LINE, Pen, icon, width_of, wrapped
from wator.widgets.space import Space

MOST_SHOWN = 4
MOST_LINES = 6
WIDTH = 400
PADDING = 7
CLOSE_WIDTH = 12
NEWS_SECONDS = 4.0
ERROR_SECONDS = 15.0
SECONDS_PER_LETTER = 0.05
UNTIL_CLICKED = math.inf
OCEAN_ERROR = "ocean error"  # the topic of what the ocean could not do, such as run a faulty class


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool
    topic: object  # a newer notice on the same topic takes this one's place
    until: float
    offer: Command | None = None
    step: int = 0  # from which it is true: after a rewind, a species has not died out yet


class Place(NamedTuple):
    """Where a notice was painted."""

    notice: Notice
    box: Rect
    button: Rect | None  # of its offer


class Notices(Tool):
    """Also shows what goes to the "wator" logger, from any thread."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self.places: list[Place] = []
        self._logged = _LogHandler(logging.WARNING)
        logging.getLogger("wator").addHandler(self._logged)

    def tell(
        self,
        text: str,
        topic: object = None,
        seconds: float = NEWS_SECONDS,
        offer: Command | None = None,
        step: int = 0,
    ) -> None:
        until = monotonic() + seconds + SECONDS_PER_LETTER * len(text)
        self._show(Notice(text, False, topic or text, until, offer, step))

    def warn(self, text: str, topic: object = None, seconds: float = ERROR_SECONDS) -> None:
        self._show(Notice(text, True, topic or text, monotonic() + seconds))

    def withdraw(self, topic: object) -> None:
        self.shown = [notice for notice in self.shown if notice.topic != topic]

    def update(self, simulation: Simulation) -> None:
        """Take in what has happened, and drop what is old. An error is over once the ocean runs."""
        if simulation.rate:
            self.withdraw(OCEAN_ERROR)
        for message in simulation.take_messages():
            if message.is_error:
                self.warn(message.text, OCEAN_ERROR, UNTIL_CLICKED)
            else:
                self.tell(message.text, message.topic, step=message.step)
        while self._logged.messages:
            self.tell(self._logged.messages.popleft(), seconds=2 * NEWS_SECONDS)
        now, step = monotonic(), simulation.frame.steps
        self.shown = [each for each in self.shown if each.until > now and each.step <= step]

    def topic_at(self, pixel: Pixel) -> object:
        """That of the notice which covers a pixel, or None."""
        return next(
            (each.notice.topic for each in self.places if each.box.collidepoint(pixel)), None
        )

    def press(self, event: Event) -> bool:
        for notice, box, button in self.places:
            if box.collidepoint(event.pos) and event.button == pygame.BUTTON_LEFT:
                if notice.offer and button and button.collidepoint(event.pos):
                    notice.offer.run()
                else:
                    self.withdraw(notice.topic)
        return self.topic_at(event.pos) is not None

    def paint(self, pen: Pen, regions: Regions) -> None:
        space = Space(regions.ocean, regions.unit).inset(2 * PADDING)
        self.places = [_paint_notice(pen, notice, space) for notice in self.shown]

    def close(self) -> None:
        logging.getLogger("wator").removeHandler(self._logged)

    def _show(self, notice: Notice) -> None:
        self.withdraw(notice.topic)
        if len(self.shown) >= MOST_SHOWN:
            self.shown.remove(min(self.shown, key=lambda each: each.until))
        self.shown.append(notice)


class _LogHandler(logging.Handler):
    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.messages: deque[str] = deque(maxlen=MOST_SHOWN)

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def _paint_notice(pen: Pen, notice: Notice, space: Space) -> Place:
    """Paint it at the top of the space."""
    unit, color = pen.unit, style.DANGER if notice.is_error else style.AQUA
    lines = wrapped(notice.text, WIDTH * unit, unit)
    offer_width = width_of(notice.offer.name, 1, True) + 2 * PADDING if notice.offer else 0
    extras = (offer_width + (PADDING if notice.offer else 0) + CLOSE_WIDTH + 3 * PADDING) * unit
    width = max((width_of(line, unit) for line in lines), default=0) + extras
    row = space.top(min(len(lines), MOST_LINES) * LINE + 2 * PADDING, PADDING).rect
    box = row.inflate(width - row.width, 0)
    pen.card(box, color)
    inside = Space(box, unit).inset(PADDING)
    pen.picture(icon("close", style.DIM, unit), center=inside.right(CLOSE_WIDTH, PADDING).center)
    button = None
    if notice.offer:
        button = inside.right(offer_width, PADDING).inflate(0, PADDING * unit)
        pen.box(button, style.AQUA)
        pen.line(notice.offer.name, button, style.ABYSS, "center", bold=True)
    pen.paragraph("\n".join(lines), inside.rect)
    return Place(notice, box, button)
