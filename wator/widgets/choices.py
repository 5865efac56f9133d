"""Names to pick one from, each with a patch of color if it has one."""

from collections.abc import Callable, Mapping

from pygame import Rect

from wator.view.style import Color
from wator.widgets.gui import Gui
from wator.widgets.listing import Listing
from wator.widgets.pen import Pen
from wator.widgets.space import Space

COLUMNS, PATCH, INDENT = 2, 11, 5  # the last two in units


class Choices(Listing[str]):
    def __init__(
        self,
        gui: Gui,
        rect: Rect,
        name: str,
        choices: Mapping[str, Color | None],
        row_height: int,
        on_pick: Callable[[str], object],
        chosen: Callable[[], object],
        tip: str,
    ) -> None:
        super().__init__(gui, rect, name, lambda: list(choices), row_height, COLUMNS)
        self._choices, self._on_pick, self._chosen, self.tip = choices, on_pick, chosen, tip

    def pick(self, item: str) -> None:
        self._on_pick(item)

    def is_chosen(self, item: str) -> bool:
        return item == self._chosen()

    def paint_item(self, pen: Pen, item: str, rect: Rect) -> None:
        line = Space(rect.inflate(-2 * INDENT * pen.unit, 0), pen.unit)
        if color := self._choices[item]:
            place = line.left(PATCH, INDENT)
            pen.box(place.inflate(0, place.width - place.height), color)
        pen.line(item, line.rect)
