"""What the player is shown and hears of a game, and the best scores that come of it."""

from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from wator.activities.goals import DEATHS, score_of
from wator.controller.activities.challenges import Challenges
from wator.controller.activities.progress import Best, Progress
from wator.controller.activities.puzzles import Puzzles
from wator.controller.activities.steering import Steering
from wator.controller.sound import Sound
from wator.controller.views import Views
from wator.files.handout import Goal, Handout
from wator.files.scenario import Settings
from wator.simulation.frame import Frame
from wator.simulation.simulation import Simulation
from wator.view.scene import ANIMATION_SECONDS, BAR_HEIGHT, Ending, Hud

LEAVE = "    Esc: leave"


class _Seen(NamedTuple):
    settings: Settings
    frame: Frame
    finishers: int  # in a race


@dataclass
class Announcer:
    simulation: Simulation
    views: Views
    steering: Steering
    challenges: Challenges
    puzzles: Puzzles
    progress: Progress
    sound: Sound
    _seen: _Seen | None = None
    _ending: Ending | None = None
    _ended_at: float = 0.0
    _gain: int = 0  # the points last scored
    _gained_at: float = 0.0

    def watch(self) -> None:
        simulation = self.simulation
        frame = self.simulation.frame
        now = perf_counter()
        before = self._seen
        self._seen = _Seen(simulation.settings, frame, len(simulation.finishes))
        if before and before.settings is simulation.settings and before.frame.steps < frame.steps:
            self._tell_of_steps(before.frame, frame)
            if simulation.finishes and not before.finishers:
                self.sound.play("win")
        if simulation.running or self.steering.is_on:
            self.sound.prepare()
        hud = self.puzzles.hud() or Hud(self._facts(), self._hint(), self._ending_now())
        ending = hud.ending
        if ending != self._ending:
            self._ending = ending
            self._ended_at = now
            if ending:
                self.sound.play("win" if ending.stars else "loss")
                self._keep_score()
        self.views.camera.leave_room(BAR_HEIGHT if simulation.settings.goal else 0)
        self.views.view.hud = hud._replace(
            hint="" if ending else hud.hint,
            countdown=self.steering.countdown,
            ending_age=min(now - self._ended_at, ANIMATION_SECONDS),
            gain=self._gain,
            gain_age=min(now - self._gained_at, ANIMATION_SECONDS),
            finish=simulation.settings.finish,
            finishes=tuple(simulation.finishes.items()),
        )

    def _tell_of_steps(self, before: Frame, frame: Frame) -> None:
        """A player hears their own fish. Anyone else hears the ocean, if they can see its fish."""
        if any(count and not frame.counts.get(each, 1) for each, count in before.counts.items()):
            self.sound.play("extinction")
        if frame.player and before.player:
            gain = frame.player.score - before.player.score
            if gain > 0:
                self._gain = gain
                self._gained_at = perf_counter()
            if frame.player.meals > before.player.meals:
                self.sound.play("bite")
            if frame.player.births > before.player.births:
                self.sound.play("birth")
        elif self.sound.is_on and self.views.shows_each_step:
            fish = frame.details
            for name, cells in (("bite", fish.has_eaten), ("birth", fish.was_born)):
                if cells.any():
                    self.sound.play_in_background(name)

    def _keep_score(self) -> None:
        outcome = self.challenges.outcome
        player = self.steering.player
        if outcome and outcome.stars:
            self.progress.note_result(self.simulation.settings, Best(outcome.stars, outcome.score))
        elif player and not self.challenges.goal:
            self.progress.note_result(Handout(), Best(score=player.score))

    def _ending_now(self) -> Ending | None:
        goal = self.challenges.goal
        outcome = self.challenges.outcome
        player = self.steering.player
        if goal and outcome:
            keys = "Ctrl+S: again" if goal.write else "R: again"  # the editor has the letters
            keys = f"Enter: next challenge    {keys}" if self.challenges.following else keys
            keys += LEAVE
            if outcome.stars:
                return Ending("You win!", outcome.words, goal.moral, keys, outcome.stars)
            return Ending("Game over", outcome.words, "", keys, 0)
        if not player or player.is_alive:
            return None
        words = f"{player.score:,} points in {player.steps:,} steps"
        keys = "Enter: go on as your young    R: again" if player.young else "R: again"
        more = f"Meals: {player.meals:,}    Young: {player.births:,}"
        return Ending(f"{DEATHS[player.fate]}!", words, more, keys + LEAVE)

    def _facts(self) -> tuple[tuple[str, str], ...]:
        frame = self.simulation.frame
        goal = self.challenges.goal
        player = self.steering.player
        best = self.progress.best(self.simulation.settings).score
        if goal:
            budget = self.simulation.budget_left
            left = [(f"{name} to add", f"{count:,}") for name, count in budget.items()]
            score = goal.count or "score", f"{score_of(goal, frame.counts, frame.player):,}"
            return score, *left, ("steps left", f"{max(goal.steps - frame.steps, 0):,}")
        if player:
            return ("score", f"{player.score:,}"), ("best", f"{max(best, player.score):,}")
        return ()

    def _hint(self) -> str:
        simulation = self.simulation
        goal = self.challenges.goal
        if simulation.running:
            return ""
        if self.steering.is_ready:
            return "Press an arrow key when you are ready"
        if self.steering.countdown:
            return "The arrows steer. + and - change the pace"
        if self.steering.is_on:
            return "Each arrow is one step. Space starts the clock"
        return _first_move(goal) if goal and not simulation.frame.steps else ""


def _first_move(goal: Goal) -> str:
    if goal.budget:
        return f"Click to add {' and '.join(goal.budget)}. Space starts and stops"
    return "Space starts"
