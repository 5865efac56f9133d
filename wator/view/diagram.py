"""The little diagram in a species' docstring, drawn as cells of water with real fish in them."""

import re
import textwrap
from collections.abc import Sequence

import pygame
from pygame import Rect, Surface

from wator.model.fish import Fish, Shark, Tuna
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK
from wator.model.ocean.text_picture import ARROWS
from wator.model.species import eats_fish
from wator.view import sprites, style, text
from wator.view.passes.markers import CANDIDATE

TILE = 20  # units; a cell takes two letters of the docstring

_LETTER = 6  # units
_LINE = 15  # units
_PIECES = re.compile(r"(?<!\S)(?P<cell>[.?#^>v<TS])(?!\S)|\S+( (?![.?#^>v<] )\S+)*")
_LIT = style.mix(style.SHALLOWS, CANDIDATE, 0.3)


def paint_diagram(
    surface: Surface, rect: Rect, lines: Sequence[str], species: type[Fish], unit: int
) -> None:
    """A dot is water, ? a choice, # rock, T prey, S a predator, and an arrow this species."""
    side = TILE * unit
    for row, line in enumerate(lines):
        for piece in _PIECES.finditer(line):
            tile = Rect(rect.left + piece.start() * side // 2, rect.top + row * side, side, side)
            if piece["cell"] and tile.right <= rect.right:
                paint_cell(surface, tile, piece["cell"], species, unit)
            elif not piece["cell"]:
                _paint_words(surface, tile.move_to(width=rect.right - tile.left), piece[0], unit)


def _paint_words(surface: Surface, room: Rect, words: str, unit: int) -> None:
    lines = textwrap.wrap(words, max(room.width // (_LETTER * unit), 1))
    for number, line in enumerate(lines):
        below = round((number - (len(lines) - 1) / 2) * _LINE) * unit
        text.write(surface, line, style.DIM, unit, midleft=room.move(0, below).midleft)


def paint_cell(surface: Surface, tile: Rect, mark: str, species: type[Fish], unit: int) -> None:
    inside = Rect(tile.topleft, (tile.width - unit, tile.height - unit))
    pygame.draw.rect(surface, _LIT if mark == "?" else style.SHALLOWS, inside)
    if mark == "?":
        pygame.draw.rect(surface, CANDIDATE, inside, unit)
    elif mark != ".":
        picture = _picture(mark, species, inside.width)
        surface.blit(picture, picture.get_rect(center=inside.center))


def _picture(mark: str, species: type[Fish], size: int) -> Surface:
    if mark == "#":
        return sprites.icon(ROCK, size)
    if mark in ARROWS:
        return sprites.facing(sprites.icon(species, size), Direction(ARROWS.index(mark)))
    other = Shark if mark == "S" else Tuna
    return sprites.icon(species if eats_fish(species) == other.is_predator else other, size)
