"""Draws the picture beside each gallery scenario. Run it after changing one."""

import pygame

from wator import load
from wator.controller.dialogs.gallery import THUMBNAIL, scenarios
from wator.view.pictures import thumbnail

# The step to show, how many times larger than its thumbnail the ocean is drawn, and which part.
SHOTS = {
    "classic": (10, 4, "center"),
    "dewdney": (4, 2, "center"),
    "great-waves": (600, 1, "center"),
    "million": (300, 2, "center"),
    "reef": (100, 2, "center"),
    "aquarium": (20, 2.4, "topright"),
    "race": (30, 2, "midleft"),
    "empty-tank": (0, 2, "bottomleft"),
}

for path in scenarios():
    steps, zoom, part = SHOTS[path.stem.partition("-")[2]]
    ocean = load(path)
    ocean.step(steps)
    width = int(zoom * THUMBNAIL[0])
    whole = thumbnail(ocean, (width, width * ocean.rows // ocean.cols))
    crop = pygame.Rect((0, 0), THUMBNAIL).move_to(**{part: getattr(whole.get_rect(), part)})
    pygame.image.save(whole.subsurface(crop), path.with_suffix(".png"))
