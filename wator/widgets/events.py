"""What pygame's events leave to us: keys' names and repeats, double clicks, the clipboard."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import dist, inf
from time import perf_counter

import pygame
from pygame import Event

from wator.view.style import Pixel
from wator.widgets.buttons import Command

COMMAND_KEY = pygame.KMOD_CTRL | pygame.KMOD_GUI  # Cmd on a Mac
REPEATING = ("Left", "Right", "+", "-", "[", "]")
# On many layouts a bracket needs AltGr, and SDL tells what that types only while it takes text.
SYNONYMS = {"Ctrl+Shift+Z": "Ctrl+Y", "Page Up": "]", "Page Down": "["}
FIRST_REPEAT_SECONDS = 0.35
REPEAT_SECONDS = 0.05

_NAMES = {
    pygame.K_EQUALS: "+",  # the plus key without Shift
    pygame.K_KP_PLUS: "+",
    pygame.K_KP_MINUS: "-",
    pygame.K_KP_ENTER: "Return",
}
# Layouts differ in which of these signs need Shift. On many, / is Shift+7.
_SAME_SHORTCUTS = {
    **dict.fromkeys(("Ctrl++", "Ctrl+Shift++"), "Ctrl+="),
    **dict.fromkeys(("Ctrl+Shift+/", "Ctrl+Shift+7", "Ctrl+[/]"), "Ctrl+/"),
}
_LAST_ASCII = 127
_PLACES = {pygame.KSCAN_A + number: pygame.K_a + number for number in range(26)} | {
    pygame.KSCAN_LEFTBRACKET: pygame.K_LEFTBRACKET,
    pygame.KSCAN_RIGHTBRACKET: pygame.K_RIGHTBRACKET,
}
_SYMBOLS = ("+", "-", "[", "]")  # these go by what is typed, since layouts put them anywhere

DOUBLE_CLICK_SECONDS = 0.5
DOUBLE_CLICK_REACH = 8  # units

notices = logging.getLogger("wator")


def latin_key(event: Event) -> int:
    """On a Greek or Russian layout, the key that a US keyboard has in the same place."""
    is_foreign = _LAST_ASCII < event.key <= sys.maxunicode or event.key == pygame.K_UNKNOWN
    if not is_foreign:
        return int(event.key)
    scancode = getattr(event, "scancode", 0)
    return int(_PLACES.get(scancode, event.key))


def name_of(event: Event) -> str:
    """A key as the help writes it: "N", "Ctrl+Z". Alt+Tab is not Tab, nor Ctrl+Shift+S Ctrl+S."""
    typed = getattr(event, "unicode", "")
    is_a_shortcut = event.mod & COMMAND_KEY and not event.mod & pygame.KMOD_ALT  # AltGr is both
    if typed in _SYMBOLS and not is_a_shortcut:
        return str(typed)
    name = _NAMES.get(event.key) or pygame.key.name(event.key).title()
    if event.mod & pygame.KMOD_ALT:
        return f"Alt+{name}"
    if event.mod & COMMAND_KEY:
        name = f"Ctrl+Shift+{name}" if event.mod & pygame.KMOD_SHIFT else f"Ctrl+{name}"
        return _SAME_SHORTCUTS.get(name, name)
    return name


class Keys:
    """Runs the command that a key names, and again and again while some keys are held."""

    def __init__(self, commands: Iterable[Command]) -> None:
        self._commands = [command for command in commands if command.keys]
        self._held: tuple[int, str] | None = None
        self._repeat_at = 0.0

    def press(self, event: Event) -> None:
        name = name_of(event)
        name = SYNONYMS.get(name, name)
        repeats = name in REPEATING and all(each.repeats for each in self._commands_for(name))
        self._held = (event.key, name) if repeats else None
        self._repeat_at = perf_counter() + FIRST_REPEAT_SECONDS
        self._run(name)

    def repeat(self) -> bool:
        """Run a held key's command if it is time, and say whether it was."""
        if self._held and not pygame.key.get_pressed()[self._held[0]]:
            self._held = None
        if not self._held or perf_counter() < self._repeat_at:
            return False
        self._repeat_at = perf_counter() + REPEAT_SECONDS
        self._run(self._held[1])
        return True

    def _run(self, name: str) -> None:
        for command in self._commands_for(name):
            command.run()

    def _commands_for(self, name: str) -> list[Command]:
        """Where two commands share a key, it does the first that is possible, or else the last."""
        named = [command for command in self._commands if command.keys == name]
        for command in named:
            if command.is_possible():
                return [command]
        return named[-1:]


class DoubleClick:
    """Tells a double click from two clicks. pygame's events do not say which it was."""

    def __init__(self) -> None:
        self._time = -inf
        self._pixel = (0, 0)

    def is_second(self, pixel: Pixel, unit: int) -> bool:
        """Note a press, and say whether it follows another one closely."""
        now = perf_counter()
        is_soon = now - self._time < DOUBLE_CLICK_SECONDS
        is_near = dist(pixel, self._pixel) < DOUBLE_CLICK_REACH * unit
        self._time = now
        self._pixel = pixel
        return is_soon and is_near


@contextmanager
def copying() -> Iterator[None]:
    """Ends the block at a copy that fails, so that a cut then deletes nothing."""
    try:
        yield
    except pygame.error:
        notices.warning("Nothing was copied: another program may have the clipboard. Try again.")
    except ValueError:
        notices.warning("Nothing was copied: the clipboard cannot hold one of these characters.")


def pasted_text() -> str:
    """Empty if there is none to be had."""
    try:
        return pygame.scrap.get_text()
    except pygame.error:
        notices.warning("Nothing was pasted: another program may have the clipboard. Try again.")
    except UnicodeDecodeError:
        notices.warning("Nothing was pasted: the clipboard does not hold UTF-8 text.")
    return ""
