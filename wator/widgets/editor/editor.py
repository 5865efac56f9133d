"""The control that shows a text with line numbers, and hands it the keys and the mouse."""

import re
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import NamedTuple

import pygame
from pygame import Event, Rect

from wator.view import style
from wator.view.style import Color, Pixel
from wator.widgets.editor import keys
from wator.widgets.editor.completion import Completion, WordsAt, word_start
from wator.widgets.editor.lettering import (
    colored,
    columns_of,
    letter_size,
    letters_within,
    picture_of,
)
from wator.widgets.editor.overlay import Overlay, RowPlace
from wator.widgets.editor.search import Search
from wator.widgets.events import DoubleClick, name_of
from wator.widgets.field import focus_next, is_typing
from wator.widgets.gui import Control, Gui
from wator.widgets.pen import Pen
from wator.widgets.space import Space

NUMBER_COLUMNS = 4
PADDING, BAR_WIDTH = 3, 5  # units
WHEEL_ROWS = 3
BLINK_SECONDS = 0.4
SELECTED = (28, 84, 124)
CURSOR_LINE = style.mix(style.ABYSS, style.PANEL_LIGHT, 0.45)
MATCH = style.mix(style.ABYSS, style.ACCENT, 0.3)
NOTE_TINT = 0.25  # how much of a note's color its line takes
NOTE_WIDTH = 3  # units
LINE_NUMBER = (84, 112, 152)


class LineNote(NamedTuple):
    """Something to say of a line. Resting the pointer on the line's number shows it."""

    text: str
    color: Color
    is_quiet: bool = False  # it marks only the margin, and is not scrolled to


