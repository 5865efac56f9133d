"""What the mouse does outside the sidebar: paint, follow a fish, pan, and drag through time."""

from collections.abc import Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

import pygame
from pygame import Event

from wator.controller.views import Views
from wator.model.fish import Fish, Tuna
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import WATER
from wator.model.species import all_species, find_species, is_built_in
from wator.simulation.edits import LayerPaint, Paint, StrokeSegment, footprint
from wator.simulation.frame import Cell
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.passes.markers import LEAST_FOR_CHANCES
from wator.view.scene import BrushPreview
from wator.view.style import Pixel
from wator.widgets.slider import SliderValue

BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)  # not the wheel's
SIZES = (1, 3, 5, 9, 15, 25, 45, 75, 125)
TRIES_FOR_A_FISH = 20  # when scattering
CELLS_FOR_A_FISH = 8  # so that a small tank gets fewer
CLOSE_UP = 32  # units to a cell, when the camera was too far off to show the chances
FREE_SHARE = 0.5  # the fish may move within this much of the view before the camera follows
STEERED_SHARE = 0.15  # a player must see what lies ahead
CATCH_UP = 0.12  # the share of the way that it makes up in a frame


class Tool:
    def press(self, event: Event) -> bool:
        """Take a press of a mouse button, and the drag that follows it, or leave it to others."""
        raise NotImplementedError

    def drag(self, pixel: Pixel) -> None:
        """The pointer has moved with that button held."""

    def release(self) -> None:
        """The drag is over."""


