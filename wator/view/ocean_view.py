"""The observer that draws the ocean."""

from collections.abc import Sequence

from pygame import Rect, Surface

from wator.model.ocean.ocean import Ocean
from wator.simulation.frame import Focus, Frame, Shading
from wator.view.camera import Camera
from wator.view.coloring import Coloring, Limits, widened
from wator.view.passes.brush import BrushOutline
from wator.view.passes.cards import FollowedCard, HoverCard, Legend
from wator.view.passes.far import Blend, Blocks, LayerTints, SparseDots
from wator.view.passes.fish import FishSprites
from wator.view.passes.game import GameHud, Pearls, PlayerMarker, RaceMarks
from wator.view.passes.markers import FailureMarker, FollowedMarker, TrailAndChoices
from wator.view.passes.rocks import Rocks
from wator.view.passes.water import Backdrop, Boundary, GridLines, Seam
from wator.view.passes.why import ExplainedLine, WhyButton
from wator.view.scene import BrushPreview, DrawingPass, Hud, LineMarks, Scene
from wator.view.style import Pixel


class OceanView:
    """Attach it to an ocean, or to a running simulation. Set its attributes between paints.

    It fills the surface that it paints on, unless `camera.resize` has given it a part.
    """

    def __init__(self) -> None:
        self.camera = Camera()
        self.grid = False
        self.effects = True
        self.color_by: str | None = None  # "age", "hunger" or the name of a memory
        self.limits: Limits | None = None  # of those shades; None has them found afresh
        self.progress = 1.0  # from 0 to 1 while the fish glide through the last step
        self.preview: BrushPreview | None = None
        self.pointer: Pixel | None = None  # the card for `frame.pointed` goes beside it
        self.hud = Hud()
        self.line_marks: LineMarks | None = None
        self.offers_why = False  # whether its button is shown
        self._explained: Frame | None = None  # as it was last painted
        self._frame: Frame | None = None
        self._ocean: Ocean | None = None  # when it observes one directly
        self._filled = self.camera.viewport  # the last viewport that nobody asked for
        self._revision = 0
        self._shading: Shading | None = None  # as it was last painted
        self._behind: list[DrawingPass] = [Backdrop(), Boundary()]
        self._layer_tints = LayerTints()
        self._close: list[DrawingPass] = [
            GridLines(),
            Seam(),
            Rocks(),
            Pearls(),
            TrailAndChoices(),
            FishSprites(),
        ]
        self._far: list[DrawingPass] = [
            Seam(),
            Blocks(),
            Pearls(),
            GridLines(),
            SparseDots(),
            TrailAndChoices(),
        ]
        self._farthest: list[DrawingPass] = [
            Seam(),
            Blend(),
            GridLines(),
            SparseDots(),
            TrailAndChoices(),
        ]
        self._marks: list[DrawingPass] = [
            RaceMarks(),
            FollowedMarker(),
            PlayerMarker(),
            FailureMarker(),
            ExplainedLine(),
            BrushOutline(),
        ]
        self._in_front: list[DrawingPass] = [
            Legend(),
            FollowedCard(),
            WhyButton(),
            HoverCard(),
            GameHud(),
        ]

    @property
    def focus(self) -> Focus:
        """The cells whose fish it draws in detail."""
        pointed = self.camera.cell_at(self.pointer) if self.pointer else None
        return Focus(self.camera.focus(), pointed, self.color_by)

    def update(self, ocean: Ocean | Frame, /) -> None:
        """Hear of a step or an edit. Nothing is copied or drawn until `paint`."""
        if self._frame is None or ocean.kinds is not self._frame.kinds:
            self._revision += 1
        self._frame = ocean if isinstance(ocean, Frame) else None
        self._ocean = None if isinstance(ocean, Frame) else ocean
        self.camera.set_ocean(ocean.rows, ocean.cols, ocean.wrap)

    def paint(self, surface: Surface) -> None:
        """Draw all of the camera's viewport. The passes keep whatever has not changed."""
        fills_surface = self.camera.viewport == self._filled
        if fills_surface and self._filled != surface.get_rect():
            self._filled = surface.get_rect()
            self.camera.resize(self._filled)
        if self._ocean is not None:
            frame = self._frame or Frame.of(self._ocean)
            self._frame = frame.refocused(self._ocean, self.focus)
        if self._frame is None:
            return
        self._follow(self._frame.shading)
        camera = self.camera
        explained = self.line_marks.frame if self.line_marks else None
        if explained is not self._explained:
            self._explained = explained
            self._revision += 1
        scene = self._scene(explained or self._frame)
        _paint(surface, camera.viewport, self._behind, scene)
        _paint(surface, camera.area, [self._layer_tints, *self._fish_passes(), *self._marks], scene)
        _paint(surface, camera.viewport, self._in_front, scene)

    def _follow(self, shading: Shading | None) -> None:
        if shading is self._shading:
            return
        if shading is None:
            self.limits = None
        elif self._shading and shading.name == self._shading.name:
            self.limits = widened(self.limits, shading)
        else:
            self.limits = widened(None, shading)
        self._shading = shading
        self._revision += 1

    def _fish_passes(self) -> list[DrawingPass]:
        if self.camera.shows_sprites:
            return self._close
        return self._far if self.camera.scale >= 1 else self._farthest

    def _shown_progress(self) -> float:
        gliding = self.effects and self.camera.shows_sprites and not self.line_marks
        return min(max(self.progress, 0), 1) if gliding else 1

    def _scene(self, frame: Frame) -> Scene:
        return Scene(
            frame=frame,
            revision=self._revision,
            coloring=Coloring(frame, self.limits),
            camera=self.camera,
            grid=self.grid,
            progress=self._shown_progress(),
            effects=self.effects,
            preview=self.preview,
            pointer=self.pointer,
            hud=self.hud,
            line_marks=self.line_marks,
            offers_why=self.offers_why,
        )


def _paint(surface: Surface, within: Rect, passes: Sequence[DrawingPass], scene: Scene) -> None:
    clip = surface.get_clip()
    surface.set_clip(clip.clip(within))
    for drawing_pass in passes:
        drawing_pass.paint(surface, scene)
    surface.set_clip(clip)
