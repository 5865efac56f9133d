"""Pictures that need no window: a PNG of an ocean, and a GIF of a run."""

import math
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

    def add(self, ocean: Ocean) -> None:
        """Add the whole ocean. The first one decides the size of the animation."""
        self._size = self._size or _framed_size(ocean, self._side)
        image = _image(_painted(self._view, ocean, self._size)).quantize()
        if self.frames == 0:
            header, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0})
            self._file.writelines(header)
        options = {"duration": self._milliseconds, "include_color_table": True}
        self._file.writelines(GifImagePlugin.getdata(image, (0, 0), **options))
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
