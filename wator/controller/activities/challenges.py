"""What the player can do in a challenge: see how it has gone, try again, go on, or leave."""

from dataclasses import dataclass

from wator.activities.activity import Activity
from wator.activities.goals import Outcome, outcome_of
from wator.controller.activities.loader import Loader
from wator.controller.activities.steering import Steering
from wator.files.handout import Goal
from wator.simulation.simulation import Simulation


@dataclass
class Challenges:
    simulation: Simulation
    loader: Loader
    steering: Steering

    @property
    def goal(self) -> Goal | None:
        """A puzzle's goal is left to `puzzles.py`."""
        goal = self.simulation.settings.goal
        return None if goal and goal.par else goal

    @property
    def challenge(self) -> Activity | None:
        attempt = self.loader.challenge_in_play
        return attempt.activity if attempt else None

    @property
    def outcome(self) -> Outcome | None:
        if self.goal is None:
            return None
        if self.goal.write:
            attempt = self.loader.challenge_in_play
            if attempt and attempt.foul:
                return Outcome(0, 0, attempt.foul)
            if attempt is None or attempt.is_outdated:  # this code was not searched for fouls
                return None
        frame = self.simulation.frame
        return outcome_of(self.goal, frame.steps, frame.counts, frame.player)

    @property
    def following(self) -> Activity | None:
        """The next of ours, once this one is won."""
        outcome = self.outcome
        if self.challenge and outcome and outcome.stars:
            return self.challenge.following
        return None

    def open_following(self) -> None:
        if self.following:
            self.loader.open(self.following)

    def retry(self) -> None:
        attempt = self.loader.challenge_in_play
        if attempt:
            self.loader.start(attempt)
        else:  # an earlier one, which undo has brought back
            self.simulation.go_to(0)

    def leave(self) -> None:
        """The ocean stays, as a sandbox."""
        self.loader.challenge = None
        self.simulation.drop_goal()
        if self.steering.is_on:
            self.steering.let_go()
