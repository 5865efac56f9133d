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


LEAPER = "color = 'orchid'\ndef act(self): self.move(self.ahead(12))"
JUMPER = "color = 'orchid'\ndef act(self): self.jump()"
ORCHID = (218, 112, 214)


def test_a_long_move_glides_over_the_seam_and_not_back_across_the_ocean(screen, written):
    shown = screen(ocean_with(written(LEAPER), 4, 26, size=(9, 30)))
    shown.ocean.step()
    for progress, col in [(0, 26), (0.5, 2), (1, 8)]:
        assert shown.camera.cell_at(shown.box(ORCHID, progress=progress).center) == (4, col)


@pytest.mark.parametrize("wrap", [True, False])
def test_a_fish_that_swims_far_out_of_sight_is_drawn_until_it_has_left(screen, written, wrap):
    shown = screen(ocean_with(written(LEAPER), 100, 100, size=(200, 200), wrap=wrap))
    shown.camera.look_at(100, 100, 68)
    shown.ocean.step()
    assert shown.camera.cell_at(shown.box(ORCHID, progress=0).center) == (100, 100)
    assert shown.box(ORCHID, progress=1) is None


def test_a_jumper_grows_where_it_lands_and_is_nowhere_else(screen, written):
    shown = screen(ocean_with(written(JUMPER), 0, 0, size=(20, 40), wrap=False), (1300, 700))
    shown.ocean.follow(0, 0)
    shown.ocean.step()
    landing = shown.ocean.followed
    assert max(landing) > 12
    shown.ocean.unfollow()
    boxes = [shown.box(ORCHID, progress=progress) for progress in (0, 0.3, 0.7, 1)]
    assert {shown.camera.cell_at(box.center) for box in boxes} == {landing}
    assert boxes[0].width < boxes[-1].width


@pytest.mark.parametrize("scale", [2, 24])
def test_rock_is_drawn_in_the_step_that_builds_it_and_not_once_removed(screen, written, scale):
    mason = written("""
        def act(self):
            there = self.ahead(5)
            self.remove_rock(there) if self.is_rock(there) else self.build_rock(there)
    """)
    shown = screen(ocean_with(mason, 150, 150, size=(300, 300)))
    shown.camera.look_at(150, 150, scale)
    middle = shown.camera.rect_of(150, 155).center
    colors = []
    for _ in range(3):
        colors.append(shown.pixels()[middle].tolist())
        shown.ocean.step()
    assert colors[0] == colors[2] != colors[1]
