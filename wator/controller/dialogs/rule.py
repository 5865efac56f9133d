"""All of one species' docstring."""

from pygame import Rect

from wator.controller.dialogs.dialog import MARGIN, Dialog
from wator.controller.docstring import PARAGRAPH_GAP, paint_docstring, paragraphs_of
from wator.model.fish import Fish
from wator.view import sprites, style
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen
from wator.widgets.space import Space

WIDTH = 480
MOST_HEIGHT = 440
PORTRAIT = 96


class Rule(Dialog):
    closing_keys = ("Escape", "Return", "I")

    def __init__(self, species: type[Fish]) -> None:
        self._species = species
        self.title = species.__name__
        paragraphs = paragraphs_of(species, WIDTH)
        height = LINE + MARGIN + sum(each.height + PARAGRAPH_GAP for each in paragraphs)
        self.size = PORTRAIT + MARGIN + WIDTH, min(max(height, PORTRAIT), MOST_HEIGHT)

    def build(self, gui: Gui, space: Space) -> None:
        Graphic(gui, space.rect, self._draw)

    def _draw(self, pen: Pen, rect: Rect) -> None:
        space = Space(rect, pen.unit)
        portrait = space.left(PORTRAIT, MARGIN).move_to(height=PORTRAIT * pen.unit)
        pen.box(portrait, style.SHALLOWS, style.EDGE)
        picture = sprites.icon(self._species, (PORTRAIT - MARGIN) * pen.unit)
        pen.picture(picture, center=portrait.center)
        family = [each.__name__ for each in self._species.__mro__ if issubclass(each, Fish)]
        pen.line("  →  ".join(reversed(family)), space.top(LINE, MARGIN).rect, style.AQUA)
        paint_docstring(pen, self._species, space.rect)
