"""The ocean's layers, such as plankton: each tints the water by how much a cell holds."""

import numpy as np
from pygame import Surface

from wator.colors import STRONGEST_TINT
from wator.simulation.shading import FULL, LayerLevels
from wator.view import style
from wator.view.camera import Camera
from wator.view.coloring import packed
from wator.view.passes.blocks import blocks
from wator.view.scene import Latest, Scene

_ALPHAS = np.rint(np.arange(FULL + 1) * STRONGEST_TINT).astype(np.uint32) << 24


class Amounts:
    def __init__(self) -> None:
        self._pictures: Latest[list[Surface]] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera, layers = scene.camera, scene.frame.layers.values()
        key = scene.revision, camera.x, camera.y
        for picture in self._pictures.get(key, lambda: [_tint(each, camera) for each in layers]):
            surface.blit(picture, camera.area)


def _tint(shown: LayerLevels, camera: Camera) -> Surface:
    tints = _ALPHAS | packed(style.visible(shown.layer.color), alpha=0)
    return blocks(camera, lambda pick: tints.take(pick(shown.levels)))
