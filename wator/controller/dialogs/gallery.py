"""The ready-made oceans: a row of pictures for each group, with a way to each one's code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from wator.controller.dialogs.dialog import Dialog
from wator.files.gallery import groups, heading_of
from wator.view import style, text
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, wrapped
from wator.widgets.space import Space

# Lengths are in units.
THUMBNAIL = (188, 112)  # also the pixels of the pictures that assets/thumbnails.py makes
PADDING = 5
CARD_GAP = 6
GROUP_GAP = 8
CODE_HEIGHT = 20
CARD = (THUMBNAIL[0] + 2 * PADDING, THUMBNAIL[1] + LINE + 3 * PADDING)
GROUP_HEIGHT = LINE + CARD[1] + CODE_HEIGHT + CARD_GAP + GROUP_GAP
CAPTION_HEIGHT = 2 * LINE
INVITATION = "Click a picture to watch it swim, or Code to read its rule beside it."

Opener = Callable[[Path], object]


class Gallery(Dialog):
    title = "Gallery"
    closing_keys = ("Escape", "Ctrl+G")

    def __init__(self, open_scenario: Opener, show_code: Opener) -> None:
        self._open = open_scenario
        self._show_code = show_code
        self._groups = groups()
        self._columns = max(map(len, self._groups.values()))
        self._cards: list[_Card] = []
        self.size = (
            self._columns * (CARD[0] + CARD_GAP) - CARD_GAP,
            len(self._groups) * GROUP_HEIGHT + CAPTION_HEIGHT,
        )

    def build(self, gui: Gui, space: Space) -> None:
        self._cards = []
        Graphic(gui, space.bottom(CAPTION_HEIGHT, 0).rect, partial(self._paint_caption, gui))
        height = space.height // len(self._groups) - GROUP_GAP
        for name, paths in self._groups.items():
            row = space.top(height, GROUP_GAP)
            Graphic(gui, row.top(LINE).rect, partial(_paint_heading, name))
            for path, place in zip(paths, row.columns(self._columns, CARD_GAP), strict=False):
                self._add_card(gui, Space(place, gui.unit), path)

    def _add_card(self, gui: Gui, space: Space, path: Path) -> None:
        code_place = space.bottom(CODE_HEIGHT, 2).rect
        card = _Card(gui, space.rect, path, partial(self._pick, path))
        self._cards.append(card)
        read = Command(f"Code of {card.name}", partial(self._read, path), "Open it with its code")
        Button(gui, code_place, read, text.render("Code", style.DIM, gui.unit), named=False)

    def _paint_caption(self, gui: Gui, pen: Pen, rect: Rect) -> None:
        for card in self._cards:
            if card.rect.collidepoint(gui.mouse_position):
                pen.paragraph(f"{card.name}: {card.caption}", rect)
                return
        pen.paragraph(INVITATION, rect, style.DIM)

    def _pick(self, path: Path) -> None:
        self.close()
        self._open(path)

    def _read(self, path: Path) -> None:
        self.close()
        self._show_code(path)
        self._open(path)


def _paint_heading(name: str, pen: Pen, rect: Rect) -> None:
    pen.line(name, rect, style.AQUA, bold=True)


class _Card(Button):
    def __init__(self, gui: Gui, rect: Rect, path: Path, pick: Callable[[], None]) -> None:
        heading = heading_of(path)
        super().__init__(gui, rect, Command(heading.title, pick, "Open this ocean"))
        self.caption = heading.caption
        thumbnail = pygame.image.load(path.with_suffix(".png"))
        self._thumbnail = pygame.transform.scale_by(thumbnail, gui.unit)

    def paint(self, pen: Pen) -> None:
        """In a small card, the middle of the picture shows."""
        space = Space(self.rect, pen.unit).inset(PADDING)
        lines = wrapped(self.name, space.rect.width, pen.unit)
        pen.paragraph(self.name, space.bottom(len(lines) * LINE, PADDING).rect, style.ACCENT)
        middle = space.rect.move_to(center=self._thumbnail.get_rect().center)
        pen.surface.blit(self._thumbnail, space.rect, middle)
