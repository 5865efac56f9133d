"""The list of words that opens under the cursor, with the meaning of the chosen one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import Rect

from wator.view import style
from wator.view.style import Pixel
from wator.view.text import MONO_WIDTH
from wator.widgets.editor import lettering
from wator.widgets.editor.text import CodeText
from wator.widgets.listing import CHOSEN_FILL
from wator.widgets.pen import LINE, Pen, wrapped
from wator.widgets.space import Space

ROWS = 8
MEANING_LINES = 3  # and one more for the example
WIDTH, PADDING, COUNT_WIDTH = 380, 4, 48  # units


class Word(NamedTuple):
    name: str
    parameters: str  # such as "(there)"; empty if it is not called
    meaning: str
    example: str = ""
    ending: str = ""  # what is written after its name, with | where the cursor then goes

    @property
    def help(self) -> str:
        lines = self.name + self.parameters, self.meaning, self.example
        return "\n".join(filter(None, lines))


WordsAt = Callable[[str, int], Sequence[Word]]  # for a place in a text, the likeliest first


def word_start(text: str, position: int) -> int:
    while position and (text[position - 1].isalnum() or text[position - 1] == "_"):
        position -= 1
    return position


def _closeness(name: str, typed: str) -> tuple[bool, bool]:
    return name != typed, not name.startswith(typed)


class Completion:
    def __init__(self, code: CodeText, words_at: WordsAt) -> None:
        self._code = code
        self._words_at = words_at
        self.words: list[Word] = []
        self._chosen = self._first = 0
        self._places: list[Rect] = []
        self._box = Rect()

    def open(self) -> None:
        """With the words that hold what has been typed; first those that begin with it."""
        start = word_start(self._code.text, self._code.cursor)
        typed = self._code.text[start : self._code.cursor]
        words = (word for word in self._words_at(self._code.text, start) if typed in word.name)
        self.words = sorted(words, key=lambda word: _closeness(word.name, typed))
        self._chosen = self._first = 0

    def close(self) -> None:
        self.words = []
        self._places = []

    def press(self, key: str) -> bool:
        """Whether the key was for the list. After a whole word, Enter begins a line as usual."""
        if not self.words:
            return False
        if key in ("Up", "Down"):
            self.move(1 if key == "Down" else -1)
        elif key == "Tab" or (key == "Return" and self._is_worth_taking()):
            self._take()
        elif key == "Escape":
            self.close()
        else:
            return False
        return True

    def move(self, rows: int) -> None:
        self._chosen = (self._chosen + rows) % len(self.words)

    def covers(self, pixel: Pixel) -> bool:
        return bool(self.words) and self._box.collidepoint(pixel)

    def click(self, pixel: Pixel) -> bool:
        row = Rect(pixel, (1, 1)).collidelist(self._places)
        is_on_a_word = 0 <= row < len(self.words) - self._first
        if is_on_a_word:
            self._chosen = self._first + row
            self._take()
        return is_on_a_word

    def paint(self, pen: Pen, cursor: Rect, within: Rect) -> None:
        if not self.words:
            return
        unit = pen.unit
        self._first = min(max(self._first, self._chosen - ROWS + 1), self._chosen)
        shown = self.words[self._first : self._first + ROWS]
        chosen = self.words[self._chosen]
        lines = min(len(wrapped(chosen.meaning, WIDTH - 2 * PADDING, 1)), MEANING_LINES)
        height = (len(shown) + MEANING_LINES + 1) * LINE + 4 * PADDING
        box = Rect(cursor.bottomleft, (WIDTH * unit, height * unit))
        if box.bottom > within.bottom:
            box.bottom = cursor.top
        box.clamp_ip(Rect(within.left, 0, within.width, within.bottom))
        self._box = box
        pen.card(box, style.AQUA)
        space = Space(box, unit).inset(PADDING)
        self._places = [space.top(LINE, gap=0).rect for _ in shown]
        for word, place in zip(shown, self._places, strict=True):
            self._paint_word(pen, word, place)
        space.top(PADDING, gap=0)
        pen.box(space.top(1, PADDING - 1).rect, style.EDGE)
        [example] = lettering.colored([chosen.example], range(1))
        picture = lettering.picture_of(example, range(space.width // MONO_WIDTH), unit)
        pen.paragraph(chosen.meaning, space.top(lines * LINE, gap=0).rect)
        pen.picture(picture, topleft=space.rect.topleft)

    def _paint_word(self, pen: Pen, word: Word, place: Rect) -> None:
        if word is self.words[self._chosen]:
            pen.box(place, CHOSEN_FILL)
            pen.line(f"{self._chosen + 1} of {len(self.words)}", place, style.DIM, "midright")
        runs = (word.name, style.ACCENT), (word.parameters, style.DIM)
        columns = range((WIDTH - COUNT_WIDTH - 2 * PADDING) // MONO_WIDTH)
        pen.picture(lettering.picture_of(runs, columns, pen.unit), topleft=place.topleft)

    def _is_worth_taking(self) -> bool:
        code = self._code
        name = self.words[self._chosen].name
        typed = code.text[word_start(code.text, code.cursor) : code.cursor]
        return name != typed and (name.startswith(typed) or self._chosen > 0)

    def _take(self) -> None:
        code = self._code
        word = self.words[self._chosen]
        rest = code.document.current_line_after_cursor
        has_ending = rest.lstrip().startswith(("(", "="))
        before, _, after = ("" if has_ending else word.ending).partition("|")
        code.replace(word_start(code.text, code.cursor), code.cursor, word.name + before + after)
        code.move_to(code.cursor - len(after))
        self.close()
