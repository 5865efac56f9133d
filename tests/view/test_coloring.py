"""Each fish's own color, shading by a value, and layers: at every zoom, and in pictures."""

import io

import numpy as np
import pygame
import pytest
from PIL import Image

from wator import Layer, Ocean, Shark, Tuna
from wator.simulation.frame import Focus, Frame
from wator.view import sprites
from wator.view.charts import MeanChart
from wator.view.coloring import NO_VALUE, Limits, shade
from wator.view.pictures import GifRecorder, picture_of

ORCHID, GOLD = (218, 112, 214), (254, 214, 0)
SIDES = {"sprites": 20, "blocks": 200, "blend": 900}


def chameleon():
    class Chameleon(Tuna):
        def act(self):
            self.color = "teal"

    return Chameleon


def halves(species, side, **values):
    """A full ocean whose left and right halves have the first and second of each value."""
    ocean, (rows, cols) = Ocean(side, seed=1, plain=True), np.mgrid[:side, : side // 2]
    for half in (0, 1):
        given = {name: pair[half] for name, pair in values.items()}
        ocean.paint(species, rows, cols + half * side // 2, **given)
    return ocean


def side_of(color, picture):
    """Which halves of a picture have that color, below the legend."""
    found = (np.abs(pygame.surfarray.array3d(picture)[:, 60:] - np.array(color)) <= 2).all(axis=2)
    return tuple(bool(half.sum() > 200) for half in np.array_split(found, 2))


def shaded(ocean, name):
    file = io.BytesIO()
    with GifRecorder(file, side=400, color_by=name) as recorder:
        recorder.add(ocean)
    image = Image.open(file).convert("RGB")
    return pygame.image.frombytes(image.tobytes(), image.size, "RGB")


@pytest.mark.parametrize("side", SIDES.values(), ids=SIDES)
def test_each_fish_has_its_own_color(side):
    ocean = halves(chameleon(), side, memory=({"color": "orchid"}, {"color": GOLD}))
    picture = picture_of(ocean, 400)
    assert (side_of(ORCHID, picture), side_of(GOLD, picture)) == ((True, False), (False, True))


def test_a_lone_fish_in_a_wide_sea_has_its_own_color(screen):
    ocean = Ocean(1500, plain=True)
    ocean.place(chameleon(), 700, 700, memory={"color": "orchid"})
    assert screen(ocean).box(ORCHID)


def test_a_black_fish_shows_from_afar():
    ocean = halves(chameleon(), 200, memory=({"color": "black"}, {"color": GOLD}))
    assert side_of((102, 102, 102), picture_of(ocean, 400)) == (True, False)


def test_a_thousand_colors_need_few_pictures_and_stay_near(screen):
    ocean, species = Ocean(40, plain=True), chameleon()
    colors = np.random.default_rng(1).integers(100, 256, (40, 40, 3))
    for row, col in np.ndindex(40, 40):
        ocean.place(species, row, col, memory={"color": tuple(colors[row, col].tolist())})
    sprites._poses.cache_clear()
    shown = screen(ocean)
    pixels = shown.pixels()
    assert sprites._poses.cache_info().currsize <= 100
    for cell in ((0, 0), (7, 30), (39, 2)):
        rect = shown.camera.rect_of(*cell)
        inside = pixels[rect.left : rect.right, rect.top : rect.bottom]
        assert np.abs(inside - colors[cell]).max(axis=2).min() <= 32


@pytest.mark.parametrize("side", SIDES.values(), ids=SIDES)
def test_color_by_runs_from_the_least_value_to_the_greatest(side):
    picture = shaded(halves(Tuna, side, age=(0, 10)), "age")
    assert (side_of(shade(0), picture), side_of(shade(1), picture)) == (
        (True, False),
        (False, True),
    )


def test_a_fish_without_the_value_is_gray():
    ocean = halves(Shark, 200, hunger=(1, 5))
    ocean.paint(Tuna, *np.mgrid[:200, :100])
    assert side_of(NO_VALUE, shaded(ocean, "hunger")) == (True, False)


@pytest.mark.parametrize("side", SIDES.values(), ids=SIDES)
def test_a_layer_tints_the_water_under_the_fish(side):
    ocean = Ocean(side, plain=True)
    ocean.paint(Shark, *np.mgrid[side // 2 : side, :side])
    ocean.layer(Layer("ink", color="lime"))[:, : side // 2] = 1
    picture = picture_of(ocean, 400)
    assert picture.get_at((100, 100)).g > 150 > 60 > picture.get_at((300, 100)).g
    assert side_of((255, 83, 64), picture) == (True, True)


@pytest.mark.parametrize(
    ("values", "limits"),
    [
        ((0.003, 0.998), (0, 1)),
        ((0, 10), (0, 10)),
        ((-37, 120), (-40, 120)),
        ((5, 5), (5, 6)),
        ((0, 0), (0, 1)),
    ],
)
def test_limits_are_round_and_never_equal(values, limits):
    assert Limits.around(*values) == pytest.approx(limits)


def test_the_mean_chart_forgets_an_undone_future_and_another_value():
    def note(ocean, name="age"):
        chart.note(Frame.of(ocean, Focus(color_by=name)))
        return [(step, *means.values()) for step, means in chart.points]

    ocean, chart = Ocean.from_text("T> S>", plain=True), MeanChart()
    start = ocean.copy()
    note(ocean)
    ocean.step()
    assert note(ocean) == [(0, 0), (1, 1)]
    assert note(start) == [(0, 0)]
    assert note(ocean, "hunger") == [(1, ocean.details(np.nonzero(ocean.kinds)).hunger.max())]