class Editor(Control):
    takes_tab = True
    overlay: Overlay | None = None

    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        search: Search,
        words_at: WordsAt,
        notes: Callable[[], Mapping[int, LineNote]],
        text_size: float = 1,
    ) -> None:
        """It shows the text that `search` looks in. `notes` are by row."""
        super().__init__(gui, rect, "Editor")
        self.code = search.code
        self.completion = Completion(self.code, words_at)
        self.zoom = gui.unit * text_size
        self._search = search
        self._words_at = words_at
        self._notes = notes
        self._letter = Rect((0, 0), letter_size(self.zoom))
        self._bar = Space(rect, gui.unit).right(BAR_WIDTH)
        self._page = rect.inflate(-2 * PADDING * gui.unit, -2 * PADDING * gui.unit)
        self._page.left += NUMBER_COLUMNS * self._letter.width
        self._page.width -= NUMBER_COLUMNS * self._letter.width + self._bar.width
        self._rows = max(self._page.height // self._letter.height, 1)
        self._columns = max(self._page.width // self._letter.width, 1)
        self._double_click = DoubleClick()
        self._dragging: Callable[[Pixel], None] | None = None
        self._revealed_selection = self.code.selection
        self._touched_at = 0.0

    @property
    def is_focused(self) -> bool:
        return self.code.has_keyboard

    def appearance(self) -> object:
        return self.code.text, self._notes()

    def floats_over(self, pixel: Pixel) -> bool:
        return self.completion.covers(pixel)

    def place_of(self, row: int, letters: int) -> Rect:
        """Where the letter after so many of a row is."""
        column = columns_of(self.code.document.lines[row][:letters]) - self.code.first_column
        down = (row - self.code.first_row) * self._letter.height
        return self._letter.move(self._page.topleft).move(column * self._letter.width, down)

    def handle(self, event: Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(name_of(event), bool(event.mod & pygame.KMOD_SHIFT))
        elif event.type == pygame.TEXTINPUT and self.is_focused and not self.code.is_read_only:
            self.code.type(event.text)
            self.completion.open()
            self._reveal_cursor()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = None
        elif event.type == pygame.MOUSEMOTION and self._dragging:
            self._dragging(event.pos)
        elif event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self.gui.mouse_position):
            if self.completion.words:
                self.completion.move(-event.y)
            else:
                self._scroll_to(self.code.first_row - WHEEL_ROWS * event.y)
                self.code.first_column = max(self.code.first_column + WHEEL_ROWS * event.x, 0)

    def sync(self) -> None:
        notes = self._notes()
        for row, note in notes.items():
            if not (note.is_quiet or note in self.code.revealed_notes):
                self._reveal_row(row)
        self.code.revealed_notes = set(notes.values())
        if self._search.is_open and self.code.selection != self._revealed_selection:
            self._reveal_cursor()
        self._revealed_selection = self.code.selection
        self._scroll_to(self.code.first_row)
        self.tip = "" if self.completion.words else self._meaning_at(self.gui.mouse_position)
        if self.is_focused:
            pygame.key.set_text_input_rect(self._cursor())  # where an input method shows its list

    def paint(self, pen: Pen) -> None:
        code = self.code
        lines = self.code.document.lines
        notes = self._notes()
        pen.box(self.rect, style.ABYSS)
        pen.surface.set_clip(self.rect)
        rows = range(code.first_row, min(code.first_row + self._rows + 1, len(lines)))
        columns = range(code.first_column, code.first_column + self._columns + 1)
        for row, runs in zip(rows, colored(lines, rows), strict=True):
            top = self.place_of(row, 0).top
            self._paint_behind(pen, row, top, notes.get(row))
            pen.picture(picture_of(runs, columns, self.zoom), topleft=(self._page.left, top))
        if self.is_focused and self._is_cursor_lit() and self._cursor().left >= self._page.left:
            pen.box(Rect(self._cursor().topleft, (pen.unit, self._letter.height)), style.ACCENT)
        if self.overlay:
            self.overlay.paint(pen, [self._row_place(row) for row in rows])
        self._paint_bar(pen, len(lines))
        pen.surface.set_clip(None)
        pen.box(self.rect, None, style.AQUA if self.is_focused else style.EDGE)
        self.completion.paint(pen, self._cursor(), self.rect)

    # Input.

    def _press(self, key: str, is_shifted: bool) -> None:
        code = self.code
        if not self.is_focused and key == "Tab" and is_typing(self.gui):
            focus_next(self.gui, backward=is_shifted)
        elif self.completion.press(key):
            self._reveal_cursor()
        elif key == "Escape" and self._search.is_open:
            self._search.close()
        elif not self.is_focused:
            code.has_keyboard = key == "Tab"
        elif key == "Escape":
            code.has_keyboard = False
        else:
            before = code.text, code.cursor
            keys.press(code, key, is_shifted, self._rows)
            if (code.text, code.cursor) != before:
                if key == "Backspace" and self.completion.words:
                    self.completion.open()
                else:
                    self.completion.close()
                self._reveal_cursor()

    def _click(self, pixel: Pixel) -> None:
        if self.completion.click(pixel):
            return
        self.completion.close()
        if self._overlay_takes(pixel):
            return
        self.code.has_keyboard = self.rect.collidepoint(pixel)
        if self._bar.inflate(2 * self._bar.width, 0).clip(self.rect).collidepoint(pixel):
            self._dragging = self._drag_bar
            self._drag_bar(pixel)
        elif self.is_focused:
            is_shifted = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
            self.code.move_to(self._position_at(pixel), selecting=is_shifted)
            self._touched_at = perf_counter()
            if self._double_click.is_second(pixel, self.gui.unit):
                self.code.select_word()
            else:
                self._dragging = self._drag_selection

    def _overlay_takes(self, pixel: Pixel) -> bool:
        is_on_rows = self.rect.collidepoint(pixel) and pixel[0] < self._bar.left - self._bar.width
        if not (self.overlay and is_on_rows):
            return False
        row = self.code.first_row + max(pixel[1] - self._page.top, 0) // self._letter.height
        return self.overlay.click(row, pixel[0] < self._page.left - self._letter.width)

    def _drag_selection(self, pixel: Pixel) -> None:
        self.code.move_to(self._position_at(pixel), selecting=True)
        self._reveal_cursor()

    def _drag_bar(self, pixel: Pixel) -> None:
        share = (pixel[1] - self._bar.top) / self._bar.height
        self._scroll_to(round(share * self.code.document.line_count - self._rows / 2))

    def _position_at(self, pixel: Pixel) -> int:
        """The gap between two letters that is nearest to a pixel."""
        code = self.code
        document = self.code.document
        row = code.first_row + (pixel[1] - self._page.top) // self._letter.height
        row = min(max(row, 0), document.line_count - 1)
        column = code.first_column + round((pixel[0] - self._page.left) / self._letter.width)
        return document.translate_row_col_to_index(row, letters_within(document.lines[row], column))

    def _meaning_at(self, pixel: Pixel) -> str:
        if not self.rect.collidepoint(pixel):
            return ""
        row = self.code.first_row + (pixel[1] - self._page.top) // self._letter.height
        note = self._notes().get(row)
        meaning = self._word_help_at(pixel) if self._page.collidepoint(pixel) else ""
        return meaning or (note.text if note else "")

    def _word_help_at(self, pixel: Pixel) -> str:
        text = self.code.text
        position = self._position_at(pixel)
        start = word_start(text, position)
        name = re.compile(r"\w*").findall(text, start, start + self._columns)[0]
        if position == start + len(name):  # beyond the word, such as right of its line
            return ""
        for word in self._words_at(text, start):
            if word.name == name:
                return word.help
        return ""

    # Scrolling.

    def _scroll_to(self, row: int) -> None:
        self.code.first_row = max(min(row, self.code.document.line_count - self._rows), 0)

    def _reveal_row(self, row: int) -> None:
        self._scroll_to(min(max(self.code.first_row, row - self._rows + 1), row))

    def _reveal_cursor(self) -> None:
        code = self.code
        self._touched_at = perf_counter()
        self._reveal_row(code.document.cursor_position_row)
        column = columns_of(code.document.current_line_before_cursor)
        is_near_start = column < self._columns
        least = column - self._columns + 1
        code.first_column = 0 if is_near_start else min(max(code.first_column, least), column)

    # Painting.

    def _row_place(self, row: int) -> RowPlace:
        end = self.place_of(row, len(self.code.document.lines[row]))
        band = Rect(self.rect.left, end.top, self._bar.left - self.rect.left, end.height)
        return RowPlace(row, band, end.left)

    def _cursor(self) -> Rect:
        document = self.code.document
        return self.place_of(document.cursor_position_row, document.cursor_position_col)

    def _is_cursor_lit(self) -> bool:
        now = perf_counter()
        return now - self._touched_at < BLINK_SECONDS or now // BLINK_SECONDS % 2 == 0

    def _paint_behind(self, pen: Pen, row: int, top: int, note: LineNote | None) -> None:
        """The row's own color, its matches, its part of the selection, and its number."""
        document = self.code.document
        band = Rect(self.rect.left, top, self.rect.width, self._letter.height)
        has_cursor = self.is_focused and row == document.cursor_position_row
        if note and not note.is_quiet:
            pen.box(band, style.mix(style.ABYSS, note.color, NOTE_TINT))
        elif has_cursor:
            pen.box(band, CURSOR_LINE)
        if note:
            pen.box(Space(band, pen.unit).left(NOTE_WIDTH + 1), note.color)
        for match in self._search.matches_in(document.lines[row]):
            self._paint_span(pen, row, *match, MATCH)
        offset = document.translate_row_col_to_index(row, 0)
        start, end = (each - offset for each in self.code.selection)
        self._paint_span(pen, row, start, end, SELECTED)
        color = style.DIM if has_cursor else LINE_NUMBER
        if note:
            color = note.color
        number = picture_of(((str(row + 1), color),), range(NUMBER_COLUMNS + 1), self.zoom)
        pen.picture(number, topright=(self._page.left - self._letter.width, top))

    def _paint_span(self, pen: Pen, row: int, start: int, end: int, color: Color) -> None:
        """Behind some letters, counted from the row's start. They may reach into other rows."""
        length = len(self.code.document.lines[row])
        if start < end and start <= length and end > 0:
            left = max(self.place_of(row, max(start, 0)).left, self._page.left)
            last = self.place_of(row, end)
            right = last.right if end > length else last.left
            pen.box(Rect(left, last.top, max(right - left, 0), last.height), color)

    def _paint_bar(self, pen: Pen, lines: int) -> None:
        if lines > self._rows:
            bar = self._bar
            top = bar.top + bar.height * self.code.first_row // lines
            length = max(bar.height * self._rows // lines, self._letter.height)
            pen.box(Rect(bar.left, top, bar.width, length).clamp(bar), style.EDGE)
