"""The game loop: hand each event to its part, let the model run, and paint what has changed."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from time import monotonic

import pygame
from pygame import Event

from wator.controller.autosave import Autosave, usual_folder
from wator.controller.catalog import Catalog
from wator.controller.commands import commands_of
from wator.controller.dialogs.chooser import Places
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.documents import Documents
from wator.controller.errands import Errands
from wator.controller.exports import Exports
from wator.controller.fish_files import FishFiles
from wator.controller.form import Form
from wator.controller.keys import Keys, name_of
from wator.controller.layout import Layout
from wator.controller.metronome import FRAME_SECONDS, Metronome
from wator.controller.notices import OCEAN_TROUBLE, TROUBLE_SECONDS, UNTIL_CLICKED, Notices
from wator.controller.panels.sidebar import Sidebar
from wator.controller.panels.transport import SPEEDS
from wator.controller.screen import Screen
from wator.controller.stage import Stage
from wator.controller.tools.brush import Brush
from wator.controller.tools.follower import Follower
from wator.controller.tools.hand import Hand
from wator.controller.tools.scrubber import Scrubber
from wator.controller.tools.tool import Mouse
from wator.controller.welcome import paint_welcome
from wator.controller.widgets.field import focus_next, is_typing, stop_typing
from wator.controller.widgets.gui import NOWHERE, Gui
from wator.controller.widgets.pen import Pen
from wator.controller.widgets.slider import Dial
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.model.simulation import DEFAULT_SPEED, FLAT_OUT, Simulation
from wator.view.style import Pixel, Size

AWAKE_SECONDS = 0.6  # after any input: long enough for a tooltip to appear
BLINK_SECONDS = 0.4
TITLE_RATE = 20  # steps a second; any faster, and the title skips some
CLOSING_SECONDS = 60.0  # the longest wait for files that are still being written
THREAD_SWITCH_SECONDS = 0.0005  # Python's 5 ms would let a busy worker stall each frame often
KEYS_WHILE_TYPING = ("F1", "Ctrl+S", "Ctrl+O", "Ctrl+E", "Ctrl+L", "Ctrl+G")


def play(
    settings: Settings,
    ocean: Ocean | None = None,
    fish_files: Iterable[Path] = (),
    centered: bool = False,
    notices: Iterable[str] = (),
) -> None:
    """Open the window, and return once it closes. `centered` starts the view on the fish."""
    with closing(Game(Simulation(settings, ocean), fish_files)) as game:
        if centered:
            game.stage.show_fish()
        for notice in notices:
            game.notices.tell(notice, seconds=TROUBLE_SECONDS)
        while game.is_open:
            game.play_frame()


class Game:
    """The parts of the window, wired together."""

    def __init__(
        self,
        simulation: Simulation,
        fish_files: Iterable[Path] = (),
        size: Size | None = None,
        autosave_folder: Path | None = None,
    ) -> None:
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        self.simulation = simulation
        self.screen = Screen(size)
        self.metronome = Metronome()
        layout = Layout.of(self.screen.surface.size)
        self.stage, self.dialogs = Stage(simulation, layout), Dialogs(layout)
        self.catalog = Catalog()
        self.form, self.speed = Form(simulation, self.catalog), Dial(SPEEDS, DEFAULT_SPEED)
        self.notices, self.errands = Notices(), Errands()

        self.brush = Brush(simulation, self.stage.camera, self.catalog)
        self.hand = Hand(self.stage.camera)
        self.follower = Follower(simulation, self.stage.camera, self.brush)
        scrubber = Scrubber(simulation, self.stage)
        self.mouse = Mouse([self.notices, self.hand, self.follower, self.brush, scrubber])

        self.autosave = Autosave(self, autosave_folder or usual_folder())
        self.places = Places(Path.cwd(), {"Home": Path.home(), "Autosaves": self.autosave.folder})
        self.documents, self.exports = Documents(self), Exports(self)
        self.fish_files = FishFiles(self, fish_files)

        self.commands = commands_of(self)
        self.keys = Keys(self.commands.values())
        self.sidebar = Sidebar(self, layout)
        self.is_open = True
        self._painted: object = None
        self._awake_until = self._unpainted_seconds = 0.0
        self._untouched = simulation.changes
        self.autosave.offer()

    def close(self) -> None:
        """The window goes at once. Then the ocean is kept, whatever ended the game."""
        self.screen.close()
        self.notices.close()
        self.simulation.stop()
        self.exports.end_recording()
        self.autosave.flush()
        self.errands.finish(CLOSING_SECONDS)
        self.simulation.close()

    @property
    def gui(self) -> Gui:
        """The controls that have the keyboard and the mouse."""
        return self.dialogs.gui if self.dialogs else self.sidebar.gui

    @property
    def pointer(self) -> Pixel | None:
        """Where the mouse is, if it is over the ocean with nothing in between."""
        pixel = self.sidebar.gui.mouse_position
        is_hidden = self.dialogs or self.notices.covers(pixel)
        return pixel if self.stage.layout.ocean.collidepoint(pixel) and not is_hidden else None

    def new(self) -> None:
        self.autosave.keep_apart()
        self.form.new()

    def quit(self) -> None:
        self.is_open = False

    def play_frame(self) -> None:
        seconds = self.metronome.wait()
        self._follow_resize()
        for event in self.screen.events():
            self._awake_until = monotonic() + AWAKE_SECONDS
            self._handle(event)
        self._update(seconds)
        self._unpainted_seconds += seconds
        if self._needs_paint():
            self._paint(self._unpainted_seconds)
            if self._painted is None:
                self.simulation.warm_up()  # only now, so that it cannot delay the first frame
            self._painted, self._unpainted_seconds = self._look(), 0.0

    def _follow_resize(self) -> None:
        if self.screen.surface.size != self.stage.layout.size:
            layout = Layout.of(self.screen.surface.size)
            for part in (self.stage, self.sidebar, self.dialogs):
                part.arrange(layout)

    def _handle(self, event: Event) -> None:
        key = name_of(event) if event.type == pygame.KEYDOWN else ""
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key == "Ctrl+Q":
            self.quit()
        elif event.type == pygame.DROPFILE:
            self.documents.drop(Path(event.file))
        elif event.type == pygame.WINDOWLEAVE:
            self.gui.leave()
        elif self.dialogs:
            self._release_the_game()
            self.dialogs.handle(event)
        elif key:
            self._handle_key(event, key)
        else:
            self.sidebar.handle(event)
            self.mouse.handle(event)
            if event.type == pygame.MOUSEWHEEL and self.pointer:
                self.hand.zoom(event.y, self.pointer)

    def _handle_key(self, event: Event, key: str) -> None:
        if key == "Tab":
            focus_next(self.gui, backward=bool(event.mod & pygame.KMOD_SHIFT))
        elif is_typing(self.gui) and key not in KEYS_WHILE_TYPING:
            self.sidebar.handle(event)
        elif key == "Escape":
            self.follower.stop()
        else:
            stop_typing(self.gui)
            self.keys.press(event)

    def _release_the_game(self) -> None:
        """A dialog may open in mid-drag, and then takes the event that would have ended it."""
        self.mouse.let_go()
        self.sidebar.handle(Event(pygame.MOUSEBUTTONUP, pos=NOWHERE, button=pygame.BUTTON_LEFT))

    def _update(self, seconds: float) -> None:
        simulation = self.simulation
        if simulation.is_settled:
            self.keys.repeat()
        self.errands.deliver()
        self.fish_files.watch()
        self.autosave.watch()
        self.follower.keep_in_sight()
        self._point()
        simulation.speed = self.speed.value
        simulation.tick(seconds)
        self._point()  # again, since the ocean may now be another
        for event in simulation.take_events():
            if event.is_trouble:
                self.notices.complain(event.text, OCEAN_TROUBLE, UNTIL_CLICKED)
            else:
                self.notices.tell(event.text)
        self.notices.update()

    def _point(self) -> None:
        """A drag that is not the brush's shows no ghost, and no drag shows the card."""
        pointer, holder = self.pointer, self.mouse.holder
        has_ghost = pointer and holder in (None, self.brush)
        ghost = self.brush.ghost(pointer, holder is self.brush) if pointer and has_ghost else None
        self.stage.point(None if holder else pointer, ghost)

    def _needs_paint(self) -> bool:
        """Flat out, half of the frames go to the ocean, unless the player is doing something."""
        if monotonic() < self._awake_until or self.stage.is_gliding:
            return True
        is_racing = self.simulation.running and self.simulation.speed == FLAT_OUT
        is_due = not is_racing or self._unpainted_seconds > FRAME_SECONDS
        return is_due and self._look() != self._painted

    def _look(self) -> object:
        """While this stays the same, and there is no input, there is nothing new to paint."""
        blink = is_typing(self.gui) and monotonic() // BLINK_SECONDS
        camera, notices = self.stage.camera, tuple(self.notices.shown)
        held = self.speed.value, self.brush.size.value
        shown = self.simulation.frame, self.stage.status, self.stage.layout, camera.x, camera.y
        return shown, notices, held, blink

    def _paint(self, seconds: float) -> None:
        layout = self.stage.layout
        pen = Pen(self.screen.surface, layout.unit)
        self.stage.paint(pen.surface)
        if self.simulation.changes == self._untouched and not self.simulation.running:
            paint_welcome(pen, layout.ocean)
        self.notices.paint(pen, layout)
        self.sidebar.paint(pen, seconds)
        if self.dialogs:
            self.dialogs.paint(pen, seconds)
        self.gui.paint_tooltip(pen)
        self.screen.window.flip()
        frame = self.simulation.frame
        title = f"Wator - step {frame.steps} - {frame.population} fish"
        self.screen.set_title(title, is_urgent=self.simulation.rate < TITLE_RATE)
