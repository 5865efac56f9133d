"""A race: its finish line, the name of each lane, and the places."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from pygame import Rect, Surface

from wator.model.fish import Fish
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.frame import Frame
from wator.view import shapes, style, text
from wator.view.hud import star
from wator.view.scene import Scene

_PLACES = {1: "wins", 2: "2nd", 3: "3rd"}
_MOST_CELLS = 256 * 256  # a larger ocean's lanes would be slow to find
_PADDING = 5  # units


class RaceMarks:
    def paint(self, surface: Surface, scene: Scene) -> None:
        frame, camera, finish = scene.frame, scene.camera, scene.hud.finish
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
    times, unit, words = dict(scene.hud.finishes), scene.camera.unit, species.__name__
    color, place = style.visible(color_of(species)), 0
    if (time := times.get(words)) is not None:
        place = 1 + sum(other < time for other in times.values())
        words += f" {_PLACES.get(place, f'{place}th')}, step {time:,}"
    zoom = unit * (2 if place == 1 and line.height > 40 * unit else 1)
    name, padding = text.render(words, color, zoom, True), _PADDING * unit
    at = name.get_rect(midright=(line.left - 3 * padding, line.centery))
    badge = star(True, zoom).get_rect(midright=(at.left - padding, at.centery))
    box = (at.union(badge) if place == 1 else at).inflate(2 * padding, padding)
    shapes.paint_notched_box(surface, box, unit, style.PANEL, style.ACCENT if place == 1 else color)
    surface.blit(name, at)
    if place == 1:
        surface.blit(star(True, zoom), badge)
