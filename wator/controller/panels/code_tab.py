"""The Code tab: the editor under its buttons, and below it what the fish print."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pygame
from pygame import Event, Rect

from wator.controller.code.coding import CodeFile, Coding
from wator.controller.code.stops import StopMargin, Stops
from wator.controller.code.words import words_at
from wator.controller.notices import Notices
from wator.controller.panels.sidebar import Panel
from wator.simulation.printout import Line, Lines
from wator.simulation.simulation import Simulation
from wator.view import style
from wator.view.text import MONO_WIDTH
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.editor.completion import WordsAt
from wator.widgets.editor.editor import Editor
from wator.widgets.editor.lettering import picture_of
from wator.widgets.editor.search import add_search_bar
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.pen import LINE, Pen, icon, width_of
from wator.widgets.space import GAP, Space

EXTRA_HEIGHT, PADDING, FILE_WIDTH, MENU_WIDTH = 4, 8, 220, 14  # units
INVITATION_HEIGHT, LARGE_BUTTON = 130, (150, 36)
INVITATION = (
    "A species is a few lines of Python.",
    "Change them, and your fish change while they swim.",
)
CONSOLE_ROWS = 5  # of the sidebar's rows


@dataclass
class CodePanel(Panel):
    commands: Commands
    coding: Coding
    stops: Stops

    def contents(self) -> object:
        file = self.coding.shown
        if file is None:
            return None
        is_in_tank = self.coding.tank.is_showing
        return file, file.has_conflict, file.search.is_open, self.coding.text_size.value, is_in_tank

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        file = self.coding.shown
        line = space.top(row + EXTRA_HEIGHT)
        if file and not file.built_in:
            add_button(gui, line, self.commands["Swim"], "@primary")
        add_button(gui, line, self.commands["Why"])
        add_button(gui, line, self.commands["Load fish"])
        if file:
            add_button(gui, line, self.commands["New fish"])
        if file and not (file.built_in or self.coding.tank.is_showing):
            tip = "Watch a few of this file's fish in a small tank. The ocean waits."
            tank = Command("Tank", self.coding.switch_tank, tip, is_possible=self._can_enter_tank)
            add_button(gui, line, tank)
        place = line.left(min(line.width - row - GAP, FILE_WIDTH), gap=0)
        _FileButton(gui, place, self.coding, file)
        if file is None:
            self._add_invitation(gui, space)
            return
        close = Command(
            "Close file", self.coding.close, "Close it. The next start will not load it."
        )
        Button(gui, line.left(row), close, "close", named=False, look="@flat")
        if self.coding.tank.is_showing:
            self._add_way_out_of_tank(gui, space.top(row))
        self.add_editor(gui, space, row, file, words_at)

    def add_editor(self, gui: Gui, space: Space, row: int, file: CodeFile, words: WordsAt) -> None:
        self._add_warning(gui, space, row, file)
        if file.search.is_open:
            add_search_bar(gui, space.top(row), file.search)
        text_size = self.coding.text_size.value
        editor = Editor(gui, space.rect, file.search, words, self.coding.line_notes, text_size)
        editor.overlay = StopMargin(self.stops, str(file.path), lambda: file.code.text)

    def _can_enter_tank(self) -> bool:
        return bool(self.coding.shown_species)

    def _add_way_out_of_tank(self, gui: Gui, line: Space) -> None:
        tip = "Set your fish loose in the ocean that you left"
        add_button(gui, line, Command("Big ocean", self.coding.switch_tank, tip))
        Graphic(gui, line.rect, lambda pen, rect: pen.line(self.coding.tank.note, rect, style.DIM))

    def _add_warning(self, gui: Gui, space: Space, row: int, file: CodeFile) -> None:
        coding = self.coding
        if file.built_in:
            line = space.top(row)
            ask = partial(coding.ask_for_copy, file.built_in)
            copy = Command("Make my own copy", ask, "Start a file from this class")
            add_button(gui, line, copy, "@primary")
            gui.label(line.rect, "Built in, so it can only be read.")
        elif file.has_conflict:
            line = space.top(row)
            add_button(gui, line, Command("Use the disk's", coding.revert, "Ctrl+Z undoes it"))
            add_button(gui, line, Command("Keep mine", coding.swim, "Save over that change"))
            gui.label(line.rect, "The file has changed on disk.", style.ACCENT)

    def _add_invitation(self, gui: Gui, space: Space) -> None:
        middle = Space(
            space.rect.inflate(0, (INVITATION_HEIGHT - space.height) * gui.unit), gui.unit
        )
        button = Rect((0, 0), LARGE_BUTTON).scale_by(gui.unit)
        button.center = middle.bottom(LARGE_BUTTON[1]).rect.center
        Graphic(gui, middle.rect, _paint_invitation)
        Button(gui, button, self.commands["New fish"], "new", look="@primary", bold=True)


class _FileButton(Button):
    """The shown file's name, with a star while it is unsaved."""

    def __init__(self, gui: Gui, rect: Rect, coding: Coding, file: CodeFile | None) -> None:
        command = Command("Open code", coding.ask_to_show, "Your files, and the built-in species")
        super().__init__(gui, rect, command, named=False)
        self._file = file

    def paint(self, pen: Pen) -> None:
        file = self._file
        line = Space(self.rect, pen.unit).inset(GAP)
        line.rect.y -= pen.unit
        pen.picture(icon("menu", style.DIM, pen.unit), center=line.right(MENU_WIDTH, 0).center)
        if file and file.is_unsaved:
            pen.line(f"* {file.path.name}", line.rect, style.ACCENT)
        else:
            pen.line(file.path.name if file else self.name, line.rect)


