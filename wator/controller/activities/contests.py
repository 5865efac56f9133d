"""A contest in the window. It is judged first, out of sight, and then its runs are replayed.

So the scores are those of `wator contest`, whatever the player does to the ocean meanwhile.
"""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event

from wator.activities.contest import (
    Arena,
    Results,
    Standing,
    arena_in,
    hold_contest,
    refereed,
    try_files,
)
from wator.controller.arrangement import CONTEST, Tabs
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import UNTIL_CLICKED, Notices
from wator.controller.views import Views
from wator.errors import UserError
from wator.files.disk import atomic_write
from wator.files.scenario import Settings
from wator.files.table import for_a_spreadsheet
from wator.model.fish import Fish
from wator.model.species import register_species
from wator.simulation.simulation import Simulation
from wator.widgets.slider import SliderValue

SPEED = 60  # steps a second
TOPIC = "contest"
ENTRY_TOPIC = "entry"


@dataclass
class Contests:
    simulation: Simulation
    views: Views
    speed: SliderValue[float]
    tabs: Tabs
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices
    results: Results | None = None
    species: dict[str, type[Fish]] = field(default_factory=dict)  # by the entrant's label
    run: int | None = None  # the one being replayed, or None once the winner is out
    step: int = 0
    progress: tuple[int, int] | None = None  # how much is done, and of how much, while it judges
    _seed: int | None = None  # of that run's ocean
    _cancel: Event = field(default_factory=Event)

    def has_begun(self) -> bool:
        return self.results is not None or self.progress is not None

    def standings(self) -> list[Standing]:
        return self.results.standings(self.run, self.step) if self.results else []

    def close(self) -> None:
        """Stops any judging."""
        self._cancel.set()
        self.progress = None

    def present(self, results: Results) -> None:
        def ready(classes: list[type[Fish]]) -> None:
            register_species(classes)
            self.results = results
            self.progress = None
            self.species = {each.__name__: each for each in classes}
            self.notices.withdraw(TOPIC)
            self.speed.set(SPEED)
            self.replay()
            self.show()

        load = partial(refereed, results.entrants, results.arena.settings.longest_move)
        self.jobs.when_done(in_background(load), ready, self._fail)

    def show(self) -> None:
        self.tabs.show(CONTEST)

    def replay(self) -> None:
        self._play(0)

    def finish(self) -> None:
        self.run = None
        self.simulation.stop()

    def watch(self) -> None:
        simulation = self.simulation
        self.notices.tells_ocean_news = not self.tabs.is_showing(CONTEST)  # it would cover ranks
        if self.results and self.run is not None and simulation.settings.seed == self._seed:
            self.step = simulation.frame.steps
            if self.step >= self.results.arena.steps and simulation.is_listening:
                self._play(self.run + 1)

    def _play(self, run: int) -> None:
        if not (self.results and self.species and run < self.results.arena.runs):
            self.finish()
            return
        ocean = self.results.arena.ocean(list(self.species.values()), run)
        self.run = run
        self.step = 0
        self._seed = ocean.seed
        self.views.camera.fit()
        self.simulation.new(Settings.describing(ocean), ocean)
        self.simulation.start()

    def ask_for_entries(self) -> None:
        def ask_to_run(place: Path) -> None:
            why = f"A contest runs every .py file in {place}, and in the folders inside it."
            self.dialogs.ask_to_run(why, partial(self.judge, place))

        self.dialogs.ask_for_folder("Contest", "Use this", ask_to_run)

    def ask_to_save(self) -> None:
        about = "The ranking for a spreadsheet, with why each entrant that is out is out"
        if self.results:
            save = partial(self._save, self.results)
            self.dialogs.ask_to_write("Save", {".csv": about}, save, "contest")

    def _save(self, results: Results, path: Path) -> None:
        try:
            with atomic_write(path) as file:
                file.write(for_a_spreadsheet(results.table()))
        except UserError as error:
            self.notices.warn(str(error), TOPIC)
        else:
            self.notices.tell(f"Saved {path}", TOPIC)

    def try_entry(self, file: Path) -> None:
        """Tells a student whether a contest would take their fish."""

        def why_it_is_out() -> str:
            (entrant,) = try_files([file], Arena.of(arena_in(file)))
            return entrant.note

        def answer(note: str) -> None:
            if note:
                self.notices.warn(f"A contest would not take it. {note}", ENTRY_TOPIC)
            else:
                self.notices.tell(f"A contest would take {file.name}. Good luck!", ENTRY_TOPIC)

        self.notices.tell(f"Trying out {file.name}…", ENTRY_TOPIC, UNTIL_CLICKED)
        fail = partial(self.notices.warn, topic=ENTRY_TOPIC)
        self.jobs.when_done(in_background(why_it_is_out), answer, fail)

    def judge(self, place: Path) -> None:
        self.close()
        cancel = self._cancel = Event()

        def note_progress(done: int, total: int) -> None:
            if not cancel.is_set():
                self.progress = done, total

        def hold() -> Results:
            arena = Arena.of(arena_in(place))
            return hold_contest(place, arena, cancel.is_set, note_progress)

        def present(results: Results) -> None:
            if not cancel.is_set():
                self.present(results)

        def fail(reason: str) -> None:
            if not cancel.is_set():
                self._fail(reason)

        self.progress = 0, 0
        self.show()
        self.jobs.when_done(in_background(hold), present, fail)

    def _fail(self, reason: str) -> None:
        self.progress = None
        self.notices.warn(reason, TOPIC)
