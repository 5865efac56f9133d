"""Runs trials on a Dask cluster. Outcomes come back in order."""

import inspect
import logging
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any

import wator
from wator.errors import UserError, notices, require_extra
from wator.experiments import cluster_task
from wator.experiments.run import Outcomes, Trials

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 4  # kept waiting, so that no thread idles
MIN_TASKS = 32
RECOUNT_SECONDS = 1  # workers may join at any time
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


@contextmanager
def on_cluster(trials: Trials, numbers: Iterable[int], address: str) -> Iterator[Outcomes]:
    """Each task carries all that it needs, so Dask can give a lost worker's tasks to another.

    joblib's Dask backend would store large arguments on one worker, and lose them with it.
    """
    require_extra("distributed", "a cluster")
    from distributed import KilledWorker

    data = trials.pickled()
    with _without_dasks_log(), _connected(address) as client:
        _check_versions(client, address)
        tasks = (client.submit(_call("run", data, number), pure=False) for number in numbers)
        try:
            yield _in_order(client, tasks)
        except (KilledWorker, CancelledError, ImportError) as error:
            cause = str(error).partition("\n")[0]
            raise OSError(f"the cluster could not finish the sweep: {cause}") from None


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """It would print a traceback for a lost scheduler, which the sweep's own error names."""
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        log.setLevel(level)


def _connected(address: str) -> Any:
    from distributed import Client
    from distributed.versions import VersionMismatchWarning

    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _check_versions(client: Any, address: str) -> None:
    """Dask's own reports come first, as they need nothing to be run there."""
    versions = client.get_versions()
    reports = {f"the scheduler at {address}": versions["scheduler"]}
    reports |= {f"the worker at {name}": each for name, each in versions["workers"].items()}
    for who, report in reports.items():
        python = ".".join(report["packages"]["python"].split(".")[:2])
        if python != PYTHON:
            raise _mismatch(f"{who} has Python {python}")
    own_dask = versions["client"]["packages"]["distributed"]
    for dask in {report["packages"]["distributed"] for report in reports.values()} - {own_dask}:
        notices.warning("The cluster has Dask %s, and this computer has %s.", dask, own_dask)
    for name, found in client.run(_call("mismatch"), on_error="ignore").items():
        if found:
            raise _mismatch(f"the worker at {name} {found}")
    if not versions["workers"]:
        notices.warning("Waiting for workers to join %s.", address)


def _mismatch(found: str) -> UserError:
    here = f"Wator {wator.__version__} on Python {PYTHON}"
    return UserError(f"{found}, but this computer has {here}; they must match")


def _call(function: str, *arguments: object) -> Callable[[], Any]:
    """A call of a function in `cluster_task`, made only of things that every Python has."""
    scope = {
        "source": inspect.getsource(cluster_task),
        "arguments": (PYTHON, wator.__version__, *arguments),
    }
    return partial(eval, f"exec(source, globals()) or {function}(*arguments)", scope)


def _in_order(client: Any, tasks: Iterator[Any]) -> Outcomes:
    waiting: deque[Any] = deque()
    next_count = time.monotonic()
    while True:
        if time.monotonic() >= next_count:
            wanted = max(MIN_TASKS, TASKS_PER_THREAD * sum(client.nthreads().values()))
            next_count = time.monotonic() + RECOUNT_SECONDS
        waiting.extend(islice(tasks, max(wanted - len(waiting), 0)))
        if not waiting:
            return
        with suppress(TimeoutError):
            waiting[0].exception(timeout=RECOUNT_SECONDS)  # only to wait for it
        if waiting[0].done():
            outcome = waiting.popleft().result()
            if isinstance(outcome, str):
                raise _mismatch(f"a worker that joined later {outcome}")
            yield outcome
