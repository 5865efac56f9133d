"""Sweeps, from the command line and from Python."""

import os
import signal
import socket
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import wator as api
from wator.experiments import species_pickling
from wator.model.fish.registry import registry

GRID = "--size 16 --steps 60 --runs 2 --vary Shark.starvation=2..4 --vary tuna.gestation=3,never"
STUDENT = "--fish patient.py --add PatientShark=9 --size 16 --steps 40 --runs 4 --seed 1"


def test_there_is_a_row_for_each_run_of_each_combination_in_order(wator):
    result = wator(f"sweep {GRID} --workers 1")
    assert result.out.splitlines()[0] == (
        "Shark.starvation,Tuna.gestation,seed,steps,"
        "Tuna,Tuna_mean,Tuna_extinct,Shark,Shark_mean,Shark_extinct"
    )
    combinations = [(row["Shark.starvation"], row["Tuna.gestation"]) for row in result.rows]
    assert combinations == [(s, g) for s in "234" for g in ("3", "never") for _ in range(2)]
    assert len({row["seed"] for row in result.rows}) == 12
    assert wator(f"sweep {GRID} --workers 1 --{result.err}").out == result.out


def test_sweeps_with_neighboring_seeds_share_no_run():
    first, second = (api.sweep(steps=0, runs=20, seed=seed, workers=1) for seed in (1, 2))
    assert not {row["seed"] for row in first} & {row["seed"] for row in second}


@pytest.mark.parametrize("start", ["--size 16", "half.wator"])
def test_every_row_is_a_summary_of_the_run_that_replays_it(wator, start, monkeypatch):
    monkeypatch.setattr("wator.experiments.run.CHUNK_STEPS", 7)
    wator("run --size 16 --seed 1 --steps 5 --save half.wator")
    varied = "--vary Shark.starvation=1,7 --vary wrap=true,false"
    rows = wator(f"sweep {start} --steps 60 --runs 2 --seed 1 --workers 1 {varied}").rows
    assert {bool(row["Shark_extinct"]) for row in rows} == {True, False}
    for row in rows:
        settings = " ".join(f"--set {name}={row[name]}" for name in ("Shark.starvation", "wrap"))
        steps = wator(f"run {start} --steps {row['steps']} --seed {row['seed']} {settings}").rows
        for name in ("Tuna", "Shark"):
            mean = statistics.mean(int(step[name]) for step in steps)
            assert row[name] == steps[-1][name]
            assert float(row[f"{name}_mean"]) == pytest.approx(mean, abs=0.001)
            assert row[f"{name}_extinct"] == next((s["step"] for s in steps if s[name] == "0"), "")


def test_python_gives_the_rows_of_the_command_line(wator):
    vary = {"Shark.starvation": range(2, 5), "Tuna.gestation": [3, None]}
    start = api.Settings(rows=16, cols=16)
    heard = []
    rows = api.sweep(start, steps=60, runs=2, vary=vary, seed=5, workers=1, on_row=heard.append)
    assert heard == rows
    as_text = [{name: "" if n is None else str(n) for name, n in row.items()} for row in rows]
    assert as_text == wator(f"sweep {GRID} --seed 5 --workers 1").rows


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        ("Tuna.count=0..20..10", "0 10 20"),
        ("SlowFish.death_chance=0.1..0.3..0.1", "0.1 0.2 0.3"),
        ("Tuna.gestation=1..2,9,never", "1 2 9 never"),
        ("size=8,4x9", "8 4x9"),
    ],
)
def test_values_are_lists_and_ranges(wator, vary, values):
    rows = wator(f"sweep --steps 0 --workers 1 --plain --add SlowFish=1 --vary {vary}").rows
    assert [row[vary.partition("=")[0]] for row in rows] == values.split()


def test_the_table_is_the_same_on_any_workers_with_a_students_species(wator):
    line = f"sweep {STUDENT} --vary PatientShark.starvation=3,9"
    assert wator(f"{line} --workers 2").rows == wator(f"{line} --workers 1").rows


