"""When the window is painted, and in what order. An idle window is not painted at all."""

from time import perf_counter
from typing import NamedTuple

from pygame import Rect

from wator.controller.arrangement import OCEAN
from wator.controller.clock import FRAME_SECONDS
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.notices import Notices
from wator.controller.panels.sidebar import Sidebar
from wator.controller.screen import Screen
from wator.controller.views import Views
from wator.simulation.frame import Frame
from wator.simulation.simulation import FLAT_OUT, Simulation
from wator.view import style
from wator.widgets.editor.editor import BLINK_SECONDS
from wator.widgets.field import is_typing
from wator.widgets.gui import Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import Space

INPUT_SECONDS = 0.6  # after any input: long enough for a tooltip to appear
SIDEBAR_SECONDS = 0.1  # its counts could not be read if they changed any faster
TITLE_RATE = 20  # steps a second; any faster, and the title skips some
WELCOME = "Press SPACE"
WELCOME_HINT = "Click the ocean to add a fish."
WELCOME_PADDING, WELCOME_HEIGHT = 6, 28  # units


class Appearance(NamedTuple):
    """While this stays the same, and there is no input, there is nothing new to paint."""

    frame: Frame
    the_rest: object


class Painter:
    def __init__(
        self,
        screen: Screen,
        simulation: Simulation,
        views: Views,
        sidebar: Sidebar,
        dialogs: Dialogs,
        notices: Notices,
    ) -> None:
        self._screen = screen
        self._simulation = simulation
        self._views = views
        self._sidebar = sidebar
        self._dialogs = dialogs
        self._notices = notices
        self._painted: Appearance | None = None
        self._is_waiting = False  # whether a picture is painted, but not yet shown
        self._input_until = 0.0
        self._unpainted_seconds = self._sidebar_age = 0.0
        self._changes_at_start = simulation.changes

    def note_input(self) -> None:
        self._input_until = perf_counter() + INPUT_SECONDS

    def paint_if_needed(self, seconds: float) -> None:
        """The answer to input is shown at once. Others wait for the next frame."""
        self._unpainted_seconds += seconds
        self._sidebar_age += seconds
        appearance = self._appearance()
        is_first = self._painted is None
        if not self._is_needed(appearance):
            return
        self._paint(with_sidebar=self._is_sidebar_needed(appearance))
        self._painted = appearance
        self._unpainted_seconds = 0.0
        self._is_waiting = True
        if self.has_input or is_first:
            self.show()
        if is_first:
            self._simulation.warm_up()  # only now, so that it cannot delay the first frame

    def show(self) -> None:
        """Pictures shown at the start of a frame come evenly, however long each took to paint."""
        if self._is_waiting:
            self._is_waiting = False
            self._screen.show()
            self._set_title()

    @property
    def has_input(self) -> bool:
        return perf_counter() < self._input_until

    @property
    def _gui(self) -> Gui:
        return self._dialogs.gui if self._dialogs else self._sidebar.gui

    def _is_needed(self, appearance: Appearance) -> bool:
        """Flat out, half of the frames go to the ocean, unless the player is doing something."""
        simulation = self._simulation
        if self.has_input or self._views.is_gliding:
            return True
        is_flat_out = simulation.running and simulation.speed == FLAT_OUT
        is_due = not is_flat_out or self._unpainted_seconds > FRAME_SECONDS
        return is_due and appearance != self._painted

    def _is_sidebar_needed(self, appearance: Appearance) -> bool:
        """Not for every step of an ocean that runs quickly by itself."""
        painted = self._painted
        if self.has_input or self._dialogs or not self._simulation.running or not painted:
            return True
        if self._simulation.speed * SIDEBAR_SECONDS <= 1 and appearance.frame is not painted.frame:
            return True
        return self._sidebar_age >= SIDEBAR_SECONDS or appearance.the_rest != painted.the_rest

    def _appearance(self) -> Appearance:
        views = self._views
        blink = perf_counter() // BLINK_SECONDS if is_typing(self._gui) else None
        view = views.status, views.camera.x, views.camera.y, views.regions, views.view.hud
        the_rest = view, tuple(self._notices.shown), blink, self._sidebar.appearance()
        return Appearance(self._simulation.frame, the_rest)

    def _paint(self, with_sidebar: bool) -> None:
        regions = self._views.regions
        pen = Pen(self._screen.surface, regions.unit)
        self._views.paint(pen.surface)
        self._notices.arrange(regions)
        if with_sidebar:
            self._sidebar.paint(pen, self._sidebar_age)
            self._sidebar_age = 0.0
            if self._is_welcome_due():
                _paint_welcome(pen, regions.sidebar)
        if with_sidebar or not regions.sidebar:
            self._notices.paint(pen)
        if self._dialogs:
            self._dialogs.paint(pen, self._unpainted_seconds)
        self._gui.paint_tooltip(pen)

    def _is_welcome_due(self) -> bool:
        simulation = self._simulation
        is_untouched = simulation.changes == self._changes_at_start and not simulation.running
        return is_untouched and self._sidebar.tab is OCEAN and not self._notices.shown

    def _set_title(self) -> None:
        simulation = self._simulation
        title = f"Wator - step {simulation.frame.steps} - {simulation.frame.population} fish"
        self._screen.set_title(title, is_urgent=simulation.rate < TITLE_RATE)


def _paint_welcome(pen: Pen, sidebar: Rect) -> None:
    """The first screen's card, which says what to press."""
    height = WELCOME_HEIGHT + LINE + 2 * WELCOME_PADDING
    box = Space(sidebar, pen.unit).inset(WELCOME_PADDING).bottom(height)
    pen.box(box.rect, style.ABYSS, style.EDGE)
    inside = box.inset(WELCOME_PADDING)
    headline = inside.top(WELCOME_HEIGHT, gap=0).rect
    pen.line(WELCOME, headline, style.ACCENT, "midtop", bold=True, zoom=2)
    pen.line(WELCOME_HINT, inside.rect, style.DIM, "center")
