"""Playing a puzzle: each save is judged in all its oceans, and then the player watches one."""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Event

from wator.activities.activity import SOLUTION, Activity, built_in_puzzles
from wator.activities.goals import Outcome, names_on, outcome_of
from wator.activities.puzzles import Judgment, Trial, judge, line_of
from wator.controller.activities.loader import Attempt, Loader
from wator.controller.activities.progress import Progress
from wator.controller.activities.puzzle_map import PuzzleMap
from wator.controller.arrangement import CODE, OCEAN, PUZZLE, Tabs
from wator.controller.code.coding import CodeFile, Coding
from wator.controller.code.why import Why
from wator.controller.dialogs.dialog import Dialogs
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.sound import Sound
from wator.controller.tools import Tool
from wator.errors import UserError
from wator.files.disk import read_text
from wator.files.scenario import Settings
from wator.simulation.frame import Cell, Frame
from wator.simulation.simulation import Simulation
from wator.view import waters
from wator.view.passes.game import place_of_ending_button
from wator.view.scene import Ending, Hud
from wator.view.thumbnails import Thumbnail
from wator.view.waters import Waters
from wator.widgets.buttons import Command

TOPIC = "puzzle"
STILL_STEPS = 3  # that are played after a failing fish's last move
OCEANS_TIP = "The same code must pass in every ocean, even the hidden ones."
STEPS_TIP = "The steps that your code takes are added up over all the oceans."
LEFT_TIP = "The fish that are left at the end are added up over all the oceans."
WORDS_TIP = (
    "Each word or number counts as one, so self.move(self.ahead()) is two:"
    " move and ahead. These are free: self, comments, and the import, class, color and def act"
    " lines."
)


class Star(NamedTuple):
    goal: str
    result: str
    is_won: bool  # by the last run
    tip: str


class _Picture(NamedTuple):
    frame: Frame
    pearls: tuple[Cell, ...]


@dataclass
class _Play:
    """What is known of the open puzzle."""

    attempt: Attempt
    hints: int = 0  # how many have been asked for
    starts: list[_Picture] | None = None  # of its oceans; None until they have been asked for
    ends: dict[int, Frame] = field(default_factory=dict)  # of those that have been tried
    saves: int = 0  # the attempt's, when it was last judged
    judged_text: str | None = None
    judgment: Judgment | None = None
    is_celebrating: bool = False
    replaced: Settings | None = None  # of the old run, which shows until the new one is built
    stops_at: int | None = None  # the step after which there is nothing to see
    is_error_in_why: bool = False


