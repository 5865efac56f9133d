"""What the player can do with a lesson: open it, check their fish, and look at where it failed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from os.path import lexists
from pathlib import Path

from pygame import Rect

from wator.activities.checking import Verdict, check_files
from wator.activities.difference import Difference, Strip
from wator.activities.lessons import Lesson, built_in_lessons
from wator.controller.activities.progress import Progress
from wator.controller.arrangement import CLASS
from wator.controller.code.coding import Coding
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, MARGIN, Dialog, Dialogs, Question
from wator.controller.documents.ocean_files import OceanFiles
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import Notices
from wator.errors import UserError
from wator.files.disk import write_new
from wator.files.scenario import Settings
from wator.files.starter import file_name
from wator.model.fish import Fish, Tuna
from wator.model.species import all_species
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.diagram import paint_cell
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of, wrapped
from wator.widgets.space import GAP, Space

EMPTY_TANK = {"size": 12, "wrap": False, "moves_only": True, "species": {}}
TOPIC = "lesson"


@dataclass
class Lessons:
    simulation: Simulation
    progress: Progress
    coding: Coding
    oceans: OceanFiles
    dialogs: Dialogs
    jobs: Jobs
    notices: Notices
    is_checking: bool = False
    _files: list[Path] = field(default_factory=list)  # that its tank needs; the student's is last
    _awaits_fish: bool = False

    @property
    def lesson(self) -> Lesson | None:
        return self.progress.lesson

    @property
    def species(self) -> type[Fish] | None:
        """The student's, once their file has loaded."""
        return _last_species_in(self._files[-1]) if self._files else None

    def open_built_in(self, lesson: Lesson) -> None:
        """It goes on from the student's file, or else starts one."""
        path = self.progress.file_for(lesson)
        if not (path and path.is_file()):
            path = self.coding.file_dialogs.folder / file_name(f"My{lesson.name}")
        try:
            if not lexists(path):
                write_new(path, lesson.starter())
        except (OSError, UserError) as error:
            self.notices.warn(str(error), TOPIC)
        else:
            self.progress.note(lesson, path)
            self.coding.fish_files.mark_as_own(path)
            self._begin(lesson, [path])

    def open_scenario(self, path: Path) -> bool:
        """Is it a lesson? A teacher's files are worked on where they are."""
        try:
            lesson = Lesson.read(path)
        except (OSError, UserError):
            return False  # opening it as an ocean says what is wrong
        if not (lesson.handout.instructions or lesson.handout.hide):
            return False
        if lesson.is_built_in:  # its starter is to be copied, never changed
            self.open_built_in(lesson)
            return True
        begin = partial(self._begin, lesson, lesson.fish_files)
        if unknown := [
            file for file in lesson.fish_files if file not in self.coding.fish_files.paths
        ]:
            why = f"This lesson comes with {' and '.join(map(str, unknown))}."
            self.coding.file_dialogs.ask_to_run(why, begin)
        else:
            begin()
        return True

    def close(self) -> None:
        self.progress.lesson, self._files, self._awaits_fish = None, [], False

    def show_tank(self) -> None:
        """It stays empty until the student's file loads, so nothing else swims in its place."""
        self._awaits_fish = True
        if not all(map(_last_species_in, self._files)):
            self.simulation.new(Settings.of(EMPTY_TANK))

    def watch(self) -> None:
        if self.lesson and self._awaits_fish and all(map(_last_species_in, self._files)):
            self._awaits_fish = False
            self.oceans.read(self.lesson.path, starts=True, announces=False)

    def can_check(self) -> bool:
        return bool(self.lesson and self._files) and not self.is_checking

    def check(self) -> None:
        """It saves first, and checks in another process."""
        if not (lesson := self.lesson) or not self._files:
            return
        path, answer = self._files[-1], lesson.answer
        self.coding.show_file(path)
        if (source := self.coding.files.get(path)) and source.is_unsaved:
            self.coding.swim()
            if source.is_unsaved:  # it has asked, or has said why not
                return
        if answer is None:
            self.notices.warn("This lesson has no solution.py to check against.", TOPIC)
            return
        self.is_checking = True
        self.notices.tell("Checking…", TOPIC)
        checking = in_background(lambda: next(check_files([path], answer)))
        self.jobs.when_done(checking, partial(self._show, lesson, path), self._fail)

    def _begin(self, lesson: Lesson, files: list[Path]) -> None:
        self.progress.lesson, self._files = lesson, files
        coding = self.coding
        if self.progress.hides(coding.brush.species):
            coding.brush.choose(Tuna)
        coding.close_built_in()
        self.show_tank()
        for path in files:
            if not _last_species_in(path) or path not in coding.fish_files.paths:
                coding.fish_files.run(path, "Loaded", lambda _: self._hush())
        if files:
            coding.show_file(files[-1])
        else:
            coding.tabs.show(CLASS)

    def _hush(self) -> None:
        """The tank shows that a file has loaded. A notice of it would only cover the lesson."""
        for path in filter(_last_species_in, self._files):
            self.notices.withdraw(path)

    def _show(self, lesson: Lesson, path: Path, verdict: Verdict) -> None:
        self.is_checking = False
        if verdict.result == "pass":
            self.progress.note(lesson, path, has_passed=True)
        if lesson != self.lesson:
            return
        self.notices.withdraw(TOPIC)
        if verdict.result == "pass":
            self._congratulate(lesson, verdict)
        elif verdict.difference and (species := self.species):
            load = partial(self._load_case, verdict, species)
            self.dialogs.show(VerdictDialog(verdict.difference, species, load))
        elif all(verdict.detail != notice.text for notice in self.notices.shown):
            self.notices.warn(verdict.detail, TOPIC)

    def _congratulate(self, lesson: Lesson, verdict: Verdict) -> None:
        words = f"{verdict.species} swims just as it should, in every case that was tried."
        lessons = built_in_lessons()
        later = lessons[lessons.index(lesson) + 1 :] if lesson.is_built_in else []
        if later:
            go_on = partial(self.open_built_in, later[0])
            self.dialogs.show(Question("Passed!", words, "Next lesson", go_on))
        else:
            self.dialogs.show(Question("Passed!", words, "Close lesson", self.close))

    def _load_case(self, verdict: Verdict, species: type[Fish]) -> None:
        assert verdict.difference
        loaded = {each.__name__ for each in all_species()}
        name = verdict.species if verdict.species in loaded else species.__name__
        self.oceans.views.camera.fit()
        self.simulation.new(verdict.difference.settings(name))
        step = verdict.difference.step + 1
        self.notices.tell(f"Press Step, and watch step {step}. Tank brings the tank back.", TOPIC)

    def _fail(self, reason: str) -> None:
        self.is_checking = False
        self.notices.warn(reason, TOPIC)


