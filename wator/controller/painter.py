"""When the window is painted, and in what order. An idle window is not painted at all."""

from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from wator.controller.frame_clock import FRAME_SECONDS
from wator.controller.welcome import paint_welcome
from wator.simulation.frame import Frame
from wator.simulation.simulation import FLAT_OUT
from wator.widgets.field import is_typing
from wator.widgets.pen import Pen

if TYPE_CHECKING:
    from wator.controller.game import Game

AWAKE_SECONDS = 0.6  # after any input: long enough for a tooltip to appear
BLINK_SECONDS = 0.4
SIDEBAR_SECONDS = 0.1  # its counts could not be read if they changed any faster
TITLE_RATE = 20  # steps a second; any faster, and the title skips some


class Look(NamedTuple):
    """While this stays the same, and there is no input, there is nothing new to paint."""

    frame: Frame
    the_rest: object


class Painter:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self._painted: Look | None = None
        self._is_waiting = False  # whether a picture is painted, but not yet shown
        self._awake_until = 0.0
        self._unpainted_seconds = self._sidebar_age = 0.0
        self._changes_at_start = game.simulation.changes

    def wake(self) -> None:
        self._awake_until = monotonic() + AWAKE_SECONDS

    def paint_if_needed(self, seconds: float) -> None:
        """The answer to input is shown at once. Any other picture waits for the next beat."""
        self._unpainted_seconds += seconds
        self._sidebar_age += seconds
        look, is_first = self._look(), self._painted is None
        if not self._is_needed(look):
            return
        self._paint(with_sidebar=self._is_sidebar_needed(look))
        self._painted, self._unpainted_seconds, self._is_waiting = look, 0.0, True
        if self.is_awake or is_first:
            self.show()
        if is_first:
            self._game.simulation.warm_up()  # only now, so that it cannot delay the first frame

    def show(self) -> None:
        """Pictures that are shown on the beat come evenly, however long each took to paint."""
        if self._is_waiting:
            self._is_waiting = False
            self._game.screen.show()
            self._set_title()

    @property
    def is_awake(self) -> bool:
        return monotonic() < self._awake_until

    def _is_needed(self, look: Look) -> bool:
        """Flat out, half of the frames go to the ocean, unless the player is doing something."""
        simulation = self._game.simulation
        if self.is_awake or self._game.views.is_gliding:
            return True
        is_racing = simulation.running and simulation.speed == FLAT_OUT
        is_due = not is_racing or self._unpainted_seconds > FRAME_SECONDS
        return is_due and look != self._painted

    def _is_sidebar_needed(self, look: Look) -> bool:
        """Not for every step of an ocean that runs quickly by itself."""
        game, painted = self._game, self._painted
        if self.is_awake or game.dialogs or not game.simulation.running or not painted:
            return True
        if game.simulation.speed * SIDEBAR_SECONDS <= 1 and look.frame is not painted.frame:
            return True
        return self._sidebar_age >= SIDEBAR_SECONDS or look.the_rest != painted.the_rest

    def _look(self) -> Look:
        game, views = self._game, self._game.views
        blink = is_typing(game.gui) and monotonic() // BLINK_SECONDS
        dials = game.speed.value, game.brush.size.value  # a held key turns them with no event
        view = views.status, views.camera.x, views.camera.y, views.regions
        return Look(game.simulation.frame, (view, tuple(game.notices.shown), dials, blink))

    def _paint(self, with_sidebar: bool) -> None:
        game, regions = self._game, self._game.views.regions
        pen = Pen(game.screen.surface, regions.unit)
        game.views.paint(pen.surface)
        if game.simulation.changes == self._changes_at_start and not game.simulation.running:
            paint_welcome(pen, regions.ocean)
        game.notices.paint(pen, regions)
        if with_sidebar:
            game.sidebar.paint(pen, self._sidebar_age)
            self._sidebar_age = 0.0
        game.sidebar.paint_reason(pen)
        if game.dialogs:
            game.dialogs.paint(pen, self._unpainted_seconds)
        game.gui.paint_tooltip(pen)

    def _set_title(self) -> None:
        simulation = self._game.simulation
        title = f"Wator - step {simulation.frame.steps} - {simulation.frame.population} fish"
        self._game.screen.set_title(title, is_urgent=simulation.rate < TITLE_RATE)
