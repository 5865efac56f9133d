import string

import numpy as np
import pygame
import pytest

from wator.view import style, text

from .painting import ink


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


@pytest.mark.parametrize("letters", ["金鱼", "さか"])
def test_chinese_and_japanese_are_letters_and_not_boxes(letters):
    if not pygame.font.match_font(text.SYSTEM_FONTS):
        pytest.skip("this system has no font for them")
    one, other = (text.render(letter, (255, 255, 255)) for letter in letters)
    assert pygame.image.tobytes(one, "RGBA") != pygame.image.tobytes(other, "RGBA")
