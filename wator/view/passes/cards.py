"""Cards over the ocean: the fish under the pointer, the followed one, and the legend."""

from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from wator.model.species import color_of
from wator.simulation.frame import FishInfo, Frame, Shading
from wator.view import shapes, sprites, style, text
from wator.view.coloring import LABEL_COLORS, SHADES, Limits, label_color, shade
from wator.view.passes.markers import CANDIDATE, percent
from wator.view.scene import Scene
from wator.view.style import Color

# Lengths are in units.
_PADDING = 8
_LINE = 15
_HEADER = 22
_ICON = 24
_METER = 36
_OFFSET = 18
_MOST_MEMORIES = 6
_LONGEST = 40  # characters

_LEGEND_PADDING = 6
_SWATCH = 9
_SHADE_WIDTH = 3
_LONGEST_LABEL = 20  # characters


class Fact(NamedTuple):
    """A line of the card. A meter, filled from 0 to 1, may follow it."""

    words: str
    color: Color = style.DIM
    meter: float | None = None


class HoverCard:
    def paint(self, surface: Surface, scene: Scene) -> None:
        fish = scene.frame.pointed
        if fish is None or scene.pointer is None:
            return
        camera = scene.camera
        gap = 2 * _OFFSET * scene.camera.unit
        card = _fish_card(fish, facts(fish, scene.frame), camera.unit)
        cell = camera.unwrapped_rect_of(*camera.unwrapped_cell_at(scene.pointer))
        surface.blit(card, _beside(cell.inflate(gap, gap), card, camera.viewport))


class FollowedCard:
    def paint(self, surface: Surface, scene: Scene) -> None:
        if fish := scene.frame.followed:
            unit = scene.camera.unit
            lines = facts(fish, scene.frame)
            odds = scene.frame.outcomes
            if None in odds:
                chance = percent(odds[None], odds.is_sampled)
                lines.append(Fact(f"Jumps next: {chance}", CANDIDATE, odds[None]))
            if odds.is_sampled:
                lines.append(Fact("~ means about: these are estimates"))
            card = _fish_card(fish, lines, unit)
            room = scene.camera.viewport.inflate(-2 * _PADDING * unit, -2 * _PADDING * unit)
            surface.blit(card, card.get_rect(bottomleft=room.bottomleft))


def facts(fish: FishInfo, frame: Frame) -> list[Fact]:
    row, col = fish.cell
    place = Fact(f"Facing {fish.direction.name.lower()} at ({row}, {col})")
    memories = [Fact(f"{name} = {value}") for name, value in fish.memory.items()]
    return [place, *_life_facts(fish, frame), *memories[:_MOST_MEMORIES]]


def _life_facts(fish: FishInfo, frame: Frame) -> list[Fact]:
    if frame.moves_only:
        return [Fact("Only moves: no births or deaths")]
    life = frame.life[fish.species]
    lines = []
    if gestation := life.get("gestation"):
        wait = _steps(gestation - fish.age)
        lines.append(Fact(f"Can breed in {wait}", style.AQUA, fish.age / gestation))
    if chance := life.get("breed_chance"):
        lines.append(Fact(f"Breeds in {chance * 100:.3g}% of steps"))
    if not lines:
        lines.append(Fact("Never breeds"))
    if starvation := life.get("starvation"):
        wait = _steps(starvation - fish.hunger)
        lines.append(Fact(f"Starves in {wait}", style.DANGER, 1 - fish.hunger / starvation))
    if chance := life.get("death_chance"):
        lines.append(Fact(f"Dies in {chance * 100:.3g}% of steps"))
    return lines


def _steps(count: int) -> str:
    return "1 step" if count <= 1 else f"{count:,} steps"


