"""The marks of a class, with the chosen student's feedback below them."""

from dataclasses import dataclass
from textwrap import wrap

import pygame
from pygame import Event, Rect

from wator.activities.gradebook import Gradebook, Mark
from wator.controller.activities.grading import Grading
from wator.controller.activities.leaderboard import ProgressBanner
from wator.controller.panels.sidebar import Panel
from wator.view import style
from wator.view.text import MONO_WIDTH
from wator.widgets.buttons import Button, Command
from wator.widgets.editor.lettering import picture_of
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.listing import BAR_WIDTH, Listing
from wator.widgets.pen import LINE, Pen, icon
from wator.widgets.space import GAP, Space

BUTTON_WIDTH = 84  # units
ROW = 18
NAME_WIDTH = 130
TOTAL_WIDTH = 40
NOTE_WIDTH = 14
PADDING = 6
TABLES_SHARE = 0.55  # of the height
WHEEL_LINES = 3


@dataclass
class GradebookPanel(Panel):
    grading: Grading

    def contents(self) -> object:
        return id(self.grading.gradebook), self.grading.progress is None

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        grading = self.grading
        gradebook = grading.gradebook
        line = space.top(row + GAP)
        if grading.progress is not None:
            Button(gui, line.right(BUTTON_WIDTH), Command("Stop grading", grading.stop))
            ProgressBanner(gui, space, "Grading", "checks", lambda: grading.progress)
            return
        other = Command("Grade more", grading.ask_for_work, "Pick another zip or folder")
        if gradebook is None:
            Button(gui, line.right(BUTTON_WIDTH), other)
            return
        tip = "Save the table, and a feedback file for each student"
        save = Command("Save marks", grading.ask_to_save, tip)
        Button(gui, line.right(BUTTON_WIDTH), save, look="@primary", bold=True)
        Button(gui, line.right(BUTTON_WIDTH), other)
        title = f"{grading.place.name}: {len(gradebook.rows):,} in the class"
        Graphic(gui, line.rect, lambda pen, rect: pen.line(title, rect, style.ACCENT, bold=True))
        _Headings(gui, space.top(LINE, 2).rect, gradebook)
        rows = max(min(int(space.height * TABLES_SHARE) // ROW, len(gradebook.rows)), 1)
        _Table(gui, space.top(rows * ROW, PADDING).rect, grading, gradebook)
        _Feedback(gui, space.rect, grading, gradebook)


def _columns_in(rect: Rect, unit: int, lessons: int) -> tuple[Rect, list[Rect], Rect, Rect]:
    """For the name, each lesson, the total and the sign of a note."""
    line = Space(rect, unit)
    line.left(PADDING, 0)
    name = line.left(NAME_WIDTH)
    note = line.right(NOTE_WIDTH)
    total = line.right(TOTAL_WIDTH)
    return name, line.columns(lessons, 2), total, note


def _full_width(rect: Rect, table: Rect, unit: int) -> Rect:
    """So that the columns stay under their headings, with a scroll bar or without."""
    return Rect(rect.topleft, (table.width - BAR_WIDTH * unit, rect.height))


class _Headings(Control):
    def __init__(self, gui: Gui, rect: Rect, gradebook: Gradebook) -> None:
        super().__init__(gui, rect, "Headings")
        self._lessons = gradebook.lessons
        line = _full_width(rect, rect, gui.unit)
        self._name, self._cells, self._total, _ = _columns_in(line, gui.unit, len(self._lessons))

    def sync(self) -> None:
        places = zip(self._lessons, self._cells, strict=True)
        pointer = self.gui.mouse_position
        self.tip = next((name for name, cell in places if cell.collidepoint(pointer)), "")

    def paint(self, pen: Pen) -> None:
        pen.line("Student", self._name, style.DIM)
        for lesson, cell in zip(self._lessons, self._cells, strict=True):
            pen.line(lesson.removesuffix("Fish") or lesson, cell, style.DIM, "center")
        pen.line("Total", self._total, style.DIM, "midright")


class _Table(Listing[int]):
    def __init__(self, gui: Gui, rect: Rect, grading: Grading, gradebook: Gradebook) -> None:
        super().__init__(gui, rect, "Marks", lambda: range(len(gradebook.rows)), ROW)
        self._grading = grading
        self._gradebook = gradebook

    def pick(self, item: int) -> None:
        self._grading.chosen_row = item

    def is_chosen(self, item: int) -> bool:
        return item == self._grading.chosen_row

    def sync(self) -> None:
        item = self.item_at(self.gui.mouse_position)
        self.tip = "" if item is None else self._gradebook.rows[item].note

    def paint_item(self, pen: Pen, item: int, rect: Rect) -> None:
        row = self._gradebook.rows[item]
        lessons = self._gradebook.lessons
        line = _full_width(rect, self.rect, pen.unit)
        name, cells, total, note = _columns_in(line, pen.unit, len(lessons))
        pen.line(row.student, name, style.TEXT if row.marks else style.DIM)
        for lesson, cell in zip(lessons, cells, strict=True):
            _paint_mark(pen, row.marks.get(lesson), cell.inflate(0, -4 * pen.unit))
        pen.line(f"{row.total:.2f}", total, style.TEXT, "midright", bold=True)
        if row.note:
            pen.line("!", note, style.ACCENT, "center", bold=True)


def _paint_mark(pen: Pen, mark: Mark | None, cell: Rect) -> None:
    if mark is None:
        pen.line("-", cell, style.DIM, "center")
    elif mark.verdict.result == "pass":
        pen.box(cell, style.mix(style.ABYSS, style.AQUA, 0.25))
        pen.picture(icon("tick", style.AQUA, pen.unit), center=cell.center)
    else:
        color = style.ACCENT if mark.score else style.DANGER
        pen.box(cell, style.mix(style.ABYSS, color, 0.2))
        words = "error" if mark.verdict.result == "error" else f"{min(mark.score, 0.99):.2f}"
        pen.line(words, cell, color, "center")


class _Feedback(Control):
    """As the student will get it. The wheel scrolls it."""

    def __init__(self, gui: Gui, rect: Rect, grading: Grading, gradebook: Gradebook) -> None:
        super().__init__(gui, rect, "Feedback")
        self._grading = grading
        self._gradebook = gradebook
        self._shown = -1
        self._lines: list[str] = []
        self._first = 0

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._first = max(self._first - WHEEL_LINES * event.y, 0)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS, style.EDGE)
        space = Space(self.rect, pen.unit).inset(PADDING)
        columns = max(space.width // MONO_WIDTH, 1)
        if self._shown != self._grading.chosen_row:
            self._shown = self._grading.chosen_row
            text = self._gradebook.feedback(self._gradebook.rows[self._shown])
            self._lines = [
                part for line in text.splitlines() for part in wrap(line, columns) or [""]
            ]
            self._first = 0
        room = max(space.height // LINE, 0)
        self._first = min(self._first, max(len(self._lines) - room, 0))
        if self._first + room < len(self._lines):
            pen.picture(icon("south", style.AQUA, pen.unit), bottomright=space.rect.bottomright)
        for line in self._lines[self._first : self._first + room]:
            picture = picture_of(((line, style.TEXT),), range(columns), pen.unit)
            pen.picture(picture, topleft=space.top(LINE, gap=0).rect.topleft)
