"""The Code tab while it holds a puzzle: the task, the words, the editor and the small oceans."""

from dataclasses import dataclass
from functools import partial

import pygame
from pygame import Event, Rect

from wator.activities.activity import Activity
from wator.controller.activities.puzzles import Puzzles
from wator.controller.arrangement import Arrangement
from wator.controller.code.words import explained, words_among
from wator.controller.panels.code_tab import CodePanel, ConsolePanel, add_button
from wator.controller.panels.sidebar import MARGIN, Panel
from wator.view import sprites, style, waters
from wator.view.sea_map import paint_stars, write_over_water
from wator.view.text import MONO_WIDTH
from wator.view.thumbnails import paint_thumbnails, places_of_thumbnails
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.editor.completion import Word
from wator.widgets.editor.lettering import colored, picture_of
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import LINE, Pen, width_of, wrapped
from wator.widgets.space import GAP, Space

# Lengths are in units.
PADDING = 8
RUN_HEIGHT = 32
RUN_WIDTH = 92
NEXT_WIDTH = 72
STAR_WIDTH = 13
TEXT_ROW = 17
MOST_WORD_ROWS = 7
FEWEST_WORD_ROWS = 2
EDITOR_SHARE = 0.48  # of the room, which the words leave it if they can
TASK_SHARE = 0.36  # at most
EXAMPLE_SHARE = 0.5  # of a word's row, at most
ROOMY_BANNER = 160
ROOMY_RUN_LINE = 590  # a shorter one has no room for the stars, which go above it
NEW_WIDTH = 30
HINT_WIDTH = 52


