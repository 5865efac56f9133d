import os
from pathlib import Path

import pytest

from wator.files.json_file import JsonFile


def test_a_value_comes_back_as_it_was_written_even_a_name_that_is_not_unicode(tmp_path):
    file = JsonFile(tmp_path / "new folder" / "fish.json", dict[str, tuple[Path, str]])
    value = {"Æl": (Path("caf\udce9.py"), "caf\udce9 鱼")}
    file.write(value)
    assert file.read() == value
    file.delete()
    assert file.read() is None


@pytest.mark.parametrize("damage", [b"", b"{", b"\xff", b"[]", b'{"a": "b"}', b"[" * 5000], ids=len)
def test_a_damaged_file_reads_as_none_and_is_left_alone(tmp_path, damage):
    path = tmp_path / "stars.json"
    path.write_bytes(damage)
    assert JsonFile(path, dict[str, int]).read() is None
    assert path.read_bytes() == damage


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("the disk is full")

    file = JsonFile(tmp_path / "stars.json", int)
    file.write(1)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="the disk is full"):
        file.write(2)
    assert file.read() == 1
    assert list(tmp_path.iterdir()) == [file.path]
