"""Opening and saving, in the format that a file's ending names."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from wator.errors import UserError
from wator.files import bundle, dat, scenario_file, snapshot
from wator.files.disk import DiskError, FilePath, atomic_write, check_writable, read_text
from wator.files.handout import Handout
from wator.files.scenario import Opened, Settings
from wator.model.ocean.ocean import Ocean
from wator.validation import checked

ZIP = ".zip"  # it is read as the file that it holds


class Format(NamedTuple):
    about: str  # as a file dialog says it
    read: Callable[[Path], Opened] | None
    write: Callable[[BinaryIO, Ocean], None] | None


def _read_snapshot(path: Path) -> Opened:
    living = [species for species in snapshot.missing_species(path) if species.count]
    if living:
        first = living[0]
        is_beside = snapshot.files_beside(path, [first])
        where = "which lies beside it" if is_beside else "which is not beside it"
        way_out = "load that file first (--fish, Load fish or load_species)"
        raise UserError(f"its {first.name} needs {first.file:.80}, {where}: {way_out}")
    with path.open("rb") as file:
        ocean = snapshot.read(file)
    return Opened(Settings.describing(ocean), ocean)


def _read_scenario(path: Path) -> Opened:
    return Opened(scenario_file.parse(read_text(path)))


def _read_dat(path: Path) -> Opened:
    return dat.parse(read_text(path))


def _write_png(file: BinaryIO, ocean: Ocean) -> None:
    file.write(ocean.to_png())


FORMATS = {
    ".wator": Format(
        "A snapshot: this exact moment, to go on from", _read_snapshot, snapshot.write
    ),
    ".toml": Format(
        "A scenario: the layout and settings as text, to edit or hand out",
        _read_scenario,
        scenario_file.write,
    ),
    ZIP: Format("To share: the ocean with its code and sprites, in one file", None, bundle.write),
    ".dat": Format("An ocean of the Marine Biology case study", _read_dat, None),
    ".png": Format("A block of color for each cell", None, _write_png),
}

# What each is, by its ending. What is savable opens again.
OPENABLE = {ending: each.about for ending, each in FORMATS.items() if each.read or ending == ZIP}
SAVABLE = {ending: about for ending, about in OPENABLE.items() if FORMATS[ending].write}
_WRITERS = {ending: each.write for ending, each in FORMATS.items() if each.write}
_READERS = {ending: each.read for ending, each in FORMATS.items() if each.read}


def load(path: FilePath, *, trust: bool = False) -> Ocean:
    """The ocean in a .wator, .toml, .dat or .zip file. The code in a zip runs only with `trust`."""
    opened = open_file(path, trust)
    with _naming(path):
        return opened.build() if opened.ocean is None else opened.ocean


def save(ocean: Ocean, path: FilePath) -> None:
    """Saves the exact state as .wator, or with its code as .zip, the layout as .toml, or a .png.

    A failure harms no file.
    """
    if not isinstance(ocean, Ocean):
        raise UserError("save takes the ocean first, and then the path")
    check_writable(path, *_WRITERS)
    with atomic_write(path) as file:
        _WRITERS[Path(path).suffix.lower()](file, ocean)


def read_settings(path: FilePath) -> Settings:
    """The settings in a file."""
    return open_file(path).settings


def read_handout(path: Path) -> Handout:
    """What a scenario says to its reader. Its species need not be loaded yet."""
    if path.suffix.lower() != ".toml":
        return Handout()
    with _naming(path):
        handout: Handout = checked("", Handout, scenario_file.fields_in(read_text(path)))
    return handout


def missing_files_beside(path: Path) -> list[Path]:
    """For a snapshot: the files beside it that would give it the species that it lacks."""
    if path.suffix.lower() != ".wator":
        return []
    try:
        return snapshot.files_beside(path, snapshot.missing_species(path))
    except (OSError, UserError):
        return []  # opening it says what is wrong


def open_file(path: FilePath, trust: bool = False) -> Opened:
    """What a file holds. Any fault is a ValueError that begins with the file's name."""
    with _naming(path):
        file = _existing(Path(path))
    shared = bundle.read(file) if file.suffix.lower() == ZIP else None
    with _naming(path):
        return _opened(shared.load(trust is True) if shared else file)


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    if not isinstance(path, str | PathLike):
        raise UserError(f"expected the name of a file, not {path!r:.40}")
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except OSError as error:
        raise DiskError(f"{path}: {error.strerror or error}") from None


def _existing(path: Path) -> Path:
    if path.is_dir():
        raise OSError(errno.EISDIR, "this is a folder, not a file")
    if not path.is_file():
        raise OSError(errno.ENOENT, "there is no such file")
    return path


def _opened(path: Path) -> Opened:
    ending = path.suffix.lower()
    if ending == ".py":
        raise UserError("this is code, not an ocean: load it with --fish, or Load fish")
    if ending not in _READERS:
        raise UserError("Wator opens files that end in .toml, .wator, .zip or .dat")
    return _READERS[ending](path)
