"""Opening a challenge, trying it again, and leaving it. The session holds it to its goal."""

from dataclasses import dataclass
from functools import partial
from os.path import lexists
from pathlib import Path

from wator.activities.challenges import Challenge, built_in_challenges
from wator.activities.fouls import refuse_fouls
from wator.activities.goals import Outcome, outcome_of, paint_named
from wator.controller.activities.steering import Steering
from wator.controller.arrangement import PLAY
from wator.controller.code.coding import Coding
from wator.controller.documents import ocean_files
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, Notices
from wator.errors import UserError
from wator.files.disk import read_text, write_new
from wator.files.handout import Goal
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species
from wator.simulation.simulation import DEFAULT_SPEED, Simulation
from wator.widgets.slider import SliderValue

TOPIC = "challenge"
SLOW_STEPS, BRISK_SPEED = 100, 15  # a longer challenge runs at so many steps a second


@dataclass
class Challenges:
    simulation: Simulation
    steering: Steering
    coding: Coding
    speed: SliderValue[float]
    jobs: Jobs
    notices: Notices
    _opened: Challenge | None = None
    _file: Path | None = None  # that the player writes
    _written: object = None  # its species, as they were when this attempt began
    _foul: str = ""  # why that file does not count

    @property
    def goal(self) -> Goal | None:
        return self.simulation.settings.goal

    @property
    def challenge(self) -> Challenge | None:
        is_ours = self._opened and self.goal == self._opened.goal
        return self._opened if is_ours else None

    @property
    def outcome(self) -> Outcome | None:
        frame, goal = self.simulation.frame, self.goal
        if goal and goal.write and (self._foul or self._written != self._own_species()):
            return Outcome(0, 0, self._foul) if self._foul else None
        return outcome_of(goal, frame.steps, frame.counts, frame.player) if goal else None

    @property
    def following(self) -> Challenge | None:
        """The next of ours, once this one is won."""
        listed, outcome = built_in_challenges(), self.outcome
        if not (outcome and outcome.stars and self.challenge in listed[:-1]):
            return None
        return listed[listed.index(self.challenge) + 1]

    def open_scenario(self, path: Path) -> bool:
        """Is it a challenge? A teacher's fish files run only after a question."""
        try:
            challenge = Challenge.read(path)
        except (OSError, UserError):
            return False  # opening it as an ocean says what is wrong
        unknown = [
            file for file in challenge.fish_files if file not in self.coding.fish_files.paths
        ]
        if unknown and challenge not in built_in_challenges():
            why = f"This challenge comes with {' and '.join(map(str, unknown))}."
            self.coding.file_dialogs.ask_to_run(why, partial(self.open, challenge))
        else:
            self.open(challenge)
        return True

    def open(self, challenge: Challenge) -> None:
        files = challenge.fish_files
        if challenge.goal.write and files and challenge in built_in_challenges():
            starter, files[-1] = files[-1], self.coding.file_dialogs.folder / files[-1].name
            try:
                if not lexists(files[-1]):
                    write_new(files[-1], read_text(starter))
            except (OSError, UserError) as error:
                self._fail(str(error))
                return
            self.coding.fish_files.mark_as_own(files[-1])
        self._opened, self._foul, self._written = challenge, "", None
        self._file = files[-1] if challenge.goal.write and files else None
        self._load(files)
        if self._file:
            self.coding.show_file(self._file)
        else:
            self.coding.tabs.show(PLAY)

    def open_following(self) -> None:
        if following := self.following:
            self.open(following)

    def retry(self) -> None:
        if self.challenge:
            self._begin()
        else:  # an earlier one, which undo has brought back
            self.simulation.go_to(0)

    def leave(self) -> None:
        """The ocean stays, as a sandbox."""
        self._opened = self._file = None
        self.simulation.drop_goal()
        if self.steering.is_on:
            self.steering.let_go()

    def watch(self) -> None:
        """Saving the file is a new attempt."""
        is_waiting = self._written is None and self._own_species()  # it had a mistake at first
        if self._file and (self.challenge or is_waiting) and self._written != self._own_species():
            self._begin()

    def _own_species(self) -> list[type]:
        return [each for each in all_species() if vars(each)["_defined_at"][0] == str(self._file)]

    def _load(self, files: list[Path]) -> None:
        if not files:
            self._begin()
            return

        def go_on(_: object) -> None:
            self.notices.withdraw(files[0])
            if files[0] != self._file:
                self.coding.fish_files.forget(files[0])  # it is not for the player to edit
            self._load(files[1:])

        self.coding.fish_files.run(files[0], "Loaded", go_on)

    def _begin(self) -> None:
        if (challenge := self._opened) is None:
            return
        launched, self._written, self._foul = self.simulation.settings, self._own_species(), ""
        try:
            if self._file:
                refuse_fouls(read_text(self._file), self._file.name)
        except (OSError, UserError) as error:
            self._foul = str(error)
        building = in_background(partial(challenge.build, launched.plain, launched.threads))
        self.jobs.when_done(building, partial(self._show, challenge), self._fail)
        self.simulation.stop()

    def _show(self, challenge: Challenge, built: tuple[Settings, Ocean]) -> None:
        if challenge is not self._opened:
            return
        goal, brush = challenge.goal, self.coding.brush
        self.simulation.new(*built)
        self.simulation.warm_up()
        self.steering.camera.fit()
        self.speed.set(DEFAULT_SPEED if goal.steps <= SLOW_STEPS else BRISK_SPEED)
        for topic in (TOPIC, OCEAN_ERROR, ocean_files.TOPIC, ocean_files.OFFER_TOPIC):
            self.notices.withdraw(topic)
        if goal.budget:
            brush.choose(paint_named(next(iter(goal.budget))))
            brush.size.set(1)
        if goal.steer:
            self.steering.begin(runs=True)
        elif goal.write and not self._foul:
            self.simulation.start()

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)
