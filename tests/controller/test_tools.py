"""The brush, the camera, hovering and following."""

import numpy as np
import pygame
import pytest

from wator import DarterFish, Direction, Shark, SpeciesError, Tuna, load_species
from wator.controller.arrangement import TABS
from wator.model.ocean.ocean import ROCK
from wator.simulation.timeline import Timeline
from wator.view import style, text
from wator.widgets.field import is_typing

CTRL = pygame.KMOD_CTRL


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
    assert tank.game.views.regions.ocean.contains(area)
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


def test_the_preview_shows_the_cells_that_a_larger_brush_paints(tank):
    tank.type("]]")
    tank.move(tank.pixel_of(6, 6))
    preview = tank.game.views.view.preview
    assert (preview.cell, preview.what, preview.direction) == ((6, 6), Tuna, Direction.EAST)
    tank.click_cell(6, 6)
    assert np.array_equal(tank.frame.kinds[4:9, 4:9] != 0, preview.footprint)
    assert tank.frame.population == preview.footprint.sum()
    tank.key(pygame.K_e)
    tank.click_cell(6, 6)
    assert tank.frame.population == 0


def test_using_a_control_never_paints(tank):
    middle = tank.camera.area.center
    for name in ("Speed", "Brush size", "Palette", "seed", "Turn"):
        tank.drag(tank.find(name).rect.center, middle, tank.camera.area.topleft)
    tank.key(pygame.K_F1)
    tank.drag(middle)
    tank.click("Close")
    tank.game.notices.tell("A notice")
    tank.game.play_frame()
    tank.drag(tank.game.notices.places[0].box.center, middle)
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
    assert (player.game.views.view.grid, player.game.views.view.effects) == (True, False)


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
    assert tank.frame.outcomes == {(5, 8): 1}
    tank.key(pygame.K_LEFT)
    assert tank.frame.followed.cell == (5, 4)
    tank.key(pygame.K_ESCAPE)
    assert tank.frame.followed is None


@pytest.mark.parametrize("key", [pygame.K_RIGHT, pygame.K_LEFT])
def test_the_camera_keeps_a_followed_fish_in_sight_step_by_step(open_game, key):
    tank = open_game(size=64, **{"species.Tuna.count": 0, "species.Shark.count": 0})
    tank.choose("DarterFish")
    tank.key(pygame.K_m)
    tank.click_cell(30, 30)
    tank.key(pygame.K_t)
    tank.key(pygame.K_RIGHT, times=10)
    tank.wheel(tank.pixel_of(*tank.frame.followed.cell), 20)
    for _ in range(10):
        tank.key(key)
        tank.settle()
        assert tank.camera.viewport.contains(tank.camera.rect_of(*tank.frame.followed.cell))
    tank.camera.pan(5000, 0)
    elsewhere = tank.camera.x
    tank.settle()
    assert tank.camera.x == elsewhere


def test_follow_takes_a_near_fish_across_the_seam_or_says_that_there_is_none(tank):
    tank.click_cell(0, 0)
    tank.click("Follow")
    tank.click_cell(6, 6)
    assert "no fish there" in tank.notices
    tank.click_cell(11, 15)
    assert tank.frame.followed.cell == (0, 0)


@pytest.mark.parametrize(
    ("key", "mod"),
    [
        (pygame.K_n, pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT),
        (pygame.K_n, pygame.KMOD_LGUI | pygame.KMOD_LSHIFT),
        (pygame.K_n, pygame.KMOD_LALT),
        (pygame.K_SPACE, pygame.KMOD_LALT),
        (pygame.K_TAB, pygame.KMOD_LALT),
    ],
)
def test_the_shortcuts_of_other_programs_do_nothing(tank, key, mod):
    tank.click_cell(1, 1)
    painted = tank.ocean()
    tank.key(key, mod)
    assert tank.ocean() == painted
    assert not tank.simulation.running
    assert not is_typing(tank.game.router.gui)


def test_switching_the_walls_keeps_the_zoom_and_the_place(open_game):
    player = open_game(size=64)
    middle = player.camera.viewport.center
    player.wheel(middle, 5)
    player.camera.pan(-64 * player.camera.scale, 0)  # once around the torus
    before = player.camera.scale, player.camera.cell_at(middle)
    for _ in range(2):
        player.key(pygame.K_w)
        assert (player.camera.scale, player.camera.cell_at(middle)) == before


@pytest.mark.parametrize("key", [(pygame.K_y, CTRL), (pygame.K_z, CTRL | pygame.KMOD_SHIFT), None])
def test_two_keys_and_a_button_redo(tank, key):
    tank.click_cell(1, 1)
    tank.key(pygame.K_RIGHT, times=3)
    run = tank.ocean()
    tank.click("Undo")
    assert tank.frame.population == 0
    if key:
        tank.key(*key)
    else:
        tank.click("Redo")
    assert tank.ocean() == run


