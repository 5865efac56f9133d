"""The scoreboard: the title, the step, and the species ranked by their counts."""

from math import ceil
from typing import NamedTuple

from pygame import Rect, Surface

from wator.model.fish import Fish
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import sprites, style, text

# Lengths are in units.
_PADDING = 8
_HEADER = 42
_TITLE_WIDTH = 142
_STEP_WIDTH = 136
_ALWAYS_SHOWN = 3  # with no more species than this, an extinct one keeps its place
_LONGEST_NAME = 40

Count = tuple[type[Fish], int]


class _Slot(NamedTuple):
    """The least room for one species, and the size of its icon, in units."""

    width: int
    height: int
    icon: int
    zoom: int = 1  # of its count. An enlarged one goes under the name, not beside it.


_HUGE = _Slot(260, 76, 64, 4)
_LARGE = _Slot(130, 42, 34, 2)
_MEDIUM = _Slot(160, 22, 20)
_SMALL = _Slot(160, 12, 12)
_SMALLEST = _Slot(128, 12, 12)
_SLOTS = (_HUGE, _LARGE, _MEDIUM, _Slot(160, 16, 16), _SMALL, _SMALLEST)  # the best first
_WIDEST_SLOT = 190  # beside another, or a count would seem to belong to the next name


def strip_height(width: int, species: int) -> int:
    """The height that names so many species across this width, in units."""
    beside = width - _TITLE_WIDTH - _STEP_WIDTH
    if beside >= _SMALL.width and _height_of(species, _SMALL, beside) <= _HEADER:
        return _HEADER
    if width >= species * _LARGE.width:
        return _HEADER + _LARGE.height
    slot = _SMALL if width >= 4 * _SMALL.width else _SMALLEST
    return _HEADER + _height_of(species, slot, width) + 2


def column_height(width: int, species: int) -> int:
    """The height at which a column shows so many species at ease, in units."""
    header = _HEADER if width >= _TITLE_WIDTH + _STEP_WIDTH else 2 * _HEADER
    is_few = species <= 2 * _ALWAYS_SHOWN
    ranking = species * _LARGE.height if is_few else _height_of(species, _MEDIUM, width)
    return header + ranking + _PADDING


def _height_of(species: int, slot: _Slot, width: int) -> int:
    return ceil(species / max(width // slot.width, 1)) * slot.height


def ranked(frame: Frame) -> list[Count]:
    few = len(frame.counts) <= _ALWAYS_SHOWN
    counts = [(species, count) for species, count in frame.counts.items() if count or few]
    return sorted(counts, key=lambda pair: -pair[1])


def paint_scoreboard(
    surface: Surface, rect: Rect, frame: Frame, unit: int, status: str = ""
) -> None:
    """Fill `rect`, be it a strip or a column. `status` is a word or two."""
    clip = surface.get_clip()
    surface.set_clip(rect.clip(clip))
    surface.fill(style.PANEL, rect.clip(clip))
    room = _paint_header(surface, rect, frame.steps, status, unit)
    _paint_ranking(surface, room, ranked(frame), unit)
    surface.set_clip(clip)


def _paint_header(surface: Surface, rect: Rect, steps: int, status: str, unit: int) -> Rect:
    """Returns the room that is left."""
    line = Rect(rect.topleft, (rect.width, _HEADER * unit))
    title = sprites.title(2 * unit)
    surface.blit(title, title.get_rect(midleft=(line.left + _PADDING * unit, line.centery)))
    if rect.width >= (_TITLE_WIDTH + _STEP_WIDTH) * unit:
        step = Rect(line.left + _TITLE_WIDTH * unit, line.top, _STEP_WIDTH * unit, line.height)
    else:
        step = line.move(0, line.height)
    left = step.left + _PADDING * unit
    top = step.centery - 10 * unit
    label = text.write(surface, "STEP  ·", style.DIM, unit, midleft=(left, top))
    text.write(surface, status, style.ACCENT, unit, True, midleft=(label.right + 6 * unit, top))
    number = f"{steps:,}" if steps < 10**7 else text.compact(steps)
    text.write(surface, number, style.TEXT, 2 * unit, True, midleft=(left, top + 16 * unit))
    if rect.height <= line.height:
        return Rect(step.right, rect.top, rect.right - step.right, rect.height)
    return Rect(rect.left, step.bottom, rect.width, rect.bottom - step.bottom)


def _paint_ranking(surface: Surface, room: Rect, counts: list[Count], unit: int) -> None:
    """In the largest slots that hold them all. Failing that, the last tells how many are left."""
    fitting = (slot for slot in _SLOTS if len(_places(room, slot, counts, unit)) >= len(counts))
    slot = next(fitting, _SMALLEST)
    places = _places(room, slot, counts, unit)
    if len(counts) > len(places) > 0:
        more = f"and {len(counts) - len(places) + 1} more"
        text.write(surface, more, style.DIM, unit, midleft=places.pop().midleft)
    for (species, count), place in zip(counts, places, strict=False):
        icon = sprites.icon(species, slot.icon * unit)
        left = surface.blit(icon, icon.get_rect(midleft=place.midleft)).right + 3 * unit
        words = Rect(left, place.top, place.right - left, place.height)
        if slot.zoom > 1:
            _paint_large(surface, words, species, count, slot.zoom, unit)
        else:
            _paint_line(surface, words, species, count, unit)


def _places(room: Rect, slot: _Slot, counts: list[Count], unit: int) -> list[Rect]:
    """Down each column, and then across."""
    rows = max(room.height // (slot.height * unit), 0)
    columns = min(room.width // (slot.width * unit), ceil(len(counts) / max(rows, 1)))
    rows = min(rows, ceil(len(counts) / max(columns, 1)))
    width = room.width // max(columns, 1)
    if columns > 1:
        width = min(width, max(_WIDEST_SLOT, slot.width) * unit)
    first = Rect(room.topleft, (width, slot.height * unit)).inflate(-_PADDING * unit, 0)
    return [first.move(x * width, y * first.height) for x in range(columns) for y in range(rows)]


def _paint_large(
    surface: Surface, rect: Rect, species: type[Fish], count: int, zoom: int, unit: int
) -> None:
    x = rect.left + 3 * unit
    half = zoom * unit // 2
    name = _name(species, rect.right - x, half)
    text.write(surface, name, style.DIM, half, midleft=(x, rect.centery - 10 * half))
    number = f"{count:,}" if count < 10**5 else text.compact(count)
    color = _color(species, count)
    text.write(surface, number, color, 2 * half, True, midleft=(x, rect.centery + 6 * half))


def _paint_line(surface: Surface, rect: Rect, species: type[Fish], count: int, unit: int) -> None:
    color = style.mix(_color(species, count), style.WHITE, 0.3)  # thin digits need more light
    number = text.write(surface, text.compact(count), color, unit, midright=rect.midright)
    name = _name(species, number.left - rect.left - 2 * unit, unit)
    text.write(surface, name, style.TEXT, unit, midleft=rect.midleft)


def _color(species: type[Fish], count: int) -> style.Color:
    return style.visible(color_of(species)) if count else style.DIM


def _name(species: type[Fish], width: int, unit: int) -> str:
    return text.fitted(species.__name__[:_LONGEST_NAME], width, unit)
