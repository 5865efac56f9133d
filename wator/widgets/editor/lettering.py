"""Monospaced lines, in which a tab or a Chinese character takes more than one column."""

from bisect import bisect_right
from functools import lru_cache
from unicodedata import east_asian_width

import pygame
from pygame import Surface

from wator.view import text
from wator.view.text import MONO_WIDTH
from wator.widgets.editor.colors import Runs
from wator.widgets.pen import LINE

TAB_COLUMNS = 4


def columns_of(words: str) -> int:
    wide = 0 if words.isascii() else sum(east_asian_width(each) in "WF" for each in words)
    return len(words) + wide + words.count("\t") * (TAB_COLUMNS - 1)


def letters_within(line: str, columns: int) -> int:
    lengths = range(1, len(line) + 1)
    return bisect_right(lengths, columns, key=lambda length: columns_of(line[:length]))


@lru_cache(maxsize=256)
def picture_of(runs: Runs, columns: range, unit: int) -> Surface:
    """Those columns of one line."""
    width = min(sum(columns_of(words) for words, _ in runs) - columns.start, len(columns))
    picture = Surface((max(width, 0) * MONO_WIDTH * unit, LINE * unit), pygame.SRCALPHA)
    column = 0
    for letter, color in ((letter, color) for words, color in runs for letter in words):
        if column >= columns.stop:
            break
        if column >= columns.start and letter not in " \t":
            left = (column - columns.start) * MONO_WIDTH * unit
            picture.blit(text.mono_letter(letter, color, unit), (left, 0))
        column += columns_of(letter)
    return picture
