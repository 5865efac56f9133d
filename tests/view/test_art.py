import string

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
from wator.view import art, sprites, style, text


def facing_east(species, cell, flick=0):
    return sprites.poses(species, cell)[Direction.EAST * len(sprites.FLICKS) + flick]


def ink(picture):
    return pygame.mask.from_surface(picture)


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


def test_the_font_has_all_of_ascii():
    assert text.glyphs().keys() >= {*string.ascii_letters, *string.digits, *string.punctuation}


@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_the_font_file_draws_exactly_what_the_glyph_sheet_shows(zoom):
    for character, rows in text.glyphs().items():
        drawn = pygame.surfarray.array_colorkey(text.render(character, style.TEXT, zoom)).T > 0
        wanted = np.kron([[dot == "#" for dot in row] for row in rows], np.ones((zoom, zoom)))
        assert np.array_equal(np.argwhere(drawn), np.argwhere(wanted)), character


@pytest.mark.parametrize("other", ["Рыба", "魚", "\u0301", "x\u200b", "🐟"])
def test_a_foreign_word_leaves_the_rest_of_its_line_in_our_font(other):
    ours, line = (text.render(words, style.TEXT) for words in ("Saved ", f"Saved {other}"))
    start = pygame.surfarray.array_alpha(line)[: ours.width]
    assert np.array_equal(start, pygame.surfarray.array_colorkey(ours))


def test_a_separate_accent_as_in_a_macs_file_names_joins_its_letter():
    joined, apart = (text.render(word, style.TEXT) for word in ("r\xe9cif", "re\u0301cif"))
    assert pygame.image.tobytes(joined, "RGBA") == pygame.image.tobytes(apart, "RGBA")


def test_letters_that_we_have_not_drawn_are_still_told_apart():
    fish, hand = (text.render(word, style.TEXT) for word in ("Рыба", "Дичь"))
    assert pygame.image.tobytes(fish, "RGBA") != pygame.image.tobytes(hand, "RGBA")


def test_text_can_be_drawn_again_after_pygame_has_quit():
    width = text.render("on", style.TEXT).width
    pygame.quit()
    assert text.render("no", style.TEXT).width == width


@pytest.mark.parametrize(
    ("count", "words"),
    [(0, "0"), (9_999, "9,999"), (12_460, "12.5k"), (999_999, "1M"), (10**8, "100M")],
)
def test_a_compact_count_has_five_characters_at_most(count, words):
    assert text.compact(count) == words


def test_every_letter_of_the_monospaced_font_is_whole_and_equally_wide():
    for character in string.ascii_letters + string.digits + string.punctuation:
        rows = (text.glyphs() | text.glyphs("mono.txt"))[character]
        letter = text.mono_letter(character, style.TEXT, 2)
        assert letter.width == 2 * text.MONO_WIDTH
        assert ink(letter).count() == 4 * "".join(rows).count("#"), character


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


@pytest.mark.parametrize("letters", ["金鱼", "さか"])
def test_chinese_and_japanese_are_letters_and_not_boxes(letters):
    if not pygame.font.match_font(text.SYSTEM_FONTS):
        pytest.skip("this system has no font for them")
    one, other = (text.render(letter, (255, 255, 255)) for letter in letters)
    assert pygame.image.tobytes(one, "RGBA") != pygame.image.tobytes(other, "RGBA")
