"""The dialog with the map of the puzzles. Nothing is locked: a click opens any of them."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

import pygame
from pygame import Event, Rect

from wator.activities.activity import Activity, built_in_puzzles
from wator.controller.activities.progress import Progress
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, Dialog
from wator.view import style
from wator.view.sea_map import Chapter, Stop, paint_map, places_of_stops
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import GAP, Space

# Lengths are in units.
WIDTH = 1180
BAND_HEIGHT = 116
PLAY_WIDTH = 130
TOTAL_WIDTH = 210
INVITATION = "You win by writing the fish. Click any puzzle: none is locked."


class PuzzleMap(Dialog):
    title = "Puzzles"
    closing_keys = ("Escape", "Ctrl+M")

    def __init__(
        self, progress: Progress, waiting: Activity, open_puzzle: Callable[[Activity], object]
    ) -> None:
        """`waiting` is the puzzle that Enter opens."""
        self._waiting = waiting
        self._open = open_puzzle
        self.chapters = _chapters(progress, waiting)
        self.size = WIDTH, len(self.chapters) * BAND_HEIGHT + BUTTON_HEIGHT + 2 * GAP

    def build(self, gui: Gui, space: Space) -> None:
        line = space.bottom(BUTTON_HEIGHT, 2 * GAP)
        number = built_in_puzzles().index(self._waiting) + 1
        play = Command(f"Play puzzle {number}", self.accept, self._waiting.handout.title, "Enter")
        Button(gui, line.right(PLAY_WIDTH, 3 * GAP), play, "start", look="@primary", bold=True)
        Graphic(gui, line.right(TOTAL_WIDTH), self._paint_total)
        chart = _Map(gui, space.rect, self.chapters, self._pick)
        Graphic(gui, line.rect, partial(_paint_caption, chart))

    def accept(self) -> None:
        self._pick(self._waiting)

    def _pick(self, puzzle: Activity) -> None:
        self.close()
        self._open(puzzle)

    def _paint_total(self, pen: Pen, rect: Rect) -> None:
        stars = [stop.stars for chapter in self.chapters for stop in chapter.stops]
        solved = sum(map(any, stars))
        words = f"{solved} of {len(stars)} solved, {sum(map(sum, stars))} stars"
        pen.line(words, rect, style.ACCENT, "midright", bold=True)


class _Map(Control):
    def __init__(
        self, gui: Gui, rect: Rect, chapters: list[Chapter], pick: Callable[[Activity], None]
    ) -> None:
        super().__init__(gui, rect, "Map")
        self._chapters = chapters
        self._pick = pick
        self.places = places_of_stops(rect, chapters, gui.unit)

    @property
    def pointed(self) -> Activity | None:
        for puzzle, place in zip(built_in_puzzles(), self.places, strict=True):
            if place.collidepoint(self.gui.mouse_position):
                return puzzle
        return None

    def handle(self, event: Event) -> None:
        is_click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if is_click and self.pointed:
            self._pick(self.pointed)

    def paint(self, pen: Pen) -> None:
        paint_map(pen.surface, self.rect, self._chapters, self.gui.mouse_position, pen.unit)
        pen.box(self.rect, None, style.EDGE)


def _paint_caption(chart: _Map, pen: Pen, rect: Rect) -> None:
    if chart.pointed:
        handout = chart.pointed.handout
        pen.line(f"{handout.title}: {handout.caption}", rect)
    else:
        pen.line(INVITATION, rect, style.DIM)


def _chapters(progress: Progress, waiting: Activity) -> list[Chapter]:
    chapters = []
    numbered = enumerate(built_in_puzzles(), 1)
    for title, members in groupby(numbered, lambda pair: pair[1].handout.chapter):
        stops = [
            Stop(number, puzzle.handout.title, progress.stars_of(puzzle), puzzle == waiting)
            for number, puzzle in members
        ]
        chapters.append(Chapter(title, stops))
    return chapters
