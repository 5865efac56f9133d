"""Cells as plain color: the fish when they are too far off for sprites, and the layers.

A cell of a pixel or more is a block, and smaller cells are blended. A blend takes only a few
samples, which a lone fish or a thin line of rock can slip between. So in a thin ocean every pixel
that holds anything gets a mark, and in a nearly empty one every fish gets a dot.
"""

import math
from collections.abc import Callable

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from wator.colors import STRONGEST_TINT, Packed
from wator.files.scenario import PEARLS_LAYER
from wator.model.ocean.ocean import ROCK, WATER
from wator.simulation.frame import FULL, Frame, LayerLevels
from wator.view import style
from wator.view.camera import Camera, Indexes
from wator.view.coloring import Coloring, Colors, Pick, colors_of, packed
from wator.view.scene import Latest, Scene

_TINT_ALPHAS = np.rint(np.arange(FULL + 1) * STRONGEST_TINT).astype(np.uint32) << 24

# The blend
_COARSE = 2  # samples along each side of a pixel
_FINE = 4
_FINE_SCALE = 1 / 3  # from here out, coarse samples would look like static
_MOST_FINE_PIXELS = 700_000  # more would take too long, and are too small to show their grain
_HALVES = 0x7F7F7F7F  # what is left of four bytes that were halved together
_BAND_SAMPLES = 2**17  # taken at a time, so that they stay in the processor's cache

# The marks
_THIN = 0.08  # the marks fade out as the ocean gets this full
_CROWDING = 3  # and as there get to be fish for every pixel, or it would look full
_FAINTEST = 0.1
_MOST_COVER = 0.4  # a pixel whose samples are fuller than this keeps its blend
_BAND_CELLS = 2**18  # read at a time, so that they stay in the processor's cache

# The dots
MOST_DOTS = 20_000
_DOTS = ((3, 400), (2, 100))  # a dot's side, and the pixels that each fish must have
_WORD = 8  # cells that are tested at once
_ALL_ROCK = np.full(_WORD, ROCK, np.uint8).view(np.uint64)[0]


class Blocks:
    """A block of color for each cell."""

    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        key = scene.revision, camera.x, camera.y
        picture = self._picture.get(key, lambda: _blocks(camera, scene.coloring.of_cells))
        surface.blit(picture, camera.area)


def _surface_of(pixels: Packed) -> Surface:
    height, width = pixels.shape
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA")


def _picking(rows: Indexes, cols: Indexes) -> Pick:
    return lambda array: array.take(rows, axis=0).take(cols, axis=1)


def _blocks(camera: Camera, colors: Callable[[Pick], Packed]) -> Surface:
    """Each cell in sight is colored once, and then repeated."""
    rows, down = np.unique(camera.y.samples(1), return_inverse=True)
    cols, across = np.unique(camera.x.samples(1), return_inverse=True)
    cells = colors(_picking(rows, cols))
    return _surface_of(cells.take(across, axis=1).take(down, axis=0))


class LayerTints:
    """Each layer, such as plankton, tints the water by how much a cell holds, at any zoom."""

    def __init__(self) -> None:
        self._pictures: Latest[list[Surface]] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        camera = scene.camera
        drawn = [PEARLS_LAYER] if scene.hud.pearls else []  # as pearls, which need no tint
        layers = [each for name, each in scene.frame.layers.items() if name not in drawn]
        key = scene.revision, camera.x, camera.y, drawn
        for picture in self._pictures.get(key, lambda: [_tint(each, camera) for each in layers]):
            surface.blit(picture, camera.area)


def _tint(shown: LayerLevels, camera: Camera) -> Surface:
    tints = _TINT_ALPHAS | packed(style.visible(shown.layer.color), alpha=0)
    return _blocks(camera, lambda pick: tints.take(pick(shown.levels)))


