"""What differs from one machine or installation to the next."""

import gc
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wator import Ocean
from wator.activities.fouls import refuse_fouls


def printed_by(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has sched_setaffinity")
def test_a_process_that_is_held_to_one_core_uses_one_thread():
    hold = "import os; os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])"
    assert printed_by(f"{hold}; import wator; print(wator.Ocean(1000).threads)") == "1"


def test_a_new_llvmlite_does_not_use_the_old_ones_machine_code(tmp_path):
    step = "import wator; wator.Ocean.from_text('Tuna .').step()"
    counts = []
    for version in ("1", "2"):
        pretend = f"import llvmlite; llvmlite.__version__ = {version!r}"
        printed_by(f"{pretend}; {step}", WATOR_CACHE=str(tmp_path))
        counts.append(len(list(tmp_path.iterdir())))
    assert counts[1] == 2 * counts[0] > 0


def test_a_build_that_fails_gives_its_reason_and_the_fish_swims(written, monkeypatch, caplog):
    def failing(*_):
        raise RuntimeError("no such processor")

    Ocean.from_text("Tuna .").prepare()  # the engine's own code
    monkeypatch.setattr("wator.compiler.machine.loaded", failing)
    written("def act(self): self.die()")
    ocean = Ocean.from_text("Mine .")
    ocean.step()
    assert list(ocean) == []
    assert "no such processor" in caplog.text


# As on Windows, where the folder looks writable, and only making a file fails.
READ_ONLY_CACHE = """
import os, sys
def refuse(event, arguments):
    is_new_file = event == "open" and arguments[2] & os.O_CREAT
    if is_new_file and os.environ["WATOR_CACHE"] in str(arguments[0]):
        raise PermissionError(13, "Access is denied")
    assert not event.startswith("tempfile."), "on Windows, tempfile would try again for ever"
sys.addaudithook(refuse)
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
NO_HOME = """
import os, pwd
del os.environ["WATOR_CACHE"], os.environ["HOME"]
pwd.getpwuid = {}.__getitem__
"""


@pytest.mark.parametrize(
    "obstacle", [READ_ONLY_CACHE, FULL_DISK, NO_HOME], ids=["read-only", "full", "no home"]
)
def test_with_no_cache_to_write_fish_still_compile_and_nothing_is_left(tmp_path, obstacle):
    if os.name != "posix" and obstacle != READ_ONLY_CACHE:
        pytest.skip("needs POSIX limits and users")
    ask = "import wator.testing; print(wator.testing.compiles(wator.Tuna))"
    places = {"WATOR_CACHE": str(tmp_path), "HOME": str(tmp_path), "XDG_CACHE_HOME": ""}
    script = f"{obstacle}\n{ask}"
    assert printed_by(script, PYTHONDONTWRITEBYTECODE="1", **places) == "True"
    assert list(tmp_path.iterdir()) == []


def test_two_threads_can_read_code_at_once():
    """On Python 3.11.6, a parse fails if a garbage collection lets another thread begin one."""

    def read(depth):
        return read(depth - 1) if depth else refuse_fouls("x = [[1, [2]], 3]\n" * 200, "a.py")

    def let_others_run(*_):
        time.sleep(0.0001)

    gc.callbacks.append(let_others_run)
    try:
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(read, range(8))) == [None] * 8
    finally:
        gc.callbacks.remove(let_others_run)
