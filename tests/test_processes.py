"""The processes that students' files run in."""

import math
import os
import subprocess
import sys
from functools import partial

import pytest

from wator import processes

FIRST_PROCESS = """
import functools, signal
from wator.processes import isolated
blocked = functools.partial(signal.pthread_sigmask, signal.SIG_BLOCK, [])
print(signal.SIGINT in isolated(blocked, 300))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_process_is_deaf_to_ctrl_c_from_its_start_and_so_prints_no_traceback():
    assert subprocess.check_output([sys.executable, "-c", FIRST_PROCESS]) == b"True\n"


def test_one_endless_sum_ends_a_process_that_has_no_time_limit(monkeypatch):
    monkeypatch.setattr(processes, "MOST_SECONDS", 0)
    with pytest.raises(processes.Stopped, match="hang"):
        processes.isolated(partial(pow, 7, 10**9), math.inf)
