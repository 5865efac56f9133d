"""The running game, as the game loop sees it: every call returns at once."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from time import perf_counter
from typing import TypeVar, cast

from wator.files.scenario import Settings
from wator.model.fish import Fish
from wator.model.fish.direction import Direction
from wator.model.ocean.ocean import Observer, Ocean
from wator.model.species.statements import Stop
from wator.simulation.edits import LayerPaint, StrokeSegment, UndoableEdit
from wator.simulation.explained import ExplainedTurn
from wator.simulation.frame import FULL, Cell, Focus, Frame
from wator.simulation.history import History
from wator.simulation.playing import RulesFor
from wator.simulation.session import Message, Report, Session, State
from wator.simulation.timeline import KEYFRAME_BYTES, Film
from wator.simulation.worker import Request, Worker

FLAT_OUT = math.inf
DEFAULT_SPEED = 8.0
RATE_SECONDS = 1.0  # the rate reached is the mean over about this long
QUICK_SECONDS = 0.004  # a quick request is waited for, so that it shows in the same frame
SLOW_SECONDS = 0.03  # after this long without an answer the worker is said to be working

Result = TypeVar("Result")


class Simulation:
    """Sends requests to the session on the worker's thread, and shows the frames that return."""

    def __init__(
        self, settings: Settings, ocean: Ocean | None = None, budget: int = KEYFRAME_BYTES
    ) -> None:
        self.speed = DEFAULT_SPEED  # in steps a second
        self.has_input = False  # whether the player is doing something, and wants quick answers
        self.running = False
        self.changes = 0  # grows whenever the ocean has changed in any way
        self.edits = 0  # grows with each edit, New, Open, undo and redo that is asked for
        self._worker = Worker(settings, settings.build() if ocean is None else ocean, budget)
        self.printout = self._worker.printout
        self._observers: list[Observer[Frame]] = []
        self._messages: list[Message] = []
        self._focus = Focus()
        self._last_state_change = 0  # the number of the last request to start or stop
        self._awaited: deque[tuple[int, float]] = deque()  # the player's requests, and when given
        self._pending_segments: deque[tuple[int, StrokeSegment]] = deque()
        self._arrivals: deque[tuple[float, int]] = deque()  # when which step was first seen
        self._timed_speed = self.speed
        self._report = cast(Report, self._worker.take_report())
        self.frame = self._report.frame
        self._shown: tuple[Frame, list[StrokeSegment]] = self.frame, []
        self._accept(self._report)

    @property
    def settings(self) -> Settings:
        """The settings that this ocean came from."""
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
    def can_redo(self) -> bool:
        return self._report.can_redo

    @property
    def budget_left(self) -> dict[str, int]:
        return self._report.budget_left

    @property
    def finishes(self) -> dict[str, int]:
        return self._report.finishes

    @property
    def halts(self) -> int:
        """It grows each time that the ocean halts at a stop."""
        return self._report.halts

    @property
    def activity(self) -> str:
        """What the player is waiting for: "compiling", "replaying", "working" or nothing."""
        is_slow = self._awaited and perf_counter() - self._awaited[0][1] > SLOW_SECONDS
        return self._reported_activity() or ("working" if is_slow and not self.running else "")

    @property
    def is_settled(self) -> bool:
        """Whether the frame shows the outcome of every request so far."""
        return self._worker.done == self._worker.sent and not self._reported_activity()

    @property
    def is_listening(self) -> bool:
        """Whether the worker has taken up every request so far."""
        return not self._awaited

    @property
    def rate(self) -> float:
        """The steps a second that are being reached."""
        if not self.running or len(self._arrivals) < 2:
            return 0.0
        (began, first) = self._arrivals[0]
        (ended, last) = self._arrivals[-1]
        return (last - first) / (ended - began)

    def attach(self, observer: Observer[Frame]) -> None:
        """As `Ocean.attach`. The worker has the ocean, so `update` gets a Frame in its place."""
        self._observers.append(observer)
        self._notify([observer])

    def new(self, settings: Settings, ocean: Ocean | None = None) -> None:
        """Build an ocean, or take one that was opened, and wait for `start`. It can be undone."""
        self.edits += 1
        self._change_state(False, lambda session: session.replace(settings, ocean))

    def start(self) -> None:
        if not self.running:
            self._change_state(True, Session.start)

    def stop(self) -> None:
        self._change_state(False, Session.stop)

    def step(self) -> None:
        self._change_state(False, Session.step)

    def step_back(self) -> None:
        self._change_state(False, Session.step_back)

    def go_to(self, step: int) -> None:
        """Stop at a kept step. Running or editing from there starts a new future."""
        self._change_state(False, lambda session: session.go_to(step))

    def undo(self) -> None:
        """Stop, and go back to before the last stroke, setting, New, Open or new future."""
        self.edits += 1
        self._change_state(False, Session.undo)

    def redo(self) -> None:
        """Stop, and bring back what `undo` took: with its steps, their counts and their rewind."""
        self.edits += 1
        self._change_state(False, Session.redo)

    def edit(self, edit: UndoableEdit, *, stroke: object = None) -> None:
        """Change the ocean, running or stopped. Edits with one `stroke` are one undo."""
        self.edits += 1
        number = self._request(lambda session: session.edit(edit, stroke))
        if isinstance(edit, StrokeSegment):
            self._pending_segments.append((number, edit))

    def take_control(self, pointed: Cell | None, game: object) -> None:
        """Of the followed fish, or else of one near that cell, or else of a shark."""
        self._request(lambda session: session.take_control(pointed, game))

    def steer(self, heading: Direction, game: object) -> None:
        """Take a step now, with the player's fish going that way. One `game` is one undo."""
        self.edits += 1
        self._change_state(self.running, lambda session: session.steer(heading, game))

    def use_rules(self, rules_for: RulesFor) -> None:
        self._request(lambda session: session.use_rules(rules_for))

    def drop_goal(self) -> None:
        self._request(Session.drop_goal)

    def reload(self, classes: Iterable[type[Fish]]) -> None:
        self._request(lambda session: session.reload(classes))

    def follow(self, cell: Cell | None) -> None:
        self._request(lambda session: session.follow(cell))

    def look(self, focus: Focus) -> None:
        """Say which cells the next frames should hold in detail."""
        if focus != self._focus:
            self._focus = focus
            self._request(lambda session: session.look(focus))

    def explain(self) -> Future[ExplainedTurn | None]:
        """The followed fish's next turn."""
        return self._ask(Session.explain)

    def set_stops(self, stops: list[Stop]) -> None:
        """A running ocean halts before a step in which a fish would run one of these lines."""
        self._request(lambda session: session.set_stops(stops))

    def warm_up(self) -> None:
        """Begin to compile, so that Start need not wait."""
        self._worker.send(Session.warm_up)

    def read(self, reader: Callable[[Ocean], Result]) -> Future[Result]:
        """Let a function read the ocean between two steps, on the worker's thread."""
        return self._ask(lambda session: reader(session.ocean))

    def film(self, steps: int) -> Future[Film]:
        """What has just happened, step by step, for another thread to draw."""
        return self._ask(lambda session: session.film(steps))

    def oceans_to_keep(self) -> Future[dict[int, Ocean]]:
        """Copies, by the number of their run: of the present ocean, and of those just left."""
        return self._ask(Session.oceans_to_keep)

    def tick(self, seconds: float) -> None:
        """Call once a frame: tells the observers what is finished, and lets `seconds` pass."""
        is_flat_out = self.running and self.speed == FLAT_OUT
        deadline = perf_counter() + (0 if is_flat_out else QUICK_SECONDS)
        while report := self._worker.take_report(deadline - perf_counter() if self._awaited else 0):
            self._accept(report)
        self._show(self._report.frame, [segment for _, segment in self._pending_segments])
        if self.running and seconds:
            speed = self.speed
            has_input = self.has_input
            if speed != self._timed_speed:
                self._timed_speed = speed
                self._arrivals.clear()
            self._worker.send(lambda session: session.pass_time(seconds, speed, has_input))

    def take_messages(self) -> list[Message]:
        """What has happened since the last call: a species died out, a student's class failed."""
        messages = self._messages
        self._messages = []
        return messages

    def close(self) -> None:
        self._worker.close()

    def _reported_activity(self) -> str:
        if self._report.is_compiling:
            return "compiling"
        return {State.REPLAYING: "replaying", State.STEPPING: "working"}.get(self._report.state, "")

    def _ask(self, question: Callable[[Session], Result]) -> Future[Result]:
        future: Future[Result] = Future()

        def answer(session: Session) -> None:
            try:
                future.set_result(question(session))
            except Exception as error:  # it is raised again by whoever takes the result
                future.set_exception(error)

        self._request(answer)
        return future

    def _request(self, request: Request) -> int:
        number = self._worker.send(request)
        self._awaited.append((number, perf_counter()))
        return number

    def _change_state(self, running: bool, request: Request) -> None:
        self.running = running
        self._arrivals.clear()
        self._last_state_change = self._request(request)

    def _accept(self, report: Report) -> None:
        before = self._report
        self._report = report
        for change in report.history_changes:
            change()
        self._messages += report.messages
        if report.history_changes or report.frame.steps != before.frame.steps:
            self.changes += 1
        for waiting in (self._awaited, self._pending_segments):
            while waiting and waiting[0][0] <= self._worker.done:
                waiting.popleft()
        if self._last_state_change <= self._worker.done:
            self.running = report.state is State.RUNNING
            self._time_arrival(report.frame.steps)

    def _show(self, frame: Frame, segments: list[StrokeSegment]) -> None:
        if (frame, segments) != self._shown:
            self._shown = (frame, segments)
            self.frame = with_segments(frame, segments)
            self._notify(self._observers)

    def _notify(self, observers: list[Observer[Frame]]) -> None:
        for observer in observers:
            observer.update(self.frame)

    def _time_arrival(self, step: int) -> None:
        now = perf_counter()
        if self._arrivals and (self._arrivals[-1][1] == step or self._arrivals[-1][0] == now):
            return
        self._arrivals.append((now, step))
        while len(self._arrivals) > 2 and now - self._arrivals[1][0] > RATE_SECONDS:
            self._arrivals.popleft()


def with_segments(frame: Frame, segments: list[StrokeSegment]) -> Frame:
    """What the worker will paint as soon as it has finished a long step.

    It goes onto the frame's own cells: a huge ocean is slow to copy, and a new frame is coming.
    """
    if not segments:
        return frame
    kinds = frame.kinds.view()
    kind_of = {species: kind for kind, species in frame.species.items()}
    for segment in segments:
        what = segment.what
        cells = segment.painted_cells(kinds, frame.wrap)
        if isinstance(what, LayerPaint):
            if what.name in frame.layers:
                frame.layers[what.name].levels[cells] = FULL * what.fills
            continue
        kind = what if isinstance(what, int) else kind_of.get(what)
        if kind is not None:
            kinds[cells] = kind
            if frame.colors is not None:
                frame.colors[cells] = 0
            if frame.shading:
                frame.shading.values[cells] = math.nan
    return replace(frame, kinds=kinds)
