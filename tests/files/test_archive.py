import io
import random
import stat
import struct
import tracemalloc
import zipfile
from pathlib import PurePosixPath

import pytest

from wator.errors import UserError
from wator.files import archive


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as opened:
        for name, data in files.items():
            opened.writestr(name, data)
    return buffer.getvalue()


def with_header_field(data, offset, form, value):
    changed = bytearray(data)
    struct.pack_into(form, changed, data.index(archive.ENTRY_SIGNATURE) + offset, value)
    return bytes(changed)


@pytest.fixture
def read(tmp_path):
    def read_bytes(data):
        (tmp_path / "class.zip").write_bytes(data)
        return archive.read(tmp_path / "class.zip")

    return read_bytes


def names(found):
    return sorted(map(str, found.files))


def test_a_zip_inside_a_zip_unpacks_as_a_folder(read, tmp_path):
    found = read(zipped({"jo/": "", "jo/a.py": "A", "sam.zip": zipped({"b.py": "B"})}))
    found.unpack(tmp_path / "out")
    assert names(found) == ["jo/a.py", "sam.zip/b.py"]
    assert (tmp_path / "out/sam.zip/b.py").read_text() == "B"


def test_zips_from_powershell_and_from_a_mac_read_like_any_other(read):
    data = zipped({"jo\\a.py": "", "Jos__.py": "", "__MACOSX/._sam.zip": "notes"})
    found = read(data.replace(b"Jos__", "José".encode()))
    assert names(found) == ["José.py", "jo/a.py"]
    assert not found.refused


@pytest.mark.parametrize(
    "name", ["../a.py", "a/../../b", "/a.py", "..\\a.py", "\\\\a\\b", "C:a", "a/C:/b", ".. /a"]
)
def test_a_path_that_leads_outside_is_refused(read, name):
    with pytest.raises(UserError, match=r"class\.zip: .* leads outside"):
        read(zipped({"fine.py": "", name: ""}))


def test_a_link_is_refused(read):
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    with pytest.raises(UserError, match="link"):
        read(zipped({link: ".."}))


def test_a_zip_that_cannot_be_unpacked_says_why(read):
    with pytest.raises(UserError, match="encrypted"):
        read(with_header_field(zipped({"a.py": "A"}), 8, "<H", archive.ENCRYPTED_FLAG))
    with pytest.raises(UserError, match="Deflate"):
        read(zipped({"a.py": "A"}, zipfile.ZIP_BZIP2))
    with pytest.raises(UserError, match="twice"):
        read(zipped({"a.py": "A", "./a.py": "B"}))


def test_the_limits_count_the_zips_inside(read, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 2**20)
    monkeypatch.setattr(archive, "MAX_FILES", 10)
    large = zipped({"a": bytes(600_000)})
    many = zipped(dict.fromkeys("abcde", ""))
    assert len(read(zipped({"1.zip": large, "2.zip": many})).files) == 6
    with pytest.raises(UserError, match=r"2\.zip: the zip is too large: the limit is 1 MB"):
        read(zipped({"1.zip": large, "2.zip": large}))
    with pytest.raises(UserError, match="too many files: the limit is 10"):
        read(zipped({"1.zip": many, "2.zip": many}))


def test_a_header_that_claims_too_little_unpacks_no_more_than_it_claims(read):
    data = with_header_field(zipped({"a": bytes(20 * 2**20)}), 24, "<I", 10)
    tracemalloc.start()
    with pytest.raises(UserError, match="damaged"):
        read(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20


def test_a_bad_zip_inside_is_named_and_the_rest_is_read(read):
    deep = zipped({"a.py": ""})
    for _ in range(archive.MAX_NESTING - 1):
        deep = zipped({"in.zip": deep})
    found = read(zipped({"jo.py": "", "sam.zip": zipped({"../a": ""}), "cy.zip": deep}))
    assert names(found) == ["jo.py"]
    assert "leads outside" in found.refused[PurePosixPath("sam.zip")]
    assert "deep" in found.refused[PurePosixPath("cy.zip/in.zip/in.zip")]


def test_damage_anywhere_is_refused_or_harmless(read):
    data = zipped({"a.py": "A" * 50, "b/c.py": "C" * 50})
    dice = random.Random(0)
    for position in range(len(data)):
        changed = bytearray(data)
        changed[position] ^= dice.randrange(1, 256)
        for damaged in (bytes(changed), data[:position]):
            try:
                found = read(damaged)
            except UserError:
                continue
            assert set(found.files.values()) <= {b"A" * 50, b"C" * 50}


def test_unpacking_overwrites_nothing_and_leaves_nothing_when_it_fails(read, tmp_path):
    with pytest.raises(UserError, match="cannot make the folder"):
        read(zipped({"class.zip.txt": ""})).unpack(tmp_path)
    with pytest.raises(UserError, match="cannot unpack a/b"):
        read(zipped({"a": "", "a/b": ""})).unpack(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]
