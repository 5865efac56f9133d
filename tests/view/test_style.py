from itertools import combinations

import numpy as np
import pytest

from wator import DarterFish, DewdneyShark, DewdneyTuna, Shark, Tuna
from wator.model.species import all_species, color_of, is_built_in
from wator.view import style

WATER = [style.SHALLOWS, style.DEPTHS]
# Roughly what is left of linear RGB to an eye with no red cones, or no green ones.
NORMAL = np.eye(3)
PROTANOPIA = np.array([[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]])
DEUTERANOPIA = np.array([[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]])
RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def lab(color, eye):
    share = np.array(color) / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    xyz = RGB_TO_XYZ @ np.clip(eye @ linear, 0, 1) / RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def difference(one, other, eye=NORMAL):
    """CIE76, in which about 2 can just be seen."""
    return np.linalg.norm(lab(one, eye) - lab(other, eye))


def built_in_colors():
    return [color_of(species) for species in all_species() if is_built_in(species)]


def test_the_15_colors_are_far_from_each_other():
    assert len(built_in_colors()) == 15
    assert min(difference(*pair) for pair in combinations(built_in_colors(), 2)) > 25


@pytest.mark.parametrize("background", [*WATER, style.STONE])
def test_every_color_stands_out_from_water_and_rock(background):
    assert min(difference(color, background) for color in built_in_colors()) > 35


@pytest.mark.parametrize("eye", [PROTANOPIA, DEUTERANOPIA])
@pytest.mark.parametrize("shark", [Shark, DewdneyShark])
def test_sharks_are_told_from_tuna_and_water_with_red_green_color_blindness(shark, eye):
    others = [color_of(Tuna), color_of(DewdneyTuna), *WATER]
    assert min(difference(color_of(shark), other, eye) for other in others) > 50


def test_the_simulated_eye_does_confuse_red_with_green():
    red, green = (200, 70, 50), (110, 135, 40)
    assert difference(red, green, DEUTERANOPIA) < 10 < 60 < difference(red, green)


def test_the_darter_is_yellow():
    red, green, blue = color_of(DarterFish)
    assert min(red, green) > 220
    assert blue < 80


@pytest.mark.parametrize("eye", [PROTANOPIA, DEUTERANOPIA])
def test_no_two_built_in_colors_merge_with_red_green_color_blindness(eye):
    assert min(difference(*pair, eye) for pair in combinations(built_in_colors(), 2)) > 15


@pytest.mark.parametrize(("how_many", "least"), [(8, 30), (30, 17)])
def test_automatic_colors_are_far_from_each_other_and_from_tuna_and_sharks(
    monkeypatch, how_many, least
):
    monkeypatch.setattr("wator.model.species.looks._given", {})
    colors = [color_of(type(f"Kind{number}", (Tuna,), {})) for number in range(how_many)]
    pairs = combinations([*colors, color_of(Tuna), color_of(Shark), *WATER[:1]], 2)
    assert min(difference(*pair) for pair in pairs) > least
