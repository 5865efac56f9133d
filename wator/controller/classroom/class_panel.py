"""The list of lessons, and the way to a contest."""

from dataclasses import dataclass

from pygame import Rect

from wator.activities.lessons import Lesson, built_in_lessons
from wator.controller.classroom.contests import Contests
from wator.controller.classroom.lessons import Lessons
from wator.controller.panels.sidebar import Panel
from wator.view import style
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Graphic, Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen, icon
from wator.widgets.space import GAP, Space

MARK_WIDTH, STATE_WIDTH, EXTRA_HEIGHT = 24, 64, 4  # units


@dataclass
class ClassPanel(Panel):
    lessons: Lessons
    contests: Contests

    def height(self, row: int, room: int) -> int:
        others = LINE + row + EXTRA_HEIGHT + 3 * GAP
        return others + row * max(min(len(built_in_lessons()), (room - others) // row), 2)

    def build(self, gui: Gui, space: Space, row: int) -> None:
        contests = self.contests
        left, right = space.top(row + EXTRA_HEIGHT, 2 * GAP).columns(2)
        tip = "Pick a folder of fish, and see which is best"
        Button(gui, left, Command("Contest", contests.ask_for_folder, tip), "folder")
        tip = "Back to the contest"
        board = Command("Leaderboard", contests.show, tip, is_possible=contests.has_results)
        Button(gui, right, board)
        Graphic(gui, space.top(LINE).rect, self._paint_heading)
        _LessonList(gui, space.rect, self.lessons, row)

    def _paint_heading(self, pen: Pen, rect: Rect) -> None:
        lessons = built_in_lessons()
        passed = sum(map(self.lessons.progress.has_passed, lessons))
        pen.line("Lessons", rect, bold=True)
        pen.line(f"{passed} of {len(lessons)} passed", rect, style.DIM, "midright")


class _LessonList(Listing[Lesson]):
    def __init__(self, gui: Gui, rect: Rect, lessons: Lessons, row: int) -> None:
        super().__init__(gui, rect, "Lessons", built_in_lessons, row)
        self._lessons = lessons

    def pick(self, item: Lesson) -> None:
        self._lessons.open_built_in(item)

    def is_chosen(self, item: Lesson) -> bool:
        return item == self._lessons.lesson

    def sync(self) -> None:
        lesson = self.item_at(self.gui.mouse_position)
        self.tip = f"{lesson.name}: {lesson.handout.caption}" if lesson else ""

    def paint_item(self, pen: Pen, item: Lesson, rect: Rect) -> None:
        line, progress = Space(rect, pen.unit), self._lessons.progress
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
