"""The ocean from too far off for sprites: blocks, the blend, marks and dots."""

import numpy as np
import pytest

from wator import DarterFish, Ocean, Shark, Tuna
from wator.model.ocean.ocean import ROCK
from wator.model.species import color_of
from wator.simulation.frame import Focus, Frame
from wator.view import style
from wator.view.passes import far

from ..oceans import crowded, ocean_with

TUNA, SHARK = color_of(Tuna), color_of(Shark)


def ocean_with_striped_patch(side):
    """Columns of sharks and of tuna by turns, in the top left corner."""
    ocean = Ocean(768, seed=1, plain=True)
    rows, cols = np.indices((side, side)).reshape(2, -1)
    ocean.paint(Tuna, rows, cols)
    ocean.paint(Shark, rows[::2], cols[::2])
    return ocean


def test_further_out_each_cell_is_a_block_of_its_color(screen):
    shown = screen(crowded(100, 130))
    shown.camera.pan(41, -77)
    pixels = shown.pixels()
    for fish in list(shown.ocean)[::37]:
        block = shown.camera.rect_of(fish.row, fish.col).clip(shown.camera.area)
        colors = pixels[block.left : block.right, block.top : block.bottom]
        assert colors.size
        assert (colors == color_of(type(fish))).all()
    assert tuple(pixels[shown.camera.rect_of(0, 0).center]) == style.STONE


def test_several_cells_to_a_pixel_show_their_blend(screen):
    shown = screen(ocean_with_striped_patch(768))
    area = shown.camera.area
    pixels = shown.pixels()[area.left : area.right, area.top : area.bottom]
    assert np.abs(pixels - np.add(TUNA, SHARK) / 2).max() <= 3


def test_a_far_ocean_of_mixed_fish_is_an_even_color_and_not_static(screen):
    ocean = Ocean(2001, 2003, seed=1, plain=True)
    ocean.populate(Tuna, 2_000_000)
    shown = screen(ocean)
    area = shown.camera.area
    greens = shown.pixels()[area.left : area.right, area.top : area.bottom, 1]
    shares = (greens.astype(int) - style.DEPTHS[1]) / (TUNA[1] - style.DEPTHS[1])
    assert shares.mean() == pytest.approx(0.5, abs=0.03)
    assert shares.std() < 0.14  # sixteen samples give 0.125, and four would give 0.25


def test_a_thin_ocean_with_too_many_fish_for_dots_is_not_lost_in_the_blend(screen):
    ocean = Ocean(2000, seed=1, plain=True)
    ocean.populate(DarterFish, 2 * far.MOST_DOTS)
    shown = screen(ocean)
    area = shown.camera.area
    reds = shown.pixels()[area.left : area.right, area.top : area.bottom, 0]
    assert 0.2 < (reds > 110).mean() < 0.3  # 40,000 fish in 384 × 384 pixels, some sharing one


def test_a_mixed_patch_in_an_empty_ocean_keeps_its_blend(screen):
    shown = screen(ocean_with_striped_patch(40))
    color = shown.pixels()[shown.camera.rect_of(20, 20).topleft]
    assert np.abs(color - np.add(TUNA, SHARK) / 2).max() <= 3


@pytest.mark.parametrize("what", [ROCK, Tuna])
@pytest.mark.parametrize("notches", [0, 2])
def test_no_thin_line_slips_between_the_samples_of_a_blend(screen, what, notches):
    ocean, along = Ocean(5000, seed=1, plain=True), np.arange(5000)
    lines = range(2000, 3000, 101)
    for line in lines:
        ocean.paint(what, line, along)
        ocean.paint(what, along, line)
    shown = screen(ocean)
    shown.camera.zoom(notches, shown.camera.area.center)
    greens = shown.pixels()[:, :, 1]
    for line in lines:
        for cell in (line, 1900), (1900, line):
            around = shown.camera.rect_of(*cell).inflate(2, 2)
            patch = greens[around.left : around.right, around.top : around.bottom]
            assert patch.max() > style.SHALLOWS[1] + 10


@pytest.mark.parametrize("side", [1111, 1777])
def test_panning_a_blend_slides_the_picture_without_shimmer(screen, side):
    shown = screen(crowded(side, side))
    area = shown.camera.area
    before = shown.pixels()[area.left + 1 : area.right - 3, area.top : area.bottom].astype(int)
    shown.camera.pan(3, 0)
    after = shown.pixels()[area.left + 4 : area.right, area.top : area.bottom]
    assert np.abs(before - after).max() < 45  # only the water behind stays where it was


@pytest.mark.parametrize("cell", [(0, 0), (1234, 2345), (3000, 3002)])
def test_one_fish_in_a_huge_ocean_can_be_seen(screen, cell):
    shown = screen(ocean_with(Shark, *cell, size=(3001, 3003)))
    dot = shown.box(SHARK)
    assert min(dot.size) >= 2
    assert dot.inflate(2, 2).colliderect(shown.camera.rect_of(*cell))


def test_the_cells_are_blended_again_only_when_they_or_the_camera_change(screen, monkeypatch):
    blends, real = [], far._blend
    monkeypatch.setattr(far, "_blend", lambda *given: blends.append(given) or real(*given))
    shown = screen(crowded(500, 500))
    frame = Frame.of(shown.ocean)
    for seen in frame, frame, frame.refocused(shown.ocean, Focus(pointer=(1, 1))):
        shown.view.update(seen)
        shown.view.paint(shown.surface)
    assert len(blends) == 1
    shown.camera.pan(1, 0)
    shown.view.paint(shown.surface)
    shown.pixels()
    assert len(blends) == 3
