"""Messages that show for a while, beside the ocean. A click sends one away."""

import logging
import math
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import pygame
from pygame import Event, Rect

from wator.controller.regions import Regions
from wator.controller.tools import Tool
from wator.simulation.frame import Cell
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.style import Color, Pixel
from wator.widgets.buttons import Command
from wator.widgets.pen import LINE, Pen, icon, width_of, wrapped
from wator.widgets.space import Space

MOST_SHOWN = 4
MOST_WAITING = 100  # warnings from one frame
MOST_LINES = 8
MOST_HEIGHT = 220  # of them all, unless the newest alone needs more
PADDING, MARGIN = 7, 6
CLOSE_WIDTH = 12
NEWS_SECONDS = 4.0
ERROR_SECONDS = 15.0
SECONDS_PER_LETTER = 0.05
UNTIL_CLICKED = math.inf
OCEAN_ERROR = "ocean error"  # the topic of what the ocean could not do, such as run a faulty class
NEWS, WARNING, ERROR = style.AQUA, style.ACCENT, style.DANGER
HELD_BACK_SHARE = 0.5  # an ocean that reaches less of the chosen speed is being held back
HELD_BACK_SECONDS = 2.0  # for so long, since the first steps are always slow
PLACE = re.compile(r"(?P<file>[^:\n]+), line (?P<line>\d+): (?P<words>.*)", re.DOTALL)


class Remark(NamedTuple):
    """About a line of a student's file. The editor marks that line."""

    file: str
    line: int
    words: str
    color: Color
    is_quiet: bool = False


@dataclass(frozen=True)
class Notice:
    text: str
    color: Color
    topic: object  # a newer notice on the same topic takes this one's place
    until: float
    offer: Command | None = None
    step: int = 0  # from which it is true: after a rewind, a species has not died out yet

    @property
    def is_error(self) -> bool:
        return self.color == ERROR


class Place(NamedTuple):
    """Where a notice is."""

    notice: Notice
    box: Rect
    button: Rect | None  # of its offer