@dataclass
class Puzzles(Tool):
    """While a puzzle's ocean is shown, a click on one of its fish asks Why."""

    simulation: Simulation
    loader: Loader
    progress: Progress
    coding: Coding
    why: Why
    tabs: Tabs
    dialogs: Dialogs
    jobs: Jobs
    notices: Notices
    sound: Sound
    _play: _Play | None = None

    # Which puzzle is open.

    @property
    def puzzle(self) -> Activity | None:
        return self._play.attempt.activity if self._play else None

    @property
    def next_unsolved(self) -> Activity:
        """The first that lacks its first star, or else any star, or else the last."""
        ours = built_in_puzzles()
        unsolved = [each for each in ours if not any(self.progress.stars_of(each))]
        imperfect = [each for each in ours if not all(self.progress.stars_of(each))]
        return (unsolved or imperfect or ours[-1:])[0]

    @property
    def is_in_play(self) -> bool:
        """New, Open and the finale put another ocean in place of the puzzle's."""
        return self._play is not None and self.loader.challenge_in_play is self._play.attempt

    def is_in_editor(self) -> bool:
        return self._file is not None and self.coding.shown is self._file

    @property
    def _file(self) -> CodeFile | None:
        path = self._play.attempt.players_file if self._play else None
        return self.coding.files.get(path) if path else None

    @property
    def _mistake(self) -> str:
        """Why the player's file will not load."""
        return self.coding.fish_files.mistakes.get(self._file.path, "") if self._file else ""

    def show_map(self) -> None:
        self.dialogs.show(PuzzleMap(self.progress, self.next_unsolved, self.loader.open))

    def open_next(self) -> None:
        """The one after a puzzle that has just been solved, or else the first that is unsolved."""
        if self.is_solved and self.tabs.shown is PUZZLE:
            self.go_on()
        else:
            self.loader.open(self.next_unsolved)

    def offer_to_resume(self) -> None:
        """At the start. The puzzle that was open last time waits, and its fish joins no ocean."""
        fish_files = self.coding.fish_files
        for puzzle in built_in_puzzles():
            path = self.progress.file_for(puzzle)
            if path and (path in fish_files.paths or path in self.coding.files):
                fish_files.forget(path)
                words = f'You were on the puzzle "{puzzle.handout.title}".'
                offer = Command("Back to it", partial(self.loader.open, puzzle))
                self.notices.tell(words, TOPIC, UNTIL_CLICKED, offer)

    def close(self) -> None:
        if self.is_in_play:
            self.simulation.drop_goal()
        self.loader.challenge = None

    # What the panel shows.

    @property
    def waters(self) -> Waters:
        return self.waters_of(self.puzzle)

    def waters_of(self, puzzle: Activity | None) -> Waters:
        chapters = list(dict.fromkeys(each.handout.chapter for each in built_in_puzzles()))
        chapter = puzzle.handout.chapter if puzzle else ""
        return waters.of_chapter(chapters.index(chapter) if chapter in chapters else 0)

    @property
    def heading(self) -> str:
        ours = built_in_puzzles()
        if self.puzzle in ours:
            return f"Puzzle {ours.index(self.puzzle) + 1} of {len(ours)}"
        return "Puzzle"

    @property
    def hints(self) -> tuple[str, ...]:
        """Those that have been asked for."""
        return self._play.attempt.activity.handout.hints[: self._play.hints] if self._play else ()

    @property
    def judgment(self) -> Judgment | None:
        return self._play.judgment if self._play else None

    @property
    def is_solved(self) -> bool:
        return self.judgment is not None and self.judgment.solved

    def stars(self) -> list[Star]:
        goal = self.puzzle.goal if self.puzzle else None
        if not (goal and goal.par):
            return []
        par = goal.par
        second = (
            f"{par.left:,} fish or more" if par.steps is None else f"{par.steps:,} steps or less"
        )
        goals = "Every ocean", second, f"{par.length} words or less"
        tips = OCEANS_TIP, LEFT_TIP if par.steps is None else STEPS_TIP, WORDS_TIP
        judgment = self.judgment
        if judgment is None:
            return [Star(each, "", False, tip) for each, tip in zip(goals, tips, strict=True)]
        passed = sum(trial.passed for trial in judgment.oceans)
        amount = judgment.left if par.steps is None else judgment.steps
        results = (
            f"{passed} of {len(self.thumbnails())} passed",
            f"You: {amount:,} in all" if judgment.solved else "",
            f"You: {judgment.length}" if judgment.length else "",
        )
        return [Star(*parts) for parts in zip(goals, results, judgment.stars, tips, strict=True)]

    def thumbnails(self) -> list[Thumbnail]:
        play = self._play
        if play is None:
            return []
        thumbnails = []
        for number, start in enumerate(play.starts or ()):
            trial = self._trial(number)
            frame = play.ends.get(number, start.frame)
            hud = Hud(pearls=start.pearls, waters=self.waters)
            is_shown = self.is_in_play and number == play.attempt.ocean
            if trial:
                label = _label_of(trial, play.attempt.activity)
                tip = f"{trial.words} Click to watch it."
                thumbnails.append(Thumbnail(frame, hud, label, tip, trial.passed, is_shown))
            elif self._is_hidden(number):
                tip = "This ocean shows once the others pass."
                thumbnails.append(Thumbnail(None, hud, "Hidden", tip, None, False))
            else:
                tip = "The same code must work in every ocean. Click to look at this one."
                thumbnails.append(Thumbnail(frame, hud, f"Ocean {number + 1}", tip, None, is_shown))
        return thumbnails

    def _trial(self, number: int) -> Trial | None:
        trials = self.judgment.oceans if self.judgment else ()
        return trials[number] if number < len(trials) else None

    def _is_hidden(self, number: int) -> bool:
        assert self.puzzle
        return self.puzzle.handout.oceans[number].hidden and self._trial(number) is None

    # What is shown over the ocean.

    def hud(self) -> Hud | None:
        settings = self.simulation.settings
        if not (settings.goal and settings.goal.par):
            return None
        if not (self._play and self.is_in_play):  # undo has brought back an earlier puzzle's ocean
            return Hud(pearls=settings.pearls)
        steps_left = max(settings.goal.steps - self.simulation.frame.steps, 0)
        facts = ("ocean", str(self._play.attempt.ocean + 1)), ("steps left", f"{steps_left:,}")
        advice = self._advice(self._play)
        return Hud(facts, advice, self._ending(), pearls=settings.pearls, waters=self.waters)

    @property
    def _outcome(self) -> Outcome | None:
        """Of the ocean that is being watched."""
        settings = self.simulation.settings
        frame = self.simulation.frame
        if settings.goal is None:
            return None
        on_pearls = names_on(settings.pearls, frame.kinds, frame.species)
        return outcome_of(settings.goal, frame.steps, frame.counts, None, on_pearls)

    def is_over(self) -> bool:
        return self.is_in_play and self._outcome is not None

    def _advice(self, play: _Play) -> str:
        if self.why.is_open or self.simulation.running:
            return ""
        outcome = self._outcome
        if outcome and not self._mistake:
            return outcome.words
        error = self._mistake or (play.judgment and play.judgment.error)
        if error:
            line = line_of(error)
            return f"Something went wrong in line {line}" if line else "Something went wrong"
        if play.judgment is None:
            return "Write your code, and press Run"
        trial = self._trial(play.attempt.ocean)
        if trial and not trial.passed and self.simulation.frame.steps > trial.last_move:
            name = play.attempt.activity.species_name
            since = f"stops moving after step {trial.last_move:,}"
            return f"Failed: {name} {since if trial.last_move else 'never moves'}."
        return ""

    def _ending(self) -> Ending | None:
        play = self._play
        if not (play and play.judgment and play.is_celebrating and self._outcome):
            return None
        if self.simulation.settings is play.replaced:
            return None
        goal = play.judgment.goal
        missed = [star.goal for star in self.stars() if not star.is_won]
        result = f"More stars for: {', and '.join(missed)}." if missed else "All three stars!"
        stars = sum(play.judgment.stars)
        return Ending("Solved!", result, goal.moral, "", stars, button=self.name_of_next)

    # What the player can do.

    @property
    def needs_a_run(self) -> bool:
        """Whether Start would show old code, or nothing at all."""
        if not (self._file and self.is_in_play and self.is_in_editor()):
            return False
        is_new = self._file.is_unsaved or self.judgment is None
        return is_new or bool(self._mistake) or self._outcome is not None

    def has_hint(self) -> bool:
        return self.puzzle is not None and self.hints != self.puzzle.handout.hints

    def show_hint(self) -> None:
        if self._play:
            self._play.hints += 1

    def start_over(self) -> None:
        if self.puzzle and self._file:
            self._file.code.replace_all(self.puzzle.starter())
            _go_to_where_to_type(self._file, self.puzzle)

    def show_ocean(self, number: int) -> None:
        """From its start. It swims if it has been tried, and if that would come to an end."""
        play = self._play
        if play is None or self._is_hidden(number):
            return
        trial = self._trial(number)
        play.is_celebrating = False
        play.replaced = self.simulation.settings
        is_failure = trial and not (trial.passed or trial.is_error)
        play.stops_at = trial.last_move + STILL_STEPS if trial and is_failure else None
        play.attempt.ocean = number
        play.attempt.starts = trial is not None and trial.ocean is not None
        self.loader.start(play.attempt)

    @property
    def name_of_next(self) -> str:
        if self.puzzle and self.puzzle.finale is not None:
            return "Set it loose"
        return "Next puzzle" if self.puzzle and self.puzzle.following else "See the map"

    def go_on(self) -> None:
        play = self._play
        if play is None:
            return
        puzzle = play.attempt.activity
        if puzzle.finale is not None:
            play.attempt.ocean = puzzle.finale
            play.attempt.starts = True
            self.tabs.show(OCEAN)  # for its charts, and so that the keys are the game's again
            self.loader.start(play.attempt)
        elif puzzle.following:
            self.loader.open(puzzle.following)
        else:
            self.show_map()

    def ask_why(self) -> None:
        """About the fish whose turn has failed, or the followed one, or else the player's."""
        frame = self.simulation.frame
        if frame.failure or frame.followed or self._play is None:
            self.why.open(frame.failure.cell if frame.failure else None)
            return
        names = [each.__name__ for each in self._play.attempt.players_species]
        kinds = [kind for kind, species in frame.species.items() if species.__name__ in names]
        cells = np.argwhere(np.isin(frame.kinds, kinds))
        self.why.open((int(cells[0, 0]), int(cells[0, 1])) if len(cells) else None)

    def press(self, event: Event) -> bool:
        camera = self.loader.views.camera
        if not (self.is_in_play and camera.viewport.collidepoint(event.pos)):
            return False
        cell = camera.cell_at(event.pos)
        frame = self.simulation.frame
        if event.button != pygame.BUTTON_LEFT:
            return True
        if self._ending() and place_of_ending_button(camera).collidepoint(event.pos):
            self.go_on()
        elif self._play and self._ending():
            self._play.is_celebrating = False
        elif cell and frame.kinds[cell] in frame.species:
            self.why.open(cell)
        return True

    # Keeping up with the loader and the editor.

    def watch(self) -> None:
        play = self._play
        file = self._file
        if play is None or file is None:
            return
        attempt = play.attempt
        if play.starts is None and attempt.is_shown:
            play.starts = []
            drawing = in_background(partial(_pictures_of, attempt.activity))
            self.jobs.when_done(drawing, play.starts.extend, self._fail)
        if play.judged_text not in (None, file.saved):
            self._forget_judgment(play)
        if self.is_in_play and self.simulation.running and self._mistake:
            self.simulation.stop()  # its fish are those of the old code
        if play.saves != attempt.saves:
            self._judge(play, file)
        if play.judgment and play.judgment.error and self.is_in_play:
            self._show_error_once(play, play.judgment)
        self._stop_when_still(play)
        if file.is_unsaved or self.why.is_open:
            play.is_celebrating = False
        if self.is_in_editor() and self.tabs.is_showing(CODE) and not file.search.is_open:
            file.code.has_keyboard = True  # or after any click, typing would set off shortcuts

    def _show_error_once(self, play: _Play, judgment: Judgment) -> None:
        self.notices.withdraw(OCEAN_ERROR)  # the judgment has said the same, in plainer words
        is_in_why = bool(self.why.turn and self.why.turn.explanation.error)
        if is_in_why:
            self.notices.withdraw(TOPIC)
        elif play.is_error_in_why:  # the editor marks a line only while its notice shows
            self._tell_of_error(judgment)
        play.is_error_in_why = is_in_why

    def _stop_when_still(self, play: _Play) -> None:
        """Only once, so that Start goes on from there."""
        if play.stops_at is None or self.simulation.settings is play.replaced:
            return
        if self.is_in_play and self.simulation.frame.steps >= play.stops_at:
            play.stops_at = None
            self.simulation.stop()

    def follow_loader(self) -> None:
        """Before a new puzzle's file has loaded, the last one's must be put away."""
        attempt = self.loader.challenge
        if attempt and not attempt.activity.is_puzzle:
            attempt = None
        before = self._play.attempt if self._play else None
        if attempt is before:
            return
        self.notices.withdraw(TOPIC)
        left = before.players_file if before else None
        if left and not (attempt and attempt.players_file == left):
            self.coding.put_away(left)
        self._play = _Play(attempt) if attempt else None
        self.sound.prepare()
        if self.puzzle and self._file and not self._file.code.cursor:
            _go_to_where_to_type(self._file, self.puzzle)

    def _forget_judgment(self, play: _Play) -> None:
        play.judged_text = None
        play.judgment = None
        play.ends = {}
        play.stops_at = None
        play.is_celebrating = False
        self.notices.withdraw(TOPIC)

    def _judge(self, play: _Play, file: CodeFile) -> None:
        self._forget_judgment(play)
        play.saves = play.attempt.saves
        play.judged_text = file.saved
        self.simulation.stop()
        self.notices.withdraw(file.path)  # that it has loaded
        judging = in_background(partial(judge, play.attempt.activity, file.path))
        self.jobs.when_done(judging, partial(self._show_judgment, play, play.saves), self._fail)

    def _show_judgment(self, play: _Play, saves: int, judgment: Judgment) -> None:
        self.progress.note_stars(play.attempt.activity, judgment.stars)
        if play is not self._play or saves != play.saves or play.judged_text is None:
            return
        trials = judgment.oceans
        play.judgment = judgment
        play.ends = {n: Frame.of(trial.ocean) for n, trial in enumerate(trials) if trial.ocean}
        self._tell_of_error(judgment)

        def interest(number: int) -> tuple[bool, ...]:
            trial = trials[number]
            return trial.is_error, not trial.passed, number == play.attempt.ocean

        self.show_ocean(max(range(len(trials)), key=interest))
        play.is_celebrating = judgment.solved

    def _tell_of_error(self, judgment: Judgment) -> None:
        if judgment.error:
            has_begun = all(trial.ocean for trial in judgment.oceans)
            why = Command("Why", self.ask_why) if has_begun else None
            self.notices.warn(judgment.error, TOPIC, UNTIL_CLICKED, why)

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)


