"""Opens any ocean or activity: finds its code, asks before it runs a stranger's, and starts it.

    open    which files does it need, and may they run?
    _begin  show the player's file, and run the files one by one
    start   build its ocean in the background, and show it

Whose code may run unasked is the rule of `documents/fish_files.py`.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Protocol

from wator.activities.activity import Activity
from wator.activities.fouls import refuse_fouls
from wator.activities.goals import paint_named
from wator.activities.puzzles import CLASS_LINE, LOADING_SECONDS
from wator.activities.submissions import is_class_work
from wator.controller.activities.grading import Grading
from wator.controller.activities.progress import Progress
from wator.controller.activities.steering import Steering
from wator.controller.arrangement import CLASS, PLAY, Tabs
from wator.controller.code.fish_files import Classes, FishFiles
from wator.controller.dialogs.file_dialogs import FileDialogs
from wator.controller.documents.autosave import Autosave
from wator.controller.documents.ocean_files import OFFER_TOPIC, TOPIC
from wator.controller.jobs import Jobs, in_background
from wator.controller.notices import OCEAN_ERROR, UNTIL_CLICKED, Notices
from wator.controller.tools import Brush
from wator.controller.views import Views
from wator.errors import UserError
from wator.files import Opened, bundle
from wator.files.bundle import Bundle
from wator.files.disk import read_text, write_new
from wator.files.formats import ZIP, missing_files_beside
from wator.files.handout import Goal, Handout
from wator.files.scenario import Settings
from wator.model.fish import BasicFish, Fish, Tuna
from wator.model.fish.registry import replaceable
from wator.model.ocean.ocean import Ocean
from wator.model.species import all_species, read_species, register_species
from wator.model.species.loader import PATIENCE_SECONDS
from wator.simulation.simulation import DEFAULT_SPEED, Simulation
from wator.widgets.slider import SliderValue

EMPTY_TANK = {"size": 12, "wrap": False, "moves_only": True, "species": {}}
PUZZLES_FOLDER = "Wator puzzles"  # for the player's copies, since they are many
CHALLENGE_TOPIC = "challenge"
SLOW_STEPS = 100  # a challenge that is longer runs at the next speed
BRISK_SPEED = 15  # steps a second


class Editor(Protocol):
    """All that an activity needs of the Code tab."""

    def show_file(self, path: Path) -> None: ...
    def save_file(self, path: Path) -> bool: ...
    def close_built_in(self) -> None: ...


@dataclass(eq=False)
class Attempt:
    """An activity that the player has opened."""

    activity: Activity
    files: list[Path]  # as the activity's, but with the player's copy for a starter
    starts: bool = False  # whether its ocean runs at once
    to_run: list[Path] = field(default_factory=list)  # it waits for the first of these
    replaced: Classes = field(default_factory=list)  # that file's species, from before it ran
    swimming: Classes = field(default_factory=list)  # the player's, when the ocean was built
    foul: str = ""  # why the player's file does not count
    ocean: int = 0  # which of a puzzle's
    saves: int = 0  # how often the player's file has been saved since, and has loaded
    is_shown: bool = False  # whether it has had an ocean yet

    @property
    def players_file(self) -> Path | None:
        return self.files[-1] if self.activity.has_starter else None

    @property
    def players_species(self) -> Classes:
        return _species_from(self.players_file) if self.players_file else []

    @property
    def is_outdated(self) -> bool:
        """Whether the player has saved their file since the ocean was built."""
        return self.swimming != self.players_species


@dataclass
class Loader:
    simulation: Simulation
    views: Views
    speed: SliderValue[float]
    brush: Brush
    steering: Steering
    tabs: Tabs
    editor: Editor
    fish_files: FishFiles
    autosave: Autosave
    grading: Grading
    progress: Progress
    dialogs: FileDialogs
    jobs: Jobs
    notices: Notices
    received: Path  # the folder in which zips are unpacked
    lesson: Attempt | None = None  # its instructions stay until it is closed, whatever the ocean
    challenge: Attempt | None = None  # the last one opened

    @property
    def challenge_in_play(self) -> Attempt | None:
        """New, Open and undo can put another ocean in its place."""
        if self.challenge and self.challenge.activity.goal == self.simulation.settings.goal:
            return self.challenge
        return None

    def scenario_in_play(self) -> Path | None:
        """The file of the challenge that is being played."""
        challenge = self.challenge_in_play
        return challenge.activity.path if challenge else None

    def hides(self, species: type[Fish]) -> bool:
        return self.lesson is not None and self.lesson.activity.handout.hides(species)

    def patience_for(self, file: Path) -> float:
        """In seconds, while it loads. A puzzle's verdict must come soon."""
        attempt = self.challenge
        is_judged = attempt and attempt.activity.is_puzzle and file == attempt.players_file
        return LOADING_SECONDS if is_judged else PATIENCE_SECONDS

    # Which files it needs, and whether they may run.

    def open_path(self, path: Path, starts: bool = False) -> None:
        """The present ocean stays until the new one is whole, and Ctrl+Z brings it back."""
        if path.suffix.lower() == ZIP:
            reading = in_background(lambda: None if is_class_work(path) else bundle.read(path))
            self.jobs.when_done(reading, partial(self._ask_about_zip, path), self._fail)
            return
        try:
            activity = Activity.read(path)
        except (OSError, UserError):
            activity = Activity(path, Handout())  # building its ocean says all that is wrong
        self.open(activity, starts)

    def _ask_about_zip(self, path: Path, shared: Bundle | None) -> None:
        """It asks each time, since a zip of the same name may hold other code."""
        if shared is None:
            self.grading.offer(path)
        elif shared.code:
            self.dialogs.ask_to_run_shown(shared, partial(self._open_zip, shared))
        else:
            self._open_zip(shared)

    def _open_zip(self, shared: Bundle) -> None:
        try:
            folder = shared.unpack_in(self.received)
            activity = Activity.read(folder / shared.ocean)
        except (OSError, UserError) as error:
            self._fail(str(error))
            return
        files = shared.files_to_run(folder)
        for file in files:
            self.fish_files.forget(file)  # so that it runs again, over any class of the same name
        self._begin(Attempt(activity, files))

    def open(self, activity: Activity, starts: bool = False, is_approved: bool = False) -> None:
        if activity.is_contest:
            self.grading.offer(activity.path)
            return
        files = activity.fish_files or self.autosave.fish_files_needed_by(activity.path)
        files = files or missing_files_beside(activity.path)
        trusted = self.fish_files.paths
        is_handed_out = activity.is_built_in or activity.is_lesson or activity.is_puzzle
        is_copied = activity.has_starter and is_handed_out
        if activity.is_built_in or is_approved:
            trusted = trusted + files
        elif is_copied and not self._file_begun(activity):  # nothing is written until then
            go_on = partial(self.open, activity, starts, is_approved=True)
            self.dialogs.ask_to_run(_why_it_needs(activity, files), go_on)
            return
        if is_copied:
            try:
                copy, is_own = self._copy_of_starter(activity)
            except (OSError, UserError) as error:
                self._fail(str(error))
                return
            files = [*files[:-1], copy]
            if is_own:
                self.progress.note_file(activity, copy)
            if is_own and activity.is_built_in:  # a copy of a teacher's code is still a stranger's
                self.fish_files.mark_as_own(copy)
            if is_own and (activity.is_built_in or is_approved):
                trusted = [*trusted, copy]
        starts = activity.is_lesson or (starts and not activity.is_puzzle)
        begin = partial(self._begin, Attempt(activity, files, starts))
        untrusted = [file for file in files if file not in trusted]
        if untrusted:
            self.dialogs.ask_to_run(_why_it_needs(activity, untrusted), begin)
        else:
            begin()

    def _file_begun(self, activity: Activity) -> Path | None:
        begun = self.progress.file_for(activity)
        return begun if begun and begun.is_file() else None

    def _copy_of_starter(self, activity: Activity) -> tuple[Path, bool]:
        """And whether it is the player's own. A file that merely has its name may be anyone's."""
        begun = self._file_begun(activity)
        if begun:
            return begun, True
        stays = not activity.is_built_in and activity.starter_needs_its_folder
        folder = activity.fish_files[-1].parent if stays else self.dialogs.folder
        if activity.is_puzzle and not stays and folder.name != PUZZLES_FOLDER:
            folder /= PUZZLES_FOLDER
            folder.mkdir(exist_ok=True)
        path = first = (folder / activity.name_for_copy).absolute()
        numbers = count(2)
        while lexists(path) and not activity.is_built_in:  # two teachers' lessons may share a name
            path = first.with_stem(f"{first.stem}_{next(numbers)}")
        if lexists(path):
            return path, path in self.fish_files.own_paths
        write_new(path, activity.starter())
        return path, True

    # Running its files.

    def _begin(self, attempt: Attempt) -> None:
        activity = attempt.activity
        # A challenge is scored, so what swims must be what its files say now.
        attempt.to_run = [f for f in attempt.files if activity.goal or not self._is_loaded(f)]
        if activity.goal:
            self.challenge = attempt
        if activity.is_lesson:
            self.lesson = attempt
            self._hide_answer()
        self._run_next(attempt)
        if attempt.players_file:
            self.editor.show_file(attempt.players_file)
        elif activity.goal:
            self.tabs.show(PLAY)
        elif activity.is_lesson:
            self.tabs.show(CLASS)

    def _is_loaded(self, file: Path) -> bool:
        return file in self.fish_files.paths and bool(_species_from(file))

    def _hide_answer(self) -> None:
        if self.hides(self.brush.species):
            self.brush.choose(BasicFish if self.hides(Tuna) else Tuna)
        self.editor.close_built_in()

    def _run_next(self, attempt: Attempt) -> None:
        if attempt.to_run:
            file = attempt.to_run[0]
            attempt.replaced = _species_from(file)
            go_on = partial(self._go_on, attempt)
            self.fish_files.run(file, "Loaded", go_on, partial(self._start_without, attempt, file))
        self.start(attempt)

    def _start_without(self, attempt: Attempt, file: Path) -> None:
        """A puzzle's picture is its question, so it shows even while the answer will not load."""
        if attempt.activity.is_puzzle and file == attempt.players_file:
            show = partial(self._start_with_stand_ins, attempt)
            self.jobs.when_done(
                in_background(partial(_stand_ins, attempt.activity)), show, self._fail
            )

    def _start_with_stand_ins(self, attempt: Attempt, classes: Classes) -> None:
        if attempt.to_run and not self._was_left(attempt):
            replaceable.update(classes)
            register_species(classes)
            self.simulation.reload(classes)
            self._build(attempt)

    def _go_on(self, attempt: Attempt, classes: Classes) -> None:
        file = attempt.to_run.pop(0)
        activity = attempt.activity
        if activity.goal or activity.is_lesson:
            self.notices.withdraw(file)  # the ocean shows that it has loaded
        else:
            self.brush.choose(classes[-1])
        if activity.goal and file != attempt.players_file:
            self.fish_files.forget(file)  # it is not for the player to edit
        if not self._was_left(attempt):
            self._run_next(attempt)

    def _was_left(self, attempt: Attempt) -> bool:
        stays_open = attempt.activity.goal or attempt.activity.is_lesson
        return bool(stays_open) and attempt not in (self.lesson, self.challenge)

    def watch(self) -> None:
        """Mending a file that would not load goes on from there. In a challenge, a save retries."""
        for attempt in (self.lesson, self.challenge):
            if attempt and attempt.to_run:
                classes = _species_from(attempt.to_run[0])
                if classes and classes != attempt.replaced:
                    attempt.saves += 1
                    self._go_on(attempt, classes)
        challenge = self.challenge
        if challenge is None or challenge.to_run or not challenge.is_outdated:
            return
        if challenge.activity.is_puzzle:  # its judgment says which ocean to start
            challenge.saves += 1
            challenge.swimming = challenge.players_species
        elif self.challenge_in_play:
            self.start(challenge)

    # Its ocean.

    def start(self, attempt: Attempt) -> None:
        """With a new ocean, if its files have run."""
        if attempt.is_shown or not attempt.to_run:
            self._build(attempt)
        elif attempt.activity.is_lesson:  # so that nothing else swims in place of the student's
            self.simulation.new(Settings.of(EMPTY_TANK))

    def _build(self, attempt: Attempt) -> None:
        activity = attempt.activity
        launched = self.simulation.settings
        attempt.swimming = attempt.players_species
        if activity.goal:
            attempt.foul = _foul_in(attempt.players_file)
            self.simulation.stop()
        else:
            self.notices.tell(f"Opening {activity.path.name}…", TOPIC, UNTIL_CLICKED)
        building = in_background(partial(_built, activity, attempt.ocean, launched))
        self.jobs.when_done(building, lambda built: self._show(attempt, *built), self._fail)

    def _show(self, attempt: Attempt, opened: Opened, ocean: Ocean) -> None:
        activity = attempt.activity
        self.notices.withdraw(TOPIC)
        if self._was_left(attempt):
            return
        # This is asked before the worker has the ocean.
        living = [species for species, alive in ocean.counts().items() if alive]
        self.views.camera.fit()
        self.views.opens_on_fish = opened.centered
        self.simulation.new(opened.settings, ocean)
        self.simulation.warm_up()
        self.notices.withdraw(OFFER_TOPIC)
        self.notices.withdraw(OCEAN_ERROR)
        speed = opened.settings.speed or _speed_for(activity.goal)
        keeps_speed = attempt.is_shown and bool(opened.settings.oceans)  # from run to run
        attempt.is_shown = True
        if speed and not keeps_speed:
            self.speed.set(speed)
        if opened.settings.goal:
            self._set_up_goal(opened.settings.goal, attempt)
            return
        if living and self.brush.species not in living:
            self.brush.choose(living[0])
        if not activity.is_lesson:  # whose instructions a notice would cover
            self.notices.tell(_caption_of(opened.settings, activity), TOPIC)
        if living and attempt.starts:
            self.simulation.start()

    def _set_up_goal(self, goal: Goal, attempt: Attempt) -> None:
        self.notices.withdraw(CHALLENGE_TOPIC)
        if goal.budget:
            first = next(iter(goal.budget))
            self.brush.choose(paint_named(first))
            self.brush.size.set(1)
        if goal.steer:
            self.steering.begin(runs=True)
        elif attempt.activity.is_puzzle:
            if attempt.starts:
                self.simulation.start()
        elif goal.write and not attempt.foul:
            self.simulation.start()

    def _fail(self, reason: str) -> None:
        self.notices.warn(reason, TOPIC)


