"""The scoreboard above the ocean: the title, the step and the live counts."""

from collections.abc import Sequence

from pygame import Rect, Surface

from wator.model.fish import Fish
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import sprites, style, text
from wator.view.style import Color

HEIGHT = 40  # units, as are the sizes below

_GAP, _ICON, _ICON_GAP, _STATUS = 14, 34, 6, 64
_SMALL_ICON, _SMALL_SLOT, _DIGIT = 18, 64, 6
_ALWAYS_SHOWN = 3  # with no more species than this, an extinct one keeps its place
_LONGEST_NAME = 20

Count = tuple[type[Fish], int]


def paint_hud(surface: Surface, rect: Rect, frame: Frame, unit: int, status: str = "") -> None:
    """Fill `rect`. `status` is a word or two for its right end."""
    hud = Surface(rect.size, depth=32)
    hud.fill(style.PANEL)
    hud.fill(style.EDGE, (0, rect.height - unit, rect.width, unit))
    gap, middle = _GAP * unit, rect.height // 2
    title = sprites.title(2 * unit)
    left = hud.blit(title, title.get_rect(midleft=(gap * 3 // 4, middle))).right + 3 * gap // 2
    _paint_score(hud, left, "STEP", f"{frame.steps:,}", style.TEXT, unit)
    left += _score_width("STEP", max(frame.steps, 9_999), unit) + gap
    words = text.write(hud, status, style.ACCENT, unit, True, midright=(rect.width - gap, middle))
    right = min(words.left, rect.width - _STATUS * unit) - gap // 2
    _paint_counts(hud, Rect(left, 0, right - left, rect.height), frame, unit)
    surface.blit(hud, rect)


def _paint_counts(hud: Surface, room: Rect, frame: Frame, unit: int) -> None:
    few = len(frame.counts) <= _ALWAYS_SHOWN
    counts = [(species, count) for species, count in frame.counts.items() if count or few]
    # Sized for a full ocean, so that nothing jumps about as the numbers change.
    widths = [
        (_ICON + _GAP + _ICON_GAP) * unit + _score_width(_name(species), frame.kinds.size, unit)
        for species, _ in counts
    ]
    if sum(widths) - _GAP * unit > room.width:
        _paint_small_counts(hud, room, counts, unit)
        return
    left = room.left
    for (species, count), width in zip(counts, widths, strict=True):
        icon = sprites.icon(species, _ICON * unit)
        place = hud.blit(icon, icon.get_rect(midleft=(left, room.centery)))
        color = color_of(species) if count else style.DIM
        _paint_score(hud, place.right + _ICON_GAP * unit, _name(species), f"{count:,}", color, unit)
        left += width


def _paint_small_counts(hud: Surface, room: Rect, counts: Sequence[Count], unit: int) -> None:
    """Two rows of icons and numbers. The last slot tells how many more there are."""
    digits = max((len(text.compact(count)) for _, count in counts), default=1)
    needed = (_SMALL_ICON + _DIGIT * (digits + 1)) * unit
    slot = max(min(room.width // max((len(counts) + 1) // 2, 1), _SMALL_SLOT * unit), needed)
    lefts = range(room.left, room.right - slot + 1, slot)
    places = [(x, room.centery + side * _SMALL_ICON * unit // 2) for x in lefts for side in (-1, 1)]
    if len(counts) > len(places) > 0:
        more = f"+{len(counts) - len(places) + 1} more"
        text.write(hud, more, style.DIM, unit, midleft=places.pop())
    for (species, count), place in zip(counts, places, strict=False):
        icon = sprites.icon(species, _SMALL_ICON * unit)
        x, y = hud.blit(icon, icon.get_rect(midleft=place)).midright
        text.write(hud, text.compact(count), style.TEXT, unit, midleft=(x + 2 * unit, y))


def _paint_score(hud: Surface, left: int, label: str, score: str, color: Color, unit: int) -> None:
    middle = hud.height // 2
    text.write(hud, label, style.DIM, unit, midleft=(left, middle - 10 * unit))
    text.write(hud, score, color, 2 * unit, True, midleft=(left, middle + 6 * unit))


def _score_width(label: str, largest: int, unit: int) -> int:
    digits = "".join("0" if character.isdigit() else character for character in f"{largest:,}")
    score = text.render(digits, style.TEXT, 2 * unit, True)
    return max(score.width, text.render(label, style.DIM, unit).width)


def _name(species: type[Fish]) -> str:
    name = text.shortened(species.__name__, _LONGEST_NAME)
    return name.upper() if name.istitle() else name
