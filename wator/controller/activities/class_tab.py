"""The Class tab: the open lesson, which the Code tab shows too, and the list of lessons."""

from dataclasses import dataclass

import pygame
from pygame import Event, Rect

from wator.activities.activity import Activity, built_in_lessons
from wator.controller.activities.contests import Contests
from wator.controller.activities.grading import Grading
from wator.controller.activities.lessons import Lessons
from wator.controller.arrangement import Arrangement
from wator.controller.code.coding import Coding
from wator.controller.docstring import PARAGRAPH_GAP, Paragraph, paragraphs_in
from wator.controller.panels.sidebar import MARGIN, Panel
from wator.model.fish import BasicFish
from wator.view import style
from wator.view.diagram import TILE, paint_diagram
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen, icon
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT = 4  # units
BELOW = 8
PADDING = 6
BUTTON_WIDTH = 56
DIAGRAMS_WIDTH = 280
LEAST_PROSE_WIDTH = 230
LEAST_HEIGHT = 60
MARK_WIDTH = 24
STATE_WIDTH = 64
MOST_SHARE = 0.4  # of the free room, so that the editor keeps the rest


@dataclass
class LessonPanel(Panel):
    lessons: Lessons
    arrangement: Arrangement

    def contents(self) -> object:
        lesson = self.lessons.lesson
        if lesson is None:
            return None
        return lesson, self.lessons.progress.has_passed(lesson)

    def height(self, row: int, room: int) -> int:
        if not self.lessons.lesson:
            return 0
        regions = self.arrangement.regions
        buttons = row + EXTRA_HEIGHT + GAP + BELOW
        width = regions.sidebar.width // regions.unit - 2 * (MARGIN + PADDING)
        wanted = max(map(_height_of, _columns_of(self.lessons.lesson, width))) + 2 * PADDING
        return buttons + min(wanted, max(int(room * MOST_SHARE), LEAST_HEIGHT))

    def build(self, gui: Gui, space: Space, row: int) -> None:
        lesson = self.lessons.lesson
        if lesson is None:
            return
        lessons = self.lessons
        line = space.top(row + EXTRA_HEIGHT)
        space.bottom(BELOW, gap=0)
        close = Command("Close lesson", lessons.close, "Close the lesson. Your file stays.")
        Button(gui, line.right(row), close, "close", named=False, look="@flat")
        tip = "Save, and see whether your fish swims as it should"
        check = Command("Check", lessons.check, tip, is_possible=lessons.can_check)
        _CheckButton(gui, line.right(BUTTON_WIDTH), check, look="@primary", bold=True)
        tank = Command("Tank", lessons.show_tank, "Start the lesson's tank again")
        Button(gui, line.right(BUTTON_WIDTH), tank)
        title = lesson.handout.title or lesson.name
        if lessons.progress.has_passed(lesson):
            title += " (passed)"
        Graphic(gui, line.rect, lambda pen, rect: pen.line(title, rect, style.ACCENT, bold=True))
        _Instructions(gui, space.rect, lesson, lessons)


class _CheckButton(Button):
    def appearance(self) -> object:
        return self.command.is_possible()


class _Instructions(Control):
    """The wheel scrolls them."""

    def __init__(self, gui: Gui, rect: Rect, lesson: Activity, lessons: Lessons) -> None:
        super().__init__(gui, rect, "Instructions")
        self._lessons = lessons
        self._scrolled = 0
        self._inside = Space(rect, gui.unit).inset(PADDING)
        self.columns = _columns_of(lesson, self._inside.width)
        self._hidden = max(max(map(_height_of, self.columns)) - self._inside.height, 0)

    def appearance(self) -> object:
        return self._lessons.species

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._scrolled = min(max(self._scrolled - event.y * TILE, 0), self._hidden)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS, style.EDGE)
        outer = pen.surface.get_clip()
        place = self._inside.rect
        pen.surface.set_clip(place)
        for column in self.columns:
            self._paint_column(pen, place.move(0, -self._scrolled * pen.unit), column)
            place = Space(place, pen.unit).right(DIAGRAMS_WIDTH - GAP)
        pen.surface.set_clip(outer)
        if self._scrolled < self._hidden:
            pen.picture(icon("south", style.AQUA, pen.unit), bottomright=place.bottomright)

    def _paint_column(self, pen: Pen, rect: Rect, paragraphs: list[Paragraph]) -> None:
        space = Space(rect, pen.unit)
        species = self._lessons.species or BasicFish
        for paragraph in paragraphs:
            place = space.top(paragraph.height, PARAGRAPH_GAP)
            if paragraph.is_diagram:
                paint_diagram(pen.surface, place.rect, paragraph.lines, species, pen.unit)
            else:
                for words in paragraph.lines:
                    pen.line(words, place.top(LINE, gap=0).rect)


