"""Pictures that need no window: a PNG of an ocean, and a GIF of a run."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import IO, Self

import pygame
from PIL import GifImagePlugin, Image
from pygame import Surface

from wator.errors import UserError
from wator.model.ocean.ocean import Ocean
from wator.view.camera import MARGIN
from wator.view.ocean_view import OceanView
from wator.view.style import Size

PNG_SIDE, LARGEST_PNG_SIDE = 1024, 4096  # past the largest, cells are blended
GIF_SIDE = 720
SMALLER_GIF_SIDES = (GIF_SIDE, 540, 400)
SMALL_GIF_BYTES = 8_000_000  # mail and chat programs commonly take 10 MB
GIF_COLORS = 64
LARGEST_CELL = 48

_GIF_TRAILER = b";"


def write_png(file: IO[bytes], ocean: Ocean) -> None:
    """The whole ocean, with sprites if it is small."""
    longest = max(ocean.rows, ocean.cols)
    side = min(max(longest, PNG_SIDE), LARGEST_PNG_SIDE)
    write_surface_png(file, picture_of(ocean, side))


def write_surface_png(file: IO[bytes], surface: Surface) -> None:
    _image(surface).save(file, "PNG", compress_level=1)  # a huge ocean is too noisy to pack well


def picture_of(ocean: Ocean, side: int) -> Surface:
    """The whole ocean, at most `side` pixels long, with a margin for its walls."""
    return _painted(OceanView(), ocean, _framed_size(ocean, side))


def write_small_gif(
    file: IO[bytes], oceans: Iterator[Ocean], most: int, color_by: str | None = None
) -> None:
    """Up to `most` oceans. To fit, it is drawn smaller, and then loses its earliest pictures."""
    first = next(oceans)
    for side in SMALLER_GIF_SIDES:
        recorder = GifRecorder(file, side=side, color_by=color_by)
        if len(recorder.frame_of(first)) * most <= SMALL_GIF_BYTES:
            break
    frames = deque[bytes]()
    size = 0
    for ocean in chain([first], oceans):
        frames.append(recorder.frame_of(ocean))
        size += len(frames[-1])
        while size > SMALL_GIF_BYTES:
            size -= len(frames.popleft())
    with recorder:
        for frame in frames:
            recorder.write(frame)


class GifRecorder:
    """Writes each picture as it is added, so that a run of any length takes the same memory."""

    def __init__(
        self,
        file: IO[bytes],
        frames_a_second: float = 20,
        side: int = GIF_SIDE,
        color_by: str | None = None,
    ) -> None:
        self.frames = 0
        self._file = file
        self._side = side
        self._milliseconds = 1000 / frames_a_second
        self._view = OceanView()
        self._view.color_by = color_by
        self._size: Size | None = None
        self._header = b""

    def add(self, ocean: Ocean) -> None:
        self.write(self.frame_of(ocean))

    def frame_of(self, ocean: Ocean) -> bytes:
        """The whole ocean. The first one decides the size of the animation."""
        self._size = self._size or _framed_size(ocean, self._side)
        image = _image(_painted(self._view, ocean, self._size)).quantize(GIF_COLORS)
        if not self._header:
            parts, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0})
            self._header = b"".join(parts)
        options = {"duration": self._milliseconds, "include_color_table": True}
        return b"".join(GifImagePlugin.getdata(image, (0, 0), **options))

    def write(self, frame: bytes) -> None:
        if self.frames == 0:
            self._file.write(self._header)
        self._file.write(frame)
        self.frames += 1

    def close(self) -> None:
        """End the animation. The file stays open."""
        if self.frames == 0:
            raise UserError("a GIF needs at least one picture")
        self._file.write(_GIF_TRAILER)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if self.frames or error is None:
            self.close()


def _framed_size(ocean: Ocean, side: int) -> Size:
    """The size of a picture whose ocean is at most `side` long, in cells that are all alike."""
    scale = side / max(ocean.rows, ocean.cols)
    return _size_at(ocean, min(int(scale), LARGEST_CELL) if scale >= 1 else scale)


def _size_at(ocean: Ocean, scale: float) -> Size:
    return math.ceil(ocean.cols * scale) + 2 * MARGIN, math.ceil(ocean.rows * scale) + 2 * MARGIN


def _painted(view: OceanView, ocean: Ocean, size: Size) -> Surface:
    surface = Surface(size, depth=32)
    view.update(ocean)
    view.paint(surface)
    return surface


def _image(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
