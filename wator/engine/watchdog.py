"""Breaks into plain Python code that has stopped getting anywhere."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GLANCE_SECONDS = 0.1
IDLE_SHARE = 0.02  # of a core: a debugger at a breakpoint uses less, a loop on a busy machine more


class Endless(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""

    def __str__(self) -> str:
        return super().__str__() or "this seems to loop forever"


@contextmanager
def watchdog(progress: Callable[[], object], patience: float) -> Iterator[None]:
    """Raises Endless in this thread when `progress()` stays the same for so many busy seconds."""
    watched = ctypes.c_ulong(threading.get_ident())
    finished = threading.Event()

    def watch() -> None:
        seen = progress()
        stuck_for = 0.0
        clock = time.perf_counter()
        used = time.process_time()
        while not finished.wait(GLANCE_SECONDS):
            # One sum on huge numbers can hold this thread up for long, so the time is measured.
            passed = time.perf_counter() - clock
            busy = time.process_time() - used
            clock += passed
            used += busy
            latest = progress()
            if latest != seen:
                seen = latest
                stuck_for = 0.0
            elif busy > passed * IDLE_SHARE:
                stuck_for += min(passed, busy)
            if stuck_for >= patience and not finished.is_set():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watched, ctypes.py_object(Endless))
                stuck_for = 0.0

    threading.Thread(target=watch, name="wator watchdog", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
