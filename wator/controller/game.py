"""The game loop: hand each event to its part, let the model run, and paint what has changed."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wator.controller.catalog import Catalog
from wator.controller.commands import commands_of
from wator.controller.dialogs.chooser import Places
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.documents.autosave import Autosave, usual_folder
from wator.controller.documents.exports import Exports
from wator.controller.documents.fish_files import FishFiles
from wator.controller.documents.ocean_files import Documents
from wator.controller.form import Form
from wator.controller.frame_clock import FrameClock
from wator.controller.jobs import Jobs
from wator.controller.notices import OCEAN_TROUBLE, TROUBLE_SECONDS, Notices
from wator.controller.painter import Painter
from wator.controller.panels.playback import SPEEDS
from wator.controller.panels.sidebar import Sidebar
from wator.controller.regions import Regions
from wator.controller.router import Router
from wator.controller.screen import Screen
from wator.controller.tools.brush import Brush
from wator.controller.tools.follower import Follower
from wator.controller.tools.panner import Panner
from wator.controller.tools.scrubber import Scrubber
from wator.controller.tools.tool import Mouse
from wator.controller.views import Views
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.simulation.simulation import DEFAULT_SPEED, Simulation
from wator.view.style import Pixel, Size
from wator.widgets.gui import Gui
from wator.widgets.keys import Keys
from wator.widgets.slider import SliderValue

CLOSING_SECONDS = 60.0  # the longest wait for files that are still being written
THREAD_SWITCH_SECONDS = 0.0005  # Python's 5 ms would let a busy worker stall each frame often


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
            game.views.show_fish()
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
        self.clock = FrameClock()
        regions = Regions.of(self.screen.surface.size)
        self.views, self.dialogs = Views(simulation, regions), Dialogs(regions)
        self.catalog = Catalog()
        self.form, self.speed = Form(simulation, self.catalog), SliderValue(SPEEDS, DEFAULT_SPEED)
        self.notices, self.jobs = Notices(), Jobs()

        self.brush = Brush(simulation, self.views.camera, self.catalog)
        self.panner = Panner(self.views.camera)
        self.follower = Follower(simulation, self.views.camera, self.brush)
        self.scrubber = Scrubber(simulation, self.views)
        self.mouse = Mouse([self.notices, self.panner, self.follower, self.brush, self.scrubber])

        self.autosave = Autosave(self, autosave_folder or usual_folder())
        self.places = Places(Path.cwd(), {"Home": Path.home(), "Autosaves": self.autosave.folder})
        self.documents, self.exports = Documents(self), Exports(self)
        self.fish_files = FishFiles(self, fish_files)

        self.commands = commands_of(self)
        self.keys = Keys(self.commands.values())
        self.sidebar = Sidebar(self, regions)
        self.is_open = True
        self._router, self._painter = Router(self), Painter(self)
        self.autosave.offer()

    def close(self) -> None:
        """The window goes at once. Then the ocean is kept, whatever ended the game."""
        self.screen.close()
        self.notices.close()
        self.autosave.flush()
        self.simulation.stop()
        self.exports.end_recording()
        self.jobs.finish(CLOSING_SECONDS)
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
        return pixel if self.views.regions.ocean.collidepoint(pixel) and not is_hidden else None

    def new(self) -> None:
        self.autosave.keep_apart()
        self.notices.withdraw(OCEAN_TROUBLE)
        self.form.new()

    def quit(self) -> None:
        self.is_open = False

    def play_frame(self) -> None:
        seconds = self.clock.wait()
        self._painter.show()
        self._follow_resize()
        for event in self.screen.events():
            self._painter.wake()
            self._router.route(event)
        self._update_parts()
        self._advance(seconds)
        self._painter.paint_if_needed(seconds)

    def _follow_resize(self) -> None:
        if self.screen.surface.size != self.views.regions.size:
            regions = Regions.of(self.screen.surface.size)
            for part in (self.views, self.sidebar, self.dialogs):
                part.arrange(regions)

    def _update_parts(self) -> None:
        if self.simulation.is_settled:
            self.keys.repeat()
        self.jobs.deliver()
        self.fish_files.watch()
        self.autosave.watch()
        self.scrubber.catch_up()
        self.follower.keep_in_sight()

    def _advance(self, seconds: float) -> None:
        self._point()
        self.simulation.speed = self.speed.value
        self.simulation.is_handled = self._painter.is_awake
        self.simulation.tick(seconds)
        self._point()  # again, since the ocean may now be another
        self.notices.update(self.simulation)

    def _point(self) -> None:
        """A drag that is not the brush's shows no preview, and no drag shows the card."""
        pointer, holder = self.pointer, self.mouse.holder
        has_preview = pointer and holder in (None, self.brush)
        preview = (
            self.brush.preview(pointer, holder is self.brush) if pointer and has_preview else None
        )
        self.views.point(None if holder else pointer, preview)
