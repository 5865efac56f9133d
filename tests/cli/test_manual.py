"""The examples in the pages on files, commands and experiments work as written."""

import re
from pathlib import Path

import pytest

from wator import load
from wator.model.ocean.text_picture import LETTERS

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("ending", ["toml", "dat"])
def test_the_example_files_open(ending):
    for text in examples("files.md", ending):
        Path(f"example.{ending}").write_text(text)
        assert len(list(load(f"example.{ending}"))) >= 3


def test_the_table_of_letters_is_whole():
    listed = re.findall(r"\| `([A-Z]\w?)` \| (\w+) ", (DOCS / "files.md").read_text("utf-8"))
    assert dict(listed) == LETTERS


@pytest.mark.parametrize("page", ["files.md", "experiments.md", "sweeps.md", "python.md"])
def test_the_python_examples_run(page):
    for code in examples(page, "python"):
        exec(code, {})


def test_the_run_examples_run(wator):
    for line in examples("command-line.md", "sh")[0].splitlines():
        assert wator(line.removeprefix("wator").replace("--steps 60", "--steps 2")).rows


def test_the_example_with_a_file_writes_its_table_and_its_plot(wator):
    pytest.importorskip("matplotlib")
    line = examples("sweeps.md", "sh")[0].removeprefix("wator")
    assert wator(f"{line} --runs 2 --workers 1").status == 0
    assert "Shark.hunger_mean" in Path("hunger.csv").read_text()
    assert Path("hunger.png").exists()


def test_the_modelers_first_run_and_own_model_work_as_written(wator):
    [grazer] = [each for each in examples("writing-a-fish.md", "python") if "Grazer" in each]
    Path("grazer.py").write_text(grazer)
    run, *_, own = (text.removeprefix("wator") for text in examples("experiments.md", "sh"))
    assert len(wator(run).rows) == 1001
    assert len(wator(f"{own} --workers 1").rows) == 25


def test_the_worked_experiment_finds_its_three_regions_in_small(wator):
    pytest.importorskip("matplotlib")
    _, sweep, replay, _ = (text.removeprefix("wator") for text in examples("experiments.md", "sh"))
    small = sweep.partition("--out")[0].replace("1..12", "1,5,12").replace("2..14", "2,8")
    rows = wator(f"{small} --runs 2 --workers 1").rows
    assert len(rows) == 12
    for row in rows:
        starvation, gestation = int(row["Shark.starvation"]), int(row["Shark.gestation"])
        alive = [name for name in ("Tuna", "Shark") if not row[f"{name}_extinct"]]
        below = ["Shark"] if gestation < starvation else ["Tuna", "Shark"]
        assert alive == (["Tuna"] if starvation == 1 else below)
    assert f"--seed {rows[0]['seed']} " in replay
    assert wator(replay).rows[-1]["Tuna"] == rows[0]["Tuna"]
