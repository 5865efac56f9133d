"""The thread on which the executor works, and the two queues that join it to the game loop."""

import os
import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread

from wator.model.ocean import Ocean
from wator.model.settings import Settings
from wator.simulation.executor import Executor, Report

NICENESS = 5  # a third of the usual share; much less, and other programs would starve the ocean

Order = Callable[[Executor], object]


def lower_priority() -> None:
    """Let the game loop go before this thread, and before those that it starts."""
    if sys.platform == "linux":  # elsewhere it would slow the whole process
        os.nice(NICENESS)


class Worker:
    """Carries out orders in turn. A daemon, so that no fish can keep the window from closing."""

    def __init__(self, settings: Settings, ocean: Ocean, budget: int) -> None:
        self.sent = 0  # orders so far
        self.done = 0  # and how many of them the reports that were taken cover
        self._orders: SimpleQueue[Order | None] = SimpleQueue()  # None only wakes the thread
        self._reports: SimpleQueue[tuple[int, Report] | BaseException] = SimpleQueue()
        self._executor = Executor(settings, ocean, budget, wake=lambda: self._orders.put(None))
        self._is_closed = False
        self._obeyed = 0
        self._report(self._executor)
        Thread(target=self._work, name="ocean", daemon=True).start()

    def send(self, order: Order) -> int:
        """Queue an order, and return its number."""
        self.sent += 1
        self._orders.put(order)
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
        self._orders.put(None)

    def _work(self) -> None:
        lower_priority()
        while not self._is_closed:
            self._obey_orders()
            if self._executor.has_chore():
                if self._executor.has_news:
                    self._attempt(self._report)  # an edit should not wait for a long step
                self._attempt(Executor.do_chore)
            self._attempt(self._report)
            self._attempt(self._use_spare_time)

    def _use_spare_time(self, executor: Executor) -> None:
        while self._orders.empty() and not executor.has_chore() and executor.use_spare_time():
            pass

    def _obey_orders(self) -> None:
        """Those that are waiting now. With nothing else to do, sleep until there is one."""
        for _ in range(max(self._orders.qsize(), 0 if self._executor.has_chore() else 1)):
            if order := self._orders.get():
                self._attempt(order)
                self._obeyed += 1

    def _report(self, executor: Executor) -> None:
        self._reports.put((self._obeyed, executor.report()))

    def _attempt(self, order: Order) -> None:
        try:
            order(self._executor)
        except ValueError as error:
            self._executor.fail(str(error))
        except MemoryError:
            self._executor.fail("There is not enough memory for that.")
        except BaseException as error:
            self._executor.halt()
            self._reports.put(error)