def add_button(gui: Gui, line: Space, command: Command, look: str | None = None) -> None:
    """At the right end of the line."""
    width = width_of(command.name, 1, bold=bool(look)) + 2 * PADDING
    Button(gui, line.right(width), command, look=look, bold=bool(look))


def _paint_invitation(pen: Pen, rect: Rect) -> None:
    space = Space(rect, pen.unit)
    pen.line("Write a fish", space.top(2 * LINE, 2 * GAP).rect, style.TEXT, "center", True, zoom=2)
    for words in INVITATION:
        pen.line(words, space.top(LINE, gap=2).rect, style.DIM, "center")


@dataclass
class ConsolePanel(Panel):
    simulation: Simulation
    notices: Notices
    hides_while_empty: bool = False

    def contents(self) -> object:
        return self._is_hidden, self._has_two_sides

    @property
    def _is_hidden(self) -> bool:
        printout = self.simulation.printout
        return self.hides_while_empty and not (printout.others.read() or printout.followed.read())

    @property
    def _has_two_sides(self) -> bool:
        """What a fish printed stays after its death."""
        return bool(self.simulation.frame.followed or self.simulation.printout.followed.read())

    def height(self, row: int, room: int) -> int:
        return 0 if self._is_hidden else CONSOLE_ROWS * row + GAP

    def build(self, gui: Gui, space: Space, row: int) -> None:
        if self._is_hidden:
            return
        space.top(GAP, gap=0)
        printout = self.simulation.printout
        bottom_of = self.notices.top_within
        if self._has_two_sides:
            left, right = space.columns(2)
            _Console(gui, left, "Console", "The other fish", printout.others, bottom_of)
            _Console(gui, right, "Followed", "The fish you follow", printout.followed, bottom_of)
        else:
            _Console(gui, space.rect, "Console", "What print() says", printout.others, bottom_of)


class _Console(Control):
    """The newest lines, above any notices. The wheel looks further back."""

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        name: str,
        heading: str,
        lines: Lines,
        bottom_of: Callable[[Rect], int],
    ) -> None:
        super().__init__(gui, rect, name)
        self._heading = heading
        self._lines = lines
        self._bottom_of = bottom_of
        self._rows_back = 0

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            self._rows_back = max(self._rows_back + event.y, 0)

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS, style.EDGE)
        in_sight = Rect(
            self.rect.topleft, (self.rect.width, self._bottom_of(self.rect) - self.rect.top)
        )
        space = Space(in_sight, pen.unit).inset(GAP)
        pen.line(self._heading, space.top(LINE, gap=0).rect, style.DIM)
        lines = self._lines.read()
        rows = max(space.height // LINE, 0)
        self._rows_back = min(self._rows_back, max(len(lines) - rows, 0))
        end = len(lines) - self._rows_back
        columns = space.width // MONO_WIDTH
        for line in lines[max(end - rows, 0) : end]:
            _paint_line(pen, line, space.top(LINE, gap=0).rect, columns)


def _paint_line(pen: Pen, line: Line, rect: Rect, columns: int) -> None:
    times = f" ×{line.times:,}" if line.times > 1 else ""
    runs = (line.text[: max(columns - len(times), 0)], style.TEXT), (times, style.AQUA)
    pen.picture(picture_of(runs, range(columns), pen.unit), topleft=rect.topleft)
