"""The program as a process: how it starts, and how it ends when the world goes wrong."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from wator import load

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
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
        ("--version", {"numpy", "pydantic"}),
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


@pytest.mark.parametrize("line", ENDLESS)
def test_a_closed_pipe_ends_the_work_quietly(command, line):
    with subprocess.Popen(command(line), **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (141, "seed 1\n")


def test_a_closed_pipe_does_not_cost_the_file_that_was_asked_for(command):
    with subprocess.Popen(command("run --steps 50 --save end.wator"), **PIPES) as process:
        process.stdout.close()
        assert process.wait(120) == 0
    assert load("end.wator").steps == 50


def hear_signals():
    """A test run in the background, or under nohup, would pass them on as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def started(arguments):
    return subprocess.Popen(arguments, **PIPES, process_group=0, preexec_fn=hear_signals)


@posix_only
@pytest.mark.parametrize("line", ENDLESS)
def test_ctrl_c_keeps_whole_rows_and_leaves_no_traceback_or_worker(command, line):
    with started(command(line)) as child:
        lines = [child.stdout.readline() for _ in range(30)]
        os.killpg(child.pid, signal.SIGINT)
        lines += child.stdout.readlines()
        errors = child.stderr.read()  # this ends only when every worker has
    assert (child.returncode, errors) == (130, "seed 1\nwator: interrupted\n")
    assert {(line.count(","), line[-1]) for line in lines} == {(lines[0].count(","), "\n")}


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_the_sweep_alone_ends_its_workers(command, name):
    number = getattr(signal, name)
    with started(command(ENDLESS[1])) as child:
        for _ in range(5):
            child.stdout.readline()
        child.send_signal(number)
        _, errors = child.communicate(timeout=60)  # the pipes close only when every worker has
    assert (child.returncode, errors) == (128 + number, "seed 1\nwator: interrupted\n")


def test_the_workers_of_a_killed_sweep_end_too(command):
    with subprocess.Popen(command(ENDLESS[1]), **PIPES) as child:
        lines = [child.stdout.readline() for _ in range(5)]
        child.kill()
        child.communicate(timeout=60)  # the pipes close only when every worker has
    assert all(lines)


# Ctrl+C at an exact moment of the start, in each of the ways that a library may then treat it.
AT_AN_IMPORT = """
import signal, sys
from wator.launcher import launch

def plainly():
    signal.raise_signal(signal.SIGINT)

def garbled():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("initialization failed")

class dropped:
    def __del__(self):
        plainly()

class Finder:
    def find_spec(name, *_):
        if name == "{module}":
            {way}()

sys.meta_path.insert(0, Finder)
sys.exit(launch())
"""


@posix_only
@pytest.mark.parametrize("way", ["plainly", "garbled", "dropped"])
@pytest.mark.parametrize("module", ["argparse", "numpy", "pygame"])
def test_ctrl_c_during_any_import_exits_130_with_no_traceback(module, way):
    script = AT_AN_IMPORT.format(module=module, way=way)
    with started([sys.executable, "-c", script, *ENDLESS[0].split(), "--png", "a.png"]) as child:
        _, errors = child.communicate(timeout=60)
    assert child.returncode == 130
    assert set(errors.splitlines()) <= {"seed 1", "wator: interrupted"}


@posix_only
@pytest.mark.parametrize("seconds", [0, 0.1, 0.3])
def test_ctrl_c_while_the_workers_start_leaves_no_traceback(command, seconds):
    with started(command(ENDLESS[1])) as child:
        child.stdout.readline()  # the header
        time.sleep(seconds)
        os.killpg(child.pid, signal.SIGINT)
        _, errors = child.communicate(timeout=60)
    assert (child.returncode, errors) == (130, "seed 1\nwator: interrupted\n")


@pytest.mark.parametrize("as_module", [True, False])
def test_a_file_with_a_librarys_name_in_the_current_folder_never_runs(command, as_module):
    for name in ("random", "numbers", "typing", "signal", "pickle", "numpy", "lz4"):
        Path(f"{name}.py").write_text("open('ran', 'w')")
    python, script, *words = command("sweep --steps 2 --runs 4 --workers 2")
    program = ["-m", "wator"] if as_module else [script]
    result = finished([python, *program, *words], PYTHONPATH=str(Path(script).parent))
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 5)
    assert not Path("ran").exists()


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


def test_a_name_that_the_pipes_encoding_lacks_is_no_error(command):
    result = finished(command("new рыба.py"), PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("Wrote ")


LAUNCH = "import sys; from wator.launcher import launch; sys.exit(launch())"
NO_LLVMLITE = "import sys; sys.modules['llvmlite'] = None"
NO_LIBRARY = "import llvmlite.utils; llvmlite.utils.get_library_name = lambda: '__init__.py'"
# PR_SET_MDWE: from now on, Linux lets no memory of this process become executable.
NO_EXECUTABLE_MEMORY = "import ctypes; assert ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) == 0"


@pytest.mark.parametrize("line", ["run", "sweep --runs 2 --workers 1"])
@pytest.mark.parametrize(
    ("obstacle", "reason"),
    [
        (NO_LLVMLITE, "llvmlite is not installed"),
        (NO_LIBRARY, "its library is blocked or damaged"),
        (NO_EXECUTABLE_MEMORY, "does not let Wator run the machine code"),
    ],
)
def test_with_no_compiler_the_same_ocean_runs_plain_and_that_is_said_once(
    wator, line, obstacle, reason
):
    if obstacle == NO_EXECUTABLE_MEMORY and finished([sys.executable, "-c", obstacle]).returncode:
        pytest.skip("needs Linux 6.3 or newer")
    line += " --steps 3 --seed 1 --fish patient.py --add PatientShark=9"
    result = finished([sys.executable, "-c", f"{obstacle}; {LAUNCH}", *line.split()])
    assert (result.returncode, result.stdout) == (0, wator(line).out)
    assert result.stderr.count("plain Python") == result.stderr.count(reason) == 1


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)],
)
def test_llvmlite_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    lines = (Path(__file__).resolve().parents[2] / "requirements.txt").read_text().splitlines()
    [marker] = [each.marker for each in map(Requirement, lines) if each.name == "llvmlite"]
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel


def test_the_version_is_the_one_that_heads_the_changelog(command):
    changelog = (Path(__file__).resolve().parents[2] / "CHANGELOG.md").read_text("utf-8")
    newest = next(line for line in changelog.splitlines() if line.startswith("## "))
    assert finished(command("--version")).stdout == f"wator {newest.removeprefix('## ')}\n"
