"""Start, Stop, the steps, the speed and the timeline."""

import pygame
import pytest

from wator import Shark, Tuna
from wator.simulation.simulation import FLAT_OUT
from wator.view import style
from wator.view.charts import HEADING


def test_new_waits_for_start_and_start_goes_on_from_where_stop_paused(player):
    player.click("New")
    for _ in range(20):
        player.game.play_frame()
    assert player.frame.steps == 0
    player.click("Start")
    player.until(lambda: player.frame.steps >= 2)
    player.click("Stop")
    paused = player.frame.steps
    for _ in range(20):
        player.game.play_frame()
    assert player.frame.steps == paused
    player.key(pygame.K_SPACE)
    player.until(lambda: player.frame.steps > paused)
    player.key(pygame.K_SPACE)
    expected = player.simulation.settings.build()
    expected.step(player.frame.steps)
    assert player.ocean() == expected


def test_right_steps_once_and_left_steps_back_exactly(player):
    player.key(pygame.K_RIGHT, times=3)
    third = player.ocean()
    player.click("Step")
    assert player.frame.steps == 4
    player.key(pygame.K_LEFT)
    assert third.steps == 3
    assert player.ocean() == third


def test_the_title_gives_the_step_and_the_fish(player):
    player.key(pygame.K_RIGHT, times=2)
    ocean = player.ocean()
    fish = ocean.count(Tuna) + ocean.count(Shark)
    assert player.game.screen.window.title == f"Wator - step 2 - {fish} fish"


def test_one_click_or_key_is_one_notch_of_speed(player):
    speeds = [player.simulation.speed]
    for act in (
        lambda: player.click("Faster"),
        lambda: player.type("+"),
        lambda: player.key(pygame.K_EQUALS),
        lambda: player.type("-"),
        lambda: player.click("Slower"),
    ):
        act()
        speeds.append(player.simulation.speed)
    assert speeds == [8, 15, 30, 60, 30, 15]


def test_the_slider_runs_from_one_step_a_second_to_flat_out(player):
    track = player.game.router.gui["Speed"].rect
    player.drag(track.center, (track.right + 50, track.centery))
    assert player.simulation.speed == FLAT_OUT
    player.drag(track.midleft)
    assert player.simulation.speed == 1


def test_dragging_the_chart_goes_to_that_step_and_running_starts_a_new_future(player):
    player.key(pygame.K_RIGHT, times=30)
    chart, y = player.game.views.chart, player.game.views.regions.chart.centery
    player.drag((chart.x_of(25), y), (chart.x_of(12), y))
    expected = player.simulation.settings.build()
    expected.step(12)
    assert player.ocean() == expected
    assert player.simulation.history.last == 30
    player.click_cell(0, 0)
    assert player.simulation.history.last == 12


def test_where_no_keyframe_fits_the_player_is_told_that_rewind_is_off(open_game):
    player = open_game(budget=10)
    player.key(pygame.K_RIGHT)
    player.key(pygame.K_LEFT)
    assert player.frame.steps == 1
    assert "Rewind is off" in player.notices


def test_dying_out_is_announced_and_an_empty_ocean_stops(open_game):
    player = open_game(
        **{
            "species.Tuna.count": 0,
            "species.Shark.starvation": 3,
            "species.Shark.gestation": "never",
        }
    )
    player.type("+" * 20)
    player.key(pygame.K_SPACE)
    player.until(lambda: not player.simulation.running)
    assert player.frame.steps == 3
    assert "Shark died out at step 3" in player.notices
    assert "empty" in player.notices
    player.key(pygame.K_LEFT)
    assert not player.notices


def test_the_chart_marks_each_step_that_was_edited_until_it_is_undone(player):
    def marks():
        chart, top = player.game.views.chart, player.game.views.regions.chart.top + HEADING + 5
        colors = [player.game.screen.surface.get_at((chart.x_of(n), top)) for n in range(1, 9)]
        return [step for step, color in enumerate(colors, 1) if color == style.TEXT]

    player.key(pygame.K_RIGHT, times=2)
    player.click_cell(3, 3)
    player.key(pygame.K_RIGHT, times=3)
    player.key(pygame.K_w)
    player.key(pygame.K_RIGHT, times=3)
    assert marks() == [2, 5]
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    player.key(pygame.K_RIGHT, times=3)
    assert marks() == [2]


@pytest.mark.parametrize("modifier", [pygame.KMOD_LCTRL, pygame.KMOD_LGUI])
def test_ctrl_q_and_cmd_q_quit_even_from_a_dialog(player, modifier):
    player.key(pygame.K_F1)
    player.key(pygame.K_q, modifier)
    assert not player.game.is_open


def test_a_stopped_and_untouched_window_paints_nothing(player, monkeypatch):
    monkeypatch.setattr("wator.controller.painter.INPUT_SECONDS", 0)
    player.move((5, 5))
    player.game.screen.surface.fill("magenta")
    for _ in range(10):
        player.game.play_frame()
    assert player.game.screen.surface.get_at((5, 5)) == pygame.Color("magenta")
    player.key(pygame.K_RIGHT)
    assert player.game.screen.surface.get_at((5, 5)) != pygame.Color("magenta")
