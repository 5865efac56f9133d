"""The one way to read a zip, which may have come from anyone.

All of it is checked and unpacked in memory first, so a zip that is refused writes nothing.
"""

import io
import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from wator.errors import UserError
from wator.files.disk import DiskError

# The limits are on a zip together with the zips inside it.
MAX_BYTES = 250 * 2**20
MAX_FILES = 20_000
MAX_NESTING = 3
MAX_FOLDER_DEPTH = 40

ENTRY_SIGNATURE = b"PK\x01\x02"  # begins each entry in a zip's list of files
ENCRYPTED_FLAG = 0x1
UTF8_FLAG = 0x800
# zipfile unpacks the other methods with no limit on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class TooLarge(UserError):
    """Past a limit. It refuses the whole zip, even when a zip inside it is the cause."""


@dataclass
class Archive:
    """What a zip holds. A zip inside it is a folder of the same name, as in sam.zip/fish.py.

    A zip inside that cannot be read is in `refused`, with the cause, and gives no files.
    """

    files: dict[PurePosixPath, bytes] = field(default_factory=dict)
    refused: dict[PurePosixPath, str] = field(default_factory=dict)

    def unpack(self, folder: Path) -> None:
        """Writes all of the files or none, into a folder that must not exist yet."""
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            raise DiskError(f"cannot make the folder {folder}: {error.strerror}") from None
        try:
            for name, data in self.files.items():
                path = folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(data)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise DiskError(f"cannot unpack {name}: {error.strerror}") from None


def read(path: Path) -> Archive:
    """What the zip at a path holds. A UserError names the zip and why it is refused."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLarge(f"the zip is too large: the limit is {MAX_BYTES // 2**20} MB")
        return _Reader().read(path.read_bytes())
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None
    except OSError as error:
        raise DiskError(f"cannot read {path}: {error.strerror}") from None


class _Reader:
    """Reads a zip and the zips inside it, against one allowance."""

    def __init__(self) -> None:
        self.bytes_left = MAX_BYTES
        self.files_left = MAX_FILES

    def read(self, data: bytes, nesting: int = 1) -> Archive:
        if nesting > MAX_NESTING:
            raise UserError(f"zips are inside zips more than {MAX_NESTING} deep")
        archive = Archive()
        for name, content in self._files(data).items():
            if name.suffix.lower() != ".zip":
                archive.files[name] = content
                continue
            try:
                inner = self.read(content, nesting + 1)
            except TooLarge as error:
                raise TooLarge(f"{name}: {error}") from None
            except UserError as error:
                archive.refused[name] = str(error)
            else:
                archive.files |= {name / path: held for path, held in inner.files.items()}
                archive.refused |= {name / path: why for path, why in inner.refused.items()}
        return archive

    def _files(self, data: bytes) -> dict[PurePosixPath, bytes]:
        # Counted in the raw bytes, since zipfile would take long over a list of millions.
        self._check_room(files=data.count(ENTRY_SIGNATURE), size=0)
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as opened:
                entries = opened.infolist()
                if sum(entry.compress_size for entry in entries) > len(data):
                    raise zipfile.BadZipFile("its files overlap, or are cut short")
                size = sum(entry.file_size for entry in entries)
                self._check_room(files=len(entries), size=size)
                self.files_left -= len(entries)
                self.bytes_left -= size
                named = _by_name(entries)
                return {name: _content(opened, entry) for name, entry in named.items()}
        except UserError:
            raise
        except DAMAGE as error:
            cause = str(error) or "it is cut short"
            raise UserError(f"the zip is damaged: {cause}") from None

    def _check_room(self, files: int, size: int) -> None:
        if files > self.files_left:
            raise TooLarge(f"the zip has too many files: the limit is {MAX_FILES:,}")
        if size > self.bytes_left:
            raise TooLarge(f"the zip is too large: the limit is {MAX_BYTES // 2**20} MB, unpacked")


def _by_name(entries: list[zipfile.ZipInfo]) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """The entries that are files, less the notes that a Mac adds to each zip."""
    named = {}
    for entry in entries:
        name = _checked_name(entry)
        is_folder = entry.filename.endswith(("/", "\\")) or not name.parts
        if is_folder or name.parts[0] == "__MACOSX":
            continue
        if name in named:
            raise UserError(f"the zip is damaged: it holds {name} twice")
        if entry.flag_bits & ENCRYPTED_FLAG:
            raise UserError("the zip is encrypted. Zip the files again, with no password")
        if entry.compress_type not in METHODS:
            raise UserError("the zip is compressed in an unusual way. Zip it again, with Deflate")
        named[name] = entry
    return named


def _checked_name(entry: zipfile.ZipInfo) -> PurePosixPath:
    text = entry.filename
    if not entry.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):  # a Mac writes UTF-8, and does not say so
            text = text.encode("cp437").decode()
    name = PurePosixPath(text.replace("\\", "/"))  # PowerShell writes backslashes
    if len(name.parts) > MAX_FOLDER_DEPTH:
        raise UserError(f"the zip has folders more than {MAX_FOLDER_DEPTH} deep")
    # Windows drops the dots and spaces at the end of a name.
    goes_up = any(not part.strip(". ") for part in name.parts)
    names_a_drive = any(PureWindowsPath(part).drive for part in name.parts)
    if name.is_absolute() or goes_up or names_a_drive:
        raise UserError(f"the zip has a path that leads outside it: {text!r}")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise UserError(f"the zip has a link, which could lead outside it: {text!r}")
    return name


def _content(opened: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more is unpacked than the header claims. If it claims too little, the checksum fails."""
    with opened.open(entry) as file:
        return file.read(entry.file_size + 1)
