import pytest

from wator import Ocean
from wator.view import style
from wator.view.passes import water


def test_walls_are_brick_and_a_torus_has_none(screen):
    shown = screen(Ocean(5, 9, wrap=False, plain=True))
    assert shown.box(style.BRICK).contains(shown.camera.area.inflate(8, 8))
    shown.ocean.wrap = True
    assert shown.box(style.BRICK) is None


@pytest.mark.parametrize(("side", "lines"), [(9, 8), (200, 19), (2000, 19), (3000, 29)])
def test_grid_lines_show_at_every_zoom(screen, side, lines):
    shown = screen(Ocean(side, plain=True))
    assert shown.box(water.GRID_LINE) is None
    across = shown.pixels(grid=True)[:, shown.camera.area.top + 1]
    assert (across == water.GRID_LINE).all(axis=1).sum() == lines
    assert shown.box(water.GRID_LINE, grid=True) == shown.camera.area


def test_the_seam_shows_once_it_is_inside_the_picture(screen):
    shown = screen(Ocean(9, plain=True))
    shown.camera.pan(100, 0)
    x, y = shown.camera.area.move(100, 1).topleft
    assert tuple(shown.pixels()[x, y]) == water.SEAM
