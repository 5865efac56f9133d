"""Opening and saving, in the format that a file's ending names."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from wator.errors import UserError
from wator.files import dat, scenario_file, snapshot
from wator.files.disk import DiskError, FilePath, atomic_write, check_writable, read_text
from wator.files.handout import Handout
from wator.files.scenario import Opened, Settings
from wator.model.ocean.ocean import Ocean
from wator.validation import checked

_WRITERS: dict[str, Callable[..., object]] = {
    ".wator": snapshot.write,
    ".toml": scenario_file.write,
}
SAVABLE = tuple(_WRITERS)  # those that open again
_WRITERS[".png"] = lambda file, ocean: file.write(ocean.to_png())


def load(path: FilePath) -> Ocean:
    """The ocean in a .wator snapshot, a .toml scenario or a case study .dat file."""
    opened = open_file(path)
    with _naming(path):
        return opened.build() if opened.ocean is None else opened.ocean


def save(ocean: Ocean, path: FilePath) -> None:
    """Saves the exact state as .wator, the layout as .toml, or a .png. A failure harms no file."""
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


def open_file(path: FilePath) -> Opened:
    """What a file holds. Any fault is a ValueError that begins with the file's name."""
    with _naming(path):
        return _opened(Path(path))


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


def _opened(path: Path) -> Opened:
    if path.is_dir():
        raise OSError(errno.EISDIR, "this is a folder, not a file")
    if not path.is_file():
        raise OSError(errno.ENOENT, "there is no such file")
    match path.suffix.lower():
        case ".toml":
            return Opened(scenario_file.parse(read_text(path)))
        case ".dat":
            return dat.parse(read_text(path))
        case ".wator":
            with path.open("rb") as file:
                ocean = snapshot.read(file)
            return Opened(Settings.describing(ocean), ocean)
        case ".py":
            raise UserError("this is code, not an ocean: load it with --fish, or Load fish")
    raise UserError("Wator opens files that end in .toml, .wator or .dat")
