"""Taking control of one fish: the countdown, the keys, the rising pace, and another go."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from math import ceil

from wator.controller.tools import CLOSE_UP
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.player import Player
from wator.simulation.playing import GoOnAsYoung, LetGo, Steer
from wator.simulation.simulation import Simulation
from wator.view.camera import Camera
from wator.view.style import Pixel
from wator.widgets.slider import SliderValue

FIRST_PACES = (0.5, 1, 2, 3, 4, 6)  # steps a second
USUAL_FIRST_PACE = 2
STEPS_TO_DOUBLE = 120
MOST_SPEEDUP = 3.5
COUNT_FROM = 3
COUNT_SECONDS = 0.7  # for each number


@dataclass
class Steering:
    """The fish and its score belong to the ocean, so that they rewind with it."""

    simulation: Simulation
    camera: Camera
    first_pace: SliderValue[float] = field(
        default_factory=lambda: SliderValue(FIRST_PACES, USUAL_FIRST_PACE)
    )
    is_on: bool = False  # whether the arrow keys steer
    is_ready: bool = False  # whether the next arrow starts the countdown
    _seconds_to_start: float = 0.0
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
        return self.first_pace.value * min(1 + player.steps / STEPS_TO_DOUBLE, MOST_SPEEDUP)

    @property
    def countdown(self) -> int:
        """The number to show, or 0."""
        return ceil(self._seconds_to_start / COUNT_SECONDS)

    @property
    def is_over(self) -> bool:
        return self.player is not None and not self.player.is_alive

    def take_control(self, pointer: Pixel | None) -> None:
        if self.is_on and (self.simulation.settings.goal or not self.is_over):
            return
        self.begin(runs=self.simulation.running)
        self._count_down_if_timed()
        pointed = self.camera.cell_at(pointer) if pointer else None
        self.simulation.take_control(pointed, self._game)
        self._start = self.simulation.read(lambda ocean: ocean.copy())

    def begin(self, runs: bool) -> None:
        """For an ocean that has a player's fish, or is about to."""
        self.is_on = self._needs_close_up = True
        self.is_ready = self._runs = runs
        self._seconds_to_start = 0.0
        self._game = object()
        self._start = None

    def start(self) -> None:
        """After a countdown, if the game has yet to begin. Starting again skips that."""
        if self.is_ready:
            self._count_down_if_timed()
        else:
            self.simulation.start()

    def _count_down_if_timed(self) -> None:
        self.is_ready = False
        if self._runs:
            self.simulation.stop()
            self._seconds_to_start = COUNT_FROM * COUNT_SECONDS

    def steer(self, heading: Direction) -> Callable[[], None]:
        def steer() -> None:
            if self.is_ready:
                self._count_down_if_timed()
            if self.countdown:
                self.simulation.edit(Steer(heading), stroke=self._game)  # it only turns
            else:
                self.simulation.steer(heading, self._game)

        return steer

    def can_go_on(self) -> bool:
        return self.player is not None and self.is_over and bool(self.player.young)

    def go_on_as_young(self) -> None:
        self.simulation.edit(GoOnAsYoung(), stroke=self._game)
        self._count_down_if_timed()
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

    def watch(self, seconds: float) -> None:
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
        self._go_on_counting(seconds)

    def _go_on_counting(self, seconds: float) -> None:
        if not self.is_on or self.simulation.running:
            self._seconds_to_start = 0.0
        elif self._seconds_to_start:
            self._seconds_to_start = max(self._seconds_to_start - seconds, 0.0)
            if not self._seconds_to_start:
                self.simulation.start()
