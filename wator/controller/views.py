"""The views side by side: the scoreboard, the ocean and the charts."""

from time import perf_counter

import numpy as np
from pygame import Surface

from wator.controller.regions import Regions
from wator.model.ocean.ocean import ROCK, WATER
from wator.simulation.simulation import Simulation
from wator.view.charts import MeanChart, PopulationChart, paint_phase_plot
from wator.view.ocean_view import OceanView
from wator.view.scene import BrushPreview
from wator.view.scoreboard import paint_scoreboard
from wator.view.style import Pixel

FASTEST_GLIDE = 16  # steps a second; any faster, and a glide would last only a frame or two
SINGLE_GLIDE_SECONDS = 0.18


class Views:
    """Tells the views where to draw, and how far the fish have glided."""

    def __init__(self, simulation: Simulation, regions: Regions) -> None:
        self._simulation = simulation
        self.view = OceanView()
        self.camera = self.view.camera
        self.chart = PopulationChart()
        self.means = MeanChart()
        self._shown_step = simulation.frame.steps
        self._shown_settings = simulation.settings
        self._glide_began = 0.0
        self._glide_seconds = 0.0
        self.opens_on_fish = False  # whether the next new ocean is framed by its fish
        self.arrange(regions)
        simulation.attach(self.view)
        simulation.attach(self)

    @property
    def is_gliding(self) -> bool:
        return self.view.progress < 1

    @property
    def shows_each_step(self) -> bool:
        return self.camera.shows_sprites and self._glide_time() > 0

    @property
    def status(self) -> str:
        simulation = self._simulation
        if simulation.activity:
            return f"{simulation.activity.upper()}…"
        if simulation.running:
            return "RUNNING"
        return "REWOUND" if simulation.frame.steps < simulation.history.last else "PAUSED"

    def arrange(self, regions: Regions) -> None:
        self.regions = regions
        self.camera.resize(regions.ocean, regions.unit)

    def update(self, _: object, /) -> None:
        simulation = self._simulation
        frame = self._simulation.frame
        if frame.steps != self._shown_step:
            self._glide_began = perf_counter()
            self._glide_seconds = self._glide_time() if frame.steps == self._shown_step + 1 else 0
        if simulation.settings is not self._shown_settings:
            self.means = MeanChart()
            self.view.limits = None
            if self.opens_on_fish:
                self.show_fish()
        self.means.note(frame)
        self._shown_step = frame.steps
        self._shown_settings = simulation.settings

    def show_fish(self) -> None:
        kinds = self._simulation.frame.kinds
        self.camera.show_cells(*np.nonzero((kinds != WATER) & (kinds != ROCK)))
        self.opens_on_fish = False

    def point(self, pointer: Pixel | None, preview: BrushPreview | None) -> None:
        """Say where the mouse is, and ask the model for the details that this puts in sight."""
        self.view.pointer = pointer
        self.view.preview = preview
        self._simulation.look(self.view.focus)

    def switch_grid(self) -> None:
        self.view.grid = not self.view.grid

    def switch_effects(self) -> None:
        self.view.effects = not self.view.effects

    def paint(self, surface: Surface) -> None:
        regions = self.regions
        simulation = self._simulation
        frame = simulation.frame
        history = simulation.history
        unit = regions.unit
        elapsed = perf_counter() - self._glide_began
        self.view.progress = elapsed / self._glide_seconds if elapsed < self._glide_seconds else 1
        self.view.paint(surface)
        paint_scoreboard(surface, regions.scoreboard, frame, unit, self.status)
        if not regions.chart:
            return
        self.chart.edited_steps = simulation.edited_steps
        self.chart.paint(
            surface, regions.chart, unit, history, frame.steps, simulation.rewind_start
        )
        if regions.phase and frame.shading:
            self.means.paint(surface, regions.phase, unit, frame, self.view.limits)
        elif regions.phase:
            paint_phase_plot(surface, regions.phase, unit, history, frame.steps)

    def picture(self) -> Surface:
        """All of them, without what the mouse adds."""
        self.view.pointer = self.view.preview = None
        self.view.offers_why = False
        surface = Surface((self.regions.sidebar.left, self.regions.sidebar.bottom), depth=32)
        self.paint(surface)
        return surface

    def _glide_time(self) -> float:
        if not self._simulation.running:
            return SINGLE_GLIDE_SECONDS
        if self._simulation.frame.player:  # a key may bring the next step at any moment
            return min(SINGLE_GLIDE_SECONDS, 1 / self._simulation.speed)
        return 1 / self._simulation.speed if self._simulation.speed <= FASTEST_GLIDE else 0