def _pictures_of(puzzle: Activity) -> list[_Picture]:
    pictures = []
    for number, each in enumerate(puzzle.handout.oceans):
        if not each.finale:
            opened, ocean = puzzle.build(plain=True, ocean=number)
            pictures.append(_Picture(Frame.of(ocean), opened.settings.pearls))
    return pictures


def _go_to_where_to_type(file: CodeFile, puzzle: Activity) -> None:
    """After a `pass`, or else before the first comment, where what is typed will not be skipped."""
    text = file.code.text.rstrip("\n")
    placeholder = re.search(r"^ +pass$", text, re.MULTILINE)
    comment = re.search(r"^ +(?=#)", text, re.MULTILINE)
    found = placeholder or comment
    file.code.move_to(found.end() if found else _first_change(text, puzzle))


def _first_change(text: str, puzzle: Activity) -> int:
    """Where the puzzle's solution begins to differ from it. With no solution, that is its end."""
    try:
        solution = read_text(puzzle.path.with_name(SOLUTION))
    except (OSError, UserError):
        return len(text)
    changes = (at for at, letter in enumerate(text) if letter != solution[at : at + 1])
    return next(changes, 0) or len(text)


def _label_of(trial: Trial, puzzle: Activity) -> str:
    par = puzzle.goal.par if puzzle.goal else None
    if trial.passed and par and par.steps is None:
        return f"Done: {trial.left:,} left"
    if trial.passed:
        return f"Done in {_steps(trial.steps)}"
    if trial.ocean is None:
        return "Cannot run"
    return f"Crash in step {trial.steps + 1:,}" if trial.is_error else "Failed"


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
