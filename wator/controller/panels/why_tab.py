"""The Why tab: one turn's lines in a read-only editor, with a stepper above and values below."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

import pygame
from pygame import Event, Rect

from wator.controller.code.stops import StopMargin
from wator.controller.code.why import Why
from wator.controller.code.words import words_at
from wator.controller.panels.code_tab import EXTRA_HEIGHT, add_button
from wator.controller.panels.sidebar import Panel
from wator.model.ocean.explanation import Line
from wator.model.ocean.tracing import is_students
from wator.model.species.statements import Stop, definitions_around, statement_at
from wator.view import shapes, sprites, style
from wator.view.passes.why import LOOKED_AT, NAMED
from wator.view.scene import Latest
from wator.view.style import Color
from wator.widgets.buttons import Button, Command, Commands
from wator.widgets.editor.editor import Editor
from wator.widgets.editor.overlay import RowPlace
from wator.widgets.editor.search import Search
from wator.widgets.editor.text import CodeText
from wator.widgets.gui import Control, Graphic, Gui
from wator.widgets.pen import LINE, Pen, shortened, width_of, wrapped
from wator.widgets.space import GAP, Space

# Lengths are in units.
HEADER_HEIGHT = 34
ARROW_WIDTH = 30
COUNT_WIDTH = 96
LABEL_WIDTH = 66
PADDING = 6
CARD_LINES = 5
ITEM_GAP = 16
CHIP_PADDING = 4
CHIP_COLUMN = 0.66  # of the editor's width: results line up no further right
LONGEST_CHIP = 0.45
DIM_ALPHA = 165
CURRENT_ALPHA = 45
FALSE = (255, 150, 140)


@dataclass
class WhyPanel(Panel):
    commands: Commands
    why: Why

    def contents(self) -> object:
        line = self.why.line
        file = (line.file, line.source) if line else None
        return file, bool(self.why.stops.all), self.why.coding.text_size.value

    def height(self, row: int, room: int) -> int:
        return room

    def build(self, gui: Gui, space: Space, row: int) -> None:
        why = self.why
        self._add_header(gui, space.top(HEADER_HEIGHT), row)
        if why.line is None:
            _Message(gui, space.rect, why)
            return
        stepper = space.top(row)
        Button(gui, stepper.left(ARROW_WIDTH), self.commands["Line back"], "west", named=False)
        Graphic(gui, stepper.left(COUNT_WIDTH), self._paint_count)
        Button(gui, stepper.left(ARROW_WIDTH), self.commands["Next line"], "east", named=False)
        _Timeline(gui, stepper.rect, why)
        Graphic(gui, space.top(LINE, gap=2).rect, self._paint_calls)
        card = space.bottom(CARD_LINES * LINE + 2 * PADDING)
        _TurnEditor(gui, space.rect, why, why.line)
        Graphic(gui, card.rect, self._paint_card)

    def _add_header(self, gui: Gui, space: Space, row: int) -> None:
        why = self.why
        buttons = space.inset(0).top(row + EXTRA_HEIGHT)
        Button(
            gui, buttons.right(row), self.commands["Close Why"], "close", named=False, look="@flat"
        )
        if why.line:
            add_button(gui, buttons, Command("Edit", why.edit, "Change this code"), "@primary")
        if why.stops.all:
            add_button(gui, buttons, Command("Clear stops", why.stops.clear, "In every file"))
        Graphic(gui, space.left(buttons.width), self._paint_header)

    def _paint_header(self, pen: Pen, rect: Rect) -> None:
        space = Space(rect, pen.unit)
        turn = self.why.turn
        if turn is None:
            pen.line("Why did it swim there?", space.top(LINE + 2 * GAP).rect, bold=True)
            return
        explanation = turn.explanation
        place = space.left(HEADER_HEIGHT)
        pen.picture(sprites.icon(explanation.species, place.height), center=place.center)
        step = next(
            (frame.steps for frame in turn.frames.values()), self.why.simulation.frame.steps
        )
        title = f"{explanation.species.__name__} at {explanation.start}, in step {step + 1:,}"
        pen.line(title, space.top(LINE, gap=2).rect, style.DIM)
        color = FALSE if explanation.error else style.TEXT
        pen.line(explanation.outcome, space.top(LINE).rect, color, bold=True)

    def _paint_count(self, pen: Pen, rect: Rect) -> None:
        why = self.why
        more = "+" if why.turn and why.turn.explanation.is_cut_short else ""
        pen.line(f"part {why.position + 1} of {len(why.lines)}{more}", rect, side="center")

    def _paint_calls(self, pen: Pen, rect: Rect) -> None:
        """The methods that led to this line, of which the nearest are kept if room is short."""
        why = self.why
        if why.line is None:
            return
        file = PurePath(why.line.file).name + ("" if is_students(why.line) else " (built in)")
        space = Space(rect, pen.unit)
        pen.line(file, space.right(width_of(file, 1), 2 * GAP), style.DIM)
        methods = {line.depth: line.method for line in why.lines[: why.position]}
        callers = [methods[depth] for depth in range(why.line.depth) if depth in methods]
        room = space.width - width_of(why.line.method, 1, True)
        bare = [method.rpartition(".")[2] for method in callers]
        names = [f"{name} → " for name, _ in groupby(bare)]  # `super()` calls the same name again
        while names and width_of("".join(names), 1) > room:
            del names[0]
        if names:
            pen.line("".join(names), space.left(width_of("".join(names), 1), 0), style.DIM)
        pen.line(why.line.method, space.rect, style.ACCENT, bold=True)

    def _paint_card(self, pen: Pen, rect: Rect) -> None:
        line = self.why.line
        if line is None or self.why.turn is None:
            return
        rect = rect.move_to(bottom=self.why.notices.top_within(rect))  # so that none covers it
        pen.box(rect, style.ABYSS, style.DANGER if line.has_failed else style.EDGE)
        space = Space(rect, pen.unit).inset(PADDING)
        if line.has_failed:
            pen.paragraph(self.why.turn.explanation.error, space.top(3 * LINE, 0).rect, FALSE)
        else:
            _paint_row(pen, space.top(LINE, 0), "Came to", NAMED, [line.result])
            cells = len(line.cells)
            looks = [f"looks at {cells} cell{'s' if cells > 1 else ''}"] if cells else []
            _paint_row(pen, space.top(2 * LINE, 0), "Asked", LOOKED_AT, line.answers or looks)
        known = [f"{name.removeprefix('self.')} = {value}" for name, value in line.known.items()]
        _paint_row(pen, space, "After it", style.AQUA, known)


def _paint_row(pen: Pen, space: Space, label: str, color: Color, items: list[str]) -> None:
    """As many items as fit. None is broken across two lines."""
    place = space.left(LABEL_WIDTH, 0).move_to(height=LINE * pen.unit)
    pen.line(label, place, color if any(items) else style.EDGE, bold=True)
    line = space.top(LINE, 0)
    for item in filter(None, items):
        width = min(width_of(item, 1), space.width)
        if width > line.width and space.height < LINE:
            pen.line("…", line.rect, style.DIM)
            return
        if width > line.width:
            line = space.top(LINE, 0)
        pen.line(item, line.left(width, ITEM_GAP))


class _Message(Control):
    """In place of a turn."""

    def __init__(self, gui: Gui, rect: Rect, why: Why) -> None:
        super().__init__(gui, rect, "Why not")
        self._why = why

    def appearance(self) -> object:
        return self._why.message

    def paint(self, pen: Pen) -> None:
        pen.box(self.rect, style.ABYSS, style.EDGE)
        inside = Space(self.rect, pen.unit).inset(2 * PADDING)
        lines = wrapped(self._why.message, inside.rect.width, pen.unit)
        inside.top(max(inside.height - len(lines) * LINE, 0) // 2)
        for words in lines:
            pen.line(words, inside.top(LINE, 0).rect, side="center")


class _Timeline(Control):
    """A bar for each line run, lower for a deeper call. A click or a drag goes to that line."""

    def __init__(self, gui: Gui, rect: Rect, why: Why) -> None:
        super().__init__(gui, rect, "Lines", "The whole turn. Your own lines are the bright ones.")
        self._why = why
        self._inside = Space(rect, gui.unit).inset(3).rect
        self._is_dragging = False

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_dragging = self.rect.collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_dragging = False
        if self._is_dragging and hasattr(event, "pos"):
            share = (event.pos[0] - self._inside.left) / self._inside.width
            self._why.go_to(int(share * len(self._why.lines)))

    def paint(self, pen: Pen) -> None:
        why = self._why
        pen.box(self.rect, style.ABYSS, style.EDGE)
        deepest = max((line.depth for line in why.lines), default=0)
        for position, line in enumerate(why.lines):
            color = style.AQUA if is_students(line) else style.EDGE
            pen.box(self._bar(position, deepest), style.DANGER if line.has_failed else color)
        if why.line:
            pen.box(self._bar(why.position, deepest), style.ACCENT)

    def _bar(self, position: int, deepest: int) -> Rect:
        lines = self._why.lines
        inside = self._inside
        unit = self.gui.unit
        left = inside.width * position // len(lines)
        width = max(inside.width * (position + 1) // len(lines) - left - unit, unit)
        drop = inside.height * lines[position].depth // (deepest + 2)
        return Rect(inside.left + left, inside.top + drop, width, inside.height - drop)


class _TurnEditor(Editor):
    """One file as it ran. It is its own overlay, and leaves the keys to step through the lines."""

    takes_tab = False

    def __init__(self, gui: Gui, rect: Rect, why: Why, sample: Line) -> None:
        text = sample.source if is_students(sample) else why.coding.without_hidden(sample.source)
        search = Search(CodeText(text, is_read_only=True))
        super().__init__(gui, rect, search, words_at, dict, why.coding.text_size.value)
        self.overlay = _Results(why, sample, text)
        self._results = self.overlay
        self._why = why
        self._revealed: Line | None = None

    @property
    def is_focused(self) -> bool:
        return False

    def appearance(self) -> object:
        return self._why.line

    def sync(self) -> None:
        line = self._why.line
        if line and line is not self._revealed:
            self._revealed = line
            row = self._results.rows_of(line).start
            first = self.code.first_row
            if not first < row < first + self._rows - 2:
                self.code.first_row = row - self._rows // 2
        super().sync()


class _Results:
    """Dims the lines that did not run, and writes beside the others what each came to."""

    def __init__(self, why: Why, sample: Line, text: str) -> None:
        self._why = why
        self._file = sample.file
        self._text = text
        self._runs = Latest[dict[int, Line]]()
        self._margin = StopMargin(why.stops, sample.file, lambda: text)

    def rows_of(self, line: Line) -> range:
        """Empty for another file's. A lesson may have left some classes out of this one."""
        number = Stop(line.file, line.source, line.number).number_in(self._file, self._text)
        if number is None:
            return range(0)
        return range(number - 1, number - 1 + len(statement_at(line.source, line.number).lines))

    def click(self, row: int, is_in_margin: bool) -> bool:
        if not self._margin.click(row, is_in_margin):
            self._why.go_to_next_run(lambda line: row in self.rows_of(line))
        return True

    def paint(self, pen: Pen, places: list[RowPlace]) -> None:
        runs = self._runs.get(self._why.line, self._runs_by_row)
        bright = self._heads_of_methods(runs)
        band = places[0].band
        widest = max((place.text_end for place in places if place.row in runs), default=0)
        column = min(widest, band.left + int(band.width * CHIP_COLUMN))
        for place in places:
            line = runs.get(place.row)
            if line:
                self._paint_run(pen, place, line, column)
            elif place.row not in bright:
                shapes.paint_tint(pen.surface, place.band, style.ABYSS, DIM_ALPHA)
        self._margin.paint(pen, places)

    def _runs_by_row(self) -> dict[int, Line]:
        """Of a line with many runs: above the present line its last, and below it its next."""
        why = self._why
        present = self.rows_of(why.line).start if why.line else 0
        so_far = why.lines[: why.position + 1]
        last = {row: line for line in so_far for row in self.rows_of(line)}
        to_come = reversed(why.lines[why.position :])
        upcoming = {row: line for line in to_come for row in self.rows_of(line)}
        return upcoming | last | {row: line for row, line in upcoming.items() if row >= present}

    def _heads_of_methods(self, runs: dict[int, Line]) -> set[int]:
        """The rows of the `def` and `class` statements around those that ran."""
        rows = set()
        for number in {row + 1 for row in runs}:
            rows |= {each - 1 for each in definitions_around(self._text, number)}
        return rows

    def _paint_run(self, pen: Pen, place: RowPlace, line: Line, column: int) -> None:
        is_present = line is self._why.line
        color = style.ACCENT if is_present else style.AQUA
        if line.has_failed:
            color = style.DANGER
        if is_present or line.has_failed:
            shapes.paint_tint(pen.surface, place.band, color, CURRENT_ALPHA)
        pen.box(Space(place.band, pen.unit).left(3), color)
        if line.result and place.row == self.rows_of(line).start:
            _paint_chip(pen, place, line, is_present, column)


def _paint_chip(pen: Pen, place: RowPlace, line: Line, is_present: bool, column: int) -> None:
    band = place.band
    padding = CHIP_PADDING * pen.unit
    free = band.right - place.text_end - 4 * padding
    size = max(band.height // (LINE * pen.unit), 1)  # which grows with the code's
    zoom = size * pen.unit
    words = shortened(line.result, max(free, int(band.width * LONGEST_CHIP)), zoom)
    chip = band.inflate(0, -2 * pen.unit).move_to(width=width_of(words, zoom) + 2 * padding)
    chip.left = max(column, place.text_end) + 3 * padding
    chip.right = min(chip.right, band.right - pen.unit)
    color = FALSE if line.result == "False" or line.has_failed else NAMED
    fill = color if is_present else style.mix(style.ABYSS, color, 0.16)
    shapes.paint_notched_box(pen.surface, chip, pen.unit, fill, fill)
    pen.line(words, chip, style.ABYSS if is_present else color, "center", zoom=size)
