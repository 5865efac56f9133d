"""A contest in the window. It is judged first, out of sight, and then its runs are replayed.

So the scores are those of `wator contest`, whatever the player does to the ocean meanwhile.
"""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event

from wator.activities.contest import Arena, Results, Standing, arena_in, hold_contest, refereed
from wator.controller.arrangement import CONTEST, Tabs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import UNTIL_CLICKED, Notices
from wator.controller.views import Views
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.species import register_species
from wator.simulation.simulation import Simulation
from wator.widgets.slider import SliderValue

SPEED = 60  # steps a second
TOPIC = "contest"


@dataclass
class Contests:
    simulation: Simulation
    views: Views
    speed: SliderValue[float]
    tabs: Tabs
    jobs: Jobs
    notices: Notices
    results: Results | None = None
    species: dict[str, type[Fish]] = field(default_factory=dict)  # by the entrant's label
    run: int | None = None  # the one being replayed, or None once the winner is out
    step: int = 0
    _seed: int | None = None  # of that run's ocean
    _cancel: Event = field(default_factory=Event)

    def has_results(self) -> bool:
        return self.results is not None

    def standings(self) -> list[Standing]:
        return self.results.standings(self.run, self.step) if self.results else []

    def close(self) -> None:
        """Stops any judging."""
        self._cancel.set()

    def present(self, results: Results) -> None:
        def ready(classes: list[type[Fish]]) -> None:
            register_species(classes)
            self.results = results
            self.species = {each.__name__: each for each in classes}
            self.notices.withdraw(TOPIC)
            self.speed.set(SPEED)
            self.replay()
            self.show()

        self.jobs.when_done(in_background(partial(refereed, results.entrants)), ready, self._fail)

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

    def judge(self, folder: Path) -> None:
        self.close()
        cancel = self._cancel = Event()

        def hold() -> Results:
            arena = Arena.of(arena_in(folder))
            return hold_contest(folder, arena, cancel.is_set)

        def present(results: Results) -> None:
            if not cancel.is_set():
                self.present(results)

        def fail(reason: str) -> None:
            if not cancel.is_set():
                self._fail(reason)

        self.notices.tell(f"Trying out the fish in {folder.name}…", TOPIC, UNTIL_CLICKED)
        self.jobs.when_done(in_background(hold), present, fail)

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)