@dataclass
class PuzzlePanel(Panel):
    commands: Commands
    puzzles: Puzzles
    code: CodePanel
    console: ConsolePanel
    arrangement: Arrangement

    def contents(self) -> object:
        puzzles = self.puzzles
        thumbnails = self.arrangement.regions.thumbnails
        below = self.code.contents(), self.console.contents(), self._top_of_notices
        return puzzles.puzzle, puzzles.hints, thumbnails, below

    @property
    def _top_of_notices(self) -> int:
        return self.puzzles.notices.top_within(self.arrangement.regions.sidebar)

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        puzzle = self.puzzles.puzzle
        file = self.code.coding.shown
        if puzzle is None or file is None:
            return
        regions = self.arrangement.regions
        room = space.height
        Graphic(gui, regions.corner, partial(self._paint_banner, puzzle))
        _Thumbnails(gui, regions.thumbnails, self.puzzles)
        self._add_heading(gui, space.top(row), puzzle.handout.caption)
        lines = _task_lines(puzzle, self.puzzles.hints, space.width - 3 * PADDING)
        height = min(len(lines), int(room * TASK_SHARE) // TEXT_ROW) * TEXT_ROW + 2 * PADDING
        _Task(gui, space.top(height).rect, lines, self.puzzles.waters.accent)
        words = [explained(name) for name in puzzle.words]
        spare = space.height - RUN_HEIGHT - int(room * EDITOR_SHARE)
        rows = min(len(words), MOST_WORD_ROWS, max(spare // TEXT_ROW, FEWEST_WORD_ROWS))
        if rows:
            _WordList(gui, space.top(rows * TEXT_ROW).rect, words, puzzle.handout.words)
        self._add_run_line(gui, space)
        covered = (space.rect.bottom - self._top_of_notices) // gui.unit
        if 0 < covered < space.height // 2:  # a message must not hide the line that it is about
            space.bottom(covered)
        self.code.add_editor(gui, space, row, file, partial(words_among, puzzle.words))

    def _add_heading(self, gui: Gui, line: Space, caption: str) -> None:
        puzzles = self.puzzles
        close = Command("Close puzzle", puzzles.close, "Close the puzzle. Your code stays.")
        Button(gui, line.right(line.height), close, "close", named=False, look="@flat")
        add_button(gui, line, self.commands["Puzzles"])
        add_button(gui, line, Command("Why", puzzles.ask_why, "See your fish's turn, line by line"))
        tip = "Put back the code that this puzzle began with. Ctrl+Z undoes it."
        add_button(gui, line, Command("Start over", puzzles.start_over, tip))
        name = f"Hint {len(puzzles.hints) + 1}" if puzzles.hints and puzzles.has_hint() else "Hint"
        hint = Command(name, puzzles.show_hint, "It costs no star", is_possible=puzzles.has_hint)
        Button(gui, line.right(HINT_WIDTH), hint)
        accent = puzzles.waters.accent
        fits = width_of(caption[:200], 1, bold=True) <= line.width
        heading = caption if caption and fits else "Your task"
        Graphic(gui, line.rect, lambda pen, rect: pen.line(heading, rect, accent, bold=True))

    def _add_run_line(self, gui: Gui, space: Space) -> None:
        puzzles = self.puzzles
        above = None if space.width >= ROOMY_RUN_LINE else space.top(RUN_HEIGHT)
        line = space.top(RUN_HEIGHT)
        run = Command("Run", self.code.coding.swim, "Save your code, and try it", "Ctrl+S")
        Button(gui, line.left(RUN_WIDTH), run, "start", look="@primary", bold=True)
        _NextButton(gui, line.right(NEXT_WIDTH), puzzles)
        _Pars(gui, (above or line).rect, puzzles)

    def _paint_banner(self, puzzle: Activity, pen: Pen, rect: Rect) -> None:
        look = self.puzzles.waters
        box = Space(rect, pen.unit).inset(MARGIN)
        picture = waters.landscape(look, box.rect.size, waters.GRAIN * pen.unit)
        pen.picture(picture, topleft=box.rect.topleft)
        pen.surface.set_clip(box.rect)
        inside = box.inset(PADDING)
        is_roomy = inside.width >= ROOMY_BANNER
        top = inside.top(LINE, 2)
        stars = (top if is_roomy else inside.bottom(LINE)).right(3 * STAR_WIDTH)
        heading = self.puzzles.heading.upper()
        write_over_water(pen.surface, heading, style.TEXT, pen.unit, midleft=top.rect.midleft)
        paint_stars(pen.surface, self.puzzles.progress.stars_of(puzzle), stars.center, pen.unit)
        title = puzzle.handout.title
        zoom = 2 if width_of(title[:80], 2, bold=True) <= inside.width else 1
        corner = inside.rect.topleft
        write_over_water(pen.surface, title, look.accent, zoom * pen.unit, topleft=corner)
        pen.surface.set_clip(None)
        pen.box(box.rect, None, style.EDGE)


_Line = tuple[str, style.Color | None]  # with no color, it is code


def _task_lines(puzzle: Activity, hints: tuple[str, ...], width: int) -> list[_Line]:
    lines = _lines_of(puzzle.handout.instructions, style.TEXT, width)
    for number, hint in enumerate(hints, 1):
        lines += _lines_of(f"Hint {number}: {hint.strip()}", style.ACCENT, width)
    return lines


def _lines_of(words: str, color: style.Color, width: int) -> list[_Line]:
    """A paragraph that is indented is code, and keeps its lines."""
    lines: list[_Line] = []
    for paragraph in words.strip("\n").split("\n\n"):
        if paragraph.startswith(" "):
            lines += [(line, None) for line in paragraph.splitlines()]
        else:
            prose = " ".join(paragraph.replace("`", "").split())
            lines += [(line, color) for line in wrapped(prose, width, 1)]
    return lines


def _paint_code(pen: Pen, code: str, rect: Rect) -> None:
    [runs] = colored([code], range(1))
    columns = range(rect.width // (MONO_WIDTH * pen.unit))
    pen.picture(picture_of(runs, columns, pen.unit), midleft=rect.midleft)


class _Task(Listing[_Line]):
    """The instructions and the hints so far. If they do not fit, the newest hint is in sight."""

    def __init__(self, gui: Gui, rect: Rect, lines: list[_Line], accent: style.Color) -> None:
        self._box = rect
        self._accent = accent
        inside = Space(rect, gui.unit).inset(PADDING).rect
        super().__init__(gui, inside, "Task", lambda: lines, TEXT_ROW)
        self.lines = lines
        if any(color == style.ACCENT for _, color in lines):
            self.first_row = len(lines)

    def pick(self, item: _Line) -> None:
        """It is only read."""

    def paint(self, pen: Pen) -> None:
        pen.box(self._box, style.ABYSS, self._accent)
        super().paint(pen)

    def paint_item(self, pen: Pen, item: _Line, rect: Rect) -> None:
        words, color = item
        pen.box(rect, style.ABYSS if color else style.PANEL)
        if color:
            pen.line(words, rect, color)
        else:
            _paint_code(pen, words, rect)


class _WordList(Listing[Word]):
    """The words met so far, the newest first."""

    def __init__(self, gui: Gui, rect: Rect, words: list[Word], new: tuple[str, ...]) -> None:
        older = [word for word in reversed(words) if word.name not in new]
        self.words = [word for word in words if word.name in new] + older
        super().__init__(gui, rect, "Words", lambda: self.words, TEXT_ROW)
        self._new = new
        longest = max(len(word.example) for word in words) * MONO_WIDTH
        self._code_width = min(longest, int(rect.width // gui.unit * EXAMPLE_SHARE))

    def pick(self, item: Word) -> None:
        """It is only read."""

    def sync(self) -> None:
        word = self.item_at(self.gui.mouse_position)
        self.tip = word.meaning if word else ""

    def paint_item(self, pen: Pen, item: Word, rect: Rect) -> None:
        line = Space(rect, pen.unit)
        line.left(PADDING, gap=0)
        _paint_code(pen, item.example, line.left(self._code_width, PADDING))
        is_new = item.name in self._new
        if is_new:
            pen.line("NEW", line.right(NEW_WIDTH), style.ACCENT, bold=True)
        pen.line(item.meaning, line.rect, style.TEXT if is_new else style.DIM)


class _NextButton(Button):
    def __init__(self, gui: Gui, rect: Rect, puzzles: Puzzles) -> None:
        def is_solved() -> bool:
            return puzzles.is_solved

        go_on = Command(
            "Next", puzzles.go_on, puzzles.name_of_next, "Ctrl+P", is_possible=is_solved
        )
        super().__init__(gui, rect, go_on, "step", look="@primary", bold=True)

    def appearance(self) -> object:
        return self.command.is_possible()


class _Pars(Control):
    """What each star takes, and how the last run did."""

    def __init__(self, gui: Gui, rect: Rect, puzzles: Puzzles) -> None:
        super().__init__(gui, rect, "Stars")
        self._puzzles = puzzles

    @property
    def places(self) -> list[Rect]:
        count = len(self._puzzles.stars())
        return Space(self.rect, self.gui.unit).columns(count) if count else []

    def sync(self) -> None:
        number = Rect(self.gui.mouse_position, (1, 1)).collidelist(self.places)
        self.tip = self._puzzles.stars()[number].tip if number >= 0 else ""

    def appearance(self) -> object:
        return self._puzzles.stars()

    def paint(self, pen: Pen) -> None:
        for par, place in zip(self._puzzles.stars(), self.places, strict=True):
            pen.box(place, style.ABYSS, style.ACCENT if par.is_won else style.EDGE)
            inside = Space(place, pen.unit).inset(1)
            star = inside.left(STAR_WIDTH + 2 * GAP, gap=0)
            pen.picture(sprites.star(par.is_won, pen.unit), center=star.center)
            pen.line(
                par.goal, inside.top(LINE, gap=0).rect if par.result else inside.rect, bold=True
            )
            pen.line(par.result, inside.rect, style.ACCENT if par.is_won else style.DIM)


class _Thumbnails(Control):
    def __init__(self, gui: Gui, rect: Rect, puzzles: Puzzles) -> None:
        super().__init__(gui, rect, "Oceans")
        self._puzzles = puzzles

    @property
    def places(self) -> list[Rect]:
        return places_of_thumbnails(self.rect, len(self._puzzles.thumbnails()), self.gui.unit)

    def appearance(self) -> object:
        return self._puzzles.thumbnails()

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            number = Rect(event.pos, (1, 1)).collidelist(self.places)
            if number >= 0:
                self._puzzles.show_ocean(number)

    def sync(self) -> None:
        number = Rect(self.gui.mouse_position, (1, 1)).collidelist(self.places)
        self.tip = self._puzzles.thumbnails()[number].tip if number >= 0 else ""

    def paint(self, pen: Pen) -> None:
        thumbnails = self._puzzles.thumbnails()
        paint_thumbnails(pen.surface, self.rect, thumbnails, self.gui.mouse_position, pen.unit)
