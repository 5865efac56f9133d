"""Lines of code as pictures, in Python's colors and a monospaced font.

It goes a line at a time, so that a key costs one line's work however long the file. A tab or a
Chinese character takes more than one column.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import ceil
from unicodedata import east_asian_width

import pygame
from pygame import Surface
from pygments.lexer import Lexer
from pygments.token import Token, is_token_subtype

from wator.view import style, text
from wator.view.style import Color
from wator.view.text import MONO_WIDTH
from wator.widgets.pen import LINE

TAB_COLUMNS = 4
Runs = tuple[tuple[str, Color], ...]
LONGEST_COLORED = 400  # letters of a line
TRIPLE_QUOTES = ('"""', "'''")
COLORS = {
    Token.Comment: (122, 150, 184),
    Token.Keyword: (255, 138, 196),
    Token.Operator.Word: (255, 138, 196),
    Token.String: (140, 226, 150),
    Token.Number: (255, 176, 92),
    Token.Name.Class: style.ACCENT,
    Token.Name.Function: style.ACCENT,
    Token.Name.Builtin: style.AQUA,
    Token.Name.Decorator: style.AQUA,
}


def columns_of(words: str) -> int:
    wide = 0 if words.isascii() else sum(east_asian_width(each) in "WF" for each in words)
    return len(words) + wide + words.count("\t") * (TAB_COLUMNS - 1)


def letters_within(line: str, columns: int) -> int:
    lengths = range(1, len(line) + 1)
    return bisect_right(lengths, columns, key=lambda length: columns_of(line[:length]))


def letter_size(zoom: float) -> tuple[int, int]:
    """In pixels, from one letter to the next and from one line to the next."""
    return ceil(MONO_WIDTH * zoom), ceil(LINE * zoom)


@lru_cache(maxsize=256)
def picture_of(runs: Runs, columns: range, zoom: float) -> Surface:
    """Those columns of one line."""
    pitch, height = letter_size(zoom)
    width = min(sum(columns_of(words) for words, _ in runs) - columns.start, len(columns))
    picture = Surface((max(width, 0) * pitch, height), pygame.SRCALPHA)
    column = 0
    for words, color in runs:
        for letter in words:
            if column >= columns.stop:
                return picture
            if column >= columns.start and letter not in " \t":
                left = (column - columns.start) * pitch
                picture.blit(_letter(letter, color, zoom), (left, 0))
            column += columns_of(letter)
    return picture


@lru_cache(maxsize=2048)
def _letter(letter: str, color: Color, zoom: float) -> Surface:
    """The font is sharp at whole zooms. A letter of another font is squeezed into its columns."""
    drawn_zoom = int(zoom) if zoom % 1 == 0 else int(2 * zoom)
    drawn = text.mono_letter(letter, color, drawn_zoom)
    width = min(round(drawn.width * zoom / drawn_zoom), columns_of(letter) * letter_size(zoom)[0])
    size = width, round(drawn.height * zoom / drawn_zoom)
    if size == drawn.size:
        return drawn
    clear = Surface(drawn.size, pygame.SRCALPHA)
    clear.fill((*color, 0))  # or the edges would blend with black
    clear.blit(drawn)
    return pygame.transform.smoothscale(clear, size)


def colored(lines: Sequence[str], rows: range) -> Iterator[Runs]:
    """The lines above matter only if they leave a long string open."""
    quotes = ""
    for line in lines[: rows.start]:
        if TRIPLE_QUOTES[0] in line or TRIPLE_QUOTES[1] in line:
            quotes = _colored_line(line, quotes)[1]
    for line in lines[rows.start : rows.stop]:
        runs, quotes = _colored_line(line, quotes)
        yield runs


@lru_cache(maxsize=4096)
def _colored_line(line: str, open_quotes: str) -> tuple[Runs, str]:
    """Also returns the quotes of a string that is still open at its end."""
    runs = []
    quotes = ""
    head, rest = line[:LONGEST_COLORED], line[LONGEST_COLORED:]
    for start, kind, words in _lexer().get_tokens_unprocessed(open_quotes + head):
        if is_token_subtype(kind, Token.String) and words in TRIPLE_QUOTES:
            quotes = "" if quotes else words
        colors = (color for each, color in COLORS.items() if is_token_subtype(kind, each))
        color = next(colors, style.TEXT)
        runs.append((words[max(len(open_quotes) - start, 0) :], color))
    return (*runs, (rest, style.TEXT)), quotes


@cache
def _lexer() -> Lexer:
    from pygments.lexers.python import PythonLexer  # not before the first code is shown

    return PythonLexer()
