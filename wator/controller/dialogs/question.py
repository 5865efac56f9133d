"""Asking before something that cannot be taken back."""

from collections.abc import Callable

from wator.controller.dialogs.dialog import BUTTON_HEIGHT, MARGIN, Dialog
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, wrapped
from wator.widgets.space import Space

WIDTH = 420


class Question(Dialog):
    def __init__(self, title: str, words: str, yes: str, then: Callable[[], object]) -> None:
        self.title, self.words = title, words
        self.size = WIDTH, len(wrapped(words, WIDTH, 1)) * LINE + MARGIN + BUTTON_HEIGHT
        self._yes, self._then = yes, then

    def build(self, gui: Gui, space: Space) -> None:
        self.add_answers(gui, space.bottom(BUTTON_HEIGHT, MARGIN), self._yes)
        Graphic(gui, space.rect, lambda pen, rect: pen.paragraph(self.words, rect))

    def accept(self) -> None:
        self.close()
        self._then()
