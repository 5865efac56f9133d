"""Which part of the window gets an event. Each event goes one way, so no control also paints."""

from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Event

from wator.widgets.field import focus_next, is_typing, stop_typing
from wator.widgets.gui import NOWHERE
from wator.widgets.keys import name_of

if TYPE_CHECKING:
    from wator.controller.game import Game

KEYS_WHILE_TYPING = ("F1", "Ctrl+S", "Ctrl+O", "Ctrl+E", "Ctrl+L", "Ctrl+G")


class Router:
    def __init__(self, game: "Game") -> None:
        self._game = game

    def route(self, event: Event) -> None:
        game, key = self._game, name_of(event) if event.type == pygame.KEYDOWN else ""
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key == game.commands["Quit"].keys:
            game.quit()
        elif event.type == pygame.DROPFILE:
            game.documents.drop(Path(event.file))
        elif event.type == pygame.WINDOWLEAVE:
            game.gui.leave()
        elif game.dialogs:
            self._end_any_drag()
            game.dialogs.handle(event)
        elif key:
            self._route_key(event, key)
        else:
            game.sidebar.gui.handle(event)
            game.mouse.handle(event)
            if event.type == pygame.MOUSEWHEEL and game.pointer:
                game.panner.zoom(event.y, game.pointer)

    def _route_key(self, event: Event, key: str) -> None:
        gui = self._game.sidebar.gui
        if key == "Tab":
            focus_next(gui, backward=bool(event.mod & pygame.KMOD_SHIFT))
        elif is_typing(gui) and key not in KEYS_WHILE_TYPING:
            gui.handle(event)
        elif key == "Escape":
            self._game.follower.stop()
        else:
            stop_typing(gui)
            self._game.keys.press(event)

    def _end_any_drag(self) -> None:
        """A dialog may open in mid-drag, and then takes the event that would have ended it."""
        self._game.mouse.let_go()
        release = Event(pygame.MOUSEBUTTONUP, pos=NOWHERE, button=pygame.BUTTON_LEFT)
        self._game.sidebar.gui.handle(release)
