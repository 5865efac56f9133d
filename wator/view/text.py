"""Words and numbers in our own pixel font."""

import re
from functools import cache, lru_cache
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from unicodedata import normalize

import pygame
import pygame.freetype
from pygame import Surface

from wator.assets import ASSETS
from wator.view import style
from wator.view.style import Color

FONT_SIZE = 12  # the font is crisp at multiples of this
MONO_WIDTH = 7  # units from one letter of the monospaced font to the next
MONO_FONT = ASSETS / "fonts" / "wator-mono.ttf"
SYSTEM_FONTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Apple SD Gothic Neo", "Arial Unicode MS"),  # macOS
    *("Noto Sans CJK SC", "WenQuanYi Micro Hei", "Droid Sans Fallback"),  # Linux
)


def font_path(bold: bool = False) -> Path:
    return ASSETS / "fonts" / ("wator-bold.ttf" if bold else "wator.ttf")


@cache
def glyphs(sheet: str = "glyphs.txt") -> dict[str, list[str]]:
    """The rows of each character that we have drawn."""
    found = {" ": ["..."]}
    for block in (ASSETS / "fonts" / sheet).read_text("utf-8").split("\n\n"):
        lines = [line.split() for line in block.splitlines()]
        found |= {character: rows for character, *rows in zip(*lines, strict=True)}
    return found


def is_in_our_font(text: str) -> bool:
    return glyphs().keys() >= set(text)


@lru_cache(maxsize=16)
def _font(path: Path | None, size: int) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return pygame.Font(path, size)


@cache
def _face(name: str | None) -> pygame.freetype.Font | None:
    """One of the system's fonts if it is there, or for None pygame's own."""
    pygame.freetype.init()
    pygame.register_quit(_face.cache_clear)
    if name is None:
        return pygame.freetype.Font(None, FONT_SIZE)
    path = pygame.font.match_font(name)
    return pygame.freetype.Font(path, FONT_SIZE) if path else None


def _borrowed_font(letter: str, zoom: int) -> pygame.Font:
    """pygame's font has Greek and Cyrillic. Chinese, Japanese and Korean need the system's."""
    faces = filter(None, map(_face, (None, *SYSTEM_FONTS)))
    face = next((each for each in faces if all(each.get_metrics(letter))), None)
    if face and face is not _face(None):
        return _font(Path(face.path), FONT_SIZE * zoom)
    our_height = _font(font_path(), FONT_SIZE * zoom).get_height()
    return _font(None, our_height * 4 // 3)


@lru_cache(maxsize=256)
def render(text: str, color: Color, zoom: int = 1, bold: bool = False) -> Surface:
    """One line of text. Only the words with letters that we have not drawn get another font."""
    ours = _font(font_path(bold), FONT_SIZE * zoom)
    text = normalize("NFC", text)
    if is_in_our_font(text):
        return ours.render(text, False, color)
    letters = [
        (ours if is_in_our_font(word) else _borrowed_font(letter, zoom), letter)
        for word in re.split(r"(\W)", text)
        for letter in word
    ]
    runs = [
        (font, "".join(map(itemgetter(1), run))) for font, run in groupby(letters, itemgetter(0))
    ]
    width = sum(font.size(run)[0] for font, run in runs)
    line = Surface((width, ours.get_height()), pygame.SRCALPHA)
    left = 0
    for font, run in runs:
        if font.size(run)[0]:  # SDL refuses to draw a lone mark that has no width
            top = ours.get_ascent() - font.get_ascent()
            is_smooth = font is not ours
            left = line.blit(font.render(run, is_smooth, color), (left, top)).right
    return line


def mono_letter(letter: str, color: Color, zoom: int) -> Surface:
    if is_in_our_font(letter) or letter in glyphs("mono.txt"):
        return _font(MONO_FONT, FONT_SIZE * zoom).render(letter, False, color)
    return render(letter if letter.isprintable() else "?", color, zoom)


def write(
    surface: Surface, text: str, color: Color, zoom: int, bold: bool = False, **anchor: object
) -> pygame.Rect:
    """Draw text at an anchor such as `midleft=(x, y)`, and return where it went."""
    picture = render(text, color, zoom, bold)
    place = picture.get_rect(**anchor)
    surface.blit(picture, place)
    return place


def compact(number: int) -> str:
    """A count in five characters at most: 950, 1,302, 12.5k, 310k, 1.2M."""
    if number < 10_000:
        return f"{number:,}"
    size = float(f"{number:.3g}")
    for suffix in "kMGT":  # noqa: B007
        size /= 1000
        if size < 1000:
            break
    return f"{size:g}{suffix}"


def decimal(number: float) -> str:
    """Any number in a few characters: 0.25, -3.5, 12.5k."""
    if 1000 <= abs(number) < 1e15:
        sign = "-" if number < 0 else ""
        return sign + compact(round(abs(number)))
    return f"{round(number, 12) + 0:.3g}"  # adding 0 turns -0.0 into 0.0


def truncated(text: str, most: int) -> str:
    """To at most so many letters."""
    return text if len(text) <= most else text[: most - 1] + "…"


@lru_cache(maxsize=512)
def fitted(name: str, width: int, zoom: int) -> str:
    """A name within so many pixels. Its middle goes first, since Fish01 and Fish02 differ last."""
    cuts = (f"{name[:keep]}…{name[-2:]}" for keep in reversed(range(len(name) - 3)))
    fits = (cut for cut in chain([name], cuts) if render(cut, style.TEXT, zoom).width <= width)
    return next(fits, "…")
