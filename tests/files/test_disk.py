"""A file is always either the old one or the new one."""

import errno
import io
import os
import subprocess
import sys

import pytest

from wator import Ocean, Tuna, load, save
from wator.files import atomic_write, write_counts

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and files")

KILL_WHILE_SAVING = """
import os, random, signal, sys, time
from pathlib import Path
from wator import Ocean, Tuna, load, save

path, oceans = Path(sys.argv[1]), [Ocean(300, seed=seed) for seed in (1, 2)]
for ocean in oceans:
    ocean.populate(Tuna, 30_000)
    save(ocean, path)
pauses, interrupted = random.Random(1), 0
while interrupted < 200:
    if not (child := os.fork()):
        while True:
            for ocean in oceans:
                save(ocean, path)
    time.sleep(pauses.uniform(0.002, 0.02))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    assert load(path) in oceans
    for draft in path.parent.glob(".*.tmp"):
        interrupted += 1
        draft.unlink()
"""


@posix_only
def test_200_kills_in_the_middle_of_saving_lose_no_file(tmp_path):
    command = [sys.executable, "-c", KILL_WHILE_SAVING, tmp_path / "reef.wator"]
    subprocess.run(command, check=True, timeout=300)


@pytest.fixture
def saved(tmp_path):
    save(Ocean(4, seed=1), tmp_path / "reef.wator")
    return tmp_path / "reef.wator"


@posix_only
def test_a_write_that_runs_out_of_room_leaves_the_old_file_and_no_other(saved):
    import resource

    ocean = Ocean(300)
    ocean.populate(Tuna, 30_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"cannot write .*reef\.wator: File too large"):
            save(ocean, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert load(saved) == Ocean(4, seed=1)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_disk_that_is_found_full_only_on_syncing_leaves_the_old_file(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ValueError, match="No space left"):
        save(Ocean(9), saved)
    assert load(saved) == Ocean(4, seed=1)


def test_ctrl_c_during_a_write_leaves_the_old_file_and_no_other(saved):
    with pytest.raises(KeyboardInterrupt), atomic_write(saved) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert load(saved) == Ocean(4, seed=1)
    assert list(saved.parent.iterdir()) == [saved]


@posix_only
def test_saving_keeps_a_link_and_the_files_permissions(saved):
    saved.chmod(0o600)
    link = saved.with_name("link.wator")
    link.symlink_to(saved)
    save(Ocean(9), link)
    assert link.is_symlink()
    assert (load(saved).rows, saved.stat().st_mode & 0o777) == (9, 0o600)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("missing/reef.wator", "no such folder"),
        ("folder.wator", "not an ordinary file"),
        ("reef.dat", r"must end in \.wator or \.toml"),
    ],
)
def test_a_place_that_cannot_take_an_ocean_is_named(tmp_path, name, reason):
    (tmp_path / "folder.wator").mkdir()
    with pytest.raises(ValueError, match=reason):
        save(Ocean(3), tmp_path / name)


def test_a_missing_file_or_an_unknown_kind_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"reef\.toml: there is no such file"):
        load(tmp_path / "reef.toml")
    with pytest.raises(ValueError, match="this is a folder"):
        load(tmp_path)
    (tmp_path / "reef.txt").touch()
    with pytest.raises(ValueError, match=r"end in \.toml, \.wator, \.zip or \.dat"):
        load(tmp_path / "reef.txt")


def test_the_population_table_has_a_row_for_each_step():
    file = io.BytesIO()
    write_counts(file, [7, 8], {"Tuna": [100_000_000, 0], "Shark": [3, 4]})
    assert file.getvalue() == b"step,Tuna,Shark\n7,100000000,3\n8,0,4\n"


def test_a_file_that_cannot_be_replaced_may_be_open_elsewhere(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("pathlib.Path.replace", as_on_windows)
    with (
        pytest.raises(OSError, match=r"counts\.csv: it may be open in another program"),
        atomic_write(tmp_path / "counts.csv"),
    ):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_is_held_open_is_kept(saved):
    with saved.open("rb"), pytest.raises(OSError, match="it may be open in another program"):
        save(Ocean(9), saved)
    assert (load(saved).rows, list(saved.parent.iterdir())) == (4, [saved])
