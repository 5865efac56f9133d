"""The thread on which the session works, and the two queues that join it to the game loop."""

import os
import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread

from wator.errors import SpeciesError, UserError
from wator.files.scenario import Settings
from wator.model.ocean.ocean import Ocean
from wator.simulation.frame import Failure
from wator.simulation.session import Report, Session

NICENESS = 5  # a third of the usual share; with much less, other programs could stall the ocean
NO_MEMORY = "There is not enough memory for that."

Request = Callable[[Session], object]


def lower_priority() -> None:
    """Put this thread, and those that it starts, behind the game loop."""
    if sys.platform == "linux":  # elsewhere it would slow the whole process
        os.nice(NICENESS)


class Worker:
    """Carries out requests in turn. A daemon, so that no fish can keep the window from closing."""

    def __init__(self, settings: Settings, ocean: Ocean, budget: int) -> None:
        self.sent = 0  # requests so far
        self.done = 0  # and how many of them the reports that were taken cover
        self._requests: SimpleQueue[Request | None] = SimpleQueue()  # None only wakes the thread
        self._reports: SimpleQueue[tuple[int, Report] | BaseException] = SimpleQueue()
        self._session = Session(settings, ocean, budget, wake=lambda: self._requests.put(None))
        self.printout = self._session.printout
        self._is_closed = False
        self._requests_done = 0
        self._report(self._session)
        Thread(target=self._work, name="ocean", daemon=True).start()

    def send(self, request: Request) -> int:
        """Queue a request, and return its number."""
        self.sent += 1
        self._requests.put(request)
        return self.sent

    def take_report(self, seconds: float = 0) -> Report | None:
        """The oldest report, waiting that long for one. A fault of our own is raised here."""
        try:
            message = self._reports.get(timeout=max(seconds, 0))
        except Empty:
            return None
        if isinstance(message, BaseException):
            raise message
        self.done, report = message
        return report

    def close(self) -> None:
        self._is_closed = True
        self._requests.put(None)

    def _work(self) -> None:
        lower_priority()
        self.printout.mute_this_thread()
        while not self._is_closed:
            self._do_requests()
            if self._session.has_work():
                if self._session.has_changed:
                    self._attempt(self._report)  # an edit should not wait for a long step
                self._attempt(Session.work)
            self._attempt(self._report)
            self._attempt(self._use_spare_time)

    def _use_spare_time(self, session: Session) -> None:
        while self._requests.empty() and not session.has_work() and session.use_spare_time():
            pass

    def _do_requests(self) -> None:
        """Those that are waiting now. With nothing else to do, sleep until there is one."""
        for _ in range(max(self._requests.qsize(), 0 if self._session.has_work() else 1)):
            if request := self._requests.get():
                self._attempt(request)
                self._requests_done += 1

    def _report(self, session: Session) -> None:
        self._reports.put((self._requests_done, session.report()))

    def _attempt(self, request: Request) -> None:
        try:
            request(self._session)
        except UserError as error:
            self._session.fail(str(error), _failure_in(error))
        except MemoryError:
            self._session.fail(NO_MEMORY)
        except BaseException as error:
            self._session.stop()
            self._reports.put(error)


def _failure_in(error: UserError) -> Failure | None:
    if isinstance(error, SpeciesError) and error.cell:
        return Failure(error.cell, error.wanted)
    return None
