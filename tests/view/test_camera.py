import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygame import Rect

from wator.view.camera import MARGIN, Camera

VIEWPORT = Rect(10, 40, 900, 560)
SHAPES = [(1, 1), (3, 5), (14, 32), (64, 64), (333, 127), (1000, 1000), (1, 10_000), (10_000,) * 2]

pixels = st.tuples(st.integers(10, 909), st.integers(40, 599))
moves = st.lists(
    st.tuples(st.integers(-4, 12), pixels, st.integers(-3000, 3000), st.integers(-3000, 3000)),
    max_size=4,
)
quick = settings(derandomize=True, deadline=None, max_examples=150)


def camera_on(rows, cols, wrap=True, viewport=VIEWPORT, moves=()):
    camera = Camera()
    camera.resize(viewport)
    camera.set_ocean(rows, cols, wrap)
    for notches, pixel, right, down in moves:
        camera.zoom(notches, pixel)
        camera.pan(right, down)
    return camera


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("size", [(700, 450), (901, 563), (3000, 1700)])
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (3, 5), (14, 32), (64, 64), (333, 127)])
def test_the_corners_of_a_fitted_ocean_are_its_corner_cells(rows, cols, size, wrap):
    camera = camera_on(rows, cols, wrap)
    camera.resize(Rect((7, 50), size))
    area = camera.area
    assert camera.viewport.contains(area.inflate(2 * MARGIN, 2 * MARGIN))
    corners = [(x, y) for y in (area.top, area.bottom - 1) for x in (area.left, area.right - 1)]
    cells = [(row, col) for row in (0, rows - 1) for col in (0, cols - 1)]
    assert [camera.cell_at(pixel) for pixel in corners] == cells
    assert camera.cell_at(area.bottomright) is None
    assert camera.cell_at((area.left - 1, area.top)) is None


@quick
@given(st.sampled_from(SHAPES), st.booleans(), moves, pixels)
def test_a_pixel_shows_the_cell_that_a_click_on_it_hits(shape, wrap, moves, pixel):
    camera = camera_on(*shape, wrap, moves=moves)
    x, y = Rect(pixel, (1, 1)).clamp(camera.area).topleft
    shown = camera.y.samples(1)[y - camera.area.top], camera.x.samples(1)[x - camera.area.left]
    assert camera.cell_at((x, y)) == shown
    assert camera.unwrapped_rect_of(*camera.unwrapped_cell_at((x, y))).collidepoint(x, y)
    assert camera.rect_of(*shown).colliderect(camera.area)


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("side", [64, 200, 10_000])
def test_zooming_keeps_the_cell_under_the_pointer_down_to_one_fish(side, wrap):
    camera = camera_on(side, side, wrap)
    pointer = camera.area.left + 100, camera.area.bottom - 57
    cell, blur = camera.cell_at(pointer), int(1 / camera.scale)
    for _ in range(30):
        camera.zoom(1, pointer)
        assert np.abs(np.subtract(camera.cell_at(pointer), cell)).max() <= blur
    assert camera.scale == 100


def test_zooming_all_the_way_out_fits_the_ocean():
    camera = camera_on(64, 64, moves=[(5, (300, 300), 123, 45)])
    camera.zoom(-30, (20, 50))
    fresh = camera_on(64, 64)
    assert (camera.x, camera.y, camera.fitted) == (fresh.x, fresh.y, True)


def test_a_torus_pans_across_its_seam():
    camera = camera_on(64, 64)
    area = camera.area
    camera.pan(2 * camera.scale, -3 * camera.scale)
    assert camera.area == area
    assert camera.cell_at(area.topleft) == (3, 62)
    assert camera.unwrapped_cell_at(area.topleft) == (3, -2)


@quick
@given(st.sampled_from(SHAPES), moves)
def test_a_walled_ocean_cannot_be_dragged_out_of_sight(shape, moves):
    camera = camera_on(*shape, wrap=False, moves=moves)
    assert camera.area.colliderect(Rect(VIEWPORT.center, (0, 0)).inflate(4, 4))


def test_a_resize_keeps_a_close_camera_on_its_cell():
    camera = camera_on(500, 500)
    camera.look_at(123, 456, 24)
    camera.resize(Rect(0, 80, 2000, 1100), 2)
    assert (camera.cell_at(camera.viewport.center), camera.scale) == ((123, 456), 24)


def test_another_ocean_of_the_same_shape_leaves_the_camera_alone():
    camera = camera_on(500, 500)
    camera.look_at(1, 2, 24)
    camera.set_ocean(500, 500, True)
    assert camera.scale == 24
    camera.set_ocean(400, 500, True)
    assert camera.fitted


def test_fish_on_both_sides_of_the_seam_are_shown_together():
    camera = camera_on(1024, 1024)
    rows, cols = [1020, 3, 9], [5, 1019, 0]
    camera.show_cells(rows, cols)
    assert camera.shows_sprites
    assert all(camera.area.contains(camera.rect_of(*cell)) for cell in zip(rows, cols, strict=True))


def test_details_are_asked_for_only_near_a_close_camera():
    camera = camera_on(10_000, 10_000)
    assert camera.focus() is None
    camera.look_at(0, 0, 16)
    top, left, rows, cols = camera.focus()
    first = camera.unwrapped_cell_at(camera.area.topleft)
    last = camera.unwrapped_cell_at(camera.area.bottomright)
    assert top < first[0] < last[0] < top + rows < top + 68
    assert left < first[1] < last[1] < left + cols < left + 88
