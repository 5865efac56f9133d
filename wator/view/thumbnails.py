"""A puzzle's oceans, small and side by side, each with how the player's fish did there."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from wator.simulation.frame import Frame
from wator.view import shapes, style, text
from wator.view.camera import MARGIN
from wator.view.ocean_view import OceanView
from wator.view.scene import Hud
from wator.view.style import Pixel, Size

# Lengths are in units.
_GAP = 6
_LABEL_HEIGHT = 19
_WIDEST = 210
PASSED = (115, 239, 97)


class Thumbnail(NamedTuple):
    frame: Frame | None  # None while the ocean is hidden
    hud: Hud  # its pearls and its waters
    label: str
    tip: str
    has_passed: bool | None  # None before it has been tried
    is_shown: bool  # as the large ocean


def places_of_thumbnails(rect: Rect, count: int, unit: int) -> list[Rect]:
    gap = _GAP * unit
    pitch = min((rect.width - gap) // max(count, 1), _WIDEST * unit)
    left = rect.centerx - (pitch * count - gap) // 2
    first = Rect(left, rect.top + gap, pitch - gap, rect.height - 2 * gap)
    return [first.move(number * pitch, 0) for number in range(count)]


def paint_thumbnails(
    surface: Surface, rect: Rect, thumbnails: Sequence[Thumbnail], pointer: Pixel, unit: int
) -> None:
    surface.fill(style.ABYSS, rect)
    places = places_of_thumbnails(rect, len(thumbnails), unit)
    for thumbnail, place in zip(thumbnails, places, strict=True):
        _paint_thumbnail(surface, place, thumbnail, place.collidepoint(pointer), unit)


def _paint_thumbnail(
    surface: Surface, place: Rect, thumbnail: Thumbnail, is_pointed_at: bool, unit: int
) -> None:
    color = {None: style.EDGE, True: PASSED, False: style.DANGER}[thumbnail.has_passed]
    if is_pointed_at and thumbnail.frame:
        color = style.mix(color, style.WHITE, 0.3)
    shapes.paint_notched_box(surface, place, 2 * unit, style.PANEL, color)
    inside = place.inflate(-4 * unit, -4 * unit)
    label = inside.move_to(height=_LABEL_HEIGHT * unit).move_to(bottom=inside.bottom)
    picture = inside.move_to(height=inside.height - label.height)
    if thumbnail.frame:
        surface.blit(_picture(thumbnail.frame, thumbnail.hud, picture.size), picture)
    else:
        text.write(surface, "?", style.EDGE, 4 * unit, True, center=picture.center)
    pygame.draw.rect(surface, color, label)
    ink = style.TEXT if thumbnail.has_passed is None else style.ABYSS
    fits = text.render(thumbnail.label, ink, unit, True).width <= label.width
    words = thumbnail.label if fits else thumbnail.label.split()[0]
    surface.set_clip(label)
    text.write(surface, words, ink, unit, True, center=label.center)
    surface.set_clip(None)
    if thumbnail.is_shown:
        shapes.paint_brackets(surface, place.inflate(4 * unit, 4 * unit), style.WHITE, unit)


@lru_cache(maxsize=16)
def _picture(frame: Frame, hud: Hud, size: Size) -> Surface:
    surface = Surface(size, depth=32)
    view = OceanView()
    view.hud = hud
    view.camera.resize(surface.get_rect().inflate(2 * MARGIN, 2 * MARGIN))  # no room for walls
    view.update(frame)
    view.paint(surface)
    return surface
