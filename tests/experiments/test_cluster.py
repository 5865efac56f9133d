"""A cluster that is set up wrongly gets one line and lives on; one that grows is used in full."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest

from wator import Settings, sweep
from wator.experiments.run import run_pickled

distributed = pytest.importorskip("distributed")

SMALL = Settings(rows=6, cols=6, seed=1)
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
WORKER = """
import asyncio, sys, distributed

async def work():
    async with distributed.Worker(sys.argv[1], host="127.0.0.1", nthreads=1) as worker:
        exec(sys.argv[2])
        print(flush=True)
        await worker.finished()

asyncio.run(work())
"""


@pytest.fixture
def cluster():
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **LOOPBACK) as made:
        yield made


@contextmanager
def worker_after(statement, address):
    command = [sys.executable, "-c", WORKER, address, statement]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("sys.modules['wator'] = None", "has no Wator, but this computer has Wator"),
        ("import wator; wator.__version__ = '0.5'", "has Wator 0.5, but this computer has Wator"),
    ],
)
def test_a_worker_that_does_not_match_is_named_and_lives_on(cluster, statement, cause):
    address = cluster.scheduler_address
    with worker_after(statement, address):
        with pytest.raises(ValueError, match=f"the worker at tcp://127.0.0.1:\\d+ {cause}"):
            sweep(SMALL, steps=1, scheduler=address)
        with distributed.Client(address, set_as_default=False) as client:
            assert client.submit(abs, -1).result() == 1


def test_another_python_is_named(scheduler, monkeypatch):
    monkeypatch.setattr("wator.experiments.cluster.PYTHON", "3.99")
    with pytest.raises(ValueError, match=r"has Python 3\.\d+, but .* Python 3.99"):
        sweep(SMALL, steps=1, scheduler=scheduler)


def test_a_worker_that_joins_late_is_checked_too(cluster, monkeypatch):
    monkeypatch.setattr("wator.experiments.cluster.PYTHON", "3.99")
    monkeypatch.setattr("wator.experiments.cluster._check_versions", lambda *_: cluster.scale(1))
    with pytest.raises(ValueError, match="a worker that joined later has Python 3"):
        sweep(SMALL, steps=1, scheduler=cluster.scheduler_address)


def test_every_thread_that_joins_late_gets_a_run(cluster, caplog, monkeypatch):
    all_begun = threading.Barrier(40, timeout=60)

    def run_together(data, number):
        all_begun.wait()
        return run_pickled(data, number)

    monkeypatch.setattr("wator.experiments.run.run_pickled", run_together)

    def join_late():
        while not cluster.scheduler.tasks:
            time.sleep(0.05)
        cluster.new_spec["options"]["nthreads"] = 40
        cluster.scale(1)

    threading.Thread(target=join_late, daemon=True).start()
    assert len(sweep(SMALL, steps=0, runs=40, scheduler=cluster.scheduler_address)) == 40
    assert "Waiting for workers to join" in caplog.text
