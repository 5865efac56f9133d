"""Child processes: starting them, watching them and ending them.

`isolated` gives a job a process of its own, so that whatever a student's code does costs only that
job. It guards against accidents. It is no sandbox: the process has all the rights of its user.
`in_process_pool` shares many jobs among a few processes that last, as a sweep needs.

Either way, only the parent answers Ctrl+C, and no child outlives it.
"""

import ctypes
import faulthandler
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from multiprocessing import forkserver, resource_tracker
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wator.engine.engine import usable_cores
from wator.errors import UserError
from wator.signals import signals_postponed

MOST_SECONDS = 20.0
BUSY_MACHINE_FACTOR = 10  # how much longer, by the clock, a job may take if others crowd it out
STARTING_SECONDS = 5.0
BUSY_SHARE = 0.01  # a process that uses less of a core than this is asleep
MOST_MEMORY = 2**30  # bytes, beyond what Python and Wator have taken
PARENT_CHECK_SECONDS = 0.5
MOST_AT_ONCE = 8
POLL_SECONDS = 0.1
IMPORTED_AHEAD = ["wator.activities.activity", "wator.activities.contest"]

# For a job object on Windows: two constants, and the places of three fields, in 64-bit words.
EXTENDED_LIMITS = 9
LIMITS_PROCESS_MEMORY = 0x100
LIMIT_FLAGS = 2
PROCESS_MEMORY_LIMIT = 14
PAGEFILE_USAGE = 7

Item = TypeVar("Item")
Result = TypeVar("Result")

_starting = threading.Lock()
_to_parent: ContextVar[Any] = ContextVar("to parent", default=None)


class Stopped(UserError):
    """The process ended with no result."""


class _Progress(NamedTuple):
    done: int


def isolated(
    job: Callable[[], Result],
    seconds: float = MOST_SECONDS,
    is_canceled: Callable[[], bool] = lambda: False,
    on_progress: Callable[[int], object] = lambda done: None,
) -> Result:
    """The job's result, or its UserError. What it prints is thrown away."""
    context = _context()
    receiver, sender = context.Pipe(duplex=False)
    arguments = job, sender, seconds, MOST_SECONDS
    process = context.Process(target=_run_isolated, args=arguments, daemon=True)
    with signals_postponed():
        process.start()
    sender.close()
    try:
        waited = 0.0
        while True:
            if waited > BUSY_MACHINE_FACTOR * max(seconds, STARTING_SECONDS) or is_canceled():
                raise _too_slow(waited)
            if not receiver.poll(POLL_SECONDS):
                waited += POLL_SECONDS
                continue
            result: Result | UserError | _Progress = receiver.recv()
            if not isinstance(result, _Progress):
                break
            on_progress(result.done)
    except (EOFError, BrokenPipeError):
        raise Stopped("it made Python hang, quit or crash") from None
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(result, UserError):
        raise result
    return result


def _too_slow(seconds: float) -> Stopped:
    return Stopped(f"it was stopped after {seconds:.0f} seconds: does a loop never end?")


def _context() -> Any:
    """Importing Wator takes longer than most jobs. So where it is safe, one process imports it and
    runs nothing, and each job gets a copy of that. Elsewhere each job starts Python afresh.
    """
    with _starting:
        _start_trackers(resource_tracker)
        if sys.platform != "linux" or getattr(sys, "frozen", False):
            return multiprocessing.get_context("spawn")
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(IMPORTED_AHEAD)
        with _environment_variable("PYTHONSAFEPATH", "1"):  # or it might import a random.py here
            _start_trackers(forkserver)
        return context


def each_isolated(
    job: Callable[[Item], Result],
    items: Iterable[Item],
    is_canceled: Callable[[], bool] = lambda: False,
) -> Iterator[Result | Stopped]:
    """Several at once, each in its own process. The results come in the order of the items."""
    abandoned = threading.Event()  # by a caller that wants no more

    def should_stop() -> bool:
        return abandoned.is_set() or is_canceled()

    def attempt(item: Item) -> Result | Stopped:
        try:
            return isolated(partial(job, item), MOST_SECONDS, should_stop)
        except Stopped as error:
            return error

    pool = ThreadPoolExecutor(min(usable_cores(), MOST_AT_ONCE))
    try:
        yield from pool.map(attempt, items)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def in_process_pool(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Iterator[Result]]:
    """The results, in the order of the items. Leaving stops the workers."""
    from joblib import Parallel, delayed  # slow to import, and an isolated job has no use for it
    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    pool = Parallel(workers, "loky", "generator", initializer=_start_worker, initargs=[os.getpid()])
    with ExitStack() as undo:
        # Workers start with `python -m`, which would take a student's random.py for Python's.
        undo.enter_context(_environment_variable("PYTHONSAFEPATH", "1"))
        _start_trackers(loky_tracker, resource_tracker)
        with signals_postponed():  # or a worker that is still starting would print a traceback
            results = pool(map(delayed(job), items))
            undo.callback(_abandon, results)
        try:
            yield results
        except BrokenExecutor:
            raise OSError("a worker was killed, perhaps for want of memory; try fewer") from None


