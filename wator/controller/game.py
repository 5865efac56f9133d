"""The game loop: hand each event to its part, let the model run, and paint what has changed."""

import sys
from collections.abc import Container, Iterable
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import TextIO, cast

import pygame

from wator.activities.goals import rules_for
from wator.controller import commands
from wator.controller.activities.announcer import Announcer
from wator.controller.activities.challenges import Challenges
from wator.controller.activities.class_tab import ClassPanel, LessonPanel
from wator.controller.activities.commands import arrows, playing, solving
from wator.controller.activities.contests import Contests
from wator.controller.activities.gradebook_tab import GradebookPanel
from wator.controller.activities.grading import Grading
from wator.controller.activities.leaderboard import LeaderboardPanel
from wator.controller.activities.lessons import Lessons
from wator.controller.activities.loader import Loader
from wator.controller.activities.play_tab import PlayPanel
from wator.controller.activities.progress import Progress
from wator.controller.activities.puzzle_tab import PuzzlePanel
from wator.controller.activities.puzzles import Puzzles
from wator.controller.activities.start_cards import CardsPanel
from wator.controller.activities.steering import Steering
from wator.controller.arrangement import (
    CLASS,
    CODE,
    CONTEST,
    GRADEBOOK,
    OCEAN,
    PAINT,
    PLAY,
    PUZZLE,
    VIEW,
    WHY,
    Arrangement,
    Tab,
)
from wator.controller.clock import FrameClock
from wator.controller.code.coding import Coding, Drafts
from wator.controller.code.fish_files import FishFiles
from wator.controller.code.stops import Stops
from wator.controller.code.tank import Tank
from wator.controller.code.why import Why
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.dialogs.help import Help
from wator.controller.documents.autosave import Autosave
from wator.controller.documents.exports import Exports
from wator.controller.documents.ocean_files import OceanFiles
from wator.controller.form import Form
from wator.controller.jobs import Jobs
from wator.controller.notices import OCEAN_ERROR, Notices
from wator.controller.painter import Painter
from wator.controller.panels.code_tab import CodePanel, ConsolePanel
from wator.controller.panels.ocean_tab import FilesPanel, OceanPanel
from wator.controller.panels.paint_tab import BrushPanel, LayersPanel, PalettePanel, SpeciesPanel
from wator.controller.panels.sidebar import Panel, Sidebar
from wator.controller.panels.top import SPEEDS, PlaybackPanel, TabsPanel
from wator.controller.panels.view_tab import ColorByPanel, ViewPanel
from wator.controller.panels.why_tab import WhyPanel
from wator.controller.preferences import Preferences, PreferencesFile, usual_folder
from wator.controller.regions import Mode, Regions
from wator.controller.router import Router
from wator.controller.screen import Screen
from wator.controller.sound import Sound
from wator.controller.tools import Brush, Follower, Mouse, Panner, Scrubber
from wator.controller.views import Views
from wator.simulation.simulation import DEFAULT_SPEED, Simulation
from wator.view.style import Size
from wator.widgets.buttons import Command, Commands
from wator.widgets.events import Keys
from wator.widgets.field import is_typing
from wator.widgets.slider import SliderValue

CLOSING_SECONDS = 60.0  # the longest wait for files that are still being written
# Python's 5 ms would let a busy worker stall each frame often. Windows counts whole milliseconds.
THREAD_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005


