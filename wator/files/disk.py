"""Reading text within its limit, and writing so that a file is either the old one or the new."""

import errno
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wator.errors import UserError
from wator.validation import MAX_TEXT_BYTES

FilePath = str | os.PathLike[str]


class DiskError(OSError, UserError):
    """A file could not be read or written."""


def read_text(path: Path) -> str:
    """A UTF-8 file's text, with no BOM, and every kind of line end as a newline."""
    with path.open("rb") as file:
        return decoded(file.read(MAX_TEXT_BYTES + 1))


def decoded(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise UserError(f"a text file is at most {MAX_TEXT_BYTES // 2**20} MB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise UserError("this is not UTF-8 text; save it again as UTF-8") from None


@contextmanager
def atomic_write(path: FilePath, waits_for_disk: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole and on the disk.

    Without waiting for the disk it is much quicker, and outlives a crash but not a power cut.
    """
    check_writable(path)
    target = Path(path).resolve()  # so that a link stays a link
    draft = target.with_name(f".wator-{secrets.token_hex(8)}.tmp")
    with failing_to_write(path):
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                if waits_for_disk:
                    file.flush()
                    os.fsync(file.fileno())
            with maybe_open_elsewhere():
                draft.replace(target)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


@contextmanager
def maybe_open_elsewhere() -> Iterator[None]:
    try:
        yield
    except PermissionError as error:  # all that Windows says of a file that a spreadsheet holds
        reason = "it may be open in another program; close it there, and try again"
        raise OSError(error.errno, reason) from error


def write_new(path: Path, text: str) -> None:
    """Writes a text file, but never over one that is there. A failure leaves no file."""
    with failing_to_write(path):
        try:
            file = path.open("x", encoding="utf-8")
        except FileExistsError:
            raise UserError(f"{path} already exists; choose another name") from None
        try:
            with file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


def check_writable(path: FilePath, *endings: str) -> None:
    """Refuses a place that cannot take a file, so that long work need not end in that refusal."""
    if endings and Path(path).suffix.lower() not in endings:
        raise UserError(f"cannot write {path}: the name must end in {' or '.join(endings)}")
    with failing_to_write(path):
        target = Path(path).resolve()
        if not target.parent.is_dir():
            raise OSError(errno.ENOENT, "there is no such folder")
        if target.exists() and not target.is_file():
            raise OSError(errno.EISDIR, "it is not an ordinary file")
        if not all(os.access(p, os.W_OK) for p in (target.parent, target) if p.exists()):
            raise OSError(errno.EACCES, "it is read-only")


@contextmanager
def failing_to_write(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (DiskError, BrokenPipeError):
        raise  # these are about some other file
    except OSError as error:
        raise DiskError(f"cannot write {path}: {error.strerror or error}") from error
