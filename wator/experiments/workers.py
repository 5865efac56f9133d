"""Runs trials on this machine's cores. Outcomes come back in order."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

from joblib import Parallel, delayed
from joblib.externals.loky.backend import resource_tracker as loky_tracker

from wator.experiments.run import Results
from wator.experiments.trial import Trials, run_pickled
from wator.signals import held_back

PARENT_CHECK_SECONDS = 0.5
SAFE_PATH = "PYTHONSAFEPATH"

Outcomes = Iterator[list[Results]]


@contextmanager
def on_this_machine(trials: Trials, numbers: Iterable[int], workers: int) -> Iterator[Outcomes]:
    """Runs on processes; in the frozen app, whose Python joblib cannot start, on threads."""
    with ExitStack() as undo:
        if workers == 1 or getattr(sys, "frozen", False):
            parallel = Parallel(workers, "threading", "generator")  # compiled steps release the GIL
            outcomes = parallel(map(delayed(trials.run), numbers))
            undo.callback(_abandon, outcomes)
        else:
            data = trials.pickled()
            parallel = Parallel(
                workers, "loky", "generator", initializer=_start_worker, initargs=(os.getpid(),)
            )
            undo.enter_context(_no_imports_from_the_current_folder())
            _start_trackers()
            with held_back():  # or a worker that is still starting would print a traceback
                outcomes = parallel(delayed(run_pickled)(data, number) for number in numbers)
                undo.callback(_abandon, outcomes)
        try:
            yield outcomes
        except BrokenExecutor:
            raise OSError("a worker was killed, perhaps for want of memory; try fewer") from None


def _abandon(outcomes: Generator[Any, None, None]) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib warns of runs left undone
        outcomes.close()


@contextmanager
def _no_imports_from_the_current_folder() -> Iterator[None]:
    """Workers start with `python -m`, which would take a student's random.py for Python's."""
    before = os.environ.get(SAFE_PATH)
    os.environ[SAFE_PATH] = "1"
    try:
        yield
    finally:
        del os.environ[SAFE_PATH]
        os.environ.update({} if before is None else {SAFE_PATH: before})


def _start_trackers() -> None:
    """Ahead of the workers, since starting either of these helpers lets Ctrl+C through again."""
    for tracker in (loky_tracker, resource_tracker) if os.name == "posix" else ():
        with held_back():
            tracker.ensure_running()


def _start_worker(parent: int) -> None:
    """The parent has given the notices already, and it is the parent that answers Ctrl+C."""
    logging.getLogger("wator").setLevel(logging.ERROR)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    if sys.platform == "win32":  # where getppid() goes on naming a parent that has ended
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)
