"""`check`, `contest` and lessons, with their real processes."""

import csv
import re
import sys
from pathlib import Path

import pytest

from wator import processes
from wator.activities.activity import built_in_lessons

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = "".join(
    (DOCS / f"{name}.md").read_text("utf-8") for name in ("teaching", "contests", "authoring")
)
FISH = "from wator import *\nclass Mine(BasicFish):\n    def act(self):\n        {}\n"
SLOW = "self.chance(0.2) and super().act()"


def rows_of(result):
    return list(csv.DictReader(result.out.splitlines()))


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def test_the_teachers_pages_work_as_written(wator):
    for path, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGES, re.DOTALL):
        write(path, text)
    lines = "".join(re.findall(r"```sh\n(.*?)```", PAGES, re.DOTALL)).splitlines()
    results = [wator(line.removeprefix("wator")) for line in lines]
    assert [result.status for result in results] == [0, 3, 0, 0, 0, 3, 0, 0, 3]
    assert re.search(r"```text\n(.*?)```", PAGES, re.DOTALL)[1] in results[1].err
    assert rows_of(results[5])[0]["result"] == "fail"
    ranking = [(row["rank"], row["entrant"]) for row in rows_of(results[3])]
    assert ranking == [("1", "wary"), ("2", "resting")]
    assert all(f"`{lesson.name}`" in PAGES for lesson in built_in_lessons())


def test_a_bad_submission_costs_only_its_own_row(wator):
    bodies = {
        "=1+1": "input()",
        "a/crash": "import os; os._exit(0)",
        "b/endless": "while True: print('flood')",
        "c/good": f"print('noise'); {SLOW}",
    }
    Path("class").mkdir()
    for name, body in bodies.items():
        write(f"class/{name}.py", FISH.format(body))
    Path("class/=1+1.py").rename("=1+1.py")
    result = wator("check class =1+1.py --against slowfish")
    rows = rows_of(result)
    assert result.status == 3 and "flood" not in result.err and "noise" not in result.out
    assert rows[0]["file"] == "'=1+1.py"
    assert [row["result"] == "pass" for row in rows] == [name == "c/good" for name in bodies]
    causes = ["line 4", "quit or crash", "loop forever", ""]
    assert all(cause in row["detail"] for cause, row in zip(causes, rows, strict=True))


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS holds no process to a memory limit")
def test_a_file_that_takes_too_much_memory_is_stopped(wator):
    write("hog.py", "held = [bytearray(2**29) for _ in range(3)]\n" + FISH.format(SLOW))
    assert "MemoryError" in rows_of(wator("check hog.py --against SlowFish"))[0]["detail"]


def test_a_file_that_only_waits_is_stopped(wator, monkeypatch):
    monkeypatch.setattr(processes, "MOST_SECONDS", 1)
    write("waits.py", "import time\ntime.sleep(600)\n")
    assert "stopped after" in rows_of(wator("check waits.py --against SlowFish"))[0]["detail"]


def test_all_passing_exits_with_0(wator):
    Path("slow.py").write_bytes(b"\xef\xbb\xbf" + FISH.format(SLOW).replace("\n", "\r\n").encode())
    assert wator("check slow.py --against SlowFish").rows[0]["result"] == "pass"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check missing --against SlowFish", "no such file or folder"),
        ("check patient.py --against Nemo", "there is no lesson 'Nemo'"),
        ("check patient.py --against missing.py", "missing.py"),
        ("new patient.py --lesson SlowFish", "already exists"),
        ("contest patient.py", "needs a folder"),
        ("contest . --runs 0", "runs must be at least 1"),
        ("run lesson.toml --steps 1", '--fish "mine.py"'),
        ("run lesson.toml --steps 1 --fish patient.py", "built-in CircleFish is hidden"),
    ],
)
def test_bad_input_gets_one_line_and_no_table(wator, line, cause):
    scenario = 'fish_files = ["mine.py"]\nhide = ["CircleFish"]\nspecies.CircleFish.count = 3'
    write("lesson.toml", f"format = 1\n{scenario}")
    result = wator(line)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
