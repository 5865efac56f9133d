import numpy as np
import pygame
import pytest
from PIL import Image

from wator import (
    BasicFish,
    CircleFish,
    DarterFish,
    Direction,
    FastFish,
    ForwardFish,
    Shark,
    SlowFish,
    Tuna,
    TurningDarter,
)
from wator.assets import ASSETS
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import SpeciesError, check_species, read_species
from wator.view import art, sprites

from .painting import ink

RED, BLUE = (255, 0, 0), (0, 0, 255)


def facing_east(species, cell, flick=0):
    return sprites.poses(species, cell)[Direction.EAST * len(sprites.FLICKS) + flick]


def middle_of(picture, color):
    return pygame.mask.from_threshold(picture, color, (9, 9, 9)).centroid()


def pose(species, heading, cell=32):
    return sprites.poses(species, cell)[heading * len(sprites.FLICKS)]


@pytest.mark.parametrize("cell", [*range(6, 50), 68, 96, 192])
def test_a_shark_is_clearly_larger_than_a_tuna_which_keeps_to_its_cell(cell):
    tuna, shark = facing_east(Tuna, cell), facing_east(Shark, cell)
    tuna_length, shark_length = (ink(fish).get_bounding_rects()[0].w for fish in (tuna, shark))
    assert tuna_length <= cell + 1
    assert shark_length >= 1.4 * tuna_length
    assert ink(shark).count() >= 2 * ink(tuna).count()


@pytest.mark.parametrize("cell", [6, 7, 13, 29, 100])
@pytest.mark.parametrize("species", [Tuna, Shark])
def test_sprites_swim_and_are_never_blurred(species, cell):
    stroke = [pygame.surfarray.array3d(facing_east(species, cell, flick)) for flick in range(4)]
    assert len({pixels.tobytes() for pixels in stroke}) == 3
    assert len(np.unique(np.reshape(stroke, (-1, 3)), axis=0)) <= 8


@pytest.mark.parametrize("name", ["prey", "predator", "bite"])
def test_drawings_use_only_the_letters_that_the_readme_explains(name):
    readme = (ASSETS / "README.md").read_text("utf-8")
    letters = {letter for each in art.drawings(name) for letter in "".join(each.picture.split())}
    assert [letter for letter in letters if f"`{letter}`" not in readme] == []


@pytest.mark.parametrize("size", [12, 18, 24, 34, 100])
@pytest.mark.parametrize("what", [Tuna, Shark, ROCK, WATER])
def test_an_icon_is_a_square_that_its_picture_half_fills_at_least(what, size):
    icon = sprites.icon(what, size)
    assert icon.size == (size, size)
    assert icon.get_bounding_rect().width >= size / 2


def test_a_sharks_icon_is_larger_than_a_tunas_at_every_size():
    for size in range(12, 110):
        tuna, shark = (sprites.icon(fish, size).get_bounding_rect() for fish in (Tuna, Shark))
        assert shark.width > tuna.width, size


def test_the_app_icon_is_large_and_square():
    with Image.open(ASSETS / "icon.png") as icon:
        assert icon.width == icon.height >= 256


@pytest.mark.parametrize("cell", [6, 11, 16, 32])
def test_each_family_has_its_own_silhouette_which_its_subclasses_share(cell):
    def silhouette(species):
        return pygame.surfarray.array_colorkey(facing_east(species, cell)).tobytes()

    families = [Tuna, Shark, BasicFish, DarterFish, SlowFish, FastFish, ForwardFish, CircleFish]
    assert len(set(map(silhouette, families))) == len(families)
    assert silhouette(TurningDarter) == silhouette(DarterFish)


def test_a_dark_fish_gets_a_light_outline():
    class Night(Tuna):
        color = "black"

    dark, usual = facing_east(Night, 11), facing_east(Tuna, 11)
    assert ink(dark).count() > ink(usual).count()
    assert all(min(dark.get_at(pixel)[:3]) > 100 for pixel in ink(dark).outline())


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


def test_a_dark_sprite_of_one_letter_is_a_square_with_a_thin_outline():
    picture = sprites.sized(("b",), (0, 0, 40), cell=20)
    drawn = picture.get_bounding_rect()
    assert drawn.size == (25, 25)
    assert pygame.mask.from_surface(picture).count() == 25 * 25 - 4
