import pygame
import pytest

from wator import DarterFish, DewdneyShark, Direction, Ocean, Tuna
from wator.model.species import color_of
from wator.view import style

from ..oceans import ocean_with

TUNA = color_of(Tuna)
DARTER = color_of(DarterFish)


@pytest.mark.parametrize("heading", Direction)
def test_a_fish_is_drawn_in_its_cell_with_its_eye_in_front(screen, heading):
    shown = screen(ocean_with(Tuna, 2, 6, heading))
    cell = shown.camera.rect_of(2, 6)
    assert cell.contains(shown.box(TUNA))
    eye = pygame.Vector2(shown.box(style.WHITE).center) - cell.center
    assert eye.dot(pygame.Vector2(0, -1).rotate(90 * heading)) > cell.width / 8


def test_a_fish_glides_from_its_last_cell_unless_effects_are_off(screen):
    shown = screen(ocean_with(DarterFish, 4, 2))
    shown.ocean.step()
    for progress, col in [(0, 2), (0.5, 3), (1, 4)]:
        assert shown.camera.cell_at(shown.box(DARTER, progress=progress).center) == (4, col)
    assert shown.change(effects=False, progress=0.3) is None


def test_a_fish_glides_over_the_seam_and_not_back_across_the_ocean(screen):
    shown = screen(ocean_with(DarterFish, 4, 7))
    shown.ocean.step()
    assert shown.camera.cell_at(shown.box(DARTER, progress=0.5).center) == (4, 8)


def test_a_bite_throws_sparks_and_a_mere_move_does_not(screen):
    shown = screen(ocean_with(DewdneyShark, 4, 4))
    shown.ocean.step()
    assert shown.box(style.ACCENT, progress=0.7) is None
    shown = screen(Ocean.from_text("# # # #\n# DewdneyShark T #\n# # # #", plain=True))
    shown.pixels()
    shown.ocean.step()
    assert shown.camera.cell_at(shown.box(style.ACCENT, progress=0.7).center) == (1, 2)


def test_with_moves_only_no_shark_seems_to_bite(screen):
    shown = screen(ocean_with(DewdneyShark, 4, 4))
    shown.ocean.moves_only = True
    shown.ocean.step()
    assert shown.box(style.ACCENT, progress=0.7) is None


def test_a_newborn_starts_small_and_grows(screen):
    shown = screen(ocean_with(DarterFish, 4, 2))
    shown.ocean.configure(DarterFish, gestation=1)
    shown.pixels()
    shown.ocean.step()
    shown.pixels()
    shown.ocean.remove(4, 4)
    assert max(shown.box(DARTER, progress=0.3).size) < max(shown.box(DARTER, progress=1).size) - 3