class Blend:
    """Each pixel shows the mean of a few fixed samples, so that no ocean is too large for it."""

    def __init__(self) -> None:
        self._picture: Latest[Surface] = Latest()
        self._canvas: Latest[Packed] = Latest()  # fresh memory for each frame would be slow
        self._shares: Latest[Packed] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame = scene.frame
        camera = scene.camera
        key = scene.revision, camera.x, camera.y
        if frame.layers or not scene.coloring.is_by_kind:
            picture = self._picture.get(key, lambda: _cell_by_cell(scene.coloring, camera))
            surface.blit(picture, camera.area, special_flags=pygame.BLEND_PREMULTIPLIED)
            return
        picture = self._picture.get(key, lambda: self._blended(frame, camera))
        # The picture has the darkest water in it, so the lighter water behind shows through.
        surface.blit(picture, camera.area, special_flags=pygame.BLEND_RGB_MAX)

    def _blended(self, frame: Frame, camera: Camera) -> Surface:
        colors = colors_of(frame)
        shape = camera.area.size[::-1]
        marks = _mark_strength(frame, camera)
        side = _COARSE if marks else _samples_a_side(camera)
        shares = self._shares.get((colors.tobytes(), side), lambda: _pair_shares(colors, side))
        canvas = self._canvas.get(shape, lambda: np.empty(shape, np.uint32))
        _blend(canvas, frame.kinds, camera, shares, side)
        if marks:
            _add_marks(canvas, frame, camera, marks)
        return _surface_of(canvas)


