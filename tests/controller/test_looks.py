"""Nothing is clipped or overlaps, every control explains itself, and text stays text."""

import logging
from itertools import combinations

import pygame
import pytest

from wator.controller.arrangement import TABS
from wator.controller.dialogs.help import Help
from wator.controller.screen import Screen
from wator.model.species import all_species
from wator.widgets import pen
from wator.widgets.buttons import Button
from wator.widgets.field import Field

SIZES_AND_SCALES = [
    *(((680, 640), 1), ((1024, 640), 1), ((1280, 800), 1), ((1366, 690), 1), ((1920, 1080), 1)),
    *(((1360, 900), 2), ((1896, 936), 1.5), ((2560, 1440), 1.5), ((3840, 2160), 3)),
]
DIALOGS = [
    "Help",
    "Gallery",
    "Open",
    "Save",
    "Export",
    "Load fish",
    "Rule",
    "New fish",
    "Open code",
]


def assert_tidy(game):
    named = [control for control in game.router.gui.controls if control.name]
    for control in game.router.gui.controls:
        assert game.screen.surface.get_rect().contains(control.rect), control.name
    for one, other in combinations(named, 2):
        assert not one.rect.colliderect(other.rect), (one.name, other.name)


@pytest.mark.parametrize(("size", "scale"), SIZES_AND_SCALES)
def test_no_control_overlaps_another_and_none_of_our_words_is_cut(
    open_game, monkeypatch, size, scale
):
    monkeypatch.setenv("WATOR_SCALE", str(scale))
    player, cut, shortened = open_game(window=size), [], pen.shortened

    def watched(words, *room):
        if shortened(words, *room) != words or words.endswith(" …"):
            cut.append(words)
        return shortened(words, *room)

    monkeypatch.setattr(pen, "shortened", watched)
    player.choose("DarterFish")
    for tab in TABS:
        player.click(tab.name)
        assert_tidy(player.game)
    for name in DIALOGS:
        player.click(name)
        assert_tidy(player.game)
        player.key(pygame.K_ESCAPE)
    assert not cut


def test_every_species_has_its_card_and_its_rule(player):
    for species in all_species():
        player.choose(species.__name__)
        assert player.find(f"species.{species.__name__}.count")
        player.key(pygame.K_i)
        assert player.game.dialogs.top.title == species.__name__
        player.key(pygame.K_ESCAPE)


@pytest.mark.parametrize("tab", TABS, ids=lambda tab: tab.name)
def test_every_control_has_a_tooltip_with_its_key(player, monkeypatch, tab):
    player.click(tab.name)
    monkeypatch.setattr("wator.widgets.gui.TIP_SECONDS", 0)
    for control in player.game.router.gui.controls:
        if isinstance(control, Button | Field):
            player.move(control.rect.center)
            assert player.game.router.gui.tooltip
            if isinstance(control, Button) and control.command.keys:
                assert f"[{control.command.keys}]" in player.game.router.gui.tooltip


def test_f1_shows_and_hides_a_help_with_every_key(player):
    player.key(pygame.K_F1)
    assert isinstance(player.game.dialogs.top, Help)
    listed = {key for rows in player.game.dialogs.top.groups.values() for key, _ in rows}
    assert listed >= {"Space", "Right", "Left", "N", "G", "F", "+", "-", "F1"}
    assert listed >= {"Ctrl+Z", "Ctrl+Y", "Ctrl+S", "Ctrl+O", "Ctrl+Q"}
    player.key(pygame.K_F1)
    assert not player.game.dialogs


def test_a_logged_notice_with_markup_is_drawn_as_typed(player, monkeypatch):
    drawn, write = [], pen.text.write

    def watched(surface, words, *others, **anchor):
        drawn.append(words)
        return write(surface, words, *others, **anchor)

    monkeypatch.setattr(pen.text, "write", watched)
    logging.getLogger("wator").warning("<b>bold</b> &amp; 100%{x}")
    player.settle()
    assert "<b>bold</b> &amp; 100%{x}" in drawn


def test_no_display_is_one_clear_error(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    with pytest.raises(ValueError, match="no display"):
        Screen()
