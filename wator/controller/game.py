"""The game loop: hand each event to its part, let the model run, and paint what has changed."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wator.controller import commands
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.dialogs.help import Help
from wator.controller.documents.autosave import Autosave, usual_folder
from wator.controller.documents.exports import Exports
from wator.controller.documents.file_dialogs import FileDialogs
from wator.controller.documents.fish_files import FishFiles
from wator.controller.documents.ocean_files import OceanFiles
from wator.controller.form import Form
from wator.controller.frame_clock import FrameClock
from wator.controller.jobs import Jobs
from wator.controller.notices import ERROR_SECONDS, OCEAN_ERROR, Notices
from wator.controller.painter import Painter
from wator.controller.panels.brush import BrushPanel
from wator.controller.panels.menu import MenuPanel
from wator.controller.panels.ocean import OceanPanel
from wator.controller.panels.palette import PalettePanel
from wator.controller.panels.panel import Panel
from wator.controller.panels.playback import SPEEDS, PlaybackPanel
from wator.controller.panels.sidebar import Sidebar
from wator.controller.panels.species import SpeciesPanel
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
from wator.view.style import Size
from wator.widgets.buttons import Command, Commands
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
            game.notices.tell(notice, seconds=ERROR_SECONDS)
        while game.is_open:
            game.play_frame()


class Game:
    """Makes the parts of the window, hands each what it needs, and runs them frame by frame."""

    def __init__(
        self,
        simulation: Simulation,
        fish_files: Iterable[Path] = (),
        size: Size | None = None,
        autosave_folder: Path | None = None,
    ) -> None:
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        self.is_open = True
        self.simulation, self.screen, self.clock = simulation, Screen(size), FrameClock()
        regions = Regions.of(self.screen.surface.size)
        self.views, self.dialogs = Views(simulation, regions), Dialogs(regions)
        self.form, self.speed = Form(simulation), SliderValue(SPEEDS, DEFAULT_SPEED)
        self.notices, self.jobs = Notices(), Jobs()
        self._make_tools()
        self._make_documents(fish_files, autosave_folder or usual_folder())

        self._groups = self._command_groups()
        named = {command.name: command for group in self._groups.values() for command in group}
        self.keys = Keys(named.values())
        self.sidebar = Sidebar(self._panels(named), self.form, regions)
        self.router = Router(
            self.dialogs,
            self.notices,
            self.sidebar,
            self.views,
            self.mouse,
            self.keys,
            named["Quit"],
            self.oceans.drop,
        )
        self._painter = Painter(
            self.screen, simulation, self.views, self.sidebar, self.dialogs, self.notices
        )
        self.oceans.offer_last_ocean()

    def _make_tools(self) -> None:
        camera = self.views.camera
        self.brush = Brush(self.simulation, camera)
        self.follower = Follower(self.simulation, camera, self.brush)
        self.scrubber = Scrubber(self.simulation, self.views)
        self.mouse = Mouse([self.notices, Panner(camera), self.follower, self.brush, self.scrubber])

    def _make_documents(self, fish_files: Iterable[Path], autosaves: Path) -> None:
        simulation, views, brush = self.simulation, self.views, self.brush
        dialogs, jobs, notices = FileDialogs(self.dialogs, autosaves), self.jobs, self.notices
        self.autosave = Autosave(simulation, autosaves, jobs, notices)
        self.exports = Exports(simulation, views, dialogs, jobs, notices)
        self.fish_files = FishFiles(simulation, brush, dialogs, jobs, notices, fish_files)
        self.oceans = OceanFiles(
            simulation, views, brush, self.autosave, self.fish_files, dialogs, jobs, notices
        )

    def _command_groups(self) -> dict[str, list[Command]]:
        """By their heading in the help."""
        return {
            "Time": commands.time(self.simulation, self.speed, self.new),
            "Painting": commands.painting(self.simulation, self.brush),
            "Looking": commands.looking(self.views, self.follower, lambda: self.router.pointer)
            + commands.reading(self.dialogs, self.brush, self.show_help),
            "Files": commands.gallery(self.dialogs, self.oceans, self.speed)
            + commands.files(self.oceans, self.exports, self.fish_files, self.quit),
            "Ocean": commands.ocean(self.simulation, self.form),
        }

    def _panels(self, named: Commands) -> list[Panel]:
        return [
            PlaybackPanel(named, self.simulation, self.speed),
            OceanPanel(named, self.form, self.simulation),
            PalettePanel(self.brush, self.simulation),
            BrushPanel(named, self.brush),
            SpeciesPanel(named, self.form, self.brush),
            MenuPanel(named),
        ]

    def close(self) -> None:
        """The window goes at once. Then the ocean is kept, whatever ended the game."""
        self.screen.close()
        self.notices.close()
        self.autosave.flush()
        self.simulation.stop()
        self.exports.end_recording()
        self.jobs.finish(CLOSING_SECONDS)
        self.simulation.close()

    def new(self) -> None:
        self.notices.withdraw(OCEAN_ERROR)
        self.form.new()

    def show_help(self) -> None:
        self.dialogs.show(Help(self._groups))

    def quit(self) -> None:
        self.is_open = False

    def play_frame(self) -> None:
        seconds = self.clock.wait()
        self._painter.show()
        self._follow_resize()
        for event in self.screen.events():
            self._painter.note_input()
            self.router.route(event)
        self._update_parts()
        self._advance(seconds)
        self._painter.paint_if_needed(seconds)

    def _follow_resize(self) -> None:
        if self.screen.surface.size != self.views.regions.size:
            regions = Regions.of(self.screen.surface.size)
            for part in (self.views, self.sidebar, self.dialogs):
                part.arrange(regions)

    def _update_parts(self) -> None:
        if self.simulation.is_settled and self.keys.repeat():
            self._painter.note_input()
        self.jobs.deliver()
        self.fish_files.watch()
        self.autosave.watch()
        self.scrubber.catch_up()
        self.follower.keep_in_sight()

    def _advance(self, seconds: float) -> None:
        self._point()
        self.simulation.speed = self.speed.value
        self.simulation.has_input = self._painter.has_input
        self.simulation.tick(seconds)
        self._point()  # again, since the ocean may now be another
        self.notices.update(self.simulation)

    def _point(self) -> None:
        """A drag that is not the brush's shows no preview, and no drag shows the card."""
        pointer, tool = self.router.pointer, self.mouse.dragging
        has_preview = tool in (None, self.brush)
        preview = self.brush.preview(pointer, tool is not None) if pointer and has_preview else None
        self.views.point(None if tool else pointer, preview)