def _last_species_in(path: Path) -> type[Fish] | None:
    own = [each for each in all_species() if vars(each)["_defined_at"][0] == str(path)]
    return own[-1] if own else None


WIDTH, HEADING_WIDTH, MOST_STRIP_HEIGHT, LARGEST_CELL = 560, 110, 110, 40  # units
COLORS = (style.TEXT, style.AQUA, style.DANGER)  # of before, expected and got


class VerdictDialog(Dialog):
    title = "Not yet"

    def __init__(
        self, difference: Difference, species: type[Fish], load_case: Callable[[], object]
    ) -> None:
        self.difference, self._species, self._load_case = difference, species, load_case
        self._words_height = min(len(wrapped(difference.summary, WIDTH, 1)), 4) * LINE
        strip = min(len(difference.before) * LARGEST_CELL, MOST_STRIP_HEIGHT) + LINE + 2 * GAP
        strips = len(difference.strips()) * strip
        self.size = WIDTH, self._words_height + strips + 2 * MARGIN + BUTTON_HEIGHT

    def build(self, gui: Gui, space: Space) -> None:
        line = space.bottom(BUTTON_HEIGHT, MARGIN)
        self.add_answers(gui, line, "Load case")
        gui.label(line.rect, self.difference.edges)
        Graphic(gui, space.rect, self._paint)

    def accept(self) -> None:
        self.close()
        self._load_case()

    def _paint(self, pen: Pen, rect: Rect) -> None:
        space, strips = Space(rect, pen.unit), self.difference.strips()
        pen.paragraph(self.difference.summary, space.top(self._words_height, MARGIN).rect)
        height = space.height // len(strips)
        rows, cols = len(self.difference.before), len(self.difference.before[0])
        across = (space.width - HEADING_WIDTH) // max(len(strip.pictures) for strip in strips)
        cell = min((height - LINE - 2 * GAP) // rows, (across - MARGIN) // cols, LARGEST_CELL)
        for strip, color in zip(strips, COLORS, strict=False):
            self._paint_strip(pen, space.top(height, gap=0), strip, color, max(cell, 2))

    def _paint_strip(
        self, pen: Pen, space: Space, strip: Strip, color: style.Color, cell: int
    ) -> None:
        side = cell * pen.unit
        heading = space.left(HEADING_WIDTH, gap=0).move_to(
            height=len(self.difference.before) * side
        )
        pen.line(strip.heading, heading, color, bold=True)
        for picture, caption in strip.pictures:
            width = max(len(picture[0]) * cell, width_of(caption, 1))
            place = space.left(width, MARGIN)
            frame = Rect(place.topleft, (len(picture[0]) * side, len(picture) * side))
            for row, marks in enumerate(picture):
                for col, mark in enumerate(marks):
                    tile = Rect(place.left + col * side, place.top + row * side, side, side)
                    paint_cell(pen.surface, tile, mark, self._species, pen.unit)
            pen.box(frame.inflate(3 * pen.unit, 3 * pen.unit), None, color)
            below = Rect(place.left, frame.bottom + 2 * pen.unit, place.width, LINE * pen.unit)
            pen.line(caption, below)
