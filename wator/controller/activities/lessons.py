"""What the player can do with an open lesson: check their fish, and look at where it failed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from wator.activities.activity import NO_ANSWER, Activity
from wator.activities.checking import Verdict, check_files
from wator.activities.difference import Difference, Strip
from wator.activities.pictures import SHARK, TUNA, parts_of
from wator.activities.wrong_turn import before_wrong_turn
from wator.controller.activities.loader import Editor, Loader
from wator.controller.activities.progress import PASSED, Progress
from wator.controller.dialogs.dialog import BUTTON_HEIGHT, MARGIN, Dialog, Dialogs, Question
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import Notices
from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.placement import Cell
from wator.model.ocean.text_picture import ARROWS, WATER_MARK
from wator.model.species import all_species
from wator.simulation.simulation import Simulation
from wator.view import sprites, style
from wator.view.camera import Camera
from wator.view.diagram import paint_cell
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, width_of, wrapped
from wator.widgets.space import GAP, Space

TOPIC = "lesson"

# The dialog for a failed check, in units.
WIDTH = 560
HEADING_WIDTH = 110
MOST_STRIP_HEIGHT = 110
LARGEST_CELL = 40
COLORS = (style.TEXT, style.AQUA, style.DANGER)  # of before, expected and got


@dataclass
class Lessons:
    simulation: Simulation
    camera: Camera
    loader: Loader
    progress: Progress
    editor: Editor
    dialogs: Dialogs
    jobs: Jobs
    notices: Notices
    open_why: Callable[[Settings, Ocean, Cell], object]
    is_checking: bool = False

    @property
    def lesson(self) -> Activity | None:
        return self.loader.lesson.activity if self.loader.lesson else None

    @property
    def file(self) -> Path | None:
        return self.loader.lesson.players_file if self.loader.lesson else None

    @property
    def species(self) -> type[Fish] | None:
        """The student's, once their file has loaded."""
        loaded = self.loader.lesson.players_species if self.loader.lesson else []
        return loaded[-1] if loaded else None

    def close(self) -> None:
        self.loader.lesson = None

    def show_tank(self) -> None:
        if self.loader.lesson:
            self.loader.start(self.loader.lesson)

    def can_check(self) -> bool:
        return self.file is not None and not self.is_checking

    def check(self) -> None:
        """It saves first, and checks in another process."""
        lesson = self.lesson
        file = self.file
        if lesson is None or file is None or not self.editor.save_file(file):
            return
        try:
            answer = lesson.answer
        except (OSError, UserError) as error:
            self._fail(str(error))
            return
        if answer is None:
            self._fail(f"This lesson has {NO_ANSWER}.")
            return
        self.is_checking = True
        self.notices.tell("Checking…", TOPIC)
        checking = in_background(lambda: next(check_files([file], answer)))
        self.jobs.when_done(checking, partial(self._show, lesson), self._fail)

    def _show(self, lesson: Activity, verdict: Verdict) -> None:
        self.is_checking = False
        if verdict.result == "pass":
            self.progress.note_result(lesson, PASSED)
        if lesson != self.lesson:
            return
        self.notices.withdraw(TOPIC)
        species = self.species
        if verdict.result == "pass":
            self._congratulate(lesson, verdict)
        elif verdict.difference and species:
            load = partial(self._load_case, verdict, species)
            self.dialogs.show(VerdictDialog(verdict.difference, species, load))
        elif all(verdict.detail != notice.text for notice in self.notices.shown):
            self.notices.warn(verdict.detail, TOPIC)

    def _congratulate(self, lesson: Activity, verdict: Verdict) -> None:
        words = f"{verdict.species} swims just as it should, in every case that was tried."
        words = f"{words} {verdict.detail}".strip()
        if lesson.following:
            go_on = partial(self.loader.open, lesson.following)
            self.dialogs.show(Question("Passed!", words, "Next lesson", go_on))
        else:
            self.dialogs.show(Question("Passed!", words, "Close lesson", self.close))

    def _load_case(self, verdict: Verdict, species: type[Fish]) -> None:
        assert verdict.difference
        loaded = {each.__name__ for each in all_species()}
        name = verdict.species if verdict.species in loaded else species.__name__
        settings = verdict.difference.settings(name)

        def show(found: tuple[Ocean, Cell]) -> None:
            self.camera.fit()
            self.open_why(settings, *found)
            self.notices.tell("This is the case that failed. Tank brings the tank back.", TOPIC)

        finding = in_background(partial(before_wrong_turn, verdict.difference, settings))
        self.jobs.when_done(finding, show, self._fail)

    def _fail(self, reason: str) -> None:
        self.is_checking = False
        self.notices.warn(reason, TOPIC)


class VerdictDialog(Dialog):
    """A failed check: the smallest case, as pictures."""

    title = "Not yet"

    def __init__(
        self, difference: Difference, species: type[Fish], load_case: Callable[[], object]
    ) -> None:
        self.difference = difference
        self._species = species
        self._load_case = load_case
        self._has_kin = difference.has_kin
        self._others = {each.__name__: each for each in all_species()} | {TUNA: Tuna, SHARK: Shark}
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
        space = Space(rect, pen.unit)
        strips = self.difference.strips()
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
            for row, words in enumerate(picture):
                for col, word in enumerate(words):
                    tile = Rect(place.left + col * side, place.top + row * side, side, side)
                    self._paint_cell(pen, tile, word)
            pen.box(frame.inflate(3 * pen.unit, 3 * pen.unit), None, color)
            below = Rect(place.left, frame.bottom + 2 * pen.unit, place.width, LINE * pen.unit)
            pen.line(caption, below)

    def _paint_cell(self, pen: Pen, tile: Rect, word: str) -> None:
        """Among its own kind, the fish whose turn it is has a frame. A new color is a dot."""
        name, arrow, color = parts_of(word)
        paint_cell(pen.surface, tile, WATER_MARK if arrow else name, self._species, pen.unit)
        if not arrow:
            return
        inside = tile.move_to(width=tile.width - pen.unit, height=tile.height - pen.unit)
        species = self._others.get(name, self._species)
        fish = sprites.facing(sprites.icon(species, inside.width), Direction(ARROWS.index(arrow)))
        pen.picture(fish, center=inside.center)
        if not name and self._has_kin:
            pygame.draw.rect(pen.surface, style.ACCENT, inside, pen.unit)
        if color:
            pygame.draw.circle(pen.surface, color, inside.move(-2, 2).topright, inside.width / 5)
