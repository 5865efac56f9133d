"""Painting fish and rocks, and erasing them."""

from random import Random
from typing import NamedTuple

import pygame
from pygame import Event

from wator.controller.tools.tool import Tool
from wator.model.fish import Fish, Tuna
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import WATER
from wator.model.species import all_species, find_species, is_built_in
from wator.simulation.edits import LayerPaint, Paint, StrokeSegment, footprint
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.scene import BrushPreview
from wator.view.style import Pixel
from wator.widgets.slider import SliderValue

SIZES = (1, 3, 5, 9, 15, 25, 45, 75, 125)
TRIES_FOR_A_FISH, CELLS_FOR_A_FISH = 20, 8  # when scattering: a small tank gets fewer


class Stroke(NamedTuple):
    """One drag. Its segments are undone together."""

    paint: Paint


class Brush(Tool):
    """The left button paints what is chosen, and the right button erases."""

    def __init__(self, simulation: Simulation, camera: Camera) -> None:
        self._simulation, self._camera = simulation, camera
        students = [species.__name__ for species in all_species() if not is_built_in(species)]
        self._species_name = [*students, Tuna.__name__][0]  # a name outlives a reload of its class
        self.material: int | LayerPaint | None = None  # when it is not painting fish
        self.is_active = True  # or else a click picks a fish to follow
        self.size = SliderValue(SIZES, 1)
        self.direction = Direction.EAST
        self._stroke = Stroke(WATER)
        self._last_pixel: Pixel = (0, 0)

    @property
    def species(self) -> type[Fish]:
        return find_species(self._species_name)

    @property
    def layer(self) -> LayerPaint | None:
        """The chosen layer, for as long as the ocean has it."""
        chosen, layers = self.material, self._simulation.frame.layers
        return chosen if isinstance(chosen, LayerPaint) and chosen.name in layers else None

    @property
    def paint(self) -> Paint | None:
        if not self.is_active:
            return None
        return self.material if isinstance(self.material, int) else self.layer or self.species

    def choose(self, paint: Paint) -> None:
        self.is_active = True
        if isinstance(paint, int | LayerPaint):
            self.material = paint
        else:
            self.material, self._species_name = None, paint.__name__

    def turn(self) -> None:
        self.direction = self.direction.right()

    def preview(self, pixel: Pixel, is_held: bool) -> BrushPreview | None:
        """What a click would paint there, or what the stroke is painting."""
        cell, paint = self._camera.cell_at(pixel), self._stroke.paint if is_held else self.paint
        if cell is None or paint is None:
            return None
        return BrushPreview(cell, footprint(self.size.value), paint, self._heading_of(paint))

    def scatter(self, species: type[Fish], count: int) -> None:
        """Put fish here and there in sight, in open water if there is any, as one undo."""
        area, kinds, dice = self._camera.area, self._simulation.frame.kinds, Random()
        pixels = (
            (dice.randrange(area.left, area.right), dice.randrange(area.top, area.bottom))
            for _ in range(count * TRIES_FOR_A_FISH if area else 0)
        )
        cells = list(dict.fromkeys(filter(None, map(self._camera.cell_at, pixels))))
        water, stroke = [cell for cell in cells if kinds[cell] == WATER], Stroke(species)
        for cell in (water or cells)[: min(count, len(cells) // CELLS_FOR_A_FISH + 1)]:
            segment = StrokeSegment(species, cell, cell, spares_rock=True)
            self._simulation.edit(segment, stroke=stroke)

    def press(self, event: Event) -> bool:
        eraser: Paint = LayerPaint(self.layer.name, fills=False) if self.layer else WATER
        paint = {pygame.BUTTON_LEFT: self.paint, pygame.BUTTON_RIGHT: eraser}.get(event.button)
        if paint is None or self._camera.cell_at(event.pos) is None:
            return False
        self._stroke, self._last_pixel = Stroke(paint), event.pos
        self._paint_to(event.pos)
        return True

    def drag(self, pixel: Pixel) -> None:
        """Only the part of the way that crosses the ocean is painted."""
        inside = self._camera.area.clipline(self._last_pixel, pixel)
        if inside:
            self._last_pixel, end = inside
            if self._camera.cell_at(end) != self._camera.cell_at(self._last_pixel):
                self._paint_to(end)
        self._last_pixel = pixel

    def _paint_to(self, pixel: Pixel) -> None:
        start, end = map(self._camera.unwrapped_cell_at, (self._last_pixel, pixel))
        paint, size = self._stroke.paint, self.size.value
        is_one_cell = start == end and size == 1  # only such a click puts a fish in a rock's place
        spares_rock = not (isinstance(paint, int) or is_one_cell)
        segment = StrokeSegment(paint, start, end, size, self._heading_of(paint), spares_rock)
        self._simulation.edit(segment, stroke=self._stroke)

    def _heading_of(self, paint: Paint) -> Direction | None:
        return None if isinstance(paint, int | LayerPaint) else self.direction
