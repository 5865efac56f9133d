"""Draws the picture beside each gallery scenario. Run it after changing one."""

import pygame

from wator import load
from wator.controller.dialogs.gallery import THUMBNAIL, scenarios
from wator.view.pictures import thumbnail

# The step to show, and how many times larger than its thumbnail the whole ocean is drawn.
SHOTS = {
    "classic": (10, 4),
    "dewdney": (30, 2.5),
    "great-waves": (150, 1),
    "million": (300, 2),
    "reef": (100, 2),
    "aquarium": (20, 2),
    "race": (20, 1),
    "empty-tank": (0, 1),
}

for path in scenarios():
    steps, zoom = SHOTS[path.stem.partition("-")[2]]
    ocean = load(path)
    ocean.step(steps)
    whole = thumbnail(ocean, (int(zoom * THUMBNAIL[0]), int(zoom * THUMBNAIL[1])))
    middle = pygame.Rect((0, 0), THUMBNAIL).move_to(center=whole.get_rect().center)
    pygame.image.save(whole.subsurface(middle), path.with_suffix(".png"))