class Mouse:
    """Offers each press to the tools in turn. A drag that began on a control reaches none."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = tools
        self._button = 0
        self.dragging: Tool | None = None

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
            self.let_go()
            self._button = event.button
            for tool in self._tools:
                if tool.press(event):
                    self.dragging = tool
                    break
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self._button:
            self.let_go()
        elif event.type == pygame.MOUSEMOTION and self.dragging:
            self.dragging.drag(event.pos)

    def let_go(self) -> None:
        if self.dragging:
            self.dragging.release()
        self.dragging = None


class Stroke(NamedTuple):
    """One drag. Its segments are undone together."""

    paint: Paint


class Brush(Tool):
    """The left button paints what is chosen, and the right button erases."""

    def __init__(self, simulation: Simulation, camera: Camera) -> None:
        self._simulation = simulation
        self._camera = camera
        students = [species.__name__ for species in all_species() if not is_built_in(species)]
        # A name outlives a reload of its class.
        self._species_name = students[0] if students else Tuna.__name__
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
        chosen = self.material
        layers = self._simulation.frame.layers
        return chosen if isinstance(chosen, LayerPaint) and chosen.name in layers else None

    @property
    def paint(self) -> Paint | None:
        if not self.is_active:
            return None
        if isinstance(self.material, int):
            return self.material
        return self.layer or self.species

    def choose(self, paint: Paint) -> None:
        self.is_active = True
        if isinstance(paint, int | LayerPaint):
            self.material = paint
        else:
            self.material = None
            self._species_name = paint.__name__

    def turn(self) -> None:
        self.direction = self.direction.right()

    def preview(self, pixel: Pixel, is_held: bool) -> BrushPreview | None:
        """What a click would paint there, or what the stroke is painting."""
        cell = self._camera.cell_at(pixel)
        paint = self._stroke.paint if is_held else self.paint
        if cell is None or paint is None:
            return None
        return BrushPreview(cell, footprint(self.size.value), paint, self._heading_of(paint))

    def scatter(self, classes: Sequence[type[Fish]], count: int) -> None:
        """Put so many of each here and there in sight, in any open water, as one undo."""
        area = self._camera.area
        kinds = self._simulation.frame.kinds
        dice = Random()
        if not area:
            return
        count *= len(classes)
        pixels = [
            (dice.randrange(area.left, area.right), dice.randrange(area.top, area.bottom))
            for _ in range(count * TRIES_FOR_A_FISH)
        ]
        cells = list(dict.fromkeys(filter(None, map(self._camera.cell_at, pixels))))
        water = [cell for cell in cells if kinds[cell] == WATER]
        stroke = Stroke(classes[-1])
        count = min(count, len(cells) // CELLS_FOR_A_FISH + len(classes))
        for cell, species in zip((water or cells)[:count], cycle(classes)):
            segment = StrokeSegment(species, cell, cell, spares_rock=True)
            self._simulation.edit(segment, stroke=stroke)

    def press(self, event: Event) -> bool:
        eraser: Paint = LayerPaint(self.layer.name, fills=False) if self.layer else WATER
        paint = {pygame.BUTTON_LEFT: self.paint, pygame.BUTTON_RIGHT: eraser}.get(event.button)
        if paint is None or self._camera.cell_at(event.pos) is None:
            return False
        self._stroke = Stroke(paint)
        self._last_pixel = event.pos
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
        paint = self._stroke.paint
        size = self.size.value
        is_one_cell = start == end and size == 1  # only such a click puts a fish in a rock's place
        spares_rock = not (isinstance(paint, int) or is_one_cell)
        segment = StrokeSegment(paint, start, end, size, self._heading_of(paint), spares_rock)
        self._simulation.edit(segment, stroke=self._stroke)

    def _heading_of(self, paint: Paint) -> Direction | None:
        return None if isinstance(paint, int | LayerPaint) else self.direction


class Follower(Tool):
    """While the brush is not active, a click follows the fish under it."""

    def __init__(self, simulation: Simulation, camera: Camera, brush: Brush) -> None:
        self._simulation = simulation
        self._camera = camera
        self._brush = brush
        self._seen_at: Cell | None = None

    @property
    def is_on(self) -> bool:
        return not self._brush.is_active or self._simulation.frame.followed is not None

    def switch(self, pointer: Pixel | None) -> None:
        """Stop following; or follow the fish at the pointer; or wait for a click on one."""
        if self.is_on:
            self.stop()
        elif pointer and self._camera.cell_at(pointer):
            self._follow(pointer)
        else:
            self._brush.is_active = False

    def stop(self) -> None:
        self._brush.is_active = True
        if self._simulation.frame.followed:
            self._simulation.follow(None)

    def press(self, event: Event) -> bool:
        if event.button != pygame.BUTTON_LEFT or self._brush.is_active:
            return False
        return self._follow(event.pos)

    def keep_in_sight(self) -> None:
        """While the ocean stands still, the player may look elsewhere."""
        frame = self._simulation.frame
        camera = self._camera
        followed = frame.steered or frame.followed
        cell = followed.cell if followed else None
        is_running = self._simulation.running
        has_moved = self._seen_at not in (None, cell)
        self._seen_at = cell
        if cell is None or camera.fitted or not (is_running or has_moved):
            return
        fish = camera.rect_of(*cell)
        if not camera.viewport.colliderect(fish):
            camera.look_at(*cell)
            return
        middle = camera.viewport.scale_by(STEERED_SHARE if frame.steered else FREE_SHARE)
        wanted = fish.clamp(middle)
        share = CATCH_UP if is_running else 1
        camera.pan(round((wanted.x - fish.x) * share), round((wanted.y - fish.y) * share))

    def _follow(self, pixel: Pixel) -> bool:
        cell = self._camera.cell_at(pixel)
        if cell is not None:
            self._simulation.follow(cell)
            if self._camera.scale < LEAST_FOR_CHANCES * self._camera.unit:
                self._camera.look_at(*cell, CLOSE_UP * self._camera.unit)
        return cell is not None


class Panner(Tool):
    """The middle button, or the left one with Shift, drags the ocean about."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._last_pixel: Pixel = (0, 0)

    def press(self, event: Event) -> bool:
        self._last_pixel = event.pos
        if not self._camera.viewport.collidepoint(event.pos):
            return False
        if event.button == pygame.BUTTON_LEFT:
            return bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        return bool(event.button == pygame.BUTTON_MIDDLE)

    def drag(self, pixel: Pixel) -> None:
        self._camera.pan(pixel[0] - self._last_pixel[0], pixel[1] - self._last_pixel[1])
        self._last_pixel = pixel


class Scrubber(Tool):
    """The pointer may move faster than a large ocean replays, so only its last stop counts."""

    def __init__(self, simulation: Simulation, views: Views) -> None:
        self._simulation = simulation
        self._views = views
        self._wanted: int | None = None

    def press(self, event: Event) -> bool:
        is_on_chart = self._views.regions.chart.collidepoint(event.pos)
        if event.button != pygame.BUTTON_LEFT or not is_on_chart:
            return False
        self._views.chart.grab(event.pos)
        self.drag(event.pos)
        return True

    def drag(self, pixel: Pixel) -> None:
        self._wanted = self._views.chart.step_at(pixel[0])
        self.catch_up()

    def catch_up(self) -> None:
        if self._simulation.is_listening:
            self.release()

    def release(self) -> None:
        if self._wanted is not None:
            self._simulation.go_to(self._wanted)
            self._wanted = None
