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


@pytest.mark.parametrize("line", ["new mine.py", "new mine.py --lesson SplitFish"])
def test_a_full_disk_leaves_no_file_so_that_a_second_try_works(wator, line):
    resource = pytest.importorskip("resource", reason="needs a limit on a file's size")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        result = wator(line)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.status, result.err) == (2, "wator: cannot write mine.py: File too large\n")
    assert not Path("mine.py").exists()
    assert wator(line).status == 0
