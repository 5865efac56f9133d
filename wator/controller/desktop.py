"""What pygame does not tell about the computer: its display scale, usable area and drives."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase

import pygame
from pygame import Rect

USUAL_DPI = 96
USUAL_HEIGHT = 1080  # a 4K desktop that names no scale gets text twice as large anyway
MOUNTS = ("Volumes/*", "media/*/*", "run/media/*/*", "mnt/*")  # macOS, and then Linux


def display_scale() -> float:
    """1.5 for 150%. A Mac says 1 here, and gives a window more pixels instead."""
    with suppress(KeyError, ValueError):
        scale = float(os.environ["WATOR_SCALE"])
        if 1 <= scale <= 8:
            return scale
    return max(_system_scale(), min(pygame.display.get_desktop_sizes()[0]) // USUAL_HEIGHT)


def usable_area() -> Rect:
    """The first display, without its taskbar, dock or menu bar."""
    with suppress(OSError, AttributeError):
        # Elsewhere than on Windows, a library also answers for those that it links to.
        sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
        bounds = (ctypes.c_int * 4)()
        if sdl.SDL_GetDisplayUsableBounds(0, bounds) == 0:
            return Rect(*bounds)
    return Rect((0, 0), pygame.display.get_desktop_sizes()[0])


def drives() -> list[Path]:
    """The top folder of each disk and USB stick."""
    if sys.platform == "win32":
        roots = [Path(f"{letter}:/") for letter in ascii_uppercase]
    else:
        roots = [Path("/"), *(path for mount in MOUNTS for path in Path("/").glob(mount))]
    return list(filter(os.path.isdir, roots))


def _system_scale() -> float:
    with suppress(OSError, AttributeError, ValueError):  # an old or unusual system
        if sys.platform == "win32":
            return float(ctypes.windll.user32.GetDpiForSystem() / USUAL_DPI)
        if pygame.display.get_driver() == "x11":
            return _x11_dpi() / USUAL_DPI
    return 1.0


def _x11_dpi() -> float:
    """Linux desktops publish their scale as the X resource Xft.dpi."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XGetDefault.restype = ctypes.c_char_p
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not display:
        return USUAL_DPI
    dpi = x11.XGetDefault(display, b"Xft", b"dpi")
    x11.XCloseDisplay(display)
    return float(dpi or USUAL_DPI)
