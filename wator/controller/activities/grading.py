"""Grading in the window: what a teacher has dropped, what to do with it, and the marks."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from pathlib import Path
from threading import Event

from pygame import Rect

from wator.activities.activity import built_in_lessons
from wator.activities.gradebook import (
    Gradebook,
    grade,
    lessons_found_in,
    lessons_named,
    spellings_of,
)
from wator.activities.roster import Enrolled, read_roster
from wator.activities.submissions import Submissions
from wator.controller.activities.contests import Contests
from wator.controller.arrangement import GRADEBOOK, Tabs
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, BUTTON_WIDTH, MARGIN, Dialog, Dialogs
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import UNTIL_CLICKED, Notices
from wator.errors import UserError
from wator.files.disk import atomic_write
from wator.files.table import for_a_spreadsheet
from wator.view import style
from wator.widgets.buttons import Button, Command, Switch
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import Space

TOPIC = "grading"
WARNING = (
    "Grading or a contest runs the Python in every file, which can do anything on this computer "
    "that you can. Go on only if you trust whoever wrote it."
)
DIALOG_WIDTH = 560  # units
SWITCH_HEIGHT = 20
COLUMNS = 3


@dataclass
class Request:
    """What the teacher asks for."""

    place: Path  # a folder or a zip
    students: int
    offered: dict[str, str]  # each lesson's title, by what `lessons_named` takes
    chosen: set[str]
    roster: list[Enrolled] | None = None


@dataclass
class Grading:
    contests: Contests
    tabs: Tabs
    dialogs: Dialogs
    file_dialogs: FileDialogs
    jobs: Jobs
    notices: Notices
    gradebook: Gradebook | None = None
    place: Path = field(default_factory=Path)  # whose work that is
    progress: tuple[int, int] | None = None  # the checks done, and of how many, while it grades
    chosen_row: int = 0
    _cancel: Event = field(default_factory=Event)

    def has_begun(self) -> bool:
        return self.gradebook is not None or self.progress is not None

    def show(self) -> None:
        self.tabs.show(GRADEBOOK)

    def stop(self) -> None:
        self._cancel.set()
        self.progress = None

    def ask_for_work(self) -> None:
        self.file_dialogs.ask_for_folder("Grade", "Use this", self.offer)

    def offer(self, place: Path) -> None:
        """Looks at what is there, which runs nothing, and asks what to do with it."""

        def look() -> Request:
            ours = {lesson.name: lesson.name for lesson in built_in_lessons()}
            handed_in = Submissions([place], list(ours))
            handed_in.refuse_if_empty()
            return Request(place, len(handed_in.students), ours, set(lessons_found_in(handed_in)))

        def ask(request: Request) -> None:
            self.dialogs.show(ClassWorkDialog(request, self))

        self.jobs.when_done(in_background(look), ask, self.fail)

    def grade(self, request: Request) -> None:
        self.stop()
        cancel = self._cancel = Event()

        def note_progress(done: int, total: int) -> None:
            if cancel.is_set():
                raise UserError("Grading was stopped.")
            self.progress = done, total

        def work() -> tuple[Gradebook, Submissions]:
            lessons = lessons_named(name for name in request.offered if name in request.chosen)
            handed_in = Submissions([request.place], spellings_of(lessons))
            return grade(handed_in, lessons, request.roster, note_progress), handed_in

        def finish(result: tuple[Gradebook, Submissions]) -> None:
            if cancel.is_set():
                return
            self.gradebook, handed_in = result
            self.place = request.place
            self.progress = None
            self.chosen_row = 0
            if handed_in.nobodys:
                names = ", ".join(file.name for file in handed_in.nobodys)
                self.notices.tell(f"No student's fish, and so not marked: {names}", TOPIC)

        def fail(reason: str) -> None:
            if not cancel.is_set():
                self.progress = None
                self.fail(reason)

        self.progress = 0, 0
        self.show()
        self.jobs.when_done(in_background(work), finish, fail)

    def ask_to_save(self) -> None:
        if self.gradebook:
            save = partial(self._save, self.gradebook)
            about = "A table for a spreadsheet. Each student's feedback goes in a folder beside it."
            self.file_dialogs.ask_to_write(
                "Save", {".csv": about}, save, f"{self.place.stem} marks"
            )

    def _save(self, gradebook: Gradebook, path: Path) -> None:
        folder = path.with_name(f"{path.stem} feedback")

        def write() -> None:
            with atomic_write(path) as file:
                file.write(for_a_spreadsheet(gradebook.table()))
            gradebook.write_feedback(folder)

        def saved(_: None) -> None:
            self.notices.tell(f"Saved {path}, and the folder {folder.name} beside it.", TOPIC)

        self.notices.tell(f"Saving {path.name}…", TOPIC, UNTIL_CLICKED)
        self.jobs.when_done(in_background(write), saved, self.fail, must_finish=True)

    def fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)


class ClassWorkDialog(Dialog):
    """The lessons that the files name are ticked. With none ticked, Enter holds a contest."""

    title = "A class's work"

    def __init__(self, request: Request, grading: Grading) -> None:
        self._request = request
        self._grading = grading
        self._reason = ""

    @property
    def size(self) -> tuple[int, int]:  # type: ignore[override]
        switches = ceil(len(self._request.offered) / COLUMNS) * SWITCH_HEIGHT
        return DIALOG_WIDTH, 4 * LINE + switches + 2 * BUTTON_HEIGHT + 3 * MARGIN

    def build(self, gui: Gui, space: Space) -> None:
        request = self._request
        who = "1 student" if request.students == 1 else f"{request.students:,} students"
        gui.label(space.top(LINE, 0).rect, f"{request.place.name} has work from {who}.", style.TEXT)
        gui.label(space.top(LINE, MARGIN // 2).rect, "Tick the lessons to grade.")
        self._add_answers(gui, space.bottom(BUTTON_HEIGHT, MARGIN // 2))
        warning = space.bottom(2 * LINE, MARGIN).rect
        Graphic(gui, warning, lambda pen, rect: pen.paragraph(WARNING, rect, style.ACCENT))
        self._add_files(gui, space.bottom(BUTTON_HEIGHT, MARGIN))
        rows = ceil(len(request.offered) / COLUMNS)
        columns = [Space(column, gui.unit) for column in space.columns(COLUMNS)]
        for number, (name, title) in enumerate(request.offered.items()):
            is_on = partial(request.chosen.__contains__, name)
            switch = Command(title, partial(self._switch, name), is_on=is_on)
            Switch(gui, columns[number // rows].top(SWITCH_HEIGHT, 0).rect, switch)

    def _add_files(self, gui: Gui, line: Space) -> None:
        tip = "Pick a lesson of your own, by its .toml"
        Button(
            gui, line.left(BUTTON_WIDTH), Command("My lesson", self._ask_for_lesson, tip), "file"
        )
        tip = "Pick a .csv with the class's names, so that missing work shows"
        Button(
            gui,
            line.left(BUTTON_WIDTH, MARGIN),
            Command("Roster", self._ask_for_roster, tip),
            "file",
        )
        Graphic(gui, line.rect, self._paint_state)

    def _add_answers(self, gui: Gui, line: Space) -> None:
        chosen = self._request.chosen
        grade = Command("Grade", self.accept, "Mark each file", is_possible=lambda: bool(chosen))
        Button(gui, line.right(BUTTON_WIDTH), grade, look="@primary", bold=True)
        tip = "Let their fish compete, in front of the class"
        Button(gui, line.right(BUTTON_WIDTH), Command("Contest", self._hold_contest, tip))
        Button(gui, line.right(BUTTON_WIDTH), Command("Cancel", self.close, "Cancel", "Esc"))

    def _paint_state(self, pen: Pen, rect: Rect) -> None:
        roster = self._request.roster
        words = (
            f"The roster has {len(roster):,} names."
            if roster
            else "With no roster, missing work has no row."
        )
        pen.paragraph(self._reason, rect.inflate(0, 2 * pen.unit), style.DANGER)
        pen.line("" if self._reason else words, rect, style.DIM)

    def _switch(self, name: str) -> None:
        self._request.chosen ^= {name}

    def _ask_for_lesson(self) -> None:
        self._ask_for("My lesson", {".toml": "A lesson's scenario"}, self._add_lesson)

    def _ask_for_roster(self) -> None:
        self._ask_for(
            "Roster", {".csv": "The class's names", ".txt": "A name on each line"}, self._use_roster
        )

    def _ask_for(self, title: str, kinds: dict[str, str], use: Callable[[Path], None]) -> None:
        def take(path: Path) -> None:
            try:
                use(path)
                self._reason = ""
            except (OSError, UserError) as error:
                self._reason = str(error).removeprefix(f"{path.parent}{os.sep}")
            self.close()  # and again, with room for what is new
            self._grading.dialogs.show(self)

        self._grading.file_dialogs.ask_for_others_file(title, kinds, take)

    def _add_lesson(self, path: Path) -> None:
        (lesson,) = lessons_named([str(path)])
        self._request.offered[str(path)] = lesson.name
        self._request.chosen.add(str(path))

    def _use_roster(self, path: Path) -> None:
        self._request.roster = read_roster(path)

    def _hold_contest(self) -> None:
        self.close()
        self._grading.contests.judge(self._request.place)

    def accept(self) -> None:
        if self._request.chosen:
            self.close()
            self._grading.grade(self._request)
        else:
            self._hold_contest()
