"""The ready-made oceans, each with its picture and caption."""

from collections.abc import Callable
from functools import partial
from math import ceil, inf
from pathlib import Path

import pygame
from pygame import Rect

from wator.controller.dialogs.dialog import Dialog
from wator.files.gallery import heading_of, scenarios
from wator.simulation.simulation import DEFAULT_SPEED
from wator.view import style
from wator.view.camera import MOST_SPRITES
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import Space

COLUMNS = 5
CARD_GAP = 8
PADDING = 6
THUMBNAIL = (188, 112)  # units, and the pixels of the pictures that assets/thumbnails.py makes
CARD = (THUMBNAIL[0] + 2 * PADDING, 212)
CAPTION_AREA = 4 * THUMBNAIL[0]  # lines times their width, which a narrow card keeps
LEAST_THUMBNAIL = 56  # units of height: a smaller card has its caption as a tooltip
SPEEDS = ((64 * 64, DEFAULT_SPEED), (MOST_SPRITES, 15.0), (inf, 60.0))  # up to so many cells


def speed_for(scenario: Path) -> float:
    """Single fish are watched slowly. The patterns of a large ocean need speed to show."""
    settings = heading_of(scenario)
    return next(speed for cells, speed in SPEEDS if settings.rows * settings.cols <= cells)


class Gallery(Dialog):
    title = "Gallery"
    closing_keys = ("Escape", "Ctrl+G")

    def __init__(self, open_scenario: Callable[[Path], object]) -> None:
        self._open = open_scenario
        self._paths = scenarios()
        rows = ceil(len(self._paths) / COLUMNS)
        self.size = (
            COLUMNS * (CARD[0] + CARD_GAP) - CARD_GAP,
            rows * (CARD[1] + CARD_GAP) - CARD_GAP,
        )

    def build(self, gui: Gui, space: Space) -> None:
        firsts = range(0, len(self._paths), COLUMNS)
        height = (space.height + CARD_GAP) // len(firsts) - CARD_GAP
        for first in firsts:
            places = space.top(height, CARD_GAP).columns(COLUMNS, CARD_GAP)
            for path, place in zip(self._paths[first:], places, strict=False):
                _Card(gui, place, path, partial(self._pick, path))

    def _pick(self, path: Path) -> None:
        self.close()
        self._open(path)


class _Card(Button):
    def __init__(self, gui: Gui, rect: Rect, path: Path, pick: Callable[[], None]) -> None:
        settings = heading_of(path)
        inside = Space(rect, gui.unit).inset(PADDING)
        self._words_height = (ceil(CAPTION_AREA / inside.width) + 1) * LINE + 2
        self._has_caption = inside.height - self._words_height >= LEAST_THUMBNAIL
        tip = "" if self._has_caption else settings.caption
        super().__init__(gui, rect, Command(settings.title, pick, tip))
        self._caption = settings.caption
        thumbnail = pygame.image.load(path.with_suffix(".png"))
        self._thumbnail = pygame.transform.scale_by(thumbnail, gui.unit)

    def paint(self, pen: Pen) -> None:
        space = Space(self.rect, pen.unit).inset(PADDING)
        words = self._words_height if self._has_caption else 2 * LINE
        height = min(THUMBNAIL[1], space.height - words - PADDING // 2)
        place = space.top(height, PADDING // 2).rect
        middle = place.move_to(center=self._thumbnail.get_rect().center)
        pen.surface.blit(self._thumbnail, place, middle)
        if self._has_caption:
            pen.line(self.name, space.top(LINE, 2).rect, style.ACCENT, bold=True)
            pen.paragraph(self._caption, space.rect)
        else:
            pen.paragraph(self.name, space.rect, style.ACCENT)
