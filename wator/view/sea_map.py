"""The map of the puzzles: a band of sea for each chapter, and a route that winds down them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import pygame
from pygame import Rect, Surface, Vector2

from wator.model.fish import Tuna
from wator.view import art, shapes, sprites, style, text, waters
from wator.view.style import Color, Pixel

# Lengths are in units.
_HEADING_WIDTH = 190
_HEADING_SHARE = 0.22  # of the width, at most
_PADDING = 10
_RADIUS = 20
_BOW = 85
_DOT_PITCH = 11
_BOLD_LETTER = 7
_STAR_PITCH = 13
_SWELL = 7  # every other stop lies this much lower
_ROOMY_BAND = 100  # a lower band has no room for the stops' titles
_SHADOW = (4, 10, 24)


class Stop(NamedTuple):
    """A puzzle, as the map shows it."""

    number: int
    title: str
    stars: tuple[bool, ...]
    is_next: bool  # the player's fish waits here


class Chapter(NamedTuple):
    title: str
    stops: Sequence[Stop]


def places_of_stops(rect: Rect, chapters: Sequence[Chapter], unit: int) -> list[Rect]:
    """In order. The route goes right through one chapter, and back left through the next."""
    places = []
    for number, band in enumerate(_bands(rect, len(chapters))):
        left = band.left + _heading_width(band, unit)
        count = len(chapters[number].stops)
        pitch = (band.right - left) // count
        row = [Rect(left + each * pitch, band.top, pitch, band.height) for each in range(count)]
        places += row[::-1] if number % 2 else row
    return places


def paint_map(
    surface: Surface, rect: Rect, chapters: Sequence[Chapter], pointer: Pixel, unit: int
) -> None:
    stops = [stop for chapter in chapters for stop in chapter.stops]
    places = places_of_stops(rect, chapters, unit)
    titles = [_title_place(place, stop, unit) for place, stop in zip(places, stops, strict=True)]
    accents = []
    for number, band in enumerate(_bands(rect, len(chapters))):
        look = waters.of_chapter(number)
        clear = tuple((each.x - band.x, each.y - band.y, each.w, each.h) for each in titles)
        surface.blit(waters.landscape(look, band.size, waters.GRAIN * unit, keep_clear=clear), band)
        _paint_heading(surface, band, number, chapters[number], unit)
        accents += [look.accent] * len(chapters[number].stops)
    middles = [_middle(place, stop, unit) for place, stop in zip(places, stops, strict=True)]
    for stop, (start, end) in zip(stops, pairwise(middles), strict=False):
        _paint_route(surface, rect, start, end, any(stop.stars), unit)
    for stop, place, accent in zip(stops, places, accents, strict=True):
        _paint_stop(surface, place, stop, accent, place.collidepoint(pointer), unit)


def paint_stars(surface: Surface, stars: Sequence[bool], middle: Pixel, zoom: int) -> None:
    """In a row, on a dark plate."""
    pitch = _STAR_PITCH * zoom
    plate = Rect(0, 0, len(stars) * pitch + 4 * zoom, pitch + 2 * zoom).move_to(center=middle)
    shapes.paint_notched_box(surface, plate, zoom, _SHADOW, _SHADOW)
    for number, is_won in enumerate(stars):
        star = sprites.star(is_won, zoom)
        surface.blit(star, (plate.left + 3 * zoom + number * pitch, plate.top + 2 * zoom))


def write_over_water(
    surface: Surface, words: str, color: Color, zoom: int, **anchor: object
) -> Rect:
    """In bold, with a shadow, so that it can be read on any scenery."""
    letters = text.render(words, color, zoom, True)
    place = letters.get_rect(**anchor)
    surface.blit(text.render(words, _SHADOW, zoom, True), place.move(zoom, zoom))
    return surface.blit(letters, place)


def _bands(rect: Rect, count: int) -> list[Rect]:
    edges = [rect.top + rect.height * number // count for number in range(count + 1)]
    return [Rect(rect.left, top, rect.width, bottom - top) for top, bottom in pairwise(edges)]


def _heading_width(band: Rect, unit: int) -> int:
    return min(_HEADING_WIDTH * unit, int(band.width * _HEADING_SHARE))


def _middle(place: Rect, stop: Stop, unit: int) -> Vector2:
    below_top = _RADIUS + _SWELL + stop.number % 2 * _SWELL
    return Vector2(place.centerx, place.top + below_top * unit)


def _title_place(place: Rect, stop: Stop, unit: int) -> Rect:
    top = int(_middle(place, stop, unit).y) + (_RADIUS + _PADDING + 9) * unit
    return text.render(stop.title, style.TEXT, unit, True).get_rect(midtop=(place.centerx, top))


def _paint_heading(surface: Surface, band: Rect, number: int, chapter: Chapter, unit: int) -> None:
    accent = waters.of_chapter(number).accent
    corner = band.left + _PADDING * unit, band.top + _PADDING * unit
    line = write_over_water(surface, f"CHAPTER {number + 1}", style.TEXT, unit, topleft=corner)
    room = _heading_width(band, unit) + 2 * _PADDING * unit
    fits = text.render(chapter.title, accent, 2 * unit, True).width <= room
    zoom = 2 * unit if fits else unit
    line = write_over_water(surface, chapter.title, accent, zoom, topleft=line.bottomleft)
    stars = [star for stop in chapter.stops for star in stop.stars]
    line = surface.blit(sprites.star(True, unit), line.move(0, 4 * unit).bottomleft)
    words = f" {sum(stars)} of {len(stars)}"
    write_over_water(surface, words, style.TEXT, unit, midleft=line.midright)


def _paint_route(
    surface: Surface, rect: Rect, start: Vector2, end: Vector2, is_swum: bool, unit: int
) -> None:
    """A line of bubbles. From one chapter down to the next it bows out, around the title."""
    is_descent = abs(end.y - start.y) > 2 * _SWELL * unit
    reach = min(_BOW * unit, rect.right - max(start.x, end.x) - _PADDING * unit)
    outward = reach if start.x > rect.centerx else -reach
    bow = Vector2(outward, 0) if is_descent else Vector2(0, 9 * unit)
    dots = max(int((start.distance_to(end) + bow.length()) / (_DOT_PITCH * unit)), 1)
    color = style.ACCENT if is_swum else style.DIM
    for dot in range(dots):
        share = dot / dots
        at = start.lerp(end, share) + bow * 4 * share * (1 - share)
        side = (4 if is_swum else 2) * unit
        surface.fill(color, Rect(0, 0, side, side).move_to(center=at))


def _paint_stop(
    surface: Surface, place: Rect, stop: Stop, accent: Color, is_pointed_at: bool, unit: int
) -> None:
    middle = _middle(place, stop, unit)
    radius = (_RADIUS + 3 * is_pointed_at) * unit
    is_solved = any(stop.stars)
    rim = style.WHITE if is_pointed_at or stop.is_next else accent
    pygame.draw.circle(surface, _SHADOW, middle + Vector2(0, 2 * unit), radius + 2 * unit)
    pygame.draw.circle(surface, rim, middle, radius)
    pygame.draw.circle(surface, accent if is_solved else style.PANEL, middle, radius - 2 * unit)
    ink = style.ABYSS if is_solved else style.TEXT
    text.write(surface, str(stop.number), ink, 2 * unit, True, center=middle)
    below = int(middle.y) + (_RADIUS + _PADDING) * unit
    paint_stars(surface, stop.stars, (place.centerx, below), unit)
    if place.height >= _ROOMY_BAND * unit:
        title = text.truncated(stop.title, place.width // (_BOLD_LETTER * unit))
        color = style.ACCENT if is_pointed_at else style.TEXT
        write_over_water(surface, title, color, unit, midtop=_title_place(place, stop, unit).midtop)
    if stop.is_next:
        fish = art.enlarged(sprites.icon(Tuna, 22 * unit), 2)
        surface.blit(fish, fish.get_rect(midright=middle - Vector2(radius + 2 * unit, 0)))
