"""The one owner of the run: the ocean, its timeline, and undo. It lives on the worker's thread."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from threading import Thread
from time import perf_counter
from typing import NamedTuple

import numpy as np

from wator.engine.engine import usable_cores
from wator.errors import UserError
from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Ocean
from wator.model.species import SpeciesError, with_offspring
from wator.model.species.statements import Stop
from wator.simulation import playing
from wator.simulation.edits import Reload, UndoableEdit
from wator.simulation.explained import ExplainedTurn
from wator.simulation.following import Tracker
from wator.simulation.frame import Cell, Failure, Focus, Frame, LatestFrame
from wator.simulation.history import History, Recorder
from wator.simulation.printout import Printout
from wator.simulation.timeline import Counts, Film, Timeline
from wator.simulation.undo import SHORTEST_RUN, Checkpoint, CheckpointStack, Holds, RunNumbers

QUIET_REPLAY_SECONDS = 0.15  # a replay that takes longer is shown, and can be interrupted
CATCH_UP_SECONDS = 0.1  # steps that were not taken within this time are skipped
CATCH_UP_BATCHES = 8  # flat out, the ocean runs this far ahead of a game loop that has stalled
CELLS_A_CORE = 1e8  # that one core can step in a second, with time to spare
FEW_FISH = 5_000  # so many take a step as plain Python in less time than the compiler needs


class State(Enum):
    """What a session is doing. Stop, New and any error lead to STOPPED from every state."""

    STOPPED = auto()
    RUNNING = auto()  # taking new steps as time passes
    STEPPING = auto()  # taking the single steps that were asked for, and then STOPPED
    REPLAYING = auto()  # on its way to a kept step, and then STOPPED


class Message(NamedTuple):
    """Something to tell the player."""

    text: str
    is_error: bool = False
    step: int = 0  # from which it is true
    topic: str = ""  # a newer message on the same topic takes its place
    cell: Cell | None = None  # of the fish whose turn has failed


class Report(NamedTuple):
    """Tells the game loop how things stand, and what has happened since the last report."""

    state: State
    is_compiling: bool  # whether a step is waiting for the compiler
    frame: Frame
    settings: Settings
    history: History
    history_changes: list[Callable[[], None]]  # for the game loop to make, in this order
    messages: list[Message]
    rewind_start: int | None
    edited_steps: tuple[int, ...]
    can_undo: bool
    can_redo: bool
    budget_left: dict[str, int]  # in a challenge
    finishes: dict[str, int]  # in a race: the step in which each species crossed the line
    halts: int  # how often the ocean has halted at a stop


def _stepping(ocean: Ocean, steps: int) -> Iterator[Ocean]:
    yield ocean
    for _ in range(steps):
        ocean.step()
        yield ocean


class Session:
    """Every request is quick. Steps and long replays are done by `work`, a slice at a time."""

    def __init__(self, settings: Settings, ocean: Ocean, budget: int, wake: Callable[[], None]):
        self.state = State.STOPPED
        self._steps_due = 0.0  # while RUNNING or STEPPING
        self._goal = 0  # while REPLAYING
        self._settings = settings
        self._budget = budget
        self._timeline = Timeline(ocean, budget)
        self._undo = CheckpointStack()
        self._redo = CheckpointStack(keeps_longest_run=True)
        self._recorder = Recorder(ocean)
        self._tracker = Tracker()
        self._runs = RunNumbers()
        self._warmup = Warmup(wake)
        self._race = playing.Race()
        self._newest_classes: dict[str, type[Fish]] = {}
        self._rules_for: playing.RulesFor = lambda settings: playing.Rules()
        self._messages: list[Message] = []
        self._frame = LatestFrame(self._tracker)
        self.printout = Printout()
        self._stops: list[Stop] = []
        self._halts = 0
        self._halted_at: object = None  # until the next step

    @property
    def ocean(self) -> Ocean:
        return self._timeline.ocean

    # Time.

    def start(self) -> None:
        self.state = State.RUNNING
        self._steps_due = 1.0

    def stop(self) -> None:
        self.state = State.STOPPED
        self._steps_due = 0.0

    def pass_time(self, seconds: float, speed: float, has_input: bool) -> None:
        if self.state is State.RUNNING:
            most = most_steps_due(self._timeline, speed)
            self._steps_due = min(self._steps_due + speed * seconds, most)
            if self._settings.threads is None:
                self.ocean.threads = threads_for(self.ocean, speed, has_input)

    def step(self) -> None:
        """One step on: along the kept future after a rewind, else a new one."""
        if self.state is State.REPLAYING or self.ocean.steps < self._timeline.end:
            self.go_to(self._position + 1)
            return
        waiting = self._steps_due if self.state is State.STEPPING else 0
        self.state = State.STEPPING
        self._steps_due = waiting + 1
        if self.has_work():
            self.work()

    def step_back(self) -> None:
        if self.ocean.steps not in self._timeline.edited_steps:  # or it may just have been painted
            self._tracker.note_last_step(self.ocean)
        self.go_to(self._position - 1)
        self._timeline.start_prefetch()

    def go_to(self, step: int) -> None:
        """Head for the kept step that is nearest to this one."""
        self.stop()
        if self._timeline.start is None:
            raise UserError("Rewind is off: an ocean this large leaves no room to keep its past.")
        self._goal = min(max(step, self._timeline.start), self._timeline.end)
        if self._is_far_back(self._goal) and not self._is_far_back(self.ocean.steps):
            self._runs.note_end(self.ocean.copy())
        self.state = State.REPLAYING
        deadline = perf_counter() + QUIET_REPLAY_SECONDS
        self._replay()
        while self.state is State.REPLAYING and perf_counter() < deadline:
            self._replay()

    # Changes, and taking them back.

    def replace(self, settings: Settings, ocean: Ocean | None) -> None:
        """Go on with this ocean, or else with one built from the settings."""
        self.stop()
        timeline = Timeline(settings.build() if ocean is None else ocean, self._budget)
        self._begin_undo(self._checkpoint(kept_until=None))
        self._settings = settings
        self._timeline = timeline
        self._frame.outdate()
        self._recorder.begin(self.ocean)
        self._tracker.follow(self.ocean, None)

    def edit(self, edit: UndoableEdit, stroke: object) -> None:
        """Edits in a row with the same `stroke`, other than None, are undone together."""
        try:
            edit = self._rules.allowed_part(edit, self._timeline)
        except UserError as refusal:
            self._frame.outdate()  # which may show the stroke already
            self._messages.append(Message(str(refusal), topic="challenge"))
            return
        began_undo = self._begin_new_future()
        is_joined = stroke is not None and self._undo and self._undo[-1].stroke is stroke
        is_new = not (began_undo or is_joined)
        checkpoint = self._checkpoint(self.ocean.steps) if is_new else self._undo[-1]
        inverses = [edit.inverse(self.ocean)] if self._timeline.start is None else []
        self._timeline.edit(edit)
        self._recorder.note(self.ocean)
        checkpoint.stroke = stroke
        checkpoint.inverses += inverses
        if is_new:
            self._begin_undo(checkpoint)
        self.warm_up()

    def reload(self, classes: Iterable[type[Fish]]) -> None:
        """New versions of classes. If the ocean has an older one, this starts a new future."""
        newest = {species.__name__: species for species in classes}
        self._newest_classes |= newest
        if playing.replacements(self.ocean, newest, self._rules):
            self._begin_new_future()
            self.warm_up()

    def undo(self) -> None:
        self._go_back(self._undo, self._redo, "undo", "Redo (Ctrl+Y)")

    def redo(self) -> None:
        self._go_back(self._redo, self._undo, "redo", "Undo (Ctrl+Z)")

    # Games.

    def use_rules(self, rules_for: playing.RulesFor) -> None:
        """Rules follow from the settings, so that undo brings back a challenge with its rules."""
        self._rules_for = rules_for

    @property
    def _rules(self) -> playing.Rules:
        return self._rules_for(self._settings)

    def take_control(self, pointed: Cell | None, game: object) -> None:
        cell = self.ocean.followed or playing.fish_to_steer(self.ocean, near=pointed)
        self.follow(None)
        self.edit(playing.TakeControl(cell), game)

    def steer(self, heading: Direction, game: object) -> None:
        """Each key is a step at once, and a running ocean then waits a whole beat for the next."""
        player = self.ocean.player
        if player and player.is_alive and not self._rules.is_over(self.ocean):
            self.edit(playing.Steer(heading), game)
            self._steps_due = 1.0
            self._take_steps()

    def drop_goal(self) -> None:
        self._settings = self._settings.without_goal()

    # Looking.

    def follow(self, cell: Cell | None) -> None:
        self._tracker.follow(self.ocean, cell)
        self.printout.followed.clear()
        self._frame.outdate()
        if cell and not self.ocean.followed:
            self._messages.append(Message("There is no fish there to follow."))

    def look(self, focus: Focus) -> None:
        self._frame.look(self.ocean, focus)

    def film(self, steps: int) -> Film:
        """A copy of the ocean at each of the last steps. With no past, at each of the next."""
        if self._timeline.start in (None, self.ocean.steps):
            return Film(_stepping(self.ocean.copy(), steps), steps + 1)
        return self._timeline.replay_of_last(steps)

    def set_stops(self, stops: list[Stop]) -> None:
        self._stops = stops

    def explain(self) -> ExplainedTurn | None:
        """The followed fish's next turn. If another's fails before it, that fish is followed."""
        cell = self.ocean.followed
        if cell is None:
            return None
        try:
            return ExplainedTurn.of(self._ocean_for_next_step(), cell)
        except SpeciesError as error:
            if error.cell in (None, cell):
                raise
            self.follow(error.cell)
            self._messages.append(Message("This fish's turn comes earlier, and fails."))
            return None

    def _ocean_for_next_step(self) -> Ocean:
        """A new step has the newest classes, where a kept one is replayed as it was."""
        newer = playing.replacements(self.ocean, self._newest_classes, self._rules)
        if not newer or self.ocean.steps < self._timeline.end:
            return self.ocean
        ocean = self.ocean.copy()
        for species in newer:
            Reload(species).apply(ocean)
        return ocean

    def oceans_to_keep(self) -> dict[int, Ocean]:
        """For the autosave. An untouched ocean is left out: it would hide the last real one."""
        shown = None if self._timeline.is_untouched else self.ocean
        return self._runs.take_copies(shown, self._is_far_back(self.ocean.steps))

    # For the worker's loop.

    def warm_up(self) -> None:
        self._warmup.is_ready(self.ocean)

    def fail(self, reason: str, failure: Failure | None = None) -> None:
        self.stop()
        self._frame.mark(failure)
        cell = failure.cell if failure else None
        self._messages.append(Message(reason, is_error=True, cell=cell))

    def has_work(self) -> bool:
        can_step = self._steps_due >= 1 and self._warmup.is_ready(self.ocean)
        return can_step or self.state is State.REPLAYING

    def work(self) -> None:
        if self.state is State.REPLAYING:
            self._replay()
            return
        if self._rules.is_over(self.ocean):
            self.stop()
        elif any(self.ocean.counts().values()):
            self._begin_new_future()
            if self._warmup.is_ready(self.ocean) and not self._halts_at_a_stop():
                self._take_steps()
        if not any(self.ocean.counts().values()):
            self.stop()
            advice = "The ocean is empty. Paint some fish, or type a count and press New."
            self._messages.append(Message(advice, step=self.ocean.steps))

    def use_spare_time(self) -> bool:
        """Do a little work that nobody is waiting for, and say whether there is more."""
        return self._timeline.prefetch()

    @property
    def has_changed(self) -> bool:
        return self._frame.is_outdated

    def report(self) -> Report:
        ocean = self.ocean
        messages = self._messages
        self._messages = []
        return Report(
            state=self.state,
            is_compiling=self._steps_due >= 1 and not self._warmup.is_ready(ocean),
            frame=self._frame.of(ocean),
            settings=self._settings,
            history=self._recorder.latest.history,
            history_changes=self._recorder.take_changes(),
            messages=messages,
            rewind_start=self._timeline.start,
            edited_steps=tuple(self._timeline.edited_steps),
            can_undo=bool(self._undo),
            can_redo=bool(self._redo),
            budget_left=self._rules.budget_left(self._timeline),
            finishes=self._race.times(self._settings, ocean.steps),
            halts=self._halts,
        )

    @property
    def _position(self) -> int:
        return self._goal if self.state is State.REPLAYING else self.ocean.steps

    def _is_far_back(self, step: int) -> bool:
        return self._timeline.end - step >= SHORTEST_RUN

    def _replay(self) -> None:
        self._frame.outdate()
        if self._timeline.approach(self._goal):
            self.stop()
        self._tracker.find_again(self.ocean)

    def _halts_at_a_stop(self) -> bool:
        """A single step passes any stop, and so does Start from the one that it has halted at."""
        moment = id(self._timeline), self._timeline.now
        if not self._stops or self.state is not State.RUNNING or moment == self._halted_at:
            return False
        cell = self.ocean.first_to_reach(self._stops)
        if cell:
            self.stop()
            self.follow(cell)
            self._halts += 1
            self._halted_at = moment
        return cell is not None

    def _take_steps(self) -> None:
        self._halted_at = None
        ocean = self.ocean
        first = ocean.steps
        before = ocean.counts()
        followed = ocean.followed
        settings = self._settings
        is_watched = followed or ocean.player or settings.goal or settings.finish is not None
        most = 1 if is_watched or self._stops else min(int(self._steps_due), self._timeline.batch)
        counts = take_steps(self._timeline, most, self.printout)
        self._recorder.note_steps(ocean, first, counts)
        self._messages += extinctions(first, before, counts)
        if followed:
            self._tracker.note(ocean)
        if followed and not ocean.followed:
            words = f"The fish you followed died at step {ocean.steps:,}."
            self._messages.append(Message(words, step=ocean.steps))
        self._steps_due -= ocean.steps - first
        self._race.note_step(settings, ocean)
        has_died = ocean.player is not None and not ocean.player.is_alive
        has_ended = has_died or self._rules.is_over(ocean)
        if has_ended or (self.state is State.STEPPING and self._steps_due < 1):
            self.stop()

    def _begin_new_future(self) -> bool:
        """Get ready to change the ocean. True if an old future had to go on the undo stack."""
        if self.state is State.REPLAYING:
            self.stop()
        self._frame.outdate()
        was_rewound = self.ocean.steps < self._timeline.end
        if was_rewound:
            self._begin_undo(self._checkpoint(self.ocean.steps))
            self._timeline.forget_future()
            self._recorder.note(self.ocean)
        for species in playing.replacements(self.ocean, self._newest_classes, self._rules):
            self._timeline.edit(Reload(species))
            self._recorder.note(self.ocean)
        return was_rewound

    def _begin_undo(self, checkpoint: Checkpoint) -> None:
        """Doing something new ends redo, as in any program, except that it never loses a run."""
        self._undo.push(checkpoint)
        self._redo.keep_only_runs()

    def _checkpoint(self, kept_until: int | None) -> Checkpoint:
        """The present, of which the timeline is about to keep the steps up to one, or nothing."""
        holds = Holds.leaving(self._timeline, kept_until)
        bookmark = self._timeline.bookmark(self._position, with_copies=holds is Holds.RUN)
        if holds is Holds.RUN and not self._is_far_back(self.ocean.steps):
            self._runs.note_end(bookmark.oceans[-1])
        number = self._runs.leave() if holds is Holds.RUN else None
        return Checkpoint(holds, self._settings, bookmark, self._recorder.latest, number)

    def _go_back(self, stack: CheckpointStack, other: CheckpointStack, verb: str, way: str) -> None:
        """Go to one stack's top checkpoint. The present goes on the other, as the `way` back."""
        if not stack:
            self._messages.append(Message(f"There is nothing to {verb}."))
            return
        kept_until = self._timeline.last_step_shared_with(stack[-1].bookmark)
        present = self._checkpoint(kept_until)
        wanted = stack.pop()
        self.stop()
        self._settings = wanted.settings
        self._frame.outdate()
        self._runs.present = wanted.run_number or self._runs.present
        self._timeline.resume(wanted.bookmark)
        if kept_until is None:
            self._tracker.follow(self.ocean, None)
        if wanted.holds is Holds.RUN:
            self._messages.append(Message("The run is back.", topic="undo"))
        elif present.holds is Holds.RUN:
            self._messages.append(Message(f"{way} brings the run back.", topic="undo"))
        if kept_until is None or self._timeline.start is not None:
            self._recorder.resume(wanted.record)
        for inverse in reversed(wanted.inverses):
            present.inverses.append(inverse.inverse(self.ocean))
            self._timeline.edit(inverse)
        other.push(present)
        if self._timeline.start is None:
            self._recorder.note(self.ocean)
        else:
            self.go_to(wanted.bookmark.step)


