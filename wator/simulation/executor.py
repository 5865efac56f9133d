"""The worker's half of a simulation: it owns the ocean, carries out orders, and reports."""

import os
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import NamedTuple

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.limits import MAX_THREADS
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.simulation.edits import Reload, UndoableEdit
from wator.simulation.frame import Cell, Focus, Frame
from wator.simulation.history import History
from wator.simulation.session import Event, Log, Session
from wator.simulation.timeline import Timeline
from wator.simulation.undo import Replacement, UndoStack
from wator.simulation.warmup import Warmup

QUIET_REPLAY_SECONDS = 0.15  # a replay that takes longer is shown, and can be interrupted
CREDIT_SECONDS = 0.1  # steps that were not taken within this time are no longer owed
CREDIT_BATCHES = 8  # flat out, the ocean runs this far ahead of a game loop that has stalled
CELLS_A_CORE = 1e8  # that one core can step in a second, with time to spare


class Report(NamedTuple):
    """How things stand."""

    frame: Frame
    settings: Settings
    history: History
    log: Log
    rewind_start: int | None
    edited_steps: tuple[int, ...]
    running: bool
    can_undo: bool
    is_untouched: bool
    activity: str  # what the player is waiting for, if anything


class Executor:
    """Orders are quick. Stepping and long replays are chores, done a slice at a time between."""

    def __init__(self, settings: Settings, ocean: Ocean, budget: int, wake: Callable[[], None]):
        self._budget = budget
        self._log = Log([], [])
        self._session = Session(settings, ocean, self._log, budget)
        self._undo = UndoStack()
        self._warmup = Warmup(wake)
        self._reloaded: dict[str, type[Fish]] = {}
        self._running = False
        self._credit = 0.0  # steps that may be taken now
        self._goal: int | None = None  # the step that a replay is heading for
        self._focus = Focus()
        self._frame: Frame | None = None  # None when the ocean has changed since the last

    @property
    def ocean(self) -> Ocean:
        return self._session.ocean

    def replace(self, settings: Settings, ocean: Ocean | None) -> None:
        """Go on with this ocean, or else with one built from the settings."""
        self.halt()
        ocean = settings.build() if ocean is None else ocean
        self._undo.put_aside(self._session)
        self._session = Session(settings, ocean, self._log, self._budget)
        self._frame = None

    def start(self) -> None:
        self._running, self._credit, self._goal = True, 1.0, None

    def halt(self) -> None:
        self._running, self._credit, self._goal = False, 0.0, None

    def allow(self, speed: float, seconds: float, is_handled: bool) -> None:
        """Let `seconds` pass at `speed` steps a second."""
        if self._running:
            self._share_cores(speed, is_handled)
            most = min(speed * CREDIT_SECONDS, self._session.timeline.batch * CREDIT_BATCHES)
            self._credit = min(self._credit + speed * seconds, max(most, 2.0))

    def step(self) -> None:
        """One step on: along the kept future after a rewind, else a new one."""
        if self._running:
            self.halt()
        if self._heading_for() < self._session.timeline.end:
            self.go_to(self._heading_for() + 1)
            return
        self._credit += 1
        if self.has_chore():
            self.do_chore()

    def step_back(self) -> None:
        self.go_to(self._heading_for() - 1)
        self._session.timeline.start_prefetch()

    def go_to(self, step: int) -> None:
        """Head for the kept step that is nearest to this one."""
        self.halt()
        timeline = self._session.timeline
        if timeline.start is None:
            raise UserError("Rewind is off: an ocean this large leaves no room to keep its past.")
        self._goal = min(max(step, timeline.start), timeline.end)
        deadline = perf_counter() + QUIET_REPLAY_SECONDS
        while self._goal is not None and perf_counter() < deadline:
            self._replay(self._goal)

    def edit(self, edit: UndoableEdit, joins_last: bool) -> None:
        self._begin_new_future()
        self._undo.edit(self._session, edit, joins_last)
        self.warm_up()

    def undo(self) -> None:
        if not self._undo:
            self._log.events.append(Event("There is nothing to undo."))
            return
        self.halt()
        self._frame = None
        entry = self._undo.pop()
        if isinstance(entry, Replacement):
            self._session = entry.session
            self._session.timeline = Timeline(self.ocean, self._budget)
            self._session.tally(self.ocean.steps, self.ocean.counts())
        else:
            step = entry.undo()
            if self._session.timeline.start is not None:
                self.go_to(step)

    def reload(self, classes: Iterable[type[Fish]]) -> None:
        """New versions of classes. If the ocean has an older one, this is an edit like any."""
        newest = {species.__name__: species for species in classes}
        self._reloaded |= newest
        if self._session.newer(newest.values()):
            self._begin_new_future()
            self.warm_up()

    def follow(self, cell: Cell | None) -> None:
        self._session.follow(cell)
        self._frame = None

    def look(self, focus: Focus) -> None:
        self._focus = focus
        if self._frame is not None:
            self._frame = self._frame.refocused(self.ocean, focus)

    def warm_up(self) -> None:
        self._warmup.is_ready(self.ocean)

    def fail(self, reason: str) -> None:
        self.halt()
        self._frame = None
        self._log.events.append(Event(reason, is_trouble=True))

    def has_chore(self) -> bool:
        return self._goal is not None or (self._credit >= 1 and self._warmup.is_ready(self.ocean))

    def do_chore(self) -> None:
        if self._goal is not None:
            self._replay(self._goal)
            return
        if not self._session.is_empty:
            self._begin_new_future()
            if self._warmup.is_ready(self.ocean):
                self._credit -= self._session.advance(int(self._credit))
        if self._session.is_empty:
            self.halt()
            advice = "The ocean is empty. Paint some fish, or type a count and press New."
            self._log.events.append(Event(advice, step=self.ocean.steps))

    def use_spare_time(self) -> bool:
        """Do a little work that nobody is waiting for, and say whether there is more."""
        return self._session.timeline.prefetch()

    @property
    def has_news(self) -> bool:
        return self._frame is None

    def report(self) -> Report:
        session = self._session
        self._frame = self._frame or session.frame(self._focus)
        log = Log(self._log.tallies.copy(), self._log.events.copy())
        self._log.tallies.clear()
        self._log.events.clear()
        return Report(
            frame=self._frame,
            settings=session.settings,
            history=session.history,
            log=log,
            rewind_start=session.timeline.start,
            edited_steps=tuple(session.timeline.edited_steps),
            running=self._running,
            can_undo=bool(self._undo),
            is_untouched=session.is_untouched,
            activity=self._activity(),
        )

    def _activity(self) -> str:
        if self._goal is not None:
            return "replaying"
        if self._credit < 1:
            return ""
        if not self._warmup.is_ready(self.ocean):
            return "compiling"
        return "" if self._running else "working"

    def _heading_for(self) -> int:
        return self.ocean.steps if self._goal is None else self._goal

    def _replay(self, goal: int) -> None:
        if self._session.timeline.approach(goal):
            self._goal = None
        self._session.find_followed_again()
        self._frame = None

    def _begin_new_future(self) -> None:
        self._goal = self._frame = None
        self._undo.forget_after(self._session.timeline, self._session.timeline.now)
        for species in self._session.newer(self._reloaded.values()):
            self._session.edit(Reload(species))

    def _share_cores(self, speed: float, is_handled: bool) -> None:
        """Leave the game loop a core while the player is busy, or if the others can keep up."""
        if self._session.settings.threads is None:
            spare = max((os.cpu_count() or 1) - 1, 1)
            is_easy = speed * self.ocean.rows * self.ocean.cols <= spare * CELLS_A_CORE
            self.ocean.threads = min(spare, MAX_THREADS) if is_easy or is_handled else None
