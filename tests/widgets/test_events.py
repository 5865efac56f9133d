"""Keys and double clicks, with no game behind them."""

import pygame
import pytest

from wator.widgets import events
from wator.widgets.buttons import Command
from wator.widgets.events import Keys

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT


@pytest.mark.parametrize(
    ("key", "mod", "expected"),
    [
        (pygame.K_z, CTRL, ["Undo"]),
        (pygame.K_z, CTRL | SHIFT, ["Redo"]),
        (pygame.K_z, pygame.KMOD_LGUI | SHIFT, ["Redo"]),
        (pygame.K_y, CTRL, ["Redo"]),
        (pygame.K_z, SHIFT, []),
        (pygame.K_SPACE, 0, ["Stop"]),
        (pygame.K_PAGEUP, 0, ["Larger"]),
    ],
)
def test_a_key_runs_the_first_possible_command_that_names_it(monkeypatch, key, mod, expected):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    ran = []

    def command(name, keys, **options):
        return Command(name, lambda: ran.append(name), keys=keys, **options)

    start, stop = command("Start", "Space", is_possible=lambda: False), command("Stop", "Space")
    others = command("Undo", "Ctrl+Z"), command("Redo", "Ctrl+Y"), command("Larger", "]")
    keys = Keys([*others, start, stop])
    keys.press(pygame.Event(pygame.KEYDOWN, key=key, mod=mod))
    assert ran == expected


@pytest.mark.parametrize(
    ("seconds", "pixels", "unit", "expected"),
    [(0.2, 3, 1, True), (0.9, 0, 1, False), (0.2, 12, 1, False), (0.2, 12, 2, True)],
)
def test_a_double_click_is_close_in_time_and_in_place(monkeypatch, seconds, pixels, unit, expected):
    clicks = events.DoubleClick()
    monkeypatch.setattr(events, "perf_counter", lambda: 0.0)
    assert not clicks.is_second((0, 0), unit)
    monkeypatch.setattr(events, "perf_counter", lambda: seconds)
    assert clicks.is_second((pixels, 0), unit) == expected
