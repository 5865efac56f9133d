"""Slow jobs, such as reading a file, done beside the game loop so that it never waits."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from wator.errors import UserError
from wator.simulation.worker import NO_MEMORY, lower_priority

Result = TypeVar("Result")


def in_background(job: Callable[[], Result]) -> Future[Result]:
    """On a daemon thread, since a thread pool would keep a stuck job alive past the window."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            lower_priority()
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, name="job", daemon=True).start()
    return future


class _Job(NamedTuple):
    then: Callable[[Any], object]
    otherwise: Callable[[str], object]
    must_finish: bool


class Jobs:
    """Hands each job's result, or the reason that it failed, back to the game loop's thread."""

    def __init__(self) -> None:
        self._pending: dict[Future[Any], _Job] = {}

    def __bool__(self) -> bool:
        return bool(self._pending)

    def when_done(
        self,
        future: Future[Result],
        then: Callable[[Result], object],
        otherwise: Callable[[str], object],
        must_finish: bool = False,
    ) -> None:
        """A job that writes a file must finish, even if the window closes first."""
        self._pending[future] = _Job(then, otherwise, must_finish)

    def deliver(self) -> None:
        """Call back for each job that has ended. A fault of our own is raised here."""
        for future in [future for future in self._pending if future.done()]:
            job = self._pending.pop(future)
            try:
                result = future.result()
            except (UserError, OSError) as error:
                job.otherwise(str(error))
            except MemoryError:
                job.otherwise(NO_MEMORY)
            else:
                job.then(result)

    def finish(self, seconds: float) -> None:
        wait([future for future, job in self._pending.items() if job.must_finish], seconds)