def test_undo_in_the_middle_of_a_drag_and_after_it_takes_one_stroke_each(tank):
    tank.click_cell(0, 0)
    first_stroke = tank.ocean()
    tank.post(pygame.MOUSEBUTTONDOWN, pos=tank.pixel_of(5, 0), button=pygame.BUTTON_LEFT)
    tank.move(tank.pixel_of(5, 3))
    tank.key(pygame.K_z, CTRL)
    assert tank.ocean() == first_stroke
    tank.move(tank.pixel_of(5, 6))
    tank.move(tank.pixel_of(5, 9))
    tank.post(pygame.MOUSEBUTTONUP, pos=tank.pixel_of(5, 9), button=pygame.BUTTON_LEFT)
    assert tank.frame.population == 8
    tank.key(pygame.K_z, CTRL)
    assert tank.ocean() == first_stroke


def test_a_double_click_on_a_notice_reaches_nothing_behind_it(tank):
    tank.key(pygame.K_n, CTRL)
    tank.key(pygame.K_RETURN)
    tank.game.notices.tell("A long notice. " * 40)
    tank.game.notices.tell("A notice over the editor")
    tank.settle()
    editor, pixel = tank.find("Editor"), tank.game.notices.places[-1].box.center
    assert editor.rect.collidepoint(pixel)
    tank.double_click(pixel)
    assert "over the editor" not in tank.notices
    assert editor.code.cursor == 0


def test_a_drag_of_fish_leaves_rock_alone_but_a_click_takes_its_place(tank):
    tank.click("Rock")
    tank.drag(tank.pixel_of(0, 5), tank.pixel_of(11, 5))
    tank.choose("Tuna")
    tank.drag(tank.pixel_of(3, 2), tank.pixel_of(3, 5), tank.pixel_of(3, 8))
    assert (tank.frame.kinds[:, 5] == ROCK).all()
    assert tank.frame.population == 6
    tank.click_cell(9, 5)
    assert tank.frame.population == 7
    tank.type("]]")
    tank.click_cell(6, 6)
    assert (tank.frame.kinds[:9, 5] == ROCK).all()


@pytest.mark.parametrize("tab", TABS, ids=lambda tab: tab.name)
def test_a_click_places_a_fish_whatever_the_tab(tank, tab):
    tank.click(tab.name)
    tank.click_cell(2, 3)
    assert isinstance(tank.ocean()[2, 3], Tuna)


def test_a_failed_turn_marks_the_fish_and_the_cell_that_it_wanted(player, monkeypatch):
    def fail(ocean, steps):
        error = SpeciesError("pet.py, line 3: that cell is taken")
        error.cell, error.wanted = (4, 4), (4, 6)
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(Timeline, "advance", fail)
        player.key(pygame.K_RIGHT)
    assert player.frame.failure == ((4, 4), (4, 6))
    assert player.game.screen.surface.get_at(player.pixel_of(4, 6)) == style.WHITE
    player.move(player.pixel_of(1, 1))
    assert player.frame.failure
    player.key(pygame.K_RIGHT)
    assert player.frame.failure is None


def test_following_closes_in_and_writes_each_cells_chance(open_game, monkeypatch):
    tank = open_game(size=64, **{"species.Tuna.count": 0, "species.Shark.count": 0})
    written, render = set(), text.render
    monkeypatch.setattr(
        text, "render", lambda words, *more: written.add(words) or render(words, *more)
    )
    tank.click_cell(30, 30)
    tank.key(pygame.K_t)
    assert tank.frame.outcomes == dict.fromkeys([(29, 30), (30, 31), (31, 30), (30, 29)], 0.25)
    assert "25%" in written


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("self.chance(0.002)", {"<1%", ">99%"}),
        ("math.sin(self.random()) > 1", {"~100%", "~ means about: these are estimates"}),
    ],
)
def test_following_shows_a_rare_move_and_says_what_is_sampled(
    open_game, monkeypatch, tmp_path, condition, words
):
    (tmp_path / "rare.py").write_text(
        "import math\nfrom wator import BasicFish\nclass Rare(BasicFish):\n"
        f"    def act(self):\n        if {condition}:\n            super().act()\n"
    )
    empty = {"species.Tuna.count": 0, "species.Shark.count": 0}
    load_species(tmp_path / "rare.py")
    tank = open_game(size=64, **empty, **{"species.Rare.count": 0})
    written, render = set(), text.render
    monkeypatch.setattr(
        text, "render", lambda words, *more: written.add(words) or render(words, *more)
    )
    tank.choose("Rare")
    tank.click_cell(30, 30)
    tank.key(pygame.K_t)
    assert words <= written
