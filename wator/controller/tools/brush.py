"""Painting fish and rocks, and erasing them."""

import pygame
from pygame import Event

from wator.controller.catalog import Catalog
from wator.controller.tools.tool import Tool
from wator.model.direction import Direction
from wator.model.fish import Fish, Tuna
from wator.model.ocean import WATER
from wator.model.species import is_built_in
from wator.simulation.edits import Paint, StrokeSegment, footprint
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.scene import BrushPreview
from wator.view.style import Pixel
from wator.widgets.slider import SliderValue

SIZES = (1, 3, 5, 9, 15, 25, 45, 75, 125)


class Brush(Tool):
    """The left button paints what is chosen, and the right button erases."""

    def __init__(self, simulation: Simulation, camera: Camera, catalog: Catalog) -> None:
        self._simulation, self._camera, self._catalog = simulation, camera, catalog
        students = [name for name, species in catalog.items() if not is_built_in(species)]
        self._species_name = [*students, Tuna.__name__][0]  # a name outlives a reload of its class
        self.material: int | None = None  # ROCK or WATER, when it is not painting fish
        self.is_active = True  # or else a click picks a fish to follow
        self.size = SliderValue(SIZES, 1)
        self.direction = Direction.EAST
        self._stroke: Paint = WATER
        self._last_pixel: Pixel = (0, 0)

    @property
    def species(self) -> type[Fish]:
        return self._catalog[self._species_name]

    @property
    def paint(self) -> Paint | None:
        if not self.is_active:
            return None
        return self.species if self.material is None else self.material

    def choose(self, paint: Paint) -> None:
        self.is_active = True
        if isinstance(paint, int):
            self.material = paint
        else:
            self.material, self._species_name = None, paint.__name__

    def turn(self) -> None:
        self.direction = self.direction.right()

    def preview(self, pixel: Pixel, is_held: bool) -> BrushPreview | None:
        """What a click would paint there, or what the stroke is painting."""
        cell, paint = self._camera.cell_at(pixel), self._stroke if is_held else self.paint
        if cell is None or paint is None:
            return None
        return BrushPreview(cell, footprint(self.size.value), paint, self._heading_of(paint))

    def press(self, event: Event) -> bool:
        paint = {pygame.BUTTON_LEFT: self.paint, pygame.BUTTON_RIGHT: WATER}.get(event.button)
        if paint is None or self._camera.cell_at(event.pos) is None:
            return False
        self._stroke, self._last_pixel = paint, event.pos
        self._segment(event.pos, joins_last=False)
        return True

    def drag(self, pixel: Pixel) -> None:
        """Only the part of the way that crosses the ocean is painted."""
        inside = self._camera.area.clipline(self._last_pixel, pixel)
        if inside:
            self._last_pixel, end = inside
            if self._camera.cell_at(end) != self._camera.cell_at(self._last_pixel):
                self._segment(end, joins_last=True)
        self._last_pixel = pixel

    def _segment(self, pixel: Pixel, joins_last: bool) -> None:
        start, end = map(self._camera.unwrapped_cell_at, (self._last_pixel, pixel))
        segment = StrokeSegment(
            self._stroke, start, end, self.size.value, self._heading_of(self._stroke)
        )
        self._simulation.edit(segment, joins_last=joins_last)

    def _heading_of(self, paint: Paint) -> Direction | None:
        return None if isinstance(paint, int) else self.direction
