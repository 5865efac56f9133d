"""Which part of the window gets an event. Each event goes one way, so no control also paints."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pygame
from pygame import Event

from wator.controller.dialogs.dialog import Dialogs
from wator.controller.notices import Notices
from wator.controller.panels.sidebar import Sidebar
from wator.controller.tools import Mouse
from wator.controller.views import Views
from wator.view.style import Pixel
from wator.widgets.buttons import Command
from wator.widgets.events import DoubleClick, Keys, name_of
from wator.widgets.field import focus_next, is_typing, stop_typing
from wator.widgets.gui import NOWHERE, Gui

# While typing, these are still shortcuts. The editor needs the others, such as Ctrl+Z.
KEYS_WHILE_TYPING = ("F1", "F11", *(f"Ctrl+{key}" for key in "SOELGNFMP/=-123456789"))
# Keys repeat while the editor has them, and a slow frame is enough to set that off.
ONCE_A_PRESS = ("Ctrl+M", "Ctrl+P")


@dataclass
class Router:
    dialogs: Dialogs
    notices: Notices
    sidebar: Sidebar
    views: Views
    mouse: Mouse
    keys: Keys
    quit: Command
    drop: Callable[[Path], object]
    _double_click: DoubleClick = field(default_factory=DoubleClick)
    _last_clicked: object = None  # the dialog or notice that was in front, if any
    _shortcut_down: str = ""

    @property
    def gui(self) -> Gui:
        """The controls that have the keyboard and the mouse."""
        return self.dialogs.gui if self.dialogs else self.sidebar.gui

    @property
    def pointer(self) -> Pixel | None:
        """Where the mouse is, if it is over the ocean with nothing in between."""
        pixel = self.sidebar.gui.mouse_position
        is_in_sight = self.views.regions.ocean.collidepoint(pixel) and not self._in_front_at(pixel)
        return pixel if is_in_sight else None

    def route(self, event: Event) -> None:
        key = name_of(event) if event.type == pygame.KEYDOWN else ""
        if key:
            self._double_click = DoubleClick()
        if key in ONCE_A_PRESS and key == self._shortcut_down:
            return
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._shortcut_down = key if key.startswith("Ctrl+") else ""
        if event.type == pygame.TEXTINPUT and self._shortcut_down:
            return  # X11 types the = of Ctrl+= too
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key == self.quit.keys:
            self.quit.run()
        elif event.type == pygame.DROPFILE:
            self.drop(Path(event.file))
        elif event.type == pygame.WINDOWLEAVE:
            self.gui.leave()
        elif event.type == pygame.MOUSEBUTTONDOWN and self._has_lost_its_target(event.pos):
            pass
        elif self.dialogs:
            self._end_any_drag()
            self.dialogs.handle(event)
        elif key:
            self._route_key(event, key)
        else:
            self._route_other(event)

    def _in_front_at(self, pixel: Pixel) -> object:
        return self.dialogs.top if self.dialogs else self.notices.topic_at(pixel)

    def _has_lost_its_target(self, pixel: Pixel) -> bool:
        """The first half of a double click may open or close something. The second is then void."""
        is_second = self._double_click.is_second(pixel, self.gui.unit)
        target = self._in_front_at(pixel)
        if is_second and target != self._last_clicked:
            return True
        self._last_clicked = target
        return False

    def _route_key(self, event: Event, key: str) -> None:
        gui = self.sidebar.gui
        if key == "Tab" and not any(each.takes_tab for each in gui.controls):
            focus_next(gui, backward=bool(event.mod & pygame.KMOD_SHIFT))
        elif key == "Tab" or (is_typing(gui) and key not in KEYS_WHILE_TYPING):
            gui.handle(event)
        else:
            stop_typing(gui)
            self.keys.press(event)

    def _route_other(self, event: Event) -> None:
        is_covered = event.type == pygame.MOUSEBUTTONDOWN and self._in_front_at(event.pos)
        if not is_covered:
            self.sidebar.gui.handle(event)
        self.mouse.handle(event)
        if event.type == pygame.MOUSEWHEEL and event.y and self.pointer:
            self.views.camera.zoom(event.y, self.pointer)

    def _end_any_drag(self) -> None:
        """A dialog may open in mid-drag, and then takes the event that would have ended it."""
        self.mouse.let_go()
        release = Event(pygame.MOUSEBUTTONUP, pos=NOWHERE, button=pygame.BUTTON_LEFT)
        self.sidebar.gui.handle(release)
