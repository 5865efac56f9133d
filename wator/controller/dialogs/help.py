"""Every key, and what the mouse does. A small window shows them a page at a time."""

from functools import partial

from pygame import Rect

from wator.controller.dialogs.dialog import BUTTON_WIDTH, Dialog
from wator.view import style
from wator.view.style import Size
from wator.widgets.buttons import Button, Command
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

# Lengths are in units.
ROW = 20
HEADING = 24
KEY_PADDING = 5
COLUMN_WIDTH = 298
COLUMN_GAP = 14

ABOUT = "Tuna breed. Sharks eat them, or starve. Paint some of each, and watch the waves."
MOUSE = [
    ("Drag", "Paint what is chosen"),
    ("Right drag", "Erase"),
    ("Wheel", "Zoom about the pointer"),
    ("Shift+drag", "Pan, as the middle button does"),
    ("Hover", "Inspect a fish"),
    ("Drag chart", "Rewind to any kept step"),
    ("Drop a file", "Open an ocean, or load a .py"),
]
EDITOR = [
    ("self.", "List what a fish can sense and do"),
    ("Escape", "Give the keys back to the game"),
    ("Tab", "Take them again, or indent"),
]

Rows = list[tuple[str, str]]


class Help(Dialog):
    title = "How to play"
    size = 3 * COLUMN_WIDTH + 2 * COLUMN_GAP, 560
    closing_keys = ("Escape", "Return", "F1")

    def __init__(self, groups: dict[str, list[Command]]) -> None:
        self.groups: dict[str, Rows] = {"Mouse": MOUSE}
        for name, commands in groups.items():
            self.groups[name] = _rows_of(commands)
        self.groups["Code"] += EDITOR
        self._page = 0

    def build(self, gui: Gui, space: Space) -> None:
        line = space.top(HEADING)
        pages = self._pages((space.width, space.height))
        if len(pages) > 1:
            Button(gui, line.right(BUTTON_WIDTH), Command("More keys", self._turn_page))
        gui.label(line.rect, ABOUT, style.TEXT)
        Graphic(gui, space.rect, partial(self._draw, pages))

    def _turn_page(self) -> None:
        self._page += 1

    def _height_of(self, group: str) -> int:
        return HEADING + len(self.groups[group]) * ROW + ROW // 4

    def _pages(self, room: Size) -> list[list[list[str]]]:
        """The names of the groups in each column of each page."""
        width, height = room
        columns: list[list[str]] = []
        for name in self.groups:
            for column in columns:
                if sum(self._height_of(group) for group in [*column, name]) <= height:
                    column.append(name)
                    break
            else:
                columns.append([name])
        across = _columns_in(width)
        return [columns[first : first + across] for first in range(0, len(columns), across)]

    def _draw(self, pages: list[list[list[str]]], pen: Pen, rect: Rect) -> None:
        whole = Space(rect, pen.unit)
        places = whole.columns(_columns_in(whole.width), COLUMN_GAP)
        for place, names in zip(places, pages[self._page % len(pages)], strict=False):
            column = Space(place, pen.unit)
            widest = max(width_of(key, 1) for name in names for key, _ in self.groups[name])
            for name in names:
                space = column.top(self._height_of(name), 0)
                _paint_group(pen, space, name, self.groups[name], widest + 2 * KEY_PADDING)


def _columns_in(width: int) -> int:
    return max((width + COLUMN_GAP) // (COLUMN_WIDTH + COLUMN_GAP), 1)


def _rows_of(commands: list[Command]) -> Rows:
    tips: dict[str, list[str]] = {}
    for command in commands:
        tips.setdefault(command.keys, []).append(command.tip)
    return [(key, " / ".join(words)) for key, words in tips.items() if key]


def _paint_group(pen: Pen, space: Space, name: str, rows: Rows, key_width: int) -> None:
    pen.line(name.upper(), space.top(HEADING, 0).rect, style.AQUA, bold=True)
    for key, words in rows:
        line = space.top(ROW - 2, 2)
        box = line.left(key_width, 2 * KEY_PADDING)
        pen.box(box, style.PANEL_LIGHT, style.EDGE)
        pen.line(key, box, style.ACCENT, "center")
        pen.line(words, line.rect)
