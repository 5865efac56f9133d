"""The program as a process: how it starts, and how it ends when the world goes wrong."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from wator import load

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
ENDLESS = [
    "run --seed 1 --steps 1000000000",
    "sweep --seed 1 --steps 300 --runs 100000 --workers 2",
]


def finished(arguments, **environment):
    environment = {name: value for name, value in (os.environ | environment).items() if value}
    return subprocess.run(arguments, env=environment, timeout=120, **PIPES)


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", {"numpy", "pydantic"}),
        ("sweep --help", {"numpy", "pydantic"}),
        ("species", {"pygame", "llvmlite", "joblib"}),
        ("run --steps 1 --plain", {"pygame", "llvmlite", "joblib"}),
    ],
)
def test_a_command_imports_only_what_it_needs(command, line, unwanted):
    result = finished(command(line), PYTHONPROFILEIMPORTTIME="1")
    imported = {row.rpartition("|")[2].strip() for row in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "argparse" in imported
    assert not imported & unwanted


@posix_only
@pytest.mark.parametrize("line", ENDLESS)
def test_a_closed_pipe_ends_the_work_quietly(command, line):
    with subprocess.Popen(command(line), **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (141, "seed 1\n")


@posix_only
def test_a_closed_pipe_does_not_cost_the_file_that_was_asked_for(command):
    with subprocess.Popen(command("run --steps 50 --save end.wator"), **PIPES) as process:
        process.stdout.close()
        assert process.wait(120) == 0
    assert load("end.wator").steps == 50


@posix_only
@pytest.mark.parametrize("line", ENDLESS)
def test_ctrl_c_keeps_whole_rows_and_leaves_no_traceback_or_worker(command, line):
    def hear_ctrl_c():  # which a test run in the background would pass on as ignored
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen(command(line), **PIPES, process_group=0, preexec_fn=hear_ctrl_c) as child:
        lines = [child.stdout.readline() for _ in range(30)]
        os.killpg(child.pid, signal.SIGINT)
        lines += child.stdout.readlines()
        errors = child.stderr.read()  # this ends only when every worker has
    assert (child.returncode, errors) == (130, "seed 1\nwator: interrupted\n")
    assert {(line.count(","), line[-1]) for line in lines} == {(lines[0].count(","), "\n")}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_so_and_points_to_run(command):
    result = finished(command(""), DISPLAY="", WAYLAND_DISPLAY="", SDL_VIDEODRIVER="")
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("wator: there is no display")
    assert "`wator run` works without one" in result.stderr


@pytest.mark.parametrize("pygame", ["", "from pygame.base import DIRECTION_LTR"])
def test_pygame_installed_over_pygame_ce_says_what_to_uninstall(command, pygame):
    Path("pygame.py").write_text(pygame)
    result = finished(command(""), PYTHONPATH=str(Path.cwd()))
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "pip uninstall pygame pygame-ce" in result.stderr


def test_with_nothing_installed_the_launcher_gives_the_install_command(command):
    python, *arguments = command("")
    result = finished([python, "-S", *arguments], PYTHONPATH="")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "pip install -r requirements.txt" in result.stderr
