"""Breaks into plain Python code that has stopped getting anywhere."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf

GLANCE_SECONDS = 0.1
IDLE_SHARE = 0.02  # of a core: a debugger at a breakpoint uses less, a loop on a busy machine more
UNSEEN = object()


class Endless(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""

    def __str__(self) -> str:
        return super().__str__() or "this seems to loop forever"


@dataclass(eq=False)
class _Watch:
    progress: Callable[[], object]
    patience: float
    seen: object = UNSEEN
    stuck_for: float = 0.0


class _Watched(threading.local):
    watches: list[_Watch] | None = None  # while a thread is watching this one
    most_patience = inf


_watched = _Watched()


@contextmanager
def watchdog(progress: Callable[[], object], patience: float) -> Iterator[None]:
    """Raises Endless in this thread when `progress()` stays the same for so many busy seconds."""
    watch = _Watch(progress, min(patience, _watched.most_patience))
    with _watching() as watches:
        watches.append(watch)
        try:
            yield
        finally:
            watches.remove(watch)


@contextmanager
def impatient(seconds: float) -> Iterator[None]:
    """Meanwhile no watchdog of this thread waits longer than that, and each is quick to start."""
    before = _watched.most_patience
    _watched.most_patience = seconds
    try:
        with _watching():
            yield
    finally:
        _watched.most_patience = before


@contextmanager
def _watching() -> Iterator[list[_Watch]]:
    """Watchdogs within one another share a thread, since one takes long to start."""
    if _watched.watches is not None:
        yield _watched.watches
        return
    watches: list[_Watch] = []
    finished = threading.Event()
    arguments = threading.get_ident(), watches, finished
    threading.Thread(target=_watch, args=arguments, name="wator watchdog", daemon=True).start()
    _watched.watches = watches
    try:
        yield watches
    finally:
        _watched.watches = None
        finished.set()


def _watch(thread: int, watches: list[_Watch], finished: threading.Event) -> None:
    watched = ctypes.c_ulong(thread)
    clock = time.perf_counter()
    used = time.process_time()
    while not finished.wait(GLANCE_SECONDS):
        # One sum on huge numbers can hold this thread up for long, so the time is measured.
        passed = time.perf_counter() - clock
        busy = time.process_time() - used
        clock += passed
        used += busy
        for watch in watches.copy():
            latest = watch.progress()
            if latest != watch.seen:
                watch.seen = latest
                watch.stuck_for = 0.0
            elif busy > passed * IDLE_SHARE:
                watch.stuck_for += min(passed, busy)
            if watch.stuck_for >= watch.patience and watch in watches:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watched, ctypes.py_object(Endless))
                watch.stuck_for = 0.0