def _fish_card(fish: FishInfo, lines: list[Fact], unit: int) -> Surface:
    color = style.visible(color_of(fish.species))
    padding = _PADDING * unit
    name = text.render(text.truncated(fish.species.__name__, _LONGEST), style.TEXT, unit, True)
    rows = [_row(fact, unit) for fact in lines]
    width = max((_ICON + _PADDING) * unit + name.width, *(row.width for row in rows))
    height = (_HEADER + _LINE * len(rows)) * unit
    card = Surface((width + 2 * padding, height + 3 * padding // 2), pygame.SRCALPHA)
    shapes.paint_notched_box(card, card.get_rect(), unit, style.PANEL, color)
    icon = card.blit(sprites.icon(fish.species, _ICON * unit), (padding, 2 * unit))
    card.blit(name, name.get_rect(midleft=(icon.right + padding * 3 // 4, icon.centery)))
    for number, (fact, row) in enumerate(zip(lines, rows, strict=True)):
        line = card.blit(row, (padding, (_HEADER + _PADDING // 2 + number * _LINE) * unit))
        if fact.meter is not None:
            bar = Rect(0, 0, _METER * unit, 5 * unit)
            bar.midright = card.width - padding, line.centery
            pygame.draw.rect(card, style.EDGE, bar)
            bar.width = round(bar.width * min(max(fact.meter, 0), 1))
            pygame.draw.rect(card, fact.color, bar)
    return card


def _row(fact: Fact, unit: int) -> Surface:
    """The words of a fact, with room for its meter."""
    color = style.DIM if fact.meter is None else style.TEXT
    words = text.render(text.truncated(fact.words, _LONGEST), color, unit)
    room = 0 if fact.meter is None else (_METER + _PADDING) * unit
    row = Surface((words.width + room, words.height), pygame.SRCALPHA)
    row.blit(words)
    return row


def _beside(subject: Rect, card: Surface, viewport: Rect) -> Rect:
    """To the right of the subject and a little below, or on the other side if that fits better."""
    place = card.get_rect(topleft=subject.midright)
    if place.right > viewport.right:
        place.right = subject.left
    if place.bottom > viewport.bottom:
        place.bottom = subject.centery
    return place.clamp(viewport)


class Legend:
    """What the colors mean while the fish are shaded by a value."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        if shading := scene.frame.shading:
            card = _legend(shading, scene.coloring.limits, scene.camera.unit)
            gap = _LEGEND_PADDING * scene.camera.unit
            surface.blit(card, scene.camera.viewport.move(gap, gap))


def _legend(shading: Shading, limits: Limits | None, unit: int) -> Surface:
    rows = [text.render(text.truncated(shading.name, _LONGEST_LABEL), style.TEXT, unit, True)]
    if limits is None or shading.limits is None:
        rows.append(text.render("No fish has any", style.DIM, unit))
    elif shading.labels:
        rows += _labels(shading.labels, unit)
    else:
        rows.append(_ramp(limits, unit))
    padding = _LEGEND_PADDING * unit
    line = _LINE * unit
    size = max(row.width for row in rows) + 2 * padding, len(rows) * line + padding
    card = Surface(size, pygame.SRCALPHA)
    shapes.paint_notched_box(card, card.get_rect(), unit, style.PANEL, style.EDGE)
    for number, row in enumerate(rows):
        card.blit(row, row.get_rect(midleft=(padding, (padding + line) // 2 + number * line)))
    return card


def _ramp(limits: Limits, unit: int) -> Surface:
    low, high = (text.render(text.decimal(end), style.DIM, unit) for end in limits)
    gap = _LEGEND_PADDING * unit
    step = _SHADE_WIDTH * unit
    row = Surface((low.width + SHADES * step + high.width + 2 * gap, low.height), pygame.SRCALPHA)
    row.fblits([(low, (0, 0)), (high, (row.width - high.width, 0))])
    first = Rect(0, 0, step, _SWATCH * unit).move_to(midleft=(low.width + gap, row.height // 2))
    for number in range(SHADES):
        row.fill(shade(number / (SHADES - 1)), first.move(number * step, 0))
    return row


def _labels(labels: tuple[str, ...], unit: int) -> list[Surface]:
    rows = []
    for place, label in enumerate(labels[: len(LABEL_COLORS)]):
        printable = repr(label)[1:-1] or "''"
        words = text.render(text.truncated(printable, _LONGEST_LABEL), style.DIM, unit)
        row = Surface(
            (words.width + (_SWATCH + _LEGEND_PADDING) * unit, words.height), pygame.SRCALPHA
        )
        swatch = Rect(0, 0, _SWATCH * unit, _SWATCH * unit).move_to(centery=row.height // 2)
        row.fill(label_color(place), swatch)
        row.blit(words, (row.width - words.width, 0))
        rows.append(row)
    if more := len(labels) - len(rows):
        rows.append(text.render(f"and {more:,} more", style.DIM, unit))
    return rows
