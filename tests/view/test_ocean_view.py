import numpy as np
import pygame
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wator import BasicFish, DarterFish, DewdneyShark, Direction, Ocean, Shark, Tuna
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import color_of
from wator.simulation.frame import Focus, Frame
from wator.view import style
from wator.view.passes import cards, markers, water
from wator.view.scene import BrushPreview

from .oceans import crowded, ocean_with

TUNA, SHARK, DARTER = color_of(Tuna), color_of(Shark), color_of(DarterFish)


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


def test_a_followed_fish_has_its_card_with_no_pointer_on_it(screen):
    shown = screen(ocean_with(Shark, 0, 8))
    corner = (slice(20, 200), slice(340, 440))
    assert not (shown.pixels()[corner] == style.TEXT).all(axis=2).any()
    shown.ocean.follow(0, 8)
    assert (shown.pixels()[corner] == style.TEXT).all(axis=2).any()


def test_a_newborn_starts_small_and_grows(screen):
    shown = screen(ocean_with(DarterFish, 4, 2))
    shown.ocean.configure(DarterFish, gestation=1)
    shown.pixels()
    shown.ocean.step()
    shown.pixels()
    shown.ocean.remove(4, 4)
    assert max(shown.box(DARTER, progress=0.3).size) < max(shown.box(DARTER, progress=1).size) - 3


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


def words_about(ocean, cell):
    frame = Frame.of(ocean, Focus(pointer=cell))
    return [fact.words for fact in cards.facts(frame.pointed, frame)]


def test_the_card_counts_the_steps_until_a_fish_really_breeds_and_starves():
    ocean = ocean_with(Shark, 3, 4, Direction.WEST)
    ocean.configure(Shark, gestation=3, starvation=5)
    told = ["Facing west at (3, 4)", "Can breed in 3 steps", "Starves in 5 steps"]
    assert words_about(ocean, (3, 4)) == told
    ocean.follow(3, 4)
    ocean.step(2)
    assert words_about(ocean, ocean.followed)[1:] == ["Can breed in 1 step", "Starves in 3 steps"]
    assert ocean.count(Shark) == 1
    ocean.step()
    assert ocean.count(Shark) == 2
    ocean.step()
    assert words_about(ocean, ocean.followed)[2] == "Starves in 1 step"
    ocean.step()
    assert ocean.followed is None


def test_the_card_tells_of_every_kind_of_life():
    ocean = ocean_with(BasicFish, 0, 0)
    ocean.configure(BasicFish, gestation=None)
    assert words_about(ocean, (0, 0))[1:] == ["Never breeds"]
    ocean.configure(BasicFish, breed_chance=1 / 7, death_chance=1 / 5)
    assert words_about(ocean, (0, 0))[1:] == ["Breeds in 14.3% of steps", "Dies in 20% of steps"]
    ocean.moves_only = True
    assert words_about(ocean, (0, 0))[1:] == ["Only moves: no births or deaths"]


@pytest.mark.parametrize("cell", [(0, 0), (5, 8)])
def test_the_card_is_whole_and_leaves_the_pointer_clear(screen, cell):
    shown = screen(ocean_with(Tuna, *cell, size=(6, 9)))
    pointer = shown.camera.rect_of(*cell).center
    drawn = shown.change(pointer=pointer)
    assert shown.camera.viewport.inflate(-2, -2).contains(drawn)
    assert not drawn.collidepoint(pointer)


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


@settings(
    derandomize=True,
    deadline=None,
    max_examples=80,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    shape=st.sampled_from([(1, 1), (2, 2), (1, 900), (900, 2), (14, 32), (70, 70)]),
    wrap=st.booleans(),
    size=st.sampled_from([(1, 1), (30, 20), (333, 257)]),
    notches=st.integers(0, 16),
    pan=st.tuples(st.integers(-999, 999), st.integers(-999, 999)),
    progress=st.floats(0, 1),
    brush=st.sampled_from([1, 2, 51]),
)
def test_any_view_fills_its_viewport_only_and_owes_nothing_to_earlier_paints(
    screen, shape, wrap, size, notches, pan, progress, brush
):
    ocean = crowded(*shape, wrap=wrap)
    used, fresh = screen(ocean, size), screen(ocean, size)
    used.pixels()
    ocean.place(BasicFish, 0, shape[1] - 1)
    ocean.follow(0, shape[1] - 1)
    before = ocean.copy()
    preview = BrushPreview((0, 0), np.ones((brush, brush), bool), Shark, Direction.NORTH)
    look = {"grid": True, "progress": progress, "preview": preview, "pointer": (25, 45)}
    for shown in used, fresh:
        shown.camera.zoom(notches, (25, 45))
        shown.camera.pan(*pan)
    pixels = used.pixels(**look)
    assert (pixels == fresh.pixels(**look)).all()
    assert pixels[20:-40, 40:-20].any(axis=2).all()
    assert pixels.any(axis=2).sum() == size[0] * size[1]
    assert ocean == before
