"""The observer that draws the ocean."""

from collections.abc import Sequence

from pygame import Rect, Surface

from wator.simulation.frame import Frame
from wator.view.camera import Camera
from wator.view.layers.backdrop import Backdrop
from wator.view.layers.blend import Blend
from wator.view.layers.blocks import Blocks
from wator.view.layers.brush import BrushGhost
from wator.view.layers.card import FollowedCard, HoverCard
from wator.view.layers.edges import Edges
from wator.view.layers.follow import Spotlight, Tracks
from wator.view.layers.grid import Grid, Seam
from wator.view.layers.reef import Reef
from wator.view.layers.school import School
from wator.view.layers.strays import Strays
from wator.view.scene import Ghost, Layer, Scene
from wator.view.style import Pixel


class OceanView:
    """Shows the latest frame through a camera. Set its attributes freely between paints."""

    def __init__(self) -> None:
        self.camera = Camera()
        self.grid = False
        self.effects = True
        self.progress = 1.0  # from 0 to 1 while the fish glide through the last step
        self.ghost: Ghost | None = None
        self.pointer: Pixel | None = None  # the card for `frame.pointed` goes beside it
        self._frame: Frame | None = None
        self._revision = 0
        self._behind: list[Layer] = [Backdrop(), Edges()]
        self._close: list[Layer] = [Grid(), Seam(), Reef(), Tracks(), School()]
        self._far: list[Layer] = [Seam(), Blocks(), Grid(), Strays(), Tracks()]
        self._farthest: list[Layer] = [Seam(), Blend(), Grid(), Strays(), Tracks()]
        self._marks: list[Layer] = [Spotlight(), BrushGhost()]
        self._in_front: list[Layer] = [FollowedCard(), HoverCard()]

    def update(self, frame: Frame) -> None:
        """Hear of a finished step or an edit. Nothing is drawn until `paint`."""
        if self._frame is None or frame.kinds is not self._frame.kinds:
            self._revision += 1
        self._frame = frame
        self.camera.set_ocean(frame.rows, frame.cols, frame.wrap)

    def paint(self, surface: Surface) -> None:
        """Draw all of the camera's viewport. The layers keep whatever has not changed."""
        if self._frame is None:
            return
        camera, scene = self.camera, self._scene(self._frame)
        _paint(surface, camera.viewport, self._behind, scene)
        _paint(surface, camera.area, [*self._fish_layers(), *self._marks], scene)
        _paint(surface, camera.viewport, self._in_front, scene)

    def _fish_layers(self) -> list[Layer]:
        if self.camera.shows_sprites:
            return self._close
        return self._far if self.camera.scale >= 1 else self._farthest

    def _shown_progress(self) -> float:
        gliding = self.effects and self.camera.shows_sprites
        return min(max(self.progress, 0), 1) if gliding else 1

    def _scene(self, frame: Frame) -> Scene:
        return Scene(
            frame=frame,
            revision=self._revision,
            camera=self.camera,
            grid=self.grid,
            progress=self._shown_progress(),
            effects=self.effects,
            ghost=self.ghost,
            pointer=self.pointer,
        )


def _paint(surface: Surface, within: Rect, layers: Sequence[Layer], scene: Scene) -> None:
    clip = surface.get_clip()
    surface.set_clip(clip.clip(within))
    for layer in layers:
        layer.paint(surface, scene)
    surface.set_clip(clip)
