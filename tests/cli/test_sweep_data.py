"""`wator sweep` with one's own numbers, and with a file that it can go on with."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wator import Settings, sweep

GRAZER = """
from wator import Layer, Setting, Tuna

plankton = Layer("plankton")

class Grazer(Tuna):
    greed = Setting(0.5, low=0, high=1)
    energy = 0.0
    nickname = "none yet"

    def act(self):
        self.energy += self.greed * plankton[self.location]
        self.nickname = self.nickname
"""
OWN = "sweep --fish grazer.py --size 4 --set Grazer.density=0.5 --sharks 0 --steps 2 --workers 1"
SWEEP = "sweep --size 10 --steps 30 --runs 2 --vary Shark.starvation=1,5,9 --workers 1"
TABLE = Path("t.csv")
DIGEST = Path("t.csv.digest")


@pytest.fixture(autouse=True)
def grazer(folder):
    Path("grazer.py").write_text(GRAZER)


def test_ones_own_settings_can_be_set_varied_and_measured(wator):
    means = "--mean grazer.energy --mean plankton"
    for options in (
        "--set plankton.grow=0.25 --vary Grazer.greed=0.5,1",
        "--set Grazer.greed=1 --vary plankton.grow=0.125,0.25",
    ):
        rows = wator(f"{OWN} {means} {options}").rows
        assert [row["Grazer.energy_mean"] for row in rows] == ["0.125", "0.25"]
        assert (rows[1]["plankton_mean"], rows[1]["Grazer"]) == ("0.5", "8")


def test_the_mean_of_no_fish_is_empty(wator):
    rows = wator(f"{OWN} --mean Grazer.energy --vary Grazer.density=0,0.25").rows
    assert [(row["Grazer"], row["Grazer.energy_mean"]) for row in rows] == [("0", ""), ("4", "0.0")]


def test_text_stays_text_in_a_spreadsheet_and_comes_back(wator):
    line = f'{OWN} --seed 1 --vary Grazer.nickname==1+1,"Bo",@x'
    assert [row["Grazer.nickname"] for row in wator(line).rows] == ["'=1+1", '"Bo"', "'@x"]
    assert [wator(f"{line} --out t.csv").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mean Grazer.greed", "each has age, hunger, row, col, energy"),
        ("--mean energy", "there is no layer 'energy'"),
        ("--mean Shark.hunger", "there is no Shark here"),
        ("--mean Grazer.nickname", "things other than numbers"),
        ("--until 100", 'until is "extinct"'),
        ("--out t.txt", "must end in .csv"),
        ("--out no/t.csv", "no such folder"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(wator, options, cause):
    status, _, err = wator(f"{OWN} --out t.csv {options}")
    assert (status, TABLE.exists()) == (2, False)
    assert cause in err


@pytest.mark.parametrize("options", ["", "--every 7 --burn-in 3 --until extinct --mean Tuna.age"])
def test_a_table_that_was_cut_anywhere_is_finished_as_if_it_never_was(wator, options):
    whole = wator(f"{SWEEP} {options} --seed 1").out.encode()
    second_row = whole.index(b"\n", whole.index(b"\n") + 1) + 1
    line_ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    for length in [*range(0, len(whole), 53), *line_ends]:
        TABLE.write_bytes(whole[:length])
        seed = "--seed 1" if length < second_row else ""
        assert wator(f"{SWEEP} {options} {seed} --out t.csv")[:2] == (0, "")
        assert TABLE.read_bytes() == whole


@pytest.mark.parametrize("options", ["", "--every 7 --until extinct --mean Tuna.age"])
def test_more_runs_are_added_to_a_table(wator, options):
    wator(f"{SWEEP} {options} --seed 1 --out t.csv")
    assert "has 6 of the 12 runs" in wator(f"{SWEEP} {options} --runs 4 --out t.csv").err
    assert TABLE.read_text() == wator(f"{SWEEP} {options} --runs 4 --seed 1").out


def test_runs_that_were_added_before_an_interruption_are_kept():
    options = {"steps": 9, "every": 3, "vary": {"wrap": [True, False]}, "seed": 1, "workers": 1}
    small = Settings(rows=8, cols=8)
    whole = sweep(small, runs=4, out="whole.csv", **options)
    sweep(small, runs=2, out=TABLE, **options)
    before = TABLE.read_bytes()
    with pytest.raises(ZeroDivisionError):
        sweep(small, runs=4, out=TABLE, on_row=lambda row: 1 / (row != whole[12]), **options)
    interrupted = TABLE.read_bytes()
    assert interrupted.startswith(before)
    assert interrupted.count(b"\n") == 1 + 6 * 4
    for length in range(len(before), len(interrupted) + 1, 31):
        TABLE.write_bytes(interrupted[:length])
        assert sweep(small, runs=4, out=TABLE, **options) == whole
        assert TABLE.read_bytes() == Path("whole.csv").read_bytes()


KILLED_AT_A_ROW = """
import itertools, os, wator
rows = itertools.count()
wator.sweep(
    steps=30, runs=20, workers=1, seed=1, out="t.csv",
    on_row=lambda row: next(rows) == 5 and os.kill(os.getpid(), 9),
)
"""


def test_a_sweep_that_is_killed_goes_on(wator):
    line = "sweep --steps 30 --runs 20 --workers 1 --seed 1"
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_ROW]).returncode
    assert len(TABLE.read_text().splitlines()) == 7
    assert wator(f"{line} --out t.csv").status == 0
    assert TABLE.read_text() == wator(line).out


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("--seed 2", "row 1 has seed"),
        ("--size 11", "a change in the settings"),
        ("--steps 31", "a change in the steps"),
        ("--runs 1", "it has more than 3 runs"),
        ("--burn-in 1", "burn-in"),
        ("--every 30", "every"),
        ("--until extinct", "a change in until"),
        ("--tuna-gestation 9", "a change in the settings"),
        ("--mean Tuna.age", "its first line is not"),
        ("--fish lazy.py", "a change in the species' code"),
    ],
)
def test_another_sweeps_file_is_refused_and_kept(wator, other, cause):
    Path("lazy.py").write_text("import wator\nclass Tuna(wator.Tuna):\n    def act(self): pass")
    wator(f"{SWEEP} --seed 1 --out t.csv")
    TABLE.write_text(TABLE.read_text()[:-5])
    before = TABLE.read_text(), DIGEST.read_text()
    status, _, err = wator(f"{SWEEP} --out t.csv {other}")
    assert (status, TABLE.read_text(), DIGEST.read_text()) == (2, *before)
    assert "t.csv is not from this sweep" in err
    assert cause in err


def test_threads_workers_and_plain_python_may_change_on_the_way(wator):
    wator(f"{SWEEP} --out t.csv")
    whole = TABLE.read_text()
    TABLE.write_text(whole[:-60])
    assert wator(f"{SWEEP} --out t.csv --plain --threads 2").status == 0
    assert TABLE.read_text() == whole


@pytest.mark.parametrize("digest", [None, "", "[1]", "{}"])
def test_a_table_with_no_digest_goes_on_only_if_every_run_comes_out_the_same(wator, digest):
    whole = wator(f"{SWEEP} --seed 1").out
    lines = whole.splitlines(keepends=True)
    cells = lines[3].split(",")
    cells[3] = "999"
    edited = "".join([*lines[:3], ",".join(cells), lines[4]])
    if digest is not None:
        DIGEST.write_text(digest)
    TABLE.write_text(edited)
    status, _, err = wator(f"{SWEEP} --seed 1 --out t.csv")
    assert (status, TABLE.read_text(), DIGEST.exists()) == (2, edited, digest is not None)
    assert "comes out differently" in err
    TABLE.write_text("".join(lines[:5]))
    assert "runs are repeated" in wator(f"{SWEEP} --seed 1 --out t.csv").err
    assert TABLE.read_text() == whole
    assert "runs are repeated" not in wator(f"{SWEEP} --seed 1 --out t.csv").err


WITH_LONG_SEEDS = """\
Shark.starvation,seed,steps,Tuna,Tuna_mean,Tuna_extinct,Shark,Shark_mean,Shark_extinct
2,675892716031,9,22,19.5,,0,2.2,8
5,675892716032,9,19,19.4,,4,4.3,
"""


@pytest.mark.parametrize("seed", ["", "--seed 1"])
def test_a_table_with_long_seeds_and_no_digest_is_still_read_and_plotted(wator, seed):
    line = f"sweep --size 8 --steps 9 --vary Shark.starvation=2,5 --workers 1 {seed} --out t.csv"
    TABLE.write_text(WITH_LONG_SEEDS)
    assert wator(f"{line} --tuna-gestation 1").status == 2
    assert wator(f"{line} --plot p.png").status == 0
    assert TABLE.read_text() == WITH_LONG_SEEDS
    assert Path("p.png").exists()


def test_a_digest_does_not_vouch_for_rows_that_were_put_in_place_of_its_own(wator):
    wator(f"{SWEEP} --seed 1 --out t.csv")
    TABLE.write_text(wator(f"{SWEEP} --seed 1 --tuna-gestation 2").out)
    assert "comes out differently" in wator(f"{SWEEP} --seed 1 --out t.csv").err


def test_seeds_are_short_enough_for_a_spreadsheet_and_differ():
    for seed in range(20):
        rows = sweep(Settings(rows=4, cols=4), steps=0, runs=3, seed=seed, workers=1)
        assert len({row["seed"] for row in rows}) == 3
        assert all(row["seed"] < 2**32 for row in rows)


@pytest.mark.parametrize(("separator", "name"), [(";", "semicolons"), ("\t", "tabs")])
def test_another_separator_is_named(wator, separator, name):
    wator(f"{SWEEP} --out t.csv")
    saved = TABLE.read_text().replace(",", separator)
    TABLE.write_text(saved)
    status, _, err = wator(f"{SWEEP} --out t.csv")
    assert (status, TABLE.read_text()) == (2, saved)
    assert f"t.csv has {name} between its cells" in err


@pytest.mark.parametrize("value", [np.arange(2000), [1, 2], {"a": 1}, 1j])
def test_a_measure_that_no_cell_holds_whole_is_refused_with_a_file(value):
    options = {"steps": 1, "workers": 1, "measure": {"all": lambda _: value}}
    assert np.array_equal(sweep(**options)[0]["all"], value)
    with pytest.raises(ValueError, match=f"'all' gave a value of type {type(value).__name__}"):
        sweep(out=TABLE, **options)
    assert not TABLE.exists() and not DIGEST.exists()


def test_every_measure_comes_back_from_the_file_as_it_was():
    values = [None, True, -3, 2**70, 0.1 + 0.2, "007", "'007", "-1", "nan", "true", "=A1", "'tis"]
    values += ['a,"b"\nc', "x" * 200_000]
    measure = {f"m{place}": lambda _, value=value: value for place, value in enumerate(values)}
    options = {"steps": 1, "runs": 3, "workers": 1, "measure": measure, "out": TABLE}
    assert repr(sweep(**options)) == repr(sweep(**options))


@pytest.mark.parametrize("data", [b"my notes", b"a,b\n1,2\n", b"\xff\xfe\n"])
def test_any_other_file_is_refused_and_kept(wator, data):
    TABLE.write_bytes(data)
    assert (wator(f"{SWEEP} --out t.csv").status, TABLE.read_bytes()) == (2, data)


def test_a_table_that_cannot_be_added_to_may_be_open_elsewhere(wator, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", as_on_windows)
    status, _, err = wator(f"{SWEEP} --plain --out t.csv")
    assert status == 2
    assert "t.csv: it may be open in another program" in err


def test_python_gets_every_row_and_repeats_only_the_first_and_last_runs():
    seeds = []
    measure = {"=half": lambda ocean: seeds.append(ocean.seed) or ocean.steps / 2}
    options = {"steps": 5, "vary": {"wrap": [True, False]}, "runs": 3, "measure": measure}
    rows = sweep(Settings(rows=9, cols=9), out=TABLE, workers=1, **options)
    lines = TABLE.read_text().replace("True", "TRUE").splitlines()
    TABLE.write_text("\ufeff" + "\r\n".join(lines[:5]) + "\r\n", "utf-8")  # as a spreadsheet saves
    seeds.clear()
    assert sweep(Settings(rows=9, cols=9), out=TABLE, workers=1, **options) == rows
    assert [seed - seeds[0] for seed in seeds] == [0, 1, 3, 5]
