"""Fish from close up: sprites that face their heading, glide, jump, bite and are born."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface, Vector2

from wator.colors import Packed, unpacked
from wator.model.fish import Fish
from wator.model.ocean.ocean import ROCK, WATER, Details
from wator.model.species import eats_fish
from wator.view import art, sprites, style
from wator.view.camera import Axis, Indexes
from wator.view.scene import Latest, Nearby, Scene, is_jump
from wator.view.style import Color

Which = NDArray[np.bool_]

_TAIL_POSES = len(sprites.FLICKS)
_POSES = 4 * _TAIL_POSES
_TAIL_POSES_A_STEP = 5  # not a whole stroke, or fish would freeze at one step a frame
_GROWN_AT = 0.6  # of the glide; before it a newborn is drawn small
_NEWBORN_SIZE = 0.45
_MOST_LOOKS = 100
_ROUNDINGS = (4, 5, 6)  # the low bits of red, green and blue to drop
_EACH_PART = 0x010101
_OPAQUE = 0xFF000000

_MOMENTS = 8  # pictures of a bite or a birth, through one step
_ART_CELL = 22  # a larger cell gets larger pixels, as the fish do
_BITE_STARTS = 3  # the moment at which the jaws arrive
_BONE = style.mix(style.DIM, style.WHITE, 0.4)
_SPARKS = 8
_SPARK_COLORS = (style.WHITE, style.WHITE, style.ACCENT, style.ACCENT, style.EDGE)


@dataclass(frozen=True)
class _Fishes:
    """The fish in sight, one entry each, predators last so that they are drawn on top."""

    looks: list[tuple[type[Fish], Color | None]]
    which: Indexes  # into `looks`
    x: Indexes  # the middle of its cell
    y: Indexes
    variations: Indexes
    details: Details
    has_appeared: Which  # it was born there, or has jumped there


class FishSprites:
    def __init__(self) -> None:
        self._fishes: Latest[_Fishes] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        key = scene.revision, scene.frame.area, camera.x, camera.y
        fishes = self._fishes.get(key, lambda: _in_sight(scene))
        if not fishes.looks:
            return
        cell = int(camera.scale)
        moving = scene.progress < 1
        moment = int(scene.progress * _MOMENTS)
        if moving:
            _paint_on_each(surface, _bones(cell), fishes, fishes.details.has_eaten)
            _paint_on_each(surface, _bubble(cell, moment), fishes, fishes.has_appeared)
        _paint_fish(surface, fishes, scene)
        if moving:
            _paint_on_each(surface, _burst(cell, moment), fishes, fishes.details.has_eaten)


def _in_sight(scene: Scene) -> _Fishes:
    frame = scene.frame
    nearby = Nearby(scene.frame, scene.camera)
    present = np.flatnonzero(np.bincount(nearby.kinds.ravel())).tolist()
    kinds = [kind for kind in present if kind not in (WATER, ROCK)]
    kinds.sort(key=lambda kind: eats_fish(frame.species[kind]))
    which, down, across = np.nonzero(nearby.kinds == np.array(kinds, np.uint8)[:, None, None])
    species = [frame.species[kind] for kind in kinds]
    details = frame.details_at(nearby.rows[down], nearby.cols[across])
    has_jumped = is_jump(details.moved_rows, details.moved_cols)
    details.moved_rows[has_jumped] = 0
    details.moved_cols[has_jumped] = 0
    is_seen = _passes_by(scene.camera.y, down, details.moved_rows)
    is_seen &= _passes_by(scene.camera.x, across, details.moved_cols)
    which, down, across = which[is_seen], down[is_seen], across[is_seen]
    details = Details._make(values[is_seen] for values in details)
    colors = scene.coloring.of_fish(lambda array: array[nearby.rows[down], nearby.cols[across]])
    if scene.coloring.is_by_kind:
        looks = np.arange(len(species)) << 32
    else:
        looks, which = _looks(which, colors)
    return _Fishes(
        looks=[
            (species[look >> 32], unpacked(look) if look & _OPAQUE else None)
            for look in looks.tolist()
        ],
        which=which,
        x=nearby.lefts[across] + nearby.cell // 2,
        y=nearby.tops[down] + nearby.cell // 2,
        variations=nearby.variations(down, across),
        details=details,
        has_appeared=details.was_born | has_jumped[is_seen],
    )


def _passes_by(axis: Axis, places: Indexes, moved: NDArray[np.int16]) -> Which:
    """Does any of its swim come in sight? A tail reaches into the next cell."""
    end = axis.around.start + places
    start = end - moved
    is_before = np.maximum(start, end) < axis.in_sight.start - 1
    is_after = np.minimum(start, end) > axis.in_sight.stop
    passes: Which = ~(is_before | is_after)
    return passes


def _looks(species: Indexes, colors: Packed) -> tuple[Indexes, Indexes]:
    """The pairs of a species and a color, each as one number, and which of them each fish has.

    Every pair needs its own pictures, so where there are too many, the colors are rounded.
    """
    exact, which = np.unique(species << 32 | colors, return_inverse=True)
    looks = exact
    places = np.arange(len(exact))
    for bits in _ROUNDINGS:
        if len(looks) > _MOST_LOOKS:
            dropped = ((1 << bits) - 1) * _EACH_PART
            middle = (1 << bits - 1) * _EACH_PART
            looks, places = np.unique(exact & ~dropped | middle, return_inverse=True)
    return looks, places[which]


def _paint_fish(surface: Surface, fishes: _Fishes, scene: Scene) -> None:
    cell = int(scene.camera.scale)
    pictures = _all_poses(fishes, cell)
    poses = fishes.details.direction * _TAIL_POSES + _tail_poses(fishes, scene)
    chosen = fishes.which * _POSES + poses
    if scene.progress < _GROWN_AT:
        chosen += fishes.has_appeared * len(pictures)
        pictures += _all_poses(fishes, int(cell * _NEWBORN_SIZE))
    widths, heights = np.array([picture.size for picture in pictures]).T
    behind = scene.lag * cell
    x = fishes.x - widths[chosen] // 2 - np.rint(fishes.details.moved_cols * behind).astype(int)
    y = fishes.y - heights[chosen] // 2 - np.rint(fishes.details.moved_rows * behind).astype(int)
    corners = zip(x.tolist(), y.tolist(), strict=True)
    surface.fblits(zip(np.array(pictures, object)[chosen].tolist(), corners, strict=True))


def _all_poses(fishes: _Fishes, cell: int) -> list[Surface]:
    return [pose for species, color in fishes.looks for pose in sprites.poses(species, cell, color)]


def _tail_poses(fishes: _Fishes, scene: Scene) -> Indexes | int:
    """Where each tail is in its stroke. At rest it is straight."""
    if not scene.effects or scene.progress == 1:
        return 0
    return (fishes.variations + int(scene.progress * _TAIL_POSES_A_STEP)) % _TAIL_POSES


def _paint_on_each(surface: Surface, picture: Surface, fishes: _Fishes, which: Which) -> None:
    x = fishes.x[which] - picture.width // 2
    y = fishes.y[which] - picture.height // 2
    surface.fblits((picture, corner) for corner in zip(x.tolist(), y.tolist(), strict=True))


@lru_cache(maxsize=4)
def _bones(cell: int) -> Surface:
    return sprites.sized("bite", _BONE, cell)


@lru_cache(maxsize=2 * _MOMENTS)
def _bubble(cell: int, moment: int) -> Surface:
    """A ring that widens and fades around a fish that has just appeared."""
    picture, middle, zoom = _canvas(cell)
    time = moment / _MOMENTS
    color = (*style.TEXT, round(200 * (1 - time)))
    pygame.draw.circle(picture, color, middle, middle.x * (0.35 + 0.45 * time), width=1)
    return art.enlarged(picture, zoom)


@lru_cache(maxsize=2 * _MOMENTS)
def _burst(cell: int, moment: int) -> Surface:
    """Sparks that fly from a bite."""
    picture, middle, zoom = _canvas(cell)
    if moment >= _BITE_STARTS:
        age = moment - _BITE_STARTS
        reach = middle.x * math.sqrt((age + 1) / len(_SPARK_COLORS))
        for spark in range(_SPARKS):
            tip = Vector2(reach, 0).rotate(360 * (spark + 0.5) / _SPARKS)
            width = 1 + picture.width // _ART_CELL
            pygame.draw.line(picture, _SPARK_COLORS[age], middle + tip * 0.8, middle + tip, width)
    return art.enlarged(picture, zoom)


def _canvas(cell: int) -> tuple[Surface, Vector2, int]:
    """A clear square of one and a half cells, its middle, and how many times to enlarge it."""
    zoom = max(cell // _ART_CELL, 1)
    radius = cell * 3 // (4 * zoom)
    return Surface((2 * radius + 1,) * 2, pygame.SRCALPHA), Vector2(radius), zoom
