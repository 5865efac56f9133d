"""The .wator snapshot: a line that names the format, then one gzip stream.

The stream holds a line of JSON and then the arrays that it implies, in order of name. An array is
stored in planes: the lowest byte of every item, then the next byte of every item, and so on. Like
bytes then lie together, so that zlib's fastest strategy also gives the smallest file.
"""

import gzip
import json
import logging
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wator.errors import UserError
from wator.files.gallery import is_ours, load_gallery_species
from wator.files.needed_files import file_name_of, not_imported, stays_inside
from wator.model.fish.registry import known_classes
from wator.model.ocean.ocean import Ocean
from wator.model.ocean.saving import (
    MAX_SHARED_BYTES,
    SpeciesHeader,
    checked_header,
    expected_arrays,
)

MAGIC = b"wator snapshot "
FORMAT = 3  # formats 1 and 2 are the same, with other keys in their headers and fewer arrays
MAX_FORMAT_DIGITS = 8
MAX_HEADER_BYTES = 2 * 2**20
BLOCK_BYTES = 2**20
GZIP_WINDOW = 16 + zlib.MAX_WBITS  # how zlib is asked for gzip's wrapper, which has a CRC


def write(file: BinaryIO, ocean: Ocean) -> None:
    """Writes the exact state of an ocean."""
    header, arrays = ocean.to_state()
    for saved, species in zip(header["species"], ocean.species, strict=True):
        source = None if is_ours(species) else file_name_of(species)
        if source:
            saved["file"] = str(source)
    if len(json.dumps(header)) >= MAX_HEADER_BYTES:
        raise UserError("the fish remember more text than a snapshot can hold")
    if header["shared_bytes"] > MAX_SHARED_BYTES:
        raise UserError(f"the fish share over {MAX_SHARED_BYTES // 2**20} MB, a snapshot's limit")
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=GZIP_WINDOW, strategy=zlib.Z_RLE)
    file.write(b"%s%d\n" % (MAGIC, FORMAT))
    file.write(packer.compress(json.dumps(header).encode() + b"\n"))
    for name in sorted(arrays):
        array = arrays[name]
        for plane in _planes(array.astype(array.dtype.newbyteorder("<"), copy=False)):
            file.write(packer.compress(np.ascontiguousarray(plane).data))
    file.write(packer.flush())


def read(file: BinaryIO) -> Ocean:
    """The ocean in a snapshot. Nothing is unpacked beyond what a checked header calls for."""
    with _stream_in(file) as stream:
        header = _read_header(stream)
        expected = expected_arrays(header)
        arrays = {name: _read_array(stream, *expected[name]) for name in sorted(expected)}
        if stream.read(1):
            raise UserError("the snapshot is damaged: it holds more than its header says")
    if loaded := load_gallery_species(species["name"] for species in header["species"]):
        logging.getLogger("wator").warning(
            "Using the gallery's %s. If you have your own copy, load it.", ", ".join(loaded)
        )
    return Ocean.from_state(header, arrays)


def own_species(file: BinaryIO) -> list[SpeciesHeader]:
    """The user's species in a snapshot. They need not be loaded."""
    with _stream_in(file) as stream:
        header = checked_header(_read_header(stream))
    return [species for species in header.species if species.own]


def missing_species(path: Path) -> list[SpeciesHeader]:
    """Those whose file must be loaded first. A gallery's class of the same name is another fish."""
    with path.open("rb") as file:
        named = [species for species in own_species(file) if species.file]
    loaded = {name for name, species in known_classes().items() if not is_ours(species)}
    missing = [species for species in named if species.name not in loaded]
    return missing if any(species.count for species in missing) else []


def files_beside(path: Path, species: list[SpeciesHeader]) -> list[Path]:
    """The files of these species that lie beside a snapshot."""
    names = dict.fromkeys(each.file or "" for each in species)
    files = [path.parent / name for name in names if stays_inside(name)]
    code = [file for file in files if file.suffix.lower() == ".py"]
    return not_imported(list(filter(os.path.isfile, code)))


@contextmanager
def _stream_in(file: BinaryIO) -> Iterator[gzip.GzipFile]:
    _check_format(file)
    try:
        with gzip.GzipFile(fileobj=file) as stream:
            yield stream
    except EOFError:
        raise UserError("the snapshot is damaged: it is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"the snapshot is damaged: {error}") from None


def _check_format(file: BinaryIO) -> None:
    if file.read(len(MAGIC)) != MAGIC:
        raise UserError("this is not a Wator snapshot")
    version = file.readline(MAX_FORMAT_DIGITS).strip()
    if not version.isdigit():
        raise UserError("the snapshot is damaged: it has no format number")
    if not 1 <= int(version) <= FORMAT:
        raise UserError(f"the snapshot has format {int(version)}; this Wator reads up to {FORMAT}")


def _read_header(stream: gzip.GzipFile) -> dict[str, Any]:
    try:
        header = json.loads(stream.readline(MAX_HEADER_BYTES))
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict):
        raise UserError("the snapshot is damaged: its header cannot be read")
    return header


def _read_array(stream: gzip.GzipFile, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    stored = np.dtype(dtype).newbyteorder("<")
    planes = [_read_bytes(stream, math.prod(shape)) for _ in range(stored.itemsize)]
    return np.stack(planes, axis=-1).view(stored).reshape(shape).astype(dtype, copy=False)


def _read_bytes(stream: gzip.GzipFile, size: int) -> NDArray[np.uint8]:
    """A block at a time, so that memory follows what the file holds, and not what it claims."""
    data = bytearray()
    while len(data) < size:
        block = stream.read(min(BLOCK_BYTES, size - len(data)))
        if not block:
            raise EOFError
        data += block
    return np.frombuffer(data, np.uint8)


def _planes(array: NDArray[Any]) -> Iterator[NDArray[np.uint8]]:
    """Views of the first byte of every item, of the second, and so on."""
    return iter(np.moveaxis(array[..., np.newaxis].view(np.uint8), -1, 0))
