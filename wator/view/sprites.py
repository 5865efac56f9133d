"""The art as it is used: fish in every pose, icons, stars and the title."""

from functools import lru_cache

import pygame
from pygame import Surface

from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of, eats_fish
from wator.model.species.looks import Pixels, Sprite, sprite_of
from wator.view import art, style
from wator.view.style import Color

FLICKS = (0, -1, 0, 1)  # the tail through one stroke

# For a species' own sprite
_OWN_OVERLAP = 1.15
_TAIL_PARTS = 4
_LEAST_ALPHA = 80

_CLEAR = (255, 0, 254)
_PEARL = (226, 220, 255)
_PREY_CELL = 0.85  # of an icon: the cell that its fish is sized for
_PREDATOR_CELL = 0.655
# From a cell of this size up, prey takes this share of it, so that predators overlap ever less.
_SHARES = ((67, 0.66), (28, 0.8), (0, 1))


Subject = str | Sprite  # the name of some drawings in assets/art, or a species' own


def sized(subject: Subject, color: Color, cell: int, flick: int = 0) -> Surface:
    """Facing east, for cells of that many pixels."""
    if not isinstance(subject, str):
        return _own(subject, color, cell, flick)
    room = next(int(cell * share) for least, share in _SHARES if cell >= least)
    drawing, zoom = art.best_drawing(subject, room)
    return art.enlarged(drawing.painted(color, flick), zoom)


def poses(species: type[Fish], cell: int, color: Color | None = None) -> list[Surface]:
    """A fish's pictures; the one for a heading and a flick is at heading * len(FLICKS) + flick."""
    return _poses(_subject(species), color or color_of(species), cell)


@lru_cache(maxsize=512)
def _poses(subject: Subject, color: Color, cell: int) -> list[Surface]:
    stroke = [sized(subject, color, cell, flick) for flick in FLICKS]
    return [keyed(facing(picture, heading)) for heading in Direction for picture in stroke]


def facing(picture: Surface, heading: Direction) -> Surface:
    """A picture that faces east, turned. West is its mirror image, so that no fish is belly up."""
    if heading == Direction.WEST:
        return pygame.transform.flip(picture, True, False)
    return pygame.transform.rotate(picture, 90 * (Direction.EAST - heading))


def keyed(picture: Surface) -> Surface:
    """The same picture with a color key in place of alpha, which is quicker to draw."""
    solid = Surface(picture.size, depth=32)
    solid.fill(_CLEAR)
    solid.blit(picture)
    solid.set_colorkey(_CLEAR, pygame.RLEACCEL)
    return solid


def icon(what: type[Fish] | int, size: int) -> Surface:
    """A square picture of a species, of ROCK, or of the eraser for WATER."""
    if isinstance(what, int):
        return _tool_icon(what, size)
    return _fish_icon(_subject(what), color_of(what), size)


@lru_cache(maxsize=512)
def _fish_icon(subject: Subject, color: Color, size: int) -> Surface:
    if not isinstance(subject, str):
        return _centered(_own(subject, color, int(size * _PREY_CELL)), size)
    share = _PREDATOR_CELL if subject == "predator" else _PREY_CELL
    drawing, zoom = art.best_drawing(subject, int(size * share))
    return _centered(art.enlarged(drawing.painted(color), zoom), size)


@lru_cache(maxsize=16)
def _tool_icon(what: int, size: int) -> Surface:
    name, color = {ROCK: ("boulder", style.STONE), WATER: ("eraser", style.CORAL)}[what]
    picture = art.scenery(name, color)
    return _centered(art.enlarged(picture, max(size // picture.width, 1)), size)


@lru_cache(maxsize=8)
def title(zoom: int) -> Surface:
    """WATOR, with a shadow."""
    letters = art.scenery("title", style.AQUA, zoom)
    shadow = pygame.mask.from_surface(letters).to_surface(setcolor=style.EDGE, unsetcolor=None)
    picture = Surface((letters.width, letters.height + zoom), pygame.SRCALPHA)
    picture.fblits([(shadow, (0, zoom)), (letters, (0, 0))])
    return picture


@lru_cache(maxsize=16)
def star(is_won: bool, zoom: int) -> Surface:
    won = art.scenery("star", style.ACCENT, zoom)
    if is_won:
        return won
    return pygame.mask.from_surface(won).to_surface(setcolor=style.EDGE, unsetcolor=(0, 0, 0, 0))


@lru_cache(maxsize=16)
def pearl(cell: int) -> Surface:
    """For cells of that many pixels. A small one has no room for its shell."""
    shell = art.scenery("shell", style.CORAL)
    picture = art.scenery("pearl", _PEARL)
    if cell >= shell.width:
        shell.blit(picture, picture.get_rect(center=shell.get_rect().center))
        picture = shell
    return art.enlarged(picture, max(cell // picture.width, 1))


def _own(sprite: Sprite, color: Color, cell: int, flick: int = 0) -> Surface:
    """Fitted to the cell. A small picture is enlarged by a whole number, to keep it sharp."""
    side = max(sprite.size) if isinstance(sprite, Pixels) else max(len(sprite), len(sprite[0]))
    zoom = int(cell * _OWN_OVERLAP) // side
    if isinstance(sprite, Pixels):
        picture = pygame.image.frombytes(sprite.rgba, sprite.size, "RGBA")
        picture = art.enlarged(picture, max(zoom, 1))
    else:
        drawing = art.Drawing("\n".join(sprite), tail=len(sprite[0]) // _TAIL_PARTS)
        picture = drawing.painted(color, flick, max(zoom, 1))
    if not zoom:
        size = [max(round(length * cell / side), 1) for length in picture.size]
        picture = pygame.transform.smoothscale(picture, size)
    alpha = pygame.surfarray.pixels_alpha(picture)
    alpha[:] = (alpha >= _LEAST_ALPHA) * 255  # `keyed` knows only solid and clear
    del alpha  # which unlocks the picture
    return picture


def _subject(species: type[Fish]) -> Subject:
    """Its own sprite, or else the drawings of its nearest ancestor that has some."""
    if own := sprite_of(species):
        return own
    if eats_fish(species):
        return "predator"
    families = (f"families/{ancestor.__name__}" for ancestor in species.__mro__)
    return next(filter(art.has_drawings, families), "prey")


def _centered(picture: Surface, size: int) -> Surface:
    square = Surface((size, size), pygame.SRCALPHA)
    square.blit(picture, picture.get_rect(center=square.get_rect().center))
    return square
