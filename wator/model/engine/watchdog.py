"""Breaks into plain Python code that has stopped getting anywhere."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wator.model.errors import Endless

GLANCE_SECONDS = 0.1


@contextmanager
def watchdog(progress: Callable[[], object], patience: float) -> Iterator[None]:
    """Raises Endless in this thread when `progress()` stays the same for so many busy seconds."""
    watched, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        seen, clock, stuck_for = progress(), time.process_time(), 0.0
        while not finished.wait(GLANCE_SECONDS):
            busy = time.process_time() - clock > GLANCE_SECONDS / 4  # a breakpoint is no loop
            stuck_for = stuck_for + busy * GLANCE_SECONDS if progress() == seen else 0.0
            seen, clock = progress(), time.process_time()
            if stuck_for >= patience and not finished.is_set():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watched, ctypes.py_object(Endless))
                stuck_for = 0.0

    threading.Thread(target=watch, name="wator watchdog", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
