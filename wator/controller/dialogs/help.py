"""Every key, and what the mouse does."""

from pygame import Rect

from wator.controller.dialogs.dialog import Dialog
from wator.view import style
from wator.widgets.buttons import Command
from wator.widgets.gui import Graphic, Gui
from wator.widgets.pen import Pen, width_of
from wator.widgets.space import Space

WIDTH, ROW, HEADING, KEY_PADDING, COLUMN_GAP = 820, 20, 24, 5, 14  # units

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
COLUMNS = (("Mouse", "Time"), ("Looking", "Ocean"), ("Painting", "Files"))

Rows = list[tuple[str, str]]


class Help(Dialog):
    title = "How to play"
    closing_keys = ("Escape", "Return", "F1")

    def __init__(self, groups: dict[str, list[Command]]) -> None:
        self.groups: dict[str, Rows] = {"Mouse": MOUSE} | {
            name: _rows_of(commands) for name, commands in groups.items()
        }
        heights = [sum(map(self._height_of, column)) for column in COLUMNS]
        self.size = WIDTH, HEADING + max(heights)

    def build(self, gui: Gui, space: Space) -> None:
        gui.label(space.top(ROW, HEADING - ROW).rect, ABOUT, style.TEXT)
        Graphic(gui, space.rect, self._draw)

    def _height_of(self, group: str) -> int:
        return HEADING + len(self.groups[group]) * ROW + ROW // 2

    def _draw(self, pen: Pen, rect: Rect) -> None:
        places = Space(rect, pen.unit).columns(len(COLUMNS), COLUMN_GAP)
        for place, names in zip(places, COLUMNS, strict=True):
            column = Space(place, pen.unit)
            widest = max(width_of(key, 1) for name in names for key, _ in self.groups[name])
            for name in names:
                space = column.top(self._height_of(name), 0)
                _paint_group(pen, space, name, self.groups[name], widest + 2 * KEY_PADDING)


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
