from wator import BasicFish, DarterFish
from wator.view import style
from wator.view.passes import markers

from ..oceans import ocean_with


def test_a_followed_fish_has_its_candidate_cells_lit(screen):
    shown = screen(ocean_with(BasicFish, 4, 4))
    shown.ocean.follow(4, 4)
    ahead_and_beside = shown.camera.rect_of(3, 4).union(shown.camera.rect_of(5, 5))
    assert shown.box(markers.CANDIDATE) == ahead_and_beside
    assert shown.camera.cell_at(shown.box(style.ACCENT).center) == (4, 4)


def test_a_trail_over_the_seam_does_not_cross_the_ocean(screen):
    shown = screen(ocean_with(DarterFish, 4, 0))
    shown.ocean.follow(4, 0)
    changed = (shown.pixels() != shown.pixels(trail=((4, 6), (4, 8)))).any(axis=2)
    crossed = [col for col in range(1, 9) if changed[shown.camera.rect_of(4, col).center]]
    assert crossed == [6, 7, 8]
