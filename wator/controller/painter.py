"""When the window is painted, and in what order. An idle window is not painted at all."""

from time import monotonic
from typing import TYPE_CHECKING

from wator.controller.metronome import FRAME_SECONDS
from wator.controller.welcome import paint_welcome
from wator.controller.widgets.field import is_typing
from wator.controller.widgets.pen import Pen
from wator.model.simulation import FLAT_OUT

if TYPE_CHECKING:
    from wator.controller.game import Game

AWAKE_SECONDS = 0.6  # after any input: long enough for a tooltip to appear
BLINK_SECONDS = 0.4
TITLE_RATE = 20  # steps a second; any faster, and the title skips some


class Painter:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self._painted: object = None
        self._awake_until = 0.0
        self._unpainted_seconds = 0.0
        self._changes_at_start = game.simulation.changes

    def wake(self) -> None:
        self._awake_until = monotonic() + AWAKE_SECONDS

    def paint_if_needed(self, seconds: float) -> None:
        self._unpainted_seconds += seconds
        if not self._is_needed():
            return
        self._paint(self._unpainted_seconds)
        self._set_title()
        if self._painted is None:
            self._game.simulation.warm_up()  # only now, so that it cannot delay the first frame
        self._painted, self._unpainted_seconds = self._look(), 0.0

    def _is_needed(self) -> bool:
        """Flat out, half of the frames go to the ocean, unless the player is doing something."""
        simulation = self._game.simulation
        if monotonic() < self._awake_until or self._game.stage.is_gliding:
            return True
        is_racing = simulation.running and simulation.speed == FLAT_OUT
        is_due = not is_racing or self._unpainted_seconds > FRAME_SECONDS
        return is_due and self._look() != self._painted

    def _look(self) -> object:
        """While this stays the same, and there is no input, there is nothing new to paint."""
        game, stage = self._game, self._game.stage
        blink = is_typing(game.gui) and monotonic() // BLINK_SECONDS
        dials = game.speed.value, game.brush.size.value  # a held key turns them with no event
        ocean = game.simulation.frame, stage.status, stage.camera.x, stage.camera.y
        return ocean, stage.layout, tuple(game.notices.shown), dials, blink

    def _paint(self, seconds: float) -> None:
        game, layout = self._game, self._game.stage.layout
        pen = Pen(game.screen.surface, layout.unit)
        game.stage.paint(pen.surface)
        if game.simulation.changes == self._changes_at_start and not game.simulation.running:
            paint_welcome(pen, layout.ocean)
        game.notices.paint(pen, layout)
        game.sidebar.paint(pen, seconds)
        if game.dialogs:
            game.dialogs.paint(pen, seconds)
        game.gui.paint_tooltip(pen)
        game.screen.window.flip()

    def _set_title(self) -> None:
        simulation = self._game.simulation
        title = f"Wator - step {simulation.frame.steps} - {simulation.frame.population} fish"
        self._game.screen.set_title(title, is_urgent=simulation.rate < TITLE_RATE)
