"""Past a limit, the refusal comes before the work: each is tried with little memory and time."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from wator import Ocean

MEMORY_BYTES, CPU_SECONDS = 400 * 2**20, 20  # a 10,000 by 10,000 ocean would not fit
CAPPED = f"""
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_BYTES}, {MEMORY_BYTES}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
runpy.run_module("wator", run_name="__main__")
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def snapshot(megabytes_of_zeros=0, **changes):
    header = json.dumps(Ocean(4).to_state()[0] | changes).encode() + b"\n"
    zeros = gzip.compress(bytes(2**20)) * megabytes_of_zeros
    return b"wator snapshot 1\n" + gzip.compress(header) + zeros


FILES = {
    "wide.wator": lambda: snapshot(cols=10**6),
    "hollow.wator": lambda: snapshot(rows=10_000, cols=10_000),
    "bomb.wator": lambda: snapshot(megabytes_of_zeros=2000),
    "wide.dat": lambda: b"bounded 99999 99999",
    "wide.toml": lambda: b"format = 1\nsize = 100000",
    "long.toml": lambda: b"#" * (64 * 2**20 + 1),
    "long.py": lambda: b"#" * (64 * 2**20 + 1),
    "many.py": lambda: (
        b"from wator import Tuna\n"
        + b"".join(b"class T%d(Tuna): pass\n" % number for number in range(201))
    ),
    "far.py": lambda: (
        b"from wator import Tuna\nclass Far(Tuna):\n  def act(self): self.ahead(10**12)"
    ),
}
MANY = " ".join(f"--add T{number}=1" for number in range(201))
REFUSALS = {
    "run --size 10001": "at most 10,000",
    "run --size 10000 --tuna 100000000 --sharks 1": "100,000,000",
    "run --size 10000 --tuna-gestation 1001": "at most 1,000",
    "run --size 10000 --shark-starvation 1001": "at most 1,000",
    f"run --size 10000 --fish many.py {MANY}": "at most 200",
    "run --plain --fish far.py --add Far=1": "at most 12 rows",
    "run wide.wator": "at most 10,000",
    "run hollow.wator": "cut short",
    "run bomb.wator": "more than its header says",
    "run wide.dat": "at most 10,000",
    "run wide.toml": "at most 10,000",
    "run long.toml": "at most 64 MB",
    "run --fish long.py": "at most 64 MB",
    "sweep --runs 1000000000000": "at most",
    "sweep --vary Tuna.count=1..1000000000000": "at most",
    "sweep --vary Tuna.gestation=1..1000 --vary Shark.gestation=1..1000 --runs 1000": "at most",
}


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: line[:48])
def test_past_a_limit_the_refusal_is_quick_and_names_it(line, tmp_path):
    for name in FILES.keys() & line.split():
        (tmp_path / name).write_bytes(FILES[name]())
    root = Path(__file__).resolve().parents[2]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *line.split(), "--steps", "1"],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(root)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2, done.stderr
    assert REFUSALS[line] in done.stderr.splitlines()[-1]