def _stand_ins(puzzle: Activity) -> Classes:
    """The layers of its starter, and its classes with nothing in them."""
    starter = puzzle.starter()
    imports = re.findall(r"(?m)^from \w+ import [\w, ]+$", starter)
    layers = re.findall(r"(?m)^\w+ = Layer\([^()\n]*\)$", starter)
    classes = [f"class {name}({parent}): pass" for name, parent in CLASS_LINE.findall(starter)]
    return read_species(puzzle.path, "\n".join(imports + layers + classes))


def _built(activity: Activity, number: int, launched: Settings) -> tuple[Opened, Ocean]:
    """A puzzle's small oceans swim at once as plain Python, as they did when they were judged."""
    is_judged = activity.is_puzzle and number != activity.finale
    opened, ocean = activity.build(launched.plain or is_judged, launched.threads, number)
    return opened.changed({"plain": launched.plain}), ocean


def _speed_for(goal: Goal | None) -> float | None:
    if goal is None:
        return None
    return DEFAULT_SPEED if goal.steps <= SLOW_STEPS else BRISK_SPEED


def _species_from(file: Path) -> Classes:
    return [each for each in all_species() if vars(each)["_defined_at"][0] == str(file)]


def _why_it_needs(activity: Activity, files: list[Path]) -> str:
    listed = " and ".join(map(str, files))
    if activity.is_built_in:
        return f"This goes on with {listed}, which is there already and may be somebody else's."
    if activity.is_puzzle:
        return f"This puzzle comes with {listed}."
    if activity.goal:
        return f"This challenge comes with {listed}."
    if activity.is_lesson:
        return f"This lesson comes with {listed}."
    return f"This ocean needs the fish in {listed}."


def _foul_in(file: Path | None) -> str:
    try:
        if file:
            refuse_fouls(read_text(file), file.name)
    except (OSError, UserError) as error:
        return str(error)
    return ""


def _caption_of(settings: Settings, activity: Activity) -> str:
    if activity.is_puzzle:  # this is its finale, and the caption is about its goal
        return f"Your {activity.species_name} is set loose. There is no goal now, so just watch."
    if settings.caption:
        return f"{settings.title}\n{settings.caption}".strip()
    return f"Opened {activity.path.name}."
