import pygame
import pytest
from PIL import Image

from wator import Direction, Tuna
from wator.model.species import SpeciesError, check_species, read_species
from wator.view import sprites

RED, BLUE = (255, 0, 0), (0, 0, 255)


def middle_of(picture, color):
    return pygame.mask.from_threshold(picture, color, (9, 9, 9)).centroid()


def pose(species, heading, cell=32):
    return sprites.poses(species, cell)[heading * len(sprites.FLICKS)]


def test_a_text_sprite_has_the_species_color_and_turns():
    class Dart(Tuna):
        color = RED
        sprite = """
            #  ##
            #####w
            #  ##
        """

    for heading, axis, sign in zip(Direction, (1, 0, 1, 0), (-1, 1, 1, -1), strict=True):
        eye, body = (middle_of(pose(Dart, heading), color) for color in ((255,) * 3, RED))
        assert sign * (eye[axis] - body[axis]) > 5


def test_a_png_beside_the_file_keeps_its_colors_and_fits_any_cell(tmp_path):
    picture = Image.new("RGB", (200, 100), RED)
    picture.paste(BLUE, (150, 0, 200, 100))
    picture.save(tmp_path / "eel.png")
    (tmp_path / "eel.py").write_text(
        'from wator import Tuna\nclass Eel(Tuna):\n    sprite = "eel.png"\nclass Elver(Eel): pass'
    )
    _, elver = read_species(tmp_path / "eel.py")
    west = pose(elver, Direction.WEST)
    assert middle_of(west, BLUE)[0] < middle_of(west, RED)[0]
    assert [pose(elver, Direction.EAST, cell).width for cell in (6, 32)] == [6, 32]
    assert sprites.icon(elver, 24).size == (24, 24)


@pytest.mark.parametrize(
    ("sprite", "words"),
    [
        ("nowhere.png", "there is no nowhere.png"),
        ("fish.jpg", "must be a PNG"),
        (". .\n...", "empty"),
        ("#" * 65, "at most 64"),
        (7, "sprite must be a picture"),
    ],
)
def test_a_sprite_that_cannot_be_drawn_is_refused_in_plain_words(sprite, words):
    with pytest.raises(SpeciesError, match=words):
        check_species(type("Odd", (Tuna,), {"sprite": sprite}))


@pytest.mark.parametrize("side", [1025, 14_000])  # Pillow itself refuses the second
def test_a_png_that_is_too_large_is_called_so(tmp_path, side):
    Image.new("1", (side, side)).save(tmp_path / "eel.png")
    with pytest.raises(SpeciesError, match="too large"):
        check_species(type("Odd", (Tuna,), {"sprite": tmp_path / "eel.png"}))