# New steps: how many are due, on how many cores, and what the player hears of them.


def most_steps_due(timeline: Timeline, speed: float) -> float:
    return max(min(speed * CATCH_UP_SECONDS, timeline.batch * CATCH_UP_BATCHES), 2.0)


def threads_for(ocean: Ocean, speed: float, has_input: bool) -> int | None:
    """Leave the game loop a core while the player is busy, or if the others can keep up."""
    spare = max(usable_cores() - 1, 1)
    is_easy = speed * ocean.rows * ocean.cols <= spare * CELLS_A_CORE
    return spare if is_easy or has_input else None


def take_steps(timeline: Timeline, steps: int, printout: Printout) -> Counts:
    """The counts after each step. They end early before a student's mistake, or with no fish."""
    first = timeline.ocean.steps
    try:
        with printout.listening(timeline.ocean.followed):
            counts = timeline.advance(steps)
        wanted = int(np.count_nonzero(sum(counts.values(), np.zeros(steps, np.int64)))) + 1
        if wanted >= steps:
            return counts
    except SpeciesError:
        wanted = timeline.ocean.steps - first
        if not wanted:
            raise
    timeline.go_to(first)
    timeline.ocean.unfollow()
    return timeline.advance(wanted)


def extinctions(first: int, before: Mapping[type[Fish], int], counts: Counts) -> Iterator[Message]:
    """For steps that began at `first`, with the counts `before`."""
    gone = [species for species, run in counts.items() if before[species] and not run[-1]]
    # A species that the living may spawn or become has not died out.
    living = [species for species, run in counts.items() if run[-1]]
    possible = with_offspring(living, counts) if gone else set()
    for species in gone:
        if species.__name__ not in possible:
            step = first + 1 + int(np.count_nonzero(counts[species]))
            yield Message(f"{species.__name__} died out at step {step:,}.", step=step)


class Warmup:
    """Compiles on the side, so that the worker can go on painting, rewinding and stepping."""

    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._is_compiling = False

    def is_ready(self, ocean: Ocean) -> bool:
        try:
            job = ocean.compiling_left()
        except UserError:
            return True  # the first step meets the same mistake, and reports it
        if job and not self._is_compiling:
            self._is_compiling = True
            Thread(target=self._compile, args=[job], name="warmup", daemon=True).start()
        ocean.waits_for_compiler = not job or sum(ocean.counts().values()) > FEW_FISH
        return not (job and ocean.waits_for_compiler)

    def _compile(self, job: Callable[[], None]) -> None:
        try:
            job()
        finally:
            self._is_compiling = False
            self._on_ready()
