"""Picking one fish to follow, and keeping it in sight."""

import pygame
from pygame import Event

from wator.controller.tools.brush import Brush
from wator.controller.tools.tool import Tool
from wator.simulation.frame import Cell
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.passes.markers import LEAST_FOR_CHANCES
from wator.view.style import Pixel

CLOSE_UP = 32  # units to a cell, when the camera was too far off to show the chances
FREE_SHARE = 0.5  # the fish may move within this much of the view before the camera follows
STEERED_SHARE = 0.15  # a player must see what lies ahead
CATCH_UP = 0.12  # the share of the way that it makes up in a frame


class Follower(Tool):
    """While the brush is not active, a click follows the fish under it."""

    def __init__(self, simulation: Simulation, camera: Camera, brush: Brush) -> None:
        self._simulation, self._camera, self._brush = simulation, camera, brush
        self._seen_at: Cell | None = None

    @property
    def is_on(self) -> bool:
        return not self._brush.is_active or self._simulation.frame.followed is not None

    def switch(self, pointer: Pixel | None) -> None:
        """Stop following; or follow the fish at the pointer; or wait for a click on one."""
        if self.is_on:
            self.stop()
        elif not (pointer and self._follow(pointer)):
            self._brush.is_active = False

    def stop(self) -> None:
        self._brush.is_active = True
        if self._simulation.frame.followed:
            self._simulation.follow(None)

    def press(self, event: Event) -> bool:
        is_mine = event.button == pygame.BUTTON_LEFT and not self._brush.is_active
        return is_mine and self._follow(event.pos)

    def keep_in_sight(self) -> None:
        """While the ocean stands still, the player may look elsewhere."""
        frame, camera = self._simulation.frame, self._camera
        followed = frame.steered or frame.followed
        cell, is_running = followed.cell if followed else None, self._simulation.running
        has_moved, self._seen_at = self._seen_at not in (None, cell), cell
        if cell is None or camera.fitted or not (is_running or has_moved):
            return
        fish = camera.rect_of(*cell)
        if not camera.viewport.colliderect(fish):
            camera.look_at(*cell)
            return
        wanted = fish.clamp(
            camera.viewport.scale_by(STEERED_SHARE if frame.steered else FREE_SHARE)
        )
        share = CATCH_UP if is_running else 1
        camera.pan(round((wanted.x - fish.x) * share), round((wanted.y - fish.y) * share))

    def _follow(self, pixel: Pixel) -> bool:
        cell = self._camera.cell_at(pixel)
        if cell is not None:
            self._simulation.follow(cell)
            if self._camera.scale < LEAST_FOR_CHANCES * self._camera.unit:
                self._camera.look_at(*cell, CLOSE_UP * self._camera.unit)
        return cell is not None
