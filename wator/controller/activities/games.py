"""Makes the parts of the games, and hands each what it needs."""

from collections.abc import Callable
from pathlib import Path

from wator.activities.goals import rules_for
from wator.controller.activities import commands
from wator.controller.activities.announcer import Announcer
from wator.controller.activities.challenges import Challenges
from wator.controller.activities.play_panel import PlayPanel
from wator.controller.activities.scores import Scores
from wator.controller.activities.steering import Steering
from wator.controller.code.coding import Coding
from wator.controller.jobs import Jobs
from wator.controller.sound import Sound
from wator.controller.views import Views
from wator.view.style import Pixel
from wator.widgets.buttons import Command, Commands
from wator.widgets.slider import SliderValue


class Games:
    def __init__(
        self,
        coding: Coding,
        views: Views,
        speed: SliderValue[float],
        jobs: Jobs,
        data: Path,
        has_sound: bool,
    ) -> None:
        simulation, notices = coding.simulation, coding.notices
        self.sound, self.scores = Sound(has_sound), Scores(data / "scores.json", notices)
        simulation.use_rules(rules_for)
        self.steering = Steering(simulation, views.camera)
        self.challenges = Challenges(simulation, self.steering, coding, speed, jobs, notices)
        self.arrows = commands.arrows(self.steering)
        self._announcer = Announcer(
            simulation, views, self.steering, self.challenges, self.scores, self.sound
        )

    def commands(self, pointer: Callable[[], Pixel | None]) -> list[Command]:
        return commands.playing(self.steering, self.challenges, self.sound, pointer)

    def panel(self, named: Commands) -> PlayPanel:
        return PlayPanel(named, self.challenges, self.scores)

    def watch(self) -> None:
        self.steering.watch()
        self.challenges.watch()
        self._announcer.watch()