class Game:
    """Makes the parts of the window, hands each what it needs, and runs them frame by frame."""

    def __init__(
        self,
        simulation: Simulation,
        fish_files: Iterable[Path] = (),
        size: Size | None = None,
        data_folder: Path | None = None,
        scenarios_files: Container[Path] = (),
    ) -> None:
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        self.is_open = True
        self.simulation = simulation
        self.clock = FrameClock()
        self.notices = Notices()
        self.jobs = Jobs()
        data_folder = data_folder or usual_folder()
        self.preferences = PreferencesFile(data_folder, self._preferences_now, self.jobs)
        remembered = self.preferences.saved
        self.screen = Screen(size, remembered.size)
        self.arrangement = Arrangement(self.screen, simulation, remembered.larger_text)
        regions = self.arrangement.regions
        self.views = Views(simulation, regions)
        self.dialogs = Dialogs(regions)
        self.views.view.grid = remembered.grid
        self.views.view.effects = remembered.effects
        self.form = Form(simulation)
        self.speed = SliderValue(SPEEDS, DEFAULT_SPEED)
        self._make_tools()
        self._make_documents(data_folder, remembered.folder)
        self._make_code(data_folder, fish_files, scenarios_files)
        self._make_activities(data_folder, remembered.sound)
        self.oceans = OceanFiles(
            simulation,
            self.loader.open_path,
            self.fish_files.load_own,
            self.loader.scenario_in_play,
            self.autosave,
            self._file_dialogs,
            self.jobs,
            self.notices,
        )
        self._make_controls(regions)
        self._painter = Painter(
            self.screen, simulation, self.views, self.sidebar, self.dialogs, self.notices
        )
        self._on_close = ExitStack()
        self._on_close.enter_context(redirect_stdout(cast(TextIO, simulation.printout)))
        self.oceans.offer_last_ocean()
        self.fish_files.load_remembered(remembered.own_fish_files, remembered.fish_files)
        self.coding.restore_drafts()
        self.puzzles.offer_to_resume()

    def _make_tools(self) -> None:
        camera = self.views.camera
        self.brush = Brush(self.simulation, camera)
        self.follower = Follower(self.simulation, camera, self.brush)
        self.scrubber = Scrubber(self.simulation, self.views)

    def _make_documents(self, data: Path, last_folder: Path | None) -> None:
        autosaves = data / "last-oceans"
        self._file_dialogs = FileDialogs(self.dialogs, autosaves, last_folder)
        self.autosave = Autosave(self.simulation, autosaves, self.jobs, self.notices)
        self.exports = Exports(
            self.simulation, self.views, self._file_dialogs, self.jobs, self.notices
        )

    def _make_code(self, data: Path, loaded: Iterable[Path], not_own: Container[Path]) -> None:
        self.fish_files = FishFiles(
            self.simulation, self.brush, self._file_dialogs, self.jobs, self.notices, loaded
        )
        for path in self.fish_files.paths:
            if path.resolve() not in not_own:
                self.fish_files.mark_as_own(path)
        self.coding = Coding(
            Drafts(data / "unsaved-code"),
            self.fish_files,
            Tank(self.simulation, self.views.camera, self.jobs, self.notices),
            self.brush,
            self.simulation.printout,
            self.arrangement.tabs,
            self.dialogs,
            self._file_dialogs,
            self.notices,
            lambda species: self.loader.hides(species),  # the loader is made next
        )
        self.coding.text_size.move(self.preferences.saved.code_size)
        stops = Stops(self.simulation, self.notices)
        tabs = self.arrangement.tabs
        self.why = Why(
            self.simulation, self.views, tabs, self.coding, stops, self.jobs, self.notices
        )
        self.notices.offer_for_failure = self.why.offer_for

    def _make_activities(self, data: Path, has_sound: bool) -> None:
        simulation = self.simulation
        camera = self.views.camera
        tabs = self.arrangement.tabs
        simulation.use_rules(rules_for)
        self.sound = Sound(has_sound)
        self.progress = Progress(data, self.notices)
        self.steering = Steering(simulation, camera)
        self.contests = Contests(
            simulation, self.views, self.speed, tabs, self._file_dialogs, self.jobs, self.notices
        )
        self.grading = Grading(
            self.contests, tabs, self.dialogs, self._file_dialogs, self.jobs, self.notices
        )
        self.loader: Loader = Loader(
            simulation,
            self.views,
            self.speed,
            self.brush,
            self.steering,
            tabs,
            self.coding,
            self.fish_files,
            self.autosave,
            self.grading,
            self.progress,
            self._file_dialogs,
            self.jobs,
            self.notices,
            data / "received",
        )
        self.fish_files.patience_for = self.loader.patience_for
        self.lessons = Lessons(
            simulation,
            camera,
            self.loader,
            self.progress,
            self.coding,
            self.dialogs,
            self.jobs,
            self.notices,
            self.why.open_ocean,
        )
        self.challenges = Challenges(simulation, self.loader, self.steering)
        self.puzzles = Puzzles(
            simulation,
            self.loader,
            self.progress,
            self.coding,
            self.why,
            tabs,
            self.dialogs,
            self.jobs,
            self.notices,
            self.sound,
        )
        tabs.is_code_a_puzzle = self.puzzles.is_in_editor
        self.why.is_ocean_over = self.puzzles.is_over
        self._announcer = Announcer(
            simulation,
            self.views,
            self.steering,
            self.challenges,
            self.puzzles,
            self.progress,
            self.sound,
        )

    def _make_controls(self, regions: Regions) -> None:
        tools = self.why, self.follower, self.puzzles, self.brush, self.scrubber
        self.mouse = Mouse([self.notices, Panner(self.views.camera), *tools])
        self._groups = self._command_groups()
        named = {command.name: command for group in self._groups.values() for command in group}
        in_games = *arrows(self.steering), *self._groups["Playing"]  # these take over some keys
        in_why = self._groups["Why"]  # and so do these
        usual = [command for command in named.values() if command not in in_why]
        self.keys = Keys([*in_why, *in_games, *usual])
        tabs = self.arrangement.tabs
        playback = PlaybackPanel(named, self.simulation, self.speed_in_use, tabs)
        always = [playback, TabsPanel(named, tabs)]
        self.sidebar = Sidebar(always, self._panels_by_tab(named), tabs, self.form, regions)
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

    def _command_groups(self) -> dict[str, list[Command]]:
        """By their heading in the help. Code is before Files, since both have Ctrl+S."""
        return {
            "Time": commands.time(self.simulation, self.speed_in_use, self.start, self.new),
            "Code": commands.code(self.coding, self.fish_files, self.brush),
            "Why": commands.explaining(self.why, lambda: self.router.pointer),
            "Painting": commands.painting(self.simulation, self.brush),
            "Looking": commands.looking(self.views, self.follower, lambda: self.router.pointer)
            + commands.reading(self.dialogs, self.brush, self.show_help),
            "Ocean": commands.ocean(self.simulation, self.form),
            "Files": commands.gallery(self.dialogs, self.loader, self.coding)
            + commands.files(self.oceans, self.exports, self.quit),
            "Window": commands.window(self.arrangement, self.screen, self.notices),
            "Puzzles": solving(self.puzzles),
            "Playing": playing(
                self.steering, self.challenges, self.sound, lambda: self.router.pointer
            ),
        }

    def _panels_by_tab(self, named: Commands) -> dict[Tab, list[Panel]]:
        simulation = self.simulation
        form = self.form
        brush = self.brush
        code = CodePanel(named, self.coding, self.why.stops)
        console = ConsolePanel(simulation, self.notices, hides_while_empty=True)
        return {
            CLASS: [
                LessonPanel(self.lessons, self.arrangement),
                ClassPanel(self.lessons, self.contests, self.grading, self.coding),
            ],
            PLAY: [PlayPanel(named, self.challenges, self.progress)],
            CONTEST: [LeaderboardPanel(self.contests)],
            GRADEBOOK: [GradebookPanel(self.grading)],
            OCEAN: [
                OceanPanel(named, form, simulation),
                FilesPanel(named),
                CardsPanel(named, self.puzzles),
            ],
            PAINT: [
                PalettePanel(brush, self.loader.hides),
                LayersPanel(brush, simulation),
                BrushPanel(named, brush),
                SpeciesPanel(named, form, brush, simulation),
            ],
            CODE: [
                LessonPanel(self.lessons, self.arrangement),
                code,
                ConsolePanel(simulation, self.notices),
            ],
            PUZZLE: [PuzzlePanel(named, self.puzzles, code, console, self.arrangement), console],
            WHY: [WhyPanel(named, self.why)],
            VIEW: [ViewPanel(named), ColorByPanel(self.views.view, simulation)],
        }

    def _preferences_now(self) -> Preferences:
        return Preferences(
            size=self.screen.size_to_remember,
            folder=self._file_dialogs.folder,
            own_fish_files=self.fish_files.own_paths,
            grid=self.views.view.grid,
            effects=self.views.view.effects,
            sound=self.sound.is_on,
            larger_text=self.arrangement.has_larger_text,
            code_size=self.coding.text_size.notch,
        )

    def close(self) -> None:
        """The window goes at once. Then the ocean is kept, whatever ended the game."""
        self._on_close.close()
        self.contests.close()
        self.grading.stop()
        self.coding.keep_drafts()
        self.preferences.flush()
        self.screen.close()
        self.notices.close()
        self.autosave.flush()
        self.simulation.stop()
        self.exports.end_recording()
        self.jobs.finish(CLOSING_SECONDS)
        self.simulation.close()

    def start(self) -> None:
        if self.puzzles.needs_a_run:
            self.coding.swim()
        else:
            self.steering.start()

    def speed_in_use(self) -> SliderValue[float]:
        """What the slider, + and - change. A steered game has paces of its own."""
        return self.steering.first_pace if self.steering.is_on else self.speed

    def new(self) -> None:
        self.notices.withdraw(OCEAN_ERROR)
        self.form.new(self.fish_files.own_species, self.fish_files.gone_names)
        if self.form.reasons and self.arrangement.tabs.mode is not Mode.USUAL:
            self.arrangement.tabs.show(OCEAN)  # to say why not

    def show_help(self) -> None:
        self.dialogs.show(Help(self._groups))

    def quit(self) -> None:
        self.is_open = False

    def play_frame(self) -> None:
        seconds = self.clock.wait()
        self._painter.show()
        events = self.screen.events()  # first, since a resize arrives with them
        self._arrange()
        for event in events:
            self._painter.note_input()
            self.router.route(event)
            if event.type != pygame.MOUSEMOTION:
                self._arrange()  # so that the next key finds the tab that this one opened
        self._update_parts()
        self._advance(seconds)
        self._arrange()
        self.screen.take_text(is_typing(self.router.gui))
        self._painter.paint_if_needed(seconds)

    def _arrange(self) -> None:
        """A stroke may add a species to the scoreboard, but the ocean stays put until it ends."""
        regions = self.arrangement.regions
        before = self.views.regions
        must_wait = self.mouse.dragging is not None and regions.sidebar == before.sidebar
        if regions != before and not must_wait:
            for part in (self.views, self.sidebar, self.dialogs):
                part.arrange(regions)
        self.sidebar.follow_contents()

    def _update_parts(self) -> None:
        if self.simulation.is_settled:
            has_repeated = self.keys.repeat()
            if has_repeated:
                self._painter.note_input()
        self.puzzles.follow_loader()
        self.jobs.deliver()
        self.fish_files.watch()
        self.coding.watch()
        self.loader.watch()
        self.contests.watch()
        if self.puzzles.is_in_play:  # where eating the last shrimp is the point
            self.notices.tells_ocean_news = False
        self.autosave.watch()
        self.preferences.watch()
        self.scrubber.catch_up()

    def _advance(self, seconds: float) -> None:
        self._point()
        self.simulation.speed = self.steering.pace or self.speed.value
        self.simulation.has_input = self._painter.has_input
        self.simulation.tick(seconds)
        self.follower.keep_in_sight()  # before the step is painted, since the fish may have jumped
        self.why.watch()
        self._point()  # again, since the ocean may now be another
        self.steering.watch(seconds)
        self.notices.update(self.simulation)
        self.puzzles.watch()
        self._announcer.watch()

    def _point(self) -> None:
        """A drag that is not the brush's shows no preview, and no drag shows the card."""
        pointer = self.router.pointer
        tool = self.mouse.dragging
        preview = None
        if (
            pointer
            and tool in (None, self.brush)
            and not (self.why.is_open or self.puzzles.is_in_play)
        ):
            preview = self.brush.preview(pointer, is_held=tool is not None)
        self.views.point(None if tool else pointer, preview)
