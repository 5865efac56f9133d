"""What differs from one machine or installation to the next."""

import os
import subprocess
import sys

import pytest

from wator import Ocean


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
