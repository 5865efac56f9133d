"""A game: the steered fish's marker, the score and hunger, the ending, and a race's lanes."""

from collections.abc import Iterator
from itertools import groupby
from random import Random
from textwrap import wrap

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from wator.model.fish import Fish
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import shapes, sprites, style, text
from wator.view.camera import Camera
from wator.view.passes.markers import still_to_swim
from wator.view.scene import ANIMATION_SECONDS, BAR_HEIGHT, Ending, Scene
from wator.view.style import Color

# Lengths are in units.
_PADDING = 8
_METER = 112
_CARD_WIDTH = 372
_BUTTON = (210, 44)
_BUTTON_BELOW = 136  # the middle of the card
_LETTER = 6
_COUNTDOWN_RADIUS = 52
_MOST_NOTCHES = 14
_NEARLY_STARVED = 2
_GAIN_SECONDS = 0.7
_STAR_SECONDS = 0.22
_CONFETTI = 90
_FED = (115, 239, 97)
_CONFETTI_COLORS = (style.ACCENT, style.AQUA, style.CORAL, style.WHITE, _FED)

_PLACES = {1: "wins", 2: "2nd", 3: "3rd"}
_MOST_CELLS = 256 * 256  # a larger ocean's lanes would be slow to find
_NAME_PADDING = 5  # units


class PlayerMarker:
    def paint(self, surface: Surface, scene: Scene) -> None:
        player = scene.frame.player
        camera = scene.camera
        unit = scene.camera.unit
        if player is None:
            return
        for cell in player.young:
            rect = camera.rect_of(*cell).move(still_to_swim(cell, scene))
            pygame.draw.circle(surface, style.ABYSS, rect.midtop, 4 * unit)
            pygame.draw.circle(surface, style.ACCENT, rect.midtop, 3 * unit)
        rect = camera.rect_of(*player.cell)
        if player.is_alive:
            rect.move_ip(still_to_swim(player.cell, scene))
        radius = max(rect.width * 0.85, 12 * unit)
        color = style.ACCENT if player.is_alive and not _is_starving(scene) else style.DANGER
        pygame.draw.circle(surface, style.ABYSS, rect.center, radius + unit, 5 * unit)
        pygame.draw.circle(surface, color, rect.center, radius, 3 * unit)
        way = Vector2(0, -1).rotate(90 * player.heading)
        base = rect.center + way * (radius - unit)
        corners = [base + way.rotate(turn) * 8 * unit for turn in (-90, 0, 90)]
        pygame.draw.polygon(surface, color, corners)
        age = scene.hud.gain_age
        if age < _GAIN_SECONDS:
            at = Vector2(rect.center) - (0, radius + (8 + 40 * age) * unit)
            for ink, shift in ((style.ABYSS, 2 * unit), (style.WHITE, 0)):
                words = f"+{scene.hud.gain}"
                text.write(surface, words, ink, 2 * unit, True, center=at + Vector2(shift))


