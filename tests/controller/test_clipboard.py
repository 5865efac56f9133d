"""A clipboard that fails costs a notice, and no text."""

import pygame
import pytest

CTRL = pygame.KMOD_CTRL
NOT_UTF_8 = UnicodeDecodeError("utf-8", b"caf\xe9", 3, 4, "unexpected end of data")


def in_editor(player):
    player.key(pygame.K_n, CTRL)
    player.key(pygame.K_RETURN)
    return lambda: player.game.coding.shown.code.text


def in_field(player):
    player.fill("seed", "42")
    return lambda: player.game.router.gui["seed"].text


@pytest.mark.parametrize("place", [in_editor, in_field])
@pytest.mark.parametrize(
    ("key", "function", "error", "notice"),
    [
        (pygame.K_c, "put_text", pygame.error(), "Nothing was copied: another program"),
        (pygame.K_x, "put_text", pygame.error(), "Nothing was copied: another program"),
        (pygame.K_x, "put_text", ValueError("embedded null character"), "cannot hold"),
        (pygame.K_v, "get_text", pygame.error(), "Nothing was pasted: another program"),
        (pygame.K_v, "get_text", NOT_UTF_8, "does not hold UTF-8"),
    ],
)
def test_the_game_goes_on_and_the_text_stays(
    player, monkeypatch, place, key, function, error, notice
):
    def fail(*_):
        raise error

    monkeypatch.setattr(pygame.scrap, function, fail)
    text = place(player)
    before = text()
    player.key(pygame.K_a, CTRL)
    player.key(key, CTRL)
    assert notice in player.notices
    assert text() == before != ""
