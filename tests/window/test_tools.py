"""The brush, the camera, hovering and following."""

import numpy as np
import pygame
import pytest

from wator import DarterFish, Direction, Shark, Tuna
from wator.model.ocean import ROCK


def test_a_click_places_the_chosen_species_with_the_chosen_heading(tank):
    tank.choose("Shark")
    tank.key(pygame.K_r)
    tank.click_cell(3, 4)
    [fish] = tank.ocean()
    assert (type(fish), fish.row, fish.col, fish.direction) == (Shark, 3, 4, Direction.SOUTH)
    tank.click_cell(3, 4, pygame.BUTTON_RIGHT)
    assert tank.frame.population == 0


@pytest.mark.parametrize("size", [(1024, 640), (1517, 903), (2560, 1440)])
def test_clicks_land_on_the_four_corner_cells_after_a_resize(tank, size):
    tank.resize(size)
    area = tank.camera.area
    assert tank.game.stage.layout.ocean.contains(area)
    for x in (area.left, area.right - 1):
        for y in (area.top, area.bottom - 1):
            tank.drag((x, y))
    assert [(fish.row, fish.col) for fish in tank.ocean()] == [(0, 0), (0, 15), (11, 0), (11, 15)]


def test_a_quick_drag_leaves_no_gap_and_is_one_undo(player):
    before = player.ocean()
    player.click("Rock")
    player.drag(player.pixel_of(2, 0), player.pixel_of(2, 15), player.pixel_of(11, 6))
    rocks = player.frame.kinds == ROCK
    assert rocks[2].all()
    assert all(rocks[2 + n, 15 - n] for n in range(10))
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert player.ocean() == before


def test_a_drag_that_leaves_the_ocean_paints_nothing_beyond_its_edge(tank):
    x, y = tank.pixel_of(5, 14)
    tank.drag((x, y), (x + 300, y), (x + 300, y + 100))
    assert [(fish.row, fish.col) for fish in tank.ocean()] == [(5, 14), (5, 15)]


def test_a_stroke_on_a_running_ocean_is_undone_too(player):
    player.choose("DarterFish")
    player.key(pygame.K_SPACE)
    player.drag(player.pixel_of(0, 0), player.pixel_of(0, 5), player.pixel_of(5, 5))
    player.until(lambda: player.frame.counts.get(DarterFish))
    painted_at = player.frame.steps
    player.until(lambda: player.frame.steps > painted_at + 1)
    player.key(pygame.K_z, pygame.KMOD_GUI)
    expected = player.simulation.settings.build()
    expected.step(player.frame.steps)
    assert player.ocean() == expected


def test_the_ghost_shows_the_cells_that_a_larger_brush_paints(tank):
    tank.type("]]")
    tank.move(tank.pixel_of(6, 6))
    ghost = tank.game.stage.view.ghost
    assert (ghost.cell, ghost.what, ghost.direction) == ((6, 6), Tuna, Direction.EAST)
    tank.click_cell(6, 6)
    assert np.array_equal(tank.frame.kinds[4:9, 4:9] != 0, ghost.footprint)
    assert tank.frame.population == ghost.footprint.sum()
    tank.key(pygame.K_e)
    tank.click_cell(6, 6)
    assert tank.frame.population == 0


def test_using_a_control_never_paints(tank):
    middle = tank.camera.area.center
    for name in ("Speed", "Brush size", "Palette", "seed", "Turn"):
        tank.drag(tank.game.gui[name].rect.center, middle, tank.camera.area.topleft)
    tank.key(pygame.K_F1)
    tank.drag(middle)
    tank.click("Close")
    tank.game.notices.tell("A notice over the water")
    tank.game.play_frame()
    tank.drag((middle[0], tank.game.stage.layout.ocean.top + 30), middle)
    assert not tank.notices
    assert tank.frame.population == 0


def test_the_wheel_zooms_about_the_pointer_and_f_fits(open_game):
    player = open_game(size=64)
    fitted, pixel = player.camera.scale, player.pixel_of(20, 40)
    player.wheel(pixel, 4)
    assert player.camera.scale > fitted
    assert player.camera.cell_at(pixel) == (20, 40)
    player.key(pygame.K_f)
    assert player.camera.scale == fitted


@pytest.mark.parametrize(
    ("button", "modifier"), [(pygame.BUTTON_MIDDLE, 0), (pygame.BUTTON_LEFT, pygame.KMOD_LSHIFT)]
)
def test_the_middle_button_or_shift_pans_across_the_seam(tank, button, modifier):
    corner = tank.pixel_of(0, 0)
    pygame.key.set_mods(modifier)
    tank.drag(corner, tank.pixel_of(2, 3), button=button)
    assert tank.camera.cell_at(corner) == (10, 13)
    assert tank.frame.population == 0


def test_g_and_x_switch_the_grid_and_the_effects(player):
    player.type("gx")
    assert (player.game.stage.view.grid, player.game.stage.view.effects) == (True, False)


def test_hovering_inspects_the_fish_under_the_pointer(player):
    fish = next(iter(player.ocean()))
    player.move(player.pixel_of(fish.row, fish.col))
    seen = player.frame.pointed
    assert (seen.species, seen.direction, seen.age) == (type(fish), fish.direction, fish.age)


def test_a_followed_fish_shows_its_trail_and_its_choices_also_after_stepping_back(tank):
    tank.choose("DarterFish")
    tank.click_cell(5, 2)
    tank.click("Follow")
    tank.click_cell(5, 2)
    tank.key(pygame.K_RIGHT, times=2)
    assert tank.frame.population == 1
    assert tank.frame.trail == ((5, 2), (5, 4), (5, 6))
    assert tank.frame.candidates == ((5, 8),)
    tank.key(pygame.K_LEFT)
    assert tank.frame.followed.cell == (5, 4)
    tank.key(pygame.K_ESCAPE)
    assert tank.frame.followed is None