class Pearls:
    """The cells that a puzzle's fish should reach. Each is a pearl in its shell."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        for cell in scene.hud.pearls:
            rect = scene.camera.rect_of(*cell)
            shapes.paint_tint(surface, rect, style.ACCENT, 50)
            picture = sprites.pearl(rect.width)
            surface.blit(picture, picture.get_rect(center=rect.center))


class GameHud:
    def paint(self, surface: Surface, scene: Scene) -> None:
        hud = scene.hud
        room = scene.camera.viewport
        unit = scene.camera.unit
        if _is_starving(scene):
            for ring in range(4):
                edge = room.inflate(-8 * ring * unit, -8 * ring * unit)
                color = style.mix(style.DANGER, style.DEPTHS, 0.2 + 0.2 * ring)
                pygame.draw.rect(surface, color, edge, 4 * unit)
        if hud.facts:
            _paint_bar(surface, scene)
        if hud.hint:
            words = text.render(hud.hint, style.ACCENT, unit, True)
            if words.width > room.width - 3 * _PADDING * unit:
                words = text.render(hud.hint, style.ACCENT, unit)
            place = words.get_rect(midbottom=(room.centerx, room.bottom - 3 * _PADDING * unit // 2))
            box = place.inflate(3 * _PADDING * unit, 2 * _PADDING * unit)
            shapes.paint_notched_box(surface, box, unit, style.PANEL, style.ACCENT)
            surface.blit(words, place)
        if hud.countdown:
            _paint_countdown(surface, scene)
        if hud.ending:
            shapes.paint_tint(surface, room, style.ABYSS, int(min(hud.ending_age * 400, 110)))
            if hud.ending.stars and scene.effects and hud.ending_age < ANIMATION_SECONDS:
                _paint_confetti(surface, room, hud.ending_age / ANIMATION_SECONDS, unit)
            _paint_ending(surface, scene, hud.ending)
        if hud.ending and hud.ending.button:
            place = place_of_ending_button(scene.camera)
            is_pointed_at = scene.pointer is not None and place.collidepoint(scene.pointer)
            rim = style.WHITE if is_pointed_at else style.ABYSS
            shapes.paint_notched_box(surface, place, 2 * unit, style.ACCENT, rim)
            text.write(surface, hud.ending.button, style.ABYSS, 2 * unit, True, center=place.center)


def place_of_ending_button(camera: Camera) -> Rect:
    place = Rect((0, 0), _BUTTON).scale_by(camera.unit).move_to(center=camera.viewport.center)
    return place.move(0, _BUTTON_BELOW * camera.unit).clamp(camera.viewport)


def _paint_countdown(surface: Surface, scene: Scene) -> None:
    """In the half that the steered fish is not in."""
    room = scene.camera.viewport
    unit = scene.camera.unit
    player = scene.frame.player
    is_fish_high = player and scene.camera.rect_of(*player.cell).centery < room.top + room.h * 0.4
    middle = room.centerx, room.top + room.height * (0.7 if is_fish_high else 0.25)
    radius = _COUNTDOWN_RADIUS * unit
    pygame.draw.circle(surface, style.PANEL, middle, radius)
    pygame.draw.circle(surface, style.ACCENT, middle, radius, 4 * unit)
    number = text.render(str(scene.hud.countdown), style.ACCENT, 7 * unit, True)
    ink = number.get_bounding_rect()
    surface.blit(number, ink.move_to(center=middle), ink)


def _food(scene: Scene) -> tuple[int, int] | None:
    """The steps that the steered fish can still go without eating, and the most that it could."""
    frame = scene.frame
    fish = scene.frame.steered
    if fish is None or frame.moves_only:
        return None
    most = frame.life[fish.species].get("starvation")
    return (most - fish.hunger, most) if most else None


def _is_starving(scene: Scene) -> bool:
    food = _food(scene)
    if food is None:
        return False
    left, most = food
    return left <= min(_NEARLY_STARVED, most - 1)


def _paint_bar(surface: Surface, scene: Scene) -> None:
    room = scene.camera.viewport
    unit = scene.camera.unit
    food = _food(scene)
    columns = [
        (text.render(name.upper(), style.DIM, unit), text.render(value, style.TEXT, 2 * unit, True))
        for name, value in scene.hud.facts
    ]
    widths = [max(name.width, value.width) + 3 * _PADDING * unit for name, value in columns]
    meter = (_METER + 3 * _PADDING) * unit if food else 0
    bar = Rect(0, room.top + unit, sum(widths) + meter, BAR_HEIGHT * unit)
    bar.centerx = room.centerx
    shapes.paint_notched_box(surface, bar, unit, style.PANEL, style.EDGE)
    left = bar.left
    upper = bar.top + 10 * unit
    lower = bar.top + 29 * unit
    for (name, value), width in zip(columns, widths, strict=True):
        surface.blit(name, name.get_rect(center=(left + width // 2, upper)))
        surface.blit(value, value.get_rect(center=(left + width // 2, lower)))
        left += width
    if food:
        color = style.DANGER if _is_starving(scene) else _FED
        text.write(surface, "FOOD", style.DIM, unit, center=(left + meter // 2, upper))
        place = Rect(0, 0, _METER * unit, 14 * unit).move_to(center=(left + meter // 2, lower))
        _paint_meter(surface, place, *food, color, unit)


def _paint_meter(surface: Surface, at: Rect, left: int, most: int, color: Color, unit: int) -> None:
    notches = min(most, _MOST_NOTCHES)
    pitch = at.width // notches
    for notch in range(notches):
        place = Rect(at.left + notch * pitch, at.top, pitch - 2 * unit, at.height)
        pygame.draw.rect(surface, color if notch * most < left * notches else style.EDGE, place)


def _paint_ending(surface: Surface, scene: Scene, ending: Ending) -> None:
    room = scene.camera.viewport
    unit = scene.camera.unit
    player = scene.frame.player
    color = style.ACCENT if ending.stars else style.DANGER
    padding = _PADDING * unit
    width = min(_CARD_WIDTH * unit, room.width - 2 * padding)
    letters = max((width - 2 * padding) // (_LETTER * unit), 1)

    def lines(words: str, ink: Color, bold: bool = False) -> list[Surface]:
        most = letters - 8 if bold else letters
        return [text.render(line, ink, unit, bold) for line in wrap(words, max(most, 1))]

    parts = [
        [text.render(ending.title, color, 3 * unit, True)],
        [] if ending.stars is None else [_stars(ending.stars, scene.hud.ending_age, unit)],
        lines(ending.result, style.TEXT, bold=True),
        lines(ending.more, style.DIM),
        lines(ending.keys, style.AQUA),
    ]
    height = sum(sum(line.height for line in part) + padding for part in parts if part)
    card = Rect(0, 0, width, height + 2 * padding).move_to(center=room.center)
    if player and not player.is_alive:  # leave in sight what happened
        fish = scene.camera.rect_of(*player.cell).inflate(8 * padding, 8 * padding)
        side = {"top": fish.bottom} if fish.centery < room.centery else {"bottom": fish.top}
        if card.colliderect(fish):
            card = card.move_to(**side).clamp(room)
    shapes.paint_notched_box(surface, card, 2 * unit, style.PANEL, color)
    top = card.top + 3 * padding // 2
    for part in filter(None, parts):
        for line in part:
            surface.blit(line, line.get_rect(midtop=(card.centerx, top)))
            top += line.height
        top += padding


def _stars(won: int, age: float, unit: int) -> Surface:
    """They light up one after another."""
    stars = [sprites.star(number < min(won, age // _STAR_SECONDS), 4 * unit) for number in range(3)]
    pitch = stars[0].width + _PADDING * unit
    row = Surface((2 * pitch + stars[0].width, stars[0].height), pygame.SRCALPHA)
    row.fblits([(each, (number * pitch, 0)) for number, each in enumerate(stars)])
    return row


def _paint_confetti(surface: Surface, room: Rect, time: float, unit: int) -> None:
    dice = Random(0)  # so that each piece keeps to its path
    for _ in range(_CONFETTI):
        thrown = Vector2(dice.uniform(0.3, 1.1), 0).rotate(dice.uniform(180, 360))
        at = room.center + (thrown * time + Vector2(0, 1.3 * time**2)) * room.height * 1.3
        pygame.draw.rect(surface, dice.choice(_CONFETTI_COLORS), (at, (6 * unit, 6 * unit)))


class RaceMarks:
    """The finish line, the name of each lane, and the places."""

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame = scene.frame
        camera = scene.camera
        finish = scene.hud.finish
        if finish is None or finish >= frame.cols or frame.kinds.size > _MOST_CELLS:
            return
        for rows, species in lanes(frame, finish):
            line = camera.rect_of(rows[0], finish).union(camera.rect_of(rows[-1], finish))
            _paint_checks(surface, line)
            if species:
                _paint_name(surface, scene, line, species)


def lanes(frame: Frame, finish: int) -> Iterator[tuple[list[int], type[Fish] | None]]:
    """The runs of rows between the rocks on the finish line, each with its commonest species."""
    for is_rock, run in groupby(range(frame.rows), lambda row: frame.kinds[row, finish] == ROCK):
        if not is_rock:
            rows = list(run)
            counts = np.bincount(frame.kinds[rows].ravel(), minlength=ROCK + 1)
            counts[[WATER, ROCK]] = 0
            yield rows, frame.species.get(int(counts.argmax()))


def _paint_checks(surface: Surface, line: Rect) -> None:
    side = max(line.width // 2, 2)
    for number, top in enumerate(range(line.top, line.bottom, side)):
        check = Rect(line.left + number % 2 * side, top, side, side)
        shapes.paint_tint(surface, check.clip(line), style.WHITE, 110)


def _paint_name(surface: Surface, scene: Scene, line: Rect, species: type[Fish]) -> None:
    times = dict(scene.hud.finishes)
    unit = scene.camera.unit
    words = species.__name__
    color = style.visible(color_of(species))
    place = 0
    time = times.get(words)
    if time is not None:
        place = 1 + sum(other < time for other in times.values())
        result = _PLACES.get(place, f"{place}th")
        words += f" {result}, step {time:,}"
    zoom = unit * (2 if place == 1 and line.height > 40 * unit else 1)
    name = text.render(words, color, zoom, True)
    padding = _NAME_PADDING * unit
    at = name.get_rect(midright=(line.left - 3 * padding, line.centery))
    badge = sprites.star(True, zoom).get_rect(midright=(at.left - padding, at.centery))
    box = (at.union(badge) if place == 1 else at).inflate(2 * padding, padding)
    shapes.paint_notched_box(surface, box, unit, style.PANEL, style.ACCENT if place == 1 else color)
    surface.blit(name, at)
    if place == 1:
        surface.blit(sprites.star(True, zoom), badge)