class Notices(Tool):
    """Also shows what goes to the "wator" logger, from any thread."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self.places: list[Place] = []
        self.tells_ocean_news = True  # such as that a species has died out
        self.offer_for_failure: Callable[[Cell], Command | None] = lambda _: None
        self._warnings: dict[str, Remark] = {}  # by the whole message
        self._unsaid_plain: dict[str, str] = {}  # the species that each such message is about
        self._kept_up_at = 0.0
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
        until = perf_counter() + seconds + SECONDS_PER_LETTER * len(text)
        self._show(Notice(text, NEWS, topic or text, until, offer, step))

    def warn(
        self,
        text: str,
        topic: object = None,
        seconds: float = ERROR_SECONDS,
        offer: Command | None = None,
    ) -> None:
        self._show(Notice(text, ERROR, topic or text, perf_counter() + seconds, offer))

    def withdraw(self, topic: object) -> None:
        self.shown = [notice for notice in self.shown if notice.topic != topic]

    def remarks_on(self, file: Path) -> list[Remark]:
        """The gravest come last."""
        warnings = sorted(self._warnings.values(), key=lambda remark: not remark.is_quiet)
        errors = [_remark_in(notice.text, ERROR) for notice in self.shown if notice.is_error]
        return [each for each in (*warnings, *errors) if each and each.file == file.name]

    def withdraw_warnings(self, file: Path) -> None:
        """As it is about to run again. Those that still hold will then be given again."""
        old = [text for text, remark in self._warnings.items() if remark.file == file.name]
        for text in old:
            del self._warnings[text]
            self._unsaid_plain.pop(text, None)
            self.withdraw(text)

    def update(self, simulation: Simulation) -> None:
        """Take in what has happened, and drop what is old. An error is over once the ocean runs."""
        if simulation.rate:
            self.withdraw(OCEAN_ERROR)
        for message in simulation.take_messages():
            if message.is_error:
                offer = self.offer_for_failure(message.cell) if message.cell else None
                self.warn(message.text, OCEAN_ERROR, UNTIL_CLICKED, offer)
            elif self.tells_ocean_news:
                self.tell(message.text, message.topic, step=message.step)
        while self._logged.records:
            self._take_warning(self._logged.records.popleft())
        self._tell_what_holds_back(simulation)
        now = perf_counter()
        step = simulation.frame.steps
        self.shown = [each for each in self.shown if each.until > now and each.step <= step]

    def topic_at(self, pixel: Pixel) -> object:
        """That of the notice which covers a pixel, or None."""
        for place in self.places:
            if place.box.collidepoint(pixel):
                return place.notice.topic
        return None

    def press(self, event: Event) -> bool:
        for notice, box, button in self.places:
            if box.collidepoint(event.pos) and event.button == pygame.BUTTON_LEFT:
                if notice.offer and button and button.collidepoint(event.pos):
                    notice.offer.run()
                else:
                    self.withdraw(notice.topic)
        return self.topic_at(event.pos) is not None

    def arrange(self, regions: Regions) -> None:
        """The oldest is lowest. When room is short, the older ones wait for the newer to go."""
        space = Space(regions.notices, regions.unit).inset(MARGIN)
        heights = [_height_of(notice, space.width) + MARGIN for notice in self.shown]
        room = min(space.height, MOST_HEIGHT)
        first = 0
        while first < len(heights) - 1 and sum(heights[first:]) > room:
            first += 1
        self.places = [_place(notice, space) for notice in self.shown[first:]]

    def paint(self, pen: Pen) -> None:
        for place in self.places:
            _paint_notice(pen, place)

    def top_within(self, rect: Rect) -> int:
        """How far down something that they may cover is still in sight."""
        return min([rect.bottom, *(each.box.top for each in self.places)])

    def close(self) -> None:
        logging.getLogger("wator").removeHandler(self._logged)

    def _take_warning(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        plain_species = getattr(record, "plain_species", None)
        remark = _remark_in(text, WARNING)
        if remark and plain_species:
            self._warnings[text] = remark._replace(color=style.DIM, is_quiet=True)
            self._unsaid_plain[text] = plain_species
            return
        if remark:
            self._warnings[text] = remark
        self._show_warning(text)

    def _tell_what_holds_back(self, simulation: Simulation) -> None:
        """That a species runs as plain Python matters only once the ocean cannot keep up."""
        if not 0 < simulation.rate < HELD_BACK_SHARE * simulation.speed:
            self._kept_up_at = perf_counter()
        elif perf_counter() - self._kept_up_at >= HELD_BACK_SECONDS:
            living = {each.__name__ for each, count in simulation.frame.counts.items() if count}
            for text in [text for text, name in self._unsaid_plain.items() if name in living]:
                del self._unsaid_plain[text]
                self._show_warning(text)

    def _show_warning(self, text: str) -> None:
        self._show(Notice(text, WARNING, text, perf_counter() + ERROR_SECONDS))

    def _show(self, notice: Notice) -> None:
        self.withdraw(notice.topic)
        if len(self.shown) >= MOST_SHOWN:
            self.shown.remove(min(self.shown, key=lambda each: each.until))
        self.shown.append(notice)


class _LogHandler(logging.Handler):
    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.records: deque[logging.LogRecord] = deque(maxlen=MOST_WAITING)

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


def _remark_in(text: str, color: Color) -> Remark | None:
    found = PLACE.match(text)
    return Remark(found["file"], int(found["line"]), found["words"], color) if found else None


def _offer_width(notice: Notice) -> int:
    return width_of(notice.offer.name, 1, True) + 2 * PADDING if notice.offer else 0


def _lines_of(notice: Notice, width: int) -> tuple[str, ...]:
    offer = _offer_width(notice) + PADDING if notice.offer else 0
    return wrapped(notice.text, width - offer - CLOSE_WIDTH - 3 * PADDING, 1)


def _height_of(notice: Notice, width: int) -> int:
    return min(len(_lines_of(notice, width)), MOST_LINES) * LINE + 2 * PADDING


def _place(notice: Notice, space: Space) -> Place:
    """At the bottom of the space."""
    height = min(_height_of(notice, space.width), max(space.height, LINE + 2 * PADDING))
    box = space.bottom(height, MARGIN)
    inside = box.inset(PADDING)
    inside.right(CLOSE_WIDTH, PADDING)
    button = inside.right(_offer_width(notice))
    button.inflate_ip(0, (LINE + PADDING) * space.unit - button.height)
    return Place(notice, box.rect, button if notice.offer else None)


def _paint_notice(pen: Pen, place: Place) -> None:
    notice = place.notice
    box = Space(place.box, pen.unit)
    color = notice.color
    inside = box.inset(PADDING)
    pen.box(box.rect, style.mix(style.PANEL, color, 0.1), color)
    pen.picture(icon("close", style.DIM, pen.unit), center=inside.right(CLOSE_WIDTH).center)
    if notice.offer and place.button:
        pen.box(place.button, style.AQUA)
        pen.line(notice.offer.name, place.button, style.ABYSS, "center", bold=True)
    pen.paragraph("\n".join(_lines_of(notice, box.width)), inside.rect)
