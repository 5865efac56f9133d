import os
import subprocess
import sys
from io import BytesIO

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from wator import DarterFish, Direction, Ocean, Shark, Tuna
from wator.model.species import color_of
from wator.view.camera import MARGIN
from wator.view.pictures import LARGEST_PNG_SIDE, GifRecorder, picture_of, write_png


def png_of(ocean):
    file = BytesIO()
    write_png(file, ocean)
    return np.array(Image.open(file))


def where(pixels, species):
    return np.argwhere((pixels == color_of(species)).all(axis=2))


@pytest.mark.parametrize("shape", [(1, 1), (14, 32), (300, 200), (1, 10_000), (10_000, 3)])
def test_a_png_shows_the_only_fish_of_an_ocean_of_any_shape(shape):
    ocean = Ocean(*shape, plain=True)
    ocean.place(Shark, shape[0] - 1, shape[1] - 1)
    pixels = png_of(ocean)
    assert len(where(pixels, Shark))
    assert max(pixels.shape) <= LARGEST_PNG_SIDE + 2 * MARGIN


def test_a_png_of_a_large_ocean_has_a_pixel_for_each_cell():
    ocean = Ocean(1100, 700, seed=1, plain=True)
    ocean.populate(Tuna, 100_000)
    cells = png_of(ocean)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    assert np.array_equal(where(cells, Tuna), np.argwhere(ocean.to_array()))


def test_a_gif_loops_through_the_steps_in_true_colors():
    ocean, file = Ocean(3, 12, plain=True), BytesIO()
    ocean.place(DarterFish, 1, 0, Direction.EAST)
    with GifRecorder(file, frames_a_second=10) as gif:
        for _ in range(4):
            gif.add(ocean)
            ocean.step()
    image = Image.open(file)
    assert (image.info["loop"], image.info["duration"]) == (0, 100)
    frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    cell = (image.width - 2 * MARGIN) / 12
    cols = [(where(frame, DarterFish)[:, 1].mean() - MARGIN) // cell for frame in frames]
    assert cols == [0, 2, 4, 6]


def test_a_gif_is_written_as_it_goes_and_keeps_its_size_for_another_ocean():
    file = BytesIO()
    with GifRecorder(file) as gif:
        for side in (5, 300):
            written = file.tell()
            gif.add(Ocean(side, 7, plain=True))
            assert file.tell() > written
    first, second = (frame.size for frame in ImageSequence.Iterator(Image.open(file)))
    assert first == second


@pytest.mark.parametrize("shape", [(1, 1), (14, 32), (64, 64), (1000, 1000), (1, 5000)])
def test_a_small_picture_of_any_shape_of_ocean_shows_the_fish(shape):
    ocean = Ocean(*shape, seed=1, plain=True)
    ocean.populate(Tuna, shape[0] * shape[1])
    picture = picture_of(ocean, 160)
    assert max(picture.size) <= 160 + 2 * MARGIN
    assert (np.abs(pygame.surfarray.array3d(picture) - color_of(Tuna)).max(axis=2) < 8).any()


def test_pictures_need_no_display():
    program = (
        "import io, pygame, wator; from wator.view.pictures import write_png;"
        "write_png(io.BytesIO(), wator.Ocean(8)); assert not pygame.display.get_init()"
    )
    environment = os.environ | {"SDL_VIDEODRIVER": "none"}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0


def test_an_empty_gif_is_refused_without_hiding_the_error_that_left_it_empty():
    with pytest.raises(ValueError, match="at least one picture"), GifRecorder(BytesIO()):
        pass
    with pytest.raises(KeyboardInterrupt), GifRecorder(BytesIO()):
        raise KeyboardInterrupt