@contextmanager
def in_thread_pool(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Iterator[Result]]:
    """In place of `in_process_pool`, where processes are not worth it or cannot be started."""
    from joblib import Parallel, delayed

    pool = Parallel(workers, "threading", "generator")
    results = pool(map(delayed(job), items))
    try:
        yield results
    finally:
        _abandon(results)


def _abandon(results: Generator[Any, None, None]) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib warns of jobs left undone
        results.close()


@contextmanager
def _environment_variable(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def _start_trackers(*trackers: Any) -> None:
    """Ahead of the children, since starting one of these helpers lets Ctrl+C through again."""
    if os.name != "posix":
        return
    for tracker in trackers:
        # After Ctrl+C a tracker would warn of what it cleans up, which is only its job.
        with signals_postponed(), _environment_variable("PYTHONWARNINGS", "ignore"):
            tracker.ensure_running()


# The rest runs in a child.


def report_progress(done: int) -> None:
    """From an isolated job to its `on_progress`. Anywhere else it does nothing."""
    sender = _to_parent.get()
    if sender:
        sender.send(_Progress(done))


def _start_worker(parent: int) -> None:
    logging.getLogger("wator").setLevel(logging.ERROR)  # the parent has given the notices already
    _depend_on(partial(_is_alive_after_a_wait, parent))


class _Stopwatch:
    """Counts the time that this process works or sleeps, but not what it waits for a free core.

    So a mark does not depend on what else the computer is doing.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._worked = time.process_time()

    def after_a_wait(self, wait: float) -> float:
        work = time.process_time() - self._worked
        self._worked += work
        self._seconds += work if work > BUSY_SHARE * wait else wait
        return self._seconds


def _run_isolated(
    job: Callable[[], object], sender: Any, seconds: float, longest_stall: float
) -> None:
    stopwatch = _Stopwatch()

    # One sum on huge numbers holds up every Python thread, but not faulthandler's timer.
    def restart_timer() -> None:
        faulthandler.dump_traceback_later(longest_stall + 2 * PARENT_CHECK_SECONDS, exit=True)

    def is_wanted_after_a_wait() -> bool:
        parent: Any = multiprocessing.parent_process()  # which asked for it, whoever forked it
        parent.join(PARENT_CHECK_SECONDS)
        restart_timer()
        if stopwatch.after_a_wait(PARENT_CHECK_SECONDS) > seconds:
            sender.send(_too_slow(seconds))
            return False
        return bool(parent.is_alive())

    sys.dont_write_bytecode = True
    _to_parent.set(sender)
    _silence()
    restart_timer()
    _depend_on(is_wanted_after_a_wait)
    _limit_memory()
    try:
        sender.send(job())
    except UserError as error:
        sender.send(UserError(str(error)))
    except MemoryError:
        sender.send(Stopped("it used too much memory"))


def _depend_on(parent_is_alive_after_a_wait: Callable[[], bool]) -> None:
    """Leaves Ctrl+C to the parent, and ends with it: one that is killed cannot end its children."""

    def watch() -> None:
        while parent_is_alive_after_a_wait():
            pass
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _is_alive_after_a_wait(parent: int) -> bool:
    if sys.platform == "win32":  # where getppid() goes on naming a parent that has ended
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        except OSError:
            return False
        outcome = _winapi.WaitForSingleObject(handle, int(PARENT_CHECK_SECONDS * 1000))
        _winapi.CloseHandle(handle)
        return outcome == _winapi.WAIT_TIMEOUT
    time.sleep(PARENT_CHECK_SECONDS)
    return os.getppid() == parent


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    sys.stdin = os.fdopen(nowhere, closefd=False)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")


def _limit_memory() -> None:
    """macOS does not hold a process to a limit."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # there may be a lower limit already
            pages = int(Path("/proc/self/statm").read_text().split()[5])
            most = pages * resource.getpagesize() + MOST_MEMORY
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    elif sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        this_process = ctypes.c_void_p(-1)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        used = (ctypes.c_uint64 * 9)()  # PROCESS_MEMORY_COUNTERS
        limits = (ctypes.c_uint64 * 18)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        kernel.K32GetProcessMemoryInfo(this_process, used, ctypes.sizeof(used))
        limits[LIMIT_FLAGS] = LIMITS_PROCESS_MEMORY
        limits[PROCESS_MEMORY_LIMIT] = used[PAGEFILE_USAGE] + MOST_MEMORY
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, this_process)
