"""The running game, as the game loop sees it: every call returns at once."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from time import perf_counter
from typing import Protocol, TypeVar, cast

from wator.model.fish import Fish
from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.simulation.edits import StrokeSegment, UndoableEdit
from wator.simulation.executor import Executor, Report
from wator.simulation.frame import Cell, Focus, Frame
from wator.simulation.history import History
from wator.simulation.session import Event
from wator.simulation.timeline import KEYFRAME_BYTES
from wator.simulation.worker import Order, Worker

FLAT_OUT = math.inf
DEFAULT_SPEED = 8.0
RATE_SECONDS = 1.0  # the rate reached is the mean over about this long
PATIENCE_SECONDS = 0.004  # a quick order is waited for, so that it shows in the same frame
SLOW_SECONDS = 0.03  # after this long without an answer the worker is said to be working

Result = TypeVar("Result")


class Observer(Protocol):
    def update(self, frame: Frame) -> None:
        """Hear of a finished step or an edit, on the thread that calls `tick`."""


class Simulation:
    """New, start, stop, rewind and undo. A worker thread owns the ocean and sends back frames."""

    def __init__(
        self, settings: Settings, ocean: Ocean | None = None, budget: int = KEYFRAME_BYTES
    ) -> None:
        self.speed = DEFAULT_SPEED  # in steps a second
        self.is_handled = False  # whether the player is doing something, and wants quick answers
        self.running = False
        self.changes = 0  # grows whenever the ocean has changed in any way
        self.edits = 0  # grows with each edit that is asked for
        self._worker = Worker(settings, settings.build() if ocean is None else ocean, budget)
        self._observers: list[Observer] = []
        self._events: list[Event] = []
        self._focus = Focus()
        self._last_switch = 0  # the number of the last order that started or stopped the ocean
        self._awaited: deque[tuple[int, float]] = deque()  # the player's orders, and when given
        self._unseen_segments: deque[tuple[int, StrokeSegment]] = deque()
        self._arrivals: deque[tuple[float, int]] = deque()  # when which step was first seen
        self._timed_speed = self.speed
        self._report = cast(Report, self._worker.take_report())
        self.frame = self._report.frame
        self._shown: tuple[Frame, list[StrokeSegment]] = self.frame, []
        self._accept(self._report)

    @property
    def settings(self) -> Settings:
        """The recipe that this ocean came from."""
        return self._report.settings

    @property
    def history(self) -> History:
        return self._report.history

    @property
    def rewind_start(self) -> int | None:
        """The earliest step that can be reached, or None where rewind is off."""
        return self._report.rewind_start

    @property
    def edited_steps(self) -> tuple[int, ...]:
        """The kept steps at which the player changed something, rising."""
        return self._report.edited_steps

    @property
    def can_undo(self) -> bool:
        return self._report.can_undo

    @property
    def is_untouched(self) -> bool:
        """Whether the ocean is surely still as New or Open made it."""
        return self._report.is_untouched and self.is_listening and not self.running

    @property
    def activity(self) -> str:
        """What the player is waiting for: "compiling", "replaying", "working" or nothing."""
        is_slow = self._awaited and perf_counter() - self._awaited[0][1] > SLOW_SECONDS
        return self._report.activity or ("working" if is_slow and not self.running else "")

    @property
    def is_settled(self) -> bool:
        """Whether the frame shows the outcome of every order so far."""
        return self._worker.done == self._worker.sent and not self._report.activity

    @property
    def is_listening(self) -> bool:
        """Whether the worker has taken up every order so far."""
        return not self._awaited

    @property
    def rate(self) -> float:
        """The steps a second that are being reached."""
        if not self.running or len(self._arrivals) < 2:
            return 0.0
        (began, first), (ended, last) = self._arrivals[0], self._arrivals[-1]
        return (last - first) / (ended - began)

    def attach(self, observer: Observer) -> None:
        self._observers.append(observer)
        observer.update(self.frame)

    def new(self, settings: Settings, ocean: Ocean | None = None) -> None:
        """Build an ocean, or take one that was opened, and wait for `start`. It can be undone."""
        self._switch(False, lambda executor: executor.replace(settings, ocean))

    def start(self) -> None:
        if not self.running:
            self._switch(True, Executor.start)

    def stop(self) -> None:
        self._switch(False, Executor.halt)

    def step(self) -> None:
        self._switch(False, Executor.step)

    def step_back(self) -> None:
        self._switch(False, Executor.step_back)

    def go_to(self, step: int) -> None:
        """Stop at a kept step. Running or editing from there starts a new future."""
        self._switch(False, lambda executor: executor.go_to(step))

    def undo(self) -> None:
        """Stop, and go back to just before the last stroke, changed setting, New or Open."""
        self._switch(False, Executor.undo)

    def edit(self, edit: UndoableEdit, *, joins_last: bool = False) -> None:
        """Change the ocean, running or stopped. The segments of a stroke join into one undo."""
        self.edits += 1
        number = self._order(lambda executor: executor.edit(edit, joins_last))
        if isinstance(edit, StrokeSegment):
            self._unseen_segments.append((number, edit))

    def reload(self, classes: Iterable[type[Fish]]) -> None:
        self._order(lambda executor: executor.reload(classes))

    def follow(self, cell: Cell | None) -> None:
        self._order(lambda executor: executor.follow(cell))

    def look(self, focus: Focus) -> None:
        """Say which cells the next frames should hold in detail."""
        if focus != self._focus:
            self._focus = focus
            self._order(lambda executor: executor.look(focus))

    def warm_up(self) -> None:
        """Begin to compile, so that Start need not wait."""
        self._worker.send(Executor.warm_up)

    def read(self, reader: Callable[[Ocean], Result]) -> Future[Result]:
        """Let a function read the ocean between two steps, on the worker's thread."""
        future: Future[Result] = Future()

        def order(executor: Executor) -> None:
            try:
                future.set_result(reader(executor.ocean))
            except Exception as error:
                future.set_exception(error)

        self._order(order)
        return future

    def tick(self, seconds: float) -> None:
        """Call once a frame: tells the observers what is finished, and lets `seconds` pass."""
        is_racing = self.running and self.speed == FLAT_OUT
        deadline = perf_counter() + (0 if is_racing else PATIENCE_SECONDS)
        while report := self._worker.take_report(deadline - perf_counter() if self._awaited else 0):
            self._accept(report)
        self._show(self._report.frame, [segment for _, segment in self._unseen_segments])
        if self.running and seconds:
            speed, is_handled = self.speed, self.is_handled
            if speed != self._timed_speed:
                self._timed_speed = speed
                self._arrivals.clear()
            self._worker.send(lambda executor: executor.allow(speed, seconds, is_handled))

    def take_events(self) -> list[Event]:
        """What has happened since the last call: a species died out, a student's class failed."""
        events, self._events = self._events, []
        return events

    def close(self) -> None:
        self._worker.close()

    def _order(self, order: Order) -> int:
        number = self._worker.send(order)
        self._awaited.append((number, perf_counter()))
        return number

    def _switch(self, running: bool, order: Order) -> None:
        self.running = running
        self._arrivals.clear()
        self._last_switch = self._order(order)

    def _accept(self, report: Report) -> None:
        before, self._report = self._report, report
        for history, step, counts in report.log.tallies:
            history.record(step, counts)
        self._events += report.log.events
        self.changes += bool(report.log.tallies) or report.frame.steps != before.frame.steps
        for waiting in (self._awaited, self._unseen_segments):
            while waiting and waiting[0][0] <= self._worker.done:
                waiting.popleft()
        if self._last_switch <= self._worker.done:
            self.running = report.running
            self._time_arrival(report.frame.steps)

    def _show(self, frame: Frame, segments: list[StrokeSegment]) -> None:
        if (frame, segments) != self._shown:
            self._shown, self.frame = (frame, segments), _with_segments(frame, segments)
            for observer in self._observers:
                observer.update(self.frame)

    def _time_arrival(self, step: int) -> None:
        now = perf_counter()
        if self._arrivals and (self._arrivals[-1][1] == step or self._arrivals[-1][0] == now):
            return
        self._arrivals.append((now, step))
        while len(self._arrivals) > 2 and now - self._arrivals[1][0] > RATE_SECONDS:
            self._arrivals.popleft()


def _with_segments(frame: Frame, segments: list[StrokeSegment]) -> Frame:
    """Wet paint: what the worker will do as soon as it has finished a long step.

    It goes onto the frame's own cells: a huge ocean is slow to copy, and a new frame is coming.
    """
    if not segments:
        return frame
    kinds = frame.kinds.view()
    kind_of = {species: kind for kind, species in frame.species.items()}
    for segment in segments:
        kind = segment.what if isinstance(segment.what, int) else kind_of.get(segment.what)
        if kind is not None:
            kinds[segment.cells(frame.rows, frame.cols, frame.wrap)] = kind
    return replace(frame, kinds=kinds)
