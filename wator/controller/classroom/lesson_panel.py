"""The open lesson: its title, its buttons and its instructions."""

from dataclasses import dataclass

import pygame
from pygame import Event, Rect

from wator.classroom.lessons import Lesson
from wator.controller.classroom.lessons import Lessons
from wator.controller.docstring import PARAGRAPH_GAP, Paragraph, paragraphs_in
from wator.controller.panels.panel import Panel
from wator.model.fish import BasicFish
from wator.view import style
from wator.view.diagram import TILE, paint_diagram
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import LINE, Pen, icon
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT, BELOW, PADDING, BUTTON_WIDTH = 4, 8, 6, 56  # units
DIAGRAMS_WIDTH, LEAST_PROSE_WIDTH, USUAL_HEIGHT = 280, 230, 220
MOST_SHARE = 0.45  # of the free room, so that the editor keeps the rest


@dataclass
class LessonPanel(Panel):
    lessons: Lessons

    def contents(self) -> object:
        lesson = self.lessons.lesson
        return lesson, lesson and self.lessons.progress.has_passed(lesson)

    def height(self, row: int, room: int) -> int:
        return min(int(room * MOST_SHARE), row + USUAL_HEIGHT) if self.lessons.lesson else 0

    def build(self, gui: Gui, space: Space, row: int) -> None:
        if not (lesson := self.lessons.lesson):
            return
        lessons, line = self.lessons, space.top(row + EXTRA_HEIGHT)
        space.bottom(BELOW, gap=0)
        close = Command("Close lesson", lessons.close, "Close the lesson. Your file stays.")
        Button(gui, line.right(row), close, "close", named=False, look="@flat")
        tip = "Save, and see whether your fish swims as it should"
        check = Command("Check", lessons.check, tip, is_possible=lessons.can_check)
        _CheckButton(gui, line.right(BUTTON_WIDTH), check, look="@primary", bold=True)
        tank = Command("Tank", lessons.show_tank, "Start the lesson's tank again")
        Button(gui, line.right(BUTTON_WIDTH), tank)
        has_passed = lessons.progress.has_passed(lesson)
        title = (lesson.handout.title or lesson.name) + " (passed)" * has_passed
        gui.label(line.rect, title, style.ACCENT)
        _Instructions(gui, space.rect, lesson, lessons)


class _CheckButton(Button):
    def appearance(self) -> object:
        return self.command.is_possible()


class _Instructions(Control):
    """Where there is room, the diagrams stand beside the words. The wheel scrolls."""

    def __init__(self, gui: Gui, rect: Rect, lesson: Lesson, lessons: Lessons) -> None:
        super().__init__(gui, rect, "Instructions")
        self._lessons, self._scrolled = lessons, 0
        self._inside = Space(rect, gui.unit).inset(PADDING)
        text, width = lesson.handout.instructions.strip(), self._inside.width - PADDING
        self.columns = [paragraphs_in(text, width)]
        self._prose_width = width - DIAGRAMS_WIDTH
        diagrams = [each for each in self.columns[0] if each.is_diagram]
        if diagrams and self._prose_width >= LEAST_PROSE_WIDTH:
            prose = paragraphs_in(text, self._prose_width)
            self.columns = [[each for each in prose if not each.is_diagram], diagrams]
        self._hidden = max(max(map(_height_of, self.columns)) - self._inside.height, 0)

    def appearance(self) -> object:
        return self._lessons.species

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._scrolled = min(max(self._scrolled - event.y * TILE, 0), self._hidden)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.PANEL_LIGHT, style.EDGE)
        outer, place = pen.surface.get_clip(), self._inside.rect
        pen.surface.set_clip(place)
        for column in self.columns:
            self._paint_column(pen, place.move(0, -self._scrolled * pen.unit), column)
            place = Space(place, pen.unit).right(DIAGRAMS_WIDTH - GAP)
        pen.surface.set_clip(outer)
        if self._scrolled < self._hidden:
            pen.picture(icon("south", style.AQUA, pen.unit), bottomright=place.bottomright)

    def _paint_column(self, pen: Pen, rect: Rect, paragraphs: list[Paragraph]) -> None:
        space, species = Space(rect, pen.unit), self._lessons.species or BasicFish
        for paragraph in paragraphs:
            place = space.top(paragraph.height, PARAGRAPH_GAP)
            if paragraph.is_diagram:
                paint_diagram(pen.surface, place.rect, paragraph.lines, species, pen.unit)
            else:
                for words in paragraph.lines:
                    pen.line(words, place.top(LINE, gap=0).rect)


def _height_of(paragraphs: list[Paragraph]) -> int:
    return sum(each.height + PARAGRAPH_GAP for each in paragraphs) - PARAGRAPH_GAP
