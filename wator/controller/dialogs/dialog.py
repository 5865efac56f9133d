"""What every dialog shares, the two plainest kinds, and the stack of those that are open."""

from collections.abc import Callable

import pygame
from pygame import Event, Rect

from wator.controller.regions import Regions
from wator.view import style
from wator.view.style import Size
from wator.widgets.buttons import Button, Command
from wator.widgets.events import name_of
from wator.widgets.field import OnlyField
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import LINE, Pen, wrapped
from wator.widgets.space import Space

# Lengths are in units.
MARGIN = 14
TITLE_HEIGHT = 24
BUTTON_HEIGHT = 28
BUTTON_WIDTH = 96
QUESTION_WIDTH = 420
TRIM = 2 * MARGIN + TITLE_HEIGHT + MARGIN  # the height that the frame adds
EDGE = 12  # pixels of the window that a dialog leaves free
DIMMING = (70, 76, 92)  # what is behind a dialog is multiplied by this


class Dialog:
    title = ""
    size: Size = (0, 0)  # inside the frame, in units; a small window gives it less
    closing_keys: tuple[str, ...] = ("Escape",)
    close: Callable[[], None]

    def build(self, gui: Gui, space: Space) -> None:
        """Add the controls. This is called again after a resize."""
        raise NotImplementedError

    def accept(self) -> None:
        """What Enter does."""

    def add_answers(self, gui: Gui, line: Space, yes: str) -> None:
        accept = Command(yes, self.accept, yes, "Enter")
        Button(gui, line.right(BUTTON_WIDTH), accept, look="@primary", bold=True)
        Button(gui, line.right(BUTTON_WIDTH), Command("Cancel", self.close, "Cancel", "Esc"))


class Question(Dialog):
    """Asks before something that cannot be taken back."""

    def __init__(self, title: str, words: str, yes: str, then: Callable[[], object]) -> None:
        self.title = title
        self.words = words
        lines = wrapped(words, QUESTION_WIDTH, 1)
        self.size = QUESTION_WIDTH, len(lines) * LINE + MARGIN + BUTTON_HEIGHT
        self._yes = yes
        self._then = then

    def build(self, gui: Gui, space: Space) -> None:
        self.add_answers(gui, space.bottom(BUTTON_HEIGHT, MARGIN), self._yes)
        Graphic(gui, space.rect, lambda pen, rect: pen.paragraph(self.words, rect))

    def accept(self) -> None:
        self.close()
        self._then()


class NameDialog(Dialog):
    """Has one field, for a name. Nothing is checked until Enter."""

    field = ""  # what the field is called
    hint = "Type a name"

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.reasons: dict[str, str] = {}

    @property
    def reason(self) -> str:
        return self.reasons.get(self.field, "")

    def refuse(self, reason: str) -> None:
        self.reasons = {self.field: reason}

    def add_field(self, gui: Gui, place: Rect) -> None:
        OnlyField(gui, place, self, self.field).focus()

    def text_of(self, name: str) -> str:
        return self.name

    def hint_of(self, name: str) -> str:
        return self.hint

    def type(self, name: str, words: str) -> None:
        self.name = words
        self.reasons = {}

    def commit(self, name: str) -> None:
        """Leaving the field does nothing."""


class Dialogs:
    """Only the newest dialog shows. Closing it brings back the one before."""

    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._stack: list[Dialog] = []
        self._box = Rect()
        self._gui: Gui | None = None  # made when it is first needed, to open the window sooner

    def __bool__(self) -> bool:
        return bool(self._stack)

    @property
    def top(self) -> Dialog:
        return self._stack[-1]

    @property
    def gui(self) -> Gui:
        if self._gui is None:
            self._gui = Gui(self._regions.size, self._regions.unit)
        return self._gui

    def show(self, dialog: Dialog) -> None:
        dialog.close = lambda: self._close(dialog)
        self._stack.append(dialog)
        self._build()

    def arrange(self, regions: Regions) -> None:
        """Only another size or scale moves a dialog, which would select what is being typed."""
        before = self._regions
        self._regions = regions
        if (before.size, before.unit) != (regions.size, regions.unit):
            self._build()

    def handle(self, event: Event) -> None:
        key = name_of(event) if event.type == pygame.KEYDOWN else ""
        if key in self.top.closing_keys:
            self.top.close()
        elif key == "Return":
            self.top.accept()
        else:
            self.gui.handle(event)

    def paint(self, pen: Pen, seconds: float) -> None:
        pen.surface.fill(DIMMING, special_flags=pygame.BLEND_RGB_MULT)
        pen.card(self._box, style.AQUA)
        title = Space(self._box, pen.unit).inset(MARGIN).top(TITLE_HEIGHT)
        title.right(TITLE_HEIGHT)
        pen.line(self.top.title, title.rect, style.ACCENT, bold=True, zoom=2)
        self.gui.paint(pen, seconds)

    def _build(self) -> None:
        regions = self._regions
        if self._gui:
            self._gui = self._gui.emptied(regions.size, regions.unit)
        if not self._stack:
            return
        width, height = self.top.size
        self._box = Rect(0, 0, (width + 2 * MARGIN) * regions.unit, (height + TRIM) * regions.unit)
        window = Rect(0, 0, *regions.sidebar.bottomright)
        self._box = self._box.move_to(center=window.center).clip(window.inflate(-EDGE, -EDGE))
        space = Space(self._box, regions.unit).inset(MARGIN)
        corner = space.top(TITLE_HEIGHT, MARGIN).right(TITLE_HEIGHT)
        close = Command("Close", self.top.close, "Close", "Esc")
        Button(self.gui, corner, close, "close", named=False)
        self.top.build(self.gui, space)

    def _close(self, dialog: Dialog) -> None:
        if dialog in self._stack:
            self._stack.remove(dialog)
            self._build()
