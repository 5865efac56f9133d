"""The operating system's window, and its events in the pixels of our surface."""

import os
import sys
from time import monotonic

import pygame
from pygame import Event, Surface

from wator.assets import ASSETS
from wator.errors import UserError
from wator.view.style import Size

SMALLEST = (1024, 640)
USUAL = (1280, 800)
DESKTOP_SHARE = 0.85  # on a large desktop the window opens at the largest multiple within this
TITLE_SECONDS = 0.1  # a title is slow to set on some desktops
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
UNSEEN_DRIVERS = ("offscreen", "dummy")  # what SDL quietly falls back on

INPUT = (
    *(pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.DROPFILE),
    *(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION, pygame.MOUSEWHEEL),
    *(pygame.QUIT, pygame.WINDOWCLOSE, pygame.WINDOWLEAVE, pygame.WINDOWEXPOSED),
)


class Screen:
    """Only the display and the fonts are started, so no sound device is needed."""

    def __init__(self, size: Size | None = None) -> None:
        _start_display()
        pygame.font.init()
        self.window = pygame.Window(
            "Wator", size or _opening_size(), resizable=True, allow_high_dpi=True
        )
        self.window.minimum_size = SMALLEST
        self.window.set_icon(pygame.image.load(ASSETS / "icon.png"))
        self.window.get_surface()  # pygame_gui needs a pixel format to convert to
        self._titled_at = 0.0

    @property
    def surface(self) -> Surface:
        return self.window.get_surface()

    def events(self) -> list[Event]:
        return [self._in_pixels(event) for event in pygame.event.get() if event.type in INPUT]

    def show(self) -> None:
        self.window.flip()

    def set_title(self, title: str, is_urgent: bool) -> None:
        is_due = is_urgent or monotonic() - self._titled_at > TITLE_SECONDS
        if is_due and title != self.window.title:
            self.window.title, self._titled_at = title, monotonic()

    def close(self) -> None:
        self.window.destroy()

    def _in_pixels(self, event: Event) -> Event:
        """A Mac's high-density screen has several pixels to each point that the mouse counts."""
        if hasattr(event, "pos"):
            density = self.surface.width / self.window.size[0]
            event.pos = int(event.pos[0] * density), int(event.pos[1] * density)
        return event


def _start_display() -> None:
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "wator"  # importing pygame has put argv[0] there
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows blurs it
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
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


def _opening_size() -> Size:
    desktop = pygame.display.get_desktop_sizes()[0]
    times = max(int(min(DESKTOP_SHARE * desktop[axis] / USUAL[axis] for axis in (0, 1))), 1)
    width, height = (
        max(min(USUAL[axis] * times, desktop[axis]), SMALLEST[axis]) for axis in (0, 1)
    )
    return width, height