def _columns_of(lesson: Activity, width: int) -> list[list[Paragraph]]:
    """Where there is room, the diagrams stand beside the words."""
    text = lesson.handout.instructions.strip()
    prose_width = width - DIAGRAMS_WIDTH - PADDING
    paragraphs = paragraphs_in(text, width - PADDING)
    diagrams = [each for each in paragraphs if each.is_diagram]
    if not diagrams or prose_width < LEAST_PROSE_WIDTH:
        return [paragraphs]
    return [[each for each in paragraphs_in(text, prose_width) if not each.is_diagram], diagrams]


def _height_of(paragraphs: list[Paragraph]) -> int:
    return sum(each.height + PARAGRAPH_GAP for each in paragraphs) - PARAGRAPH_GAP


@dataclass
class ClassPanel(Panel):
    lessons: Lessons
    contests: Contests
    grading: Grading
    coding: Coding

    def height(self, row: int, room: int) -> int:
        others = LINE + 2 * (row + EXTRA_HEIGHT) + 4 * GAP
        return others + row * max(min(len(built_in_lessons()), (room - others) // row), 2)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        self._add_teachers_buttons(gui, space.top(row + EXTRA_HEIGHT))
        self._add_contests_buttons(gui, space.top(row + EXTRA_HEIGHT, 2 * GAP))
        Graphic(gui, space.top(LINE).rect, self._paint_heading)
        _LessonList(gui, space.rect, self.lessons, row)

    def _add_teachers_buttons(self, gui: Gui, line: Space) -> None:
        grading = self.grading
        left, right = line.columns(2)
        tip = "Pick a class's zip or folder, and mark it. Or drop it on the window."
        Button(gui, left, Command("Grade", grading.ask_for_work, tip), "tick")
        marks = Command(
            "Gradebook", grading.show, "Back to the marks", is_possible=grading.has_begun
        )
        Button(gui, right, marks)

    def _add_contests_buttons(self, gui: Gui, line: Space) -> None:
        contests = self.contests
        left, middle, right = line.columns(3)
        tip = "Pick a zip or a folder of fish, and see which is best"
        Button(gui, left, Command("Contest", contests.ask_for_entries, tip))
        tip = "Back to the contest"
        board = Command("Leaderboard", contests.show, tip, is_possible=contests.has_begun)
        Button(gui, middle, board)
        tip = "Save the file in the Code tab, and ask whether a contest would take it"
        Button(gui, right, Command("Legal entry?", self._try_entry, tip))

    def _try_entry(self) -> None:
        file = self.coding.shown
        if file is None or file.built_in:
            self.contests.notices.tell("Open your fish in the Code tab first, and then ask again.")
        elif self.coding.save_file(file.path):
            self.contests.try_entry(file.path)

    def _paint_heading(self, pen: Pen, rect: Rect) -> None:
        lessons = built_in_lessons()
        passed = sum(map(self.lessons.progress.has_passed, lessons))
        pen.line("Lessons", rect, bold=True)
        pen.line(f"{passed} of {len(lessons)} passed", rect, style.DIM, "midright")


class _LessonList(Listing[Activity]):
    def __init__(self, gui: Gui, rect: Rect, lessons: Lessons, row: int) -> None:
        super().__init__(gui, rect, "Lessons", built_in_lessons, row)
        self._lessons = lessons

    def pick(self, item: Activity) -> None:
        self._lessons.loader.open(item)

    def is_chosen(self, item: Activity) -> bool:
        return item == self._lessons.lesson

    def sync(self) -> None:
        lesson = self.item_at(self.gui.mouse_position)
        self.tip = f"{lesson.name}: {lesson.handout.caption}" if lesson else ""

    def paint_item(self, pen: Pen, item: Activity, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        progress = self._lessons.progress
        pen.line(
            str(built_in_lessons().index(item) + 1), line.left(MARK_WIDTH), style.DIM, "center"
        )
        line.right(GAP)
        state = line.right(STATE_WIDTH)
        if progress.has_passed(item):
            pen.picture(icon("tick", style.ACCENT, pen.unit), midright=state.midright)
        elif progress.file_for(item):
            pen.line("started", state, style.DIM, "midright")
        pen.line(item.handout.title, line.rect)
