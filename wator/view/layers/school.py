"""Fish from close up: sprites that face their heading, glide, bite and are born."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from wator.model.fish import Fish
from wator.model.ocean import ROCK, WATER, Details
from wator.view import effects, sprites
from wator.view.axis import Indexes
from wator.view.nearby import Nearby
from wator.view.scene import Latest, Scene

Which = NDArray[np.bool_]

_BEATS = len(sprites.FLICKS)
_POSES = 4 * _BEATS
_BEATS_A_STEP = 5  # not a whole stroke, or fish would freeze at one step a frame
_GROWN_AT = 0.6  # of the glide; before it a newborn is a fry
_FRY_SIZE = 0.45


@dataclass(frozen=True)
class _Fishes:
    """The fish in sight, one entry each, predators last so that they are drawn on top."""

    species: list[type[Fish]]
    which: Indexes  # into `species`
    x: Indexes  # the middle of its cell
    y: Indexes
    quirks: Indexes
    details: Details
    born: Which
    biting: Which


class School:
    def __init__(self) -> None:
        self._fishes: Latest[_Fishes] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        key = scene.revision, scene.frame.area, camera.x, camera.y
        fishes = self._fishes.get(key, lambda: _in_sight(scene))
        if not fishes.species:
            return
        cell, moving = int(camera.scale), scene.progress < 1
        if moving:
            _stamp(surface, effects.bones(cell), fishes, fishes.biting)
            _stamp(surface, effects.bubble(cell, scene.progress), fishes, fishes.born)
        _paint_fish(surface, fishes, scene)
        if moving:
            _stamp(surface, effects.burst(cell, scene.progress), fishes, fishes.biting)


def _in_sight(scene: Scene) -> _Fishes:
    frame, nearby = scene.frame, Nearby(scene.frame, scene.camera)
    present = np.flatnonzero(np.bincount(nearby.kinds.ravel())).tolist()
    kinds = [kind for kind in present if kind not in (WATER, ROCK)]
    kinds.sort(key=lambda kind: frame.species[kind].is_predator)
    which, down, across = np.nonzero(nearby.kinds == np.array(kinds, np.uint8)[:, None, None])
    species = [frame.species[kind] for kind in kinds]
    details = frame.details_at(nearby.rows[down], nearby.cols[across])
    moved = (details.moved_rows != 0) | (details.moved_cols != 0)
    predator = np.array([each.is_predator for each in species], bool)[which]
    return _Fishes(
        species=species,
        which=which,
        x=nearby.lefts[across] + nearby.cell // 2,
        y=nearby.tops[down] + nearby.cell // 2,
        quirks=nearby.quirks(down, across),
        details=details,
        born=~moved & (details.age == 0) & (not frame.moves_only),
        biting=moved & predator & (details.hunger == 0) & (not frame.moves_only),
    )


def _paint_fish(surface: Surface, fishes: _Fishes, scene: Scene) -> None:
    cell = int(scene.camera.scale)
    pictures = [pose for species in fishes.species for pose in sprites.poses(species, cell)]
    chosen = fishes.which * _POSES + fishes.details.direction * _BEATS + _beats(fishes, scene)
    if scene.progress < _GROWN_AT:
        chosen += fishes.born * len(pictures)
        fry = int(cell * _FRY_SIZE)
        pictures += [pose for species in fishes.species for pose in sprites.poses(species, fry)]
    widths, heights = np.array([picture.size for picture in pictures]).T
    behind = scene.lag * cell
    x = fishes.x - widths[chosen] // 2 - np.rint(fishes.details.moved_cols * behind).astype(int)
    y = fishes.y - heights[chosen] // 2 - np.rint(fishes.details.moved_rows * behind).astype(int)
    corners = zip(x.tolist(), y.tolist(), strict=True)
    surface.fblits(zip(np.array(pictures, object)[chosen].tolist(), corners, strict=True))


def _beats(fishes: _Fishes, scene: Scene) -> Indexes | int:
    """Where each tail is in its stroke. At rest it is straight."""
    if not scene.effects or scene.progress == 1:
        return 0
    return (fishes.quirks + int(scene.progress * _BEATS_A_STEP)) % _BEATS


def _stamp(surface: Surface, picture: Surface, fishes: _Fishes, which: Which) -> None:
    x, y = fishes.x[which] - picture.width // 2, fishes.y[which] - picture.height // 2
    surface.fblits((picture, corner) for corner in zip(x.tolist(), y.tolist(), strict=True))