def test_a_students_species_is_still_compiled_after_its_journey_to_a_worker():
    Path("pickled").write_bytes(species_pickling.pickled(api.load_species("patient.py"), None))
    Path("patient.py").unlink()
    worker = """
from wator.experiments import species_pickling
from wator.model import species
from wator.testing import compiles
with species_pickling.unpickled(open("pickled", "rb").read()):
    print(int(compiles(species.find_species("PatientShark"))))"""
    result = subprocess.run([sys.executable, "-c", worker], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("1\n", "")


def test_a_worker_follows_each_sweeps_own_version_of_a_species(wator):
    line = "sweep --size 16 --steps 20 --runs 8 --seed 1 --plain"
    built_in = wator(f"{line} --workers 1").rows
    Path("helper.py").write_text("def stay(fish):\n    return fish.location")
    Path("homework.py").write_text(
        "import helper, wator\nclass Tuna(wator.Tuna):\n"
        "    def next_location(self):\n        return helper.stay(self)"
    )
    before = dict(registry)
    homework = wator(f"{line} --workers 2 --fish homework.py").rows
    assert homework == wator(f"{line} --workers 1").rows != built_in
    registry.update(before)
    assert wator(f"{line} --workers 2").rows == built_in


def test_a_script_with_its_own_class_and_no_main_guard_runs_once():
    sweeps = """
start = wator.Settings.of({"size": 12, "seed": 1, "species": {"PatientShark": {"count": 9}}})
one, two = (wator.sweep(start, steps=9, runs=4, workers=workers) for workers in (1, 2))
print(one == two, len(two))"""
    Path("script.py").write_text("import wator" + Path("patient.py").read_text() + sweeps)
    result = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("True 4\n", "")


def test_a_students_print_in_a_worker_stays_out_of_the_table(command):
    line = "sweep --fish chatty.py --add Chatty=1 --size 6 --steps 1 --runs 4 --workers 2"
    result = subprocess.run(command(line), capture_output=True, text=True, check=True)
    assert len(result.stdout.splitlines()) == 5
    assert "swimming" in result.stderr


def test_a_students_exception_in_a_worker_names_their_line_and_the_seed(wator):
    Path("patient.py").write_text(Path("patient.py").read_text().replace("(EAGERNESS)", "(1 / 0)"))
    result = wator(f"sweep {STUDENT} --workers 2 --plain")
    assert result.status == 2
    assert "patient.py, line 10" in result.err
    assert "in the run with seed" in result.err


@pytest.mark.skipif(os.name != "posix", reason="kills a worker with a POSIX signal")
def test_a_cluster_that_loses_a_worker_midway_loses_and_doubles_no_row(wator, command):
    distributed = pytest.importorskip("distributed")
    line = f"sweep {STUDENT} --size 48 --steps 200 --vary PatientShark.starvation=3..32"
    line += " --every 2"  # more than a pipe holds, so that it cannot end before the kill
    expected = wator(f"{line} --workers 1").out.splitlines(keepends=True)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        arguments = command(f"{line} --scheduler {cluster.scheduler_address}")
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
            lines = [process.stdout.readline() for _ in range(10)]
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert process.poll() is None
            lines += process.stdout.readlines()
    assert (process.returncode, lines) == (0, expected)


def test_a_scheduler_that_does_not_answer_is_named(wator, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("wator.experiments.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        status, out, err = wator(f"sweep --steps 1 --scheduler {address}")
    assert (status, out) == (2, "")
    assert f"cannot reach a Dask scheduler at {address}" in err


@pytest.fixture
def plot(wator, monkeypatch):
    """Runs a sweep with a plot, and gives the axes that were saved."""
    figure, saved = pytest.importorskip("matplotlib.figure").Figure, []
    savefig = figure.savefig
    monkeypatch.setattr(figure, "savefig", lambda *a, **k: saved.append(a[0]) or savefig(*a, **k))

    def axes(vary):
        assert wator(
            f"sweep --size 16 --seed 1 --steps 9 --runs 2 --workers 1 --plot p.png {vary}"
        ).rows
        with Image.open("p.png") as picture:
            assert picture.format == "PNG"
        return saved[0].axes[0]

    return axes


def test_one_setting_plots_a_line_for_each_species(plot):
    lines = plot("--vary Shark.starvation=20,1").lines
    points = {line.get_label(): line.get_xydata().tolist() for line in lines}
    assert points == {"Tuna": [[1, 100], [20, 100]], "Shark": [[1, 0], [20, 100]]}


def test_two_settings_plot_a_heat_map_with_the_first_across(plot):
    axes = plot("--vary Shark.starvation=1,20,never --vary Tuna.count=0,80")
    assert axes.images[0].get_array().tolist() == [[0, 0, 0], [0, 100, 100]]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1", "20", "never"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Shark.starvation", "Tuna.count")


@pytest.mark.parametrize(
    ("module", "option"), [("matplotlib", "--plot p.png"), ("distributed", "--scheduler 127.0.0.1")]
)
def test_without_the_extra_the_message_gives_the_command(wator, monkeypatch, module, option):
    monkeypatch.setitem(sys.modules, module, None)
    status, out, err = wator(f"sweep --steps 1 --vary size=8,9 {option}")
    assert (status, out) == (2, "")
    assert 'pip install ".[experiments]"' in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vary Tuna.count=1..1000000000000", "at most 20,000 combinations"),
        ("--vary Tuna.count=1..999 --vary Shark.count=1..999", "at most 20,000 combinations"),
        ("--runs 10000001", "at most 10,000,000 runs"),
        ("--steps 1000000000000000", "at most 1e+15 cells x steps x runs"),
        ("--runs 0", "runs must be at least 1"),
        ("--workers 0", "workers must be at least 1"),
        ("--vary Tuna.gestation=999..1001", "Tuna.gestation must be at most 1,000"),
        ("--vary Tuna.count=10,5000", "do not fit"),
        ("--vary Tuna.gestation=9..3", "a range is LOW..HIGH"),
        ("--vary Tuna.gestation=3...9", "a range is LOW..HIGH"),
        ("--vary Tuna.gestation=1..inf", "a range is LOW..HIGH"),
        ("--vary Tuna.gestation=3 --vary tuna.gestation=4", "varied twice"),
        ("--vary SlowFish.gestation=3,4", "there is no SlowFish here"),
        ("--vary seed=1,2", "seed cannot be varied"),
        ("--plot p.png", "one or two varied settings"),
        ("--vary size=8,9 --plot no/p.png", "no such folder"),
    ],
)
def test_an_absurd_or_mistaken_sweep_is_refused_before_any_run(wator, options, cause):
    status, out, err = wator(f"sweep --steps 10 {options}")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
