"""Taking control of one fish: the keys, the rising pace, and another go."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from wator.controller.tools import CLOSE_UP
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.player import Player
from wator.simulation.playing import GoOnAsYoung, LetGo
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.style import Pixel

FIRST_PACE = 2.0  # steps a second
LAST_PACE = 7.0
STEPS_TO_GAIN_ONE = 60


@dataclass
class Steering:
    """The fish and its score belong to the ocean, so that they rewind with it."""

    simulation: Simulation
    camera: Camera
    is_on: bool = False  # whether the arrow keys steer
    is_ready: bool = False  # whether the next arrow starts the ocean
    _runs: bool = False  # whether this game is played against the clock
    _game: object = field(default_factory=object)  # its moves are undone together
    _start: Future[Ocean] | None = None
    _needs_close_up: bool = False

    @property
    def player(self) -> Player | None:
        return self.simulation.frame.player if self.is_on else None

    @property
    def pace(self) -> float | None:
        player = self.player
        if player is None:
            return None
        return min(FIRST_PACE + player.steps / STEPS_TO_GAIN_ONE, LAST_PACE)

    @property
    def is_over(self) -> bool:
        return self.player is not None and not self.player.is_alive

    def take_control(self, pointer: Pixel | None) -> None:
        if self.is_on and (self.simulation.settings.goal or not self.is_over):
            return
        self.begin(runs=self.simulation.running)
        self.is_ready = False
        pointed = self.camera.cell_at(pointer) if pointer else None
        self.simulation.take_control(pointed, self._game)
        self._start = self.simulation.read(lambda ocean: ocean.copy())

    def begin(self, runs: bool) -> None:
        """For an ocean that has a player's fish, or is about to."""
        self.is_on = self._needs_close_up = True
        self.is_ready = self._runs = runs
        self._game = object()
        self._start = None

    def steer(self, heading: Direction) -> Callable[[], None]:
        def steer() -> None:
            self.simulation.steer(heading, self._game, starts=self.is_ready)
            self.is_ready = False

        return steer

    def can_go_on(self) -> bool:
        return self.player is not None and self.is_over and bool(self.player.young)

    def go_on_as_young(self) -> None:
        self.simulation.edit(GoOnAsYoung(), stroke=self._game)
        self.is_ready = self._runs
        self._needs_close_up = True

    def can_retry(self) -> bool:
        return self.is_on and self._start is not None and self._start.done()

    def retry(self) -> None:
        start = self._start
        if start:
            self.simulation.new(self.simulation.settings, start.result().copy())
            self.begin(self._runs)
            self._start = start

    def let_go(self) -> None:
        self.is_on = self.is_ready = False
        self._start = None
        self.simulation.edit(LetGo(), stroke=self._game)
        self.camera.fit()

    def watch(self) -> None:
        simulation = self.simulation
        player = self.simulation.frame.player
        if not simulation.is_listening:
            return
        if simulation.settings.goal and player and not self.is_on:  # undo has brought it back
            self.begin(runs=True)
        if player is None:
            self.is_on = self.is_ready = False
        elif simulation.running and not self.is_on:  # started again from the replay of a game
            self.let_go()
        elif self.is_on and self._needs_close_up:
            self._needs_close_up = False
            self.camera.look_at(*player.cell, max(CLOSE_UP * self.camera.unit, self.camera.scale))
        if self.is_on and simulation.running:
            self.is_ready = False
            self._runs = True
