"""Runs a job in a process of its own, so that whatever a student's code does costs only that job.

It guards against accidents. It is no sandbox: the process has all the rights of its user.
"""

import ctypes
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

from wator.engine.engine import usable_cores
from wator.errors import UserError
from wator.signals import held_back

MOST_SECONDS = 20.0
MOST_MEMORY = 2**30  # bytes, beyond what Python and Wator have taken
RENEW_SECONDS = 1.0
MOST_AT_ONCE = 8
GLANCE_SECONDS = 0.1

# For a job object on Windows: two constants, and the places of three fields, in 64-bit words.
EXTENDED_LIMITS, LIMITS_PROCESS_MEMORY = 9, 0x100
LIMIT_FLAGS, PROCESS_MEMORY_LIMIT, PAGEFILE_USAGE = 2, 14, 7

Item = TypeVar("Item")
Result = TypeVar("Result")


class Stopped(UserError):
    """The process ended with no result."""


def isolated(
    job: Callable[[], Result],
    seconds: float = MOST_SECONDS,
    is_canceled: Callable[[], bool] = lambda: False,
) -> Result:
    """The job's result, or its UserError. What it prints is thrown away."""
    context = multiprocessing.get_context("spawn")  # the one way that every system has
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(job, sender, MOST_SECONDS), daemon=True)
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it would let Ctrl+C through again
    with held_back():
        process.start()
    sender.close()
    try:
        waited = 0.0
        while not receiver.poll(GLANCE_SECONDS):
            waited += GLANCE_SECONDS
            if waited > seconds or is_canceled():
                raise Stopped(f"it was stopped after {waited:.0f} seconds: does a loop never end?")
        result: Result | UserError = receiver.recv()
    except (EOFError, BrokenPipeError):
        raise Stopped("it made Python hang, quit or crash") from None
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(result, UserError):
        raise result
    return result


def each_isolated(
    job: Callable[[Item], Result],
    items: Iterable[Item],
    is_canceled: Callable[[], bool] = lambda: False,
) -> Iterator[Result | Stopped]:
    """Several at once, each in its own process. The results come in the order of the items."""
    left = threading.Event()  # by a caller that wants no more

    def attempt(item: Item) -> Result | Stopped:
        try:
            return isolated(
                partial(job, item), MOST_SECONDS, lambda: left.is_set() or is_canceled()
            )
        except Stopped as error:
            return error

    pool = ThreadPoolExecutor(min(usable_cores(), MOST_AT_ONCE))
    try:
        yield from pool.map(attempt, items)
    finally:
        left.set()
        pool.shutdown(cancel_futures=True)


def _serve(job: Callable[[], object], sender: Any, longest_stall: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which ends this one
    sys.dont_write_bytecode = True
    _silence()
    # One sum on huge numbers holds up every Python thread, but not faulthandler's timer.
    renew = partial(faulthandler.dump_traceback_later, longest_stall + RENEW_SECONDS, exit=True)
    renew()
    threading.Thread(target=_end_with_parent, args=[renew], daemon=True).start()
    _limit_memory()
    try:
        sender.send(job())
    except UserError as error:
        sender.send(UserError(str(error)))
    except MemoryError:
        sender.send(Stopped("it used too much memory"))


def _end_with_parent(meanwhile: Callable[[], None]) -> None:
    if parent := multiprocessing.parent_process():
        while parent.is_alive():
            meanwhile()
            parent.join(RENEW_SECONDS)
        os._exit(1)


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
        kernel, this_process = ctypes.WinDLL("kernel32"), ctypes.c_void_p(-1)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        used = (ctypes.c_uint64 * 9)()  # PROCESS_MEMORY_COUNTERS
        limits = (ctypes.c_uint64 * 18)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        kernel.K32GetProcessMemoryInfo(this_process, used, ctypes.sizeof(used))
        limits[LIMIT_FLAGS] = LIMITS_PROCESS_MEMORY
        limits[PROCESS_MEMORY_LIMIT] = used[PAGEFILE_USAGE] + MOST_MEMORY
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, this_process)