def _cell_by_cell(coloring: Coloring, camera: Camera) -> Surface:
    """Two samples on each pixel's diagonal. Water is clear, so that the layers show through."""
    rows = camera.y.samples(2).reshape(-1, 2).T
    cols = camera.x.samples(2).reshape(-1, 2).T
    canvas = np.zeros(camera.area.size[::-1], np.uint32)
    band = max(_BAND_SAMPLES // len(cols[0]), 1)
    for top in range(0, len(canvas), band):
        for down, across in zip(rows[:, top : top + band], cols, strict=True):
            colors = coloring.of_cells(_picking(down, across))
            canvas[top : top + band] += colors >> 1 & _HALVES
    return _surface_of(canvas)


def _samples_a_side(camera: Camera) -> int:
    is_affordable = camera.area.width * camera.area.height <= _MOST_FINE_PIXELS
    return _FINE if camera.scale <= _FINE_SCALE and is_affordable else _COARSE


def _pair_shares(colors: Colors, side: int) -> Packed:
    """What every two kinds add to the color of a pixel that has side × side samples."""
    sums = colors[:, None].astype(np.uint16) + colors[None, :]
    return (sums // side**2).astype(np.uint8).view(np.uint32).ravel()


def _blend(
    canvas: Packed, kinds: NDArray[np.uint8], camera: Camera, shares: Packed, side: int
) -> None:
    """Two samples side by side are read as one 16-bit number, and colored with one look-up."""
    height, width = canvas.shape
    rows = camera.y.samples(side).reshape(height, side)
    # Every pixel's first pair, then every pixel's second, since whole rows are quick to add.
    cols = camera.x.samples(side).reshape(width, -1, 2).swapaxes(0, 1).ravel()
    band = max(_BAND_SAMPLES // (side * len(cols)), 1)
    for top in range(0, height, band):
        samples = kinds.take(rows[top : top + band], axis=0).take(cols, axis=2)
        colored = shares.take(samples.view(np.uint16), mode="wrap")
        colored.reshape(len(samples), -1, width).sum(axis=1, out=canvas[top : top + band])


def _mark_strength(frame: Frame, camera: Camera) -> float:
    """How much of a fish's color its mark has. At 0 there are no marks."""
    thinness = 1 - frame.population / frame.kinds.size / _THIN
    crowding = 1 + _CROWDING * frame.population / (camera.x.extent * camera.y.extent)
    strength = thinness / crowding
    return strength if strength >= _FAINTEST else 0


def _add_marks(blend: Packed, frame: Frame, camera: Camera, strength: float) -> None:
    """A pixel's mark is of the highest kind in it: rock, or else a predator, or else prey."""
    height, width = blend.shape
    marks = _marks(frame, strength)
    down = math.ceil(camera.y.cells / camera.y.extent)
    across = math.ceil(camera.x.cells / camera.x.extent)
    rows = camera.y.samples(down).reshape(height, down)
    cols = camera.x.samples(across).reshape(width, across).T.copy()
    band = max(_BAND_CELLS // (down * frame.cols), 1)
    for top in range(0, height, band):
        lines = frame.kinds.take(rows[top : top + band], axis=0).max(axis=1)
        pixels = blend[top : top + band]
        highest_kinds = lines.take(cols, axis=1).max(axis=1)
        np.maximum(pixels, marks.take(highest_kinds), out=pixels)


def _marks(frame: Frame, strength: float) -> Packed:
    """Alpha, the top byte, says how full a pixel is, so the fuller of two is the larger number."""
    colors = colors_of(frame)
    colors[:ROCK] = colors[WATER] * (1 - strength) + colors[:ROCK] * strength
    colors[WATER + 1 : ROCK, -1] = 255 * min(strength, _MOST_COVER)
    return colors.view(np.uint32).ravel()


class SparseDots:
    """A dot for each fish of a nearly empty ocean, where a cell is too small to be seen."""

    def __init__(self) -> None:
        self._found: Latest[Indexes] = Latest()

    def paint(self, surface: Surface, scene: Scene) -> None:
        frame = scene.frame
        camera = scene.camera
        side = _dot_side(frame.population, camera)
        if side <= camera.scale:
            return
        found = self._found.get(scene.revision, lambda: _fish_in(frame.kinds.ravel()))
        rows, cols = np.divmod(found, frame.cols)
        x = camera.x.pixel_of(camera.x.nearest(cols))
        y = camera.y.pixel_of(camera.y.nearest(rows))
        colors = scene.coloring.of_cells(lambda array: array[rows, cols])
        _paint_dots(surface, x, y, _mapped(surface, colors), side)


def _dot_side(population: int, camera: Camera) -> int:
    """The largest dot that leaves the ocean looking sparse; 0 if it is not sparse."""
    if not 0 < population <= MOST_DOTS:
        return 0
    room = camera.x.extent * camera.y.extent / population / camera.unit**2
    return next((side * camera.unit for side, needed in _DOTS if room >= needed), 0)


def _fish_in(cells: NDArray[np.uint8]) -> Indexes:
    """Where the fish are. Water and solid rock are skipped a word at a time."""
    whole = len(cells) - len(cells) % _WORD
    words = cells[:whole].view(np.uint64)
    occupied = np.flatnonzero(words != 0)
    occupied = occupied[words[occupied] != _ALL_ROCK]
    in_words = occupied[:, None] * _WORD + np.arange(_WORD)
    unchecked = np.append(in_words, np.arange(whole, len(cells)))
    kinds = cells[unchecked]
    fish: Indexes = unchecked[(kinds != WATER) & (kinds != ROCK)]
    return fish


def _mapped(surface: Surface, colors: Packed) -> Indexes:
    """As that surface stores them."""
    line = Surface((len(colors), 1), 0, surface)
    line.blit(_surface_of(colors[None]))
    return pygame.surfarray.array2d(line)[:, 0].astype(np.int64)


def _paint_dots(surface: Surface, x: Indexes, y: Indexes, colors: Indexes, side: int) -> None:
    """A dot on the edge is nudged inward, so that all of it shows."""
    clip = surface.get_clip()
    if min(clip.size) < side:
        return
    seen = (x >= clip.left) & (x <= clip.right) & (y >= clip.top) & (y <= clip.bottom)
    lefts = np.clip(x[seen] - side // 2, clip.left, clip.right - side)
    tops = np.clip(y[seen] - side // 2, clip.top, clip.bottom - side)
    pixels = pygame.surfarray.pixels2d(surface)
    colors = colors[seen]
    for right, down in np.ndindex(side, side):
        pixels[lefts + right, tops + down] = colors
