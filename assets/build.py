"""Remakes the fonts and the icon from their text sources: python assets/build.py"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import pygame
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.ttProgram import Program

from wator.assets import ASSETS
from wator.view import art, style
from wator.view.text import FONT_SIZE, MONO_FONT, MONO_WIDTH, font_path, glyphs

PIXEL = 128  # font units
ASCENT, DESCENT = 11, 3
MISSING = [".....", ".....", "#####", *["#...#"] * 7, "#####"]
ICON_PIXELS, ICON_ZOOM = 64, 8


def thickened(row: str) -> str:
    return "".join("#" if "#" in pair else "." for pair in zip(row + ".", "." + row, strict=True))


def strokes(rows: list[str]) -> Iterator[list[tuple[int, int]]]:
    """The corners of each unbroken run of ink, clockwise."""
    for down, row in enumerate(rows):
        left, top = 0, ASCENT - down
        for letter, run in groupby(row):
            right = left + len(list(run))
            if letter == "#":
                yield [(left, top - 1), (left, top), (right, top), (right, top - 1)]
            left = right


def outline(rows: list[str]):
    pen = TTGlyphPen(None)
    for corners in strokes(rows):
        first, *others = [(x * PIXEL, y * PIXEL) for x, y in corners]
        pen.moveTo(first)
        for corner in others:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def metrics(rows: list[str]) -> tuple[int, int]:
    """How far the glyph advances, and where its ink starts."""
    bearing = min((row.index("#") for row in rows if "#" in row), default=0)
    return (len(rows[0]) + 1) * PIXEL, bearing * PIXEL


def idle_hints():
    """Hints that do nothing. FreeType moves the strokes of a font that has none."""
    table = newTable("prep")
    table.program = Program()
    table.program.fromAssembly(["PUSHB[ ] 0", "POP[ ]"] * 3)
    return table


def monospaced(row: str) -> str:
    """A row in the middle of the common width. Only a few rare signs are wider, and are cut."""
    width = MONO_WIDTH - 1
    return ("." * ((width - len(row)) // 2) + row).ljust(width, ".")[:width]


def write_font(path: Path, style_name: str, drawn: dict[str, list[str]], restyle=str) -> None:
    names = {ord(character): f"uni{ord(character):04X}" for character in drawn}
    shapes = {".notdef": MISSING} | {names[ord(c)]: rows for c, rows in drawn.items()}
    shapes = {name: [restyle(row) for row in rows] for name, rows in shapes.items()}
    font = FontBuilder(FONT_SIZE * PIXEL)
    font.setupGlyphOrder(list(shapes))
    font.setupCharacterMap(names)
    font.setupGlyf({name: outline(rows) for name, rows in shapes.items()})
    font.setupHorizontalMetrics({name: metrics(rows) for name, rows in shapes.items()})
    font.setupHorizontalHeader(ascent=ASCENT * PIXEL, descent=-DESCENT * PIXEL)
    font.setupNameTable({"familyName": "Wator", "styleName": style_name})
    font.setupOS2(usWinAscent=ASCENT * PIXEL, usWinDescent=DESCENT * PIXEL)
    font.setupPost()
    font.font["prep"] = idle_hints()
    font.save(path)


def write_icon() -> None:
    """A shark over two tuna, on a rounded tile of water."""
    icon = pygame.Surface((ICON_PIXELS, ICON_PIXELS), pygame.SRCALPHA)
    tile = icon.get_rect().inflate(-2, -2)
    pygame.draw.rect(icon, style.SHALLOWS, tile, border_radius=12)
    pygame.draw.rect(icon, style.AQUA, tile, width=2, border_radius=12)
    shark = art.enlarged(art.best_drawing("predator", 15)[0].painted(style.DANGER), 2)
    tuna = art.drawings("prey")[-1].painted(style.AQUA)
    icon.fblits([(shark, (7, 7)), (tuna, (8, 41)), (tuna, (34, 37))])
    pygame.image.save(art.enlarged(icon, ICON_ZOOM), ASSETS / "icon.png")


if __name__ == "__main__":
    write_font(font_path(), "Regular", glyphs())
    write_font(font_path(bold=True), "Bold", glyphs(), thickened)
    write_font(MONO_FONT, "Mono", glyphs() | glyphs("mono.txt"), monospaced)
    write_icon()
