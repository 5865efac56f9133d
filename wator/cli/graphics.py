"""What must be true before anything is drawn."""

import os

DRIVERS_WITH_NO_SCREEN = ("offscreen", "dummy")  # SDL falls back on these without a word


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


def require_display() -> None:
    """Otherwise the game would run for ever, unseen."""
    import pygame

    advice = "`wator run` works without one"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise OSError(f"there is no display ({error}); {advice}") from None
    unseen = pygame.display.get_driver() in DRIVERS_WITH_NO_SCREEN
    pygame.display.quit()  # the window sets its own hints before it starts SDL
    if unseen and not os.environ.get("SDL_VIDEODRIVER"):
        raise OSError(f"there is no display to open the window on; {advice}")
