"""A slip in a file or a command gets one message, which is true and has a way out."""

from pathlib import Path

import pytest

COUNTER = """
from wator import Tuna
totals = {"turns": 0}
class Counter(Tuna):
    def act(self):
        totals["turns"] += 1
        if totals["turns"] % 3:
            super().act()
"""


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.dat", "bounded 3 3\nFish 1 1 East red\nFish 2 2 East", "a row, a column and a"),
        ("a.dat", "bounded 3 3\n// my fish\nFish 1 1 East", "a row, a column and a"),
        ("a.toml", "format = 1\nsize =\u00a064", "no-break space"),
        ("a.toml", "```toml\nformat = 1\nsize = 64\n```", "```"),
    ],
)
def test_stray_text_in_a_file_is_named(wator, name, text, cause):
    Path(name).write_text(text, "utf-8")
    status, _, err = wator(f"run {name} --steps 1")
    assert (status, len(err.splitlines())) == (2, 1)
    assert cause in err.lower()
    assert "load that species" not in err


@pytest.mark.parametrize(
    ("line", "status", "way_out"),
    [
        ("chek homework", 2, "check, contest"),
        ("patient.py", 2, "--fish"),
        ("run --steps 1 --fish patient.py", 0, "--add PatientShark=50"),
        ("sweep --steps 1 --vary Tuna.density=0.1..0.5", 2, "0.1..0.5..0.1"),
    ],
)
def test_a_newcomers_command_is_told_what_to_type(wator, line, status, way_out):
    result = wator(line)
    assert result.status == status
    assert way_out in result.err


def test_two_files_with_one_class_name_say_so(wator):
    Path("again.py").write_text(Path("patient.py").read_text())
    err = wator("run --fish patient.py --fish again.py --size 5 --steps 1").err
    assert all(word in err for word in ("again.py", "patient.py", "PatientShark"))


def test_a_sweep_in_which_no_fish_start_is_refused(wator):
    Path("a.toml").write_text("format = 1\n[species.DewdneyTuna]")
    status, out, err = wator("sweep a.toml --steps 1")
    assert (status, out) == (2, "")
    assert "no fish" in err


def test_making_a_gif_does_not_touch_what_the_fish_share(wator):
    Path("counter.py").write_text(COUNTER)
    line = "run --fish counter.py --size 9 --seed 1 --add Counter=9 --steps 12"
    assert wator(f"{line} --gif a.gif").rows == wator(line).rows
