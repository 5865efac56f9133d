"""Draws the picture beside each gallery scenario. Run it after changing one."""

import pygame

from wator import load
from wator.controller.dialogs.gallery import THUMBNAIL, scenarios
from wator.view.pictures import thumbnail

STEPS = 150  # long enough for waves to form
CLOSE_UP = 2  # an ocean that is small enough for sprites is drawn this much larger, and cropped
LARGEST_CLOSE_UP = 100

for path in scenarios():
    ocean = load(path)
    ocean.step(STEPS)
    zoom = CLOSE_UP if max(ocean.rows, ocean.cols) <= LARGEST_CLOSE_UP else 1
    whole = thumbnail(ocean, (zoom * THUMBNAIL[0], zoom * THUMBNAIL[1]))
    middle = pygame.Rect((0, 0), THUMBNAIL).move_to(center=whole.get_rect().center)
    pygame.image.save(whole.subsurface(middle), path.with_suffix(".png"))
