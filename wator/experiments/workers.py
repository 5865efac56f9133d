"""Where trials run: on this machine's cores, or on a Dask cluster. Outcomes come back in order."""

import logging
import signal
import sys
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from joblib import Parallel, cpu_count, delayed

from wator.errors import UserError
from wator.experiments import species_pickling
from wator.experiments.extra import require_extra
from wator.experiments.trial import Outcome, Trial
from wator.model.fish import Fish

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 4  # kept waiting on a cluster, so that no thread idles
MIN_TASKS = 32

Outcomes = Iterator[list[Outcome]]


def all_cores() -> int:
    """As many as this process may use."""
    return int(cpu_count())


@contextmanager
def on_this_machine(
    trials: Iterator[Trial], species: Sequence[type[Fish]], workers: int
) -> Iterator[Outcomes]:
    """Runs on processes; in the frozen app, whose Python joblib cannot start, on threads."""
    if workers == 1 or getattr(sys, "frozen", False):
        pickled = None
        parallel = Parallel(workers, "threading", "generator")  # compiled steps release the GIL
    else:
        pickled = species_pickling.pickled(species)
        parallel = Parallel(workers, "loky", "generator", initializer=_hush)
    outcomes = parallel(delayed(trial.run)(pickled) for trial in trials)
    try:
        yield outcomes
    except BrokenExecutor:
        raise OSError("a worker was killed, perhaps for want of memory; try fewer") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of runs left undone
            outcomes.close()


def _hush() -> None:
    """The parent has given the notices already, and it is the parent that answers Ctrl+C."""
    logging.getLogger("wator").setLevel(logging.ERROR)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def on_cluster(
    trials: Iterator[Trial], species: Sequence[type[Fish]], address: str
) -> Iterator[Outcomes]:
    """Each task carries all that it needs, so Dask can give a lost worker's tasks to another.

    joblib's Dask backend would store large arguments on one worker, and lose them with it.
    """
    require_extra("distributed", "a cluster")
    from distributed import Client, KilledWorker

    pickled = species_pickling.pickled(species)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            logging.getLogger("wator").warning("Waiting for workers to join %s.", address)
        tasks = (client.submit(trial.run, pickled, pure=False) for trial in trials)
        try:
            yield _in_order(tasks, max(MIN_TASKS, TASKS_PER_THREAD * threads))
        except (KilledWorker, CancelledError, ImportError) as error:
            raise OSError(f"the cluster could not finish the sweep: {error}") from None


def _in_order(tasks: Iterator[Any], ahead: int) -> Outcomes:
    waiting = deque(islice(tasks, ahead))
    while waiting:
        yield waiting.popleft().result()
        waiting.extend(islice(tasks, 1))
