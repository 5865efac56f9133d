"""What must be true before anything is drawn."""

import os


def require_pygame_ce() -> None:
    """pygame and pygame-ce install into one folder, so the wrong one can hide the right one."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError as error:
        fault = f"pygame-ce cannot be imported ({error})"
    else:
        if getattr(pygame, "IS_CE", False):
            return
        fault = "pygame is installed in place of pygame-ce"
    raise OSError(f"{fault}. Run: pip uninstall pygame pygame-ce, and then: pip install pygame-ce")
