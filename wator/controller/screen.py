"""The operating system's window, and its events in the pixels of our surface."""

import os
import sys
from math import modf
from time import perf_counter

import pygame
from pygame import Event, Rect, Surface

from wator.assets import ASSETS
from wator.controller import desktop
from wator.errors import UserError
from wator.view.style import Size
from wator.widgets.events import latin_key

SMALLEST = (680, 640)
USUAL = (1280, 800)  # at a scale of 100%
LARGE_DESKTOP_SHARE = 0.8
TITLE_BAR, FRAME = 40, 8  # that the desktop adds around a window, at a scale of 100%
TITLE_SECONDS = 0.1  # a title is slow to set on some desktops
KEY_REPEAT = (400, 30)  # milliseconds
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
UNSEEN_DRIVERS = ("offscreen", "dummy")  # what SDL quietly falls back on

INPUT = (
    *(pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.DROPFILE),
    *(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION, pygame.MOUSEWHEEL),
    *(pygame.QUIT, pygame.WINDOWCLOSE, pygame.WINDOWLEAVE, pygame.WINDOWEXPOSED),
)


class Screen:
    """Only the display and the fonts are started. Sound starts itself, if there is a device."""

    def __init__(self, size: Size | None = None, remembered: Size | None = None) -> None:
        _start_display()
        pygame.font.init()
        self._scale = desktop.display_scale()
        self._room = _room_for_window(self._scale)
        size = size or _opening_size(remembered, self._room, self._scale)
        corner = Rect((0, 0), size).move_to(center=self._room.center).topleft
        corner = max(corner[0], 0), max(corner[1], 0)
        self.window = pygame.Window("Wator", size, corner, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = Rect((0, 0), SMALLEST).clip((0, 0), self._room.size).size
        self.window.set_icon(pygame.image.load(ASSETS / "icon.png"))
        self.window.get_surface()  # pygame_gui needs a pixel format to convert to
        self._windowed_size: Size | None = None  # while it fills the screen
        self._titled_at = self._scrolled = 0.0
        self._takes_text: bool | None = None

    @property
    def unit(self) -> int:
        """How many pixels wide one pixel of text is: whole, so that nothing blurs."""
        return max(int(self._scale * self._density + 0.5), 1)

    @property
    def size_to_remember(self) -> Size:
        return self._windowed_size or self.window.size

    @property
    def is_full(self) -> bool:
        return self._windowed_size is not None

    @property
    def surface(self) -> Surface:
        return self.window.get_surface()

    def events(self) -> list[Event]:
        return [self._evened_out(event) for event in pygame.event.get() if event.type in INPUT]

    def take_text(self, is_typing: bool) -> None:
        """An input method, as for Japanese, keeps every letter key to itself while this is on."""
        if is_typing != self._takes_text:
            self._takes_text = is_typing
            if is_typing:
                pygame.key.start_text_input()
            else:
                pygame.key.stop_text_input()
        keys_repeat = any(pygame.key.get_repeat())
        if is_typing and not keys_repeat:
            pygame.key.set_repeat(*KEY_REPEAT)
        elif keys_repeat and not is_typing:
            pygame.key.set_repeat()

    def switch_full(self) -> None:
        if self.is_full:
            self._windowed_size = None
            self.window.set_windowed()
        else:
            self._windowed_size = self.window.size
            self.window.set_fullscreen(desktop=True)

    def can_hold(self, pixels: Size) -> bool:
        """Whether the window is that large, or could be made so."""
        room = self._room.scale_by(self._density).size
        return all(pixels[axis] <= max(room[axis], self.surface.size[axis]) for axis in (0, 1))

    def grow_to(self, pixels: Size) -> None:
        wanted = Rect((0, 0), pixels).scale_by(1 / self._density).size
        place = Rect(self.window.position, self.window.size)
        grown = place.union(place.topleft, wanted)
        if grown != place:
            place = grown.clamp(self._room)
            self.window.size = place.size
            self.window.position = place.topleft

    def show(self) -> None:
        self.window.flip()

    def set_title(self, title: str, is_urgent: bool) -> None:
        is_due = is_urgent or perf_counter() - self._titled_at > TITLE_SECONDS
        if is_due and title != self.window.title:
            self.window.title = title
            self._titled_at = perf_counter()

    def close(self) -> None:
        self.window.destroy()

    @property
    def _density(self) -> float:
        """A Mac's high-density screen has several pixels to each point that the mouse counts."""
        return self.surface.width / self.window.size[0]

    def _evened_out(self, event: Event) -> Event:
        """The same on every screen, keyboard and mouse. A trackpad's small moves add up."""
        if hasattr(event, "pos"):
            event.pos = int(event.pos[0] * self._density), int(event.pos[1] * self._density)
        elif hasattr(event, "key"):
            event.key = latin_key(event)
        elif hasattr(event, "precise_y"):
            if self._scrolled * event.precise_y < 0:  # the wheel has turned back
                self._scrolled = 0.0
            self._scrolled, notches = modf(self._scrolled + event.precise_y)
            event.y = int(notches)
        return event


def _start_display() -> None:
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "wator"  # importing pygame has put argv[0] there
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows blurs it
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # we do not draw its list of candidates
    advice = "`wator run` works without one"
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        raise UserError(f"there is no display for the window; {advice}")  # before Wayland warns
    try:
        pygame.display.init()
    except pygame.error as error:
        raise UserError(f"there is no display for the window ({error}); {advice}") from None
    driver = pygame.display.get_driver()
    if driver in UNSEEN_DRIVERS and driver != os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        raise UserError(f"there is no display for the window; {advice}")
    if driver == "x11":  # we draw in software, and a detour through OpenGL can cost a whole frame
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _room_for_window(scale: float) -> Rect:
    room = desktop.usable_area().inflate(-2 * FRAME * scale, -(TITLE_BAR + FRAME) * scale)
    return room.move(0, (TITLE_BAR - FRAME) * scale / 2)


def _opening_size(remembered: Size | None, room: Rect, scale: float) -> Size:
    times = max(scale, int(scale + 0.5))
    usual = [max(USUAL[axis] * times, room.size[axis] * LARGE_DESKTOP_SHARE) for axis in (0, 1)]
    wanted = remembered or usual
    width, height = (min(max(wanted[axis], SMALLEST[axis]), room.size[axis]) for axis in (0, 1))
    return int(width), int(height)
