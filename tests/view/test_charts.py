import numpy as np
import pytest
from pygame import Rect

from wator import BasicFish, Shark, Tuna
from wator.model.species import color_of
from wator.simulation.history import History
from wator.view import charts, style
from wator.view.charts import LONGEST_SPAN, PopulationChart, paint_phase_plot

from .painting import RECT, history_of, painted, where


def test_a_larger_population_is_drawn_higher():
    pixels = painted(PopulationChart().paint, 1, history_of(300), 300, 0)
    assert where(pixels, color_of(Tuna))[1].min() + 50 < where(pixels, color_of(Shark))[1].min()


@pytest.mark.parametrize(("start", "steps"), [(0, 0), (0, 50), (7000, 400)])
def test_every_step_of_a_short_run_can_be_picked_and_no_other(start, steps):
    chart = PopulationChart()
    painted(chart.paint, 1, history_of(steps, start), start + steps, start)
    run = list(range(start, start + steps + 1))
    assert [chart.step_at(chart.x_of(step)) for step in run] == run
    assert (chart.step_at(-99), chart.step_at(9999)) == (run[0], run[-1])


def test_the_playhead_is_drawn_at_its_step():
    chart = PopulationChart()
    pixels = painted(chart.paint, 1, history_of(300), 120, 0)
    assert tuple(pixels[chart.x_of(120), RECT.centery]) == style.ACCENT


def test_the_plot_holds_still_while_it_is_dragged():
    chart, history = PopulationChart(), history_of(50_000)
    painted(chart.paint, 1, history, 50_000, 0)
    chart.grab(RECT.center)
    for _ in range(3):
        assert chart.step_at(0) == 50_000 - LONGEST_SPAN
        painted(chart.paint, 1, history, chart.step_at(0), 0)


def test_the_bar_reaches_the_whole_run_and_the_plot_follows():
    chart, history = PopulationChart(), history_of(1_000_000)
    painted(chart.paint, 1, history, 1_000_000, 0)
    chart.grab((RECT.centerx, RECT.bottom - 10))
    assert (chart.step_at(0), chart.step_at(9999)) == (0, 1_000_000)
    step = chart.step_at(RECT.centerx)
    painted(chart.paint, 1, history, step, 0)
    chart.grab(RECT.center)
    assert chart.step_at(0) < step < chart.step_at(9999)


def test_the_chart_says_when_rewind_is_off():
    history = History()
    history.record(0, {BasicFish: np.arange(300)})
    on, off = (painted(PopulationChart().paint, 1, history, 299, start) for start in (0, None))
    assert len(where(on, style.DANGER)[0]) == 0 < len(where(off, style.DANGER)[0])


def test_the_phase_plot_puts_prey_across_and_predators_up_at_the_playhead():
    history = History()
    history.record(0, {Tuna: [1000, 100, 1000], Shark: [100, 10, 10]})
    heads = [
        np.mean(where(painted(paint_phase_plot, 1, history, step), style.ACCENT), axis=1)
        for step in (1, 2)
    ]
    assert heads[1][0] - heads[0][0] > 300
    assert heads[1][1] == heads[0][1] > RECT.centery


def test_the_small_swings_of_a_large_ocean_fill_much_of_the_phase_plot():
    history = History()
    history.record(0, {Tuna: [1_000_000, 1_150_000], Shark: [200_000, 230_000]})
    across, down = where(painted(paint_phase_plot, 1, history, 1), style.AQUA)
    assert np.ptp(across) > RECT.width / 3 and np.ptp(down) > RECT.height / 4


@pytest.mark.parametrize("unit", [1, 2, 3])
@pytest.mark.parametrize("history", [History(), history_of(0), history_of(9, 10**12, 10**8, 0)])
def test_charts_keep_to_their_rectangles(history, unit):
    last = max(history.last, 0)
    wide, square = Rect(5, 5, 420 * unit, 110 * unit), Rect(5, 5, 150 * unit, 110 * unit)
    assert painted(PopulationChart().paint, unit, history, last, None, rect=wide).any()
    assert painted(paint_phase_plot, unit, history, last, rect=square).any()


def test_the_top_of_an_axis_is_never_below_the_count_nor_far_above():
    for count in [*range(10, 2000), 10**8 - 1, 10**8]:
        assert count <= charts.round_up(count) <= 1.5 * count
