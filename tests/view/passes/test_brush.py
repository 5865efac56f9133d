import numpy as np
import pytest

from wator import Direction, Ocean, Tuna
from wator.model.ocean.ocean import ROCK, WATER
from wator.view import style
from wator.view.scene import BrushPreview


@pytest.mark.parametrize("what", [Tuna, ROCK, WATER])
def test_the_preview_covers_exactly_the_cells_of_the_brush(screen, what):
    shown = screen(Ocean(9, wrap=False, plain=True))
    covered = shown.change(preview=BrushPreview((0, 4), np.ones((3, 3), bool), what))
    assert covered == shown.camera.rect_of(0, 3).union(shown.camera.rect_of(1, 5))


def test_the_preview_wraps_on_a_torus(screen):
    shown = screen(Ocean(9, plain=True))
    covered = shown.change(preview=BrushPreview((0, 4), np.ones((3, 3), bool), ROCK))
    assert covered == shown.camera.rect_of(0, 3).union(shown.camera.rect_of(8, 5))


@pytest.mark.parametrize("heading", Direction)
def test_the_preview_points_the_way_its_fish_will_face(screen, heading):
    shown = screen(Ocean(9, plain=True))
    arrow = shown.box(
        style.WHITE, preview=BrushPreview((4, 4), np.ones((1, 1), bool), Tuna, heading)
    )
    ahead = [(3, 4), (4, 5), (5, 4), (4, 3)][heading]
    assert shown.camera.cell_at(arrow.center) == ahead
