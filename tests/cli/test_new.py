"""`wator new`."""

from pathlib import Path

import pytest

from wator.files.starter import starter


@pytest.mark.parametrize(
    ("file", "name"), [("shy_fish.py", "ShyFish"), ("7b.py", "MyFish"), ("tuna.py", "MyFish")]
)
def test_it_writes_the_windows_starter_which_swims(wator, file, name):
    assert wator(f"new {file}").status == 0
    assert Path(file).read_text() == starter(name)
    rows = wator(f"run --steps 1 --plain --size 9 --fish {file} --add {name}=5").rows
    assert rows[0][name] == "5"


@pytest.mark.parametrize("file", ["mine.py", "mine.txt", "nowhere/mine.py"])
def test_it_never_writes_over_a_file_nor_where_it_cannot_be_loaded(wator, file):
    Path("mine.py").write_text("precious")
    before = set(Path().iterdir())
    assert wator(f"new {file}").status == 2
    assert (Path("mine.py").read_text(), set(Path().iterdir())) == ("precious", before)
