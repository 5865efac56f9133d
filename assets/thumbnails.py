"""Draws the picture beside each gallery scenario. After changing one, run it with that name."""

import sys

import pygame

from wator import load
from wator.controller.dialogs.gallery import THUMBNAIL
from wator.files.gallery import name_of, scenarios
from wator.view.pictures import picture_of

# The step to show, the pixels across the whole ocean, and the part of it that is kept.
SHOTS = {
    "classic": (10, 768, "center"),
    "dewdney": (4, 384, "center"),
    "great-waves": (1500, 240, "center"),
    "million": (560, 800, "center"),
    "reef": (100, 384, "center"),
    "aquarium": (20, 384, "topright"),
    "race": (30, 320, "midleft"),
    "empty-tank": (0, 384, "bottomleft"),
    "plankton": (900, 400, "center"),
    "evolution": (1500, 183, "center"),
    "epidemic": (420, 201, "topright"),
    "rock-paper-scissors": (1500, 340, "center"),
    "schooling": (1090, 400, "center"),
    "life": (12, 480, "center"),
    "dilemma": (211, 199, "center"),
    "schelling": (40, 400, "center"),
    "sugarscape": (50, 200, "center"),
    "ants": (250, 234, "center"),
    "langton": (11_200, 280, "center"),
    "coral": (3000, 360, "center"),
    "traffic": (60, 380, "center"),
}

for path in scenarios():
    name = name_of(path)
    if sys.argv[1:] and name not in sys.argv[1:]:
        continue
    steps, side, part = SHOTS[name]
    ocean = load(path)
    ocean.step(steps)
    whole = picture_of(ocean, side)
    crop = pygame.Rect((0, 0), THUMBNAIL).move_to(**{part: getattr(whole.get_rect(), part)})
    pygame.image.save(whole.subsurface(crop), path.with_suffix(".png"))
