"""A plot of any column shows the mean of the runs, and its standard error."""

import numpy as np
import pandas as pd
import pytest

from wator import Settings, sweep


@pytest.fixture
def plot(monkeypatch):
    """Runs a sweep, and gives the axes that were saved and the statistics that pandas finds."""
    figure, saved = pytest.importorskip("matplotlib.figure").Figure, []
    savefig = figure.savefig
    monkeypatch.setattr(figure, "savefig", lambda *a, **k: saved.append(a[0]) or savefig(*a, **k))

    def run(by, **options):
        start, drawn = Settings(rows=12, cols=12, seed=1), {"plot": "a.png", "plot_column": "Tuna"}
        rows = sweep(start, steps=9, runs=3, workers=1, **drawn, **options)
        return saved[0].axes, pd.DataFrame(rows).groupby(by).Tuna.agg(["mean", "sem"])

    return run


def test_each_value_of_the_second_setting_has_a_line_with_error_bars(plot):
    vary = {"Shark.count": [20, 5], "wrap": [False, True]}
    (axes,), found = plot(["wrap", "Shark.count"], vary=vary)
    bars = np.concatenate([each.lines[2][0].get_segments() for each in axes.containers])
    assert bars[:, 0, 0].tolist() == [5, 20, 5, 20]
    assert bars[:, 0, 1] == pytest.approx(found["mean"] - found["sem"])
    assert bars[:, 1, 1] == pytest.approx(found["mean"] + found["sem"])


def test_with_rows_on_the_way_it_is_drawn_over_time(plot):
    (axes,), found = plot("steps", every=4)
    assert axes.lines[0].get_xdata().tolist() == [0, 4, 8, 9]
    assert axes.lines[0].get_ydata() == pytest.approx(found["mean"])
    top = axes.collections[0].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx((found["mean"] + found["sem"]).max())


def test_too_many_lines_become_maps_of_the_mean_and_the_error(plot):
    vary = {"wrap": [False, True], "Shark.count": range(11)}
    axes, found = plot(["Shark.count", "wrap"], vary=vary)
    means, errors = (each.images[0].get_array().ravel().tolist() for each in axes if each.images)
    assert means == pytest.approx(found["mean"].tolist())
    assert errors == pytest.approx(found["sem"].tolist())
